/* .sframe, restated in DWARF's rules. */
#include "harness/tables/table_format.h"
#include "support/alloc.h"
#include "support/bytes.h"
#include "support/map.h"
#include "tables/dwarf/constants.h"
#include "tables/sframe/table.h"

#include <stdlib.h>

struct restated_table {
    const struct sframe_abi *sframe_abi;
    struct sframe_table *table;
    /** The architecture's, less the registers that these tables do not follow. */
    struct unwind_abi abi;
    /** The rows that have been asked for, which lie in `arena`. */
    struct map row_by_pc;
    struct arena arena;
};

static void *open_table(const struct module *module, const struct unwind_abi *abi)
{
    const struct sframe_abi *sframe_abi = sframe_abi_find(abi->name);
    const struct section *section = module_section(module, ".sframe");
    if (!sframe_abi || !section || !section->bytes)
        return NULL;
    struct restated_table *own = allocate(1, sizeof *own);
    own->sframe_abi = sframe_abi;
    own->table = sframe_table_create(
        sframe_abi, (struct cfi_section){section->bytes, section->size, section->address});
    own->abi = *abi;
    own->abi.preserved = (struct unwind_set){0};
    unwind_set_add(&own->abi.preserved, sframe_abi->fp_register);
    return own;
}

static void close_table(void *table)
{
    struct restated_table *own = table;
    sframe_table_destroy(own->table);
    map_deinit(&own->row_by_pc);
    arena_deinit(&own->arena);
    free(own);
}

static struct cfi_rule expression_rule(struct arena *arena, enum cfi_rule_kind kind,
                                       struct sframe_rule rule, bool loads)
{
    bool is_low = rule.base <= DW_OP_breg31 - DW_OP_breg0;
    struct bytes code = {0};
    bytes_add_word(&code, 1, is_low ? DW_OP_breg0 + rule.base : DW_OP_bregx);
    if (!is_low)
        bytes_add_uleb(&code, rule.base);
    bytes_add_sleb(&code, rule.offset);
    if (loads)
        bytes_add_word(&code, 1, DW_OP_deref);
    struct cfi_rule result = {(uint8_t)kind, .expression_size = (uint32_t)code.size,
                              .expression = arena_copy(arena, code.data, code.size)};
    bytes_deinit(&code);
    return result;
}

static struct cfi_rule cfa_rule(struct arena *arena, struct sframe_rule rule)
{
    if (rule.is_stored || rule.base > UINT16_MAX)
        return expression_rule(arena, CFI_RULE_VAL_EXPRESSION, rule, rule.is_stored);
    return (struct cfi_rule){CFI_RULE_REGISTER, .base = (uint16_t)rule.base, .offset = rule.offset};
}

/** Adds none for a register that has not been saved. Returns how many it has added. */
static size_t add_rule(struct cfi_rule *added, struct arena *arena, uint32_t column,
                       struct sframe_rule rule)
{
    if (rule.base == column && !rule.offset && !rule.is_stored)
        return 0;
    if (rule.base == SFRAME_CFA)
        *added = (struct cfi_rule){rule.is_stored ? CFI_RULE_OFFSET : CFI_RULE_VAL_OFFSET,
                                   .offset = rule.offset};
    else
        *added = expression_rule(
            arena, rule.is_stored ? CFI_RULE_EXPRESSION : CFI_RULE_VAL_EXPRESSION, rule, false);
    added->column = (uint8_t)column;
    return 1;
}

static struct cfi_row *restate(struct restated_table *own, const struct sframe_row *from)
{
    const struct sframe_abi *abi = own->sframe_abi;
    struct arena *arena = &own->arena;
    struct cfi_row *row = arena_allocate(arena, 1, sizeof *row);
    struct cfi_rule *rules = arena_allocate(arena, 2, sizeof *rules);
    *row = (struct cfi_row){
        .abi = &own->abi,
        .function = from->function,
        .signal_frame = from->is_signal_frame,
        .return_address_signed = from->is_signed,
        // What a signal saved is the interrupted pc, and not the link register.
        .return_column =
            (uint8_t)(from->is_signal_frame ? own->abi.pc_register : abi->return_column),
        .rules = rules,
    };
    if (from->is_outermost) {
        rules[row->rule_count++] =
            (struct cfi_rule){CFI_RULE_UNDEFINED, .column = row->return_column};
        return row;
    }
    row->cfa = cfa_rule(arena, from->cfa);
    row->rule_count = add_rule(rules, arena, abi->fp_register, from->fp);
    row->rule_count +=
        add_rule(rules + row->rule_count, arena, row->return_column, from->return_address);
    return row;
}

static enum cfi_lookup find_row(void *table, struct table_query query, struct table_row *found)
{
    struct restated_table *own = table;
    uint64_t pc = query.pc - !query.interrupted;
    found->index_fault = "says that its FDEs are sorted, but they are not";
    found->row = map_get(&own->row_by_pc, pc);
    if (found->row)
        return CFI_FOUND;
    struct sframe_row row;
    enum cfi_lookup lookup = sframe_table_row(own->table, pc, &row);
    if (lookup == CFI_FOUND) {
        struct cfi_row *restated = restate(own, &row);
        map_put(&own->row_by_pc, pc, restated);
        found->row = restated;
    }
    return lookup;
}

static bool find_range(void *table, uint64_t pc, struct cfi_range *range)
{
    return sframe_table_function(((const struct restated_table *)table)->table, pc, range);
}

static uint32_t needs(const struct module *module)
{
    (void)module;
    return TRUESTACK_READS_SFRAME;
}

const struct table_format sframe_format = {
    .index_name = ".sframe",
    .container = &elf_container,
    .restores_only_fp = true,
    .needs = needs,
    .open = open_table,
    .close = close_table,
    .find_row = find_row,
    .find_range = find_range,
};
