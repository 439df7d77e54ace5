#include "emulated/synth/cfi.h"

#include "emulated/synth/frames.h"

static void record(struct code *code, struct rule rule)
{
    rule.address = code->timing == RULES_IN_PLACE ? code_address(code) : code->entry;
    if (code->timing != RULES_DROPPED)
        *VECTOR_ADD(&code->rules) = rule;
}

void cfi_startproc(struct code *code, enum rule_timing timing)
{
    code->timing = timing;
    code->entry = code_address(code);
    code->cfa = (struct cfa_rule){code->arch->sp_register, code->arch->frames->entry_cfa_offset, 0};
}

void cfi_def_cfa(struct code *code, uint32_t reg, uint32_t offset)
{
    record(code, (struct rule){RULE_CFA, .base = reg, .offset = offset});
    code->cfa = (struct cfa_rule){reg, offset, 0};
}

void cfi_def_cfa_register(struct code *code, uint32_t reg)
{
    cfi_def_cfa(code, reg, code->cfa.offset);
}

void cfi_def_cfa_stored_at(struct code *code, uint32_t base, int32_t offset, uint32_t addend)
{
    record(code, (struct rule){RULE_CFA_STORED, .base = base, .offset = offset, .extra = addend});
    code->cfa = (struct cfa_rule){.reg = NO_REGISTER};
}

void cfi_def_cfa_scalable(struct code *code, struct cfa_rule rule)
{
    record(code, (struct rule){RULE_CFA_SCALABLE, .base = rule.reg, .offset = rule.offset,
                               .extra = rule.per_granule});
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
    record(code, (struct rule){RULE_OFFSET, reg, .offset = -(int64_t)depth});
}

void cfi_stored_at(struct code *code, uint32_t reg, uint32_t base, int32_t offset)
{
    record(code, (struct rule){RULE_STORED, reg, base, .offset = offset});
}

void cfi_register(struct code *code, uint32_t reg, uint32_t holder)
{
    record(code, (struct rule){RULE_REGISTER, reg, .base = holder});
}

void cfi_restore(struct code *code, uint32_t reg)
{
    record(code, (struct rule){RULE_RESTORE, .reg = reg});
}

void cfi_undefined(struct code *code, uint32_t reg)
{
    record(code, (struct rule){RULE_UNDEFINED, .reg = reg});
}

void cfi_negate_ra_state(struct code *code)
{
    record(code, (struct rule){.kind = RULE_NEGATE_RA_STATE});
}

void cfi_window_save(struct code *code)
{
    record(code, (struct rule){.kind = RULE_WINDOW_SAVE});
}
