#include "emulated/ports/sparcv9/quad_conversions.h"

#include "emulated/ports/sparcv9/fields.h"

enum {
    OPF_FQTOS = 0xc7,
    OPF_FQTOD = 0xcb,
    OPF_FSTOQ = 0xcd,
    OPF_FDTOQ = 0xce,
};

static uint32_t opf_of(uint32_t word)
{
    return word >> 5 & 0x1ff;
}

bool sparc_converts_quad(uint32_t word)
{
    struct sparc_fields fields = sparc_fields_of(word);
    uint32_t opf = opf_of(word);
    return fields.format == SPARC_FORMAT_ARITHMETIC && fields.op3 == SPARC_OP3_FPOP1 &&
           (opf == OPF_FQTOS || opf == OPF_FQTOD || opf == OPF_FSTOQ || opf == OPF_FDTOQ);
}

/** `value` has its sign in the top bit. Gives the bit to set in it, or 0 if it is no NaN. */
static uint64_t quiet_bit(uint64_t value, unsigned exponent_bits, bool has_lower_bits)
{
    uint64_t infinity = UINT64_MAX << (64 - exponent_bits);
    return (value << 1 | has_lower_bits) > infinity ? UINT64_C(1) << (62 - exponent_bits) : 0;
}

void sparc_quiet_converted_nan(struct unicorn_sparc *cpu, uint32_t word)
{
    uint32_t rd = sparc_fields_of(word).rd;
    // The lowest bit of a wide register's field is the highest of its number.
    uint32_t wide = rd / 2 + rd % 2 * SPARC_DOUBLE_COUNT / 2;
    if (opf_of(word) == OPF_FQTOS) {
        unsigned shift = rd % 2 * 32;
        cpu->fpr[rd / 2] |= quiet_bit(cpu->fpr[rd / 2] << shift >> 32 << 32, 8, false) >> shift;
    } else if (opf_of(word) == OPF_FQTOD) {
        cpu->fpr[wide] |= quiet_bit(cpu->fpr[wide], 11, false);
    } else {
        cpu->fpr[wide & ~1U] |= quiet_bit(cpu->fpr[wide & ~1U], 15, cpu->fpr[wide | 1] != 0);
    }
}
