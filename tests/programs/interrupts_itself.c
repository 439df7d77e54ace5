/*
 * With no arguments it only calls middle(). With LIBRARY OFFSET [GETCONTEXT PREFIX PC_REGISTER] it
 * has a signal land at middle+OFFSET, and prints what the library finds from the real handler.
 */
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FRAME_LIMIT = 16
};

static char **args;
static void *library;
static char *landing;
static void *volatile pcs[FRAME_LIMIT];
volatile long sink;

__attribute__((noinline)) long leaf(long number)
{
    return sink = number;
}

__attribute__((noinline)) long middle(long a, long b)
{
    volatile long local[3] = {a, b};
    return leaf(a) + leaf(b) + a + local[1];
}

__attribute__((noinline)) long outer(long number)
{
    return middle(number, 2) + number;
}

/** The frames from the interrupted one on, as far as they are in this program. */
static void print_frames(int number)
{
    Dl_info program;
    Dl_info info;
    dladdr((void *)middle, &program);
    int i = 0;
    while (i < FRAME_LIMIT && pcs[i] != landing)
        i++;
    for (; i < FRAME_LIMIT && dladdr(pcs[i], &info) && info.dli_fbase == program.dli_fbase &&
           info.dli_sname;
         i++)
        printf("%s+0x%tx ", info.dli_sname, (char *)pcs[i] - (char *)info.dli_saddr);
    fflush(stdout);
    _exit(0 * number);
}

static void *find(const char *suffix)
{
    char name[100];
    snprintf(name, sizeof name, "%s%s", args[4], suffix);
    return dlsym(library, name);
}

static void handler(int number)
{
    static _Alignas(16) char context[32 << 10];
    static _Alignas(16) char cursor[32 << 10];
    if (!args[3]) {
        ((int (*)(void *volatile *, int))dlsym(library, "backtrace"))(pcs, FRAME_LIMIT);
        print_frames(number);
    }
    int (*get_register)(void *, int, void *volatile *) =
        __extension__(int (*)(void *, int, void *volatile *)) find("get_reg");
    int (*step)(void *) = __extension__(int (*)(void *)) find("step");
    int (*init)(void *, void *) = __extension__(int (*)(void *, void *)) find("init_local");
    ((int (*)(void *))dlsym(library, args[3]))(context);
    init(cursor, context);
    for (int i = 0; i < FRAME_LIMIT && (i == 0 || step(cursor) > 0); i++)
        get_register(cursor, (int)strtol(args[5], NULL, 10), &pcs[i]);
    print_frames(number);
}

int main(int count, char **words)
{
    if (count > 2) {
        args = words;
        library = dlopen(args[1], RTLD_NOW);
        if (!library)
            return puts(dlerror());
        landing = (char *)middle + strtol(args[2], NULL, 0);
        mprotect((void *)((uintptr_t)landing & -(uintptr_t)4096), 8192,
                 PROT_READ | PROT_WRITE | PROT_EXEC);
#ifdef __x86_64__
        *landing = 0x06;
#else
        *(uint32_t *)landing = 0;
#endif
        __builtin___clear_cache(landing, landing + 4);
        sigaction(SIGILL, &(struct sigaction){.sa_handler = handler}, NULL);
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = print_frames}, NULL);
        sigaction(SIGBUS, &(struct sigaction){.sa_handler = print_frames}, NULL);
    }
    outer(count);
    return 0;
}
