/*
 * A threaded program that traps inside a qsort callback, in a signal handler. First it prints its
 * callers there, as libgcc finds them. The variable SECRET is copied all over its heap.
 */
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAME_LIMIT = 64,
    COPY_COUNT = 1000,
    IDLE_THREAD_COUNT = 2,
};

static pthread_barrier_t all_started;
static char *volatile copies[COPY_COUNT];
static volatile int is_done;

__attribute__((noinline)) static int compare(const void *left, const void *right)
{
    void *frames[FRAME_LIMIT];
    int count = backtrace(frames, FRAME_LIMIT);
    for (int i = 1; i < count; i++)
        printf("caller %p\n", frames[i]);
    fflush(stdout);
    if (!is_done)
        __builtin_trap();
    return *(const int *)left - *(const int *)right;
}

static void handler(int number)
{
    int numbers[] = {3, number, 1, 2};
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): the signal comes from raise().
    qsort(numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare);
    is_done = numbers[0];
}

static void *idle(void *unused)
{
    pthread_barrier_wait(&all_started);
    while (!is_done)
        pause();
    return unused;
}

static void *work(void *unused)
{
    pthread_barrier_wait(&all_started);
    raise(SIGUSR1);
    return unused;
}

int main(void)
{
    const char *secret = getenv("SECRET");
    for (int i = 0; i < COPY_COUNT && secret; i++)
        copies[i] = strdup(secret);
    signal(SIGUSR1, handler);
    pthread_barrier_init(&all_started, NULL, IDLE_THREAD_COUNT + 2);
    pthread_t thread;
    for (int i = 0; i <= IDLE_THREAD_COUNT; i++)
        pthread_create(&thread, NULL, i < IDLE_THREAD_COUNT ? idle : work, NULL);
    pthread_barrier_wait(&all_started);
    pthread_join(thread, NULL);
    return is_done;
}
