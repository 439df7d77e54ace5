#include "emulated/synth/trampoline.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/synth/cfi_rows.h"
#include "emulated/synth/frames.h"
#include "support/bytes.h"

enum {
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_expression = 0x10,
    DW_CFA_val_expression = 0x16,
    DW_OP_deref = 0x06,
    DW_OP_consts = 0x11,
    DW_OP_and = 0x1a,
    DW_OP_mul = 0x1e,
    DW_OP_plus = 0x22,
    DW_OP_lit1 = 0x31,
    DW_OP_breg0 = 0x70,
};

static void push_sp(struct bytes *expression, const struct arch *arch, int64_t offset)
{
    bytes_add_word(expression, 1, DW_OP_breg0 + arch->sp_register);
    bytes_add_sleb(expression, offset);
}

static void apply_constant(struct bytes *expression, int64_t constant, uint8_t operation)
{
    bytes_add_word(expression, 1, DW_OP_consts);
    bytes_add_sleb(expression, constant);
    bytes_add_word(expression, 1, operation);
}

/**
 * Unwinders differ on what a biased sp is worth in an expression: libdw gives the register, which
 * is odd, and libgcc the address, which is even. This adds the bias for one kind alone.
 */
static void add_bias_if(struct bytes *expression, const struct arch *arch, bool is_sp_odd)
{
    if (!arch->stack_bias)
        return;
    push_sp(expression, arch, is_sp_odd ? 0 : 1);
    bytes_add_word(expression, 1, DW_OP_lit1);
    bytes_add_word(expression, 1, DW_OP_and);
    apply_constant(expression, (int64_t)arch->stack_bias, DW_OP_mul);
    bytes_add_word(expression, 1, DW_OP_plus);
}

/** An expression for the address of the frame's word at `offset`. */
static struct bytes address_of(const struct arch *arch, uint64_t offset)
{
    struct bytes expression = {0};
    push_sp(&expression, arch, (int64_t)(offset - arch->signals->trampoline_sp_offset));
    add_bias_if(&expression, arch, true);
    return expression;
}

/** An expression for that word's value, plus `addend`. */
static struct bytes value_of(const struct arch *arch, uint64_t offset, int64_t addend)
{
    struct bytes expression = address_of(arch, offset);
    bytes_add_word(&expression, 1, DW_OP_deref);
    if (addend)
        apply_constant(&expression, addend, DW_OP_plus);
    return expression;
}

/** Takes over the expression. */
static void add_rule(struct bytes *rules, uint8_t opcode, uint32_t column, struct bytes expression)
{
    bytes_add_word(rules, 1, opcode);
    if (opcode != DW_CFA_def_cfa_expression)
        bytes_add_uleb(rules, column);
    bytes_add_uleb(rules, expression.size);
    bytes_add(rules, expression.data, expression.size);
    bytes_deinit(&expression);
}

static void add_sp_rules(struct bytes *rules, const struct arch *arch, uint64_t offset)
{
    if (arch->stack_bias) {
        // The unwinder gets the interrupted sp in the form in which it gave the trampoline's.
        struct bytes sp = value_of(arch, offset, 0);
        add_bias_if(&sp, arch, false);
        add_rule(rules, DW_CFA_val_expression, arch->sp_register, sp);
    } else {
        add_rule(rules, DW_CFA_expression, arch->sp_register, address_of(arch, offset));
    }
    add_rule(rules, DW_CFA_def_cfa_expression, 0,
             value_of(arch, offset, (int64_t)arch->stack_bias));
}

static void add_rules(struct bytes *rules, const struct arch *arch)
{
    const struct arch_signals *layout = arch->signals;
    for (const struct saved_run *run = layout->saved; run->count; run++) {
        for (uint32_t i = 0; i < run->count; i++) {
            uint32_t reg = run->first + i;
            uint64_t offset = run->offset + arch_register_size(arch, reg) * i;
            if (reg == arch->sp_register)
                add_sp_rules(rules, arch, offset);
            else
                add_rule(rules, DW_CFA_expression, arch_dwarf_number(arch, reg),
                         address_of(arch, offset));
        }
    }
    for (const struct saved_run *run = layout->vector_runs; run && run->count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            add_rule(rules, DW_CFA_expression, run->first + i,
                     address_of(arch, run->offset + (uint64_t)VECTOR_SIZE * i));
    // SPARC's unwinders add 8 to every return address, out of a signal frame too.
    if (layout->pc_is_by_value)
        add_rule(rules, DW_CFA_val_expression, layout->pc_column,
                 value_of(arch, layout->pc_offset, -(int64_t)arch->return_offset));
    else
        add_rule(rules, DW_CFA_expression, layout->pc_column, address_of(arch, layout->pc_offset));
}

const char *const trampoline_table_names[TRAMPOLINE_TABLE_COUNT + 1] = {
    [TRAMPOLINE_CFI] = "cfi", [TRAMPOLINE_NONE] = "none", [TRAMPOLINE_LINUX] = "linux"};

struct trampoline trampoline_make(struct arena *arena, const struct arch *arch,
                                  enum trampoline_table table)
{
    const struct arch_signals *layout = arch->signals;
    struct trampoline trampoline = {
        .code = layout->code,
        .code_size = layout->code_size,
        .nop_size = layout->nop_size,
        .linux_name = layout->linux_name,
        .return_column = layout->pc_column,
        .has_usual_table = table != TRAMPOLINE_NONE,
    };
    enum signal_fde fde = table == TRAMPOLINE_LINUX ? layout->linux_fde
                          : table == TRAMPOLINE_CFI ? SIGNAL_FDE_COMPLETE
                                                    : SIGNAL_FDE_NONE;
    struct bytes rules = {0};
    if (fde == SIGNAL_FDE_COMPLETE)
        add_rules(&rules, arch);
    if (fde == SIGNAL_FDE_EMPTY) {
        cfi_put_entry_rules(&(struct cfi_writer){.out = &rules, .arch = arch});
        trampoline.return_column = arch->frames->return_column;
        trampoline.code += layout->nop_size;
        trampoline.code_size -= layout->nop_size;
        trampoline.nop_size = 0;
        trampoline.gap = layout->nop_size;
    }
    if (rules.size) {
        trampoline.rules = arena_copy(arena, rules.data, rules.size);
        trampoline.rules_size = rules.size;
    }
    bytes_deinit(&rules);
    return trampoline;
}
