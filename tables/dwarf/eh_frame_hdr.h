/* .eh_frame_hdr: where .eh_frame is, and the table in which unwinders search for an FDE. */
#pragma once

#include "support/alloc.h"
#include "tables/dwarf/cfi.h"

struct search_table_entry {
    uint64_t code;
    uint64_t fde;
    /** The highest `code` up to this entry, and the lowest from it on. */
    uint64_t highest_so_far;
    uint64_t lowest_to_come;
};

/** Addresses are the guest's. Free `entries.items`. */
struct eh_frame_hdr {
    uint64_t eh_frame;
    /** Without any, unwinders read through .eh_frame. */
    VECTOR(struct search_table_entry) entries;
};

/** Returns false if it cannot be read, as when it is too short for its count. */
bool eh_frame_hdr_read(struct eh_frame_hdr *header, struct cfi_section section, bool big_endian,
                       size_t word_size);

/**
 * Gives the entry at which a binary search for `pc` ends, or NULL if all lie above it. Returns
 * false if they are so out of order that this depends on which entries the search looks at.
 */
bool eh_frame_hdr_search(const struct eh_frame_hdr *header, uint64_t pc,
                         const struct search_table_entry **entry);

/**
 * For a file with no section headers: the .eh_frame that `section` leads to, which lies in
 * `segment`. It is empty if there is none.
 */
struct cfi_section eh_frame_hdr_target(struct cfi_section section, struct cfi_section segment,
                                       bool big_endian, size_t word_size);
