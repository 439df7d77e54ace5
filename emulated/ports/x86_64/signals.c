/* The kernel's struct rt_sigframe, with an FXSAVE area above it. */
#include "emulated/ports/x86_64/x86_64.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/ports/x86_64/state.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    FLAGS_OFFSET = 184,
    SEGMENTS_OFFSET = 192,
    ERROR_OFFSET = 200,
    TRAP_OFFSET = 208,
    FP_STATE_POINTER_OFFSET = 232,
    FRAME_SIZE = 440,
    FXSAVE_ALIGNMENT = 64,
    DIRECTION_FLAG = 1 << 10,
    /** Those that a handler can change: the status flags, TF, DF and AC. */
    RESTORED_FLAGS = 0x40dd5,

    /* A page fault's error code. */
    ERROR_PRESENT = 1,
    ERROR_WRITE = 2,
    ERROR_USER = 4,
    ERROR_FETCH = 16,
};

static void store_cause(const struct engine *engine, struct signal_frame *frame)
{
    const struct fault *fault = &engine->fault;
    uint64_t trap = fault->trap == TRAP_UNDEFINED ? X86_64_TRAP_INVALID_OPCODE : fault->trap;
    if (fault->kind != FAULT_TRAP)
        trap = is_canonical(&x86_64_signals, fault->address) ? X86_64_TRAP_PAGE_FAULT
                                                             : X86_64_TRAP_PROTECTION;
    store_word(frame->bytes + TRAP_OFFSET, 8, false, trap);
    const struct mapping *mapping = memory_find(engine->guest->map, fault->address);
    if (trap == X86_64_TRAP_PAGE_FAULT)
        frame->bytes[ERROR_OFFSET] = ERROR_USER | (mapping && mapping->access ? ERROR_PRESENT : 0) |
                                     (fault->kind == FAULT_WRITE ? ERROR_WRITE : 0) |
                                     (fault->kind == FAULT_FETCH ? ERROR_FETCH : 0);
}

static void enter(struct engine *engine, uint64_t top, struct signal_frame *frame)
{
    uint64_t fp_state = (top - FXSAVE_SIZE) & -(uint64_t)FXSAVE_ALIGNMENT;
    // As after a call: 8 past a multiple of 16.
    frame->base = ((fp_state - FRAME_SIZE) & ~15UL) - 8;
    frame->size = fp_state + FXSAVE_SIZE - frame->base;
    store_word(frame->bytes, 8, false, frame->trampoline);
    store_word(frame->bytes + SEGMENTS_OFFSET, 2, false, USER_CODE_SEGMENT);
    store_word(frame->bytes + FP_STATE_POINTER_OFFSET, 8, false, fp_state);

    if (frame->is_fault)
        store_cause(engine, frame);

    uint8_t *fxsave = frame->bytes + (fp_state - frame->base);
    x86_64_fxsave(engine, fxsave);
    // For an unwinder inside the guest, these are another engine's.
    memcpy(fxsave + FXSAVE_XMM0, &engine->thread->registers.value[X86_64_XMM0],
           (size_t)XMM_COUNT * VECTOR_SIZE);
    x86_64_reset_fpu(engine);

    uint64_t flags = engine_special(engine, UC_X86_REG_EFLAGS);
    store_word(frame->bytes + FLAGS_OFFSET, 8, false, flags);
    engine_set_special(engine, UC_X86_REG_EFLAGS, flags & ~(uint64_t)DIRECTION_FLAG);
    engine_set_register(engine, X86_64_RAX, 0);
}

static void leave(struct engine *engine, struct signal_frame *frame)
{
    uint8_t fxsave[FXSAVE_SIZE];
    uint64_t kept = engine_special(engine, UC_X86_REG_EFLAGS) & ~(uint64_t)RESTORED_FLAGS;
    engine_set_special(engine, UC_X86_REG_EFLAGS,
                       kept | (load_word(frame->bytes + FLAGS_OFFSET, 8, false) & RESTORED_FLAGS));
    if (memory_read(engine->guest->map, load_word(frame->bytes + FP_STATE_POINTER_OFFSET, 8, false),
                    fxsave, sizeof fxsave))
        x86_64_fxrstor(engine, fxsave);
}

static const struct saved_run saved[] = {
    {X86_64_R8, 8, 48},   {X86_64_RDI, 1, 112},
    {X86_64_RSI, 1, 120}, {X86_64_RBP, 1, 128},
    {X86_64_RBX, 1, 136}, {X86_64_RDX, 1, 144},
    {X86_64_RAX, 1, 152}, {X86_64_RCX, 1, 160},
    {X86_64_RSP, 1, 168}, {0},
};

static const uint8_t code[] = {
    0x90,                                     // nop
    0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, // mov $15, %rax
    0x0f, 0x05,                               // syscall
};

static const struct trap_signal traps[] = {
    {X86_64_TRAP_DIVISION, GUEST_SIGFPE, CODE_INTEGER_DIVISION, false},
    {X86_64_TRAP_BREAKPOINT, GUEST_SIGTRAP, CODE_KERNEL, true},
    {X86_64_TRAP_OVERFLOW, GUEST_SIGSEGV, CODE_KERNEL, true},
    {X86_64_TRAP_PROTECTION, GUEST_SIGSEGV, CODE_KERNEL, false},
    {TRAP_UNDEFINED, GUEST_SIGILL, CODE_ILLEGAL_OPERAND, false},
};

const struct arch_signals x86_64_signals = {
    .saved = saved,
    .frame_size = FRAME_SIZE,
    .pc_offset = 176,
    .info_offset = 312,
    .mask_offset = 304,
    .alternate_stack_offset = 24,
    .fault_address_offset = 224,
    .context_offset = 8,
    .trampoline_sp_offset = 8,
    .argument_registers = {X86_64_RDI, X86_64_RSI, X86_64_RDX},
    .code = code,
    .code_size = sizeof code,
    .nop_size = 1,
    .linux_name = "__restore_rt",
    .linux_fde = SIGNAL_FDE_COMPLETE,
    .pc_column = X86_64_RIP,
    .traps = traps,
    .address_bits = 48,
    .restorer_flag = 0x04000000,
    .numbers = &generic_signal_numbers,
    .least_stack_size = 2048,
    .enter = enter,
    .leave = leave,
};
