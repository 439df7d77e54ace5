#include "harness/judge/slots.h"

#include "emulated/synth/runtime.h"
#include "harness/host/logical.h"

static struct described_frame true_slots(const struct judge_input *input, size_t index,
                                         struct arena *arena)
{
    const struct runtime *runtime = input->snapshot->image->runtime;
    return runtime && runtime->describe
               ? runtime->describe(input->snapshot, input->truth, index, arena)
               : (struct described_frame){0};
}

/** The search begins at `hint`, as most walkers go in the truth's order. `count` if there is none.
 */
static size_t find_label(const struct described_frame *truth, const char *label, size_t hint)
{
    for (size_t i = 0; label && i < truth->count; i++)
        if (strcmp(truth->slots[(hint + i) % truth->count].label, label) == 0)
            return (hint + i) % truth->count;
    return truth->count;
}

static struct difference first_difference(const struct answer *answer, size_t index,
                                          const struct described_frame *truth, bool *is_seen)
{
    size_t found = 0;
    for (size_t i = answer_first_slot(answer, index);
         i < answer->slot_count && answer->slots[i].frame == index; i++) {
        const struct reported_slot *slot = &answer->slots[i];
        found = find_label(truth, answer_text(answer, slot->label), found);
        bool is_known = found < truth->count;
        if (is_known ? slot->address != truth->slots[found].address : truth->is_complete)
            return (struct difference){ASPECT_SLOT, index, (uint32_t)i, slot->address,
                                       .expected = is_known ? truth->slots[found].address : 0};
        is_seen[found] = true;
    }
    for (size_t i = 0; truth->is_complete && i < truth->count; i++)
        if (!is_seen[i])
            return (struct difference){
                ASPECT_SLOT_MISSING, index, (uint32_t)i, .expected = truth->slots[i].address,
                .is_admitted = index == answer->last_shown && answer->ending == TRUESTACK_GAVE_UP};
    return (struct difference){.frame = index};
}

struct difference compare_slots(const struct judge_input *input, size_t index)
{
    struct arena arena = {0};
    struct described_frame truth = true_slots(input, index, &arena);
    struct difference difference = first_difference(
        input->answer, index, &truth, arena_allocate(&arena, truth.count + 1, sizeof(bool)));
    difference.is_admitted |=
        difference.aspect != ASPECT_NONE && input->answer->frames[index].is_guess;
    arena_deinit(&arena);
    return difference;
}

const char *differing_label(const struct judge_input *input, const struct difference *difference,
                            struct arena *arena)
{
    if (difference->aspect == ASPECT_SLOT)
        return answer_text(input->answer, input->answer->slots[difference->number].label);
    struct described_frame truth = true_slots(input, difference->frame, arena);
    return difference->number < truth.count ? truth.slots[difference->number].label : NULL;
}
