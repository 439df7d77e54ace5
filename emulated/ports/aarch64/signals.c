/* The kernel's struct rt_sigframe, with a frame record above it. */
#include "emulated/ports/aarch64/aarch64.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/engine/engine.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    PSTATE_OFFSET = 576,
    FRAME_SIZE = 4688,
    RECORD_SIZE = 16,

    FPSIMD_OFFSET = 592,
    FPSIMD_MAGIC = 0x46508001,
    FPSIMD_SIZE = 528,
    FPSR_OFFSET = FPSIMD_OFFSET + 8,
    FPCR_OFFSET = FPSIMD_OFFSET + 12,
    VECTORS_OFFSET = FPSIMD_OFFSET + 16,
    VECTOR_COUNT = 32,

    /** With no registers after it, the record says that only the vector length is live. */
    SVE_OFFSET = FPSIMD_OFFSET + FPSIMD_SIZE,
    SVE_MAGIC = 0x53564501,
    SVE_SIZE = 16,
};

static void put_header(uint8_t *record, uint32_t magic, uint32_t size)
{
    store_word(record, 4, false, magic);
    store_word(record + 4, 4, false, size);
}

static void enter(struct engine *engine, uint64_t top, struct signal_frame *frame)
{
    uint64_t record = (top - RECORD_SIZE) & ~15UL;
    frame->base = record - FRAME_SIZE;
    frame->size = FRAME_SIZE + RECORD_SIZE;
    store_word(frame->bytes + FRAME_SIZE, 8, false, engine_register(engine, AARCH64_FP));
    store_word(frame->bytes + FRAME_SIZE + 8, 8, false, engine_register(engine, AARCH64_LR));
    engine_copy_out(engine, UC_ARM64_REG_NZCV, frame->bytes + PSTATE_OFFSET, 4);

    put_header(frame->bytes + FPSIMD_OFFSET, FPSIMD_MAGIC, FPSIMD_SIZE);
    engine_copy_out(engine, UC_ARM64_REG_FPSR, frame->bytes + FPSR_OFFSET, 4);
    engine_copy_out(engine, UC_ARM64_REG_FPCR, frame->bytes + FPCR_OFFSET, 4);
    memcpy(frame->bytes + VECTORS_OFFSET, &engine->thread->registers.value[AARCH64_V0],
           (size_t)VECTOR_COUNT * VECTOR_SIZE);
    if (engine->guest->image->vector_length) {
        put_header(frame->bytes + SVE_OFFSET, SVE_MAGIC, SVE_SIZE);
        store_word(frame->bytes + SVE_OFFSET + 8, 2, false,
                   engine->guest->image->vector_length / 8);
    }
    engine_set_register(engine, AARCH64_FP, record);
    engine_set_register(engine, AARCH64_LR, frame->trampoline);
}

static void leave(struct engine *engine, struct signal_frame *frame)
{
    engine_copy_in(engine, UC_ARM64_REG_NZCV, frame->bytes + PSTATE_OFFSET, 4);
    engine_copy_in(engine, UC_ARM64_REG_FPSR, frame->bytes + FPSR_OFFSET, 4);
    engine_copy_in(engine, UC_ARM64_REG_FPCR, frame->bytes + FPCR_OFFSET, 4);
    for (size_t i = 0; i < VECTOR_COUNT; i++)
        engine_copy_in(engine, UC_ARM64_REG_Q0 + (int)i,
                       frame->bytes + VECTORS_OFFSET + VECTOR_SIZE * i, VECTOR_SIZE);
}

static const uint8_t code[] = {
    0x1f, 0x20, 0x03, 0xd5, // nop
    0x68, 0x11, 0x80, 0xd2, // mov x8, #139
    0x01, 0x00, 0x00, 0xd4, // svc #0
};

static const struct trap_signal traps[] = {
    {AARCH64_TRAP_DATA_ABORT, GUEST_SIGSEGV, CODE_UNMAPPED, false},
    {AARCH64_TRAP_MISALIGNED, GUEST_SIGBUS, CODE_MISALIGNED, false},
    {AARCH64_TRAP_BREAKPOINT, GUEST_SIGTRAP, CODE_BREAKPOINT, false},
    {TRAP_UNDEFINED, GUEST_SIGILL, CODE_ILLEGAL_OPCODE, false},
};

const struct arch_signals aarch64_signals = {
    .saved = (const struct saved_run[]){{AARCH64_X0, AARCH64_SP + 1, 312}, {0}},
    .vector_runs =
        (const struct saved_run[]){{AARCH64_V8, 8, VECTORS_OFFSET + 8 * VECTOR_SIZE}, {0}},
    .frame_size = FRAME_SIZE,
    .pc_offset = 568,
    .info_offset = 0,
    .mask_offset = 168,
    .alternate_stack_offset = 144,
    .fault_address_offset = 304,
    .context_offset = 128,
    .argument_registers = {0, 1, 2},
    .code = code,
    .code_size = sizeof code,
    .nop_size = 4,
    .linux_name = "__kernel_rt_sigreturn",
    .linux_fde = SIGNAL_FDE_NONE,
    .pc_column = 32,
    // libgcc knows no size for that column, and aborts if it must load it from a slot.
    .pc_is_by_value = true,
    .traps = traps,
    .restorer_flag = 0x04000000,
    .numbers = &generic_signal_numbers,
    .least_stack_size = 5120,
    .enter = enter,
    .leave = leave,
};
