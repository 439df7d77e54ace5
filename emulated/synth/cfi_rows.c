#include "emulated/synth/cfi_rows.h"

#include "emulated/synth/cfi_instructions.h"
#include "emulated/synth/frames.h"
#include "support/random.h"
#include "tables/dwarf/constants.h"

#include <stdlib.h>

struct row {
    uint64_t address;
    const struct rule *rules;
    size_t rule_count;
    /** The same in rows where the same rules hold. */
    uint64_t state;
    /** The row is reached by DW_CFA_restore_state alone. */
    bool is_remembered;
};

static struct rule entry_cfa(const struct arch *arch)
{
    return (struct rule){RULE_CFA, .base = arch->sp_register,
                         .offset = arch->frames->entry_cfa_offset};
}

void cfi_put_entry_rules(const struct cfi_writer *writer)
{
    const struct arch *arch = writer->arch;
    struct rule cfa = entry_cfa(arch);
    struct rule pushed = {RULE_OFFSET, arch->frames->return_column, .offset = -arch->word_size};
    cfi_put_rule(writer, &cfa, NULL);
    if (arch->link_register == NO_REGISTER)
        cfi_put_rule(writer, &pushed, NULL);
}

/** What a dialect says in the first row, so that it counts in a function with no rules too. */
static void put_opening(const struct cfi_writer *writer)
{
    const struct arch *arch = writer->arch;
    uint64_t dialect = writer->dialect;
    struct rule restore_fp = {RULE_RESTORE, .reg = arch->fp_register};
    struct rule restore_return = {RULE_RESTORE, .reg = arch->frames->return_column};
    if (dialect & DIALECT_RANGE(RESTORE, OWN_REGISTER)) {
        cfi_put_rule(writer, &restore_fp, NULL);
        if (arch->link_register != NO_REGISTER || dialect & DIALECT(RESTORE_TO_CIE))
            cfi_put_rule(writer, &restore_return, NULL);
    }
    // With `val_expression` the CIE's own rules are expressions, though with no terms.
    bool needs_expressions = dialect & DIALECT(EXPRESSIONS) && !(dialect & DIALECT(VAL_EXPRESSION));
    if (needs_expressions || dialect & (DIALECT(BARE_CIE) | DIALECT_RANGE(OP_CONST, OP_DEREF_SIZE)))
        cfi_put_entry_rules(writer);
    if (dialect & DIALECT(VAL_OFFSET))
        cfi_put_sp_rule(writer);
}

/** Spoils the row, and brings it back. */
static void put_detour(const struct cfi_writer *writer)
{
    bool nests = writer->dialect & DIALECT(NESTED_STATES);
    struct rule wrong_cfa = {RULE_CFA, .base = writer->arch->sp_register, .offset = PROBE_INTERVAL};
    cfi_put_byte(writer, DW_CFA_remember_state);
    cfi_put_wrong_rule(writer, writer->arch->frames->return_column);
    if (nests)
        cfi_put_byte(writer, DW_CFA_remember_state);
    cfi_put_rule(writer, &wrong_cfa, NULL);
    cfi_put_wrong_rule(writer, writer->arch->fp_register);
    if (nests)
        cfi_put_byte(writer, DW_CFA_restore_state);
    cfi_put_byte(writer, DW_CFA_restore_state);
}

/** No arguments are pushed, so the size ends as 0. Run as instructions, the first spoils the row.
 */
static void put_args_size(const struct cfi_writer *writer)
{
    cfi_put_byte(writer, DW_CFA_GNU_args_size);
    cfi_put_byte(writer, DW_CFA_offset | writer->arch->frames->return_column);
    cfi_put_byte(writer, DW_CFA_restore_state);
    cfi_put_byte(writer, DW_CFA_GNU_args_size);
    cfi_put_uleb(writer, 0);
}

static uint64_t hash_of(const struct rule *rule)
{
    uint64_t hash = mix_bits((uint64_t)rule->reg << 32 | rule->base) + rule->kind;
    return mix_bits(mix_bits(mix_bits(hash) + rule->extra) + (uint64_t)rule->offset);
}

static void note_states(const struct arch *arch, struct row *rows, size_t count)
{
    struct rule entry = entry_cfa(arch);
    uint64_t cfa = hash_of(&entry);
    uint64_t columns[REGISTER_LIMIT] = {0};
    uint64_t state = 0;
    for (struct row *row = rows; row < rows + count; row++) {
        for (size_t i = 0; i < row->rule_count; i++) {
            const struct rule *rule = &row->rules[i];
            if (rule->kind == RULE_ARGS_SIZE)
                continue;
            uint64_t hash = rule->kind == RULE_RESTORE ? 0 : hash_of(rule);
            bool is_toggle = rule->kind == RULE_NEGATE_RA_STATE || rule->kind == RULE_WINDOW_SAVE;
            uint64_t none = 0;
            uint64_t *old = rule_is_for_cfa(rule) ? &cfa : is_toggle ? &none : &columns[rule->reg];
            state ^= *old ^ hash;
            *old = hash;
        }
        row->state = state;
    }
}

/** Marks a later row that has this one's rules, unless a state remembered earlier is due first. */
static bool plan_return(struct row *row, const struct row *end)
{
    for (struct row *later = row + 1; later < end && !later->is_remembered; later++)
        if (later->state == row->state)
            return later->is_remembered = true;
    return false;
}

/** A dialect that remembers states chooses them itself. */
static bool remembers_as_told(const struct cfi_writer *writer)
{
    return !(writer->dialect & DIALECT(REMEMBER_STATE));
}

/** Keeps `cfa` up to date. Returns how many states it has remembered. */
static size_t put_rules(const struct cfi_writer *writer, const struct row *row, struct rule *cfa)
{
    size_t remembered = 0;
    for (size_t i = 0; i < row->rule_count; i++) {
        const struct rule *rule = &row->rules[i];
        if (rule->remembers && remembers_as_told(writer)) {
            cfi_put_byte(writer, DW_CFA_remember_state);
            remembered++;
        }
        if (!row->is_remembered || rule->kind == RULE_ARGS_SIZE)
            cfi_put_rule(writer, rule, cfa);
        *cfa = rule_is_for_cfa(rule) ? *rule : *cfa;
    }
    return remembered;
}

static void put_rows(const struct cfi_writer *writer, struct row *rows, size_t count)
{
    struct rule cfa = entry_cfa(writer->arch);
    size_t depth = 0;
    for (struct row *row = rows; row < rows + count; row++) {
        row->is_remembered |=
            remembers_as_told(writer) && row->rule_count && row->rules->brings_back;
        if (row > rows)
            cfi_put_advance(writer, row[-1].address, row->address);
        if (row->is_remembered) {
            cfi_put_byte(writer, DW_CFA_restore_state);
            depth--;
        }
        depth += put_rules(writer, row, &cfa);
        if (writer->dialect & DIALECT(ARGS_SIZE))
            put_args_size(writer);
        if (!(writer->dialect & (depth ? DIALECT(NESTED_STATES) : DIALECT(REMEMBER_STATE))))
            continue;
        put_detour(writer);
        if (plan_return(row, rows + count)) {
            cfi_put_byte(writer, DW_CFA_remember_state);
            depth++;
        }
    }
}

void cfi_put_rows(const struct cfi_writer *writer, uint64_t start, const struct rule *rules,
                  size_t count)
{
    struct row *rows = allocate(count + 1, sizeof *rows);
    struct row *last = rows;
    *last = (struct row){start, .rules = rules};
    for (size_t i = 0; i < count; i++) {
        if (rules[i].address != last->address)
            *++last = (struct row){rules[i].address, .rules = &rules[i]};
        last->rule_count++;
    }
    size_t row_count = (size_t)(last - rows) + 1;
    if (writer->dialect & DIALECT(REMEMBER_STATE))
        note_states(writer->arch, rows, row_count);
    put_opening(writer);
    put_rows(writer, rows, row_count);
    free(rows);
}
