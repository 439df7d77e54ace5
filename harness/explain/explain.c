#include "harness/explain/explain.h"

#include "emulated/truth/slots.h"
#include "harness/explain/crash_site.h"
#include "harness/explain/listing.h"
#include "harness/explain/logical.h"
#include "harness/explain/reads.h"
#include "harness/judge/methods.h"

enum {
    FRAMES_BEFORE = 3,
    FRAMES_AFTER = 2,
    HIDDEN_FRAMES_LISTED = 12,
    INSTRUCTIONS_BEFORE = 2,
};

struct explainer {
    struct text *text;
    const struct judge_input *input;
    const struct cause *cause;
    const struct arch *arch;
    /** The frame whose step went wrong, and its true caller, which may be NULL. */
    const struct true_frame *frame;
    const struct true_frame *caller;
    uint64_t anchor;
};

static void add_what_happened(const struct explainer *explainer)
{
    const struct answer *answer = explainer->input->answer;
    const struct difference *difference = &explainer->cause->difference;
    const char *name = difference->aspect == ASPECT_REGISTER
                           ? explainer->arch->registers[difference->number].name
                           : NULL;
    if (explainer->cause->diagnosis == DIAGNOSIS_REGISTER_LOST)
        text_add(explainer->text, "   It left %s unknown in #%zu.\n", name, difference->frame);
    else if (name)
        text_add(explainer->text, "   It gave %s=%s in #%zu; the true value is %s.\n", name,
                 stack_address(difference->reported, explainer->anchor).text, difference->frame,
                 stack_address(difference->expected, explainer->anchor).text);
    explain_logical(explainer->text, explainer->input, difference, explainer->anchor);
    if (answer->abort_reason != ABORT_NONE)
        text_add(explainer->text, "   It %s.\n", answer->reason);
    struct name_text site = describe_crash_site(&answer->crash_site);
    if (*site.text)
        text_add(explainer->text, "   It crashed at %s.\n", site.text);
    if (answer->abort_reason == ABORT_DEATH)
        text_add(explainer->text,
                 "   To see what it printed, replay with `show` in place of `run`.\n");
    else if (answer->abort_reason == ABORT_NONE && answer->ending == TRUESTACK_GAVE_UP &&
             answer->reason[0] &&
             ((difference->frame == answer->frame_count &&
               !gives_methods_alone(explainer->input)) ||
              difference->is_admitted))
        text_add(explainer->text, "   It gave up: %s.\n", answer->reason);
}

static void add_damage(const struct explainer *explainer)
{
    const struct damage *damage = explainer->input->damage;
    const struct reach *reach = &explainer->input->reach;
    if (damage && damage->is_cut)
        text_add(explainer->text, "   The stack was cut to %lu bytes.\n", damage->copy.size);
    if (damage && damage->exhaustive == EDIT_FAIL_EACH_READ &&
        explainer->input->answer->next_variant)
        text_add(explainer->text, "   Read number %lu was made to fail.\n", damage->variant + 1);
    if (reach->is_limited && explainer->cause->verdict < VERDICT_CRASH)
        text_add(explainer->text, "   The damage cannot affect the first %zu frames.\n",
                 reach->sound_frames);
    else if (damage_alters(damage) && !reach->is_limited)
        text_add(explainer->text, "   The damage touches nothing that the walk needs.\n");
}

static bool holds_return_address(const struct explainer *explainer, uint64_t word)
{
    const struct arch *arch = explainer->arch;
    return pc_of_pointer(arch, word) + arch->return_offset == explainer->caller->pc;
}

static void add_return_address(const struct explainer *explainer)
{
    const struct arch *arch = explainer->arch;
    const struct registers *all = explainer->frame->interrupted;
    if (all && arch->link_register != NO_REGISTER &&
        holds_return_address(explainer, all->value[arch->link_register].low)) {
        text_add(explainer->text, "   The return address is in %s.\n",
                 arch->registers[arch->link_register].name);
        return;
    }
    struct slot_map map = {0};
    slot_map_fill(&map, explainer->input->snapshot, explainer->input->truth);
    for (size_t i = 0; i < map.slots.count; i++) {
        const struct slot *slot = &map.slots.items[i];
        uint8_t word[8];
        if (slot->frame != explainer->cause->culprit.frame || !slot_is_return_address(arch, slot) ||
            !memory_read(explainer->input->snapshot->map, slot->address, word, arch->word_size))
            continue;
        text_add(explainer->text, "   The return address %s at %s.\n",
                 holds_return_address(explainer, load_word(word, arch->word_size, arch->big_endian))
                     ? "is"
                     : "belongs, but is not,",
                 stack_address(slot->address, explainer->anchor).text);
    }
    slot_map_deinit(&map);
}

static void add_wrong_cfa(const struct explainer *explainer, const struct table_step *step)
{
    const struct arch *arch = explainer->arch;
    struct cfi_names names = register_names(arch);
    uint64_t cfa = explainer->caller->sp + arch->stack_bias;
    text_add(explainer->text, "The table says ");
    cfi_format_cfa(explainer->text, step->row, &names);
    const struct memory_map *map = explainer->input->snapshot->map;
    if (memory_find(map, cfa - 1) !=
        memory_find(map, explainer->frame->sp + arch->stack_bias - 1)) {
        text_add(explainer->text, "; the caller's frame is on another stack.");
        return;
    }
    text_add(explainer->text, "; the execution says %s%+ld.",
             arch->registers[arch->sp_register].name, (int64_t)(cfa - explainer->frame->sp));
}

static void add_wrong_rule(const struct explainer *explainer, const struct table_step *step,
                           uint32_t column, const char *name)
{
    struct text *text = explainer->text;
    struct cfi_names names = register_names(explainer->arch);
    enum cfi_rule_kind kind = cfi_row_rule(step->row, column).kind;
    if (kind == CFI_RULE_NONE || kind == CFI_RULE_SAME_VALUE) {
        text_add(text, "The table says that %s is still in place, but it is not.", name);
        return;
    }
    text_add(text, "The table's rule for %s is ", name);
    cfi_format_rule(text, step->row, column, &names);
    if (unwind_set_has(&step->trail.from_memory, column)) {
        text_add(text, ", which here is ");
        describe_address(text, explainer->input, step->trail.slots[column], explainer->anchor);
    }
    text_add(text, "; that does not give the caller's.");
}

/** Where a module has two tables, the one that is right shows who made the other wrong. */
static void add_which_table(const struct explainer *explainer, const struct table_step *blamed)
{
    const struct culprit *culprit = &explainer->cause->culprit;
    if (!blamed->found.format || culprit->number != NO_REGISTER)
        return;
    struct table_step dwarf;
    try_tables(explainer->input, culprit->frame, ALL_TABLES & ~RIVAL_TABLES, &dwarf);
    if (dwarf.found.format && dwarf.found.format != blamed->found.format && dwarf.pc_is_right &&
        dwarf.sp_is_right)
        text_add(explainer->text, "\n   That is in %s. The module's DWARF is right here.",
                 blamed->found.format->index_name);
}

static void add_table_fault(const struct explainer *explainer)
{
    struct table_step step;
    const struct culprit *culprit = &explainer->cause->culprit;
    try_tables(explainer->input, culprit->frame, explainer->input->declares->reads, &step);
    if (step.is_neighbours)
        text_add(explainer->text, "Its entry begins at the return address, but unwinders look up "
                                  "the byte before. The entry must cover that too, as with a nop.");
    else if (step.lookup == CFI_WRONG_INDEX)
        text_add(explainer->text, "The table's index is wrong here: %s %s.",
                 step.found.format->index_name, step.found.index_fault);
    else if (step.lookup != CFI_FOUND)
        text_add(explainer->text, "The table for this pc cannot be decoded.");
    else if (culprit->number == NO_REGISTER &&
             return_address_misleads(explainer->input, culprit->frame))
        text_add(explainer->text, "The table is right at the call, but Windows reads it at the "
                                  "return address. The call needs a nop or an int3 after it.");
    else if (!explainer->caller)
        text_add(explainer->text, "The table does not mark this frame as the outermost.");
    else if (explainer->caller->is_fresh && step.pc_is_right)
        text_add(explainer->text,
                 "Its table gives, as a return address, one that no call returns to.");
    else if (step.outcome.status == CFI_OUTERMOST)
        text_add(explainer->text, "The table marks this frame as the outermost, but it is not.");
    else if (step.trail.cfa != explainer->caller->sp + explainer->arch->stack_bias &&
             !step.sp_is_right)
        add_wrong_cfa(explainer, &step);
    else if (culprit->number != NO_REGISTER)
        add_wrong_rule(explainer, &step, culprit->number,
                       explainer->arch->registers[culprit->number].name);
    else if (!step.pc_is_right)
        add_wrong_rule(explainer, &step, step.row->return_column, "the return address");
    else
        add_wrong_rule(explainer, &step, explainer->arch->sp_register, "the sp");
    add_which_table(explainer, &step);
}

static void add_lack_of_table(const struct explainer *explainer)
{
    struct table_step step;
    try_tables(explainer->input, explainer->cause->culprit.frame, explainer->input->declares->reads,
               &step);
    if (explainer->cause->diagnosis == DIAGNOSIS_REGISTER_LOST && step.pc_is_right) {
        text_add(explainer->text, "Its table has no rule for a register that is needed.");
        return;
    }
    text_add(
        explainer->text,
        !step.row || step.found.format != &ehabi_format || step.is_neighbours
            ? "No table that it reads covers this pc."
        : step.row->is_implied
            ? "Its entry says that it cannot be unwound, as for C without -funwind-tables."
            : "EHABI describes no prologue or epilogue, but this is worse than a wrong frame.");
}

/** EHABI's entries have no end. */
static void add_shared_entry(const struct explainer *explainer)
{
    const struct judge_input *input = explainer->input;
    struct table_step step;
    try_tables(input, explainer->cause->culprit.frame, input->declares->reads, &step);
    if (!step.row || step.found.format != &ehabi_format)
        return;
    const struct memory_map *map = input->snapshot->map;
    struct function_id own = code_index_function_of(input->code_index, map, explainer->frame);
    struct function_id first;
    if (own.symbol && step.row->function.start < own.start &&
        code_index_function_at(input->code_index, map, step.row->function.start, &first))
        text_add(explainer->text,
                 "\n   The entry begins at %s. Either this function has none, or the linker has "
                 "merged the two.",
                 function_name(&first).text);
}

static void add_blame(const struct explainer *explainer)
{
    enum blame blame = explainer->cause->culprit.blame;
    text_add(explainer->text, "   blame: %s. ", blame_phrases[blame]);
    const char *in_source = source_blame_text(explainer->input, explainer->cause);
    if (in_source)
        text_add(explainer->text, "%s", in_source);
    else if (blame == BLAME_METADATA)
        add_table_fault(explainer);
    else if (blame == BLAME_MISSING)
        add_lack_of_table(explainer);
    else if (explainer->cause->difference.frame == 0)
        text_add(explainer->text, "Frame 0 needs no table.");
    else if (explainer->input->declares->reads)
        text_add(explainer->text, "The table is right here.");
    else
        text_add(explainer->text, "It reads no tables.");
    if (!in_source && blame == BLAME_METADATA)
        add_shared_entry(explainer);
    text_add(explainer->text, "\n");
}

uint64_t explanation_anchor(const struct judge_input *input, const struct cause *cause)
{
    size_t index = cause->culprit.frame;
    return expected_sp(input,
                       true_frame_at(input, index + (index + 1 < input->truth->frames.count)));
}

void explain(struct text *text, const struct judge_input *input, const struct cause *cause,
             uint64_t anchor)
{
    size_t index = cause->culprit.frame;
    size_t wrong = cause->difference.frame;
    struct explainer explainer = {
        .text = text,
        .input = input,
        .cause = cause,
        .arch = input->snapshot->arch,
        .frame = true_frame_at(input, index),
        .caller = index + 1 < input->truth->frames.count ? true_frame_at(input, index + 1) : NULL,
        .anchor = anchor,
    };
    size_t first = wrong > FRAMES_BEFORE ? wrong - FRAMES_BEFORE : 0;
    // Hidden frames would push the last right method out of sight.
    if (gives_methods_alone(input) && index < first && first - index <= HIDDEN_FRAMES_LISTED)
        first = index;
    list_frames(text, input, first, wrong + FRAMES_AFTER, explainer.anchor);
    list_code(text, input, index, INSTRUCTIONS_BEFORE, 0);
    add_damage(&explainer);
    add_what_happened(&explainer);
    if (cause->difference.aspect <= ASPECT_REGISTER && !gives_methods_alone(input))
        summarise_reads(text, input, wrong, explainer.anchor);
    if (explainer.caller && !explainer.caller->interrupted && wrong == index + 1 &&
        (cause->difference.aspect == ASPECT_PC || cause->difference.aspect == ASPECT_PRESENCE))
        add_return_address(&explainer);
    add_blame(&explainer);
    if (input->snapshot->provenance)
        text_add(text, "   %s\n", input->snapshot->provenance->vouchers);
}
