#include "harness/explain/slots.h"

#include "harness/names/labels.h"
#include "support/order.h"

#include <stdlib.h>

enum {
    /** The width of " ADDRESS: CONTENT ". */
    LABEL_COLUMN = 40,
    /** Longer runs of locals are shown by their ends. */
    RUN_LIMIT = 1024,
    RUN_END_LENGTH = 8,
    /** What a caller on Windows leaves for its callee to use. */
};

struct lister {
    struct text *text;
    const struct judge_input *input;
    const struct snapshot *snapshot;
    struct slot_map map;
};

void add_slot_meaning(struct text *text, const struct arch *arch, const struct slot *slot)
{
    const char *name = slot->number == NO_REGISTER ? "pc" : arch->registers[slot->number].name;
    if (slot->kind == SLOT_RETURN_ADDRESS)
        text_add(text, "return address");
    else if (slot->kind == SLOT_SAVED_REGISTER)
        text_add(text, "saved %s", name);
    else if (slot->kind == SLOT_NOTED)
        text_add(text, "%s", slot->name);
    else if (slot->kind == SLOT_LOCAL)
        text_add(text, "local %u%s%s", slot->local, slot->name ? ", " : "",
                 slot->name ? slot->name : "");
    else if (slot->kind == SLOT_WINDOW)
        text_add(text, "window save area %s%s", name,
                 slot_is_return_address(arch, slot) ? " (return address)" : "");
    else
        text_add(text, "signal context %s", name);
}

static void begin_label(const struct lister *lister, size_t frame, bool *is_first)
{
    const struct judge_input *input = lister->input;
    struct function_id function = code_index_function_of(input->code_index, lister->snapshot->map,
                                                         true_frame_at(input, frame));
    text_add(lister->text, "%s", *is_first ? "" : "\n");
    text_pad(lister->text, LABEL_COLUMN);
    text_add(lister->text, "#%zu %s: ", frame,
             label_of(&function, frame_code_address(true_frame_at(input, frame))).name.text);
    *is_first = false;
}

static const char *plain_meaning(const struct lister *lister, size_t owner, uint64_t address)
{
    const struct true_frame *frame = true_frame_at(lister->input, owner);
    if (is_trampoline(frame))
        return "signal context";
    if (!frame->interrupted &&
        address - frame->sp < snapshot_convention(lister->snapshot, frame)->home_area)
        return "home area";
    return address < frame->sp + lister->snapshot->arch->stack_bias && frame->interrupted
               ? "red zone"
               : "local";
}

static void add_word(const struct lister *lister, uint64_t address)
{
    const struct arch *arch = lister->snapshot->arch;
    int digits = 2 * arch->word_size;
    uint8_t word[8] = {0};
    if (!memory_read(lister->snapshot->map, address, word, arch->word_size) &&
        lister->snapshot->map->pager)
        text_add(lister->text, " 0x%0*lx: %-*s", digits, address, digits + 2, "(dropped)");
    else
        text_add(lister->text, " 0x%0*lx: 0x%0*lx", digits, address, digits,
                 load_word(word, arch->word_size, arch->big_endian));

    bool is_first = true;
    const struct slot *end = lister->map.slots.items + lister->map.slots.count;
    for (const struct slot *slot = slot_map_at(&lister->map, address);
         slot && slot < end && address - slot->address < slot_size(arch, slot); slot++) {
        begin_label(lister, slot->frame, &is_first);
        add_slot_meaning(lister->text, arch, slot);
        if (slot_is_stale(lister->snapshot, slot))
            text_add(lister->text, ", stale");
    }
    size_t owner = slot_map_owner(&lister->map, lister->snapshot, address);
    if (is_first && owner != SIZE_MAX) {
        begin_label(lister, owner, &is_first);
        text_add(lister->text, "%s", plain_meaning(lister, owner, address));
    }
    // Frames with equal sps are adjacent, and `owner` is the outermost of them.
    for (size_t i = owner;
         i != SIZE_MAX &&
         true_frame_at(lister->input, i)->sp + arch->stack_bias - address < arch->word_size;
         i--) {
        text_add(lister->text, "%s", is_first ? "" : "\n");
        text_pad(lister->text, LABEL_COLUMN);
        text_add(lister->text, "sp for #%zu", i);
        is_first = false;
    }
    text_add(lister->text, "\n");
}

/** Lists the words from `high` down to, but not including, `low`. */
static void add_run(const struct lister *lister, uint64_t high, uint64_t low)
{
    uint64_t size = lister->snapshot->arch->word_size;
    uint64_t count = (high - low) / size;
    for (uint64_t i = 0; i < count; i++) {
        if (count > RUN_LIMIT && i == RUN_END_LENGTH) {
            text_add(lister->text, " ... %lu more words\n", count - 2UL * RUN_END_LENGTH);
            i = count - RUN_END_LENGTH;
        }
        add_word(lister, high - size * i);
    }
}

static void add_words(const struct lister *lister)
{
    const struct memory_map *map = lister->snapshot->map;
    uint64_t size = lister->snapshot->arch->word_size;
    VECTOR(uint64_t) marks = {0};
    for (size_t i = 0; i < lister->map.slots.count; i++)
        *VECTOR_ADD(&marks) = lister->map.slots.items[i].address & -size;
    for (size_t i = 0; i < lister->map.starts.count; i++)
        *VECTOR_ADD(&marks) = lister->map.starts.items[i].address & -size;
    for (size_t i = 0; i < lister->input->truth->frames.count; i++) {
        const struct true_frame *frame = true_frame_at(lister->input, i);
        if (frame->signal_size)
            *VECTOR_ADD(&marks) = (frame->signal_base + frame->signal_size - size) & -size;
    }
    if (marks.count)
        qsort(marks.items, marks.count, sizeof *marks.items, highest_first);

    const struct mapping *previous = NULL;
    for (size_t i = 0; i < marks.count; i++) {
        uint64_t mark = marks.items[i];
        const struct mapping *mapping = memory_find(map, mark);
        if (!mapping || !(mapping->access & ACCESS_READ))
            continue;
        if (mapping != previous)
            text_add(lister->text, "%s\n", *mapping->name ? mapping->name : "[anonymous]");
        previous = mapping;
        // A module's data holds only the odd saved register, with no frame between them.
        bool goes_on = i + 1 < marks.count && memory_find(map, marks.items[i + 1]) == mapping &&
                       (marks.items[i + 1] == mark ||
                        slot_map_owner(&lister->map, lister->snapshot, mark - size) != SIZE_MAX);
        add_run(lister, mark, goes_on ? marks.items[i + 1] : mark - size);
    }
    free(marks.items);
}

bool list_slots(struct text *text, const struct judge_input *input, struct error *error)
{
    struct lister lister = {.text = text, .input = input, .snapshot = input->snapshot};
    slot_map_fill(&lister.map, input->snapshot, input->truth);
    text_add(text, "[Describe stack layout]\n");
    add_words(&lister);
    const struct slot *overlap = slot_map_overlap(&lister.map);
    bool ok = !overlap || FAIL(error, "overlapping storage: frames #%zu and #%zu both claim 0x%lx",
                               overlap[1].frame, overlap[0].frame, overlap->address);
    slot_map_deinit(&lister.map);
    return ok;
}
