/* A damaged view of one snapshot: what an unwinder sees in place of the real state. */
#pragma once

#include "emulated/truth/snapshot.h"
#include "harness/scenario/edits.h"
#include "tables/dwarf/abi.h"

/** A word of memory, or a register by its DWARF number, and the value it seems to have. */
struct patch {
    uint64_t place;
    uint64_t value;
};

struct span {
    uint64_t start;
    uint64_t size;
};

static inline bool spans_meet(struct span a, struct span b)
{
    return a.size && b.size && (a.start - b.start < b.size || b.start - a.start < a.size);
}

struct damage {
    /** An edit alters two where a signal frame has a copy of the word. */
    struct patch words[2 * EDIT_LIMIT];
    size_t word_count;
    size_t word_size;
    struct patch registers[EDIT_LIMIT];
    size_t register_count;
    bool alters_pc;
    uint64_t pc;

    struct span unreadable[EDIT_LIMIT];
    size_t unreadable_count;
    struct unwind_set withheld;
    /** Of all memory outside modules, only `copy` can be read. */
    bool is_cut;
    struct span copy;

    /** EDIT_NONE, or the edit that makes several walks of one stop. */
    enum edit_kind exhaustive;
    /** Which of those walks this is: the number of reads that succeed first, or the cut. */
    uint64_t variant;
    /** Whole pages are hidden, where the edits asked for less. */
    bool is_widened;
    /** If an exhaustive edit goes page by page, the variant after this one; or 0. */
    uint64_t next_paged_variant;
    /** Bit i is set if edit i found its place here. */
    uint32_t applied;
};

void damage_choose_variant(struct damage *damage, uint64_t variant);

static inline bool damage_alters(const struct damage *damage)
{
    return damage && (damage->word_count || damage->register_count || damage->alters_pc);
}

/** True if some of these bytes are in an altered word. */
static inline bool damage_alters_span(const struct damage *damage, struct span span)
{
    for (size_t i = 0; i < damage->word_count; i++)
        if (spans_meet((struct span){damage->words[i].place, damage->word_size}, span))
            return true;
    return false;
}

/** The part of `span` around `address` that no read can tell from undamaged. It may be empty. */
struct span damage_intact_part(const struct damage *damage, struct span span, uint64_t address);

/* In these `damage` may be NULL. */

/** True if some edit sets a word or a register to this value. */
bool damage_supplies(const struct damage *damage, uint64_t value);

bool damage_read(const struct damage *damage, const struct snapshot *snapshot, uint64_t address,
                 void *buffer, size_t size);
/** As snapshot_window(). A window that is not spilled is altered along with its save area. */
bool damage_window(const struct damage *damage, const struct snapshot *snapshot, uint64_t sp,
                   uint64_t window[WINDOW_SIZE]);
/** False if the register is withheld, or does not exist. */
bool damage_register(const struct damage *damage, const struct snapshot *snapshot, uint32_t number,
                     struct register_value *value);

/** The length that the cut must have for this read to succeed, or 0 if no length would do. */
uint64_t damage_cut_needed(const struct damage *damage, const struct snapshot *snapshot,
                           uint64_t address, size_t size);
