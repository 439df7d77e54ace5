/* The kernel's struct rt_sigframe: a siginfo, and then a struct sigframe. */
#include "emulated/ports/arm/arm.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/ports/arm/it_blocks.h"
#include "support/bits.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    CONTEXT_OFFSET = 128,
    OLD_MASK_OFFSET = CONTEXT_OFFSET + 28,
    REGISTERS_OFFSET = CONTEXT_OFFSET + 32,
    PC_OFFSET = REGISTERS_OFFSET + 4 * ARM_PC,
    CPSR_OFFSET = PC_OFFSET + 4,
    MASK_OFFSET = CONTEXT_OFFSET + 104,
    /** A struct vfp_sigframe. */
    VFP_OFFSET = CONTEXT_OFFSET + 232,
    DOUBLES_OFFSET = VFP_OFFSET + 8,
    FPSCR_OFFSET = DOUBLES_OFFSET + 8 * ARM_DOUBLE_COUNT,
    FPEXC_OFFSET = FPSCR_OFFSET + 8,
    FRAME_SIZE = CONTEXT_OFFSET + 760,
    VFP_MAGIC = 0x56465001,
    VFP_SIZE = 288,
    /** In uc_flags, where the frame has no siginfo. gdb and libunwind look for it. */
    PLAIN_FRAME_MAGIC = 0x5ac3c35a,
};

/** What a handler may change: the flags, GE and T. */
#define CPSR_USER_BITS 0xf80f0020U

static void put(struct signal_frame *frame, size_t offset, uint64_t word)
{
    store_word(frame->bytes + offset, 4, false, word);
}

static void enter(struct engine *engine, uint64_t top, struct signal_frame *frame)
{
    frame->base = (top - FRAME_SIZE) & ~7UL;
    frame->size = FRAME_SIZE;
    uint32_t it_state = it_block_state_at(engine, frame->pc);
    put(frame, CPSR_OFFSET,
        engine_special(engine, UC_ARM_REG_CPSR) | (it_state & 3) << 25 | it_state >> 2 << 10);
    put(frame, CONTEXT_OFFSET, frame->sp_offset ? PLAIN_FRAME_MAGIC : 0);
    put(frame, OLD_MASK_OFFSET, load_word(frame->bytes + MASK_OFFSET, 4, false));
    put(frame, VFP_OFFSET, VFP_MAGIC);
    put(frame, VFP_OFFSET + 4, VFP_SIZE);
    engine_copy_out(engine, UC_ARM_REG_FPSCR, frame->bytes + FPSCR_OFFSET, 4);
    engine_copy_out(engine, UC_ARM_REG_FPEXC, frame->bytes + FPEXC_OFFSET, 4);
    engine_set_special(engine, UC_ARM_REG_CPSR,
                       ARM_CPSR_USER | (frame->handler & ARM_THUMB ? ARM_CPSR_THUMB : 0));
    it_block_set(engine, 0, 0);
    engine_set_register(engine, ARM_LR, frame->trampoline);
}

static void leave(struct engine *engine, struct signal_frame *frame)
{
    uint32_t cpsr = (uint32_t)load_word(frame->bytes + CPSR_OFFSET, 4, false);
    frame->pc &= ~(uint64_t)ARM_THUMB;
    engine_set_special(engine, UC_ARM_REG_CPSR, ARM_CPSR_USER | (cpsr & CPSR_USER_BITS));
    it_block_set(engine, unsigned_bits(cpsr, 10, 6) << 2 | unsigned_bits(cpsr, 25, 2), frame->pc);
    engine_copy_in(engine, UC_ARM_REG_FPSCR, frame->bytes + FPSCR_OFFSET, 4);
}

static const uint8_t code[] = {
    0x00, 0xf0, 0x20, 0xe3, // nop
    0xad, 0x70, 0xa0, 0xe3, // mov r7, #173
    0x00, 0x00, 0x00, 0xef, // svc 0
};

static const struct trap_signal traps[] = {
    {ARM_TRAP_BREAKPOINT, GUEST_SIGTRAP, CODE_BREAKPOINT, false},
    {ARM_TRAP_DATA_ABORT, GUEST_SIGBUS, CODE_MISALIGNED, false},
    {TRAP_UNDEFINED, GUEST_SIGILL, CODE_ILLEGAL_OPCODE, false},
};

const struct arch_signals arm_signals = {
    .saved = (const struct saved_run[]){{ARM_R0, ARM_PC, REGISTERS_OFFSET},
                                        {ARM_D0, ARM_DOUBLE_COUNT, DOUBLES_OFFSET},
                                        {0}},
    .frame_size = FRAME_SIZE,
    .pc_offset = PC_OFFSET,
    .info_offset = 0,
    .mask_offset = MASK_OFFSET,
    .alternate_stack_offset = CONTEXT_OFFSET + 8,
    .fault_address_offset = CPSR_OFFSET + 4,
    .context_offset = CONTEXT_OFFSET,
    .plain_sp_offset = CONTEXT_OFFSET,
    .argument_registers = {ARM_R0, ARM_R0 + 1, ARM_R0 + 2},
    .code = code,
    .code_size = sizeof code,
    .nop_size = 4,
    .linux_name = "__default_rt_sa_restorer",
    .linux_fde = SIGNAL_FDE_NONE,
    .pc_column = ARM_PC,
    .traps = traps,
    .numbers = &generic_signal_numbers,
    .restorer_flag = 0x04000000,
    .least_stack_size = 2048,
    .enter = enter,
    .leave = leave,
};
