/*
 * Windows x64 unwind data, named after the assembler's directives. As there, a code follows the
 * instruction that causes it, so `at` is the address past that. Registers are the processor's
 * numbers. Callers keep to the format's limits, which are named here.
 */
#pragma once

#include "emulated/synth/program.h"
#include "support/alloc.h"
#include "support/bytes.h"

enum {
    SEH_PROLOG_LIMIT = 255,
    SEH_SLOT_LIMIT = 255,
    SEH_CHAIN_LIMIT = 32,
    SEH_FRAME_OFFSET_UNIT = 16,
    SEH_FRAME_OFFSET_LIMIT = 240,
    SEH_VECTOR_SIZE = 16,
    /** From the start of an epilog that version 2 lists to the end of its entry. */
    SEH_EPILOG_DISTANCE_LIMIT = 0xfff,
};

/** For an entry that ends with its function. */
#define SEH_NO_LIMIT UINT64_MAX
#define SEH_NO_ENTRY SIZE_MAX

enum seh_operation {
    UWOP_PUSH_NONVOL = 0,
    UWOP_ALLOC_LARGE = 1,
    UWOP_ALLOC_SMALL = 2,
    UWOP_SET_FPREG = 3,
    UWOP_SAVE_NONVOL = 4,
    UWOP_SAVE_NONVOL_FAR = 5,
    UWOP_EPILOG = 6,
    UWOP_SAVE_XMM128 = 8,
    UWOP_SAVE_XMM128_FAR = 9,
    UWOP_PUSH_MACHFRAME = 10,
};

/** The first slot of a code. */
static inline uint16_t seh_code(uint64_t offset, enum seh_operation operation, uint64_t detail)
{
    return (uint16_t)((offset & UINT8_MAX) | (uint32_t)operation << 8 | detail << 12);
}

/** One RUNTIME_FUNCTION with its UNWIND_INFO. It also ends where another begins. */
struct seh_entry {
    uint64_t begin;
    uint64_t end;
    /** Indices: the entry that it is chained to, and the one with the prolog. Itself if none. */
    size_t parent;
    size_t primary;
    /** In the order of the prolog, but the slots of each code are back to front. */
    size_t first_slot;
    size_t slot_count;
    uint8_t prolog_size;
    uint8_t frame_register;
    uint8_t frame_offset;
    /** A set of enum win64_word, which a chained entry inherits. */
    uint64_t dialect;
    /** It has no UNWIND_INFO, and stands for the entry before it. */
    bool is_indirect;
    /** These two are read from the primary entry. */
    bool is_version_2;
    /** The prolog counts as done from the first byte. */
    bool has_only_body;
    /** Version 2: its part of the list of epilogs, and how long each is. */
    size_t first_epilog;
    size_t epilog_count;
    uint8_t epilog_size;
    /** A set of PE_UNWIND_EHANDLER and PE_UNWIND_UHANDLER. */
    uint8_t handler_flags;
    uint64_t handler;
    /** If set, all of its UNWIND_INFO. */
    const struct variant *given;
};

struct seh_slot {
    uint16_t bits;
    /** It is the first of its code, so its low byte is an offset in the prolog. */
    bool is_first;
};

/** Zero is valid. */
struct seh {
    VECTOR(struct seh_entry) entries;
    VECTOR(struct seh_slot) slots;
    /** Where their pops begin. */
    VECTOR(uint64_t) epilogs;
};

void seh_deinit(struct seh *seh);

/** The newest entry, which the calls below add to. */
static inline struct seh_entry *seh_current(const struct seh *seh)
{
    return &seh->entries.items[seh->entries.count - 1];
}

/** The index of the newest entry that can be a parent, unless that begins before `start`. */
size_t seh_entry_since(const struct seh *seh, uint64_t start);

/** These begin an entry, which ends at `limit` at the latest. */
void seh_proc(struct seh *seh, uint64_t at, uint64_t limit);
void seh_chain(struct seh *seh, size_t parent, uint64_t at, uint64_t limit);
/** Begins one that stands for the current entry, which is not empty. */
void seh_indirect(struct seh *seh, uint64_t at);
/** Ends all entries of the current function that reach `at`. */
void seh_endproc(struct seh *seh, uint64_t at);

void seh_pushreg(struct seh *seh, uint64_t at, uint32_t reg);
void seh_pushflags(struct seh *seh, uint64_t at);
void seh_stackalloc(struct seh *seh, uint64_t at, uint32_t size);
void seh_setframe(struct seh *seh, uint64_t at, uint32_t reg, uint32_t offset);
void seh_savereg(struct seh *seh, uint64_t at, uint32_t reg, uint32_t offset);
void seh_savexmm(struct seh *seh, uint64_t at, uint32_t reg, uint32_t offset);
void seh_pushframe(struct seh *seh, uint64_t at, bool has_error_code);
void seh_endprologue(struct seh *seh, uint64_t at);
/** Version 2: lists an epilog, whose return or jump begins at `ending`. */
void seh_epilog(struct seh *seh, uint64_t first_pop, uint64_t ending);
