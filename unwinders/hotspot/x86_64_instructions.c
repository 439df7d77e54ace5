#include "hotspot/instruction.h"
#include "support/alloc.h"

#include <capstone.h>
#include <stdlib.h>
#include <string.h>

enum {
    RAX = 0,
    RBP = 6,
    RSP = 7,
    WORD = 8,
};

/** By DWARF number: each register, and then its parts. */
static const x86_reg names[][5] = {
    {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
    {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
    {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
    {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
    {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
    {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
    {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
    {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
    {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B},
    {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B},
    {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B},
    {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B},
    {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B},
    {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B},
    {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B},
};

/** The general register that `name` is, or is a part of. */
static uint8_t containing(unsigned name)
{
    if (name == X86_REG_INVALID)
        return HS_ZERO;
    for (size_t number = 0; number < COUNT_OF(names); number++) {
        for (size_t part = 0; part < COUNT_OF(names[0]); part++) {
            if (names[number][part] == name)
                return (uint8_t)number;
        }
    }
    return HS_OTHER;
}

static uint8_t whole(unsigned name)
{
    uint8_t number = containing(name);
    return number < COUNT_OF(names) && names[number][0] != name ? HS_OTHER : number;
}

static struct hs_sum address_of(const cs_insn *decoded, const cs_x86_op *operand)
{
    const x86_op_mem *memory = &operand->mem;
    if (memory->base == X86_REG_RIP)
        return hs_offset(HS_ZERO, (int64_t)(decoded->address + decoded->size) + memory->disp);
    return (struct hs_sum){whole(memory->base), whole(memory->index), (int16_t)memory->scale,
                           (uint64_t)memory->disp};
}

/** An operand in memory is unknown. */
static struct hs_sum value_of(const cs_x86_op *operand)
{
    if (operand->type == X86_OP_IMM)
        return hs_offset(HS_ZERO, operand->imm);
    return hs_offset(operand->type == X86_OP_REG ? whole(operand->reg) : HS_OTHER, 0);
}

static void push(struct hs_instruction *result, uint8_t number)
{
    hs_add_effect(result, HS_STORE, number, hs_offset(RSP, -WORD));
    hs_add_effect(result, HS_SET, RSP, hs_offset(RSP, -WORD));
}

static void pop(struct hs_instruction *result, uint8_t number)
{
    hs_add_effect(result, HS_SET, RSP, hs_offset(RSP, WORD));
    hs_add_effect(result, HS_LOAD, number, hs_offset(RSP, -WORD));
}

static uint8_t register_of(const cs_x86_op *operand)
{
    return operand->type == X86_OP_REG ? whole(operand->reg) : HS_OTHER;
}

/** Says whether it is a move or a sum of whole words. */
static bool translate_arithmetic(const cs_insn *decoded, struct hs_instruction *result)
{
    const cs_x86_op *to = &decoded->detail->x86.operands[0];
    const cs_x86_op *from = to + 1;
    if (decoded->detail->x86.op_count != 2 || to->size != WORD)
        return false;
    uint8_t subject = register_of(to);
    struct hs_sum source = value_of(from);
    switch (decoded->id) {
    case X86_INS_MOV:
    case X86_INS_MOVABS:
        if (to->type == X86_OP_MEM)
            hs_add_effect(result, HS_STORE, register_of(from), address_of(decoded, to));
        else if (from->type == X86_OP_MEM)
            hs_add_effect(result, HS_LOAD, subject, address_of(decoded, from));
        else
            hs_add_effect(result, HS_SET, subject, source);
        return true;
    case X86_INS_LEA:
        hs_add_effect(result, HS_SET, subject, address_of(decoded, from));
        return true;
    case X86_INS_ADD:
        hs_add_effect(result, HS_SET, subject,
                      (struct hs_sum){subject, source.base, 1, source.constant});
        return true;
    case X86_INS_SUB:
        hs_add_effect(result, HS_SET, subject,
                      (struct hs_sum){subject, source.base, -1, -source.constant});
        return true;
    case X86_INS_AND:
        if (from->type == X86_OP_IMM)
            hs_add_effect(result, HS_AND, subject, hs_offset(subject, from->imm));
        return from->type == X86_OP_IMM;
    default:
        return false;
    }
}

static void clobber_results(const cs_insn *decoded, struct hs_instruction *result)
{
    const cs_detail *detail = decoded->detail;
    for (size_t i = 0; i < detail->regs_write_count; i++)
        hs_clobber(result, containing(detail->regs_write[i]));
    // Capstone does not mark every destination as written.
    for (size_t i = 0; i < detail->x86.op_count; i++) {
        const cs_x86_op *operand = &detail->x86.operands[i];
        if (operand->type == X86_OP_REG &&
            (operand->access & CS_AC_WRITE || (i == 0 && detail->x86.op_count > 1)))
            hs_clobber(result, containing(operand->reg));
    }
}

static bool is_branch(const cs_insn *decoded)
{
    return memchr(decoded->detail->groups, CS_GRP_JUMP, decoded->detail->groups_count);
}

static void translate(const cs_insn *decoded, struct hs_instruction *result)
{
    const cs_x86_op *first = &decoded->detail->x86.operands[0];
    result->target = value_of(first);
    switch (decoded->id) {
    case X86_INS_CALL:
        // A call to the next instruction only gets a pc onto the stack.
        if (result->target.constant == decoded->address + decoded->size)
            push(result, HS_OTHER);
        else
            result->flow = HS_CALL;
        break;
    case X86_INS_JMP:
        result->flow = first->type == X86_OP_MEM && first->mem.index ? HS_DISPATCH : HS_JUMP;
        break;
    case X86_INS_RET:
        result->flow = HS_RETURN;
        break;
    case X86_INS_HLT:
    case X86_INS_INT3:
    case X86_INS_UD2:
        result->flow = HS_TRAP;
        break;
    case X86_INS_PUSH:
        if (first->type == X86_OP_MEM) {
            hs_add_effect(result, HS_LOAD, HS_SCRATCH, address_of(decoded, first));
            push(result, HS_SCRATCH);
        } else {
            push(result, register_of(first));
        }
        break;
    case X86_INS_PUSHFQ:
        push(result, HS_OTHER);
        break;
    case X86_INS_POP:
        pop(result, register_of(first));
        break;
    case X86_INS_POPFQ:
        pop(result, HS_OTHER);
        break;
    case X86_INS_LEAVE:
        hs_add_effect(result, HS_SET, RSP, hs_offset(RBP, 0));
        pop(result, RBP);
        break;
    case X86_INS_TEST:
        result->flow = first->type == X86_OP_MEM || first[1].type == X86_OP_MEM ? HS_POLL : HS_NEXT;
        break;
    case X86_INS_CMP:
    case X86_INS_BT:
        break;
    case X86_INS_CMPXCHG:
        hs_clobber(result, RAX);
        break;
    default:
        if (is_branch(decoded))
            result->flow = HS_BRANCH;
        else if (!translate_arithmetic(decoded, result))
            clobber_results(decoded, result);
    }
}

struct decoder {
    csh capstone;
    cs_insn *decoded;
};

static void *open_decoder(void)
{
    csh capstone;
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &capstone) != CS_ERR_OK)
        return NULL;
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    struct decoder *decoder = allocate(1, sizeof(*decoder));
    *decoder = (struct decoder){capstone, cs_malloc(capstone)};
    return decoder;
}

static void close_decoder(void *state)
{
    struct decoder *decoder = state;
    cs_free(decoder->decoded, 1);
    cs_close(&decoder->capstone);
    free(decoder);
}

static bool decode(void *state, uint64_t pc, const uint8_t *bytes, size_t size,
                   struct hs_instruction *result)
{
    const struct decoder *decoder = state;
    if (!cs_disasm_iter(decoder->capstone, &bytes, &size, &pc, decoder->decoded))
        return false;
    result->size = (uint8_t)decoder->decoded->size;
    translate(decoder->decoded, result);
    return true;
}

const struct hs_instruction_set hs_x86_64_instructions = {open_decoder, close_decoder, decode};
