#include "emulated/synth/relocation.h"

#include "emulated/synth/frames.h"
#include "support/endian.h"

enum {
    PAGE_BITS = 12,
    LOW_PART_SIGN = 1 << 11,
    WORD_BITS = 64,
};

const struct relocation_kind *relocation_kind(const struct arch *arch, uint32_t type)
{
    for (const struct relocation_kind *kind = arch->frames->assembly->relocations; kind->size;
         kind++)
        if (kind->type == type)
            return kind;
    return NULL;
}

static uint64_t low_bits(unsigned count)
{
    return count < WORD_BITS ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static bool fits(const struct relocation_kind *kind, uint64_t value)
{
    unsigned width = kind->shift;
    for (size_t i = 0; i < COUNT_OF(kind->fields); i++)
        width += kind->fields[i].width;
    uint64_t mask = low_bits(width);
    if (kind->flags & IS_ALIGNED && value & low_bits(kind->shift))
        return false;
    return !(kind->flags & (FITS_SIGNED | FITS_UNSIGNED)) ||
           (kind->flags & FITS_UNSIGNED && value <= mask) ||
           (kind->flags & FITS_SIGNED && value + mask / 2 + 1 <= mask);
}

int64_t relocation_addend(const struct relocation_kind *kind, const struct arch *arch,
                          const uint8_t *word)
{
    uint64_t bits = load_word(word, kind->size, arch->big_endian);
    uint64_t value = 0;
    // The two halves of an address both hold the low bits of the addend.
    unsigned used = kind->flags & IS_BRANCH ? kind->shift : 0;
    for (size_t i = 0; i < COUNT_OF(kind->fields) && kind->fields[i].width; i++) {
        value |= (bits >> kind->fields[i].position & low_bits(kind->fields[i].width)) << used;
        used += kind->fields[i].width;
    }
    uint64_t sign = used ? UINT64_C(1) << (used - 1) : 0;
    return (int64_t)((value ^ sign) - sign);
}

bool relocation_apply(const struct relocation_kind *kind, const struct arch *arch, uint8_t *word,
                      uint64_t place, uint64_t target)
{
    uint64_t value = kind->base == FROM_ZERO ? target : target - place;
    if (kind->base == FROM_PAGE)
        value = (target & ~low_bits(PAGE_BITS)) - (place & ~low_bits(PAGE_BITS));
    if (kind->flags & HAS_SIGNED_LOW_PART)
        value += 2 * (value & LOW_PART_SIGN);
    if (!fits(kind, value))
        return false;
    uint64_t bits = load_word(word, kind->size, arch->big_endian);
    if (kind->flags & (ADDS | SUBTRACTS))
        value = kind->flags & ADDS ? bits + value : bits - value;
    unsigned used = kind->shift;
    bool has_fields = !(kind->flags & HAS_OWN_ENCODING);
    if (!has_fields &&
        !arch->frames->assembly->encode_branch[is_in_second_mode(kind)](&bits, value))
        return false;
    for (size_t i = 0; has_fields && i < COUNT_OF(kind->fields) && kind->fields[i].width; i++) {
        uint64_t mask = low_bits(kind->fields[i].width);
        bits &= ~(mask << kind->fields[i].position);
        bits |= (value >> used & mask) << kind->fields[i].position;
        used += kind->fields[i].width;
    }
    store_word(word, kind->size, arch->big_endian, bits);
    return true;
}
