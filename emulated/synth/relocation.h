/* What an architecture supplies so that hand-written functions can be assembled and linked. */
#pragma once

#include "emulated/arch/arch.h"

enum relocation_base {
    FROM_ZERO,
    FROM_PLACE,
    /** The distance between two pages of 4096 bytes. */
    FROM_PAGE,
    /** Its symbol marks an instruction whose relocation IS_PARTNER. It takes that one's value. */
    FROM_PARTNER,
};

enum relocation_flag {
    /** The value must fit as a signed or an unsigned number, or either. With neither it is cut. */
    FITS_SIGNED = 1,
    FITS_UNSIGNED = 2,
    /** The bits that `shift` drops must be zero. */
    IS_ALIGNED = 4,
    /** A call or jump, which can go by way of a stub. */
    IS_BRANCH = 8,
    /** The low 12 bits will be added as a signed number, so the bits above make up for that. */
    HAS_SIGNED_LOW_PART = 16,
    IS_PARTNER = 32,
    /** The value is added to its one field, or taken from it. Two such make a difference. */
    ADDS = 64,
    SUBTRACTS = 128,
    /** A branch that can lead to code in another mode than its own. */
    CHANGES_MODE = 256,
    /** A branch whose own code is in the second mode. */
    IN_SECOND_MODE = 512,
    /** Its fields only give its addend, and `encode_branch` fills it. */
    HAS_OWN_ENCODING = 1024,
};

struct relocation_kind {
    uint32_t type;
    /** Bytes of the word that it changes. */
    uint32_t size;
    enum relocation_base base;
    /** A set of enum relocation_flag. */
    unsigned flags;
    uint8_t shift;
    /** Where the shifted value goes in the word, lowest bits first. */
    struct {
        uint8_t width;
        uint8_t position;
    } fields[8];
};

struct arch_assembly {
    const char *triple;
    /** For GNU as and for clang. Those not needed are NULL. */
    const char *gnu_options[2];
    const char *clang_options[2];
    /** Directives that come before a text in mode 0, and in the other. May be NULL. */
    const char *preludes[2];
    /** The addend of a branch to the very address of a symbol, in each mode. */
    int64_t branch_addends[2];
    /** Puts `value` in a branch of that mode. False if it does not fit. May be NULL. */
    bool (*encode_branch[2])(uint64_t *bits, uint64_t value);
    /** Ends in one of size 0. */
    const struct relocation_kind *relocations;
};

/** NULL if `type` is not supported. */
const struct relocation_kind *relocation_kind(const struct arch *arch, uint32_t type);

static inline bool is_in_second_mode(const struct relocation_kind *kind)
{
    return kind->flags & IN_SECOND_MODE;
}

static inline bool relocation_reaches(const struct relocation_kind *kind, uint64_t mode)
{
    return !(kind->flags & IS_BRANCH) || kind->flags & CHANGES_MODE ||
           is_in_second_mode(kind) == (mode != 0);
}

/** The addend that `word` itself holds, where a table is of type SHT_REL. */
int64_t relocation_addend(const struct relocation_kind *kind, const struct arch *arch,
                          const uint8_t *word);

/** Makes `word`, which is loaded at `place`, refer to `target`. False if that does not fit. */
bool relocation_apply(const struct relocation_kind *kind, const struct arch *arch, uint8_t *word,
                      uint64_t place, uint64_t target);
