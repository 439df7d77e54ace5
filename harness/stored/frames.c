#include "harness/stored/frames.h"

#include "emulated/arch/signal_frame.h"
#include "harness/judge/blame.h"
#include "harness/stored/memory.h"

/** Instructions may vary in length, so the way back is forward from the function's start. */
static uint64_t call_before(struct code_index *code_index, const struct memory_map *map,
                            uint64_t pc)
{
    const struct arch *arch = code_index->image->arch;
    if (arch->return_offset || arch->instruction_size)
        return pc - (arch->return_offset ? arch->return_offset : arch->instruction_size);
    struct function_id function;
    struct instruction instruction = {.size = 1};
    if (!code_index_function_at(code_index, map, pc - 1, &function))
        return pc - 1;
    for (uint64_t at = function.start; at < pc && instruction.size; at += instruction.size) {
        uint8_t code[INSTRUCTION_SIZE_LIMIT];
        size_t size = pc - at < sizeof code ? pc - at : sizeof code;
        instruction = (struct instruction){0};
        if (memory_read(map, at, code, size))
            stored_decoder_at(map, arch, at)->decode(code, size, &instruction);
        if (at + instruction.size == pc && instruction.transfer == TRANSFER_CALL)
            return at;
    }
    return pc - 1;
}

static struct true_frame frame_from(const struct capture_frame *stored, const struct arch *arch)
{
    struct true_frame frame = {
        .pc = stored->pc,
        .sp = stored->sp,
        .origin = {stored->pc, stored->pc, NULL},
        .returned = true,
        .changed = ((1U << arch->callee_saved_count) - 1) & ~stored->known,
    };
    memcpy(frame.registers, stored->registers, sizeof frame.registers);
    return frame;
}

static const void *host_address(const struct memory_map *map, const struct table_step *step,
                                uint32_t column)
{
    size_t available = 0;
    return unwind_set_has(&step->trail.from_memory, column)
               ? memory_span(map, step->trail.slots[column], ACCESS_READ, &available)
               : NULL;
}

/** `step` leads to `frame`. Values that nobody vouches for stay unjudged, but blame needs them. */
static void learn_from(const struct table_step *step, const struct snapshot *snapshot,
                       struct true_frame *frame, struct arena *arena)
{
    const struct arch *arch = snapshot->arch;
    struct saves *saves = frame->saves = arena_allocate(arena, 1, sizeof *saves);
    saves->owner = frame;
    struct registers *all = (struct registers *)frame->interrupted;
    for (uint32_t number = 0; all && number < REGISTER_LIMIT; number++)
        if (unwind_set_has(&step->caller.known, number))
            all->value[number].low = step->caller.registers[number];
    saves->has_window = step->row->window != 0;
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        uint32_t number = arch->callee_saved[i];
        if ((frame->changed & (1U << i)) && unwind_set_has(&step->caller.known, number))
            frame->registers[i] = step->caller.registers[number];
        saves->slots[i] = saves->has_window ? NULL : host_address(snapshot->map, step, number);
        saves->registers |= (uint64_t)(saves->slots[i] != NULL) << i;
    }
    saves->return_slot = host_address(snapshot->map, step, step->row->return_column);
}

/** Reads the slot too, so that an import keeps it whichever unwinders walk. */
static const void *slot_at(const struct snapshot *snapshot, uint64_t address)
{
    uint64_t word = 0;
    size_t available = 0;
    return memory_read(snapshot->map, address, &word, snapshot->arch->word_size)
               ? memory_span(snapshot->map, address, ACCESS_READ, &available)
               : NULL;
}

static void learn_without_table(const struct snapshot *snapshot, const struct true_frame *callee,
                                enum frame_evidence found_by, struct true_frame *frame,
                                struct arena *arena)
{
    const struct arch *arch = snapshot->arch;
    struct saves *saves = frame->saves = arena_allocate(arena, 1, sizeof *saves);
    saves->owner = frame;
    if (found_by == FOUND_BY_LEAF && arch->link_register == NO_REGISTER)
        saves->return_slot = slot_at(snapshot, callee->sp);
    for (size_t i = 0; found_by == FOUND_BY_FRAME_POINTER && i < arch->callee_saved_count; i++) {
        if (arch->callee_saved[i] != arch->fp_register)
            continue;
        uint64_t record = callee->registers[i] + (uint64_t)arch->record_offset;
        saves->slots[i] = slot_at(snapshot, record);
        saves->registers = (uint64_t)(saves->slots[i] != NULL) << i;
        saves->return_slot = slot_at(snapshot, record + arch->word_size);
        if (snapshot_lacks_sp(snapshot, frame))
            frame->sp = record + 2UL * arch->word_size;
    }
}

static void mark_interrupted(struct true_frame *frame, uint64_t trampoline_sp,
                             const struct arch *arch, struct arena *arena)
{
    frame->interrupted = arena_allocate(arena, 1, sizeof *frame->interrupted);
    frame->signal_base = trampoline_sp + arch->stack_bias - arch->signals->trampoline_sp_offset;
    frame->signal_size = arch->signals->frame_size;
}

const struct stated_frame *stated_frames(const struct capture *capture, struct arena *arena)
{
    size_t count = capture->frame_count;
    struct stated_frame *frames = arena_allocate(arena, count, sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        const struct capture_frame *frame = &capture->frames[i];
        struct code_position position = {.frames = frame->methods,
                                         .frame_count = frame->method_count};
        struct source_note note = {.kind = frame->kind,
                                   .compiler = frame->compiler,
                                   .positions = arena_copy(arena, &position, sizeof position),
                                   .position_count = 1};
        frames[count - 1 - i] = (struct stated_frame){
            frame->method_count ? arena_copy(arena, &note, sizeof note) : NULL,
            i > 0 && !frame->sp};
    }
    return frames;
}

void stored_frames_link(struct snapshot *snapshot, const struct capture *capture,
                        struct code_index *code_index, struct arena *arena)
{
    size_t count = capture->frame_count;
    struct true_frame *frames = arena_allocate(arena, count, sizeof *frames);
    for (size_t i = 1; i < count; i++) {
        frames[i] = frame_from(&capture->frames[i], capture->arch);
        if (!frames[i].sp)
            frames[i].sp = i > 1 ? frames[i - 1].sp : capture->frames->sp;
        frames[i].caller = i + 1 < count ? &frames[i + 1] : NULL;
        frames[i].depth = (uint32_t)(count - i);
        frames[i].call_step = count - i;
        // No call was made from a trampoline, whose first instruction the handler returns to.
        if (capture->frames[i].is_interrupted)
            mark_interrupted(&frames[i], capture->frames[i - 1].sp, capture->arch, arena);
        else if (i + 1 == count || !capture->frames[i + 1].is_interrupted)
            frames[i].call_pc = call_before(code_index, snapshot->map, frames[i].pc);
    }
    snapshot->top = count > 1 ? &frames[1] : NULL;

    struct truth truth = {0};
    truth_collect(&truth, snapshot, CHAIN_OF_CALLS);
    struct judge_input input = {.code_index = code_index, .snapshot = snapshot, .truth = &truth};
    for (size_t i = 0; i < count; i++) {
        struct table_step step;
        try_tables(&input, i, ALL_TABLES, &step);
        if (i + 1 < count && step.pc_is_right)
            learn_from(&step, snapshot, &frames[i + 1], arena);
        else if (i + 1 < count)
            learn_without_table(snapshot, true_frame_at(&input, i), capture->frames[i + 1].found_by,
                                &frames[i + 1], arena);
    }
    truth_deinit(&truth);
}
