#include "harness/capture/read_log.h"

#include "support/child.h"

#include <stdlib.h>

static void saw_bytes(struct capture_watcher *watcher, uint64_t address, size_t size)
{
    read_log_add((struct read_log *)watcher, address, size);
}

static void saw_register(struct capture_watcher *watcher, uint32_t number)
{
    ((struct read_log *)watcher)->registers[number] = true;
}

struct read_log *read_log_create(void)
{
    struct read_log *log = shared_allocate(sizeof *log);
    log->watcher = (struct capture_watcher){saw_bytes, saw_register};
    return log;
}

void read_log_destroy(struct read_log *log)
{
    if (log)
        shared_free(log, sizeof *log);
}

static bool extend(struct span *span, struct span more)
{
    if (more.start < span->start || more.start - span->start > span->size)
        return false;
    uint64_t size = more.start - span->start + more.size;
    span->size = size > span->size ? size : span->size;
    return true;
}

void read_log_add(struct read_log *log, uint64_t start, uint64_t size)
{
    struct span span = {start, size};
    if (log->count > 0 && extend(&log->spans[log->count - 1], span))
        return;
    if (log->count < READ_LOG_LIMIT)
        log->spans[log->count++] = span;
    else
        log->has_overflowed = true;
}

static int by_start(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void read_log_tidy(struct read_log *log)
{
    size_t count = log->count;
    qsort(log->spans, count, sizeof *log->spans, by_start);
    log->count = 0;
    for (size_t i = 0; i < count; i++)
        read_log_add(log, log->spans[i].start, log->spans[i].size);
}
