#include "harness/judge/bodies.h"

static bool is_undescribed(const struct judge_input *input, size_t index)
{
    const struct true_frame *frame = true_frame_at(input, index);
    if (!frame->interrupted)
        return false;
    struct table_row found;
    const struct module *module = memory_module_at(input->snapshot->map, frame->pc);
    if (code_index_find(input->code_index, module, input->declares->reads,
                        (struct table_query){frame->pc, true, NULL}, &found) != CFI_FOUND)
        return false;
    // Nothing marks a signal frame, so such a backtrace takes every pc for a return address.
    if (input->declares->habits & HABIT_NEEDS_ENTRY && frame->pc == found.row->function.start)
        return true;
    // Where the table happens to be right all the same, an unwinder is held to it.
    return !table_row_holds(&found, input->snapshot, frame) &&
           !tables_give_whole_caller(input, index);
}

/** If it shows only pcs, they may be right by chance after such a step, as in a recursion. */
static bool may_have_strayed_before(const struct judge_input *input, size_t index)
{
    const uint32_t state = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS;
    for (size_t i = 0; i < index && (input->declares->reports & state) != state; i++)
        if (is_undescribed(input, i))
            return true;
    return false;
}

/** A wrong rule excuses no hang, and no crash but that of reading where it leads. */
static bool is_excusable(const struct cause *cause)
{
    return cause->verdict < VERDICT_CRASH || cause->diagnosis == DIAGNOSIS_WILD_READ;
}

static bool is_from_undescribed_step(const struct judge_input *input, const struct cause *cause)
{
    const struct difference *difference = &cause->difference;
    if (difference->aspect > ASPECT_REGISTER || !is_excusable(cause))
        return false;
    if (input->declares->habits & HABIT_NEEDS_ENTRY && difference->aspect == ASPECT_PRESENCE &&
        difference->frame < input->truth->frames.count && is_undescribed(input, difference->frame))
        return true;
    if (may_have_strayed_before(input, cause->culprit.frame))
        return true;
    // Some unwinders report nothing until their walk is over, so a crash may leave no frame.
    return (difference->frame > cause->culprit.frame || cause->verdict == VERDICT_CRASH) &&
           is_undescribed(input, cause->culprit.frame);
}

void set_aside_steps_outside_bodies(struct walk_result *judged)
{
    const struct judge_input *input = &judged->input;
    const struct judgement *judgement = &judged->judgement;
    judged->is_outside_body = false;
    if (!may_hold_only_in_bodies(input->declares->reads, input->snapshot->arch))
        return;
    judged->verdict_outside_body = VERDICT_EXACT;
    for (size_t i = 0; i < judgement->right_count; i++) {
        bool is_passed = i + 1 < judgement->right_count && judgement->difference.frame != i + 1;
        if ((is_passed || judged->cause_count == 0) && is_undescribed(input, i)) {
            judged->is_outside_body = true;
            judged->verdict_outside_body = is_passed ? VERDICT_EXACT : judgement->verdict;
        }
    }
    size_t kept = 0;
    for (const struct cause *cause = judged->causes; cause < judged->causes + judged->cause_count;
         cause++) {
        if (is_from_undescribed_step(input, cause)) {
            judged->is_outside_body = true;
            if (cause->verdict > judged->verdict_outside_body)
                judged->verdict_outside_body = cause->verdict;
        } else {
            judged->causes[kept++] = *cause;
        }
    }
    judged->cause_count = kept;
}
