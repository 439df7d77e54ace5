#include "harness/host/logical.h"

#include "emulated/truth/logical.h"

_Static_assert((int)TRUESTACK_NATIVE == KIND_NATIVE &&
                   (int)TRUESTACK_INTERPRETED == KIND_INTERPRETED &&
                   (int)TRUESTACK_COMPILED == KIND_COMPILED &&
                   (int)TRUESTACK_NATIVE_METHOD == KIND_NATIVE_METHOD &&
                   (int)TRUESTACK_STUB == KIND_STUB && (int)TRUESTACK_INVISIBLE == KIND_INVISIBLE &&
                   (int)TRUESTACK_NO_BCI == NO_BCI,
               "kinds and bytecode indexes are compared as they are");

/** A name that is cut here is longer than any true one. */
static uint32_t keep_text(struct answer *answer, const char *text)
{
    if (!text)
        return 0;
    size_t length = strnlen(text, REPORTED_NAME_SIZE - 1);
    char *kept = memcpy(&answer->text[answer->text_size], text, length);
    kept[length] = '\0';
    answer->text_size += length + 1;
    return (uint32_t)(kept - answer->text) + 1;
}

static bool has_room(const struct answer *answer, size_t count)
{
    return count < REPORTED_ITEM_LIMIT &&
           answer->text_size + 2UL * REPORTED_NAME_SIZE <= sizeof answer->text;
}

static void copy_sized(void *whole, size_t size, const void *given, size_t given_size)
{
    memcpy(whole, given, given_size < size ? given_size : size);
}

bool answer_add_method(struct answer *answer, const struct truestack_logical_frame *given)
{
    struct truestack_logical_frame frame = {0};
    copy_sized(&frame, sizeof frame, given, given->size);
    if (!has_room(answer, answer->logical_count))
        return false;
    struct reported_logical *kept = &answer->logicals[answer->logical_count];
    *kept = (struct reported_logical){
        .method = keep_text(answer, frame.method),
        .bci = frame.bci,
        .kind = frame.kind,
        .is_guess = frame.flags & TRUESTACK_FRAME_GUESS,
        .first_local = (uint32_t)answer->local_count,
    };
    kept->compiler = keep_text(answer, frame.compiler);
    answer->logical_count++;
    return true;
}

bool answer_add_logical(struct answer *answer, const struct truestack_logical_frame *given)
{
    if (answer->shown_count == 0)
        return true;
    if (!answer_add_method(answer, given))
        return false;
    answer->frames[answer->last_shown].logical_count++;
    return true;
}

bool answer_add_local(struct answer *answer, const struct truestack_local *given)
{
    struct truestack_local local = {0};
    copy_sized(&local, sizeof local, given, given->size);
    if (!has_room(answer, answer->local_count))
        return false;
    if (answer->shown_count == 0 || answer->frames[answer->last_shown].logical_count == 0)
        return true;
    answer->locals[answer->local_count] = (struct reported_local){
        .slot = local.slot,
        .name = keep_text(answer, local.name),
        .type = local.type,
        .is_reference = local.is_reference,
        .is_live = local.is_live,
        .value = local.value,
    };
    answer->local_count++;
    answer->logicals[answer->logical_count - 1].local_count++;
    return true;
}

bool answer_add_slot(struct answer *answer, const struct truestack_slot *given)
{
    struct truestack_slot slot = {0};
    copy_sized(&slot, sizeof slot, given, given->size);
    if (answer->slot_count == REPORTED_SLOT_LIMIT || !has_room(answer, 0))
        return false;
    if (answer->shown_count == 0)
        return true;
    answer->slots[answer->slot_count] = (struct reported_slot){
        slot.address, (uint32_t)answer->last_shown, keep_text(answer, slot.label)};
    answer->slot_count++;
    return true;
}

size_t answer_first_slot(const struct answer *answer, size_t frame)
{
    size_t low = 0;
    for (size_t high = answer->slot_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (answer->slots[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void answer_skip_hidden(struct answer *answer, const struct stop *stop, uint32_t hides)
{
    const struct truth_entry *frames = stop->truth.frames.items;
    while (hides && answer->frame_count < stop->truth.frames.count &&
           (frame_source(&stop->snapshot, frames[answer->frame_count].frame).kind & hides)) {
        answer->frames[answer->frame_count] = (struct reported_frame){.is_hidden = true};
        answer->frame_count++;
    }
}
