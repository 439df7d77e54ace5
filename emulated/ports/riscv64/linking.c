/* Dynamic relocations and the calling convention, from the psABI. */
#include "emulated/arch/linking.h"

#include "emulated/ports/riscv64/mnemonics.h"

#include <elf.h>

enum {
    ARGUMENT_COUNT = 8
};

static const struct dynamic_relocation relocations[] = {
    {R_RISCV_JUMP_SLOT, DYNAMIC_SYMBOL, false},
    {R_RISCV_RELATIVE, DYNAMIC_RELATIVE, false},
    {R_RISCV_IRELATIVE, DYNAMIC_RESOLVED, false},
    {R_RISCV_TLS_TPREL64, DYNAMIC_THREAD_OFFSET, false},
    {R_RISCV_TLS_DTPMOD64, DYNAMIC_TLS_MODULE, false},
    {R_RISCV_TLS_DTPREL64, DYNAMIC_TLS_OFFSET, false},
    {0},
};

static void add_call_stub(struct bytes *bytes)
{
    struct code code = {.text = *bytes};
    li(&code, RISCV_T1, CALL_TABLE_ADDRESS);
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++)
        load(&code, RISCV_A0 + i, 8 * (i + 1L), RISCV_T1);
    load(&code, RISCV_T1, 0, RISCV_T1);
    jalr(&code, RISCV_ZERO, RISCV_T1);
    *bytes = code.text;
}

const struct arch_linking riscv64_linking = {
    .relocations = relocations,
    .arguments = {10, 11, 12, 13, 14, 15, 16, 17},
    .argument_count = ARGUMENT_COUNT,
    .result_register = RISCV_A0,
    .add_call_stub = add_call_stub,
};
