/* Corrupt unwind rules: well enough formed to get past a parser's first checks. */
#include "emulated/synth/frames.h"
#include "fuzz/generate/draft.h"
#include "support/bytes.h"
#include "tables/dwarf/constants.h"

#include <string.h>

enum {
    RULE_LIMIT = 13,
    /** The size of DW_OP_skip or DW_OP_bra, with its operand. */
    BRANCH_SIZE = 3,
};

struct rule_genes {
    uint8_t kind;
    uint8_t column;
    uint8_t operand;
    uint8_t detail;
};

struct table_genes {
    uint8_t victim;
    uint8_t count;
    struct rule_genes rules[RULE_LIMIT];
};

_Static_assert(sizeof(struct table_genes) <= DAMAGE_INPUT_SIZE, "every gene must get a byte");

/** Operands: r a register, u and s numbers, e an expression, b a byte, * the opcode many times. */
static const struct form {
    uint8_t opcode;
    const char *operands;
} forms[] = {
    {DW_CFA_def_cfa_offset, "u"},
    {DW_CFA_def_cfa, "ru"},
    {DW_CFA_def_cfa_register, "r"},
    {DW_CFA_def_cfa_sf, "rs"},
    {DW_CFA_def_cfa_offset_sf, "s"},
    {DW_CFA_def_cfa_expression, "e"},
    {DW_CFA_def_cfa_expression, "e"},
    {DW_CFA_expression, "re"},
    {DW_CFA_val_expression, "re"},
    {DW_CFA_offset_extended, "ru"},
    {DW_CFA_offset_extended_sf, "rs"},
    {DW_CFA_val_offset, "ru"},
    {DW_CFA_val_offset_sf, "rs"},
    {DW_CFA_register, "rr"},
    {DW_CFA_same_value, "r"},
    {DW_CFA_undefined, "r"},
    {DW_CFA_restore_extended, "r"},
    {DW_CFA_remember_state, ""},
    {DW_CFA_remember_state, "*"},
    {DW_CFA_restore_state, ""},
    {DW_CFA_advance_loc | 1, ""},
    {DW_CFA_advance_loc1, "b"},
    {DW_CFA_advance_loc4, "bbbb"},
    {DW_CFA_set_loc, "bbbb"},
    {DW_CFA_GNU_window_save, ""},
    {DW_CFA_GNU_args_size, "u"},
    {DW_CFA_GNU_negative_offset_extended, "ru"},
};

static void add_byte(struct bytes *bytes, unsigned value)
{
    bytes_add_word(bytes, 1, value);
}

/** Mostly those that a step depends on. */
static uint64_t choose_register(const struct arch *arch, uint8_t gene)
{
    static const uint64_t wild[] = {127, 128, 1000, UINT16_MAX, INT32_MAX, UINT32_MAX, UINT64_MAX};
    const uint64_t needed[] = {arch->sp_register, arch->fp_register, arch->frames->return_column};
    if (one_in(16, gene))
        return PICK(wild, gene);
    return one_in(4, gene) ? gene % REGISTER_LIMIT : PICK(needed, gene);
}

static uint64_t choose_number(uint8_t gene)
{
    static const uint64_t huge[] = {
        INT32_MAX, UINT32_MAX,         UINT64_C(1) << 32U, UINT64_C(1) << 60U,
        INT64_MAX, UINT64_C(1) << 63U, UINT64_MAX - 7,     UINT64_MAX,
    };
    if (one_in(6, gene))
        return PICK(huge, gene);
    return gene % 2 ? gene / 2U % 8 : gene / 2U % 16 * WORD_SIZE;
}

static void add_branch(struct bytes *code, unsigned opcode, int distance)
{
    add_byte(code, opcode);
    bytes_add_word(code, sizeof(int16_t), (uint64_t)distance);
}

/** What follows a first value on the expression's stack. */
static void add_operations(struct bytes *code, const struct rule_genes *genes)
{
    static const uint8_t binary[] = {DW_OP_div, DW_OP_mod, DW_OP_shl,  DW_OP_shra,
                                     DW_OP_mul, DW_OP_and, DW_OP_plus, DW_OP_minus};
    static const uint8_t shuffles[] = {DW_OP_drop, DW_OP_over, DW_OP_swap,   DW_OP_rot,
                                       DW_OP_pick, DW_OP_neg,  DW_OP_xderef, DW_OP_deref_size};
    uint8_t detail = genes->detail / 8;
    switch (genes->detail % 8) {
    case 0:
        break;
    case 1:
        add_byte(code, DW_OP_deref);
        break;
    case 2:
        add_byte(code, DW_OP_constu);
        bytes_add_uleb(code, one_in(2, genes->detail) ? UINT64_MAX : 0);
        add_byte(code, PICK(binary, detail));
        break;
    case 3:
        add_byte(code, PICK(shuffles, detail));
        add_byte(code, genes->operand);
        break;
    case 4:
        // A loop without end, which may also fill the stack.
        add_byte(code, detail % 2 ? DW_OP_dup : DW_OP_nop);
        add_branch(code, DW_OP_skip, -BRANCH_SIZE - 1);
        break;
    case 5:
        add_byte(code, DW_OP_dup);
        add_branch(code, DW_OP_bra, (detail - 16) * (detail % 4 ? 1 : 1024));
        break;
    case 6:
        for (unsigned i = 0; i < 4U * detail; i++)
            add_byte(code, DW_OP_dup);
        break;
    default:
        add_byte(code, genes->operand);
        add_byte(code, genes->column);
    }
}

static void add_expression(struct bytes *rules, const struct arch *arch,
                           const struct rule_genes *genes)
{
    struct bytes code = {.big_endian = arch->big_endian};
    if (genes->operand % 4 == 3) {
        add_byte(&code, DW_OP_constu);
        bytes_add_uleb(&code, choose_number(genes->column));
    } else {
        // The rule's own register, so that the rule refers to itself.
        add_byte(&code, DW_OP_bregx);
        bytes_add_uleb(&code, choose_register(arch, genes->column));
        bytes_add_sleb(&code, (int64_t)choose_number(genes->operand));
    }
    add_operations(&code, genes);
    bool lies_about_size = one_in(32, genes->operand);
    bytes_add_uleb(rules, lies_about_size ? choose_number(genes->detail) : code.size);
    bytes_add(rules, code.data, code.size);
    bytes_deinit(&code);
}

static void add_rule(struct bytes *rules, const struct arch *arch, const struct rule_genes *genes)
{
    if (one_in(16, genes->kind)) {
        bytes_add(rules, (uint8_t[]){genes->column, genes->operand, genes->detail}, 3);
        return;
    }
    const struct form *form = &PICK(forms, genes->kind);
    add_byte(rules, form->opcode);
    for (const char *operand = form->operands; *operand; operand++) {
        bool is_first = operand == form->operands;
        if (*operand == 'r')
            bytes_add_uleb(rules, choose_register(arch, is_first ? genes->column : genes->operand));
        else if (*operand == 'u')
            bytes_add_uleb(rules, choose_number(genes->operand));
        else if (*operand == 's')
            bytes_add_sleb(rules, (int64_t)(choose_number(genes->operand) *
                                            (genes->detail % 2 ? UINT64_MAX : 1)));
        else if (*operand == 'e')
            add_expression(rules, arch, genes);
        else if (*operand == 'b')
            add_byte(rules, is_first ? genes->operand : genes->detail);
        else
            for (unsigned i = 0; i < (unsigned)genes->operand << genes->detail % 3; i++)
                add_byte(rules, form->opcode);
    }
}

void draft_damage_tables(struct draft *draft)
{
    static const uint8_t counts[] = {1, 1, 2, 2, 3, 4, 6, RULE_LIMIT};
    struct table_genes genes;
    memcpy(&genes, draft->genes.damage, sizeof genes);
    struct scenario *scenario = draft->scenario;
    struct program *program = &scenario->program;
    struct live_functions live = live_functions_of(scenario);
    size_t index =
        live.count ? (size_t)(live.items[genes.victim % live.count] - program->functions) : 0;
    struct function *functions =
        arena_copy(draft->arena, program->functions, program->function_count * sizeof *functions);
    struct bytes rules = {0};
    bool is_win64 = draft_is_in_pe_module(draft, &functions[index]);
    if (is_win64)
        corrupt_unwind_info(&rules, draft->genes.damage);
    bool is_dwarf = !is_win64 && !draft_corrupt_other_format(draft, &functions[index], &rules);
    for (size_t i = 0; is_dwarf && i < PICK(counts, genes.count); i++)
        add_rule(&rules, draft->rules->arch, &genes.rules[i]);
    functions[index].unwind_info = UNWIND_INFO_BYTES;
    functions[index].rules = one_variant(draft->arena, rules.data, rules.size);
    program->functions = functions;
    scenario->level = LEVEL_SAFE;
    bytes_deinit(&rules);
}
