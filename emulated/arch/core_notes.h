/* Where a Linux core file keeps one architecture's registers. */
#pragma once

#include "emulated/arch/arch.h"

/* What a word of NT_PRSTATUS's registers can be, besides a DWARF register or NO_REGISTER. */
enum {
    CORE_NPC = REGISTER_LIMIT,
    CORE_THREAD_POINTER,
};

/* The parts of struct elf_prstatus that are the same on every 64-bit architecture. */
enum {
    PRSTATUS_SIGNAL_OFFSET = 12,
    PRSTATUS_THREAD_OFFSET = 32,
    PRSTATUS_REGISTERS_OFFSET = 112,
    /** pr_fpvalid and its padding follow the registers. */
    PRSTATUS_TAIL_SIZE = 8,
};

/* The kernel's struct user_sve_header. With no flags, a copy of NT_FPREGSET follows it. */
enum {
    VECTOR_LENGTH_OFFSET = 8,
    VECTOR_LENGTH_HEADER_SIZE = 16,
};

/** Matches an instruction's first four bytes. A list of them ends with a zero mask. */
struct opcode {
    uint32_t mask;
    uint32_t value;
};

struct arch_core_notes {
    /** The meaning of each word of elf_gregset_t. */
    const uint32_t *words;
    size_t word_count;
    /** The index of the pc, which may be a DWARF register too. */
    size_t pc_word;

    /** Of NT_FPREGSET; 0 if there is none. */
    uint32_t vector_note_size;
    /** The vector registers in it, in order and `vector_size` bytes each. */
    uint32_t first_vector;
    uint32_t vector_count;
    uint32_t vector_offset;
    uint32_t vector_size;

    /** The types of notes owned by "LINUX", or 0. One begins with the thread pointer. */
    uint32_t thread_pointer_note;
    /** The second has the signing mask twice: for data, and for code. */
    uint32_t signing_mask_note;
    /** The third gives the length of scalable vectors, which this register counts in words. */
    uint32_t vector_length_note;
    uint32_t vector_length_register;
    /** For AT_HWCAP. gdb looks for the signing mask only if this says that there is one. */
    uint64_t capabilities;
    /** gdb reads the registers only from a copy in the note that OpenBSD uses. */
    bool needs_openbsd_note;

    /** How compiled code makes and takes down a frame record. NULL if there are no such records. */
    const struct opcode *sets_frame_pointer;
    const struct opcode *restores_frame_pointer;
};

static inline size_t prstatus_size(const struct arch_core_notes *notes)
{
    return PRSTATUS_REGISTERS_OFFSET + sizeof(uint64_t) * notes->word_count + PRSTATUS_TAIL_SIZE;
}
