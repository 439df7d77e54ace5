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
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,
    /** The last three carry an operand below this in their own byte. */
    INLINE_OPERAND_LIMIT = 0x40,

    DW_OP_deref = 0x06,
    DW_OP_breg0 = 0x70,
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

/** Adds `base` + `offset` as an expression, with its length before it. */
static void add_expression(struct bytes *out, uint32_t base, int32_t offset, bool dereference)
{
    size_t length_at = out->size;
    bytes_add_word(out, 1, 0);
    bytes_add_word(out, 1, DW_OP_breg0 + base);
    bytes_add_sleb(out, offset);
    if (dereference)
        bytes_add_word(out, 1, DW_OP_deref);
    bytes_set_word(out, length_at, 1, out->size - length_at - 1);
}

void cfi_startproc(struct code *code, enum rule_timing timing)
{
    code->timing = timing;
    code->row = code->text.size;
    code->cfa_register = code->arch->sp_register;
    code->cfa_offset = code->arch->frames->entry_cfa_offset;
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
    if (reg == code->cfa_register)
        add_rule(code, DW_CFA_def_cfa_offset, offset);
    else if (offset == code->cfa_offset && code->cfa_register != NO_REGISTER)
        add_rule(code, DW_CFA_def_cfa_register, reg);
    else
        add_rule2(code, DW_CFA_def_cfa, reg, offset);
    code->cfa_register = reg;
    code->cfa_offset = offset;
}

void cfi_def_cfa_register(struct code *code, uint32_t reg)
{
    cfi_def_cfa(code, reg, code->cfa_offset);
}

void cfi_def_cfa_stored_at(struct code *code, uint32_t base, int32_t offset)
{
    if (begin_rule(code, DW_CFA_def_cfa_expression))
        add_expression(&code->rules, base, offset, true);
    code->cfa_register = NO_REGISTER;
}

bool cfi_follows_sp(const struct code *code)
{
    return code->cfa_register == code->arch->sp_register;
}

void cfi_sp_lowered(struct code *code, uint32_t amount)
{
    if (cfi_follows_sp(code))
        cfi_def_cfa(code, code->cfa_register, code->cfa_offset + amount);
}

void cfi_sp_raised(struct code *code, uint32_t amount)
{
    if (cfi_follows_sp(code))
        cfi_def_cfa(code, code->cfa_register, code->cfa_offset - amount);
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
        add_expression(&code->rules, base, offset, false);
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

void cfi_window_save(struct code *code)
{
    begin_rule(code, DW_CFA_GNU_window_save);
}
