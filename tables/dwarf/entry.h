/* The headers of CIEs and FDEs, in .eh_frame and .debug_frame. */
#pragma once

#include "tables/dwarf/cfi.h"
#include "tables/dwarf/cursor.h"

/** One section, and what is needed to read it. */
struct dwarf_source {
    const struct unwind_abi *abi;
    const struct cfi_sections *module;
    const struct cfi_section *section;
    bool is_eh_frame;
};

struct dwarf_cie {
    uint64_t code_alignment;
    uint64_t data_alignment;
    uint8_t return_column;
    uint8_t address_size;
    uint8_t segment_size;
    uint8_t pointer_encoding;
    bool has_augmentation_data;
    bool signal_frame;
    struct dwarf_cursor instructions;
};

struct dwarf_fde {
    struct dwarf_cie cie;
    struct cfi_range function;
    struct dwarf_cursor instructions;
};

enum dwarf_entry {
    DWARF_ENTRY_FDE,
    /** A CIE, a terminator, or an FDE that covers no code. */
    DWARF_ENTRY_OTHER,
    DWARF_ENTRY_MALFORMED,
};

/** Reads the entry at `*offset`, and moves that to the next entry or the end of the section. */
enum dwarf_entry dwarf_read_entry(const struct dwarf_source *source, size_t *offset,
                                  struct dwarf_fde *fde);

/** Reads a pointer in a DW_EH_PE encoding, without adding its base. */
uint64_t dwarf_read_encoded(struct dwarf_cursor *cursor, uint8_t encoding, size_t address_size);

/** Reads a code address in the CIE's encoding, and gives it as the guest has it. Null stays 0. */
uint64_t dwarf_read_address(const struct dwarf_source *source, const struct dwarf_fde *fde,
                            struct dwarf_cursor *cursor);
