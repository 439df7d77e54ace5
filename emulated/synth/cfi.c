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
    code->first_rule = code->rules.count;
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

void cfi_def_cfa_in_plt(struct code *code, uint32_t pushed)
{
    record(code, (struct rule){RULE_CFA_IN_PLT, .base = code->arch->sp_register,
                               .offset = code->arch->frames->entry_cfa_offset, .extra = pushed});
    code->cfa = (struct cfa_rule){.reg = NO_REGISTER};
}

static void set_cfa(struct code *code, struct cfa_rule rule)
{
    if (rule.per_granule)
        cfi_def_cfa_scalable(code, rule);
    else
        cfi_def_cfa(code, rule.reg, rule.offset);
}

static void set_cfa_offset(struct code *code, uint32_t offset)
{
    set_cfa(code, (struct cfa_rule){code->cfa.reg, offset, code->cfa.per_granule});
}

void cfi_reinstate_cfa(struct code *code, struct cfa_rule rule)
{
    if (rule.reg != code->cfa.reg)
        set_cfa(code, rule);
}

bool cfi_follows_sp(const struct code *code)
{
    return code->cfa.reg == code->arch->sp_register;
}

void cfi_sp_lowered(struct code *code, uint32_t amount)
{
    if (cfi_follows_sp(code))
        set_cfa_offset(code, code->cfa.offset + amount);
}

void cfi_sp_raised(struct code *code, uint32_t amount)
{
    if (cfi_follows_sp(code))
        set_cfa_offset(code, code->cfa.offset - amount);
}

void cfi_offset(struct code *code, uint32_t reg, int64_t depth)
{
    record(code, (struct rule){RULE_OFFSET, reg, .offset = -depth});
}

void cfi_stored_at(struct code *code, uint32_t reg, uint32_t base, int32_t offset)
{
    record(code, (struct rule){RULE_STORED, reg, base, .offset = offset});
}

void cfi_register(struct code *code, uint32_t reg, uint32_t holder)
{
    record(code, (struct rule){RULE_REGISTER, reg, .base = holder});
}

void cfi_val_offset(struct code *code, uint32_t reg, int64_t offset)
{
    record(code, (struct rule){RULE_VALUE, reg, .offset = offset});
}

void cfi_same_value(struct code *code, uint32_t reg)
{
    record(code, (struct rule){RULE_SAME_VALUE, .reg = reg});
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

void cfi_args_size(struct code *code, uint32_t size)
{
    record(code, (struct rule){RULE_ARGS_SIZE, .offset = size});
}

struct cfi_mark cfi_here(const struct code *code)
{
    return (struct cfi_mark){code->first_rule, code->rules.count, code->cfa};
}

void cfi_state_init(struct cfi_state *state, const struct arch *arch)
{
    state->cfa = (struct rule){RULE_CFA, .base = arch->sp_register,
                               .offset = arch->frames->entry_cfa_offset};
    state->is_signed = state->has_window = false;
    for (uint32_t reg = 0; reg < REGISTER_LIMIT; reg++) {
        bool is_pushed = arch->link_register == NO_REGISTER && reg == arch->frames->return_column;
        state->columns[reg] = is_pushed
                                  ? (struct rule){RULE_OFFSET, reg, .offset = -arch->word_size}
                                  : (struct rule){RULE_RESTORE, .reg = reg};
    }
}

void cfi_state_apply(struct cfi_state *state, struct rule rule)
{
    rule.remembers = rule.brings_back = false;
    if (rule.kind == RULE_NEGATE_RA_STATE)
        state->is_signed = !state->is_signed;
    else if (rule.kind == RULE_WINDOW_SAVE)
        state->has_window = true;
    else if (rule.kind != RULE_ARGS_SIZE)
        *(rule_is_for_cfa(&rule) ? &state->cfa : &state->columns[rule.reg]) = rule;
}

static struct cfi_state state_at(const struct code *code, struct cfi_mark mark)
{
    struct cfi_state state;
    cfi_state_init(&state, code->arch);
    for (size_t i = mark.first_rule; i < mark.end; i++)
        cfi_state_apply(&state, code->rules.items[i]);
    return state;
}

bool cfi_has_rule(const struct code *code, uint32_t reg)
{
    return state_at(code, cfi_here(code)).columns[reg].kind != RULE_RESTORE;
}

static void record_change(struct code *code, struct rule old, struct rule rule)
{
    if (rule.kind != old.kind || rule.base != old.base || rule.extra != old.extra ||
        rule.offset != old.offset)
        record(code, rule);
}

void cfi_restate(struct code *code, struct cfi_mark mark)
{
    struct cfi_state old = state_at(code, cfi_here(code));
    struct cfi_state wanted = state_at(code, mark);
    if (wanted.is_signed != old.is_signed)
        cfi_negate_ra_state(code);
    if (wanted.has_window && !old.has_window)
        cfi_window_save(code);
    record_change(code, old.cfa, wanted.cfa);
    for (size_t reg = 0; reg < REGISTER_LIMIT; reg++)
        record_change(code, old.columns[reg], wanted.columns[reg]);
    code->cfa = mark.cfa;
}

void cfi_restore_state(struct code *code, struct cfi_mark mark)
{
    size_t first = code->rules.count;
    cfi_restate(code, mark);
    for (size_t i = first; i < code->rules.count; i++)
        code->rules.items[mark.end].remembers = code->rules.items[i].brings_back = true;
}

void cfi_move_cfa(struct code *code, uint32_t distance)
{
    struct cfi_state state = state_at(code, cfi_here(code));
    set_cfa_offset(code, code->cfa.offset + distance);
    for (uint32_t reg = 0; reg < REGISTER_LIMIT; reg++)
        if (state.columns[reg].kind == RULE_OFFSET)
            cfi_offset(code, reg, distance - state.columns[reg].offset);
}
