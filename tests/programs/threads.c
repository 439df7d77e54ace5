/* Exits with 0 if threads, futexes, timers and their signals behave as under Linux. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) check(condition, __LINE__)

enum {
    WORKER_COUNT = 4,
    TURNS = 1500,
    MILLISECOND = 1000000,
};

static void check(int condition, int line)
{
    if (!condition) {
        fprintf(stderr, "line %d\n", line);
        _exit(1);
    }
}

static pthread_t start(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, argument) == 0);
    return thread;
}

static void *join(pthread_t thread)
{
    void *result = NULL;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

static pthread_mutex_t mutex;
static pthread_barrier_t barrier;
static volatile long total;
static __thread long own_count;

/** The sum stays in a floating-point register while other threads run. */
static void *add(void *step)
{
    double sum = 0;
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < TURNS; i++, own_count++) {
        sum += *(double *)step;
        CHECK(pthread_mutex_lock(&mutex) == 0);
        total++;
        CHECK(pthread_mutex_unlock(&mutex) == 0);
    }
    CHECK(own_count == TURNS && sum == TURNS * *(double *)step);
    return step;
}

static void check_mutex(int protocol)
{
    static double steps[WORKER_COUNT] = {0.5, 1.25, 3, 7.75};
    pthread_t workers[WORKER_COUNT];
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, protocol);
    CHECK(pthread_mutex_init(&mutex, &attributes) == 0);
    pthread_barrier_init(&barrier, NULL, WORKER_COUNT);
    total = 0;
    for (int i = 0; i < WORKER_COUNT; i++)
        workers[i] = start(add, &steps[i]);
    for (int i = 0; i < WORKER_COUNT; i++)
        CHECK(join(workers[i]) == &steps[i]);
    CHECK(total == (long)WORKER_COUNT * TURNS && own_count == 0);
}

static volatile sig_atomic_t turn;

static void *spin(void *unused)
{
    char name[16];
    CHECK(prctl(PR_SET_NAME, "spinner") == 0 && prctl(PR_GET_NAME, name) == 0);
    CHECK(strcmp(name, "spinner") == 0 && gettid() != getpid());
    turn = 1;
    while (turn == 1)
        continue;
    return unused;
}

static void check_pre_emption(void)
{
    pthread_t spinner = start(spin, NULL);
    while (turn == 0)
        continue;
    turn = 2;
    join(spinner);
}

static struct timespec in_milliseconds(clockid_t clock, long count)
{
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += count * MILLISECOND;
    time.tv_sec += time.tv_nsec / (1000L * MILLISECOND);
    time.tv_nsec %= 1000L * MILLISECOND;
    return time;
}

static void check_timed_wait(void)
{
    sem_t never;
    sem_init(&never, 0, 0);
    struct timespec end = in_milliseconds(CLOCK_REALTIME, 20);
    CHECK(sem_timedwait(&never, &end) == -1 && errno == ETIMEDOUT);
    struct timespec now = in_milliseconds(CLOCK_REALTIME, 0);
    CHECK(now.tv_sec > end.tv_sec || now.tv_nsec >= end.tv_nsec);
}

static volatile sig_atomic_t signals_taken;
static volatile pid_t taker;

static void take(int number)
{
    (void)number;
    taker = gettid();
    signals_taken++;
}

static void handle(int number, int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = take, .sa_flags = flags}, NULL);
    signals_taken = 0;
}

static sem_t posted;
static volatile sig_atomic_t wait_result;

static void *wait_for_post(void *unused)
{
    wait_result = sem_wait(&posted) == 0 ? -1 : errno;
    return unused;
}

static void check_interruption(int flags, int expected)
{
    handle(SIGUSR1, flags);
    sem_init(&posted, 0, 0);
    wait_result = 0;
    pthread_t waiter = start(wait_for_post, NULL);
    while (!wait_result && (signals_taken < 3 || !flags)) {
        usleep(2000);
        pthread_kill(waiter, SIGUSR1);
    }
    sem_post(&posted);
    join(waiter);
    CHECK(wait_result == expected && taker != getpid());
}

static void check_timers(void)
{
    handle(SIGALRM, 0);
    struct timespec left = {0};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    CHECK(nanosleep(&(struct timespec){.tv_sec = 30}, &left) == -1 && errno == EINTR);
    CHECK(signals_taken == 1 && left.tv_sec > 20 && left.tv_sec < 30);

    handle(SIGPROF, 0);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    while (signals_taken < 3)
        continue;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);

    sigset_t set;
    siginfo_t info;
    timer_t timer;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    sigprocmask(SIG_BLOCK, &set, NULL);
    struct sigevent event = {.sigev_signo = SIGUSR2, .sigev_value.sival_int = 77};
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = MILLISECOND}, NULL) ==
          0);
    CHECK(sigwaitinfo(&set, &info) == SIGUSR2 && info.si_code == SI_TIMER);
    CHECK(info.si_value.sival_int == 77 && timer_delete(timer) == 0);
}

static void *sleep_for_ever(void *unused)
{
    pause();
    return unused;
}

static void *await_post(void *unused)
{
    sem_wait(&posted);
    return unused;
}

static void check_naming_another(void)
{
    char name[16];
    sem_init(&posted, 0, 0);
    pthread_t other = start(await_post, NULL);
    CHECK(pthread_setname_np(other, "fifteen-letters") == 0);
    CHECK(pthread_getname_np(other, name, sizeof name) == 0);
    CHECK(strcmp(name, "fifteen-letters") == 0);
    sem_post(&posted);
    join(other);
}

static void *die_holding(void *unused)
{
    CHECK(pthread_mutex_lock(&mutex) == 0);
    sem_post(&posted);
    usleep(1000);
    return unused;
}

static void check_robust_mutex(int protocol)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, protocol);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    CHECK(pthread_mutex_init(&mutex, &attributes) == 0);
    pthread_t holder = start(die_holding, NULL);
    sem_wait(&posted);
    CHECK(pthread_mutex_lock(&mutex) == EOWNERDEAD && pthread_mutex_consistent(&mutex) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0);
    join(holder);
}

static void *outlive(void *first)
{
    join(*(pthread_t *)first);
    exit(0);
}

/** An argument leaves out robust lists, which qemu-user lacks, and priority inheritance, for which
 * it gives the host a word in the guest's byte order. */
int main(int argc, char **argv)
{
    (void)argv;
    static pthread_t first;
    check_mutex(PTHREAD_PRIO_NONE);
    check_mutex(argc == 1 ? PTHREAD_PRIO_INHERIT : PTHREAD_PRIO_NONE);
    check_pre_emption();
    check_timed_wait();
    check_interruption(0, EINTR);
    check_interruption(SA_RESTART, -1);
    check_timers();
    check_naming_another();
    if (argc == 1) {
        check_robust_mutex(PTHREAD_PRIO_NONE);
        check_robust_mutex(PTHREAD_PRIO_INHERIT);
    }
    // On SPARC, glibc 2.36's table for its signal trampoline sends libgcc round in a circle.
#ifndef __sparc__
    pthread_t sleeper = start(sleep_for_ever, NULL);
    usleep(1000);
    CHECK(pthread_cancel(sleeper) == 0 && join(sleeper) == PTHREAD_CANCELED);
#endif
    first = pthread_self();
    start(outlive, &first);
    pthread_exit(NULL);
}
