#include "emulated/runtimes/azul/frames.h"

#define WIDE_MARKER UINT64_C(0xfffffffe00000000)

enum {
    LOCALS = X86_64_RDX,

    /* An interpreted frame. Sizes include the return address. */
    INTERPRETED_CONSTANTS = 0,
    INTERPRETED_METHOD = 8,
    INTERPRETED_LOCALS = 16,
    INTERPRETED_STACK_TOP = 20,
    INTERPRETED_BCI = 24,
    INTERPRETED_SIZE = 48,

    /* An entry frame saves registers from its sp up. Its call wrapper follows the pointer to it. */
    ENTRY_WRAPPER_POINTER = 64,
    ENTRY_WRAPPER = 72,
    ENTRY_ANCHOR_SP = ENTRY_WRAPPER + 32,
    ENTRY_ANCHOR_PC = ENTRY_WRAPPER + 40,
    ENTRY_SIZE = 128,

    NATIVE_SIZE = 48,

    STUB_SIZE = 0x110,
    /** Register r is 8r below this. */
    STUB_FIRST_REGISTER = STUB_SIZE - 0x18,
    /** Locations below this are registers, in the processor's numbering. Then come the slots. */
    REGISTER_COUNT = 16,

    OLD_SPACE = 7,
    SPACE_SHIFT = 43,
    NOTED_SLOT_LIMIT = REGISTER_COUNT + LOCAL_LIMIT,
};

/** For locals with `register: true`, until they run out. */
static const uint32_t allocatable[] = {X86_64_RBX, X86_64_RSI, X86_64_RDI, X86_64_RBP, X86_64_RDX,
                                       X86_64_R12, X86_64_R13, X86_64_R14, X86_64_R15};

/** mov dword [rsp + offset], reg, for one of the first eight registers. */
static void store_half(struct code *code, uint32_t offset, uint32_t reg)
{
    put_byte(code, OP_MOV_STORE);
    put_byte(code, MOD_DISP8 | encoding(reg) << 3 | RM_SIB);
    put_byte(code, SIB_NO_INDEX);
    put_byte(code, offset);
}

static void note_slot(struct azul_routine *routine, const char *name, struct value_location where)
{
    routine->slots[routine->slot_count++] = (struct noted_slot){.name = name, .where = where};
}

static struct value_location at_sp(int64_t offset)
{
    return (struct value_location){.base = AT_SP, .offset = offset};
}

static struct value_location on_locals_stack(uint32_t slot)
{
    return (struct value_location){.base = AT_SP,
                                   .offset = INTERPRETED_LOCALS,
                                   .is_indirect = true,
                                   .then = (int64_t)slot * WORD_SIZE,
                                   .pointer_mask = AZUL_BLOCK_SIZE - 1};
}

void azul_mark(const struct azul_routine *routine, int32_t bci, bool lacks_scopes)
{
    code_table_mark(routine->builder, routine->record, bci,
                    (struct code_position){.slots = routine->slots,
                                           .slot_count = routine->slot_count,
                                           .lacks_scopes = lacks_scopes});
}

static void mark_bare(const struct azul_routine *routine)
{
    code_table_mark(routine->builder, routine->record, NO_BCI, (struct code_position){0});
}

/** The lock count, which follows, is 0. */
void azul_store_bci(struct code *code, int32_t bci)
{
    mov_constant(code, VALUE, (uint64_t)bci);
    store_half(code, INTERPRETED_BCI, VALUE);
}

static void tag_references(const struct code_record *record)
{
    uint64_t class_id = AZUL_OBJECT_CLASS + record->function->options[AZUL_CLASS];
    for (size_t i = 0; i < record->function->scope_count; i++) {
        for (size_t j = 0; j < record->frames[i].local_count; j++) {
            struct noted_local *local = &record->frames[i].locals[j];
            if (local->type == LOCAL_REFERENCE && local->value)
                local->value |= (uint64_t)OLD_SPACE << SPACE_SHIFT | class_id << AZUL_CLASS_SHIFT;
        }
    }
}

static void store_tagged(struct code *code, uint32_t slot, uint64_t word)
{
    mov_constant(code, VALUE, word);
    store(code, LOCALS, (int64_t)slot * WORD_SIZE, VALUE);
}

/** The collector classifies every slot, so a dead local is zero. */
static void push_tagged_locals(struct azul_routine *routine)
{
    const struct logical_frame *frame = routine->record->frames;
    for (size_t i = 0; i < frame->local_count; i++) {
        struct noted_local *local = &frame->locals[i];
        bool is_wide = local_type_is_wide(local->type);
        if (is_wide)
            store_tagged(routine->code, local->slot, local->is_live ? WIDE_MARKER : 0);
        store_tagged(routine->code, local->slot + is_wide, local->is_live ? azul_word(local) : 0);
        if (local->is_live)
            local->where = on_locals_stack(local->slot + is_wide);
        if (local->is_live && is_wide)
            note_slot(routine, arena_format(routine->builder->arena, "marker_%u", local->slot),
                      on_locals_stack(local->slot));
    }
}

static int64_t tagged_size(const struct azul_routine *routine)
{
    return (int64_t)routine->record->function->scopes->slot_count * WORD_SIZE;
}

static void fill_interpreted(struct azul_routine *routine)
{
    struct code *code = routine->code;
    store(code, RSP, INTERPRETED_METHOD, METHOD);
    op(code, XOR, VALUE, VALUE);
    store(code, RSP, INTERPRETED_CONSTANTS, VALUE);
    azul_load_thread(routine);
    load(code, LOCALS, THREAD, AZUL_THREAD_LOCALS_TOP);
    push_tagged_locals(routine);
    lea(code, VALUE, LOCALS, tagged_size(routine));
    store(code, THREAD, AZUL_THREAD_LOCALS_TOP, VALUE);
    op_constant(code, AND, VALUE, AZUL_BLOCK_SIZE - 1);
    store_half(code, INTERPRETED_STACK_TOP, VALUE);
    op_constant(code, AND, LOCALS, AZUL_BLOCK_SIZE - 1);
    store_half(code, INTERPRETED_LOCALS, LOCALS);
    azul_store_bci(code, scopes_call_bci(routine->record->function, 0));
    note_slot(routine, "method", at_sp(INTERPRETED_METHOD));
    note_slot(routine, "offsets", at_sp(INTERPRETED_LOCALS));
    note_slot(routine, "bci", at_sp(INTERPRETED_BCI));
}

static void empty_interpreted(const struct azul_routine *routine)
{
    struct code *code = routine->code;
    azul_load_thread(routine);
    load(code, VALUE, THREAD, AZUL_THREAD_LOCALS_TOP);
    op_constant(code, SUB, VALUE, tagged_size(routine));
    store(code, THREAD, AZUL_THREAD_LOCALS_TOP, VALUE);
    load(code, METHOD, RSP, INTERPRETED_METHOD);
}

/** Gives each live local a register or a slot, and returns the frame's size. */
static uint32_t allocate_locals(struct azul_routine *routine)
{
    const struct code_record *record = routine->record;
    const struct function *function = record->function;
    size_t registers = 0;
    int32_t slots = 0;
    for (size_t depth = 0; depth < function->scope_count; depth++) {
        size_t i = function->scope_count - 1 - depth;
        for (size_t j = 0; j < record->frames[i].local_count; j++) {
            struct noted_local *local = &record->frames[i].locals[j];
            if (!local->is_live)
                continue;
            if (function->scopes[depth].locals[j].is_in_register &&
                registers < COUNT_OF(allocatable)) {
                local->where =
                    (struct value_location){.base = IN_REGISTER, .reg = allocatable[registers++]};
                record->locations[i][j] = (int32_t)encoding(local->where.reg);
            } else {
                local->where = at_sp((int64_t)slots * WORD_SIZE);
                record->locations[i][j] = REGISTER_COUNT + slots++;
            }
        }
    }
    routine->uses_registers = registers > 0;
    return (uint32_t)round_up((uint64_t)(slots + 1) * WORD_SIZE + function->size, STACK_ALIGNMENT);
}

static void fill_compiled(const struct azul_routine *routine)
{
    const struct code_record *record = routine->record;
    for (size_t i = record->function->scope_count; i-- > 0;) {
        for (size_t j = 0; j < record->frames[i].local_count; j++) {
            const struct noted_local *local = &record->frames[i].locals[j];
            if (local->where.base == IN_REGISTER) {
                mov_constant(routine->code, local->where.reg, azul_word(local));
            } else if (local->is_live) {
                mov_constant(routine->code, VALUE, azul_word(local));
                store(routine->code, RSP, local->where.offset, VALUE);
            }
        }
    }
}

/** Java code keeps no register for its caller. */
static void fill_entry(struct azul_routine *routine)
{
    struct code *code = routine->code;
    for (size_t i = 0; i < code->arch->callee_saved_count; i++)
        store(code, RSP, (int64_t)i * WORD_SIZE, code->arch->callee_saved[i]);
    azul_load_thread(routine);
    store(code, RSP, ENTRY_WRAPPER, THREAD);
    load(code, VALUE, THREAD, AZUL_THREAD_ANCHOR_SP);
    store(code, RSP, ENTRY_ANCHOR_SP, VALUE);
    load(code, VALUE, THREAD, AZUL_THREAD_ANCHOR_PC);
    store(code, RSP, ENTRY_ANCHOR_PC, VALUE);
    lea(code, VALUE, RSP, ENTRY_WRAPPER);
    store(code, RSP, ENTRY_WRAPPER_POINTER, VALUE);
    note_slot(routine, "call_wrapper", at_sp(ENTRY_WRAPPER_POINTER));
    note_slot(routine, "anchor_sp", at_sp(ENTRY_ANCHOR_SP));
    note_slot(routine, "anchor_pc", at_sp(ENTRY_ANCHOR_PC));
}

static void empty_entry(const struct azul_routine *routine)
{
    struct code *code = routine->code;
    azul_load_thread(routine);
    load(code, VALUE, RSP, ENTRY_ANCHOR_PC);
    store(code, THREAD, AZUL_THREAD_ANCHOR_PC, VALUE);
    load(code, VALUE, RSP, ENTRY_ANCHOR_SP);
    store(code, THREAD, AZUL_THREAD_ANCHOR_SP, VALUE);
    for (size_t i = 0; i < code->arch->callee_saved_count; i++)
        load(code, code->arch->callee_saved[i], RSP, (int64_t)i * WORD_SIZE);
}

static int64_t stub_offset(uint32_t reg)
{
    return STUB_FIRST_REGISTER - (int64_t)encoding(reg) * WORD_SIZE;
}

static void fill_stub(struct azul_routine *routine)
{
    for (uint32_t reg = 0; reg < REGISTER_COUNT; reg++)
        if (reg != RSP)
            store(routine->code, RSP, stub_offset(reg), reg);
    for (size_t i = 0; i < COUNT_OF(allocatable); i++)
        note_slot(routine,
                  arena_format(routine->builder->arena, "caller_%s",
                               routine->code->arch->registers[allocatable[i]].name),
                  at_sp(stub_offset(allocatable[i])));
}

static void empty_stub(const struct azul_routine *routine)
{
    for (size_t i = 0; i < COUNT_OF(allocatable); i++)
        load(routine->code, allocatable[i], RSP, stub_offset(allocatable[i]));
}

void azul_prologue(struct azul_routine *routine)
{
    static const uint32_t sizes[] = {
        [AZUL_INTERPRETED] = INTERPRETED_SIZE,
        [AZUL_NATIVE] = NATIVE_SIZE,
        [AZUL_ENTRY] = ENTRY_SIZE,
        [AZUL_REGISTER_STUB] = STUB_SIZE,
    };
    struct code_record *record = routine->record;
    bool is_compiled = record->kind == AZUL_C1 || record->kind == AZUL_C2;
    routine->slots =
        arena_allocate(routine->builder->arena, NOTED_SLOT_LIMIT, sizeof *routine->slots);
    if (record->kind != AZUL_REGISTER_STUB)
        tag_references(record);
    record->frame_size = is_compiled ? allocate_locals(routine) : sizes[record->kind];

    mark_bare(routine);
    op_constant(routine->code, SUB, RSP, record->frame_size - WORD_SIZE);
    record->built_offset = code_table_offset(routine->builder, record);
    if (is_compiled)
        fill_compiled(routine);
    else if (record->kind == AZUL_INTERPRETED)
        fill_interpreted(routine);
    else if (record->kind == AZUL_ENTRY)
        fill_entry(routine);
    else if (record->kind == AZUL_REGISTER_STUB)
        fill_stub(routine);
    record->filled_offset = code_table_offset(routine->builder, record);
    azul_mark(routine, NO_BCI, false);
}

void azul_epilogue(const struct azul_routine *routine)
{
    const struct code_record *record = routine->record;
    if (record->kind == AZUL_INTERPRETED)
        empty_interpreted(routine);
    else if (record->kind == AZUL_ENTRY)
        empty_entry(routine);
    else if (record->kind == AZUL_REGISTER_STUB)
        empty_stub(routine);
    else
        mark_bare(routine);
    op_constant(routine->code, ADD, RSP, record->frame_size - WORD_SIZE);
    mark_bare(routine);
    ret(routine->code);
}
