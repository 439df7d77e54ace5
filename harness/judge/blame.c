#include "harness/judge/blame.h"

#include "harness/judge/logical.h"

/** A mask of inputs has a bit for each callee-saved register, and this one for the sp. */
static const uint32_t sp_input = 1U << CALLEE_SAVED_LIMIT;

struct view {
    const struct snapshot *snapshot;
    const struct damage *damage;
};

static bool read_guest(void *context, uint64_t address, void *buffer, size_t length)
{
    const struct view *view = context;
    return damage_read(view->damage, view->snapshot, address, buffer, length);
}

static bool read_guest_window(void *context, uint64_t sp, uint64_t registers[CFI_WINDOW_COUNT])
{
    const struct view *view = context;
    return damage_window(view->damage, view->snapshot, sp, registers);
}

static void load_frame(const struct judge_input *input, const struct true_frame *frame,
                       struct unwind_set withheld, struct unwind_frame *result)
{
    const struct snapshot *snapshot = input->snapshot;
    const struct arch *arch = snapshot->arch;
    result->pc = frame->pc;
    result->interrupted = frame->interrupted != NULL;
    result->signing_mask = arch->signing_mask;
    result->known = (struct unwind_set){0};
    const struct registers *all = frame->interrupted ? frame->interrupted : snapshot->registers;
    struct unwind_set given = frame->interrupted ? input->code_index->named_registers
                                                 : input->code_index->constant_registers;
    for (uint32_t number = 0; unwind_set_take(&given, &number);)
        unwind_frame_set(result, number, all->value[number].low);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        unwind_frame_set(result, arch->callee_saved[i], frame->registers[i]);
    unwind_frame_set(result, arch->sp_register, frame->sp);
    if (frame->kept_link)
        unwind_frame_set(result, arch->link_register, frame->kept_link);
    for (uint32_t number = 0; unwind_set_take(&withheld, &number);)
        unwind_set_remove(&result->known, number);
}

static bool is_known(const struct table_step *step, uint32_t number)
{
    return step->outcome.status == CFI_OK && unwind_set_has(&step->caller.known, number);
}

static bool gives(const struct table_step *step, uint32_t number, uint64_t value)
{
    return is_known(step, number) && step->caller.registers[number] == value;
}

/**
 * Unwinders look up the byte before a return address. Where no call precedes it, as with a signal
 * trampoline, that may be another function's. A signal frame's entry is meant to begin there.
 */
static bool is_neighbours_entry(const struct judge_input *input, const struct module *module,
                                const struct true_frame *own, const struct table_step *step)
{
    struct cfi_range range = {0};
    if (own->interrupted || step->lookup == CFI_NO_FDE)
        return false;
    if (step->lookup != CFI_FOUND)
        code_index_table_range(input->code_index, module, own->pc - 1, &range);
    else if (!step->row->is_implied && !step->row->signal_frame)
        range = step->row->function;
    return range.end == own->pc && frame_code_address(own) - range.start >= range.end - range.start;
}

/** `frame` stands for `own`. */
static void apply_tables(const struct judge_input *input, uint32_t reads,
                         const struct damage *damage, const struct true_frame *own,
                         const struct unwind_frame *frame, struct table_step *step)
{
    struct view view = {input->snapshot, damage};
    struct unwind_memory memory = {&view, read_guest, read_guest_window};
    step->outcome.status = CFI_BAD_RULE;
    const struct memory_map *map = input->snapshot->map;
    const struct module *module = memory_module_at(map, unwind_lookup_pc(frame));
    step->lookup =
        code_index_find(input->code_index, module, reads,
                        (struct table_query){frame->pc, frame->interrupted, &memory}, &step->found);
    step->row = step->lookup == CFI_FOUND ? step->found.row : NULL;
    if (step->lookup == CFI_FOUND)
        step->outcome = cfi_step(step->row, frame, &memory, &step->caller, &step->trail);
    step->is_neighbours = is_neighbours_entry(input, module, own, step);
    const struct cfi_row *row = step->row;
    enum cfi_lookup lookup =
        step->is_neighbours
            ? code_index_row(input->code_index, map, frame_code_address(own), reads, &row)
            : step->lookup;
    bool has_no_rule = lookup == CFI_NO_FDE || (lookup == CFI_FOUND && row->is_implied) ||
                       (step->row && !table_row_holds(&step->found, input->snapshot, own));
    step->blame = has_no_rule ? BLAME_MISSING : BLAME_METADATA;
}

/** `frame` stands for the true frame at `index`, and is used up. */
static void try_frame(const struct judge_input *input, size_t index, uint32_t reads,
                      const struct damage *damage, struct unwind_frame *frame,
                      struct table_step *step)
{
    const struct arch *arch = input->snapshot->arch;
    const struct true_frame *own = true_frame_at(input, index);
    apply_tables(input, reads, damage, own, frame, step);
    // An unwinder that hides trampolines takes a handler's step and the trampoline's as one.
    if (input->truth->hides_trampolines && own->caller && is_trampoline(own->caller) &&
        step->outcome.status == CFI_OK && step->caller.pc == own->caller->pc) {
        *frame = step->caller;
        apply_tables(input, reads, damage, own->caller, frame, step);
    }
    if (index + 1 == input->truth->frames.count) {
        // A return address of zero is the older way to mark the outermost frame.
        step->pc_is_right = step->sp_is_right =
            step->outcome.status == CFI_OUTERMOST ||
            (step->outcome.status == CFI_OK && snapshot_is_open_ended(input->snapshot)) ||
            (step->outcome.status == CFI_OK && step->caller.pc <= arch->return_offset);
        return;
    }
    const struct true_frame *caller = true_frame_at(input, index + 1);
    step->pc_is_right = step->outcome.status == CFI_OK && step->caller.pc == caller->pc;
    step->sp_is_right = gives(step, arch->sp_register, caller->sp);
}

/** The truth has no scratch registers of a waiting frame, but its callee's rules may give one. */
static bool callee_gives(const struct judge_input *input, size_t index, uint32_t reads,
                         const struct damage *damage, uint32_t number, uint64_t *value)
{
    const struct true_frame *callee = true_frame_at(input, index - 1);
    struct unwind_frame frame;
    struct table_step step;
    load_frame(input, callee, (struct unwind_set){0}, &frame);
    apply_tables(input, reads, damage, callee, &frame, &step);
    if (!step.row || !is_known(&step, number) || number == step.row->return_column ||
        cfi_row_rule(step.row, number).kind == CFI_RULE_NONE)
        return false;
    *value = step.caller.registers[number];
    return true;
}

/** Past frame 0, such a table has only the sp and the fp to go by. */
static void try_without_other_registers(const struct judge_input *input, size_t index,
                                        uint32_t reads, const struct damage *damage,
                                        struct unwind_set withheld, struct table_step *step)
{
    const struct arch *arch = input->snapshot->arch;
    for (uint32_t number = 0; number < UNWIND_REGISTER_LIMIT; number++)
        if (number != arch->sp_register && number != arch->fp_register)
            unwind_set_add(&withheld, number);
    struct unwind_frame frame;
    load_frame(input, true_frame_at(input, index), withheld, &frame);
    try_frame(input, index, reads, damage, &frame, step);
    step->blame = step->pc_is_right ? step->blame : BLAME_MISSING;
}

static void try_first_table(const struct judge_input *input, size_t index, uint32_t reads,
                            const struct damage *damage, struct unwind_set withheld,
                            struct table_step *step)
{
    struct unwind_frame frame;
    load_frame(input, true_frame_at(input, index), withheld, &frame);
    try_frame(input, index, reads, damage, &frame, step);
    if (index > 0 && step->pc_is_right && step->found.format->restores_only_fp) {
        try_without_other_registers(input, index, reads, damage, withheld, step);
        return;
    }
    if (step->outcome.status != CFI_UNKNOWN_REGISTER || index == 0 ||
        step->outcome.culprit >= UNWIND_REGISTER_LIMIT)
        return;
    uint32_t number = (uint32_t)step->outcome.culprit;
    uint64_t value = 0;
    if (unwind_set_has(&withheld, number) ||
        !callee_gives(input, index, reads, damage, number, &value))
        return;
    load_frame(input, true_frame_at(input, index), withheld, &frame);
    unwind_frame_set(&frame, number, value);
    try_frame(input, index, reads, damage, &frame, step);
}

void try_damaged_tables(const struct judge_input *input, size_t index, uint32_t reads,
                        const struct damage *damage, struct unwind_set withheld,
                        struct table_step *step)
{
    // An unwinder that reads DWARF and another format may follow either, so each must be right.
    uint32_t other = reads & RIVAL_TABLES;
    if (other && other != reads && reads != ALL_TABLES) {
        try_first_table(input, index, other, damage, withheld, step);
        if (step->blame == BLAME_METADATA && !(step->pc_is_right && step->sp_is_right))
            return;
    }
    try_first_table(input, index, reads, damage, withheld, step);
}

void try_tables(const struct judge_input *input, size_t frame, uint32_t reads,
                struct table_step *step)
{
    try_damaged_tables(input, frame, reads, NULL, (struct unwind_set){0}, step);
}

static bool has_register(const struct arch *arch, const struct true_frame *frame, uint32_t number,
                         uint64_t *value)
{
    *value = frame->sp;
    return number == arch->sp_register ||
           (number < REGISTER_LIMIT && arch->registers[number].name &&
            frame_register(arch, frame, number, value));
}

/** It also needs no register that the callee's rules would have to give. */
static bool row_reads_nothing_altered(const struct judge_input *input, const struct cfi_row *row,
                                      const struct true_frame *frame)
{
    const struct arch *arch = input->snapshot->arch;
    uint64_t cfa = 0;
    uint64_t value = 0;
    if (row->cfa.kind != CFI_RULE_REGISTER || !has_register(arch, frame, row->cfa.base, &cfa))
        return false;
    cfa += (uint64_t)row->cfa.offset;
    bool has_return_rule = false;
    for (const struct cfi_rule *rule = row->rules; rule < row->rules + row->rule_count; rule++) {
        struct span slot = {(cfa + (uint64_t)rule->offset) & arch_word_mask(arch), sizeof value};
        bool is_intact = rule->kind == CFI_RULE_OFFSET ? !damage_alters_span(input->damage, slot)
                         : rule->kind == CFI_RULE_REGISTER
                             ? has_register(arch, frame, rule->base, &value)
                             : rule->kind == CFI_RULE_UNDEFINED;
        if (!is_intact)
            return false;
        has_return_rule |= rule->column == row->return_column;
    }
    return (has_return_rule || has_register(arch, frame, row->return_column, &value)) &&
           !(row->window &&
             damage_alters_span(input->damage,
                                (struct span){cfa, CFI_WINDOW_COUNT * sizeof value}));
}

static bool table_reads_nothing_altered(const struct judge_input *input,
                                        const struct true_frame *frame, uint32_t reads)
{
    struct view view = {input->snapshot, NULL};
    struct unwind_memory memory = {&view, read_guest, read_guest_window};
    struct table_row found;
    const struct module *module =
        memory_module_at(input->snapshot->map, frame->pc - !frame->interrupted);
    struct table_query query = {frame->pc, frame->interrupted != NULL, &memory};
    return code_index_find(input->code_index, module, reads, query, &found) != CFI_FOUND ||
           row_reads_nothing_altered(input, found.row, frame);
}

bool tables_read_nothing_altered(const struct judge_input *input, size_t index)
{
    const struct true_frame *frame = true_frame_at(input, index);
    uint32_t reads = input->declares->reads;
    uint32_t other = reads & RIVAL_TABLES;
    return !(input->truth->hides_trampolines && frame->caller && is_trampoline(frame->caller)) &&
           table_reads_nothing_altered(input, frame, reads) &&
           (!other || other == reads || table_reads_nothing_altered(input, frame, other));
}

bool return_address_misleads(const struct judge_input *input, size_t index)
{
    const struct true_frame *own = true_frame_at(input, index);
    if (own->interrupted)
        return false;
    struct table_step step;
    try_tables(input, index, input->declares->reads, &step);
    if (!step.pc_is_right || !step.sp_is_right || !step.found.format->must_hold_at_return_address)
        return false;
    struct unwind_frame frame;
    load_frame(input, own, (struct unwind_set){0}, &frame);
    frame.interrupted = true;
    try_frame(input, index, input->declares->reads, NULL, &frame, &step);
    return !step.pc_is_right || !step.sp_is_right;
}

/** Whether the step gives a register of the true frame at `index`. */
static bool gives_register(const struct judge_input *input, const struct table_step *step,
                           size_t index, uint32_t number)
{
    const struct arch *arch = input->snapshot->arch;
    const struct true_frame *frame = true_frame_at(input, index);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (arch->callee_saved[i] == number)
            return is_known(step, number) &&
                   is_true_value(input, frame, i, step->caller.registers[number]);
    return gives(step, number, frame->interrupted->value[number].low);
}

bool tables_give_whole_caller(const struct judge_input *input, size_t index)
{
    const struct arch *arch = input->snapshot->arch;
    struct table_step step;
    try_tables(input, index, input->declares->reads, &step);
    bool is_whole = step.pc_is_right && step.sp_is_right;
    for (size_t i = 0; i < arch->callee_saved_count && index + 1 < input->truth->frames.count; i++)
        is_whole = is_whole && gives_register(input, &step, index + 1, arch->callee_saved[i]);
    return is_whole;
}

/** Whether the tables are right in the very respect in which the answer is wrong. */
static bool tables_suffice(const struct judge_input *input, const struct difference *difference,
                           uint32_t withheld, struct table_step *step)
{
    const struct arch *arch = input->snapshot->arch;
    struct unwind_set numbers = {0};
    for (; withheld; withheld &= withheld - 1)
        unwind_set_add(&numbers, withheld == sp_input
                                     ? arch->sp_register
                                     : arch->callee_saved[__builtin_ctz(withheld)]);
    try_damaged_tables(input, difference->frame - 1, input->declares->reads, NULL, numbers, step);
    if (difference->aspect == ASPECT_REGISTER)
        return gives_register(input, step, difference->frame, difference->number);
    return step->pc_is_right && (difference->aspect == ASPECT_PC || step->sp_is_right);
}

/** The inputs of the step that the unwinder did not show it had right, and that the step needs. */
static uint32_t doubtful_inputs(const struct judge_input *input,
                                const struct difference *difference)
{
    size_t index = difference->frame - 1;
    const struct reported_frame *reported = &input->answer->frames[index];
    uint32_t unshown = input->declares->reports & TRUESTACK_REPORTS_SP ? 0 : sp_input;
    for (size_t i = 0; i < input->snapshot->arch->callee_saved_count; i++)
        if (!(reported->known & (1U << i)) ||
            reported->registers[i] != true_frame_at(input, index)->registers[i])
            unshown |= 1U << i;

    struct table_step step;
    uint32_t needed = 0;
    if (!tables_suffice(input, difference, unshown, &step))
        for (uint32_t rest = unshown; rest; rest &= rest - 1)
            if (!tables_suffice(input, difference, rest & -rest, &step))
                needed |= rest & -rest;
    return needed;
}

/** A wrong rule for a register may do no visible harm until a later step uses that register. */
static bool trace_inputs(const struct judge_input *input, size_t index, uint32_t inputs,
                         struct culprit *culprit)
{
    const struct arch *arch = input->snapshot->arch;
    for (; inputs && index > 0 && source_of(input, index - 1).kind == KIND_NATIVE; index--) {
        struct table_step step;
        try_tables(input, index - 1, input->declares->reads, &step);
        *culprit = (struct culprit){step.blame, index - 1, NO_REGISTER};
        if (step.lookup != CFI_FOUND || ((inputs & sp_input) && !step.sp_is_right))
            return true;
        inputs &= ~sp_input;
        for (uint32_t rest = inputs; rest; rest &= rest - 1) {
            int i = __builtin_ctz(rest);
            culprit->number = arch->callee_saved[i];
            if (!gives_register(input, &step, index, culprit->number))
                return true;
            if (unwind_set_has(&step.trail.from_memory, culprit->number))
                inputs &= ~(1U << i);
        }
    }
    return false;
}

/** In a recursion a wrong rule can lead to another frame with the right pc. Only its sp would tell.
 */
static bool find_wrong_activation(const struct judge_input *input, size_t end,
                                  struct culprit *culprit)
{
    uint32_t sp = input->snapshot->arch->sp_register;
    for (size_t index = 0; index < end && source_of(input, index).kind == KIND_NATIVE; index++) {
        struct table_step step;
        try_tables(input, index, input->declares->reads, &step);
        *culprit = (struct culprit){step.blame, index, NO_REGISTER};
        for (size_t i = 0; step.pc_is_right && !step.sp_is_right && i < input->truth->frames.count;
             i++)
            if (true_frame_at(input, i)->pc == step.caller.pc &&
                gives(&step, sp, true_frame_at(input, i)->sp))
                return true;
    }
    return false;
}

/** A wrong rule at an earlier step may have done harm that the answer could not show. */
static bool find_earlier_culprit(const struct judge_input *input,
                                 const struct difference *difference, struct culprit *culprit)
{
    size_t index = difference->frame - 1;
    uint32_t inputs = doubtful_inputs(input, difference);
    if (input->declares->reports & TRUESTACK_REPORTS_SP)
        return trace_inputs(input, index, inputs, culprit);
    // The root's rule needs no sp, but an unwinder may work out the CFA before it sees that.
    if (difference->frame == input->truth->frames.count &&
        input->answer->abort_reason == ABORT_WILD_READ)
        inputs |= sp_input;
    return trace_inputs(input, index, inputs, culprit) ||
           find_wrong_activation(input, index, culprit);
}

/** Some unwinders look up a frame's entry before they report the frame, and die of a bad one. */
static bool died_of_next_table(const struct judge_input *input, const struct difference *difference)
{
    enum abort_reason reason = input->answer->abort_reason;
    if ((reason != ABORT_WILD_READ && reason != ABORT_DEATH) ||
        difference->frame != input->answer->frame_count ||
        difference->frame >= input->truth->frames.count)
        return false;
    struct table_step step;
    try_tables(input, difference->frame, input->declares->reads, &step);
    return step.lookup == CFI_WRONG_INDEX || step.lookup == CFI_MALFORMED;
}

static bool stopped_for_next_table(const struct judge_input *input,
                                   const struct difference *difference)
{
    if (!(input->declares->habits & HABIT_NEEDS_ENTRY) ||
        input->answer->abort_reason != ABORT_NONE ||
        difference->frame != input->answer->frame_count ||
        difference->frame >= input->truth->frames.count)
        return false;
    struct table_step step;
    if (difference->frame > 0) {
        try_tables(input, difference->frame - 1, input->declares->reads, &step);
        if (!step.pc_is_right)
            return false;
    }
    try_tables(input, difference->frame, input->declares->reads, &step);
    return step.lookup == CFI_NO_FDE || (step.row && step.row->is_implied);
}

/** Whether the answer differs in a register of which the step's table can say nothing. */
static bool is_beyond_format(const struct judge_input *input, const struct difference *difference,
                             const struct table_step *step)
{
    return difference->aspect == ASPECT_REGISTER && step->row &&
           step->found.format->restores_only_fp &&
           difference->number != input->snapshot->arch->fp_register;
}

static bool is_reported(const struct judge_input *input, const struct difference *difference)
{
    const struct arch *arch = input->snapshot->arch;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (arch->callee_saved[i] == difference->number)
            return input->answer->frames[difference->frame].known >> i & 1;
    return true;
}

/** A signal frame's table may have no rule for the scratch register that holds a lost one. */
static bool is_held_out_of_reach(const struct judge_input *input,
                                 const struct difference *difference, const struct table_step *step)
{
    size_t index = difference->frame - 1;
    if (difference->aspect != ASPECT_REGISTER || is_reported(input, difference) || index == 0 ||
        !true_frame_at(input, index)->interrupted)
        return false;
    struct cfi_rule rule = cfi_row_rule(step->row, difference->number);
    uint64_t value = 0;
    return rule.kind == CFI_RULE_REGISTER &&
           !callee_gives(input, index, input->declares->reads, NULL, rule.base, &value);
}

struct culprit assign_blame(const struct judge_input *input, const struct difference *difference)
{
    size_t index = difference->frame ? difference->frame - 1 : 0;
    struct culprit own = {BLAME_UNWINDER, index, NO_REGISTER};
    struct culprit in_source;
    if (blame_in_source(input, difference, &in_source))
        return in_source;
    if (!(input->declares->reads & ALL_TABLES))
        return own;
    if (died_of_next_table(input, difference))
        return (struct culprit){BLAME_METADATA, difference->frame, NO_REGISTER};
    if (stopped_for_next_table(input, difference))
        return (struct culprit){BLAME_MISSING, difference->frame, NO_REGISTER};
    if (difference->frame == 0)
        return own;

    struct table_step step;
    bool suffices = tables_suffice(input, difference, 0, &step);
    if (is_beyond_format(input, difference, &step))
        return is_reported(input, difference) ? own
                                              : (struct culprit){BLAME_MISSING, index, NO_REGISTER};
    // The table that passed off a jump's target as a return address is at fault, not the target's.
    if (!suffices && true_frame_at(input, index)->is_fresh)
        return (struct culprit){BLAME_METADATA, index - 1, NO_REGISTER};
    if (!suffices)
        return (struct culprit){step.blame, index,
                                difference->aspect == ASPECT_REGISTER ? difference->number
                                                                      : NO_REGISTER};
    if (is_held_out_of_reach(input, difference, &step))
        return (struct culprit){BLAME_MISSING, index - 1, NO_REGISTER};
    if (difference->aspect <= ASPECT_SP && return_address_misleads(input, index))
        return (struct culprit){BLAME_METADATA, index, NO_REGISTER};

    // A rule that points into unreadable memory ends many a walk, whichever register it is for.
    struct unwind_set lost = step.trail.lost;
    uint32_t number = 0;
    if (difference->aspect <= ASPECT_PRESENCE && step.outcome.status == CFI_OK &&
        unwind_set_take(&lost, &number) && step.trail.loss.status == CFI_UNREADABLE)
        return (struct culprit){BLAME_METADATA, index, number};

    struct culprit earlier;
    return find_earlier_culprit(input, difference, &earlier) ? earlier : own;
}
