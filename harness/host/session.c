#include "harness/host/session.h"

#include "harness/host/callbacks.h"
#include "harness/host/logical.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    // Some unwinders read their tables from the guest, a byte at a time.
    READS_PER_WALK = 500000,
    READS_PER_FRAME = 20000,
    READS_PER_MODULE_BYTE = 2,
    CALLS_AFTER_ABORT_LIMIT = 10000,
};

void session_refuse_call(struct session *session)
{
    if (++session->calls_after_abort > CALLS_AFTER_ABORT_LIMIT)
        _exit(EXIT_FAILURE);
}

bool pass_limit(struct answer *answer, const char *what)
{
    answer->abort_reason = ABORT_LOOP;
    snprintf(answer->reason, sizeof answer->reason, "passed the limit of %s", what);
    return false;
}

bool session_open(struct session *session, const struct unwinder *unwinder,
                  const struct guest_view *view, struct error *error)
{
    *session = (struct session){
        .view = view,
        .walk = {.size = sizeof session->walk, .target = &view->target},
    };
    offer_reads(&session->walk);
    if (!unwinder_load(unwinder, &session->descriptor, error))
        return false;
    offer_reports(&session->walk, session->descriptor.reports);
    session->may_hold_damage = session->descriptor.habits & TRUESTACK_MAPPED_MEMORY;
    const char *refusal =
        session->descriptor.open
            ? session->descriptor.open(&view->target, unwinder->options, &session->state)
            : NULL;
    return !refusal || FAIL(error, "the unwinder cannot start: %s", refusal);
}

void session_close(struct session *session)
{
    if (session->descriptor.close)
        session->descriptor.close(session->state);
    free((void *)session->modules.items);
    free(session->mappings.items);
    free(session->function_tables.items);
}

static bool is_visible(const struct memory_map *map, const struct module *module)
{
    for (size_t i = 0; i < map->count; i++)
        if (map->mappings[i].module == module)
            return !module->is_anonymous;
    return false;
}

static bool was_visible(const struct session *session, const struct truestack_module *module)
{
    for (size_t i = 0; i < session->modules.count; i++)
        if (session->modules.items[i] == module)
            return true;
    return false;
}

static void announce_modules(struct session *session, const struct memory_map *map)
{
    const struct truestack_unwinder *descriptor = &session->descriptor;
    const struct public_module *modules = session->view->modules;
    size_t count = session->view->module_count;
    for (size_t i = 0; i < count && descriptor->module_unloaded; i++)
        if (was_visible(session, &modules[i].public) && !is_visible(map, modules[i].module))
            descriptor->module_unloaded(session->state, &modules[i].public);
    for (size_t i = 0; i < count && descriptor->module_loaded; i++)
        if (is_visible(map, modules[i].module) && !was_visible(session, &modules[i].public))
            descriptor->module_loaded(session->state, &modules[i].public);
    session->modules.count = 0;
    for (size_t i = 0; i < count; i++)
        if (is_visible(map, modules[i].module))
            *VECTOR_ADD(&session->modules) = &modules[i].public;
}

/** Generated code has one only if it was registered. */
static void list_function_tables(struct session *session, const struct memory_map *map)
{
    const struct image *image = session->view->image;
    session->function_tables.count = 0;
    for (const struct module *module = image->modules;
         module < image->modules + image->module_count; module++)
        if (module_has_function_table(module) && memory_module_at(map, module->start) == module)
            *VECTOR_ADD(&session->function_tables) = (struct truestack_function_table){
                module->start, module->end, module->function_table, module->function_table_count};
    session->walk.function_tables = session->function_tables.items;
    session->walk.function_table_count = session->function_tables.count;
}

__attribute__((noinline)) static void see_new_map(struct session *session,
                                                  const struct snapshot *snapshot)
{
    const struct memory_map *map = snapshot->map;
    announce_modules(session, map);
    list_function_tables(session, map);
    _Static_assert((int)TRUESTACK_READABLE == ACCESS_READ &&
                       (int)TRUESTACK_WRITABLE == ACCESS_WRITE &&
                       (int)TRUESTACK_EXECUTABLE == ACCESS_EXECUTE,
                   "access rights are passed on as they are");
    session->mappings.count = 0;
    for (const struct mapping *mapping = map->mappings; mapping < map->mappings + map->count;
         mapping++)
        *VECTOR_ADD(&session->mappings) = (struct truestack_mapping){
            mapping->start, mapping->end, mapping->access, mapping->name};
    session->map_serial = map->serial;
}

void session_see_modules(struct session *session, const struct snapshot *snapshot)
{
    if (snapshot->map->serial != session->map_serial)
        see_new_map(session, snapshot);
}

void answer_clear(struct answer *answer)
{
    answer->ending = TRUESTACK_UNSTATED;
    answer->abort_reason = ABORT_NONE;
    answer->reason[0] = answer->own_frames[0] = '\0';
    answer->crash_site.file[0] = answer->crash_site.in_guest.text[0] = '\0';
    answer->unasked = 0;
    answer->next_variant = 0;
    answer->dropped_register = NO_REGISTER;
    answer->read_count = answer->logged_count = answer->other_count = answer->frame_count = 0;
    answer->shown_count = answer->last_shown = answer->frames_before_damage = 0;
    answer->logical_count = answer->local_count = answer->slot_count = answer->text_size = 0;
    answer->has_left_out = false;
}

void answer_note_dropped(struct answer *answer, struct span read)
{
    answer->abort_reason = ABORT_DROPPED;
    snprintf(answer->reason, sizeof answer->reason, "%lu bytes at 0x%lx", read.size, read.start);
}

/** After an overflow the sp is in the guard page or beyond, and the stack is the one above it. */
static const struct mapping *stack_in_use(const struct stop *stop)
{
    const struct snapshot *snapshot = &stop->snapshot;
    const struct mapping *stack = NULL;
    for (size_t i = 0; i < stop->truth.frames.count && !(stack && stack->access); i++)
        stack = memory_find(snapshot->map,
                            stop->truth.frames.items[i].frame->sp + snapshot->arch->stack_bias);
    return stack;
}

void session_see_stack_at(struct session *session, uint64_t address)
{
    const struct mapping *stack = session->stack;
    const struct damage *damage = session->stop->damage;
    struct span span = {stack->start, stack->end - stack->start};
    if (damage)
        span = damage_intact_part(damage, span, address);
    session->plain_stack.start = span.start;
    session->plain_stack.size = span.size;
    session->plain_stack.bytes = span.size ? stack->bytes + (span.start - stack->start) : NULL;
}

static void see_stack_and_registers(struct session *session, const struct stop *stop)
{
    const struct mapping *stack = stack_in_use(stop);
    const struct damage *damage = stop->damage;
    const unsigned data = ACCESS_READ | ACCESS_WRITE;
    bool is_executed = snapshot_is_executed(&stop->snapshot);
    bool is_plain =
        is_executed && !(damage && (damage->register_count || damage->withheld.words[0] ||
                                    damage->withheld.words[1]));
    session->plain_registers = is_plain ? stop->snapshot.registers->value : NULL;
    session->walk.callee_saved =
        is_plain ? memcpy(session->callee_saved, stop->truth.innermost.registers,
                          stop->snapshot.arch->callee_saved_count * sizeof(uint64_t))
                 : NULL;
    session->has_plain_memory = is_executed && !damage;
    session->plain_stack.size = session->plain_table.word_count = 0;
    session->stack = is_executed && stack && (stack->access & data) == data ? stack : NULL;
    if (session->stack)
        session_see_stack_at(session, stop->truth.innermost.sp + stop->snapshot.arch->stack_bias);
    session->walk.stack_start = stack ? stack->start : 0;
    session->walk.stack_end = stack ? stack->end : 0;
}

void session_walk(struct session *session, const struct stop *stop, struct answer *answer)
{
    const struct snapshot *snapshot = &stop->snapshot;
    answer_clear(answer);
    session_see_modules(session, snapshot);
    session->stop = stop;
    session->answer = answer;
    session->calls_after_abort = 0;
    answer->frames_before_damage = session->may_hold_damage ? 0 : SIZE_MAX;
    session->read_limit = READS_PER_WALK + READS_PER_FRAME * stop->truth.frames.count +
                          READS_PER_MODULE_BYTE * session->view->total_size;
    session->welcome_frames = snapshot_is_open_ended(snapshot) ? 0 : stop->truth.frames.count;

    struct truestack_walk *walk = &session->walk;
    struct register_value sp = {snapshot_sp(snapshot), 0};
    if (stop->damage && !damage_register(stop->damage, snapshot, snapshot->arch->sp_register, &sp))
        sp.low = 0;
    walk->pc = stop->damage && stop->damage->alters_pc ? stop->damage->pc : snapshot->pc;
    walk->sp = sp.low;
    see_stack_and_registers(session, stop);
    walk->modules = session->modules.items;
    walk->module_count = session->modules.count;
    walk->mappings = session->mappings.items;
    walk->mapping_count = session->mappings.count;
    if (session->descriptor.hides &&
        !(session->descriptor.reports & TRUESTACK_REPORTS_METHODS_ALONE))
        answer_skip_hidden(answer, stop, session->descriptor.hides);
    answer->ending = session->descriptor.walk(session->state, walk);
}
