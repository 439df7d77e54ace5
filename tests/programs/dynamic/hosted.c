/* Uses lazy binding, IFUNCs, TLS, the vDSO, and libraries that come and go. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

typedef int visitor(int);

extern __thread int linked_counter;
int linked_visit(visitor *visit, int value);

static volatile sig_atomic_t last_signal;

static void on_signal(int number)
{
    last_signal = number;
}

static int twice(int value)
{
    return 2 * value;
}

static int by_value(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

/** Returns the address that the library had. */
static void *use_library(const char *name, const char *function)
{
    void *library = dlopen(name, RTLD_LAZY);
    void *symbol = library ? dlsym(library, function) : NULL;
    int (*visit)(visitor *, int) = __extension__(int (*)(visitor *, int)) symbol;
    Dl_info info;
    if (!symbol || !dladdr(symbol, &info)) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    printf("%s gives %d\n", function, visit(twice, 20));
    dlclose(library);
    return info.dli_fbase;
}

int main(void)
{
    int values[] = {3, 1, 2};
    qsort(values, 3, sizeof *values, by_value);
    printf("sorted %d %d %d\n", values[0], values[1], values[2]);
    printf("linked_visit gives %d\n", linked_visit(twice, 10));
    printf("its counter is %d\n", linked_counter);

    void *first = use_library("libfirst.so", "first_visit");
    void *second = use_library("libsecond.so", "second_visit");
    use_library("libfirst.so", "first_visit");
    if (getenv("SHOW_REUSE"))
        printf("the address was reused: %d\n", first == second);

    struct timespec now;
    struct timeval later;
    int failed = clock_gettime(CLOCK_REALTIME, &now) || gettimeofday(&later, NULL);
    printf("time goes on: %d\n", !failed && now.tv_sec > 0 && later.tv_sec >= now.tv_sec);
    printf("a bad clock gives %d\n", clock_gettime(12345, &now));
    signal(SIGINT, on_signal);
    raise(SIGINT);
    printf("caught %d\n", last_signal);
    return 0;
}
