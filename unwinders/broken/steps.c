/* Slips in one step, or in reporting it. */
#include "broken/defect.h"

enum {
    AARCH64_VG = 46
};

static bool report_lookup_pc(struct cfi_walk *walk, struct truestack_frame *frame)
{
    frame->pc = unwind_lookup_pc(walk->frame);
    return pass_on(walk, frame);
}

static bool report_call_address(struct cfi_walk *walk, struct truestack_frame *frame)
{
    if (!walk->frame->interrupted)
        frame->pc -= walk->host->target->return_offset;
    return pass_on(walk, frame);
}

static void take_cfa_as_sp(struct cfi_walk *walk, struct unwind_frame *caller)
{
    unwind_frame_set(caller, walk->host->target->sp_register, walk->trail.cfa);
}

static bool report_sp_a_word_low(struct cfi_walk *walk, struct truestack_frame *frame)
{
    if (walk->depth > 0)
        frame->sp -= UNWIND_WORD_SIZE;
    return pass_on(walk, frame);
}

static bool skip_caller_in_prologue(struct cfi_walk *walk, struct truestack_frame *frame)
{
    const struct cfi_row *row;
    uint32_t sp_register = walk->host->target->sp_register;
    uint32_t fp_register = walk->host->target->fp_register;
    bool skips = walk->depth == 1 && cfi_walk_row(walk, walk->host->pc, &row) == CFI_FOUND &&
                 row->cfa.base == sp_register &&
                 cfi_row_rule(row, fp_register).kind == CFI_RULE_NONE;
    return skips || pass_on(walk, frame);
}

static void swap_saved_registers(struct cfi_walk *walk, struct unwind_frame *caller)
{
    const struct truestack_target *target = walk->host->target;
    uint64_t *first = NULL;
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        uint32_t number = target->callee_saved[i];
        if (number == target->fp_register || !unwind_set_has(&walk->trail.from_memory, number))
            continue;
        uint64_t value = caller->registers[number];
        if (first) {
            caller->registers[number] = *first;
            *first = value;
            return;
        }
        first = &caller->registers[number];
    }
}

static bool report_only_saved_registers(struct cfi_walk *walk, struct truestack_frame *frame)
{
    struct truestack_register saved[UNWIND_REGISTER_LIMIT];
    struct truestack_frame less = *frame;
    less.registers = saved;
    less.register_count = 0;
    for (size_t i = 0; i < frame->register_count; i++) {
        if (walk->depth == 0 ||
            unwind_set_has(&walk->trail.from_memory, (uint32_t)frame->registers[i].number))
            saved[less.register_count++] = frame->registers[i];
    }
    return pass_on(walk, &less);
}

static bool report_and_stop(struct cfi_walk *walk, struct truestack_frame *frame)
{
    pass_on(walk, frame);
    return false;
}

static enum truestack_ending claim_success(struct cfi_walk *walk, enum truestack_ending ending)
{
    (void)walk, (void)ending;
    return TRUESTACK_COMPLETE;
}

static enum truestack_ending add_outer_frame(struct cfi_walk *walk, enum truestack_ending ending)
{
    const struct truestack_target *target = walk->host->target;
    uint64_t sp = walk->frame->registers[target->sp_register];
    struct truestack_frame frame = {.size = sizeof(frame), .sp = sp + UNWIND_WORD_SIZE};
    if (ending == TRUESTACK_COMPLETE) {
        walk->host->read_word(walk->host, sp + target->stack_bias, &frame.pc);
        pass_on(walk, &frame);
    }
    return ending;
}

static bool drop_root(struct cfi_walk *walk, struct truestack_frame *frame)
{
    const struct cfi_row *row;
    bool is_root = cfi_walk_row(walk, unwind_lookup_pc(walk->frame), &row) == CFI_FOUND &&
                   cfi_row_rule(row, row->return_column).kind == CFI_RULE_UNDEFINED;
    return (is_root && walk->depth > 0) || pass_on(walk, frame);
}

static bool repeat_innermost(struct cfi_walk *walk, struct truestack_frame *frame)
{
    if (walk->depth == 0)
        pass_on(walk, frame);
    return pass_on(walk, frame);
}

static void return_to_saved_fp(struct cfi_walk *walk, struct unwind_frame *caller)
{
    uint32_t fp_register = walk->host->target->fp_register;
    if (unwind_set_has(&walk->trail.from_memory, fp_register))
        caller->pc = caller->registers[fp_register];
}

static enum cfi_lookup find_row_at_resume_pc(struct cfi_walk *walk, const struct cfi_row **row)
{
    return cfi_walk_row(walk, walk->frame->pc, row);
}

static void trust_link_register(struct cfi_walk *walk, struct unwind_frame *caller)
{
    uint32_t link_register = walk->host->target->link_register;
    if (walk->depth == 0 && unwind_set_has(&walk->frame->known, link_register))
        caller->pc = walk->frame->registers[link_register] & ~walk->frame->signing_mask;
}

static enum cfi_lookup find_row_and_drop_mask(struct cfi_walk *walk, const struct cfi_row **row)
{
    walk->frame->signing_mask = 0;
    return cfi_walk_row(walk, unwind_lookup_pc(walk->frame), row);
}

static enum cfi_lookup find_first_row_unbiased(struct cfi_walk *walk, const struct cfi_row **row)
{
    struct cfi_row *copy;
    enum cfi_lookup lookup = find_row_to_alter(walk, row, &copy);
    if (lookup == CFI_FOUND && walk->depth == 0 && copy->cfa.kind == CFI_RULE_REGISTER)
        copy->cfa.offset -= (int64_t)walk->host->target->stack_bias;
    return lookup;
}

/** A sanitizer starts its list with the resume address of whoever asked for it: the seed. */
static bool report_seed_and_saved_address(struct cfi_walk *walk, struct truestack_frame *frame)
{
    uint64_t saved_address = frame->pc - walk->host->target->return_offset;
    if (walk->depth == 1 && saved_address != frame->pc)
        pass_on(walk, frame);
    return pass_on(walk, frame);
}

static bool report_seed_if_in_another_function(struct cfi_walk *walk, struct truestack_frame *frame)
{
    const struct cfi_row *row;
    if (walk->depth == 1 && cfi_walk_row(walk, unwind_lookup_pc(walk->frame), &row) == CFI_FOUND &&
        frame->pc >= row->function.end)
        pass_on(walk, frame);
    return report_call_address(walk, frame);
}

static enum cfi_lookup find_row_and_drop_vg(struct cfi_walk *walk, const struct cfi_row **row)
{
    unwind_set_remove(&walk->frame->known, AARCH64_VG);
    return cfi_walk_row(walk, unwind_lookup_pc(walk->frame), row);
}

const struct mistake step_mistakes[] = {
    {.name = "pc-off-by-one",
     .about = "reports the pc that it looked up, one byte before the resume address",
     .hooks = {.report = report_lookup_pc}},
    {.name = "no-plus-8",
     .about = "reports %i7 as it is, without stepping over the call and its delay slot",
     .arches = "sparcv9",
     .hooks = {.report = report_call_address}},
    {.name = "no-bias",
     .about = "takes the CFA for the caller's sp, forgetting the stack bias",
     .arches = "sparcv9",
     .hooks = {.stepped = take_cfa_as_sp}},
    {.name = "wrong-sp",
     .about = "reports each caller's sp one word too low",
     .hooks = {.report = report_sp_a_word_low}},
    {.name = "skips-caller",
     .about = "misses the caller until the frame pointer has been saved",
     .hooks = {.report = skip_caller_in_prologue}},
    {.name = "swaps-registers",
     .about = "restores the first two saved registers from each other's slots",
     .hooks = {.stepped = swap_saved_registers}},
    {.name = "loses-registers",
     .about = "knows a caller's register only if the callee saved it",
     .habits = TRUESTACK_LOSES_NO_REGISTERS,
     .hooks = {.report = report_only_saved_registers}},
    {.name = "one-frame",
     .about = "stops after frame 0 and claims success",
     .hooks = {.report = report_and_stop, .finish = claim_success}},
    {.name = "past-root",
     .about = "takes the word above the outermost frame for one more return address",
     .hooks = {.finish = add_outer_frame}},
    {.name = "drops-root",
     .about = "leaves out the frame that has no caller",
     .hooks = {.report = drop_root}},
    {.name = "repeats-innermost",
     .about = "reports frame 0 from the registers, and again from its loop",
     .hooks = {.report = repeat_innermost}},
    {.name = "wrong-slot",
     .about = "takes the saved frame pointer for the return address beside it",
     .hooks = {.stepped = return_to_saved_fp}},
    {.name = "no-minus-1",
     .about = "looks up the resume address, which may be past a call that never returns",
     .hooks = {.find_row = find_row_at_resume_pc}},
    {.name = "stale-link-register",
     .about = "trusts frame 0's link register even after that frame has made a call",
     .arches = "aarch64",
     .hooks = {.stepped = trust_link_register}},
    {.name = "keeps-signature",
     .about = "leaves the signature bits in a signed return address",
     .arches = "aarch64",
     .hooks = {.find_row = find_row_and_drop_mask}},
    {.name = "no-bias-at-start",
     .about = "leaves the stack bias out of frame 0's CFA",
     .arches = "sparcv9",
     .hooks = {.find_row = find_first_row_unbiased}},
    {.name = "repeats-seed",
     .about = "looks for a repeat by comparing a resume address with a call's address",
     .arches = "sparcv9",
     .hooks = {.report = report_seed_and_saved_address}},
    {.name = "phantom-seed",
     .about = "lists calls, but also the first resume address if that is in another function",
     .arches = "sparcv9",
     .pc_convention = TRUESTACK_PC_CALL_SITE,
     .hooks = {.report = report_seed_if_in_another_function}},
    {.name = "no-vector-length",
     .about = "cannot supply VG to the rule of a caller's scalable frame",
     .arches = "aarch64",
     .hooks = {.find_row = find_row_and_drop_vg}},
    {0},
};
