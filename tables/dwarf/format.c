#include "tables/dwarf/format.h"

#include "tables/dwarf/constants.h"
#include "tables/dwarf/cursor.h"

#include <inttypes.h>

/** Offsets from this size up are written in hexadecimal. */
enum {
    DECIMAL_LIMIT = 4096
};

static void add_register(struct text *text, uint32_t number, const struct cfi_names *names)
{
    const char *name = names->register_name(names->context, number);
    if (name)
        text_add(text, "%s", name);
    else
        text_add(text, "r%" PRIu32, number);
}

static void add_offset(struct text *text, int64_t offset)
{
    char sign = offset < 0 ? '-' : '+';
    uint64_t size = offset < 0 ? -(uint64_t)offset : (uint64_t)offset;
    if (size >= DECIMAL_LIMIT)
        text_add(text, "%c0x%" PRIx64, sign, size);
    else if (size != 0)
        text_add(text, "%c%" PRIu64, sign, size);
}

/** Spells out the two forms that compilers use: a register plus an offset, and the word there. */
static void add_expression(struct text *text, const struct cfi_rule *rule,
                           const struct cfi_names *names)
{
    struct dwarf_cursor code = {.next = rule->expression,
                                .end = rule->expression + rule->expression_size};
    uint8_t opcode = dwarf_byte(&code);
    int64_t offset = (int64_t)dwarf_sleb(&code);
    bool loads = dwarf_remaining(&code) == 1 && *code.next == DW_OP_deref;
    if (opcode < DW_OP_breg0 || opcode > DW_OP_breg31 || code.failed ||
        (dwarf_remaining(&code) > 0 && !loads)) {
        text_add(text, "expression");
        return;
    }
    text_add(text, "%s", loads ? "[" : "");
    add_register(text, (uint32_t)opcode - DW_OP_breg0, names);
    add_offset(text, offset);
    text_add(text, "%s", loads ? "]" : "");
}

static void add_rule(struct text *text, const struct cfi_rule *rule, const struct cfi_names *names)
{
    bool in_memory = rule->kind == CFI_RULE_OFFSET || rule->kind == CFI_RULE_WINDOW ||
                     rule->kind == CFI_RULE_EXPRESSION;
    text_add(text, "%s", in_memory ? "[" : "");
    switch (rule->kind) {
    case CFI_RULE_UNDEFINED:
        text_add(text, "undefined");
        break;
    case CFI_RULE_SAME_VALUE:
        text_add(text, "same");
        break;
    case CFI_RULE_OFFSET:
    case CFI_RULE_WINDOW:
    case CFI_RULE_VAL_OFFSET:
        text_add(text, "cfa");
        add_offset(text, rule->offset);
        break;
    case CFI_RULE_REGISTER:
        add_register(text, rule->base, names);
        add_offset(text, rule->offset);
        break;
    case CFI_RULE_EXPRESSION:
    case CFI_RULE_VAL_EXPRESSION:
        add_expression(text, rule, names);
        break;
    default:
        text_add(text, "no rule");
    }
    text_add(text, "%s", in_memory ? "]" : "");
}

void cfi_format_cfa(struct text *text, const struct cfi_row *row, const struct cfi_names *names)
{
    text_add(text, "cfa=");
    add_rule(text, &row->cfa, names);
}

void cfi_format_rule(struct text *text, const struct cfi_row *row, uint32_t column,
                     const struct cfi_names *names)
{
    struct cfi_rule rule = cfi_row_rule(row, column);
    add_rule(text, &rule, names);
}
