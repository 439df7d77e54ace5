#include "hotspot/instruction.h"
#include "support/alloc.h"
#include "support/endian.h"

#include <string.h>

enum {
    DISPATCH_REGISTER = 9,
    FP = 29,
    LR = 30,
    SP = 31,
    FIRST_SAVED_VECTOR = 8,
    SAVED_VECTOR_COUNT = 8,
    WORD = 8,
    SCALE_SHIFT_LIMIT = 14,
};

/** `first` names register 0 at some width. */
static uint8_t vector(unsigned name, unsigned first)
{
    unsigned index = name - first - FIRST_SAVED_VECTOR;
    return index < SAVED_VECTOR_COUNT ? (uint8_t)(HS_FIRST_VECTOR + index) : HS_OTHER;
}

static uint8_t whole(unsigned name)
{
    switch (name) {
    case ARM64_REG_INVALID:
    case ARM64_REG_XZR:
        return HS_ZERO;
    case ARM64_REG_X29:
        return FP;
    case ARM64_REG_X30:
        return LR;
    case ARM64_REG_SP:
        return SP;
    default:
        return name - ARM64_REG_X0 < FP ? (uint8_t)(name - ARM64_REG_X0)
                                        : vector(name, ARM64_REG_D0);
    }
}

/** The register that `name` overlaps. */
static uint8_t containing(unsigned name)
{
    static const unsigned widths[] = {ARM64_REG_B0, ARM64_REG_H0, ARM64_REG_S0, ARM64_REG_Q0,
                                      ARM64_REG_V0};
    uint8_t number = name - ARM64_REG_W0 <= LR ? (uint8_t)(name - ARM64_REG_W0) : whole(name);
    for (size_t i = 0; i < COUNT_OF(widths) && number == HS_OTHER; i++)
        number = vector(name, widths[i]);
    return number;
}

/** A register or a constant, with its shift. */
static struct hs_sum value_of(const cs_arm64_op *operand)
{
    unsigned shift = operand->shift.value;
    if (operand->type == ARM64_OP_IMM)
        return hs_offset(HS_ZERO, (int64_t)((uint64_t)operand->imm << shift));
    bool is_plain =
        shift == 0 || (operand->shift.type == ARM64_SFT_LSL && shift <= SCALE_SHIFT_LIMIT);
    if (operand->type != ARM64_OP_REG || !is_plain)
        return hs_offset(HS_OTHER, 0);
    return shift ? (struct hs_sum){HS_ZERO, whole(operand->reg), (int16_t)(1 << shift), 0}
                 : hs_offset(whole(operand->reg), 0);
}

static struct hs_sum sum_of(uint8_t base, int sign, const cs_arm64_op *operand)
{
    struct hs_sum term = value_of(operand);
    bool is_scaled = term.index != HS_ZERO;
    return (struct hs_sum){base, is_scaled ? term.index : term.base,
                           (int16_t)(is_scaled ? sign * term.scale : sign),
                           (uint64_t)sign * term.constant};
}

/** Its registers come before the operand at `position`, and any increment after it. */
static void translate_access(const cs_insn *decoded, size_t position, struct hs_instruction *result)
{
    const cs_arm64 *detail = &decoded->detail->arm64;
    const arm64_op_mem *memory = &detail->operands[position].mem;
    uint8_t base = whole(memory->base);
    struct hs_sum address = hs_offset(memory->index ? HS_OTHER : base, memory->disp);
    unsigned id = decoded->id;
    bool loads = id == ARM64_INS_LDR || id == ARM64_INS_LDUR || id == ARM64_INS_LDP;
    bool stores = id == ARM64_INS_STR || id == ARM64_INS_STUR || id == ARM64_INS_STP;
    for (size_t i = 0; i < position; i++) {
        // The base may be among the registers that are loaded, and then it comes last.
        size_t slot = whole(detail->operands[0].reg) == base ? position - 1 - i : i;
        unsigned name = detail->operands[slot].reg;
        struct hs_sum sum = address;
        sum.constant += slot * WORD;
        if ((loads || stores) && whole(name) != HS_OTHER)
            hs_add_effect(result, loads ? HS_LOAD : HS_STORE, whole(name), sum);
        else if (decoded->mnemonic[0] != 's' || (slot == 0 && strchr(decoded->mnemonic, 'x')))
            hs_clobber(result, containing(name));
    }
    if (position + 1 < detail->op_count)
        hs_add_effect(result, HS_SET, base, sum_of(base, 1, &detail->operands[position + 1]));
    else if (detail->writeback)
        hs_add_effect(result, HS_SET, base, address);
    if (loads && detail->operands[0].reg == ARM64_REG_WZR)
        result->flow = HS_POLL;
}

static void translate_data(const cs_insn *decoded, struct hs_instruction *result)
{
    const cs_arm64 *detail = &decoded->detail->arm64;
    const cs_arm64_op *operands = detail->operands;
    for (size_t i = 0; i < detail->op_count; i++) {
        if (operands[i].type == ARM64_OP_MEM) {
            translate_access(decoded, i, result);
            return;
        }
    }
    if (detail->op_count < 2 || operands[0].type != ARM64_OP_REG)
        return;
    uint8_t subject = whole(operands[0].reg);
    uint8_t first = value_of(&operands[1]).base;
    switch (subject <= SP ? decoded->id : ARM64_INS_INVALID) {
    case ARM64_INS_MOV:
    case ARM64_INS_MOVZ:
    case ARM64_INS_ADR:
    case ARM64_INS_ADRP:
        hs_add_effect(result, HS_SET, subject, value_of(&operands[1]));
        break;
    case ARM64_INS_MOVK:
        hs_add_effect(
            result, HS_AND, subject,
            hs_offset(subject, (int64_t) ~((uint64_t)UINT16_MAX << operands[1].shift.value)));
        hs_add_effect(result, HS_SET, subject, sum_of(subject, 1, &operands[1]));
        break;
    case ARM64_INS_ADD:
    case ARM64_INS_SUB:
        hs_add_effect(result, HS_SET, subject,
                      sum_of(first, decoded->id == ARM64_INS_ADD ? 1 : -1, &operands[2]));
        break;
    case ARM64_INS_ORR:
        hs_add_effect(result, HS_SET, subject,
                      first == HS_ZERO ? value_of(&operands[2]) : hs_offset(HS_OTHER, 0));
        break;
    case ARM64_INS_AND:
        hs_add_effect(result, HS_AND, subject,
                      operands[2].type == ARM64_OP_IMM ? hs_offset(first, operands[2].imm)
                                                       : hs_offset(HS_OTHER, 0));
        break;
    default:
        hs_clobber(result, containing(operands[0].reg));
    }
}

static void translate(const cs_insn *decoded, struct hs_instruction *result)
{
    const cs_arm64 *detail = &decoded->detail->arm64;
    result->target =
        detail->op_count ? value_of(&detail->operands[detail->op_count - 1]) : hs_offset(LR, 0);
    switch (decoded->id) {
    case ARM64_INS_BL:
    case ARM64_INS_BLR:
        result->flow = HS_CALL;
        break;
    case ARM64_INS_B:
        result->flow =
            detail->cc == ARM64_CC_INVALID || detail->cc == ARM64_CC_AL ? HS_JUMP : HS_BRANCH;
        break;
    case ARM64_INS_CBZ:
    case ARM64_INS_CBNZ:
    case ARM64_INS_TBZ:
    case ARM64_INS_TBNZ:
        result->flow = HS_BRANCH;
        break;
    case ARM64_INS_BR:
        result->flow = result->target.base == DISPATCH_REGISTER ? HS_DISPATCH : HS_JUMP;
        break;
    case ARM64_INS_RET:
        result->flow = HS_RETURN;
        break;
    case ARM64_INS_BRK:
    case ARM64_INS_HLT:
    case ARM64_INS_DCPS1:
        result->flow = HS_TRAP;
        break;
    case ARM64_INS_CMP:
    case ARM64_INS_CMN:
    case ARM64_INS_CCMP:
    case ARM64_INS_CCMN:
    case ARM64_INS_TST:
    case ARM64_INS_FCMP:
        break;
    default:
        translate_data(decoded, result);
    }
}

/** Capstone 4 knows only ARMv8.0. Of the later instructions, these leave sp and control alone. */
static bool translate_new(const uint8_t *bytes, size_t size, struct hs_instruction *result)
{
    uint32_t word = size < sizeof(word) ? 0 : (uint32_t)load_word(bytes, sizeof(word), false);
    bool is_atomic = (word & 0x3f200c00) == 0x38200000 || (word & 0x3f200000) == 0x08200000;
    bool is_simd = (word & 0x0e000000) == 0x0e000000;
    bool is_sve = (word & 0x1e000000) == 0x04000000 && (word & 0xffa0f81f) != 0x0420501f;
    const uint8_t results[] = {word & SP, word >> 16 & SP};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        if (is_atomic && results[i] != SP)
            hs_clobber(result, results[i]);
        else if (!is_atomic)
            hs_clobber(result, vector(results[i], 0));
    }
    result->size = sizeof(word);
    return is_atomic || is_simd || is_sve;
}

const struct hs_instruction_set hs_aarch64_instructions = {CS_ARCH_ARM64, CS_MODE_ARM, translate,
                                                           translate_new};
