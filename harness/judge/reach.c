#include "harness/judge/reach.h"

#include "emulated/truth/slots.h"
#include "harness/judge/blame.h"
#include "harness/judge/logical.h"

/** Follows altered values outwards, frame by frame. */
struct taint {
    const struct judge_input *input;
    const struct arch *arch;
    /** Those of the present frame. */
    struct slot_map slots;
    bool has_altered_slot;
    /** So the tables themselves may be altered. */
    bool alters_module;
    /** The registers of the present frame that depend on something altered. */
    struct unwind_set registers;
};

static bool is_altered(const struct damage *damage, uint64_t address)
{
    return damage_alters_span(damage, (struct span){address, sizeof(uint64_t)});
}

static bool has_tainted_registers(const struct taint *taint)
{
    return taint->registers.words[0] | taint->registers.words[1];
}

static void note_altered_words(struct taint *taint)
{
    const struct damage *damage = taint->input->damage;
    const struct memory_map *map = taint->input->snapshot->map;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (const struct patch *word = damage->words; word < damage->words + damage->word_count;
         word++) {
        taint->alters_module |= memory_module_at(map, word->place) ||
                                memory_module_at(map, word->place + damage->word_size - 1);
        lowest = word->place < lowest ? word->place : lowest;
        highest = word->place > highest ? word->place : highest;
    }
    taint->slots.wanted_start = lowest > sizeof(uint64_t) ? lowest - sizeof(uint64_t) : 0;
    taint->slots.wanted_end = highest < -sizeof(uint64_t) ? highest + sizeof(uint64_t) : 0;
}

static void enter_frame(struct taint *taint, size_t index)
{
    slot_map_fill_frame(&taint->slots, taint->input->snapshot, taint->input->truth, index);
    taint->has_altered_slot = false;
    for (size_t i = 0; i < taint->slots.slots.count; i++)
        taint->has_altered_slot |=
            is_altered(taint->input->damage, taint->slots.slots.items[i].address);
}

/**
 * Adds the registers that the frame's altered slots hold: its caller's or, in a window, its own.
 * Returns true if one of them holds its return address or its caller's sp.
 */
static bool taint_slots(struct taint *taint, bool windows)
{
    bool is_broken = false;
    for (size_t i = 0; taint->has_altered_slot && i < taint->slots.slots.count; i++) {
        const struct slot *slot = &taint->slots.slots.items[i];
        if ((slot->kind == SLOT_WINDOW) != windows ||
            !is_altered(taint->input->damage, slot->address))
            continue;
        if (slot->number != NO_REGISTER)
            unwind_set_add(&taint->registers, slot->number);
        is_broken |= slot_is_return_address(taint->arch, slot) ||
                     slot->number == taint->arch->sp_register ||
                     (windows && slot->number == taint->arch->fp_register);
    }
    return is_broken;
}

/** What taint_slots() is going to say. The step, which is slow, then need not be tried. */
static bool has_broken_slot(struct taint *taint)
{
    struct unwind_set registers = taint->registers;
    bool has = taint_slots(taint, false);
    taint->registers = registers;
    return has;
}

static bool alters_unnoted_slot(const struct judge_input *input, size_t index)
{
    const struct arch *arch = input->snapshot->arch;
    const struct true_frame *frame = true_frame_at(input, index);
    if (!source_of(input, index).position->has_unnoted_slots || !frame->caller)
        return false;
    uint64_t low = frame->sp - (frame->interrupted ? arch->red_zone : 0);
    return low < frame->caller->sp &&
           damage_alters_span(input->damage,
                              (struct span){low + arch->stack_bias, frame->caller->sp - low});
}

/**
 * No rule says which registers a runtime's frame is read by, so any may be. A native frame has a
 * rule, but may hold an anchor that a walker follows instead.
 */
static bool source_is_tainted(const struct taint *taint, size_t frame)
{
    if (!snapshot_may_have_sources(taint->input->snapshot))
        return false;
    bool is_tainted = source_of(taint->input, frame).kind != KIND_NATIVE &&
                      (has_tainted_registers(taint) || alters_unnoted_slot(taint->input, frame));
    for (size_t i = 0; taint->has_altered_slot && i < taint->slots.slots.count; i++) {
        const struct slot *slot = &taint->slots.slots.items[i];
        is_tainted |= (slot->kind == SLOT_NOTED || slot->kind == SLOT_LOCAL) &&
                      is_altered(taint->input->damage, slot->address);
    }
    return is_tainted;
}

/** Nor does any say which parts of a runtime's tables a frame needs: only the walk's reads do. */
static bool alters_runtime(const struct judge_input *input)
{
    for (size_t i = 0; i < input->damage->word_count; i++) {
        const struct module *module =
            memory_module_at(input->snapshot->map, input->damage->words[i].place);
        if (module && image_is_runtime_module(input->snapshot->image, module))
            return true;
    }
    return false;
}

/** Returns true if the step from this frame needs something that was altered. */
static bool step_is_tainted(struct taint *taint, size_t index)
{
    const struct judge_input *input = taint->input;
    const struct arch *arch = taint->arch;
    if (!has_tainted_registers(taint) && !taint->alters_module &&
        tables_read_nothing_altered(input, index))
        return false;
    struct table_step intact;
    struct table_step damaged;
    try_tables(input, index, input->declares->reads, &intact);

    // With no rule to go by, an unwinder has only the frame pointer and the link register.
    if (!intact.pc_is_right)
        return unwind_set_has(&taint->registers, arch->fp_register) ||
               (arch->link_register != NO_REGISTER &&
                unwind_set_has(&taint->registers, arch->link_register));
    struct damage alterations = *input->damage;
    alterations.unreadable_count = 0;
    alterations.is_cut = false;
    try_damaged_tables(input, index, input->declares->reads, &alterations, taint->registers,
                       &damaged);
    if (!damaged.pc_is_right || damaged.sp_is_right != intact.sp_is_right)
        return true;
    struct unwind_set known = intact.caller.known;
    taint->registers = (struct unwind_set){0};
    for (uint32_t number = 0; intact.outcome.status == CFI_OK && unwind_set_take(&known, &number);)
        if (!unwind_set_has(&damaged.caller.known, number) ||
            damaged.caller.registers[number] != intact.caller.registers[number])
            unwind_set_add(&taint->registers, number);
    return false;
}

static void note_spoiled(const struct taint *taint, size_t frame, struct reach *reach)
{
    for (size_t i = 0; has_tainted_registers(taint) && i < taint->arch->callee_saved_count; i++) {
        if (!unwind_set_has(&taint->registers, taint->arch->callee_saved[i]))
            continue;
        reach->spoiled_from = reach->spoiled ? reach->spoiled_from : frame;
        reach->spoiled |= 1U << i;
    }
}

struct reach reach_despite_damage(const struct judge_input *input)
{
    const struct damage *damage = input->damage;
    struct reach reach = {0};
    if (!damage_alters(damage))
        return reach;
    struct taint taint = {.input = input, .arch = input->snapshot->arch};
    for (size_t i = 0; i < damage->register_count; i++)
        unwind_set_add(&taint.registers, (uint32_t)damage->registers[i].place);
    for (size_t i = arch_whole_count(taint.arch); i < taint.arch->callee_saved_count; i++)
        if (unwind_set_has(&taint.registers, taint.arch->callee_saved[i - taint.arch->wide_count]))
            unwind_set_add(&taint.registers, taint.arch->callee_saved[i]);
    reach.is_limited =
        damage->alters_pc || unwind_set_has(&taint.registers, taint.arch->sp_register);

    note_altered_words(&taint);
    for (size_t i = 0; i < input->truth->frames.count && !reach.is_limited; i++) {
        enter_frame(&taint, i);
        bool window_is_broken = taint_slots(&taint, true);
        note_spoiled(&taint, i, &reach);
        bool is_tainted = source_is_tainted(&taint, i);
        reach.sound_frames = i + !is_tainted;
        reach.is_limited = is_tainted || window_is_broken || has_broken_slot(&taint) ||
                           step_is_tainted(&taint, i) || taint_slots(&taint, false);
    }
    slot_map_deinit(&taint.slots);

    size_t before = input->answer->frames_before_damage;
    if (before < (reach.is_limited ? reach.sound_frames : SIZE_MAX) && alters_runtime(input)) {
        reach.is_limited = true;
        reach.sound_frames = before;
    }
    return reach;
}

bool reach_excuses(const struct reach *reach, const struct judgement *judgement)
{
    const struct difference *difference = &judgement->difference;
    return reach->is_limited && judgement->verdict < VERDICT_CRASH &&
           (difference->aspect == ASPECT_LEFT_OUT ||
            difference->frame +
                    (difference->aspect == ASPECT_PRESENCE || difference->is_admitted) >=
                reach->sound_frames);
}
