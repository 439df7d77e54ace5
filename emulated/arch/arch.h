/* What the harness must know about one instruction set. docs/porting.md says how to add one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NO_REGISTER = 0xffff,
    /** Every DWARF register number in use is below this. */
    REGISTER_LIMIT = 96,
    CALLEE_SAVED_LIMIT = 28,
    ARCH_LIMIT = 8,
    /** The registers in a register window. */
    WINDOW_SIZE = 16,
};

struct arch_register {
    /** NULL if the number is not in use. */
    const char *name;
    /** A floating-point or vector register, of up to 128 bits. */
    bool is_vector;
    /** No instruction changes it, so it is the same in every frame. */
    bool is_constant;
};

/* For the tables of registers. */
// clang-format off
#define SCALAR(text) {.name = #text}
#define VECTOR_REGISTER(text) {.name = #text, .is_vector = true}
// clang-format on

/** How calls work in a module. In its masks, bit i stands for callee_saved[i]. */
struct convention {
    /** The registers that only other conventions preserve. */
    uint32_t unpreserved;
    /** Those of which it preserves only the low 32 bits. */
    uint32_t half_preserved;
    /** Bytes above a caller's sp that are its callee's to use. */
    uint64_t home_area;
    /** If it preserves more than its architecture's usual one: the same machine, with those too. */
    const struct arch *wider_arch;
};

struct arch {
    const char *name;
    /** Other names that people type, ending in NULL. */
    const char *const *aliases;
    uint16_t elf_machine;
    /** The e_flags of a synthesised module. */
    uint32_t elf_flags;
    /** 0 if it has no `win64`. */
    uint16_t pe_machine;
    bool big_endian;
    /** Of a pointer and of a general register: 4 or 8. */
    uint8_t word_size;
    uint64_t page_size;
    /** The size of every instruction, or 0 if it varies. */
    uint8_t instruction_size;
    bool has_delay_slots;
    /** The bits of a code address that can hold a signature. */
    uint64_t signing_mask;
    /**
     * The bit of a code pointer that chooses a second instruction set, as Thumb's does; else 0.
     * That bit alone is a "mode". No pc or symbol of ours has it.
     */
    uint64_t mode_mask;
    /** How the names begin of the symbols that mark code without that bit, and with it. */
    const char *mode_symbols[2];

    /** Indexed by DWARF number, but see `vector_number_bias`; REGISTER_LIMIT entries. */
    const struct arch_register *registers;
    /**
     * Where DWARF's numbers for vector registers pass REGISTER_LIMIT, ours are lower by this. Only
     * plug-ins and written tables need arch_dwarf_number().
     */
    uint32_t vector_number_bias;
    /** DWARF numbers of the registers whose low 64 bits a call preserves, sp aside. */
    const uint32_t *callee_saved;
    size_t callee_saved_count;
    /**
     * How many keep all 128 bits. Their upper halves, under numbers of our own, end `callee_saved`,
     * and they themselves come just before, in the same order.
     */
    size_t wide_count;
    /** The usual one, which code outside any module is taken to follow. */
    struct convention convention;
    /** The one that an ELF file declares. NULL if there is no choice. */
    const struct convention *(*convention_of)(uint32_t elf_flags);
    uint32_t sp_register;
    uint32_t fp_register;
    /** Where a call leaves its return address; NO_REGISTER if it is pushed. */
    uint32_t link_register;
    /** Where a call may leave it instead, so as to keep the link register; 0 if there is none. */
    uint32_t second_link_register;
    /** The thread pointer, if it is an ordinary register; else NO_REGISTER. */
    uint32_t thread_register;

    /** Added to the stack pointer register to get an address: 2047 on SPARC v9, else 0. */
    uint64_t stack_bias;
    /** Added to a saved return address to get the resume address: 8 on SPARC, else 0. */
    uint64_t return_offset;
    /** From the frame pointer to the frame record: the caller's, and then the return address. */
    int64_t record_offset;
    /** Bytes below the stack pointer that a function may use. */
    uint64_t red_zone;

    const struct arch_decoder *decoder;
    /** For code whose mode is not 0. */
    const struct arch_decoder *second_decoder;
    /** NULL if it has none. */
    const struct arch_register_windows *register_windows;
    /** How Unicorn runs its code. */
    const struct engine_port *port;
    const struct arch_linux *linux_abi;
    /** NULL if its programs get none. */
    const struct arch_vdso *vdso;
    /** How Linux runs its signal handlers. */
    const struct arch_signals *signals;
    /** Where its core files keep registers (core_notes.h); NULL if that is not known. */
    const struct arch_core_notes *core_notes;
    /** How to synthesise its code. */
    const struct arch_frames *frames;
    /** Its traps for `port`, and its snippets for the fuzzer. */
    const struct arch_samples *samples;
    /** How to load its libraries, or NULL. */
    const struct arch_linking *linking;
    /**
     * The same machine under Windows's conventions, or NULL. It builds PE modules, and runs images
     * that have one. Its `callee_saved` begins with ours.
     */
    const struct arch *win64;
};

static inline uint64_t page_align_up(const struct arch *arch, uint64_t address)
{
    return (address + arch->page_size - 1) & -arch->page_size;
}

static inline uint64_t arch_word_mask(const struct arch *arch)
{
    return arch->word_size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;
}

/** The pc that a code pointer leads to: without its signature and its mode. */
static inline uint64_t pc_of_pointer(const struct arch *arch, uint64_t pointer)
{
    return pointer & ~(arch->signing_mask | arch->mode_mask);
}

static inline const struct arch_decoder *arch_decoder_of(const struct arch *arch, uint64_t mode)
{
    return mode ? arch->second_decoder : arch->decoder;
}

/** Bytes that a call pushes. */
static inline uint64_t pushed_by_call(const struct arch *arch)
{
    return arch->link_register == NO_REGISTER ? arch->word_size : 0;
}

/** Of the slot in which a function saves it, or the part of it that a call preserves. */
static inline size_t arch_register_size(const struct arch *arch, uint32_t number)
{
    return arch->registers[number].is_vector ? sizeof(uint64_t) : arch->word_size;
}

static inline uint32_t arch_dwarf_number(const struct arch *arch, uint32_t number)
{
    return arch->registers[number].is_vector ? number + arch->vector_number_bias : number;
}

/** The reverse. NO_REGISTER if there is none. */
uint32_t arch_register_by_dwarf_number(const struct arch *arch, uint64_t number);

/** How many of `callee_saved` are real registers, rather than halves. */
static inline size_t arch_whole_count(const struct arch *arch)
{
    return arch->callee_saved_count - arch->wide_count;
}

/** False for a constant, for the upper half of a register, and for a number that is not in use. */
bool arch_register_varies(const struct arch *arch, uint32_t number);

/** All architectures, in the order that reports use, ending in NULL. */
extern const struct arch *const arches[];

/** Accepts aliases, in any letter case. NULL if unknown. */
const struct arch *arch_by_name(const char *name);
const struct arch *arch_by_elf_machine(uint16_t machine);
const struct arch *arch_by_pe_machine(uint16_t machine);

/** The DWARF number for a name in any letter case, with or without '%'; or NO_REGISTER. */
uint32_t arch_register_by_name(const struct arch *arch, const char *name);
