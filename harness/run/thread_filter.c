#include "harness/run/thread_filter.h"

#include "support/alloc.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    LISTED_THREAD_LIMIT = 16
};

void thread_filter_deinit(struct thread_filter *filter)
{
    map_deinit(&filter->seen);
    arena_deinit(&filter->copies);
}

/** Linux keeps only the start of a long name. */
static bool is_called(const struct thread_identity *thread, const char *name)
{
    char *end = NULL;
    if (strtoull(name, &end, 10) == thread->number && !*end)
        return true;
    return thread->name &&
           (strlen(thread->name) == THREAD_NAME_SIZE - 1 ? starts_with(name, thread->name)
                                                         : strcmp(name, thread->name) == 0);
}

static void remember(struct thread_filter *filter, const struct thread_identity *thread)
{
    if (map_get(&filter->seen, (uintptr_t)thread))
        return;
    struct thread_identity *copy = arena_copy(&filter->copies, thread, sizeof *thread);
    copy->name = thread->name ? arena_string(&filter->copies, thread->name) : NULL;
    map_put(&filter->seen, (uintptr_t)thread, copy);
}

bool thread_filter_allows(struct thread_filter *filter, const struct thread_identity *thread)
{
    if (filter->name_count == 0 || !thread)
        return true;
    if (thread != filter->last) {
        remember(filter, thread);
        filter->last = thread;
        filter->allows_last = false;
        for (size_t i = 0; i < filter->name_count; i++)
            filter->allows_last |= is_called(thread, filter->names[i].text);
    }
    return filter->allows_last;
}

static bool refuse(const struct map *seen, const char *name, struct error *error)
{
    const struct thread_identity *listed[LISTED_THREAD_LIMIT + 1] = {0};
    for (size_t i = 0; i < seen->capacity; i++) {
        const struct thread_identity *thread = seen->entries[i].value;
        if (!thread || thread->number > COUNT_OF(listed))
            continue;
        const struct thread_identity **place = &listed[thread->number - 1];
        if (!*place || !(*place)->name ||
            (thread->name && strcmp(thread->name, (*place)->name) < 0))
            *place = thread;
    }
    struct text list = {0};
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        if (listed[i])
            text_add(&list, "%s%s", i ? ", " : "",
                     i < LISTED_THREAD_LIMIT ? thread_label(listed[i]).text : "...");
    (void)FAIL(error, "no thread '%.80s' runs, only %s", name, text_string(&list));
    text_deinit(&list);
    return false;
}

bool thread_filter_check(const struct thread_filter *filter, struct error *error)
{
    for (size_t i = 0; filter->last && i < filter->name_count; i++) {
        bool has_run = false;
        for (size_t j = 0; j < filter->seen.capacity && !has_run; j++) {
            const struct thread_identity *thread = filter->seen.entries[j].value;
            has_run = thread && is_called(thread, filter->names[i].text);
        }
        if (!has_run)
            return refuse(&filter->seen, filter->names[i].text, error);
    }
    return true;
}
