/* Dynamic relocations and the calling convention, from AAELF64 and AAPCS64. */
#include "emulated/ports/aarch64/aarch64.h"

#include "emulated/arch/linking.h"
#include "emulated/ports/aarch64/pattern.h"
#include "support/alloc.h"
#include "support/bits.h"
#include "support/endian.h"

#include <elf.h>

static const struct dynamic_relocation relocations[] = {
    {R_AARCH64_GLOB_DAT, DYNAMIC_SYMBOL, false},
    {R_AARCH64_JUMP_SLOT, DYNAMIC_SYMBOL, false},
    {R_AARCH64_RELATIVE, DYNAMIC_RELATIVE, false},
    {R_AARCH64_IRELATIVE, DYNAMIC_RESOLVED, false},
    {R_AARCH64_TLS_TPREL, DYNAMIC_THREAD_OFFSET, false},
    {R_AARCH64_TLS_DTPMOD, DYNAMIC_TLS_MODULE, false},
    {R_AARCH64_TLS_DTPREL, DYNAMIC_TLS_OFFSET, false},
    {R_AARCH64_TLSDESC, DYNAMIC_TLS_DESCRIPTOR, false},
    {0},
};

static void add_call_stub(struct bytes *code)
{
    static const uint32_t words[] = {
        0xd2a00010 | CALL_TABLE_ADDRESS >> 16 << 5, // mov x16, #CALL_TABLE_ADDRESS
        0xa9408600,                                 // ldp x0, x1, [x16, #8]
        0xa9418e02,                                 // ldp x2, x3, [x16, #24]
        0xa9429604,                                 // ldp x4, x5, [x16, #40]
        0xa9439e06,                                 // ldp x6, x7, [x16, #56]
        0xf9400210,                                 // ldr x16, [x16]
        0xd61f0200,                                 // br x16
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        bytes_add_word(code, 4, words[i]);
}

static uint64_t direct_target(const uint8_t *code, size_t size, uint64_t pc)
{
    static const struct pattern b_or_bl = {0x7c000000, 0x14000000};
    static const struct pattern b_cond = {0xff000000, 0x54000000};
    static const struct pattern cbz = {0x7e000000, 0x34000000};
    static const struct pattern tbz = {0x7e000000, 0x36000000};
    uint32_t word = (uint32_t)load_word(code, size, false);
    if (matches(word, b_or_bl))
        return pc + size * signed_bits(word, 0, 26);
    if (matches(word, b_cond) || matches(word, cbz))
        return pc + size * signed_bits(word, 5, 19);
    return matches(word, tbz) ? pc + size * signed_bits(word, 5, 14) : 0;
}

/** A veneer or a PLT entry makes an address in x16 and x17, and jumps to it. */
static bool is_veneer(const uint8_t *code, size_t size)
{
    enum {
        LONGEST = 5 * sizeof(uint32_t)
    };
    static const struct pattern jump = {0xffffffdf, 0xd61f0200};
    static const struct pattern steps[] = {
        {0x1f00001e, 0x10000010}, // adr, adrp
        {0xff00001e, 0x58000010}, // ldr, literal
        {0xffc003de, 0xf9400210}, // ldr
        {0xff8003de, 0x91000210}, // add, immediate
        {0xfffeffde, 0x8b100210}, // add
        {0xffffffff, 0xa9bf7bf0}, // stp x16, x30, [sp, #-16]!
    };
    bool fits = true;
    for (size_t at = 0; fits && at < LONGEST && at + sizeof(uint32_t) <= size;
         at += sizeof(uint32_t)) {
        uint32_t word = (uint32_t)load_word(code + at, sizeof word, false);
        if (matches(word, jump))
            return true;
        fits = false;
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            fits |= matches(word, steps[i]);
    }
    return false;
}

/** `adrp x16, slot` and `ldr x17, [x16, :lo12:slot]`, perhaps after `bti c`. */
static uint64_t plt_slot(const uint8_t *code, size_t size, uint64_t pc)
{
    static const struct pattern adrp_x16 = {0x9f00001f, 0x90000010};
    static const struct pattern ldr_x17 = {0xffc003ff, 0xf9400211};
    static const uint32_t bti_c = 0xd503245f;
    size_t at = load_word(code, sizeof bti_c, false) == bti_c ? sizeof bti_c : 0;
    if (at + 2 * sizeof(uint32_t) > size)
        return 0;
    uint32_t page = (uint32_t)load_word(code + at, sizeof page, false);
    uint32_t load = (uint32_t)load_word(code + at + sizeof page, sizeof load, false);
    if (!matches(page, adrp_x16) || !matches(load, ldr_x17))
        return 0;
    uint64_t pages = signed_bits(page, 5, 19) << 2 | unsigned_bits(page, 29, 2);
    return (((pc + at) >> 12) + pages) << 12 | unsigned_bits(load, 10, 12) << 3;
}

const struct arch_linking aarch64_linking = {
    .relocations = relocations,
    .arguments = {0, 1, 2, 3, 4, 5, 6, 7},
    .argument_count = 8,
    .result_register = AARCH64_X0,
    .thread_header_size = 16,
    .add_call_stub = add_call_stub,
    .direct_target = direct_target,
    .plt_slot = plt_slot,
    .is_veneer = is_veneer,
};
