#include "harness/capture/read_log.h"

#include "support/child.h"
#include "support/endian.h"

#include <stdlib.h>

static bool extend(struct span *span, struct span more)
{
    if (more.start < span->start || more.start - span->start > span->size)
        return false;
    uint64_t size = more.start - span->start + more.size;
    span->size = size > span->size ? size : span->size;
    return true;
}

static void read_log_add(struct read_log *log, uint64_t start, uint64_t size)
{
    struct span span = {start, size};
    if (log->count > 0 && extend(&log->spans[log->count - 1], span))
        return;
    if (log->count < READ_LOG_LIMIT)
        log->spans[log->count++] = span;
    else
        log->has_overflowed = true;
}

/** A stand-in is for a whole word, so all of that is kept. */
static void saw_bytes(struct capture_watcher *watcher, const struct capture_run *run,
                      uint64_t address, size_t size, uint8_t *place)
{
    struct read_log *log = (struct read_log *)watcher;
    const struct capture *capture = log->watched;
    size_t word_size = capture->arch->word_size;
    uint8_t word[sizeof(uint64_t)];
    read_log_add(log, address, size);
    if (!run->bytes ||
        !log->has_stand_ins[capture_mapping_at(capture, address) - capture->mappings])
        return;
    for (uint64_t at = address & -word_size; at < address + size; at += word_size) {
        if (at < run->start || at + word_size > run->end)
            continue;
        uint64_t value =
            load_word(run->bytes + (at - run->start), word_size, capture->arch->big_endian);
        store_word(word, word_size, capture->arch->big_endian, stand_in_for(log->stand_ins, value));
        for (size_t i = 0; i < word_size; i++)
            if (at + i - address < size)
                place[at + i - address] = word[i];
        read_log_add(log, at, word_size);
    }
}

static void saw_register(struct capture_watcher *watcher, uint32_t number)
{
    struct read_log *log = (struct read_log *)watcher;
    log->registers[number] = true;
    log->saw_dropped_register |= !log->watched->thread.has_register[number];
}

struct read_log *read_log_create(const struct capture *whole, const struct capture *earlier,
                                 const struct settings *settings)
{
    struct read_log *log = shared_allocate(sizeof *log);
    log->watcher = (struct capture_watcher){saw_bytes, saw_register};
    log->stand_ins = stand_ins_create(whole, earlier);
    log->has_stand_ins = allocate(whole->mapping_count, sizeof(bool));
    // What a runtime's walker reads outside the stack is its tables, of which it needs every word.
    bool reads_runtime = false;
    for (size_t i = 0; i < settings->unwinders.count; i++)
        reads_runtime |= settings->unwinders.items[i].declares.runtimes[0] != '\0';
    for (size_t i = 0; i < whole->mapping_count; i++)
        log->has_stand_ins[i] = !reads_runtime && !(whole->mappings[i].access & ACCESS_EXECUTE);
    for (size_t i = 0; i < whole->frame_count; i++) {
        const struct capture_mapping *stack =
            capture_mapping_at(whole, whole->frames[i].sp + whole->arch->stack_bias);
        if (stack)
            log->has_stand_ins[stack - whole->mappings] = true;
    }
    return log;
}

void read_log_destroy(struct read_log *log)
{
    stand_ins_destroy(log->stand_ins);
    free(log->has_stand_ins);
    shared_free(log, sizeof *log);
}

void read_log_start(struct read_log *log, struct capture *capture, const struct capture *earlier)
{
    capture->watcher = &log->watcher;
    log->watched = capture;
    log->outcome = log->count = log->stand_ins->used_count = 0;
    log->has_overflowed = false;
    for (size_t i = 0; earlier && i < earlier->run_count; i++)
        read_log_add(log, earlier->runs[i].start, earlier->runs[i].end - earlier->runs[i].start);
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
