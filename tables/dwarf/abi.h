/* What applying an unwind rule must know about an architecture, and the frames it is applied to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /** Frames hold the registers whose DWARF numbers are below this. */
    UNWIND_REGISTER_LIMIT = 96,
    /** From here on, they are vector registers on every architecture. */
    UNWIND_FIRST_VECTOR = 64,
    UNWIND_NO_REGISTER = 0xffff,
    /** Of the widest word, and of a vector register's part that is kept. */
    UNWIND_WORD_SIZE = 8,
};

/** A set of DWARF register numbers, each below 128. */
struct unwind_set {
    uint64_t words[2];
};

/** The bits `first` to `last` of one word of a set. */
#define UNWIND_BITS(first, last) ((UINT64_C(2) << (last) % 64) - (UINT64_C(1) << (first) % 64))

static inline bool unwind_set_has(const struct unwind_set *set, uint32_t number)
{
    return set->words[number / 64] >> (number % 64) & 1;
}

static inline void unwind_set_add(struct unwind_set *set, uint32_t number)
{
    set->words[number / 64] |= UINT64_C(1) << (number % 64);
}

static inline void unwind_set_remove(struct unwind_set *set, uint32_t number)
{
    set->words[number / 64] &= ~(UINT64_C(1) << (number % 64));
}

/** Takes the lowest number out of the set. Returns false if it is empty. */
static inline bool unwind_set_take(struct unwind_set *set, uint32_t *number)
{
    for (uint32_t i = 0; i < 2; i++) {
        if (set->words[i]) {
            *number = 64 * i + (uint32_t)__builtin_ctzll(set->words[i]);
            set->words[i] &= set->words[i] - 1;
            return true;
        }
    }
    return false;
}

/** Whose additions to DWARF a table may use. They give the same numbers different meanings. */
enum unwind_extensions {
    UNWIND_NO_EXTENSIONS,
    UNWIND_SPARC_EXTENSIONS,
    /** "DWARF for the Arm 64-bit Architecture" (aadwarf64). */
    UNWIND_AARCH64_EXTENSIONS,
    /** "DWARF for the Arm Architecture" (aadwarf32). */
    UNWIND_ARM_EXTENSIONS,
};

struct unwind_abi {
    const char *name;
    /** The bit of a return address that chooses an instruction set, and is no part of the pc. */
    uint64_t mode_mask;
    /** Where DWARF's numbers for vector registers are too high for a frame, theirs are lower by
     * this. */
    uint32_t vector_number_bias;
    uint32_t sp_register;
    /** The number by which expressions read the pc, or UNWIND_NO_REGISTER. */
    uint32_t pc_register;
    /** The pseudo-register that says "the return address is signed", or UNWIND_NO_REGISTER. */
    uint32_t sign_state_register;
    /** The CFA is a true address, so the caller's sp register is the CFA less this. */
    uint64_t stack_bias;
    /** Added to a saved return address to get the resume address. */
    uint64_t return_offset;
    /** The registers that keep their value where a row has no rule for them. */
    struct unwind_set preserved;
    enum unwind_extensions extensions;
    bool big_endian;
    uint8_t word_size;
};

static inline uint64_t unwind_word_mask(const struct unwind_abi *abi)
{
    return UINT64_MAX >> (64 - 8 * abi->word_size);
}

static inline size_t unwind_register_size(const struct unwind_abi *abi, uint32_t number)
{
    return number >= UNWIND_FIRST_VECTOR ? UNWIND_WORD_SIZE : abi->word_size;
}

/** From a register's number in a frame to DWARF's, and back. */
static inline uint32_t unwind_dwarf_number(const struct unwind_abi *abi, uint32_t number)
{
    return number >= UNWIND_FIRST_VECTOR ? number + abi->vector_number_bias : number;
}

static inline uint32_t unwind_own_number(const struct unwind_abi *abi, uint32_t dwarf_number)
{
    return dwarf_number >= UNWIND_REGISTER_LIMIT ? dwarf_number - abi->vector_number_bias
                                                 : dwarf_number;
}

/** For an architecture whose tables have a convention of their own. NULL for any other. */
const struct unwind_abi *unwind_abi_find(const char *arch);

/** All that must be known of any other. */
struct unwind_facts {
    const char *arch;
    bool big_endian;
    uint32_t sp_register;
    /** Or UNWIND_NO_REGISTER. */
    uint32_t link_register;
    const uint32_t *callee_saved;
    size_t callee_saved_count;
    size_t word_size;
};

/** For any architecture. */
struct unwind_abi unwind_abi_of(struct unwind_facts facts);

struct unwind_frame {
    /** Exact if `interrupted`, else the resume address. It has no signature bits. */
    uint64_t pc;
    /** True in frame 0 and in a frame that a signal interrupted. */
    bool interrupted;
    /** The bits of a return address that may hold a signature. Callers inherit it. */
    uint64_t signing_mask;
    struct unwind_set known;
    /** By DWARF number, meaningful only if known. The sp is here, raw. Wide ones: the low half. */
    uint64_t registers[UNWIND_REGISTER_LIMIT];
};

static inline void unwind_frame_set(struct unwind_frame *frame, uint32_t number, uint64_t value)
{
    frame->registers[number] = value;
    unwind_set_add(&frame->known, number);
}

/** The pc whose rules apply to the frame. */
static inline uint64_t unwind_lookup_pc(const struct unwind_frame *frame)
{
    // A call that never returns may be its function's last instruction, so look up
    // the byte before the resume address. An interrupted pc is already exact.
    return frame->interrupted ? frame->pc : frame->pc - 1;
}
