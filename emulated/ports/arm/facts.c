#include "emulated/ports/arm/arm.h"

#include "support/alloc.h"

#include <elf.h>

// clang-format off
static const struct arch_register registers[REGISTER_LIMIT] = {
    SCALAR(r0), SCALAR(r1), SCALAR(r2), SCALAR(r3), SCALAR(r4), SCALAR(r5), SCALAR(r6), SCALAR(r7),
    SCALAR(r8), SCALAR(r9), SCALAR(r10), SCALAR(r11), SCALAR(r12), SCALAR(sp), SCALAR(lr),
    [ARM_D0] = VECTOR_REGISTER(d0), VECTOR_REGISTER(d1), VECTOR_REGISTER(d2), VECTOR_REGISTER(d3),
    VECTOR_REGISTER(d4), VECTOR_REGISTER(d5), VECTOR_REGISTER(d6), VECTOR_REGISTER(d7),
    VECTOR_REGISTER(d8), VECTOR_REGISTER(d9), VECTOR_REGISTER(d10), VECTOR_REGISTER(d11),
    VECTOR_REGISTER(d12), VECTOR_REGISTER(d13), VECTOR_REGISTER(d14), VECTOR_REGISTER(d15),
    VECTOR_REGISTER(d16), VECTOR_REGISTER(d17), VECTOR_REGISTER(d18), VECTOR_REGISTER(d19),
    VECTOR_REGISTER(d20), VECTOR_REGISTER(d21), VECTOR_REGISTER(d22), VECTOR_REGISTER(d23),
    VECTOR_REGISTER(d24), VECTOR_REGISTER(d25), VECTOR_REGISTER(d26), VECTOR_REGISTER(d27),
    VECTOR_REGISTER(d28), VECTOR_REGISTER(d29), VECTOR_REGISTER(d30), VECTOR_REGISTER(d31),
};
// clang-format on

// r4 to r11, and d8 to d15.
static const uint32_t callee_saved[] = {4, 5, 6, 7, 8, 9, 10, 11, 72, 73, 74, 75, 76, 77, 78, 79};

const struct arch arch_arm = {
    .name = "arm",
    .aliases = (const char *const[]){"armhf", "armv7", "armv7l", "arm32", NULL},
    .elf_machine = EM_ARM,
    .elf_flags = EF_ARM_EABI_VER5 | EF_ARM_ABI_FLOAT_HARD,
    .word_size = 4,
    .page_size = 4096,
    .mode_mask = ARM_THUMB,
    .mode_symbols = {"$a", "$t"},
    .registers = registers,
    .vector_number_bias = 256 - ARM_D0,
    .callee_saved = callee_saved,
    .callee_saved_count = COUNT_OF(callee_saved),
    .sp_register = ARM_SP,
    .fp_register = ARM_FP,
    .link_register = ARM_LR,
    .thread_register = NO_REGISTER,
    .record_offset = -4,
    .decoder = &arm_decoder,
    .second_decoder = &thumb_decoder,
    .core_notes = &arm_core_notes,
    .port = &arm_port,
    .linking = &arm_linking,
    .linux_abi = &arm_linux,
    .signals = &arm_signals,
    .frames = &arm_frames,
    .samples = &arm_samples,
};
