#include "broken/defect.h"

#include <string.h>

enum {
    CACHE_SIZE = 1024,
    /** The row cache drops this many low bits of a pc. */
    ROW_KEY_SHIFT = 4,
};

/* A series of walks has a process of its own, so these need not be in the walker's state. */
static struct cached_row {
    uint64_t key;
    const struct cfi_row *row;
} row_cache[CACHE_SIZE];
static struct cached_return {
    uint64_t cfa;
    uint64_t pc;
} return_cache[CACHE_SIZE];

void mistakes_forget(void)
{
    memset(row_cache, 0, sizeof(row_cache));
    memset(return_cache, 0, sizeof(return_cache));
}

static bool pass_on(struct cfi_walk *walk, struct truestack_frame *frame)
{
    return walk->host->report(walk->host, frame);
}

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

static enum cfi_lookup find_row_by_coarse_key(struct cfi_walk *walk, const struct cfi_row **row)
{
    uint64_t pc = unwind_lookup_pc(walk->frame);
    uint64_t key = pc >> ROW_KEY_SHIFT;
    struct cached_row *cached = &row_cache[key % CACHE_SIZE];
    if (cached->row && cached->key == key) {
        *row = cached->row;
        return CFI_FOUND;
    }
    enum cfi_lookup lookup = cfi_walk_row(walk, pc, row);
    if (lookup == CFI_FOUND)
        *cached = (struct cached_row){key, *row};
    return lookup;
}

static void reuse_return_address(struct cfi_walk *walk, struct unwind_frame *caller)
{
    uint64_t cfa = walk->trail.cfa;
    struct cached_return *cached = &return_cache[cfa / UNWIND_WORD_SIZE % CACHE_SIZE];
    if (cached->cfa != cfa)
        *cached = (struct cached_return){cfa, caller->pc};
    caller->pc = cached->pc;
}

static enum cfi_lookup find_row_and_drop_mask(struct cfi_walk *walk, const struct cfi_row **row)
{
    walk->frame->signing_mask = 0;
    return cfi_walk_row(walk, unwind_lookup_pc(walk->frame), row);
}

const struct mistake mistakes[] = {
    {"pc-off-by-one",
     "reports the pc that it looked up, one byte before the resume address",
     NULL,
     {.report = report_lookup_pc}},
    {"no-plus-8",
     "reports %i7 as it is, without stepping over the call and its delay slot",
     "sparcv9",
     {.report = report_call_address}},
    {"no-bias",
     "takes the CFA for the caller's sp, forgetting the stack bias",
     "sparcv9",
     {.stepped = take_cfa_as_sp}},
    {"wrong-sp",
     "reports each caller's sp one word too low",
     NULL,
     {.report = report_sp_a_word_low}},
    {"skips-caller",
     "misses the caller until the frame pointer has been saved",
     NULL,
     {.report = skip_caller_in_prologue}},
    {"swaps-registers",
     "restores the first two saved registers from each other's slots",
     NULL,
     {.stepped = swap_saved_registers}},
    {"loses-registers",
     "knows a caller's register only if the callee saved it",
     NULL,
     {.report = report_only_saved_registers}},
    {"one-frame",
     "stops after frame 0 and claims success",
     NULL,
     {.report = report_and_stop, .finish = claim_success}},
    {"past-root",
     "takes the word above the outermost frame for one more return address",
     NULL,
     {.finish = add_outer_frame}},
    {"drops-root", "leaves out the frame that has no caller", NULL, {.report = drop_root}},
    {"repeats-innermost",
     "reports frame 0 from the registers, and again from its loop",
     NULL,
     {.report = repeat_innermost}},
    {"wrong-slot",
     "takes the saved frame pointer for the return address beside it",
     NULL,
     {.stepped = return_to_saved_fp}},
    {"no-minus-1",
     "looks up the resume address, which may be past a call that never returns",
     NULL,
     {.find_row = find_row_at_resume_pc}},
    {"stale-link-register",
     "trusts frame 0's link register even after that frame has made a call",
     "aarch64",
     {.stepped = trust_link_register}},
    {"stale-row",
     "caches rules between stops by 16-byte block instead of by pc",
     NULL,
     {.find_row = find_row_by_coarse_key}},
    {"stale-return-address",
     "caches return addresses between stops by the frame's address",
     NULL,
     {.stepped = reuse_return_address}},
    {"keeps-signature",
     "leaves the signature bits in a signed return address",
     "aarch64",
     {.find_row = find_row_and_drop_mask}},
    {0},
};
