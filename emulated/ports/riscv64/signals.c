/* The kernel's struct rt_sigframe: a siginfo and a ucontext, with no vector state. */
#include "emulated/ports/riscv64/riscv64.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/engine/engine.h"

#include <unicorn/unicorn.h>

enum {
    CONTEXT_OFFSET = 128,
    /** The pc stands in the place of x0. */
    REGISTERS_OFFSET = 304,
    FLOATS_OFFSET = REGISTERS_OFFSET + 8 * RISCV_REGISTER_COUNT,
    FCSR_OFFSET = FLOATS_OFFSET + 8 * RISCV_REGISTER_COUNT,
    FRAME_SIZE = 1088,
    /** The psABI's "alternate frame return column". */
    PC_COLUMN = 64,
};

static void enter(struct engine *engine, uint64_t top, struct signal_frame *frame)
{
    frame->base = (top - FRAME_SIZE) & ~15UL;
    frame->size = FRAME_SIZE;
    engine_copy_out(engine, UC_RISCV_REG_FCSR, frame->bytes + FCSR_OFFSET, 4);
    engine_set_register(engine, RISCV_RA, frame->trampoline);
}

static void leave(struct engine *engine, struct signal_frame *frame)
{
    engine_copy_in(engine, UC_RISCV_REG_FCSR, frame->bytes + FCSR_OFFSET, 4);
}

static const uint8_t code[] = {
    0x13, 0x00, 0x00, 0x00, // nop
    0x93, 0x08, 0xb0, 0x08, // li a7, 139
    0x73, 0x00, 0x00, 0x00, // ecall
};

static const struct trap_signal traps[] = {
    {RISCV_TRAP_BREAKPOINT, GUEST_SIGTRAP, CODE_BREAKPOINT, false},
    {RISCV_TRAP_MISALIGNED, GUEST_SIGBUS, CODE_MISALIGNED, false},
    {TRAP_UNDEFINED, GUEST_SIGILL, CODE_ILLEGAL_OPCODE, false},
};

const struct arch_signals riscv64_signals = {
    // The floating-point registers follow x31, both in the frame and in DWARF's numbers.
    .saved =
        (const struct saved_run[]){{RISCV_RA, 2 * RISCV_REGISTER_COUNT - 1, REGISTERS_OFFSET + 8},
                                   {0}},
    .frame_size = FRAME_SIZE,
    .pc_offset = REGISTERS_OFFSET,
    .info_offset = 0,
    .mask_offset = CONTEXT_OFFSET + 40,
    .alternate_stack_offset = CONTEXT_OFFSET + 16,
    .context_offset = CONTEXT_OFFSET,
    .argument_registers = {RISCV_A0, RISCV_A0 + 1, RISCV_A0 + 2},
    .code = code,
    .code_size = sizeof code,
    .nop_size = 4,
    .linux_name = "__vdso_rt_sigreturn",
    .linux_fde = SIGNAL_FDE_EMPTY,
    .pc_column = PC_COLUMN,
    .traps = traps,
    .lacks_restorer = true,
    .numbers = &generic_signal_numbers,
    .least_stack_size = 2048,
    .enter = enter,
    .leave = leave,
};
