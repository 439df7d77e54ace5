#include "tables/ehabi/opcodes.h"

#include "support/bytes.h"
#include "tables/dwarf/constants.h"
#include "tables/ehabi/constants.h"

enum {
    /** How often one entry may load the virtual sp from the stack. Real ones do so once at most. */
    LOAD_LIMIT = 8,
    DOUBLE_SIZE = 8,
    /** Of the registers that one opcode's range can name. */
    BANK_SIZE = 16,
    D8 = UNWIND_FIRST_VECTOR + 8,
};

/** `base` plus the first offset; then, for each load, the word that is there plus the next. */
struct address {
    uint32_t base;
    uint32_t load_count;
    uint32_t offsets[LOAD_LIMIT + 1];
};

/** The specification's virtual register set, with addresses in place of values. */
struct machine {
    struct dwarf_cursor opcodes;
    struct address vsp;
    struct unwind_set popped;
    struct address slots[UNWIND_REGISTER_LIMIT];
};

static void move(struct machine *machine, uint32_t distance)
{
    machine->vsp.offsets[machine->vsp.load_count] += distance;
}

static void pop(struct machine *machine, uint32_t number, uint32_t size)
{
    unwind_set_add(&machine->popped, number);
    machine->slots[number] = machine->vsp;
    move(machine, size);
}

static void require(struct machine *machine, bool is_well_formed)
{
    if (!is_well_formed)
        dwarf_fail(&machine->opcodes);
}

/** A register that has been popped has its caller's value by now. */
static void set_vsp(struct machine *machine, uint32_t number)
{
    if (!unwind_set_has(&machine->popped, number)) {
        machine->vsp = (struct address){.base = number};
        return;
    }
    machine->vsp = machine->slots[number];
    require(machine, machine->vsp.load_count < LOAD_LIMIT);
    machine->vsp.load_count += !machine->opcodes.failed;
}

static void pop_core(struct machine *machine, uint32_t mask)
{
    for (uint32_t rest = mask; rest; rest &= rest - 1)
        pop(machine, (uint32_t)__builtin_ctz(rest), EHABI_WORD_SIZE);
    if (mask >> EHABI_SP & 1)
        set_vsp(machine, EHABI_SP);
}

static void pop_doubles(struct machine *machine, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        pop(machine, first + i, DOUBLE_SIZE);
}

struct range {
    uint32_t first;
    uint32_t count;
};

/** It must end within `size` registers. */
static struct range read_range(struct machine *machine, uint32_t size)
{
    uint8_t byte = dwarf_byte(&machine->opcodes);
    struct range range = {byte / BANK_SIZE, byte % BANK_SIZE + 1U};
    require(machine, range.first + range.count <= size);
    return machine->opcodes.failed ? (struct range){0} : range;
}

static void pop_range_of_doubles(struct machine *machine, uint32_t size)
{
    struct range range = read_range(machine, size);
    pop_doubles(machine, UNWIND_FIRST_VECTOR + range.first, range.count);
}

static uint32_t read_mask_of_four(struct machine *machine)
{
    uint8_t mask = dwarf_byte(&machine->opcodes);
    require(machine, mask > 0 && mask <= 0xf);
    return mask;
}

/** For the opcodes that have no operand in their first byte. Returns false for any other. */
static bool run_whole_byte(struct machine *machine, uint8_t opcode)
{
    switch (opcode) {
    case EHABI_POP_LOW:
        pop_core(machine, read_mask_of_four(machine));
        return true;
    case EHABI_LONG_ADD:
        move(machine,
             EHABI_LONG_ADD_BASE + (uint32_t)dwarf_uleb(&machine->opcodes) * EHABI_WORD_SIZE);
        return true;
    case EHABI_POP_FSTMFDX_RANGE:
        pop_range_of_doubles(machine, BANK_SIZE);
        move(machine, EHABI_WORD_SIZE);
        return true;
    case EHABI_POP_AUTHENTICATION_CODE:
        move(machine, EHABI_WORD_SIZE);
        return true;
    case EHABI_SP_IS_MODIFIER:
        return true;
    case EHABI_POP_WMMX_RANGE:
    case EHABI_POP_VPUSH_HIGH_RANGE: // No call preserves these.
        move(machine, read_range(machine, BANK_SIZE).count * DOUBLE_SIZE);
        return true;
    case EHABI_POP_WMMX_CONTROL:
        move(machine, (uint32_t)__builtin_popcount(read_mask_of_four(machine)) * EHABI_WORD_SIZE);
        return true;
    case EHABI_POP_VPUSH_RANGE:
        pop_range_of_doubles(machine, 2 * BANK_SIZE);
        return true;
    default:
        return false;
    }
}

/** For those whose low three bits count the registers after the first. */
static void run_counted(struct machine *machine, uint8_t opcode)
{
    uint32_t count = (opcode & 7U) + 1;
    uint32_t from_r4 = ((1U << count) - 1) << EHABI_R4;
    switch (opcode & ~7U) {
    case EHABI_POP_FROM_R4:
        pop_core(machine, from_r4);
        break;
    case EHABI_POP_FROM_R4_AND_LR:
        pop_core(machine, from_r4 | 1U << EHABI_LR);
        break;
    case EHABI_POP_FSTMFDX_FROM_D8:
        pop_doubles(machine, D8, count);
        move(machine, EHABI_WORD_SIZE);
        break;
    case EHABI_POP_WMMX_FROM_WR10:
        move(machine, count * DOUBLE_SIZE);
        break;
    case EHABI_POP_VPUSH_FROM_D8:
        pop_doubles(machine, D8, count);
        break;
    default:
        require(machine, false);
    }
}

static enum cfi_lookup run(struct machine *machine)
{
    while (dwarf_remaining(&machine->opcodes) > 0) {
        uint8_t opcode = dwarf_byte(&machine->opcodes);
        uint32_t operand = opcode & 0xfU;
        if (opcode == EHABI_FINISH)
            break;
        if (opcode < EHABI_POP_MASK) {
            uint32_t distance = (opcode % EHABI_SUBTRACT + 1U) * EHABI_WORD_SIZE;
            move(machine, opcode < EHABI_SUBTRACT ? distance : -distance);
        } else if (opcode < EHABI_SET_FROM_REGISTER) {
            uint32_t mask = operand << 8 | dwarf_byte(&machine->opcodes);
            if (!mask && !machine->opcodes.failed)
                return CFI_NO_FDE;
            pop_core(machine, mask << EHABI_R4);
        } else if (opcode < EHABI_POP_FROM_R4) {
            require(machine, operand != EHABI_SP && operand != EHABI_PC);
            set_vsp(machine, operand);
        } else if (!run_whole_byte(machine, opcode)) {
            run_counted(machine, opcode);
        }
    }
    return machine->opcodes.failed ? CFI_MALFORMED : CFI_FOUND;
}

static struct cfi_rule expression_rule(struct arena *arena, enum cfi_rule_kind kind,
                                       const struct address *address)
{
    struct bytes code = {0};
    bytes_add_word(&code, 1, DW_OP_breg0 + address->base);
    bytes_add_sleb(&code, (int32_t)address->offsets[0]);
    for (uint32_t i = 1; i <= address->load_count; i++) {
        bytes_add(&code, (const uint8_t[]){DW_OP_deref, DW_OP_plus_uconst}, 2);
        bytes_add_uleb(&code, address->offsets[i]);
    }
    struct cfi_rule rule = {(uint8_t)kind, .expression_size = (uint32_t)code.size,
                            .expression = arena_copy(arena, code.data, code.size)};
    bytes_deinit(&code);
    return rule;
}

static struct cfi_rule slot_rule(struct arena *arena, const struct address *slot,
                                 const struct address *cfa)
{
    if (slot->base != cfa->base || slot->load_count || cfa->load_count)
        return expression_rule(arena, CFI_RULE_EXPRESSION, slot);
    return (struct cfi_rule){CFI_RULE_OFFSET,
                             .offset = (int32_t)(slot->offsets[0] - cfa->offsets[0])};
}

static void restate(const struct machine *machine, struct arena *arena, struct cfi_row *row)
{
    const struct address *cfa = &machine->vsp;
    struct unwind_set rest = machine->popped;
    bool pops_pc = unwind_set_has(&rest, EHABI_PC);
    // Nothing marks a signal frame, but no other has a use for all three.
    row->signal_frame =
        pops_pc && unwind_set_has(&rest, EHABI_LR) && unwind_set_has(&rest, EHABI_SP);
    row->return_column = pops_pc ? EHABI_PC : EHABI_LR;
    row->cfa = cfa->load_count ? expression_rule(arena, CFI_RULE_VAL_EXPRESSION, cfa)
                               : (struct cfi_rule){CFI_RULE_REGISTER, .base = (uint16_t)cfa->base,
                                                   .offset = (int32_t)cfa->offsets[0]};
    struct cfi_rule rules[UNWIND_REGISTER_LIMIT];
    unwind_set_remove(&rest, EHABI_SP);
    for (uint32_t number = 0; unwind_set_take(&rest, &number);) {
        // Compilers push scratch registers only to align the stack.
        if (!row->signal_frame && number != EHABI_PC &&
            !unwind_set_has(&row->abi->preserved, number))
            continue;
        rules[row->rule_count] = slot_rule(arena, &machine->slots[number], cfa);
        rules[row->rule_count++].column = (uint8_t)number;
    }
    row->rules = arena_copy(arena, rules, row->rule_count * sizeof *rules);
}

enum cfi_lookup ehabi_read_opcodes(struct dwarf_cursor opcodes, struct arena *arena,
                                   struct cfi_row *row)
{
    struct machine machine = {opcodes, .vsp.base = EHABI_SP};
    enum cfi_lookup lookup = run(&machine);
    if (lookup == CFI_FOUND)
        restate(&machine, arena, row);
    return lookup;
}

uint32_t ehabi_row_base(const struct cfi_row *row)
{
    return row->cfa.kind == CFI_RULE_REGISTER ? row->cfa.base
                                              : (uint32_t)(row->cfa.expression[0] - DW_OP_breg0);
}
