/* Dynamic relocations and the calling convention, from the Compliance Definition. */
#include "emulated/ports/sparcv9/sparcv9.h"

#include "emulated/arch/linking.h"
#include "emulated/ports/sparcv9/fields.h"
#include "support/bits.h"
#include "support/endian.h"

#include <elf.h>

enum {
    ARGUMENT_COUNT = 6,
    RD_SHIFT = 25,
};

// Each lacks its immediate, and the load its destination too.
static const uint32_t sethi_g1 = 0x03000000;    // sethi 0, %g1
static const uint32_t or_g1 = 0x82106000;       // or %g1, 0, %g1
static const uint32_t shift_g1 = 0x83287000;    // sllx %g1, 0, %g1
static const uint32_t load_via_g1 = 0xc0586000; // ldx [%g1 + 0], %g0
static const uint32_t jump_via_g1 = 0x81c06000; // jmp %g1 + 0
static const uint32_t nop = 0x01000000;

static const struct dynamic_relocation relocations[] = {
    {R_SPARC_GLOB_DAT, DYNAMIC_SYMBOL, false},
    {R_SPARC_JMP_SLOT, DYNAMIC_SYMBOL, true},
    {R_SPARC_RELATIVE, DYNAMIC_RELATIVE, false},
    {R_SPARC_IRELATIVE, DYNAMIC_RESOLVED, false},
    {R_SPARC_JMP_IREL, DYNAMIC_RESOLVED, true},
    {R_SPARC_TLS_TPOFF64, DYNAMIC_THREAD_OFFSET, false},
    {R_SPARC_TLS_DTPMOD64, DYNAMIC_TLS_MODULE, false},
    {R_SPARC_TLS_DTPOFF64, DYNAMIC_TLS_OFFSET, false},
    {0},
};

static void add_call_stub(struct bytes *code)
{
    bytes_add_word(code, 4, sethi_g1 | CALL_TABLE_ADDRESS >> 10);
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++)
        bytes_add_word(code, 4, load_via_g1 | (SPARC_O0 + i) << RD_SHIFT | 8 * (i + 1));
    bytes_add_word(code, 4, load_via_g1 | SPARC_G1 << RD_SHIFT);
    bytes_add_word(code, 4, jump_via_g1);
    bytes_add_word(code, 4, nop);
}

/** The sequence for 44-bit addresses, which every guest address is. */
static void add_jump(struct bytes *code, uint64_t target)
{
    bytes_add_word(code, 4, sethi_g1 | (target >> 22 & 0x3fffff));
    bytes_add_word(code, 4, or_g1 | (target >> 12 & 0x3ff));
    bytes_add_word(code, 4, shift_g1 | 12);
    bytes_add_word(code, 4, jump_via_g1 | (target & 0xfff));
    bytes_add_word(code, 4, nop);
}

static uint64_t direct_target(const uint8_t *code, size_t size, uint64_t pc)
{
    uint32_t word = (uint32_t)load_word(code, size, true);
    struct sparc_fields fields = sparc_fields_of(word);
    if (fields.format == SPARC_FORMAT_CALL)
        return pc + size * signed_bits(word, 0, 30);
    if (fields.format != SPARC_FORMAT_BRANCH)
        return 0;
    if (fields.op2 == SPARC_OP2_BPR)
        return pc + size * (signed_bits(word, 20, 2) << 14 | unsigned_bits(word, 0, 14));
    if (fields.op2 == SPARC_OP2_BICC)
        return pc + size * signed_bits(word, 0, 22);
    return fields.op2 == SPARC_OP2_BPCC ? pc + size * signed_bits(word, 0, 19) : 0;
}

/** The loader rewrites the entry itself. */
static uint64_t plt_slot(const uint8_t *code, size_t size, uint64_t pc)
{
    (void)code;
    (void)size;
    return pc;
}

const struct arch_linking sparcv9_linking = {
    .relocations = relocations,
    .arguments = {SPARC_O0, SPARC_O0 + 1, SPARC_O0 + 2, SPARC_O0 + 3, SPARC_O0 + 4, SPARC_O0 + 5},
    .argument_count = ARGUMENT_COUNT,
    .result_register = SPARC_O0,
    .has_variables_below = true,
    .add_call_stub = add_call_stub,
    .add_jump = add_jump,
    .direct_target = direct_target,
    .plt_slot = plt_slot,
};
