/* The calling convention, and the code that linkers write, from AAELF32 and AAPCS32. */
#include "emulated/ports/arm/arm.h"

#include "emulated/arch/linking.h"
#include "support/alloc.h"
#include "support/bits.h"
#include "support/endian.h"

/** Of an ARM instruction; or of a Thumb one, with its first half low. */
struct pattern {
    uint32_t mask;
    uint32_t value;
};

static bool matches(uint32_t word, struct pattern pattern)
{
    return (word & pattern.mask) == pattern.value;
}

static uint64_t arm_target(uint32_t word, uint64_t pc)
{
    static const struct pattern branch = {0x0e000000, 0x0a000000};
    bool is_blx = word >> 28 == 0xf;
    return matches(word, branch) ? pc + 8 + 4 * signed_bits(word, 0, 24) +
                                       (is_blx ? 2 * unsigned_bits(word, 24, 1) : 0)
                                 : 0;
}

static uint64_t short_thumb_target(uint32_t half, uint64_t pc)
{
    if (half >> 12 == 0xd && unsigned_bits(half, 9, 3) != 7)
        return pc + 4 + 2 * signed_bits(half, 0, 8);
    if (matches(half, (struct pattern){0xf500, 0xb100})) // cbz, cbnz
        return pc + 4 + (unsigned_bits(half, 9, 1) << 6 | unsigned_bits(half, 3, 5) << 1);
    return half >> 11 == 0x1c ? pc + 4 + 2 * signed_bits(half, 0, 11) : 0;
}

static uint64_t wide_thumb_target(uint32_t word, uint64_t pc)
{
    static const struct pattern branch = {0x8000f800, 0x8000f000};
    bool links = unsigned_bits(word, 30, 1);
    bool stays_thumb = unsigned_bits(word, 28, 1);
    uint32_t sign = unsigned_bits(word, 10, 1);
    uint32_t j1 = unsigned_bits(word, 29, 1);
    uint32_t j2 = unsigned_bits(word, 27, 1);
    uint32_t low = unsigned_bits(word, 16, 11);
    if (!matches(word, branch))
        return 0;
    if (!links && !stays_thumb) {
        uint32_t halves = sign << 19 | j2 << 18 | j1 << 17 | unsigned_bits(word, 0, 6) << 11 | low;
        return unsigned_bits(word, 7, 3) == 7 ? 0 : pc + 4 + 2 * signed_bits(halves, 0, 20);
    }
    uint32_t halves = sign << 23 | (j1 ^ sign ^ 1) << 22 | (j2 ^ sign ^ 1) << 21 |
                      unsigned_bits(word, 0, 10) << 11 | low;
    return (stays_thumb ? pc : pc & ~3UL) + 4 + 2 * signed_bits(halves, 0, 24);
}

static uint64_t direct_target(const uint8_t *code, size_t size, uint64_t pc)
{
    uint32_t word = (uint32_t)load_word(code, size, false);
    return (uint32_t)(!(pc & ARM_THUMB) ? arm_target(word, pc)
                      : size == 2       ? short_thumb_target(word, pc - ARM_THUMB)
                                        : wide_thumb_target(word, pc - ARM_THUMB));
}

/** A veneer makes an address in ip, or loads the one that follows it, and jumps there. */
static bool is_veneer(const uint8_t *code, size_t size)
{
    enum {
        LONGEST = 4 * sizeof(uint32_t)
    };
    static const struct {
        struct pattern pattern;
        uint8_t size;
        bool is_last;
    } steps[] = {
        {{0xff7ffffb, 0xe51ff000}, 4, true},  // ldr pc, [pc, #-4]
        {{0xffffffff, 0xe12fff1c}, 4, true},  // bx ip
        {{0xfffcfffc, 0xe08cf00c}, 4, true},  // add pc, ip, pc
        {{0xfffffff0, 0xe59fc000}, 4, false}, // ldr ip, [pc, #4]
        {{0xfffcfffc, 0xe08cc00c}, 4, false}, // add ip, ip, pc
        {{0xffb0f000, 0xe300c000}, 4, false}, // movw, movt
        {{0xffffff7f, 0xf000f85f}, 4, true},  // ldr.w pc, [pc]
        {{0x8f00fb70, 0x0c00f240}, 4, false}, // movw, movt
        {{0xffff, 0x4778}, 2, true},          // bx pc
        {{0xffff, 0x4760}, 2, true},          // bx ip
        {{0xffff, 0x44fc}, 2, false},         // add ip, pc
    };
    for (size_t at = 0; at < LONGEST && at + sizeof(uint32_t) <= size;) {
        uint32_t word = (uint32_t)load_word(code + at, sizeof word, false);
        size_t i = 0;
        while (i < COUNT_OF(steps) && !matches(word, steps[i].pattern))
            i++;
        if (i == COUNT_OF(steps) || steps[i].is_last)
            return i < COUNT_OF(steps);
        at += steps[i].size;
    }
    return false;
}

/** `add ip, pc, #high`, more additions to ip, and `ldr pc, [ip, #low]!`. */
static uint64_t plt_slot(const uint8_t *code, size_t size, uint64_t pc)
{
    enum {
        THUMB_BX_PC = 0x4778
    };
    if (load_word(code, sizeof(uint16_t), false) == THUMB_BX_PC) {
        code += sizeof(uint32_t);
        size -= sizeof(uint32_t);
        pc += sizeof(uint32_t);
    }
    static const struct pattern add_to_pc = {0xfffff000, 0xe28fc000};
    static const struct pattern add_to_ip = {0xfffff000, 0xe28cc000};
    static const struct pattern load_pc = {0xfffff000, 0xe5bcf000};
    uint32_t slot = (uint32_t)pc + 8;
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t word = (uint32_t)load_word(code + at, sizeof word, false);
        if (at > 0 && matches(word, load_pc))
            return slot + unsigned_bits(word, 0, 12);
        if (!matches(word, at == 0 ? add_to_pc : add_to_ip))
            break;
        uint64_t twice = unsigned_bits(word, 0, 8) * (UINT64_C(1) << 32 | 1);
        slot += (uint32_t)(twice >> 2 * unsigned_bits(word, 8, 4));
    }
    return 0;
}

const struct arch_linking arm_linking = {
    .relocations = (const struct dynamic_relocation[]){{0}},
    .arguments = {0, 1, 2, 3},
    .argument_count = 4,
    .result_register = ARM_R0,
    .thread_header_size = 8,
    .direct_target = direct_target,
    .plt_slot = plt_slot,
    .is_veneer = is_veneer,
};
