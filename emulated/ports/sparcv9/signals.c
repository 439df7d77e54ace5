/* The kernel's struct rt_signal_frame, which begins with a copy of the interrupted window. */
#include "emulated/ports/sparcv9/sparcv9.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/ports/sparcv9/operands.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "emulated/ports/sparcv9/unicorn_state.h"

enum {
    SPARC_SIGEMT = 7,
    SPARC_SIGBUS = 10,
    CODE_TAG_OVERFLOW = 1,
    CODE_FLOAT_DIVISION = 3,
    CODE_OVERFLOW = 4,
    CODE_UNDERFLOW = 5,
    CODE_INEXACT = 6,
    CODE_INVALID = 7,

    TSTATE_OFFSET = 448,
    NPC_OFFSET = 464,
    Y_OFFSET = 472,
    FPU_POINTER_OFFSET = 480,
    STRANDED_POINTER_OFFSET = 520,
    FRAME_SIZE = 528,

    /** __siginfo_fpu_t, which has the members of struct sparc_fpu. */
    FPU_WORD_COUNT = sizeof(struct sparc_fpu) / 8,

    /** __siginfo_rwin_t: a count, seven windows, and their stack pointers. */
    STRANDED_WINDOWS = 8,
    STRANDED_POINTERS = STRANDED_WINDOWS + 7 * WINDOW_SIZE * 8,
    STRANDED_SIZE = STRANDED_POINTERS + 7 * 8,
};

/** Linux saves the FPU only once it has been used. */
static bool is_in_use(const struct sparc_fpu *fpu)
{
    static const struct sparc_fpu unused = {.fprs = SPARC_FPU_ENABLED};
    return memcmp(fpu, &unused, sizeof unused) != 0;
}

static void add_fpu(const struct sparc_fpu *fpu, struct signal_frame *frame)
{
    uint64_t words[FPU_WORD_COUNT];
    memcpy(words, fpu, sizeof words);
    store_word(frame->bytes + FPU_POINTER_OFFSET, 8, true, frame->base + FRAME_SIZE);
    for (size_t i = 0; i < FPU_WORD_COUNT; i++)
        store_word(frame->bytes + FRAME_SIZE + 8 * i, 8, true, words[i]);
}

static struct sparc_fpu saved_fpu(const struct engine *engine, const struct signal_frame *frame)
{
    struct sparc_fpu fpu = {0};
    uint64_t address = load_word(frame->bytes + FPU_POINTER_OFFSET, 8, true);
    uint64_t words[FPU_WORD_COUNT];
    if (!address || !memory_read(engine->guest->map, address, words, sizeof words))
        return fpu;
    for (size_t i = 0; i < FPU_WORD_COUNT; i++)
        words[i] = load_word(&words[i], 8, true);
    memcpy(&fpu, words, sizeof fpu);
    return fpu;
}

static void add_stranded_windows(const struct windows *windows, struct signal_frame *frame)
{
    uint64_t offset = frame->size - STRANDED_SIZE;
    uint8_t *area = frame->bytes + offset;
    store_word(frame->bytes + STRANDED_POINTER_OFFSET, 8, true, frame->base + offset);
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
    struct sparc_specials specials = sparc_get_specials(engine);
    bool has_fpu = is_in_use(&specials.fpu);
    frame->size = FRAME_SIZE + (has_fpu ? sizeof specials.fpu : 0) +
                  (windows->stranded_count ? STRANDED_SIZE : 0);
    frame->base = (top - frame->size) & ~15UL;
    if (has_fpu)
        add_fpu(&specials.fpu, frame);
    if (windows->stranded_count)
        add_stranded_windows(windows, frame);
    store_word(frame->bytes + TSTATE_OFFSET, 8, true, specials.tstate);
    store_word(frame->bytes + NPC_OFFSET, 8, true, frame->npc);
    store_word(frame->bytes + Y_OFFSET, 4, true, specials.y);
    engine_set_register(engine, SPARC_O7, frame->trampoline - engine->arch->return_offset);
}

static void leave(struct engine *engine, struct signal_frame *frame)
{
    windows_leave_kernel(engine);
    frame->npc = load_word(frame->bytes + NPC_OFFSET, 8, true);
    struct sparc_specials specials = {
        .tstate = load_word(frame->bytes + TSTATE_OFFSET, 8, true),
        .y = load_word(frame->bytes + Y_OFFSET, 4, true),
        .fpu = saved_fpu(engine, frame),
    };
    sparc_set_specials(engine, &specials);
}

static uint64_t branch_target(uint64_t pc, uint32_t word)
{
    switch (sparc_fields_of(word).op2) {
    case SPARC_OP2_BPR:
        return pc + 4 * sign_extend((word >> 6 & 0xc000) | (word & 0x3fff), 16);
    case SPARC_OP2_BPCC:
    case SPARC_OP2_FBPFCC:
        return pc + 4 * sign_extend(word, 19);
    default:
        return pc + 4 * sign_extend(word, 22);
    }
}

static uint64_t next_pc(struct engine *engine, const struct site *transfer)
{
    const struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    uint32_t word = sparc_word_at(engine, transfer->pc);
    struct sparc_fields fields = sparc_fields_of(word);
    if (engine->jump_delay)
        return engine->jump_target;
    if (fields.format == SPARC_FORMAT_CALL)
        return transfer->pc + 4 * sign_extend(word, 30);
    if (fields.format == SPARC_FORMAT_ARITHMETIC)
        return cpu->npc;
    bool is_taken = fields.condition == SPARC_CONDITION_ALWAYS ||
                    (fields.condition != SPARC_CONDITION_NEVER && cpu->cond);
    return is_taken ? branch_target(transfer->pc, word) : transfer->pc + 8;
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
    {SPARC_TRAP_INEXACT, GUEST_SIGFPE, CODE_INEXACT, false},
    {SPARC_TRAP_FLOAT_DIVISION, GUEST_SIGFPE, CODE_FLOAT_DIVISION, false},
    {SPARC_TRAP_UNDERFLOW, GUEST_SIGFPE, CODE_UNDERFLOW, false},
    {SPARC_TRAP_OVERFLOW, GUEST_SIGFPE, CODE_OVERFLOW, false},
    {SPARC_TRAP_INVALID, GUEST_SIGFPE, CODE_INVALID, false},
    {SPARC_TRAP_MISALIGNED, SPARC_SIGBUS, CODE_MISALIGNED, false},
    {SPARC_TRAP_SOFTWARE + 1, GUEST_SIGTRAP, CODE_BREAKPOINT, false},
    {SPARC_TRAP_SOFTWARE + 2, GUEST_SIGFPE, CODE_INTEGER_DIVISION, false},
    {SPARC_TRAP_SOFTWARE, GUEST_SIGILL, CODE_ILLEGAL_TRAP, false},
    {TRAP_UNDEFINED, GUEST_SIGILL, CODE_ILLEGAL_OPCODE, false},
};

static const struct signal_numbers numbers = {
    .info_flag = 0x200,
    .on_stack_flag = 0x1,
    .no_defer_flag = 0x20,
    .reset_flag = 0x4,
    .restart_flag = 2,
    .mask_operations = {1, 2, 4},
    .ignored_by_default = SIGNAL_BIT(20) | SIGNAL_BIT(19) | SIGNAL_BIT(16) | SIGNAL_BIT(28),
    .stop_signal = 17,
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
    .numbers = &numbers,
    .least_stack_size = 4096,
    .enter = enter,
    .leave = leave,
    .next_pc = next_pc,
};
