/* Where a Linux core file keeps one architecture's registers. */
#pragma once

#include "emulated/arch/arch.h"

/* What a word of NT_PRSTATUS's registers can be, besides a DWARF register or NO_REGISTER. */
enum {
    CORE_NPC = REGISTER_LIMIT,
    CORE_THREAD_POINTER,
    CORE_STATUS,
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

    /** The status word of a program, and what it has besides in the second mode. */
    uint32_t status;
    uint32_t status_of_mode;
    /** An EI_OSABI that its cores may have, besides Linux's. */
    uint8_t own_os_abi;

    /** The type of a note owned by "LINUX" that takes the place of NT_FPREGSET, or 0. */
    uint32_t vector_note;
    /** Of either; 0 if there is none. */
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

/** Offsets in struct elf_prstatus, and its size. */
struct prstatus_layout {
    size_t signal;
    size_t thread;
    size_t registers;
    size_t size;
};

static inline struct prstatus_layout prstatus_layout_of(const struct arch *arch)
{
    size_t word = arch->word_size;
    // Two sets of signals come before the four ids, and four times of two words each after them.
    size_t thread = 4 * sizeof(uint32_t) + 2 * word;
    size_t registers = thread + 4 * sizeof(uint32_t) + 8 * word;
    // pr_fpvalid ends it, padded to a word.
    return (struct prstatus_layout){3 * sizeof(uint32_t), thread, registers,
                                    registers + word * (arch->core_notes->word_count + 1)};
}
