#include "harness/report/reads.h"

#include "harness/report/listing.h"

enum {
    SUMMARY_LENGTH = 3
};

/** The true frame whose part of the stack holds `address`, or NULL. */
static const struct true_frame *owner_of(const struct hearing *hearing, uint64_t address)
{
    const struct snapshot *snapshot = hearing->snapshot;
    uint64_t bias = snapshot->arch->stack_bias;
    const struct true_frame *owner = NULL;
    for (size_t i = 0; i < hearing->truth->frames.count; i++) {
        const struct true_frame *frame = true_frame_at(hearing, i);
        if (frame->sp + bias <= address && (!owner || frame->sp >= owner->sp) &&
            memory_find(snapshot->map, frame->sp + bias) == memory_find(snapshot->map, address))
            owner = frame;
    }
    return owner;
}

void describe_address(struct text *text, const struct hearing *hearing, uint64_t address,
                      uint64_t anchor)
{
    const struct snapshot *snapshot = hearing->snapshot;
    const struct mapping *mapping = memory_find(snapshot->map, address);
    const struct true_frame *owner = owner_of(hearing, address);
    uint64_t top = snapshot_sp(snapshot) + snapshot->arch->stack_bias;
    text_add(text, "%s (", stack_address(address, anchor).text);
    if (!mapping || !(mapping->access & ACCESS_READ)) {
        text_add(text, "unreadable");
    } else if (owner) {
        struct function_id function = atlas_function_of(hearing->atlas, snapshot->map, owner);
        text_add(text, "%s's frame", function_name(&function).text);
    } else if (mapping == memory_find(snapshot->map, top)) {
        text_add(text, top - address <= snapshot->arch->red_zone ? "the red zone" : "below the sp");
    } else {
        text_add(text, mapping->module ? "a module's data" : "outside any stack or module");
    }
    text_add(text, ")");
}

void summarise_reads(struct text *text, const struct hearing *hearing, size_t frame,
                     uint64_t anchor)
{
    size_t count = 0;
    const struct logged_read *previous = NULL;
    for (size_t i = 0; i < hearing->answer->logged_count; i++) {
        const struct logged_read *read = &hearing->answer->reads[i];
        if (read->frame_count != frame || (previous && previous->address == read->address))
            continue;
        previous = read;
        if (count++ < SUMMARY_LENGTH) {
            text_add(text, count == 1 ? "   It read " : ", ");
            describe_address(text, hearing, read->address, anchor);
        }
    }
    if (count > SUMMARY_LENGTH)
        text_add(text, " and %zu more", count - SUMMARY_LENGTH);
    if (count > 0)
        text_add(text, ".\n");
}
