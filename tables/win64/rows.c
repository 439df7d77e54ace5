#include "tables/win64/rows.h"

#include "tables/win64/epilog.h"

const struct unwind_abi win64_abi = {
    .name = "x86_64",
    .word_size = 8,
    .sp_register = 7,
    .pc_register = 16,
    .sign_state_register = UNWIND_NO_REGISTER,
    // rbx, rsi, rdi, rbp, r12 to r15, and both halves of xmm6 to xmm15.
    .preserved = {{UNWIND_BITS(3, 6) | UNWIND_BITS(12, 15) |
                       UNWIND_BITS(WIN64_XMM6, WIN64_XMM6 + WIN64_SAVED_VECTOR_COUNT - 1),
                   UNWIND_BITS(WIN64_XMM6_HIGH, WIN64_XMM6_HIGH + WIN64_SAVED_VECTOR_COUNT - 1)}},
};

/** The row for a function with no entry, which must leave the stack pointer alone. */
static void leaf_row(struct win64_row *row)
{
    struct win64_undoing undoing;
    win64_undoing_init(&undoing);
    win64_undoing_finish(&undoing, row);
    row->row.is_implied = true;
}

static bool frame_register_is_set(const struct win64_info *info, uint64_t offset)
{
    if (!info->frame_register || info->is_chained || offset >= info->prolog_size)
        return info->frame_register;
    struct win64_code code;
    for (size_t slot = 0; win64_next_code(info, &slot, &code);)
        if (code.operation == UWOP_SET_FPREG)
            return code.prolog_offset <= offset;
    return false;
}

/** Undoes what has run of the entry's own prolog, then of those that it is chained to. */
static bool undo_prologs(const struct win64_source *source, struct win64_info *info,
                         uint64_t offset, struct win64_undoing *undoing)
{
    win64_undoing_init(undoing);
    struct win64_place base =
        frame_register_is_set(info, offset - info->entry.begin)
            ? win64_place_of(undoing, info->frame_register, -(int64_t)info->frame_offset)
            : undoing->sp;
    for (int links = 0; links <= WIN64_CHAIN_LIMIT; links++) {
        struct win64_code code;
        for (size_t slot = 0; win64_next_code(info, &slot, &code);)
            if (code.operation != UWOP_EPILOG && code.prolog_offset <= offset - info->entry.begin)
                win64_undo(undoing, info, code, base);
        if (!info->is_chained)
            return true;
        if (!win64_read_info(source, info->parent, info))
            return false;
    }
    return false;
}

enum cfi_lookup win64_entry_row(const struct win64_table *table, const struct unwind_memory *memory,
                                struct win64_entry entry, uint64_t pc, bool may_be_in_epilog,
                                struct win64_row *row)
{
    const struct win64_source source = {table, memory};
    struct win64_info info;
    struct win64_undoing undoing;
    win64_undoing_init(&undoing);
    if (!win64_read_info(&source, entry, &info))
        return CFI_MALFORMED;
    enum cfi_lookup epilog =
        may_be_in_epilog ? win64_play_epilog(&source, &info, pc, &undoing) : CFI_NO_FDE;
    if (epilog == CFI_MALFORMED ||
        (epilog == CFI_NO_FDE && !undo_prologs(&source, &info, pc - table->base, &undoing)) ||
        undoing.is_faulty)
        return CFI_MALFORMED;
    win64_undoing_finish(&undoing, row);
    row->row.function = (struct cfi_range){table->base + entry.begin, table->base + entry.end};
    return CFI_FOUND;
}

enum cfi_lookup win64_frame_row(const struct win64_table *table, const struct unwind_memory *memory,
                                uint64_t pc, bool interrupted, struct win64_row *row)
{
    // A call that never returns may be its function's last instruction.
    struct win64_entry entry;
    enum cfi_lookup lookup = win64_find_entry(table, memory, interrupted ? pc : pc - 1, &entry);
    if (lookup == CFI_NO_FDE)
        leaf_row(row);
    else if (lookup == CFI_FOUND)
        return win64_entry_row(table, memory, entry, pc, interrupted, row);
    return lookup == CFI_NO_FDE ? CFI_FOUND : lookup;
}
