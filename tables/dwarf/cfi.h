/* DWARF call frame information: finding the rules at a pc. Safe on any bytes. */
#pragma once

#include "tables/dwarf/abi.h"

#include <stddef.h>

enum {
    /** Rules for columns from this one up are read and dropped. */
    CFI_COLUMN_LIMIT = 128,
    /** A SPARC window, %l0 to %i7. */
    CFI_WINDOW_FIRST = 16,
    CFI_WINDOW_COUNT = 16,
};

enum cfi_rule_kind {
    /** The row says nothing, so the ABI decides. */
    CFI_RULE_NONE,
    CFI_RULE_UNDEFINED,
    CFI_RULE_SAME_VALUE,
    /** Saved at CFA + offset. */
    CFI_RULE_OFFSET,
    /** The same, unless the register window is yet to be spilled. */
    CFI_RULE_WINDOW,
    /** The value is CFA + offset. */
    CFI_RULE_VAL_OFFSET,
    /** The value is that of register `base`, plus offset (which only the CFA's rule has). */
    CFI_RULE_REGISTER,
    /** Saved at the address that the expression gives. */
    CFI_RULE_EXPRESSION,
    CFI_RULE_VAL_EXPRESSION,
};

struct cfi_rule {
    /** A cfi_rule_kind. */
    uint8_t kind;
    /** The register that the rule recovers. */
    uint8_t column;
    uint16_t base;
    uint32_t expression_size;
    union {
        int64_t offset;
        const uint8_t *expression;
    };
};

/** Guest addresses; `end` is exclusive. */
struct cfi_range {
    uint64_t start;
    uint64_t end;
};

/** The rules at one pc. */
struct cfi_row {
    const struct unwind_abi *abi;
    uint64_t load_bias;
    /** What the FDE covers. */
    struct cfi_range function;
    /** The frame is a signal trampoline's, so its caller was interrupted. */
    bool signal_frame;
    bool return_address_signed;
    /** No table gave it: it is what the ABI says of a function that has none. */
    bool is_implied;
    uint8_t return_column;
    /** Bit N stands for a CFI_RULE_WINDOW for register CFI_WINDOW_FIRST + N. */
    uint16_t window;
    /** CFI_RULE_REGISTER, CFI_RULE_VAL_EXPRESSION, or CFI_RULE_NONE in a faulty table. */
    struct cfi_rule cfa;
    /** Those of the other columns that have a rule, in order. */
    const struct cfi_rule *rules;
    size_t rule_count;
};

/** Gives one column's rule, whose kind may be CFI_RULE_NONE. */
static inline struct cfi_rule cfi_row_rule(const struct cfi_row *row, uint32_t column)
{
    // From the end, since the column that is asked for most is the return address's.
    for (size_t i = row->rule_count; i > 0 && row->rules[i - 1].column >= column; i--) {
        if (row->rules[i - 1].column == column)
            return row->rules[i - 1];
    }
    struct cfi_rule rule = {.kind = CFI_RULE_NONE, .column = (uint8_t)column};
    uint32_t place = column - CFI_WINDOW_FIRST;
    if (place < CFI_WINDOW_COUNT && (row->window >> place & 1)) {
        rule.kind = CFI_RULE_WINDOW;
        rule.offset = (int64_t)place * UNWIND_WORD_SIZE;
    }
    return rule;
}

struct cfi_section {
    const uint8_t *bytes;
    /** 0 if the module has no such section. */
    size_t size;
    /** In the guest, with the load bias added. Not needed for .debug_frame. */
    uint64_t address;
};

/** One module's tables, as they are in its file. Where both cover a pc, .eh_frame counts. */
struct cfi_sections {
    struct cfi_section eh_frame;
    struct cfi_section debug_frame;
    uint64_t load_bias;
    /** Guest addresses of .text and .got, for two rare pointer encodings. 0 if unknown. */
    uint64_t text_base;
    uint64_t data_base;
    /** If there is one, an FDE of .eh_frame counts only where this leads to it. */
    struct cfi_section eh_frame_hdr;
};

/** Reads nothing yet. The sections' bytes must outlive the table. */
struct cfi_table *cfi_table_create(const struct unwind_abi *abi,
                                   const struct cfi_sections *sections);
/** `table` may be NULL. */
void cfi_table_destroy(struct cfi_table *table);

enum cfi_lookup {
    CFI_FOUND,
    CFI_NO_FDE,
    /** The FDE for the pc cannot be read, or there is none and some other entry cannot be. */
    CFI_MALFORMED,
    /** The index of the table's entries misleads a search for the pc. */
    CFI_WRONG_INDEX,
};

/**
 * Finds the row for `pc`; for a frame, pass unwind_lookup_pc(). The table owns the row, and keeps
 * it until it is destroyed, so asking again is cheap.
 */
enum cfi_lookup cfi_table_row(struct cfi_table *table, uint64_t pc, const struct cfi_row **row);

/** Why a search for `pc` goes astray, as words that follow ".eh_frame_hdr", or NULL. */
const char *cfi_table_index_fault(struct cfi_table *table, uint64_t pc);

/** Gives the range of the FDE that covers `pc`. Returns false if none does. */
bool cfi_table_function(struct cfi_table *table, uint64_t pc, struct cfi_range *function);

struct cfi_fde {
    struct cfi_range function;
    /** From the start of its section. */
    size_t offset;
};

/** Lists the FDEs of .eh_frame in order of address, as .eh_frame_hdr does. The table owns them. */
const struct cfi_fde *cfi_table_eh_frame_index(struct cfi_table *table, size_t *count);
