#include "tables/win64/undoing.h"

#include "tables/dwarf/constants.h"

enum {
    DWARF_RSP = 7,
    DWARF_RIP = 16,
    /** From a machine frame's rip, over cs and rflags. */
    MACHINE_FRAME_RSP = 3 * UNWIND_WORD_SIZE,
    SLEB_BITS = 7,
    SLEB_MORE = 0x80,
    SLEB_SIGN = 0x40,
};

static uint16_t dwarf_number(uint8_t reg)
{
    static const uint8_t first_eight[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return reg < WIN64_R8 ? first_eight[reg] : reg;
}

void win64_undoing_init(struct win64_undoing *undoing)
{
    undoing->sp = (struct win64_place){DWARF_RSP, 0};
    undoing->found = (struct unwind_set){0};
    undoing->is_at_machine_frame = undoing->is_faulty = false;
}

struct win64_place win64_place_of(struct win64_undoing *undoing, uint8_t reg, int64_t offset)
{
    // A frame register is set after it is saved, so it is needed before it is found.
    undoing->is_faulty |= unwind_set_has(&undoing->found, dwarf_number(reg));
    return (struct win64_place){dwarf_number(reg), offset};
}

static void find(struct win64_undoing *undoing, uint32_t number, struct win64_place base,
                 int64_t offset)
{
    undoing->is_faulty |= number == DWARF_RSP;
    unwind_set_add(&undoing->found, number);
    undoing->slots[number] = (struct win64_place){base.base, base.offset + offset};
}

void win64_pop(struct win64_undoing *undoing, uint8_t reg)
{
    find(undoing, dwarf_number(reg), undoing->sp, 0);
    undoing->sp.offset += UNWIND_WORD_SIZE;
}

static void find_vector(struct win64_undoing *undoing, struct win64_code code,
                        struct win64_place base)
{
    uint32_t number = WIN64_XMM0 + (uint32_t)code.detail;
    find(undoing, number, base, code.amount);
    if (number >= WIN64_XMM6)
        find(undoing, WIN64_XMM6_HIGH + number - WIN64_XMM6, base,
             (int64_t)code.amount + UNWIND_WORD_SIZE);
}

void win64_undo(struct win64_undoing *undoing, const struct win64_info *info,
                struct win64_code code, struct win64_place base)
{
    undoing->is_faulty |= undoing->is_at_machine_frame;
    switch (code.operation) {
    case UWOP_PUSH_NONVOL:
        win64_pop(undoing, code.detail);
        break;
    case UWOP_ALLOC_LARGE:
    case UWOP_ALLOC_SMALL:
        undoing->sp.offset += code.amount;
        break;
    case UWOP_SET_FPREG:
        undoing->sp = win64_place_of(undoing, info->frame_register, -(int64_t)info->frame_offset);
        break;
    case UWOP_SAVE_NONVOL:
    case UWOP_SAVE_NONVOL_FAR:
        find(undoing, dwarf_number(code.detail), base, code.amount);
        break;
    case UWOP_SAVE_XMM128:
    case UWOP_SAVE_XMM128_FAR:
        find_vector(undoing, code, base);
        break;
    case UWOP_PUSH_MACHFRAME:
        undoing->sp.offset += code.detail ? UNWIND_WORD_SIZE : 0; // An error code.
        undoing->is_at_machine_frame = true;
        break;
    default:
        break;
    }
}

/** A rule whose expression gives the address of `place`. */
static struct cfi_rule expression_rule(enum cfi_rule_kind kind, uint32_t column,
                                       struct win64_place place, uint8_t *bytes)
{
    uint32_t size = 0;
    bytes[size++] = (uint8_t)(DW_OP_breg0 + place.base);
    for (int64_t rest = place.offset;; bytes[size - 1] |= SLEB_MORE) {
        bytes[size++] = (uint8_t)(rest & (SLEB_MORE - 1));
        rest >>= SLEB_BITS;
        if (rest == (bytes[size - 1] & SLEB_SIGN ? -1 : 0))
            break;
    }
    return (struct cfi_rule){.kind = (uint8_t)kind,
                             .column = (uint8_t)column,
                             .expression_size = size,
                             .expression = bytes};
}

static struct cfi_rule cfa_rule(const struct win64_undoing *undoing, uint8_t *bytes)
{
    struct win64_place sp = undoing->sp;
    if (!undoing->is_at_machine_frame)
        return (struct cfi_rule){
            .kind = CFI_RULE_REGISTER, .base = sp.base, .offset = sp.offset + UNWIND_WORD_SIZE};
    sp.offset += MACHINE_FRAME_RSP;
    struct cfi_rule rule = expression_rule(CFI_RULE_VAL_EXPRESSION, 0, sp, bytes);
    bytes[rule.expression_size++] = DW_OP_deref;
    return rule;
}

void win64_undoing_finish(struct win64_undoing *undoing, struct win64_row *row)
{
    find(undoing, DWARF_RIP, undoing->sp, 0);
    struct cfi_rule cfa = cfa_rule(undoing, row->expressions[WIN64_RULE_LIMIT]);
    size_t count = 0;
    for (uint32_t number = 0; unwind_set_take(&undoing->found, &number); count++) {
        struct win64_place slot = undoing->slots[number];
        row->rules[count] =
            cfa.kind == CFI_RULE_REGISTER && cfa.base == slot.base
                ? (struct cfi_rule){.kind = CFI_RULE_OFFSET,
                                    .column = (uint8_t)number,
                                    .offset = slot.offset - cfa.offset}
                : expression_rule(CFI_RULE_EXPRESSION, number, slot, row->expressions[count]);
    }
    row->row = (struct cfi_row){
        .abi = &win64_abi,
        .signal_frame = undoing->is_at_machine_frame,
        .return_column = DWARF_RIP,
        .cfa = cfa,
        .rules = row->rules,
        .rule_count = count,
    };
}
