#include "harness/run/pool.h"

#include "support/child.h"
#include "support/shortage.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 100
};

struct task {
    /** 0 once it has ended. */
    pid_t pid;
    int output;
    struct task_result result;
};

static void give_token(const struct tokens *tokens)
{
    if (write(tokens->ends[1], "+", 1) != 1)
        exit_for_errno();
}

static bool take_token(const struct tokens *tokens)
{
    char token = 0;
    return read(tokens->ends[0], &token, 1) == 1;
}

void tokens_init(struct tokens *tokens, unsigned jobs)
{
    if (pipe2(tokens->ends, O_NONBLOCK | O_CLOEXEC) != 0)
        exit_for_errno();
    // Each pool runs its first task without a token.
    for (unsigned i = 1; i < jobs; i++)
        give_token(tokens);
}

void tokens_deinit(struct tokens *tokens)
{
    close(tokens->ends[0]);
    close(tokens->ends[1]);
}

static void collect(struct task *task, int status)
{
    off_t size = lseek(task->output, 0, SEEK_END);
    task->pid = 0;
    task->result.status = status;
    task->result.size = (size_t)size;
    task->result.bytes = allocate(task->result.size, 1);
    if (pread(task->output, task->result.bytes, task->result.size, 0) != size)
        exit_for_errno();
    close(task->output);
}

static void finish_in_order(struct pool *pool)
{
    for (; pool->first_unfinished < pool->tasks.count; pool->first_unfinished++) {
        struct task *task = &pool->tasks.items[pool->first_unfinished];
        if (task->pid)
            return;
        pool->finish(pool->context, &task->result);
        free(task->result.bytes);
    }
    pool->tasks.count = pool->first_unfinished = 0;
}

/** Asks after each task by its id, because this process may have other children too. */
static bool collect_ended(struct pool *pool)
{
    size_t before = pool->running;
    for (size_t i = pool->first_unfinished; i < pool->tasks.count; i++) {
        struct task *task = &pool->tasks.items[i];
        int status = 0;
        if (task->pid && deadline_has_passed(pool->deadline))
            kill(task->pid, SIGKILL);
        if (!task->pid || !child_wait(task->pid, &status, 0))
            continue;
        collect(task, status);
        if (--pool->running > 0)
            give_token(pool->tokens);
    }
    return pool->running < before;
}

static void wait_a_little(struct pool *pool)
{
    if (!collect_ended(pool))
        child_sleep(TICK_MILLISECONDS);
    finish_in_order(pool);
    if (pool->tick)
        pool->tick(pool->context);
}

void pool_start(struct pool *pool, bool (*work)(void *argument, int output), void *argument,
                void *tag)
{
    while (pool->running > 0 && !take_token(pool->tokens))
        wait_a_little(pool);
    int output = memfd_create("result", MFD_CLOEXEC);
    if (output < 0)
        exit_for_errno();
    pid_t pid = child_fork();
    if (pid == 0 && !work(argument, output))
        exit_for_errno();
    if (pid == 0)
        _exit(EXIT_SUCCESS);
    *VECTOR_ADD(&pool->tasks) = (struct task){.pid = pid, .output = output, .result.tag = tag};
    pool->running++;
}

void pool_drain(struct pool *pool)
{
    while (pool->running > 0)
        wait_a_little(pool);
    free(pool->tasks.items);
}
