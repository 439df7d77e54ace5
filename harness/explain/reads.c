#include "harness/explain/reads.h"

#include "harness/explain/listing.h"
#include "harness/explain/slots.h"
#include "harness/host/guest_walk.h"
#include "harness/names/labels.h"

enum {
    SUMMARY_LENGTH = 3
};

struct legend {
    const struct judge_input *input;
    struct slot_map slots;
    uint64_t anchor;
};

static struct legend legend_create(const struct judge_input *input, uint64_t anchor)
{
    struct legend legend = {.input = input, .anchor = anchor};
    slot_map_fill(&legend.slots, input->snapshot, input->truth);
    return legend;
}

/** Why no sound walk needs this address, or NULL if one may. */
static const char *stray_reason(const struct legend *legend, uint64_t address)
{
    const struct snapshot *snapshot = legend->input->snapshot;
    const struct mapping *mapping = memory_find(snapshot->map, address);
    uint64_t top = snapshot_sp(snapshot) + snapshot->arch->stack_bias;
    if (!mapping || !(mapping->access & ACCESS_READ))
        return "unmapped, outside any stack or module";
    if (slot_map_at(&legend->slots, address) ||
        slot_map_owner(&legend->slots, snapshot, address) != SIZE_MAX)
        return NULL;
    if (mapping == memory_find(snapshot->map, top))
        return top - address <= snapshot->arch->red_zone ? NULL : "below the stack pointer";
    if (starts_with(mapping->name, "[stack"))
        return "below the stack pointer of another stack";
    return mapping->module || (mapping->access & ACCESS_EXECUTE) ? NULL
                                                                 : "outside any stack or module";
}

static void add_meaning(struct text *text, const struct legend *legend, uint64_t address)
{
    const struct judge_input *input = legend->input;
    const struct snapshot *snapshot = input->snapshot;
    const struct slot *slot = slot_map_at(&legend->slots, address);
    size_t owner = slot ? slot->frame : slot_map_owner(&legend->slots, snapshot, address);
    const char *stray = stray_reason(legend, address);
    const struct mapping *mapping = memory_find(snapshot->map, address);
    if (stray) {
        text_add(text, "%s", stray);
    } else if (owner != SIZE_MAX && (slot || !mapping->module)) {
        const struct true_frame *frame = true_frame_at(input, owner);
        struct function_id function =
            code_index_function_of(input->code_index, snapshot->map, frame);
        text_add(text, "%s's ", label_of(&function, frame_code_address(frame)).name.text);
        if (slot)
            add_slot_meaning(text, snapshot->arch, slot);
        else if (!frame->caller && snapshot_is_open_ended(snapshot))
            text_add(text, "frame, or one beyond");
        else
            text_add(text, is_trampoline(frame) ? "signal context" : "locals");
    } else {
        text_add(text, mapping->access & ACCESS_EXECUTE ? "code"
                       : mapping->module                ? "a module's data"
                                                        : "the red zone");
    }
}

static void add_address(struct text *text, const struct legend *legend, uint64_t address,
                        bool failed)
{
    const struct damage *damage = legend->input->damage;
    text_add(text, "%s (", stack_address(address, legend->anchor).text);
    add_meaning(text, legend, address);
    for (size_t i = 0; damage && i < damage->word_count; i++)
        if (damage->words[i].place == address)
            text_add(text, ", altered");
    size_t available = 0;
    bool is_mapped = memory_span(legend->input->snapshot->map, address, ACCESS_READ, &available);
    text_add(text, "%s)", failed && is_mapped ? "; the read failed" : "");
}

void describe_address(struct text *text, const struct judge_input *input, uint64_t address,
                      uint64_t anchor)
{
    struct legend legend = legend_create(input, anchor);
    add_address(text, &legend, address, false);
    slot_map_deinit(&legend.slots);
}

/** One line for the reads of one step or, if `strays`, for the stray reads of the others. */
static void add_summary(struct text *text, const struct legend *legend, size_t frame, bool strays)
{
    const struct answer *answer = legend->input->answer;
    size_t count = 0;
    const struct logged_read *previous = NULL;
    for (const struct logged_read *read = answer->reads;
         read < answer->reads + answer->logged_count; read++) {
        bool is_wanted = strays ? read->frame_count < frame && stray_reason(legend, read->address)
                                : read->frame_count == frame;
        if (!is_wanted || (previous && previous->address == read->address))
            continue;
        previous = read;
        if (count++ < SUMMARY_LENGTH) {
            text_add(text, count > 1 ? ", " : strays ? "   Earlier it read " : "   It read ");
            add_address(text, legend, read->address, read->failed);
        }
    }
    if (count > SUMMARY_LENGTH)
        text_add(text, " and %zu more", count - SUMMARY_LENGTH);
    if (count > 0)
        text_add(text, ".\n");
}

void summarise_reads(struct text *text, const struct judge_input *input, size_t frame,
                     uint64_t anchor)
{
    guest_walk_log_reads(input->answer);
    struct legend legend = legend_create(input, anchor);
    add_summary(text, &legend, frame, false);
    add_summary(text, &legend, frame, true);
    slot_map_deinit(&legend.slots);
}

void list_reads(struct text *text, const struct judge_input *input, uint64_t anchor)
{
    guest_walk_log_reads(input->answer);
    struct legend legend = legend_create(input, anchor);
    const struct answer *answer = input->answer;
    for (const struct logged_read *read = answer->reads;
         read < answer->reads + answer->logged_count; read++) {
        text_add(text, "   %c %3lu bytes at ", stray_reason(&legend, read->address) ? '!' : ' ',
                 read->size);
        add_address(text, &legend, read->address, read->failed);
        text_add(text, "\n");
    }
    if (answer->read_count > answer->logged_count)
        text_add(text, "     and %zu more, such as of modules' tables and code\n",
                 answer->read_count - answer->logged_count);
    slot_map_deinit(&legend.slots);
}
