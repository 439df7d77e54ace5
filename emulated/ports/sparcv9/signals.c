/* The kernel's struct rt_signal_frame, which begins with a copy of the interrupted window. */
#include "emulated/ports/sparcv9/sparcv9.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/engine/stand_in.h"
#include "emulated/ports/sparcv9/fields.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "support/endian.h"

enum {
    SPARC_SIGEMT = 7,
    SPARC_SIGBUS = 10,
    CODE_TAG_OVERFLOW = 1,

    TSTATE_OFFSET = 448,
    TSTATE_CCR_SHIFT = 32,
    NPC_OFFSET = 464,
    Y_OFFSET = 472,
    STRANDED_POINTER_OFFSET = 520,
    FRAME_SIZE = 528,

    /** __siginfo_rwin_t: a count, seven windows, and their stack pointers. */
    STRANDED_WINDOWS = 8,
    STRANDED_POINTERS = STRANDED_WINDOWS + 7 * WINDOW_SIZE * 8,
    STRANDED_SIZE = STRANDED_POINTERS + 7 * 8,
};

/** Unicorn's interface has neither %ccr nor %y, but guest code can reach them through %g1. */
static uint64_t through_g1(struct engine *engine, uint32_t instruction, uint64_t value)
{
    uint64_t result = 0;
    engine_set_register(engine, SPARC_G1, value);
    engine_run_stub(engine, &instruction, 1);
    engine_copy_out(engine, engine->arch->port->register_id(SPARC_G1), &result, sizeof result);
    engine_set_register(engine, SPARC_G1, engine_register(engine, SPARC_G1));
    return result;
}

static const uint32_t read_ccr = 0x83408000;  // rd %ccr, %g1
static const uint32_t read_y = 0x83400000;    // rd %y, %g1
static const uint32_t write_ccr = 0x85806000; // wr %g1, 0, %ccr
static const uint32_t write_y = 0x81806000;   // wr %g1, 0, %y

static void add_stranded_windows(const struct windows *windows, struct signal_frame *frame)
{
    uint8_t *area = frame->bytes + FRAME_SIZE;
    store_word(frame->bytes + STRANDED_POINTER_OFFSET, 8, true, frame->base + FRAME_SIZE);
    store_word(area, 4, true, windows->stranded_count);
    for (size_t i = 0; i < windows->stranded_count; i++) {
        store_word(area + STRANDED_POINTERS + 8 * i, 8, true, windows->stranded[i].sp);
        for (size_t j = 0; j < WINDOW_SIZE; j++)
            store_word(area + STRANDED_WINDOWS + 8 * (i * WINDOW_SIZE + j), 8, true,
                       windows->stranded[i].registers[j]);
    }
}

static void enter(struct engine *engine, uint64_t top, struct signal_frame *frame)
{
    const struct windows *windows = engine->thread->cpu_state;
    windows_enter_kernel(engine);
    frame->size = FRAME_SIZE + (windows->stranded_count ? STRANDED_SIZE : 0);
    frame->base = (top - frame->size) & ~15UL;
    if (windows->stranded_count)
        add_stranded_windows(windows, frame);
    store_word(frame->bytes + TSTATE_OFFSET, 8, true,
               through_g1(engine, read_ccr, 0) << TSTATE_CCR_SHIFT);
    store_word(frame->bytes + NPC_OFFSET, 8, true, frame->npc);
    store_word(frame->bytes + Y_OFFSET, 4, true, through_g1(engine, read_y, 0));
    engine_set_register(engine, SPARC_O7, frame->trampoline - engine->arch->return_offset);
}

static void leave(struct engine *engine, struct signal_frame *frame)
{
    windows_leave_kernel(engine);
    frame->npc = load_word(frame->bytes + NPC_OFFSET, 8, true);
    through_g1(engine, write_ccr,
               load_word(frame->bytes + TSTATE_OFFSET, 8, true) >> TSTATE_CCR_SHIFT & 0xff);
    through_g1(engine, write_y, load_word(frame->bytes + Y_OFFSET, 4, true));
}

/** `flags` is N, Z, V and C, from bit 3 down. The upper eight conditions negate the lower. */
static bool flags_meet(uint32_t condition, uint64_t flags)
{
    bool negative = flags & 8;
    bool zero = flags & 4;
    bool overflow = flags & 2;
    bool carry = flags & 1;
    bool less = negative != overflow;
    const bool holds[] = {false,         zero,  zero || less, less,
                          carry || zero, carry, negative,     overflow};
    return holds[condition & 7] != (condition >= 8);
}

static bool register_meets(uint32_t condition, int64_t value)
{
    const bool holds[] = {false, value == 0, value <= 0, value < 0};
    return holds[condition & 3] != (condition >= 4);
}

static uint64_t next_pc(struct engine *engine, const struct site *transfer)
{
    if (engine->jump_delay)
        return engine->jump_target;
    uint8_t bytes[4] = {0};
    memory_read(engine->guest->map, transfer->pc, bytes, sizeof bytes);
    uint32_t word = (uint32_t)load_word(bytes, sizeof bytes, true);
    struct sparc_fields fields = sparc_fields_of(word);
    if (fields.format == SPARC_FORMAT_CALL)
        return transfer->pc + 4 * sign_extend(word, 30);

    bool is_taken = false;
    uint64_t words = 0;
    if (fields.op2 == SPARC_OP2_BPR) {
        is_taken =
            register_meets(fields.condition & 7, (int64_t)engine_register(engine, fields.rs1));
        words = sign_extend((word >> 6 & 0xc000) | (word & 0x3fff), 16);
    } else {
        bool uses_xcc = fields.op2 == SPARC_OP2_BPCC && (word & (1U << 21));
        is_taken =
            flags_meet(fields.condition, through_g1(engine, read_ccr, 0) >> (uses_xcc ? 4 : 0));
        words = sign_extend(word, fields.op2 == SPARC_OP2_BPCC ? 19 : 22);
    }
    return transfer->pc + (is_taken ? 4 * words : 8);
}

static const uint8_t code[] = {
    0x01, 0x00, 0x00, 0x00, // nop
    0x82, 0x10, 0x20, 0x65, // mov 101, %g1
    0x91, 0xd0, 0x20, 0x6d, // ta 0x6d
};

static const struct trap_signal traps[] = {
    {SPARC_TRAP_PRIVILEGED_OPCODE, GUEST_SIGILL, CODE_PRIVILEGED_OPCODE, false},
    {SPARC_TRAP_PRIVILEGED_ACTION, GUEST_SIGILL, CODE_PRIVILEGED_OPCODE, false},
    {SPARC_TRAP_TAG_OVERFLOW, SPARC_SIGEMT, CODE_TAG_OVERFLOW, false},
    {SPARC_TRAP_DIVISION, GUEST_SIGFPE, CODE_INTEGER_DIVISION, false},
    {SPARC_TRAP_MISALIGNED, SPARC_SIGBUS, CODE_MISALIGNED, false},
    {SPARC_TRAP_SOFTWARE + 1, GUEST_SIGTRAP, CODE_BREAKPOINT, false},
    {SPARC_TRAP_SOFTWARE + 2, GUEST_SIGFPE, CODE_INTEGER_DIVISION, false},
    {SPARC_TRAP_SOFTWARE, GUEST_SIGILL, CODE_ILLEGAL_TRAP, false},
    {TRAP_UNDEFINED, GUEST_SIGILL, CODE_ILLEGAL_OPCODE, false},
};

const struct arch_signals sparcv9_signals = {
    .saved = (const struct saved_run[]){{SPARC_G1, 15, 328}, {SPARC_L0, WINDOW_SIZE, 0}, {0}},
    .frame_size = FRAME_SIZE,
    .pc_offset = 456,
    .info_offset = 192,
    .mask_offset = 512,
    .alternate_stack_offset = 488,
    .context_offset = 192,
    .argument_registers = {SPARC_O0, SPARC_O0 + 1, SPARC_O0 + 2},
    .code = code,
    .code_size = sizeof code,
    .nop_size = 4,
    .linux_name = "__rt_sigreturn_stub",
    .linux_fde = SIGNAL_FDE_NONE,
    // libgcc's choice: %o7 must stay free for the interrupted frame's own value.
    .pc_column = SPARC_G0,
    .pc_is_by_value = true,
    .traps = traps,
    .on_stack_flag = 0x1,
    .no_defer_flag = 0x20,
    .reset_flag = 0x4,
    .restart_flag = 2,
    .mask_operations = {1, 2, 4},
    .ignored_by_default = SIGNAL_BIT(20) | SIGNAL_BIT(19) | SIGNAL_BIT(16) | SIGNAL_BIT(28),
    .stop_signal = 17,
    .least_stack_size = 4096,
    .enter = enter,
    .leave = leave,
    .next_pc = next_pc,
};
