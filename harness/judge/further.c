#include "harness/judge/further.h"

#include "harness/judge/logical.h"
#include "harness/judge/methods.h"

struct search {
    const struct judge_input *input;
    const struct judgement *judgement;
    bool with_losses;
    struct further_fault *faults;
    size_t count;
    size_t limit;

    /* What the unwinder had in hand when it stepped to the frame that is being judged. */
    /** The last frame that it showed, or NULL. */
    const struct reported_frame *previous;
    /** Its pc or sp was wrong, so that anything may follow. */
    bool is_astray;
    /** By how much its sp was wrong, if its pc was right; else 0. */
    uint64_t sp_error;
    /** The registers that were wrong, or that it has not shown since it was astray. */
    struct unwind_set doubtful;
};

static bool is_same_place(const struct difference *a, const struct difference *b)
{
    return a->frame == b->frame && a->aspect == b->aspect;
}

static uint64_t pc_before(const struct judge_input *input, const struct difference *difference)
{
    return difference->frame ? true_frame_at(input, difference->frame - 1)->pc : 0;
}

/** A recursion makes the same mistake at each level. */
static bool is_repeat(const struct judge_input *input, const struct difference *a,
                      const struct difference *b)
{
    return a->aspect == b->aspect &&
           (a->aspect > ASPECT_REGISTER
                ? true_frame_at(input, a->frame)->pc == true_frame_at(input, b->frame)->pc
                : pc_before(input, a) == pc_before(input, b));
}

static void add(struct search *search, struct difference difference, bool is_loss)
{
    const struct judgement *judgement = search->judgement;
    if (search->count == search->limit ||
        is_repeat(search->input, &difference, is_loss ? &judgement->loss : &judgement->difference))
        return;
    for (size_t i = 0; i < search->count; i++)
        if (search->faults[i].is_loss == is_loss &&
            is_repeat(search->input, &difference, &search->faults[i].difference))
            return;
    search->faults[search->count++] = (struct further_fault){difference, is_loss};
}

static bool yields(const struct judge_input *input, const struct table_step *step,
                   const struct difference *difference)
{
    uint32_t number = difference->aspect == ASPECT_REGISTER ? difference->number
                                                            : input->snapshot->arch->sp_register;
    return step->outcome.status == CFI_OK && unwind_set_has(&step->caller.known, number);
}

/**
 * True if the step to this difference may have used a doubtful register. The tables say what it
 * uses. Where the unwinder has none to follow, it may use the frame pointer too.
 */
static bool follows_from_doubt(const struct search *search, const struct difference *difference)
{
    const struct judge_input *input = search->input;
    struct unwind_set rest = search->doubtful;
    uint32_t any = 0;
    if (!unwind_set_take(&rest, &any))
        return false;
    bool doubts_fp = unwind_set_has(&search->doubtful, input->snapshot->arch->fp_register);
    // An interpreter keeps these in registers.
    if (difference->aspect > ASPECT_REGISTER)
        return doubts_fp || difference->aspect == ASPECT_BCI || difference->aspect == ASPECT_LOCAL;
    size_t callee = difference->frame - 1;
    uint32_t reads = input->declares->reads & ALL_TABLES ? input->declares->reads : 0;
    struct table_step step;
    try_tables(input, callee, reads ? reads : ALL_TABLES, &step);
    if (step.outcome.status == CFI_OUTERMOST && reads)
        return false;
    if (!yields(input, &step, difference))
        return doubts_fp;
    try_damaged_tables(input, callee, reads ? reads : ALL_TABLES, NULL, search->doubtful, &step);
    return !yields(input, &step, difference) ||
           (doubts_fp && (!reads || source_of(input, callee).kind != KIND_NATIVE));
}

static void consider(struct search *search, struct difference difference, bool is_loss)
{
    if (difference.aspect != ASPECT_NONE && !search->is_astray &&
        !follows_from_doubt(search, &difference))
        add(search, difference, is_loss);
}

/** Those that are doubtful, and that the step to this frame only handed on. */
static uint32_t carried_registers(const struct search *search, const struct reported_frame *frame)
{
    const struct arch *arch = search->input->snapshot->arch;
    const struct reported_frame *previous = search->previous;
    uint32_t carried = 0;
    for (size_t i = 0; previous && i < arch->callee_saved_count; i++)
        if (unwind_set_has(&search->doubtful, arch->callee_saved[i]) &&
            (!(previous->known & 1U << i) || previous->registers[i] == frame->registers[i]))
            carried |= 1U << i;
    return carried;
}

static void update_doubt(struct search *search, size_t index, const struct difference *difference)
{
    const struct judge_input *input = search->input;
    const struct arch *arch = input->snapshot->arch;
    struct register_states states = compare_registers(input, index);
    struct unwind_set doubtful = {0};
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        bool was_doubtful =
            search->is_astray || unwind_set_has(&search->doubtful, arch->callee_saved[i]);
        if ((states.wrong & 1U << i) || (was_doubtful && !(states.right & 1U << i)))
            unwind_set_add(&doubtful, arch->callee_saved[i]);
    }
    if (difference->aspect == ASPECT_REGISTER)
        unwind_set_add(&doubtful, difference->number);
    search->doubtful = doubtful;
}

static void consider_loss(struct search *search, size_t index)
{
    uint32_t lost = compare_registers(search->input, index).lost;
    // Frame 0's registers were handed to the unwinder.
    if (search->previous != search->input->answer->frames)
        lost &= search->previous->known;
    if (lost)
        consider(search, loss_of(search->input, index, lost), true);
}

/** Giving up in the middle of the last frame and reporting no more frames are one fault. */
static bool is_part_of_the_end(const struct judge_input *input, const struct difference *difference)
{
    return difference->frame == input->answer->last_shown &&
           input->answer->frame_count < input->truth->frames.count &&
           (difference->is_admitted || difference->aspect == ASPECT_LOGICAL_END);
}

/** Without its signature. 0 if it cannot be read. */
static uint64_t return_address_in(const struct judge_input *input, uint64_t slot)
{
    const struct arch *arch = input->snapshot->arch;
    uint8_t word[sizeof(uint64_t)];
    return damage_read(input->damage, input->snapshot, slot, word, arch->word_size)
               ? pc_of_pointer(arch, load_word(word, arch->word_size, arch->big_endian))
               : 0;
}

/**
 * For a frame whose pc is right, and whose sp is as far off as its callee's. If that pc had to be
 * found on the stack, the sp is only misreported; unless the wrong sp leads to the same pc, as it
 * may in a recursion.
 */
static bool shows_that_sp_was_right(const struct judge_input *input, size_t index,
                                    uint64_t sp_error)
{
    struct table_step step;
    try_tables(input, index - 1, ALL_TABLES, &step);
    if (!step.pc_is_right || !unwind_set_has(&step.trail.from_memory, step.row->return_column) ||
        true_frame_at(input, index)->pc == true_frame_at(input, index - 1)->pc)
        return false;
    uint64_t slot = step.trail.slots[step.row->return_column];
    return return_address_in(input, slot + sp_error) != return_address_in(input, slot);
}

/** As at a function's first instruction, if the call that reached it returns to that address. */
static bool looks_like_its_caller(const struct judge_input *input, size_t index)
{
    if (index + 1 >= input->truth->frames.count)
        return false;
    const struct true_frame *frame = true_frame_at(input, index);
    const struct true_frame *caller = true_frame_at(input, index + 1);
    return frame->pc == caller->pc && frame->sp == caller->sp;
}

/** For a walk that was astray. A pc alone may be right by chance, and so may a pc and an sp. */
static bool may_match_by_chance(const struct judge_input *input, size_t index)
{
    return !(input->declares->reports & TRUESTACK_REPORTS_SP) ||
           looks_like_its_caller(input, index) ||
           (index > 0 && looks_like_its_caller(input, index - 1));
}

static void visit(struct search *search, size_t index)
{
    const struct judge_input *input = search->input;
    const struct reported_frame *frame = &input->answer->frames[index];
    struct difference difference = compare_frame(input, index, carried_registers(search, frame));
    if (frame->is_hidden && difference.aspect == ASPECT_NONE)
        return;
    uint64_t sp_error = difference.aspect == ASPECT_SP
                            ? frame->sp - expected_sp(input, true_frame_at(input, index))
                            : 0;
    bool is_misreported = sp_error && sp_error == search->sp_error &&
                          (!search->is_astray || shows_that_sp_was_right(input, index, sp_error));
    bool is_in_step = (difference.aspect != ASPECT_PC && !sp_error) || is_misreported;
    if (!is_misreported && !is_part_of_the_end(input, &difference))
        consider(search, difference, false);
    if (search->with_losses && is_in_step && search->previous)
        consider_loss(search, index);
    if (is_in_step)
        update_doubt(search, index, &difference);
    // A wrong register is all that was found so far of a frame that may have methods too.
    if (difference.registers)
        consider(search, compare_frame(input, index, UINT32_MAX), false);
    search->is_astray = !is_in_step || (search->is_astray && may_match_by_chance(input, index));
    search->sp_error = sp_error;
    search->previous = frame;
}

size_t find_further_faults(const struct judge_input *input, const struct judgement *judgement,
                           bool with_losses, struct further_fault *faults, size_t limit)
{
    if (gives_methods_alone(input))
        return find_further_method_faults(input, judgement, faults, limit);
    struct search search = {input, judgement, with_losses, faults, .limit = limit};
    struct difference end = compare_ends(input);
    size_t common = input->answer->frame_count < input->truth->frames.count
                        ? input->answer->frame_count
                        : input->truth->frames.count;
    // Only losses and admitted differences can lie before the first difference.
    size_t first = with_losses || reports_source(input) ? 0 : judgement->difference.frame;
    for (size_t i = first; i < common && search.count < limit; i++)
        visit(&search, i);
    if (!is_same_place(&end, &judgement->difference) &&
        !is_part_of_the_end(input, &judgement->difference))
        consider(&search, end, false);
    return search.count;
}
