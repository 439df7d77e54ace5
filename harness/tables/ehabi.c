/* .ARM.exidx and .ARM.extab, which describe only the bodies of functions. */
#include "harness/tables/arm_prologue.h"
#include "harness/tables/table_format.h"
#include "tables/ehabi/opcodes.h"
#include "tables/ehabi/table.h"

#include <stdlib.h>

struct examined_table {
    const struct module *module;
    struct ehabi_table *table;
    /** By where the search for them began. They lie in `arena`. */
    struct map prologues;
    struct arena arena;
};

static void *open_table(const struct module *module, const struct unwind_abi *abi)
{
    struct cfi_section index = table_section(module, ".ARM.exidx");
    if (abi->extensions != UNWIND_ARM_EXTENSIONS || !index.size)
        return NULL;
    struct examined_table *own = allocate(1, sizeof *own);
    own->module = module;
    own->table = ehabi_table_create(abi, index, table_section(module, ".ARM.extab"));
    return own;
}

static void close_table(void *table)
{
    struct examined_table *own = table;
    ehabi_table_destroy(own->table);
    map_deinit(&own->prologues);
    arena_deinit(&own->arena);
    free(own);
}

static enum cfi_lookup find_row(void *table, struct table_query query, struct table_row *found)
{
    const struct examined_table *own = table;
    enum cfi_lookup lookup =
        ehabi_table_row(own->table, query.pc - !query.interrupted, &found->row);
    found->index_fault = "is not sorted by address";
    return lookup == CFI_NO_FDE && found->row ? CFI_FOUND : lookup;
}

/** An entry has no end, and the linker makes one of neighbours that are alike. */
static bool find_range(void *table, uint64_t pc, struct cfi_range *range)
{
    (void)table, (void)pc, (void)range;
    return false;
}

static uint32_t needs(const struct module *module)
{
    (void)module;
    return TRUESTACK_READS_EHABI;
}

static bool is_hand_written(const struct function_note *note)
{
    for (const char *const *tag = note->tags; *tag; tag++)
        if (strcmp(*tag, "asm") == 0 || strcmp(*tag, "bytes") == 0)
            return true;
    return false;
}

/** A function that the frame is in, as far as is known. */
struct function_code {
    uint64_t entry;
    struct code_range limits;
    uint32_t fp;
};

static bool has_whole_frame(struct examined_table *own, const struct snapshot *snapshot,
                            const struct true_frame *frame, struct function_code code)
{
    struct arm_prologues *prologues = map_get(&own->prologues, code.entry);
    if (!prologues) {
        uint64_t mode = snapshot_pointer_to(snapshot, frame->pc) - frame->pc;
        prologues = arena_allocate(&own->arena, 1, sizeof *prologues);
        *prologues = arm_prologues_of(own->module, code.entry | mode, code.limits, code.fp);
        map_put(&own->prologues, code.entry, prologues);
    }
    for (size_t i = 0; i < prologues->count; i++)
        if (code_range_has(prologues->ranges[i], frame->pc))
            return false;
    // In Thumb code, gcc begins an epilogue by moving the frame pointer up past the locals.
    uint64_t top = frame->caller->sp;
    return top - frame->sp >= prologues->depth &&
           top - frame->interrupted->value[code.fp].low >= prologues->fp_depth;
}

static bool is_in_body(void *table, const struct snapshot *snapshot, const struct true_frame *frame,
                       const struct cfi_row *row)
{
    struct examined_table *own = table;
    const struct function_note *note = snapshot_note_at(snapshot, frame->pc);
    if (row->is_implied || row->signal_frame || !frame->caller)
        return true;
    if (note && !is_hand_written(note))
        return frame->pc >= note->body_start && frame->pc < note->body_end;

    struct function_code code = {
        row->function.start, {row->function.start, row->function.end}, ehabi_row_base(row)};
    const struct symbol *symbol = module_function_at(own->module, frame->pc);
    if (symbol && symbol->size) {
        uint64_t end = symbol->address + symbol->size;
        code.entry = symbol->address > code.entry ? symbol->address : code.entry;
        code.limits =
            (struct code_range){code.entry, end < code.limits.end ? end : code.limits.end};
        return has_whole_frame(own, snapshot, frame, code);
    }
    const uint64_t starts[] = {frame->origin.entry, frame->origin.landing};
    bool has_start = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (!code_range_has(code.limits, starts[i]))
            continue;
        has_start = true;
        if (!has_whole_frame(own, snapshot, frame,
                             (struct function_code){starts[i], code.limits, code.fp}))
            return false;
    }
    return has_start || has_whole_frame(own, snapshot, frame, code);
}

const struct table_format ehabi_format = {
    .index_name = ".ARM.exidx",
    .container = &elf_container,
    .needs = needs,
    .open = open_table,
    .close = close_table,
    .find_row = find_row,
    .find_range = find_range,
    .is_in_body = is_in_body,
};
