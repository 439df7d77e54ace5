#include "harness/host/session.h"

#include "harness/host/logical.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    // Some unwinders read their tables from the guest, a byte at a time.
    READS_PER_WALK = 500000,
    READS_PER_FRAME = 20000,
    READS_PER_MODULE_BYTE = 2,
    CALLS_AFTER_MISHAP_LIMIT = 10000,
};

static struct session *session_of(struct truestack_walk *walk)
{
    return (struct session *)walk;
}

/** After a mishap the answer is frozen, and every call fails so that the unwinder returns. */
static bool is_cut_off(struct session *session)
{
    if (session->answer->mishap == MISHAP_NONE)
        return false;
    if (++session->calls_after_mishap > CALLS_AFTER_MISHAP_LIMIT)
        _exit(EXIT_FAILURE);
    return true;
}

static bool pass_limit(struct answer *answer, const char *what)
{
    answer->mishap = MISHAP_LOOP;
    snprintf(answer->reason, sizeof answer->reason, "passed the limit of %s", what);
    return false;
}

/** `what` is a register or some bytes. */
static bool note_dropped(struct answer *answer, const char *what)
{
    if (answer->mishap == MISHAP_NONE) {
        answer->mishap = MISHAP_DROPPED;
        snprintf(answer->reason, sizeof answer->reason, "%s", what);
    }
    return false;
}

/** What only one walk of an exhaustive edit is refused is no excuse in the next. */
static void meet_damage(struct session *session, bool is_lasting)
{
    struct answer *answer = session->answer;
    if (answer->frames_before_damage == SIZE_MAX)
        answer->frames_before_damage = answer->last_shown;
    session->may_hold_damage |= is_lasting;
}

static bool read_through_damage(struct session *session, uint64_t address, void *buffer,
                                size_t length)
{
    const struct damage *damage = session->stop->damage;
    const struct snapshot *snapshot = &session->stop->snapshot;
    uint64_t *next = &session->answer->next_variant;
    if (!damage)
        return memory_read(snapshot->map, address, buffer, length);
    if (damage->exhaustive == EDIT_FAIL_EACH_READ &&
        session->answer->read_count == damage->variant + 1) {
        *next = damage->variant + 1;
        meet_damage(session, false);
        return false;
    }
    uint64_t needed = damage->exhaustive == EDIT_CUT_EVERYWHERE
                          ? damage_cut_needed(damage, snapshot, address, length)
                          : 0;
    *next = needed && (!*next || needed < *next) ? needed : *next;
    bool ok = damage_read(damage, snapshot, address, buffer, length);
    if (!ok || damage_alters_span(damage, (struct span){address, length}))
        meet_damage(session, !needed);
    return ok;
}

static bool read_bytes(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    struct session *session = session_of(walk);
    struct answer *answer = session->answer;
    if (is_cut_off(session))
        return false;
    if (++answer->read_count > session->read_limit)
        return pass_limit(answer, "reads");

    const struct mapping *mapping = memory_find(session->stop->snapshot.map, address);
    struct gaps *gaps = session->stop->snapshot.map->gaps;
    if (gaps)
        gaps->has_missed = false;
    bool ok = read_through_damage(session, address, buffer, length);
    if (gaps && gaps->has_missed) {
        char what[sizeof answer->reason];
        snprintf(what, sizeof what, "%zu bytes at 0x%lx", length, address);
        return note_dropped(answer, what);
    }
    bool is_table_or_code = ok && mapping && mapping->module && !(mapping->access & ACCESS_WRITE);
    if (!is_table_or_code && answer->logged_count < READ_LOG_SIZE)
        answer->reads[answer->logged_count++] =
            (struct logged_read){address, length, answer->frame_count, !ok};
    if (!ok && (session->descriptor.habits & TRUESTACK_UNCHECKED_READS)) {
        answer->mishap = MISHAP_WILD_READ;
        snprintf(answer->reason, sizeof answer->reason,
                 "read 0x%lx, which cannot be read, and it does not check its reads", address);
    }
    return ok;
}

static bool read_word(struct truestack_walk *walk, uint64_t address, uint64_t *word)
{
    uint8_t bytes[sizeof *word];
    if (!read_bytes(walk, address, bytes, sizeof bytes))
        return false;
    *word = load_word(bytes, sizeof bytes, walk->target->big_endian);
    return true;
}

static bool read_register(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value)
{
    const struct stop *stop = session_of(walk)->stop;
    struct register_value known;
    if (stop->damage && number < REGISTER_LIMIT && unwind_set_has(&stop->damage->withheld, number))
        meet_damage(session_of(walk), true);
    if (!damage_register(stop->damage, &stop->snapshot, number, &known))
        return false;
    struct gaps *gaps = stop->snapshot.map->gaps;
    enum register_fate fate = gaps ? gaps->register_fate(gaps, number) : REGISTER_KEPT;
    if (fate != REGISTER_KEPT)
        return fate == REGISTER_DROPPED &&
               note_dropped(session_of(walk)->answer, stop->snapshot.arch->registers[number].name);
    *value = (struct truestack_register){number, known.low, known.high};
    return true;
}

static bool read_extra(struct truestack_walk *walk, const char *name, uint64_t *value)
{
    const struct snapshot *snapshot = &session_of(walk)->stop->snapshot;
    const struct arch_cpu *cpu = snapshot->arch->cpu;
    uint32_t thread = snapshot->arch->thread_register;
    if (strcmp(name, "signing_mask") == 0 && cpu->signing_mask)
        *value = cpu->signing_mask;
    else if (strcmp(name, "npc") == 0 && cpu->has_delay_slots)
        *value = snapshot->npc;
    else if (strcmp(name, "thread_pointer") == 0)
        *value = thread == NO_REGISTER ? snapshot->registers->thread_pointer
                                       : snapshot->registers->value[thread].low;
    else
        return false;
    return true;
}

static bool read_window(struct truestack_walk *walk, uint64_t sp, uint64_t registers[16])
{
    const struct stop *stop = session_of(walk)->stop;
    return damage_window(stop->damage, &stop->snapshot, sp, registers);
}

static void keep_callee_saved(const struct arch *arch, size_t index,
                              const struct truestack_register *value, struct reported_frame *kept)
{
    kept->known |= 1U << index;
    kept->registers[index] = value->low;
    size_t upper = index + arch->wide_count;
    if (upper >= arch_whole_count(arch)) {
        kept->known |= 1U << upper;
        kept->registers[upper] = value->high;
    }
}

static void keep_registers(struct session *session, const struct truestack_frame *frame,
                           struct reported_frame *kept)
{
    struct answer *answer = session->answer;
    size_t index = answer->frame_count;
    bool truth_has_all = index < session->stop->truth.frames.count &&
                         !session->stop->snapshot.map->gaps &&
                         session->stop->truth.frames.items[index].frame->interrupted;
    for (size_t i = 0; i < frame->register_count; i++) {
        const struct truestack_register *value = &frame->registers[i];
        if (value->number >= REGISTER_LIMIT)
            continue;
        unsigned slot = session->view->callee_saved_slot[value->number];
        if (slot) {
            keep_callee_saved(session->stop->snapshot.arch, slot - 1, value, kept);
        } else if (truth_has_all && answer->other_count < OTHER_REGISTER_LIMIT) {
            answer->others[answer->other_count++] = (struct other_register){index, *value};
        }
    }
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *given)
{
    struct session *session = session_of(walk);
    struct answer *answer = session->answer;
    if (is_cut_off(session))
        return false;
    const struct gaps *gaps = session->stop->snapshot.map->gaps;
    if (gaps && gaps->open_depth && answer->frame_count >= gaps->open_depth)
        return false;
    if (answer->frame_count + 1 >= session->stop->truth.frames.count + SURPLUS_FRAME_LIMIT)
        return pass_limit(answer, "frames");

    struct truestack_frame shorter = {0};
    const struct truestack_frame *frame =
        given->size >= sizeof *given ? given : memcpy(&shorter, given, given->size);
    struct reported_frame *kept = &answer->frames[answer->frame_count];
    kept->pc = frame->pc;
    kept->sp = frame->sp;
    kept->is_guess = frame->flags & TRUESTACK_FRAME_GUESS;
    kept->is_hidden = false;
    kept->known = 0;
    kept->identity = frame->identity;
    kept->first_logical = (uint32_t)answer->logical_count;
    kept->logical_count = 0;
    if (session->descriptor.reports & TRUESTACK_REPORTS_REGISTERS)
        keep_registers(session, frame, kept);
    answer->shown_count++;
    answer->last_shown = answer->frame_count++;
    if (session->descriptor.hides)
        answer_skip_hidden(answer, session->stop, session->descriptor.hides);
    return true;
}

static bool report_logical(struct truestack_walk *walk, const struct truestack_logical_frame *frame)
{
    struct session *session = session_of(walk);
    return !is_cut_off(session) && (answer_add_logical(session->answer, frame) ||
                                    pass_limit(session->answer, "logical frames"));
}

static bool report_local(struct truestack_walk *walk, const struct truestack_local *local)
{
    struct session *session = session_of(walk);
    return !is_cut_off(session) &&
           (answer_add_local(session->answer, local) || pass_limit(session->answer, "locals"));
}

static enum truestack_ending give_up(struct truestack_walk *walk, const char *reason)
{
    struct answer *answer = session_of(walk)->answer;
    if (answer->mishap == MISHAP_NONE && reason)
        snprintf(answer->reason, sizeof answer->reason, "%s", reason);
    return TRUESTACK_GAVE_UP;
}

static enum truestack_ending leave_out(struct truestack_walk *walk, uint64_t count)
{
    struct answer *answer = session_of(walk)->answer;
    char reason[sizeof answer->reason];
    answer->has_left_out = true;
    answer->left_out = count;
    snprintf(reason, sizeof reason, "its limit left out %lu frames", count);
    return give_up(walk, reason);
}

static enum truestack_ending crash(struct truestack_walk *walk, const char *reason)
{
    struct answer *answer = session_of(walk)->answer;
    give_up(walk, reason);
    if (answer->mishap == MISHAP_NONE)
        answer->mishap = MISHAP_DEATH;
    return TRUESTACK_GAVE_UP;
}

static void die(struct truestack_walk *walk, const char *reason)
{
    crash(walk, reason);
    abort();
}

bool session_open(struct session *session, const struct unwinder *unwinder,
                  const struct guest_view *view, struct error *error)
{
    *session = (struct session){
        .view = view,
        .walk =
            {
                .size = sizeof session->walk,
                .target = &view->target,
                .read = read_bytes,
                .read_word = read_word,
                .read_register = read_register,
                .read_extra = read_extra,
                .read_window = read_window,
                .report = report,
                .give_up = give_up,
                .report_logical = report_logical,
                .report_local = report_local,
                .leave_out = leave_out,
                .die = die,
                .crash = crash,
            },
    };
    if (!unwinder_load(unwinder, &session->descriptor, error))
        return false;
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
    size_t count = session->view->image->module_count;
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

void session_see_modules(struct session *session, const struct snapshot *snapshot)
{
    const struct memory_map *map = snapshot->map;
    if (map->serial == session->map_serial)
        return;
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

void answer_clear(struct answer *answer)
{
    answer->ending = TRUESTACK_UNSTATED;
    answer->mishap = MISHAP_NONE;
    answer->reason[0] = '\0';
    answer->next_variant = 0;
    answer->read_count = answer->logged_count = answer->other_count = answer->frame_count = 0;
    answer->shown_count = answer->last_shown = answer->frames_before_damage = 0;
    answer->logical_count = answer->local_count = answer->text_size = 0;
    answer->has_left_out = false;
}

void session_walk(struct session *session, const struct stop *stop, struct answer *answer)
{
    const struct snapshot *snapshot = &stop->snapshot;
    answer_clear(answer);
    session_see_modules(session, snapshot);
    session->stop = stop;
    session->answer = answer;
    session->calls_after_mishap = 0;
    answer->frames_before_damage = session->may_hold_damage ? 0 : SIZE_MAX;
    session->read_limit = READS_PER_WALK + READS_PER_FRAME * stop->truth.frames.count +
                          READS_PER_MODULE_BYTE * session->view->total_size;

    struct truestack_walk *walk = &session->walk;
    struct register_value sp = {0};
    damage_register(stop->damage, snapshot, snapshot->arch->sp_register, &sp);
    walk->pc = stop->damage && stop->damage->alters_pc ? stop->damage->pc : snapshot->pc;
    walk->sp = sp.low;
    const struct mapping *stack =
        memory_find(snapshot->map, snapshot_sp(snapshot) + snapshot->arch->stack_bias);
    // After an overflow the sp is in the guard page or beyond, and the stack is the one above it.
    for (size_t i = 0; i < stop->truth.frames.count && !(stack && stack->access); i++)
        stack = memory_find(snapshot->map,
                            stop->truth.frames.items[i].frame->sp + snapshot->arch->stack_bias);
    walk->stack_start = stack ? stack->start : 0;
    walk->stack_end = stack ? stack->end : 0;
    walk->modules = session->modules.items;
    walk->module_count = session->modules.count;
    walk->mappings = session->mappings.items;
    walk->mapping_count = session->mappings.count;
    answer_skip_hidden(answer, stop, session->descriptor.hides);
    answer->ending = session->descriptor.walk(session->state, walk);
}
