/* `many WHAT N` has N of something at once, and does the same work for each. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    PAGE_SIZE = 8192,
    THREAD_STACK_SIZE = 256 << 10,
    COROUTINE_STACK_SIZE = 4096,
    TURNS = 3,
};

static pthread_barrier_t barrier;
static ucontext_t scheduler;
static ucontext_t *running;

static void *meet(void *unused)
{
    for (int turn = 0; turn < TURNS; turn++)
        pthread_barrier_wait(&barrier);
    return unused;
}

static int threads(size_t count)
{
    pthread_t *all = calloc(count, sizeof *all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (size_t i = 0; i < count; i++)
        if (pthread_create(&all[i], &attributes, meet, NULL))
            exit(EXIT_FAILURE);
    for (size_t i = 0; i < count; i++)
        pthread_join(all[i], NULL);
    free(all);
    return EXIT_SUCCESS;
}

static void yield_for_ever(void)
{
    for (;;)
        swapcontext(running, &scheduler);
}

static int coroutines(size_t count)
{
    ucontext_t *all = calloc(count, sizeof *all);
    for (running = all; running < all + count; running++) {
        getcontext(running);
        running->uc_stack =
            (stack_t){.ss_sp = malloc(COROUTINE_STACK_SIZE), .ss_size = COROUTINE_STACK_SIZE};
        makecontext(running, yield_for_ever, 0);
    }
    for (int turn = 0; turn < TURNS; turn++)
        for (running = all; running < all + count; running++)
            swapcontext(&scheduler, running);
    return EXIT_SUCCESS;
}

/** The libraries are 0.so, 1.so and so on, in `folder`. */
static int modules(size_t count, const char *folder)
{
    for (size_t i = 0; i < count; i++) {
        char path[PAGE_SIZE];
        snprintf(path, sizeof path, "%s/%zu.so", folder, i);
        if (!dlopen(path, RTLD_NOW))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

/** Neighbours differ in their rights, so that they stay apart. */
static int mappings(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        volatile char *page = mmap(NULL, PAGE_SIZE, i % 2 ? PROT_READ : PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (page == MAP_FAILED || *page)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static int bytes(size_t count)
{
    char *source = malloc(count);
    char *target = malloc(count);
#ifdef __x86_64__
    char *to = source;
    const char *from = source;
    size_t left = count;
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(left) : "a"(1) : "memory");
    to = target, left = count;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(left) : : "memory");
#else
    memcpy(target, memset(source, 1, count), count);
#endif
    int status = ((volatile char *)target)[count - 1] != 1;
    free(source);
    free(target);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_FAILURE;
    size_t count = strtoul(argv[2], NULL, 10);
    return strcmp(argv[1], "threads") == 0      ? threads(count)
           : strcmp(argv[1], "coroutines") == 0 ? coroutines(count)
           : strcmp(argv[1], "modules") == 0    ? modules(count, argv[3])
           : strcmp(argv[1], "mappings") == 0   ? mappings(count)
                                                : bytes(count);
}
