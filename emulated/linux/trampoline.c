#include "emulated/linux/trampoline.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/synth/bytes.h"

enum {
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_expression = 0x10,
    DW_CFA_val_expression = 0x16,
    DW_OP_deref = 0x06,
    DW_OP_consts = 0x11,
    DW_OP_plus = 0x22,
    DW_OP_breg0 = 0x70,
    VECTOR_SIZE = 16,
};

/** Adds a rule about the frame's word at `offset`: its address, or else its value plus `addend`. */
static void add_rule(struct bytes *rules, const struct arch *arch, uint8_t opcode, uint32_t column,
                     uint64_t offset, int64_t addend)
{
    struct bytes expression = {0};
    bytes_add_word(&expression, 1, DW_OP_breg0 + arch->sp_register);
    bytes_add_sleb(&expression,
                   (int64_t)(offset + arch->stack_bias - arch->signals->trampoline_sp_offset));
    if (opcode != DW_CFA_expression)
        bytes_add_word(&expression, 1, DW_OP_deref);
    if (addend) {
        bytes_add_word(&expression, 1, DW_OP_consts);
        bytes_add_sleb(&expression, addend);
        bytes_add_word(&expression, 1, DW_OP_plus);
    }
    bytes_add_word(rules, 1, opcode);
    if (opcode != DW_CFA_def_cfa_expression)
        bytes_add_uleb(rules, column);
    bytes_add_uleb(rules, expression.size);
    bytes_add(rules, expression.data, expression.size);
    bytes_deinit(&expression);
}

static void add_rules(struct bytes *rules, const struct arch *arch)
{
    const struct arch_signals *layout = arch->signals;
    for (const struct saved_run *run = layout->saved; run->count; run++) {
        for (uint32_t i = 0; i < run->count; i++) {
            uint64_t offset = run->offset + 8UL * i;
            add_rule(rules, arch, DW_CFA_expression, run->first + i, offset, 0);
            if (run->first + i == arch->sp_register)
                add_rule(rules, arch, DW_CFA_def_cfa_expression, 0, offset,
                         (int64_t)arch->stack_bias);
        }
    }
    for (const struct saved_run *run = layout->vector_runs; run && run->count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            add_rule(rules, arch, DW_CFA_expression, run->first + i,
                     run->offset + (uint64_t)VECTOR_SIZE * i, 0);
    // SPARC's unwinders add 8 to every return address, out of a signal frame too.
    add_rule(rules, arch, arch->return_offset ? DW_CFA_val_expression : DW_CFA_expression,
             layout->pc_column, layout->pc_offset, -(int64_t)arch->return_offset);
}

struct trampoline trampoline_make(struct arena *arena, const struct arch *arch, bool has_cfi)
{
    struct trampoline trampoline = {
        .code = arch->signals->code,
        .code_size = arch->signals->code_size,
        .return_column = arch->signals->pc_column,
    };
    if (has_cfi) {
        struct bytes rules = {0};
        add_rules(&rules, arch);
        trampoline.rules = arena_copy(arena, rules.data, rules.size);
        trampoline.rules_size = rules.size;
        bytes_deinit(&rules);
    }
    return trampoline;
}
