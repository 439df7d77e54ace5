#include "harness/capture/frame_records.h"

#include "emulated/arch/core_notes.h"
#include "support/endian.h"
#include "tables/dwarf/step.h"

enum {
    WORD_SIZE = 8,
    RECORD_SIZE = 2 * WORD_SIZE,
    /** How far before a pc with no symbol its function's prologue is looked for. */
    PROLOGUE_REACH = 16 << 10,
};

/** What a function has done by some pc, going by the instructions that lie before it. */
struct prologue {
    enum {
        RECORD_NOT_MADE,
        RECORD_MADE,
        RECORD_TAKEN_DOWN,
    } record;
    /** The instructions that may move the sp, before the frame pointer is set. */
    size_t sp_moves;
    bool has_called;
};

static bool read_memory(void *context, uint64_t address, void *buffer, size_t length)
{
    return memory_read(((const struct record_walk *)context)->snapshot->map, address, buffer,
                       length);
}

static uint64_t word_at(const struct record_walk *walk, uint64_t address, size_t size)
{
    uint8_t bytes[WORD_SIZE];
    return memory_read(walk->snapshot->map, address, bytes, size)
               ? load_word(bytes, size, walk->snapshot->arch->big_endian)
               : 0;
}

static struct instruction instruction_at(const struct record_walk *walk, uint64_t address)
{
    size_t size = 0;
    struct instruction instruction = {0};
    const uint8_t *code = memory_span(walk->snapshot->map, address, ACCESS_EXECUTE, &size);
    if (code)
        walk->snapshot->arch->decoder->decode(code, size, &instruction);
    return instruction;
}

static bool is_among(const struct record_walk *walk, uint64_t address, const struct opcode *opcodes)
{
    uint64_t word = word_at(walk, address, sizeof opcodes->mask);
    while (opcodes->mask && (word & opcodes->mask) != opcodes->value)
        opcodes++;
    return word && opcodes->mask;
}

static void read_code(const struct record_walk *walk, uint64_t start, uint64_t end,
                      struct prologue *prologue)
{
    const struct arch *arch = walk->snapshot->arch;
    struct instruction instruction = {.size = 1};
    for (uint64_t at = start; at < end && instruction.size; at += instruction.size) {
        instruction = instruction_at(walk, at);
        prologue->has_called |= instruction.transfer == TRANSFER_CALL;
        // What follows an epilogue's return or jump is reached from the function's body.
        if (is_among(walk, at, arch->core_notes->sets_frame_pointer) ||
            (prologue->record == RECORD_TAKEN_DOWN && instruction.transfer != TRANSFER_NONE))
            prologue->record = RECORD_MADE;
        else if (prologue->record == RECORD_NOT_MADE)
            prologue->sp_moves +=
                instruction.leaves_alone && !(instruction.leaves_alone >> arch->sp_register & 1);
        else if (is_among(walk, at, arch->core_notes->restores_frame_pointer))
            prologue->record = RECORD_TAKEN_DOWN;
    }
}

/** gcc moves the unlikely parts of `f` to `f.cold`, where they run in its frame. */
static void read_hot_part(const struct record_walk *walk, const struct function_id *function,
                          struct prologue *prologue)
{
    const char *suffix = function->symbol ? strstr(function->symbol, ".cold") : NULL;
    if (!suffix)
        return;
    size_t count = 0;
    const char *name =
        arena_copy(walk->inventory->arena, function->symbol, (size_t)(suffix - function->symbol));
    const struct symbol *hot =
        module_symbols(memory_module_at(walk->snapshot->map, function->start), name, &count);
    if (hot)
        read_code(walk, hot->address, hot->address + hot->size, prologue);
}

/** Returns false if the function's start is not known. */
static bool read_prologue(const struct record_walk *walk, const struct unwind_frame *frame,
                          struct prologue *prologue)
{
    struct function_id function;
    *prologue = (struct prologue){0};
    if (!code_index_function_at(walk->code_index, walk->snapshot->map, unwind_lookup_pc(frame),
                                &function))
        return false;
    read_hot_part(walk, &function, prologue);
    read_code(walk, function.start, frame->pc, prologue);
    return true;
}

static bool has_prologue_before(const struct record_walk *walk, uint64_t pc)
{
    const struct arch *arch = walk->snapshot->arch;
    uint64_t stride = arch->instruction_size ? arch->instruction_size : 1;
    for (uint64_t back = stride; back <= PROLOGUE_REACH; back += stride)
        if (is_among(walk, pc - back, arch->core_notes->sets_frame_pointer))
            return true;
    return false;
}

static const struct cfi_row *row_at(const struct record_walk *walk, uint64_t pc)
{
    const struct cfi_row *row = NULL;
    return code_index_row(walk->code_index, walk->snapshot->map, pc, ALL_TABLES, &row) ==
                       CFI_FOUND &&
                   !row->is_implied
               ? row
               : NULL;
}

static bool is_return_address(const struct record_walk *walk, uint64_t pc)
{
    for (uint64_t size = 1; size <= INSTRUCTION_SIZE_LIMIT; size++) {
        struct instruction call = instruction_at(walk, pc - size);
        if (call.size == size && call.transfer == TRANSFER_CALL)
            return true;
    }
    const struct cfi_row *row = row_at(walk, pc - 1);
    return (row && row->signal_frame) || inventory_absent_at(walk->inventory, pc);
}

/** The address of the frame's record, or 0. */
static uint64_t record_of(const struct record_walk *walk, const struct unwind_frame *frame)
{
    const struct arch *arch = walk->snapshot->arch;
    uint64_t record = frame->registers[arch->fp_register] + (uint64_t)arch->record_offset;
    const struct mapping *stack = memory_find(walk->snapshot->map, record);
    return unwind_set_has(&frame->known, arch->fp_register) && record % WORD_SIZE == 0 &&
                   record >= walk->floor && stack &&
                   stack == memory_find(walk->snapshot->map, walk->floor)
               ? record
               : 0;
}

/** Where a call pushes its return address, a plain prologue puts the record right below it. */
static bool step_by_record(struct record_walk *walk, const struct unwind_frame *frame,
                           const struct prologue *prologue, struct unwind_frame *caller)
{
    const struct arch *arch = walk->snapshot->arch;
    uint64_t record = record_of(walk, frame);
    if (!record)
        return false;
    walk->floor = record + RECORD_SIZE;
    caller->pc = word_at(walk, record + WORD_SIZE, WORD_SIZE) & ~frame->signing_mask;
    unwind_frame_set(caller, arch->fp_register, word_at(walk, record, WORD_SIZE));
    if (arch->link_register == NO_REGISTER && prologue->sp_moves <= 1)
        unwind_frame_set(caller, arch->sp_register, record + RECORD_SIZE);
    return true;
}

/** Where the call left it. 0 if that is not known. */
static uint64_t fresh_return_address(const struct record_walk *walk,
                                     const struct unwind_frame *frame)
{
    const struct arch *arch = walk->snapshot->arch;
    if (arch->link_register == NO_REGISTER)
        return word_at(walk, frame->registers[arch->sp_register], WORD_SIZE);
    return unwind_set_has(&frame->known, arch->link_register)
               ? frame->registers[arch->link_register] & ~frame->signing_mask
               : 0;
}

static bool step_from_leaf(const struct record_walk *walk, const struct unwind_frame *frame,
                           const struct prologue *prologue, struct unwind_frame *caller)
{
    const struct arch *arch = walk->snapshot->arch;
    bool is_pushed = arch->link_register == NO_REGISTER;
    bool is_leaving = prologue->record == RECORD_TAKEN_DOWN;
    if (!frame->interrupted ||
        (!is_leaving && (is_pushed ? prologue->sp_moves > 0 : prologue->has_called)))
        return false;
    caller->pc = fresh_return_address(walk, frame);
    if (unwind_set_has(&frame->known, arch->fp_register))
        unwind_frame_set(caller, arch->fp_register, frame->registers[arch->fp_register]);
    if (is_pushed || (!is_leaving && prologue->sp_moves == 0))
        unwind_frame_set(caller, arch->sp_register,
                         frame->registers[arch->sp_register] + (is_pushed ? WORD_SIZE : 0));
    return true;
}

/** A function that made no record still has its caller's frame pointer, which would skip a frame.
 */
static enum frame_evidence step_without_table(struct record_walk *walk,
                                              const struct unwind_frame *frame,
                                              struct unwind_frame *caller)
{
    struct prologue prologue;
    if (!memory_module_at(walk->snapshot->map, unwind_lookup_pc(frame)))
        return FOUND_UNSAID;
    if (!read_prologue(walk, frame, &prologue)) {
        bool may_be_leaf =
            frame->interrupted && is_return_address(walk, fresh_return_address(walk, frame));
        if (may_be_leaf || !has_prologue_before(walk, frame->pc))
            return FOUND_UNSAID;
        prologue.record = RECORD_MADE;
    }
    if (prologue.record == RECORD_MADE)
        return step_by_record(walk, frame, &prologue, caller) ? FOUND_BY_FRAME_POINTER
                                                              : FOUND_UNSAID;
    return step_from_leaf(walk, frame, &prologue, caller) ? FOUND_BY_LEAF : FOUND_UNSAID;
}

/** A table that says where the frame's record is, and how far the CFA is from the sp, gives that.
 */
static void derive_sp(const struct record_walk *walk, struct unwind_frame *frame)
{
    const struct arch *arch = walk->snapshot->arch;
    struct prologue prologue;
    uint64_t record = record_of(walk, frame);
    if (!record || !read_prologue(walk, frame, &prologue) || prologue.record != RECORD_MADE)
        return;
    const struct cfi_row *row = row_at(walk, unwind_lookup_pc(frame));
    struct cfi_rule saved = row ? cfi_row_rule(row, arch->fp_register) : (struct cfi_rule){0};
    if (row && saved.kind == CFI_RULE_OFFSET && row->cfa.kind == CFI_RULE_REGISTER &&
        row->cfa.base == arch->sp_register)
        unwind_frame_set(frame, arch->sp_register,
                         record - (uint64_t)saved.offset - (uint64_t)row->cfa.offset);
}

static struct unwind_frame unpack(const struct snapshot *snapshot,
                                  const struct capture_frame *frame, bool is_innermost)
{
    const struct arch *arch = snapshot->arch;
    struct unwind_frame result = {.pc = frame->pc,
                                  .interrupted = is_innermost || frame->is_interrupted,
                                  .signing_mask = arch->signing_mask};
    for (uint32_t number = 0; is_innermost && number < REGISTER_LIMIT; number++)
        unwind_frame_set(&result, number, snapshot->registers->value[number].low);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (frame->known >> i & 1)
            unwind_frame_set(&result, arch->callee_saved[i], frame->registers[i]);
    if (frame->sp)
        unwind_frame_set(&result, arch->sp_register, frame->sp);
    return result;
}

static void pack(const struct arch *arch, const struct unwind_frame *frame,
                 struct capture_frame *result)
{
    result->pc = frame->pc;
    result->sp =
        unwind_set_has(&frame->known, arch->sp_register) ? frame->registers[arch->sp_register] : 0;
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        result->known |= (uint32_t)unwind_set_has(&frame->known, arch->callee_saved[i]) << i;
        result->registers[i] = frame->registers[arch->callee_saved[i]];
    }
}

enum record_step record_walk_step(struct record_walk *walk, const struct capture_frame *frame,
                                  bool is_innermost, struct capture_frame *caller)
{
    const struct arch *arch = walk->snapshot->arch;
    if (!arch->core_notes->sets_frame_pointer)
        return RECORD_UNSURE;
    struct unwind_frame callee = unpack(walk->snapshot, frame, is_innermost);
    struct unwind_frame found = {.signing_mask = callee.signing_mask};
    walk->floor = frame->sp ? frame->sp + arch->stack_bias : walk->floor;
    const struct cfi_row *row = row_at(walk, unwind_lookup_pc(&callee));
    enum frame_evidence evidence = FOUND_BY_TABLES;
    if (row) {
        struct cfi_trail trail;
        struct unwind_memory memory = {walk, read_memory, NULL};
        enum cfi_status status = cfi_step(row, &callee, &memory, &found, &trail).status;
        if (status != CFI_OK)
            return status == CFI_OUTERMOST ? RECORD_OUTERMOST : RECORD_UNSURE;
        if (!found.interrupted && trail.cfa <= walk->floor)
            return RECORD_UNSURE;
    } else {
        evidence = step_without_table(walk, &callee, &found);
    }
    if (evidence == FOUND_UNSAID || (!found.interrupted && !is_return_address(walk, found.pc)))
        return RECORD_UNSURE;
    if (!unwind_set_has(&found.known, arch->sp_register))
        derive_sp(walk, &found);
    caller->found_by = evidence;
    pack(arch, &found, caller);
    return RECORD_FOUND;
}
