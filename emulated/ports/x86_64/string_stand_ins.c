/*
 * SSE4.2's four string comparisons. Unicorn takes long lengths for short ones, which can crash it,
 * and misses some matches at the end of a string.
 */
#include "emulated/ports/x86_64/stand_ins.h"

#include "emulated/ports/x86_64/x86_64.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    /* In the opcode. */
    GIVES_INDEX = 1,
    ENDS_AT_ZERO = 2,

    /* In the immediate. */
    HAS_WORDS = 0x01,
    IS_SIGNED = 0x02,
    MODE = 0x0c,
    MODE_ANY = 0x00,
    MODE_RANGES = 0x04,
    MODE_EACH = 0x08,
    INVERTS = 0x10,
    INVERTS_ONLY_VALID = 0x20,
    /** The last index rather than the first; a mask of elements rather than of bits. */
    OTHER_OUTPUT = 0x40,
};

struct string {
    int64_t elements[XMM_SIZE];
    size_t length;
};

static struct string read_string(const struct operands *operands, const uint8_t *bytes,
                                 uint32_t length_register)
{
    size_t width = operands->immediate & HAS_WORDS ? 2 : 1;
    size_t count = XMM_SIZE / width;
    struct string string = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t element = load_word(bytes + i * width, width, false);
        string.elements[i] =
            (int64_t)(operands->immediate & IS_SIGNED ? sign_extend(element, 8 * width) : element);
    }
    if (operands->opcode & ENDS_AT_ZERO) {
        while (string.length < count && string.elements[string.length])
            string.length++;
        return string;
    }
    uint64_t length = sign_extend(engine_register(operands->engine, length_register),
                                  operands->size == 8 ? 64 : 32);
    length = (int64_t)length < 0 ? -length : length;
    string.length = length < count ? length : count;
    return string;
}

static bool matches_at(const struct string *pattern, const struct string *text, size_t at,
                       size_t count, unsigned mode)
{
    int64_t element = text->elements[at];
    bool is_valid = at < text->length;
    switch (mode) {
    case MODE_ANY:
        for (size_t i = 0; is_valid && i < pattern->length; i++)
            if (pattern->elements[i] == element)
                return true;
        return false;
    case MODE_RANGES:
        for (size_t i = 0; is_valid && i + 1 < pattern->length; i += 2)
            if (pattern->elements[i] <= element && element <= pattern->elements[i + 1])
                return true;
        return false;
    case MODE_EACH:
        return is_valid == (at < pattern->length) &&
               (!is_valid || pattern->elements[at] == element);
    default:
        for (size_t i = 0; i < pattern->length && at + i < count; i++)
            if (at + i >= text->length || pattern->elements[i] != text->elements[at + i])
                return false;
        return true;
    }
}

static void give_matches(const struct operands *operands, uint32_t matches, size_t count)
{
    bool is_other = operands->immediate & OTHER_OUTPUT;
    if (operands->opcode & GIVES_INDEX) {
        int index = !matches   ? (int)count
                    : is_other ? 31 - __builtin_clz(matches)
                               : __builtin_ctz(matches);
        engine_set_register(operands->engine, X86_64_RCX, (uint64_t)index);
        return;
    }
    uint8_t mask[XMM_SIZE] = {(uint8_t)matches, (uint8_t)(matches >> 8)};
    for (size_t i = 0; is_other && i < XMM_SIZE; i++)
        mask[i] = matches >> (i * count / XMM_SIZE) & 1 ? UINT8_MAX : 0;
    engine_copy_in(operands->engine, UC_X86_REG_XMM0, mask, sizeof mask);
}

void run_string_compare(const struct operands *operands)
{
    uint8_t bytes[XMM_SIZE];
    engine_copy_out(operands->engine, UC_X86_REG_XMM0 + (int)operands->reg, bytes, sizeof bytes);
    struct string pattern = read_string(operands, bytes, X86_64_RAX);
    if (!operands_load_vector(operands, bytes, sizeof bytes))
        return;
    struct string text = read_string(operands, bytes, X86_64_RDX);

    uint8_t control = operands->immediate;
    size_t count = control & HAS_WORDS ? XMM_SIZE / 2 : XMM_SIZE;
    uint32_t matches = 0;
    for (size_t at = 0; at < count; at++)
        matches |= (uint32_t)matches_at(&pattern, &text, at, count, control & MODE) << at;
    if (control & INVERTS)
        matches ^= (1U << (control & INVERTS_ONLY_VALID ? text.length : count)) - 1;
    give_matches(operands, matches, count);
    set_status_flags(operands->engine, (matches ? FLAG_CARRY : 0) |
                                           (text.length < count ? FLAG_ZERO : 0) |
                                           (pattern.length < count ? FLAG_SIGN : 0) |
                                           (matches & 1 ? FLAG_OVERFLOW : 0));
}
