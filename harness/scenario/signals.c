#include "harness/scenario/signals.h"

#include "harness/scenario/keys.h"

/** The target of these keys is the whole list, whose next item is being read. */
static struct signal_spec *spec_of(void *target)
{
    struct signal_specs *signals = target;
    return &signals->items[signals->count];
}

static bool read_at(struct reader *reader, const struct node *value, void *target)
{
    return read_stops(reader, value, &spec_of(target)->at, &spec_of(target)->at_count);
}

static bool read_handler(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &spec_of(target)->handler);
}

static bool read_stack(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok =
        read_keyword(reader, value, (const char *const[]){"same", "above", "below", NULL}, &index);
    spec_of(target)->stack = index;
    return ok;
}

static bool read_trampoline(struct reader *reader, const struct node *value, void *target)
{
    struct signal_specs *signals = target;
    if (signals->count > 0)
        return FAIL_AT(reader->error, value->place,
                       "all signals share one trampoline; describe it in the first");
    unsigned index = 0;
    bool ok = read_keyword(reader, value, trampoline_table_names, &index);
    signals->trampoline = index;
    return ok;
}

bool read_walk_from(struct reader *reader, const struct node *value, struct signal_specs *signals)
{
    return read_either(reader, value, "handler", "context", &signals->walks_from_context);
}

static bool read_own_walk_from(struct reader *reader, const struct node *value, void *target)
{
    return read_walk_from(reader, value, target);
}

/** As under Linux, a handler starts at the top of an alternate stack unless it is on it already. */
static bool overwrites_outer_handler(const struct signal_specs *signals)
{
    enum signal_stack wanted = signals->items[signals->count].stack;
    enum signal_stack current = SIGNAL_STACK_SAME;
    bool is_in_use = false;
    for (size_t i = 0; i < signals->count; i++) {
        if (signals->items[i].stack != SIGNAL_STACK_SAME)
            current = signals->items[i].stack;
        is_in_use |= current == wanted;
    }
    return wanted != SIGNAL_STACK_SAME && wanted != current && is_in_use;
}

bool read_signals(struct reader *reader, const struct node *value, struct signal_specs *signals)
{
    static const struct key keys[] = {
        {.name = "at", .read = read_at},
        {.name = "handler", .read = read_handler},
        {.name = "stack", .read = read_stack},
        {.name = "trampoline", .read = read_trampoline},
        {.name = "walk_from", .read = read_own_walk_from},
        {0},
    };
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    if (list.count > SIGNAL_NESTING_LIMIT)
        return FAIL_AT(reader->error, value->place, "signals nest at most %d deep",
                       SIGNAL_NESTING_LIMIT);
    for (; signals->count < list.count; signals->count++) {
        const struct node *item = list.items[signals->count];
        if (!read_keys(reader, item, keys, signals))
            return false;
        if (!spec_of(signals)->at || !spec_of(signals)->handler.text)
            return FAIL_AT(reader->error, item->place,
                           "a signal needs 'at', where it lands, and 'handler'");
        if (overwrites_outer_handler(signals))
            return FAIL_AT(reader->error, item->place,
                           "going back to this stack would overwrite an outer handler's frames");
    }
    return true;
}
