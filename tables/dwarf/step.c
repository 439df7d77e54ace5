#include "tables/dwarf/step.h"

#include "tables/dwarf/constants.h"
#include "tables/dwarf/expression.h"

static const struct cfi_outcome success = {CFI_OK, 0};
static const struct cfi_outcome bad_rule = {CFI_BAD_RULE, 0};

static void note_slot(struct cfi_trail *trail, uint32_t column, uint64_t address)
{
    unwind_set_add(&trail->from_memory, column);
    trail->slots[column] = address;
}

static struct cfi_outcome read_slot(const struct dwarf_inputs *inputs, uint32_t column,
                                    uint64_t address, struct cfi_trail *trail, uint64_t *value)
{
    const struct unwind_abi *abi = inputs->row->abi;
    address &= unwind_word_mask(abi);
    struct cfi_outcome outcome =
        dwarf_read_memory(inputs, address, unwind_register_size(abi, column), value);
    if (outcome.status == CFI_OK)
        note_slot(trail, column, address);
    return outcome;
}

static struct cfi_outcome find_cfa(const struct dwarf_inputs *inputs, uint64_t *cfa)
{
    const struct cfi_rule *rule = &inputs->row->cfa;
    if (rule->kind == CFI_RULE_VAL_EXPRESSION)
        return dwarf_evaluate(inputs, rule, NULL, cfa);
    if (rule->kind != CFI_RULE_REGISTER)
        return bad_rule;
    struct cfi_outcome outcome = dwarf_read_register(inputs, rule->base, cfa);
    if (outcome.status == CFI_OK)
        *cfa = (*cfa + (uint64_t)rule->offset) & unwind_word_mask(inputs->row->abi);
    return outcome;
}

static struct cfi_outcome follow(const struct dwarf_inputs *inputs, const struct cfi_rule *rule,
                                 struct cfi_trail *trail, uint64_t *value)
{
    switch (rule->kind) {
    case CFI_RULE_NONE:
    case CFI_RULE_SAME_VALUE:
        return dwarf_read_register(inputs, rule->column, value);
    case CFI_RULE_REGISTER:
        return dwarf_read_register(inputs, rule->base, value);
    case CFI_RULE_OFFSET:
    case CFI_RULE_WINDOW:
        return read_slot(inputs, rule->column, trail->cfa + (uint64_t)rule->offset, trail, value);
    case CFI_RULE_VAL_OFFSET:
        *value = (trail->cfa + (uint64_t)rule->offset) & unwind_word_mask(inputs->row->abi);
        return success;
    case CFI_RULE_EXPRESSION: {
        uint64_t address = 0;
        struct cfi_outcome outcome = dwarf_evaluate(inputs, rule, &trail->cfa, &address);
        return outcome.status == CFI_OK ? read_slot(inputs, rule->column, address, trail, value)
                                        : outcome;
    }
    case CFI_RULE_VAL_EXPRESSION:
        return dwarf_evaluate(inputs, rule, &trail->cfa, value);
    default:
        return bad_rule;
    }
}

static void recover(const struct dwarf_inputs *inputs, const struct cfi_rule *rule,
                    struct unwind_frame *caller, struct cfi_trail *trail)
{
    unwind_set_remove(&caller->known, rule->column);
    if (rule->kind == CFI_RULE_UNDEFINED)
        return;
    struct cfi_outcome outcome = follow(inputs, rule, trail, &caller->registers[rule->column]);
    if (outcome.status == CFI_OK) {
        unwind_set_add(&caller->known, rule->column);
    } else {
        unwind_set_add(&trail->lost, rule->column);
        trail->loss = outcome;
    }
}

/** The usual case, and the fast one: all sixteen registers at once. */
static bool recover_whole_window(const struct dwarf_inputs *inputs, struct unwind_frame *caller,
                                 struct cfi_trail *trail)
{
    const struct unwind_memory *memory = inputs->memory;
    uint64_t *registers = &caller->registers[CFI_WINDOW_FIRST];
    if (inputs->row->window != UINT16_MAX ||
        !memory->read(memory->context, trail->cfa, registers, CFI_WINDOW_COUNT * sizeof(uint64_t)))
        return false;
    for (uint32_t i = 0; i < CFI_WINDOW_COUNT; i++) {
        registers[i] = load_word(&registers[i], UNWIND_WORD_SIZE, inputs->row->abi->big_endian);
        trail->slots[CFI_WINDOW_FIRST + i] = trail->cfa + i * sizeof(uint64_t);
    }
    const uint64_t window = (uint64_t)UINT16_MAX << CFI_WINDOW_FIRST;
    caller->known.words[0] |= window;
    trail->from_memory.words[0] |= window;
    return true;
}

static void recover_window(const struct dwarf_inputs *inputs, struct unwind_frame *caller,
                           struct cfi_trail *trail)
{
    const struct cfi_row *row = inputs->row;
    const struct unwind_memory *memory = inputs->memory;
    uint64_t live[CFI_WINDOW_COUNT];
    bool is_live = memory->read_window &&
                   memory->read_window(memory->context, trail->cfa - row->abi->stack_bias, live);
    if (!is_live && recover_whole_window(inputs, caller, trail))
        return;

    for (uint32_t i = 0; i < CFI_WINDOW_COUNT; i++) {
        struct cfi_rule rule = cfi_row_rule(row, CFI_WINDOW_FIRST + i);
        if (rule.kind != CFI_RULE_WINDOW)
            continue;
        if (is_live)
            unwind_frame_set(caller, rule.column, live[i]);
        else
            recover(inputs, &rule, caller, trail);
    }
}

static void keep_preserved(const struct dwarf_inputs *inputs, struct unwind_frame *caller)
{
    const struct unwind_frame *frame = inputs->frame;
    const struct unwind_set *preserved = &inputs->row->abi->preserved;
    caller->known = (struct unwind_set){
        {frame->known.words[0] & preserved->words[0], frame->known.words[1] & preserved->words[1]}};
    for (size_t word = 0; word < 2; word++) {
        for (uint64_t rest = caller->known.words[word]; rest; rest &= rest - 1) {
            size_t number = 64 * word + (size_t)__builtin_ctzll(rest);
            caller->registers[number] = frame->registers[number];
        }
    }
}

static void recover_registers(const struct dwarf_inputs *inputs, uint64_t return_address,
                              struct unwind_frame *caller, struct cfi_trail *trail)
{
    const struct cfi_row *row = inputs->row;
    keep_preserved(inputs, caller);
    unwind_frame_set(caller, row->abi->sp_register, trail->cfa - row->abi->stack_bias);
    if (row->window)
        recover_window(inputs, caller, trail);
    for (size_t i = 0; i < row->rule_count; i++) {
        const struct cfi_rule *rule = &row->rules[i];
        if (rule->column >= UNWIND_REGISTER_LIMIT)
            break;
        if (rule->column == row->return_column)
            unwind_frame_set(caller, rule->column, return_address);
        else
            recover(inputs, rule, caller, trail);
    }
}

static struct cfi_outcome strip_signature(const struct dwarf_inputs *inputs,
                                          struct cfi_trail *trail, uint64_t *address)
{
    const struct cfi_row *row = inputs->row;
    if (row->abi->sign_state_register == UNWIND_NO_REGISTER)
        return success;

    // The AArch64 ABI lets a table give the state by an ordinary rule, instead of toggling it.
    // A rule that gives no value leaves the state that it starts with, which is "not signed".
    struct cfi_rule rule = cfi_row_rule(row, row->abi->sign_state_register);
    uint64_t state = rule.kind == CFI_RULE_NONE && row->return_address_signed;
    struct cfi_outcome outcome =
        rule.kind <= CFI_RULE_SAME_VALUE ? success : follow(inputs, &rule, trail, &state);
    if (state & DW_AARCH64_RA_STATE_MASK)
        *address &= ~inputs->frame->signing_mask;
    return outcome;
}

static struct cfi_outcome find_return_address(const struct dwarf_inputs *inputs,
                                              const struct cfi_rule *rule, struct cfi_trail *trail,
                                              uint64_t *address)
{
    // With no rule it is still in its register, but the pc cannot be its own return address.
    if (rule->kind == CFI_RULE_NONE && rule->column == inputs->row->abi->pc_register)
        return bad_rule;
    *inputs->last_read = 0;
    struct cfi_outcome outcome = follow(inputs, rule, trail, address);
    trail->return_slot = *inputs->last_read;
    return outcome.status == CFI_OK ? strip_signature(inputs, trail, address) : outcome;
}

// Flattened, because it runs for every frame of every walk.
__attribute__((flatten)) struct cfi_outcome
cfi_step(const struct cfi_row *row, const struct unwind_frame *frame,
         const struct unwind_memory *memory, struct unwind_frame *caller, struct cfi_trail *trail)
{
    trail->cfa = 0;
    trail->from_memory = trail->lost = (struct unwind_set){0};
    trail->loss = success;

    struct cfi_rule return_rule = cfi_row_rule(row, row->return_column);
    if (return_rule.kind == CFI_RULE_UNDEFINED)
        return (struct cfi_outcome){CFI_OUTERMOST, 0};

    uint64_t last_read;
    const struct dwarf_inputs inputs = {row, frame, memory, &last_read};
    uint64_t return_address = 0;
    struct cfi_outcome outcome = find_cfa(&inputs, &trail->cfa);
    if (outcome.status == CFI_OK)
        outcome = find_return_address(&inputs, &return_rule, trail, &return_address);
    if (outcome.status != CFI_OK)
        return outcome;

    recover_registers(&inputs, return_address, caller, trail);
    // libgcc and libdw add SPARC's 8 out of a signal frame too, so tables must allow for it.
    caller->pc = (return_address & ~row->abi->mode_mask) + row->abi->return_offset;
    caller->interrupted = row->signal_frame;
    caller->signing_mask = frame->signing_mask;
    return success;
}
