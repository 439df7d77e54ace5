#include "emulated/synth/cfi_instructions.h"

#include "emulated/synth/cfi_operators.h"
#include "emulated/synth/frames.h"
#include "tables/dwarf/constants.h"

enum {
    /** AADWARF64's VG. */
    GRANULE_COUNT_REGISTER = 46,
    PLT_ENTRY_SIZE = 16,
    WORD_SHIFT = 3,
};

static void put_opcode(const struct cfi_writer *writer, uint8_t opcode, uint64_t operand)
{
    cfi_put_byte(writer, opcode);
    cfi_put_uleb(writer, operand);
}

void cfi_put_advance(const struct cfi_writer *writer, uint64_t from, uint64_t to)
{
    uint64_t dialect = writer->dialect;
    uint64_t delta = (to - from) / cfi_code_factor(writer);
    if (dialect & DIALECT(SET_LOC) || (to - from) % cfi_code_factor(writer)) {
        cfi_put_byte(writer, DW_CFA_set_loc);
        cfi_put_pointer(writer, cfi_address_encoding(writer), to);
    } else if (dialect & DIALECT(ADVANCE_LOC4) || delta > UINT16_MAX) {
        cfi_put_byte(writer, DW_CFA_advance_loc4);
        bytes_add_word(writer->out, sizeof(uint32_t), delta);
    } else if (dialect & DIALECT(ADVANCE_LOC2) || delta > UINT8_MAX) {
        cfi_put_byte(writer, DW_CFA_advance_loc2);
        bytes_add_word(writer->out, sizeof(uint16_t), delta);
    } else if (dialect & DIALECT(ADVANCE_LOC1) || delta > DW_CFA_OPERAND_MASK) {
        cfi_put_byte(writer, DW_CFA_advance_loc1);
        cfi_put_byte(writer, delta);
    } else {
        cfi_put_byte(writer, DW_CFA_advance_loc | delta);
    }
}

static void put_register_plus(const struct cfi_writer *writer, uint32_t reg, int64_t offset)
{
    if (reg > DW_OP_breg31 - DW_OP_breg0 || writer->dialect & DIALECT(OP_BREG))
        put_opcode(writer, DW_OP_bregx, reg);
    else
        cfi_put_byte(writer, DW_OP_breg0 + reg);
    cfi_put_sleb(writer, offset);
}

static void put_addend(const struct cfi_writer *writer, uint64_t addend)
{
    if (addend)
        put_opcode(writer, DW_OP_plus_uconst, addend);
}

/** The value of the CFA or of a register, or the address at which a register is stored. */
static void put_operations(const struct cfi_writer *writer, const struct rule *rule)
{
    if (rule->kind == RULE_OFFSET || rule->kind == RULE_VALUE) {
        cfi_put_byte(writer, DW_OP_consts); // The CFA is on the stack already.
        cfi_put_sleb(writer, rule->offset);
        cfi_put_byte(writer, DW_OP_plus);
    } else if (rule->kind == RULE_CFA_SCALABLE) {
        put_register_plus(writer, rule->base, 0);
        put_register_plus(writer, GRANULE_COUNT_REGISTER, 0);
        cfi_put_byte(writer, DW_OP_lit0 + rule->extra);
        cfi_put_byte(writer, DW_OP_mul);
        put_addend(writer, (uint64_t)rule->offset);
        cfi_put_byte(writer, DW_OP_plus);
    } else {
        put_register_plus(writer, rule->base, rule->offset);
    }
    if (rule->kind == RULE_CFA_IN_PLT) {
        const uint8_t rest[] = {DW_OP_lit0 + PLT_ENTRY_SIZE - 1,
                                DW_OP_and,
                                (uint8_t)(DW_OP_lit0 + rule->extra),
                                DW_OP_ge,
                                DW_OP_lit0 + WORD_SHIFT,
                                DW_OP_shl,
                                DW_OP_plus};
        put_register_plus(writer, writer->arch->frames->return_column, 0);
        bytes_add(writer->out, rest, sizeof rest);
    }
    if (rule->kind == RULE_CFA_STORED) {
        cfi_put_byte(writer, DW_OP_deref);
        put_addend(writer, rule->extra);
    }
}

/** An expression's values are as wide as an address, which ARM's doubles are not. */
static bool takes_value_expression(const struct cfi_writer *writer, const struct rule *rule)
{
    const struct arch *arch = writer->arch;
    uint32_t number = arch_register_by_dwarf_number(arch, rule->reg);
    return writer->dialect & DIALECT(VAL_EXPRESSION) &&
           (number == NO_REGISTER || arch_register_size(arch, number) <= arch->word_size);
}

static void put_expression(const struct cfi_writer *writer, const struct rule *rule)
{
    struct bytes block = {.big_endian = writer->out->big_endian};
    struct cfi_writer inner = *writer;
    inner.out = &block;
    bool is_address = rule->kind == RULE_OFFSET || rule->kind == RULE_STORED;
    bool loads = is_address && takes_value_expression(writer, rule);
    put_operations(&inner, rule);
    if (is_address)
        cfi_put_load_terms(&inner);
    if (loads)
        cfi_put_byte(&inner, DW_OP_deref);

    if (rule_is_for_cfa(rule)) {
        cfi_put_operator_terms(&inner);
        cfi_put_byte(writer, DW_CFA_def_cfa_expression);
    } else {
        put_opcode(writer, is_address && !loads ? DW_CFA_expression : DW_CFA_val_expression,
                   rule->reg);
    }
    cfi_put_uleb(writer, block.size);
    bytes_add(writer->out, block.data, block.size);
    bytes_deinit(&block);
}

static void put_cfa(const struct cfi_writer *writer, const struct rule *rule,
                    const struct rule *old)
{
    // The instructions that change half of the rule are not valid after an expression.
    bool may_halve = old && old->kind == RULE_CFA && !(writer->dialect & DIALECT(WHOLE_CFA));
    int64_t factor = cfi_data_factor(writer);
    bool is_factored = writer->dialect & DIALECT(SIGNED) && rule->offset % factor == 0;
    if (may_halve && rule->base == old->base) {
        cfi_put_byte(writer, is_factored ? DW_CFA_def_cfa_offset_sf : DW_CFA_def_cfa_offset);
    } else if (may_halve && rule->offset == old->offset) {
        put_opcode(writer, DW_CFA_def_cfa_register, rule->base);
        return;
    } else {
        put_opcode(writer, is_factored ? DW_CFA_def_cfa_sf : DW_CFA_def_cfa, rule->base);
    }
    if (is_factored)
        cfi_put_sleb(writer, rule->offset / factor);
    else
        cfi_put_uleb(writer, (uint64_t)rule->offset);
}

/** For the instructions whose short form has the register in the opcode's byte. */
static void put_either(const struct cfi_writer *writer, uint8_t brief, uint8_t extended,
                       uint32_t reg)
{
    if (reg > DW_CFA_OPERAND_MASK || writer->dialect & DIALECT(EXTENDED))
        put_opcode(writer, extended, reg);
    else
        cfi_put_byte(writer, brief | reg);
}

static void put_offset(const struct cfi_writer *writer, uint32_t reg, int64_t offset)
{
    int64_t factored = offset / cfi_data_factor(writer);
    if (factored < 0 && writer->dialect & DIALECT(NEGATIVE_OFFSET)) {
        put_opcode(writer, DW_CFA_GNU_negative_offset_extended, reg);
        cfi_put_uleb(writer, (uint64_t)-factored);
    } else if (factored < 0 || writer->dialect & DIALECT(SIGNED)) {
        put_opcode(writer, DW_CFA_offset_extended_sf, reg);
        cfi_put_sleb(writer, factored);
    } else {
        put_either(writer, DW_CFA_offset, DW_CFA_offset_extended, reg);
        cfi_put_uleb(writer, (uint64_t)factored);
    }
}

void cfi_put_wrong_rule(const struct cfi_writer *writer, uint32_t reg)
{
    put_offset(writer, reg, 0);
}

static void put_restore(const struct cfi_writer *writer, uint32_t reg)
{
    // The slot still has the value, so a reader that kept to the old rule would not be found out.
    if (writer->dialect & DIALECT_RANGE(RESTORE, OWN_REGISTER))
        cfi_put_wrong_rule(writer, reg);
    // The caller's sp is not this frame's.
    bool is_same = reg != writer->arch->sp_register;
    if (is_same && writer->dialect & DIALECT(SAME_VALUE)) {
        put_opcode(writer, DW_CFA_same_value, reg);
    } else if (is_same && writer->dialect & DIALECT(OWN_REGISTER)) {
        put_opcode(writer, DW_CFA_register, reg);
        cfi_put_uleb(writer, reg);
    } else {
        put_either(writer, DW_CFA_restore, DW_CFA_restore_extended, reg);
    }
}

static void put_value(const struct cfi_writer *writer, const struct rule *rule)
{
    int64_t factored = rule->offset / cfi_data_factor(writer);
    if (rule->offset % cfi_data_factor(writer)) {
        put_expression(writer, rule);
    } else if (factored < 0 || writer->dialect & DIALECT(SIGNED)) {
        put_opcode(writer, DW_CFA_val_offset_sf, rule->reg);
        cfi_put_sleb(writer, factored);
    } else {
        put_opcode(writer, DW_CFA_val_offset, rule->reg);
        cfi_put_uleb(writer, (uint64_t)factored);
    }
}

void cfi_put_sp_rule(const struct cfi_writer *writer)
{
    uint32_t sp = writer->arch->sp_register;
    cfi_put_wrong_rule(writer, sp);
    put_value(writer, &(struct rule){RULE_VALUE, sp, .offset = -(int64_t)writer->arch->stack_bias});
}

static bool takes_expression(const struct cfi_writer *writer, const struct rule *rule)
{
    enum rule_kind kind = rule->kind;
    if (kind == RULE_CFA || kind == RULE_OFFSET)
        return writer->dialect & DIALECT(EXPRESSIONS);
    if (kind == RULE_REGISTER || kind == RULE_VALUE)
        return takes_value_expression(writer, rule);
    return kind <= RULE_CFA_SCALABLE || kind == RULE_STORED;
}

void cfi_put_rule(const struct cfi_writer *writer, const struct rule *own, const struct rule *cfa)
{
    struct rule renumbered = *own;
    const struct rule *rule = &renumbered;
    renumbered.reg = arch_dwarf_number(writer->arch, own->reg);
    if (writer->dialect & DIALECT(NOP))
        cfi_put_byte(writer, DW_CFA_nop);
    if (takes_expression(writer, rule)) {
        put_expression(writer, rule);
    } else if (rule->kind == RULE_CFA) {
        put_cfa(writer, rule, cfa);
    } else if (rule->kind == RULE_OFFSET) {
        put_offset(writer, rule->reg, rule->offset);
    } else if (rule->kind == RULE_REGISTER) {
        put_opcode(writer, DW_CFA_register, rule->reg);
        cfi_put_uleb(writer, rule->base);
    } else if (rule->kind == RULE_VALUE) {
        put_value(writer, rule);
    } else if (rule->kind == RULE_SAME_VALUE) {
        put_opcode(writer, DW_CFA_same_value, rule->reg);
    } else if (rule->kind == RULE_ARGS_SIZE) {
        put_opcode(writer, DW_CFA_GNU_args_size, (uint64_t)rule->offset);
    } else if (rule->kind == RULE_RESTORE) {
        put_restore(writer, rule->reg);
    } else if (rule->kind == RULE_UNDEFINED) {
        put_opcode(writer, DW_CFA_undefined, rule->reg);
    } else {
        cfi_put_byte(writer, DW_CFA_GNU_window_save); // And DW_CFA_AARCH64_negate_ra_state.
    }
}
