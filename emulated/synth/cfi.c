#include "emulated/synth/cfi.h"

#include "emulated/synth/frames.h"

// DWARF 5, sections 7.7.1 and 7.24.
enum {
    DW_CFA_advance_loc1 = 0x02,
    DW_CFA_advance_loc2 = 0x03,
    DW_CFA_advance_loc4 = 0x04,
    DW_CFA_offset_extended = 0x05,
    DW_CFA_restore_extended = 0x06,
    DW_CFA_undefined = 0x07,
    DW_CFA_register = 0x09,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_register = 0x0d,
    DW_CFA_def_cfa_offset = 0x0e,
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_expression = 0x10,
    DW_CFA_GNU_window_save = 0x2d,
    DW_CFA_AARCH64_negate_ra_state = 0x2d,
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,
    /** The last three carry an operand below this in their own byte. */
    INLINE_OPERAND_LIMIT = 0x40,

    DW_OP_deref = 0x06,
    DW_OP_mul = 0x1e,
    DW_OP_plus = 0x22,
    DW_OP_plus_uconst = 0x23,
    DW_OP_lit0 = 0x30,
    DW_OP_breg0 = 0x70,
    DW_OP_bregx = 0x92,

    /** AADWARF64's VG. */
    GRANULE_COUNT_REGISTER = 46,
};

static void add_advance(struct bytes *out, size_t delta)
{
    if (delta < INLINE_OPERAND_LIMIT) {
        bytes_add_word(out, 1, DW_CFA_advance_loc | delta);
    } else if (delta <= UINT8_MAX) {
        bytes_add_word(out, 1, DW_CFA_advance_loc1);
        bytes_add_word(out, 1, delta);
    } else if (delta <= UINT16_MAX) {
        bytes_add_word(out, 1, DW_CFA_advance_loc2);
        bytes_add_word(out, 2, delta);
    } else {
        bytes_add_word(out, 1, DW_CFA_advance_loc4);
        bytes_add_word(out, 4, delta);
    }
}

/** Opens a row here if need be and writes `opcode`. Returns false if the rule is to be dropped. */
static bool begin_rule(struct code *code, uint32_t opcode)
{
    if (code->timing == RULES_DROPPED)
        return false;
    if (code->timing == RULES_IN_PLACE && code->row != code->text.size) {
        size_t distance = code->text.size - code->row;
        add_advance(&code->rules, distance / code->arch->frames->code_alignment);
        code->row = code->text.size;
    }
    bytes_add_word(&code->rules, 1, opcode);
    return true;
}

static void add_rule(struct code *code, uint32_t opcode, uint32_t operand)
{
    if (begin_rule(code, opcode))
        bytes_add_uleb(&code->rules, operand);
}

static void add_rule2(struct code *code, uint32_t opcode, uint32_t first, uint32_t second)
{
    if (begin_rule(code, opcode)) {
        bytes_add_uleb(&code->rules, first);
        bytes_add_uleb(&code->rules, second);
    }
}

/** Begins an expression with `base` + `offset`. Returns where its length goes. */
static size_t begin_expression(struct bytes *out, uint32_t base, int32_t offset)
{
    size_t length_at = out->size;
    bytes_add_word(out, 1, 0);
    bytes_add_word(out, 1, DW_OP_breg0 + base);
    bytes_add_sleb(out, offset);
    return length_at;
}

static void add_constant_term(struct bytes *out, uint32_t value)
{
    if (value) {
        bytes_add_word(out, 1, DW_OP_plus_uconst);
        bytes_add_uleb(out, value);
    }
}

static void end_expression(struct bytes *out, size_t length_at)
{
    bytes_set_word(out, length_at, 1, out->size - length_at - 1);
}

void cfi_startproc(struct code *code, enum rule_timing timing)
{
    code->timing = timing;
    code->row = code->text.size;
    code->cfa = (struct cfa_rule){code->arch->sp_register, code->arch->frames->entry_cfa_offset, 0};
}

void cfi_add_entry_rules(struct bytes *out, const struct arch *arch)
{
    bytes_add_word(out, 1, DW_CFA_def_cfa);
    bytes_add_uleb(out, arch->sp_register);
    bytes_add_uleb(out, arch->frames->entry_cfa_offset);
    if (arch->link_register == NO_REGISTER) {
        bytes_add_word(out, 1, DW_CFA_offset | arch->frames->return_column);
        bytes_add_uleb(out, WORD_SIZE / -CFI_DATA_ALIGNMENT);
    }
}

void cfi_def_cfa(struct code *code, uint32_t reg, uint32_t offset)
{
    bool is_plain = code->cfa.reg != NO_REGISTER && !code->cfa.per_granule;
    if (is_plain && reg == code->cfa.reg)
        add_rule(code, DW_CFA_def_cfa_offset, offset);
    else if (is_plain && offset == code->cfa.offset)
        add_rule(code, DW_CFA_def_cfa_register, reg);
    else
        add_rule2(code, DW_CFA_def_cfa, reg, offset);
    code->cfa = (struct cfa_rule){reg, offset, 0};
}

void cfi_def_cfa_register(struct code *code, uint32_t reg)
{
    cfi_def_cfa(code, reg, code->cfa.offset);
}

void cfi_def_cfa_stored_at(struct code *code, uint32_t base, int32_t offset, uint32_t addend)
{
    if (begin_rule(code, DW_CFA_def_cfa_expression)) {
        size_t length_at = begin_expression(&code->rules, base, offset);
        bytes_add_word(&code->rules, 1, DW_OP_deref);
        add_constant_term(&code->rules, addend);
        end_expression(&code->rules, length_at);
    }
    code->cfa = (struct cfa_rule){.reg = NO_REGISTER};
}

void cfi_def_cfa_scalable(struct code *code, struct cfa_rule rule)
{
    if (begin_rule(code, DW_CFA_def_cfa_expression)) {
        struct bytes *out = &code->rules;
        size_t length_at = begin_expression(out, rule.reg, 0);
        bytes_add_word(out, 1, DW_OP_bregx);
        bytes_add_uleb(out, GRANULE_COUNT_REGISTER);
        bytes_add_sleb(out, 0);
        bytes_add_word(out, 1, DW_OP_lit0 + rule.per_granule);
        bytes_add_word(out, 1, DW_OP_mul);
        add_constant_term(out, rule.offset);
        bytes_add_word(out, 1, DW_OP_plus);
        end_expression(out, length_at);
    }
    code->cfa = rule;
}

void cfi_reinstate_cfa(struct code *code, struct cfa_rule rule)
{
    if (rule.reg == code->cfa.reg)
        return;
    if (rule.per_granule)
        cfi_def_cfa_scalable(code, rule);
    else
        cfi_def_cfa(code, rule.reg, rule.offset);
}

bool cfi_follows_sp(const struct code *code)
{
    return code->cfa.reg == code->arch->sp_register;
}

void cfi_sp_lowered(struct code *code, uint32_t amount)
{
    if (cfi_follows_sp(code))
        cfi_def_cfa(code, code->cfa.reg, code->cfa.offset + amount);
}

void cfi_sp_raised(struct code *code, uint32_t amount)
{
    if (cfi_follows_sp(code))
        cfi_def_cfa(code, code->cfa.reg, code->cfa.offset - amount);
}

void cfi_offset(struct code *code, uint32_t reg, uint32_t depth)
{
    uint32_t factored = depth / -CFI_DATA_ALIGNMENT;
    if (reg < INLINE_OPERAND_LIMIT)
        add_rule(code, DW_CFA_offset | reg, factored);
    else
        add_rule2(code, DW_CFA_offset_extended, reg, factored);
}

void cfi_stored_at(struct code *code, uint32_t reg, uint32_t base, int32_t offset)
{
    if (begin_rule(code, DW_CFA_expression)) {
        bytes_add_uleb(&code->rules, reg);
        end_expression(&code->rules, begin_expression(&code->rules, base, offset));
    }
}

void cfi_register(struct code *code, uint32_t reg, uint32_t holder)
{
    add_rule2(code, DW_CFA_register, reg, holder);
}

void cfi_restore(struct code *code, uint32_t reg)
{
    if (reg < INLINE_OPERAND_LIMIT)
        begin_rule(code, DW_CFA_restore | reg);
    else
        add_rule(code, DW_CFA_restore_extended, reg);
}

void cfi_undefined(struct code *code, uint32_t reg)
{
    add_rule(code, DW_CFA_undefined, reg);
}

void cfi_negate_ra_state(struct code *code)
{
    begin_rule(code, DW_CFA_AARCH64_negate_ra_state);
}

void cfi_window_save(struct code *code)
{
    begin_rule(code, DW_CFA_GNU_window_save);
}
