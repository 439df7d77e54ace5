#include "tables/dwarf/expression.h"

#include "tables/dwarf/constants.h"
#include "tables/dwarf/cursor.h"

enum {
    STACK_LIMIT = 64,
    /** Expressions can loop. */
    OPERATION_LIMIT = 1000,
};

struct evaluator {
    const struct dwarf_inputs *inputs;
    const uint8_t *start;
    /** Any fault in the expression is recorded as a failure of this cursor. */
    struct dwarf_cursor code;
    /** Says if a register or memory was missing. */
    struct cfi_outcome outcome;
    /** STACK_LIMIT words, which need not be zeroed. */
    uint64_t *stack;
    size_t depth;
};

static uint64_t fault(struct evaluator *evaluator)
{
    dwarf_fail(&evaluator->code);
    return 0;
}

/** Entries are as wide as an address. They are kept with their sign extended. */
static uint64_t as_unsigned(const struct evaluator *evaluator, uint64_t entry)
{
    return entry & unwind_word_mask(evaluator->inputs->row->abi);
}

static void push(struct evaluator *evaluator, uint64_t value)
{
    uint64_t sign = as_unsigned(evaluator, UINT64_MAX) / 2 + 1;
    if (evaluator->depth == STACK_LIMIT)
        fault(evaluator);
    else
        evaluator->stack[evaluator->depth++] = (as_unsigned(evaluator, value) ^ sign) - sign;
}

static uint64_t pop(struct evaluator *evaluator)
{
    return evaluator->depth > 0 ? evaluator->stack[--evaluator->depth] : fault(evaluator);
}

static uint64_t pick(struct evaluator *evaluator, size_t below_top)
{
    return below_top < evaluator->depth ? evaluator->stack[evaluator->depth - 1 - below_top]
                                        : fault(evaluator);
}

/** Moves the top entry down past `count` others. */
static void sink(struct evaluator *evaluator, size_t count)
{
    if (count >= evaluator->depth) {
        fault(evaluator);
        return;
    }
    uint64_t *place = &evaluator->stack[evaluator->depth - 1 - count];
    uint64_t top = place[count];
    memmove(place + 1, place, count * sizeof(*place));
    *place = top;
}

static uint64_t register_plus_offset(struct evaluator *evaluator, uint64_t number)
{
    uint64_t value = 0;
    evaluator->outcome = dwarf_read_register(evaluator->inputs, number, &value);
    return value + dwarf_sleb(&evaluator->code);
}

static uint64_t dereference(struct evaluator *evaluator, size_t size, bool has_address_space)
{
    uint64_t address = as_unsigned(evaluator, pop(evaluator));
    if (has_address_space)
        pop(evaluator); // There is only one.
    if (evaluator->code.failed || size == 0 || size > evaluator->inputs->row->abi->word_size)
        return fault(evaluator);
    uint64_t value = 0;
    evaluator->outcome = dwarf_read_memory(evaluator->inputs, address, size, &value);
    return value;
}

static void branch(struct evaluator *evaluator, bool taken)
{
    struct dwarf_cursor *code = &evaluator->code;
    int64_t distance = (int64_t)dwarf_signed(code, 2);
    if (!taken || code->failed)
        return;
    if (distance < evaluator->start - code->next || distance > code->end - code->next)
        fault(evaluator);
    else
        code->next += distance;
}

static uint64_t shift_right_signed(uint64_t value, uint64_t count)
{
    uint64_t sign = -(value >> 63);
    return count < 64 ? ((value ^ sign) >> count) ^ sign : sign;
}

static uint64_t divide_signed(uint64_t dividend, uint64_t divisor)
{
    // Dividing the most negative number by -1 would trap.
    return divisor == UINT64_MAX ? -dividend : (uint64_t)((int64_t)dividend / (int64_t)divisor);
}

static uint64_t combine(struct evaluator *evaluator, uint8_t opcode)
{
    uint64_t right = pop(evaluator);
    uint64_t left = pop(evaluator);
    switch (opcode) {
    case DW_OP_and:
        return left & right;
    case DW_OP_or:
        return left | right;
    case DW_OP_xor:
        return left ^ right;
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_div:
        return right ? divide_signed(left, right) : fault(evaluator);
    case DW_OP_mod:
        return right ? as_unsigned(evaluator, left) % as_unsigned(evaluator, right)
                     : fault(evaluator);
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_shr:
        return right < 64 ? as_unsigned(evaluator, left) >> right : 0;
    case DW_OP_shra:
        return shift_right_signed(left, right);
    case DW_OP_eq:
        return left == right;
    case DW_OP_ne:
        return left != right;
    case DW_OP_lt:
        return (int64_t)left < (int64_t)right;
    case DW_OP_le:
        return (int64_t)left <= (int64_t)right;
    case DW_OP_gt:
        return (int64_t)left > (int64_t)right;
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        return fault(evaluator);
    }
}

/** A code address that is signed here would only be stripped again, so it stays as it is. */
static uint64_t sign_address(struct evaluator *evaluator)
{
    if (evaluator->inputs->row->abi->extensions != UNWIND_AARCH64_EXTENSIONS ||
        dwarf_uleb(&evaluator->code) != DW_SUB_OP_AARCH64_sign ||
        dwarf_uleb(&evaluator->code) > DW_AARCH64_INSTRUCTION_KEY_B)
        return fault(evaluator);
    uint64_t address = pop(evaluator);
    pop(evaluator); // The salt.
    return address;
}

/** Runs an operation that has a result to push. */
static uint64_t compute(struct evaluator *evaluator, uint8_t opcode)
{
    struct dwarf_cursor *code = &evaluator->code;
    if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31)
        return (uint64_t)opcode - DW_OP_lit0;
    if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31)
        return register_plus_offset(evaluator, (uint64_t)opcode - DW_OP_breg0);
    if (opcode >= DW_OP_const1u && opcode <= DW_OP_const8s) {
        // They come in pairs, unsigned then signed, of 1, 2, 4 and 8 bytes.
        int place = opcode - DW_OP_const1u;
        size_t size = (size_t)1 << (place / 2);
        return place % 2 ? dwarf_signed(code, size) : dwarf_unsigned(code, size);
    }

    switch (opcode) {
    case DW_OP_addr:
        return dwarf_unsigned(code, evaluator->inputs->row->abi->word_size) +
               evaluator->inputs->row->load_bias;
    case DW_OP_constu:
        return dwarf_uleb(code);
    case DW_OP_consts:
        return dwarf_sleb(code);
    case DW_OP_bregx:
        return register_plus_offset(evaluator, dwarf_uleb(code));
    case DW_OP_dup:
        return pick(evaluator, 0);
    case DW_OP_over:
        return pick(evaluator, 1);
    case DW_OP_pick:
        return pick(evaluator, dwarf_byte(code));
    case DW_OP_deref:
    case DW_OP_xderef:
        return dereference(evaluator, evaluator->inputs->row->abi->word_size,
                           opcode == DW_OP_xderef);
    case DW_OP_deref_size:
    case DW_OP_xderef_size:
        return dereference(evaluator, dwarf_byte(code), opcode == DW_OP_xderef_size);
    case DW_OP_abs: {
        uint64_t value = pop(evaluator);
        return (int64_t)value < 0 ? -value : value;
    }
    case DW_OP_neg:
        return -pop(evaluator);
    case DW_OP_not:
        return ~pop(evaluator);
    case DW_OP_plus_uconst:
        return pop(evaluator) + dwarf_uleb(code);
    case DW_OP_AARCH64_operation:
        return sign_address(evaluator);
    default:
        return combine(evaluator, opcode);
    }
}

static void run(struct evaluator *evaluator, uint8_t opcode)
{
    switch (opcode) {
    case DW_OP_nop:
        break;
    case DW_OP_drop:
        pop(evaluator);
        break;
    case DW_OP_swap:
        sink(evaluator, 1);
        break;
    case DW_OP_rot:
        sink(evaluator, 2);
        break;
    case DW_OP_skip:
        branch(evaluator, true);
        break;
    case DW_OP_bra:
        branch(evaluator, pop(evaluator) != 0);
        break;
    default:
        push(evaluator, compute(evaluator, opcode));
    }
}

struct cfi_outcome dwarf_evaluate(const struct dwarf_inputs *inputs, const struct cfi_rule *rule,
                                  const uint64_t *cfa, uint64_t *result)
{
    uint64_t stack[STACK_LIMIT];
    struct evaluator evaluator = {
        .stack = stack,
        .inputs = inputs,
        .start = rule->expression,
        .code = {.next = rule->expression,
                 .end = rule->expression + rule->expression_size,
                 .big_endian = inputs->row->abi->big_endian},
    };
    if (cfa)
        push(&evaluator, *cfa);
    for (size_t count = 0; dwarf_remaining(&evaluator.code) > 0; count++) {
        if (count == OPERATION_LIMIT)
            return (struct cfi_outcome){CFI_BAD_RULE, 0};
        run(&evaluator, dwarf_byte(&evaluator.code));
        if (evaluator.outcome.status != CFI_OK && !evaluator.code.failed)
            return evaluator.outcome;
    }
    *result = as_unsigned(&evaluator, pop(&evaluator));
    return (struct cfi_outcome){evaluator.code.failed ? CFI_BAD_RULE : CFI_OK, 0};
}
