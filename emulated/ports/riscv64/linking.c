/* Dynamic relocations and the calling convention, from the psABI. */
#include "emulated/arch/linking.h"

#include "emulated/ports/riscv64/mnemonics.h"
#include "support/bits.h"
#include "support/endian.h"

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

static uint64_t compressed_target(uint32_t half, uint64_t pc)
{
    enum {
        OPCODE = 0xe003,
        C_J = 0xa001,
        C_BEQZ = 0xc001,
        C_BNEZ = 0xe001,
    };
    if ((half & OPCODE) == C_J)
        return pc + (signed_bits(half, 12, 1) << 11 | unsigned_bits(half, 8, 1) << 10 |
                     unsigned_bits(half, 9, 2) << 8 | unsigned_bits(half, 6, 1) << 7 |
                     unsigned_bits(half, 7, 1) << 6 | unsigned_bits(half, 2, 1) << 5 |
                     unsigned_bits(half, 11, 1) << 4 | unsigned_bits(half, 3, 3) << 1);
    if ((half & OPCODE) == C_BEQZ || (half & OPCODE) == C_BNEZ)
        return pc + (signed_bits(half, 12, 1) << 8 | unsigned_bits(half, 5, 2) << 6 |
                     unsigned_bits(half, 2, 1) << 5 | unsigned_bits(half, 10, 2) << 3 |
                     unsigned_bits(half, 3, 2) << 1);
    return 0;
}

/** A far call is `auipc` and `jalr`, whose target counts as the first one's. */
static uint64_t direct_target(const uint8_t *code, size_t size, uint64_t pc)
{
    enum {
        AUIPC = 0x17,
        BRANCH = 0x63,
        JALR = 0x67,
        JAL = 0x6f,
    };
    uint32_t word = (uint32_t)load_word(code, sizeof word, false);
    uint32_t next = (uint32_t)load_word(code + sizeof word, sizeof next, false);
    uint32_t opcode = unsigned_bits(word, 0, 7);
    if (size < sizeof word)
        return compressed_target(word, pc);
    if (opcode == JAL)
        return pc + (signed_bits(word, 31, 1) << 20 | unsigned_bits(word, 12, 8) << 12 |
                     unsigned_bits(word, 20, 1) << 11 | unsigned_bits(word, 21, 10) << 1);
    if (opcode == BRANCH)
        return pc + (signed_bits(word, 31, 1) << 12 | unsigned_bits(word, 7, 1) << 11 |
                     unsigned_bits(word, 25, 6) << 5 | unsigned_bits(word, 8, 4) << 1);
    bool is_far = opcode == AUIPC && unsigned_bits(next, 0, 7) == JALR &&
                  unsigned_bits(next, 15, 5) == unsigned_bits(word, 7, 5);
    return is_far ? pc + (signed_bits(word, 12, 20) << 12) + signed_bits(next, 20, 12) : 0;
}

/** `auipc t3` and `ld t3` from it. */
static uint64_t plt_slot(const uint8_t *code, size_t size, uint64_t pc)
{
    (void)size;
    uint32_t high = (uint32_t)load_word(code, sizeof high, false);
    uint32_t load = (uint32_t)load_word(code + sizeof high, sizeof load, false);
    bool is_entry = unsigned_bits(high, 0, 12) == (RISCV_T3 << 7 | OP_AUIPC) &&
                    unsigned_bits(load, 0, 12) == (RISCV_T3 << 7 | OP_LOAD);
    return is_entry ? pc + (signed_bits(high, 12, 20) << 12) + signed_bits(load, 20, 12) : 0;
}

const struct arch_linking riscv64_linking = {
    .relocations = relocations,
    .arguments = {10, 11, 12, 13, 14, 15, 16, 17},
    .argument_count = ARGUMENT_COUNT,
    .result_register = RISCV_A0,
    .tls_offset_bias = 0x800,
    .add_call_stub = add_call_stub,
    .direct_target = direct_target,
    .plt_slot = plt_slot,
};
