#include "tables/dwarf/instructions.h"

#include "support/alloc.h"
#include "tables/dwarf/constants.h"

#include <stdlib.h>

enum {
    REMEMBERED_LIMIT = 256
};

/** What DW_CFA_remember_state saves. As every compiler assumes, that includes the CFA. */
struct rules {
    /** Its register and offset outlast an expression: hand-written code comes back to them. */
    struct cfi_rule cfa;
    /** Overrides `cfa` unless its kind is CFI_RULE_NONE. */
    struct cfi_rule cfa_expression;
    bool return_address_signed;
    struct cfi_rule columns[CFI_COLUMN_LIMIT];
};

struct machine {
    const struct dwarf_source *source;
    const struct dwarf_fde *fde;
    /** Any fault in the instructions is recorded as a failure of this cursor. */
    struct dwarf_cursor code;
    uint64_t location;
    /** No column from this one up has had a rule, but for a window's. */
    size_t column_end;
    struct rules now;
    /** As the CIE left them. */
    struct rules initial;
    VECTOR(struct rules) remembered;
};

/** Where ARM's singles wait, above all registers, until join_singles(). */
enum {
    FIRST_SINGLE = UNWIND_REGISTER_LIMIT
};

static uint64_t unaliased(const struct machine *machine, uint64_t column)
{
    enum unwind_extensions extensions = machine->source->abi->extensions;
    // An SVE register begins with the V register of the same number, which is all that we track.
    if (extensions == UNWIND_AARCH64_EXTENSIONS && column - DW_AARCH64_Z0 < DW_AARCH64_VECTOR_COUNT)
        return column - DW_AARCH64_Z0 + DW_AARCH64_V0;
    if (extensions != UNWIND_ARM_EXTENSIONS || column < DW_ARM_S0)
        return column;
    return column - DW_ARM_S0 < DW_ARM_VECTOR_COUNT   ? column - DW_ARM_S0 + FIRST_SINGLE
           : column - DW_ARM_D0 < DW_ARM_VECTOR_COUNT ? column - DW_ARM_D0 + UNWIND_FIRST_VECTOR
                                                      : UNWIND_NO_REGISTER;
}

static void set_rule(struct machine *machine, uint64_t column, struct cfi_rule rule)
{
    column = unaliased(machine, column);
    if (column >= CFI_COLUMN_LIMIT)
        return;
    machine->now.columns[column] = rule;
    if (column >= machine->column_end)
        machine->column_end = column + 1;
}

static void restore_rule(struct machine *machine, uint64_t column)
{
    column = unaliased(machine, column);
    if (column == machine->source->abi->sign_state_register)
        machine->now.return_address_signed = machine->initial.return_address_signed;
    if (column < CFI_COLUMN_LIMIT)
        machine->now.columns[column] = machine->initial.columns[column];
}

static int64_t scale(const struct machine *machine, uint64_t factored)
{
    return (int64_t)(factored * machine->fde->cie.data_alignment);
}

static struct cfi_rule offset_rule(const struct machine *machine, uint8_t kind, uint64_t factored)
{
    return (struct cfi_rule){.kind = kind, .offset = scale(machine, factored)};
}

static uint16_t read_base(struct dwarf_cursor *code)
{
    uint64_t number = dwarf_uleb(code);
    if (number >= UNWIND_NO_REGISTER)
        dwarf_fail(code);
    return (uint16_t)number;
}

static struct cfi_rule read_expression(struct dwarf_cursor *code, uint8_t kind)
{
    struct dwarf_cursor block = dwarf_take(code, dwarf_uleb(code));
    if (dwarf_remaining(&block) > UINT32_MAX)
        dwarf_fail(code);
    return (struct cfi_rule){.kind = kind,
                             .expression = block.next,
                             .expression_size = (uint32_t)dwarf_remaining(&block)};
}

/** Reads the rest of an instruction whose first operand was a column. */
static struct cfi_rule read_rule(struct machine *machine, uint8_t opcode)
{
    struct dwarf_cursor *code = &machine->code;
    switch (opcode) {
    case DW_CFA_undefined:
        return (struct cfi_rule){.kind = CFI_RULE_UNDEFINED};
    case DW_CFA_same_value:
        return (struct cfi_rule){.kind = CFI_RULE_SAME_VALUE};
    case DW_CFA_offset_extended:
        return offset_rule(machine, CFI_RULE_OFFSET, dwarf_uleb(code));
    case DW_CFA_offset_extended_sf:
        return offset_rule(machine, CFI_RULE_OFFSET, dwarf_sleb(code));
    case DW_CFA_GNU_negative_offset_extended:
        return offset_rule(machine, CFI_RULE_OFFSET, -dwarf_uleb(code));
    case DW_CFA_val_offset:
        return offset_rule(machine, CFI_RULE_VAL_OFFSET, dwarf_uleb(code));
    case DW_CFA_val_offset_sf:
        return offset_rule(machine, CFI_RULE_VAL_OFFSET, dwarf_sleb(code));
    case DW_CFA_register:
        return (struct cfi_rule){.kind = CFI_RULE_REGISTER,
                                 .base = (uint16_t)unaliased(machine, read_base(code))};
    case DW_CFA_expression:
        return read_expression(code, CFI_RULE_EXPRESSION);
    case DW_CFA_val_expression:
        return read_expression(code, CFI_RULE_VAL_EXPRESSION);
    default:
        dwarf_fail(code);
        return (struct cfi_rule){0};
    }
}

static void read_cfa_register(struct machine *machine)
{
    machine->now.cfa.kind = CFI_RULE_REGISTER;
    machine->now.cfa.base = read_base(&machine->code);
    machine->now.cfa_expression.kind = CFI_RULE_NONE;
}

static void advance(struct machine *machine, uint64_t factored)
{
    uint64_t distance;
    if (__builtin_mul_overflow(factored, machine->fde->cie.code_alignment, &distance) ||
        __builtin_add_overflow(machine->location, distance, &machine->location))
        dwarf_fail(&machine->code);
}

static void remember_state(struct machine *machine)
{
    if (machine->remembered.count == REMEMBERED_LIMIT)
        dwarf_fail(&machine->code);
    else
        *VECTOR_ADD(&machine->remembered) = machine->now;
}

static void restore_state(struct machine *machine)
{
    if (machine->remembered.count == 0)
        dwarf_fail(&machine->code);
    else
        machine->now = machine->remembered.items[--machine->remembered.count];
}

/** How an address was signed matters only to one who authenticates it, and we strip it. */
static void run_sign_state_change(struct machine *machine, uint8_t opcode)
{
    struct rules *now = &machine->now;
    if (opcode != DW_CFA_AARCH64_set_ra_state) {
        now->return_address_signed = !now->return_address_signed;
        return;
    }
    now->return_address_signed = dwarf_uleb(&machine->code) & DW_AARCH64_RA_STATE_MASK;
    dwarf_sleb(&machine->code); // Where the signing instruction is.
    now->columns[machine->source->abi->sign_state_register].kind = CFI_RULE_NONE;
}

static void run_vendors_opcode(struct machine *machine, uint8_t opcode)
{
    enum unwind_extensions extensions = machine->source->abi->extensions;
    if (extensions == UNWIND_AARCH64_EXTENSIONS) {
        run_sign_state_change(machine, opcode);
    } else if (extensions == UNWIND_SPARC_EXTENSIONS && opcode == DW_CFA_GNU_window_save) {
        // Compilers describe the return address's move from %o7 to %i7 separately.
        for (size_t i = 0; i < CFI_WINDOW_COUNT; i++)
            machine->now.columns[CFI_WINDOW_FIRST + i].kind = CFI_RULE_WINDOW;
    } else {
        dwarf_fail(&machine->code);
    }
}

static void run_extended(struct machine *machine, uint8_t opcode)
{
    struct dwarf_cursor *code = &machine->code;
    struct rules *now = &machine->now;
    switch (opcode) {
    case DW_CFA_nop:
        break;
    case DW_CFA_set_loc:
        machine->location = dwarf_read_address(machine->source, machine->fde, code);
        break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        advance(machine, dwarf_unsigned(code, (size_t)1 << (opcode - DW_CFA_advance_loc1)));
        break;
    case DW_CFA_def_cfa:
        read_cfa_register(machine);
        now->cfa.offset = (int64_t)dwarf_uleb(code);
        break;
    case DW_CFA_def_cfa_sf:
        read_cfa_register(machine);
        now->cfa.offset = scale(machine, dwarf_sleb(code));
        break;
    case DW_CFA_def_cfa_register:
        read_cfa_register(machine);
        break;
    case DW_CFA_def_cfa_offset:
        now->cfa.offset = (int64_t)dwarf_uleb(code);
        break;
    case DW_CFA_def_cfa_offset_sf:
        now->cfa.offset = scale(machine, dwarf_sleb(code));
        break;
    case DW_CFA_def_cfa_expression:
        now->cfa_expression = read_expression(code, CFI_RULE_VAL_EXPRESSION);
        break;
    case DW_CFA_restore_extended:
        restore_rule(machine, dwarf_uleb(code));
        break;
    case DW_CFA_remember_state:
        remember_state(machine);
        break;
    case DW_CFA_restore_state:
        restore_state(machine);
        break;
    case DW_CFA_AARCH64_set_ra_state:
    case DW_CFA_AARCH64_negate_ra_state_with_pc:
    case DW_CFA_GNU_window_save:
        run_vendors_opcode(machine, opcode);
        break;
    case DW_CFA_GNU_args_size: // Only matters to one who lands in the frame.
        dwarf_uleb(code);
        break;
    default: {
        uint64_t column = dwarf_uleb(code);
        set_rule(machine, column, read_rule(machine, opcode));
    }
    }
}

/** Runs `code` until it ends or moves past `pc`. */
static bool run(struct machine *machine, struct dwarf_cursor code, uint64_t pc)
{
    machine->code = code;
    while (dwarf_remaining(&machine->code) > 0 && machine->location <= pc) {
        uint8_t opcode = dwarf_byte(&machine->code);
        uint8_t operand = opcode & DW_CFA_OPERAND_MASK;
        switch (opcode - operand) {
        case DW_CFA_advance_loc:
            advance(machine, operand);
            break;
        case DW_CFA_offset:
            set_rule(machine, operand, read_rule(machine, DW_CFA_offset_extended));
            break;
        case DW_CFA_restore:
            restore_rule(machine, operand);
            break;
        default:
            run_extended(machine, opcode);
        }
    }
    return !machine->code.failed;
}

/** A double is where its two singles are, if that is side by side. */
static void join_singles(struct cfi_rule *columns)
{
    for (size_t i = 0; i < DW_ARM_VECTOR_COUNT / 2; i++) {
        struct cfi_rule *halves = &columns[FIRST_SINGLE + 2 * i];
        bool agree =
            halves[0].kind == halves[1].kind &&
            (halves[0].kind <= CFI_RULE_SAME_VALUE ||
             (halves[0].kind == CFI_RULE_OFFSET &&
              (uint64_t)halves[1].offset - (uint64_t)halves[0].offset == sizeof(uint32_t)));
        if (halves[0].kind != CFI_RULE_NONE || !agree)
            columns[UNWIND_FIRST_VECTOR + i] =
                agree ? halves[0] : (struct cfi_rule){.kind = CFI_RULE_UNDEFINED};
        halves[0].kind = halves[1].kind = CFI_RULE_NONE;
    }
}

static const struct cfi_row *compact(struct arena *arena, const struct machine *machine)
{
    const struct rules *now = &machine->now;
    struct cfi_row row = {
        .abi = machine->source->abi,
        .load_bias = machine->source->module->load_bias,
        .function = machine->fde->function,
        .signal_frame = machine->fde->cie.signal_frame,
        .return_address_signed = now->return_address_signed,
        .return_column = machine->fde->cie.return_column,
        .cfa = now->cfa_expression.kind != CFI_RULE_NONE ? now->cfa_expression : now->cfa,
    };
    struct cfi_rule rules[CFI_COLUMN_LIMIT];
    for (size_t column = 0; column < machine->column_end; column++) {
        if (now->columns[column].kind != CFI_RULE_NONE &&
            now->columns[column].kind != CFI_RULE_WINDOW) {
            rules[row.rule_count] = now->columns[column];
            rules[row.rule_count++].column = (uint8_t)column;
        }
    }
    for (size_t i = 0; i < CFI_WINDOW_COUNT; i++) {
        if (now->columns[CFI_WINDOW_FIRST + i].kind == CFI_RULE_WINDOW)
            row.window |= (uint16_t)(1U << i);
    }
    row.rules = arena_copy(arena, rules, row.rule_count * sizeof(rules[0]));
    return arena_copy(arena, &row, sizeof(row));
}

const struct cfi_row *dwarf_build_row(struct arena *arena, const struct dwarf_source *source,
                                      const struct dwarf_fde *fde, uint64_t pc)
{
    struct machine machine = {.source = source, .fde = fde, .location = fde->function.start};
    bool sound = run(&machine, fde->cie.instructions, pc);
    machine.initial = machine.now;
    sound = sound && run(&machine, fde->instructions, pc);
    free(machine.remembered.items);
    if (source->abi->extensions == UNWIND_ARM_EXTENSIONS)
        join_singles(machine.now.columns);
    return sound ? compact(arena, &machine) : NULL;
}
