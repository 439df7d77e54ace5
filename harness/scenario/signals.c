#include "harness/scenario/signals.h"

#include "harness/scenario/keys.h"
#include "harness/scenario/scenario.h"

/** An item of `signal`. What holds for all of them is written in the first. */
struct signal_item {
    struct signal_spec spec;
    bool is_first;
    enum trampoline_table trampoline;
    bool walks_from_context;
};

static bool read_trampoline(struct reader *reader, const struct node *value, void *target)
{
    if (!((struct signal_item *)target)->is_first)
        return FAIL_AT(reader->error, value->place,
                       "all signals share one trampoline; describe it in the first");
    return read_field(reader, value, key_named(signal_keys, reader->key), target);
}

#define AT(member) FIELD(struct signal_item, member)
#define REQUIRED                                                                                   \
    .is_required = true, .refusal = "a signal needs 'at', where it lands, and 'handler'"

const struct key signal_keys[] = {
    {"at", KEY_STOP, LIST_FIELD(struct signal_item, spec.at, spec.at_count),
     "Where it lands. `every` includes SPARC's delay slots.", .form = FORM_NONEMPTY_LIST, REQUIRED},
    {"handler", KEY_NAME, AT(spec.handler), "The function that handles it.", REQUIRED},
    {"stack", KEY_WORD, AT(spec.stack),
     "The handler runs on the thread's stack, or on an alternate one above or below it.",
     .words = WORDS("same", "above", "below")},
    {"trampoline", KEY_WORD, AT(trampoline),
     "The unwind table of the code that handlers return to: a complete one, none, or what Linux "
     "has. Only the first signal may say.",
     .words = trampoline_table_names, .read = read_trampoline},
    {"walk_from", KEY_WORD, AT(walks_from_context),
     "With `context`, each walk starts from the registers that the signal saved, as a profiler's "
     "does.",
     .words = WORDS("handler", "context")},
    {0},
};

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

bool read_signals(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    struct signal_specs *signals = &scenario->signals;
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    if (list.count > SIGNAL_NESTING_LIMIT)
        return FAIL_AT(reader->error, value->place, "signals nest at most %d deep",
                       SIGNAL_NESTING_LIMIT);
    struct name *handlers = arena_allocate(reader->arena, list.count, sizeof *handlers);
    scenario->program.handlers = handlers;
    scenario->program.handler_count = list.count;
    for (; signals->count < list.count; signals->count++) {
        const struct node *item = list.items[signals->count];
        struct signal_item own = {.is_first = signals->count == 0,
                                  .trampoline = signals->trampoline,
                                  .walks_from_context = signals->walks_from_context};
        if (!read_keys(reader, item, signal_keys, &own))
            return false;
        signals->items[signals->count] = own.spec;
        signals->trampoline = own.trampoline;
        signals->walks_from_context = own.walks_from_context;
        handlers[signals->count] = own.spec.handler;
        if (overwrites_outer_handler(signals))
            return FAIL_AT(reader->error, item->place,
                           "going back to this stack would overwrite an outer handler's frames");
    }
    return true;
}

void write_signals(struct emitter *emitter, const char *key, const void *target)
{
    const struct signal_specs *signals = &((const struct scenario *)target)->signals;
    if (signals->count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, signals->count, STYLE_BLOCK);
    for (size_t i = 0; i < signals->count; i++) {
        struct signal_item own = {.spec = signals->items[i]};
        if (i == 0) {
            own.trampoline = signals->trampoline;
            own.walks_from_context = signals->walks_from_context;
        }
        write_keys(emitter, STYLE_FLOW, signal_keys, &own);
    }
    emit_several_end(emitter, signals->count);
}
