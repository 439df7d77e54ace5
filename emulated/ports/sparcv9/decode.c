/* What the recorder and the engine must know about a SPARC v9 instruction. */
#include "emulated/ports/sparcv9/sparcv9.h"

#include "emulated/arch/instruction.h"
#include "emulated/ports/sparcv9/fields.h"
#include "emulated/ports/sparcv9/quad_conversions.h"
#include "support/endian.h"

#include <capstone.h>

enum {
    OP2_SETHI = 4,
    OP3_MOVCC = 0x2c,
    OP3_VIS = 0x36,
    OP3_FIRST_ALTERNATE_SPACE = 0x10,
    ANNUL = 1 << 29,
    STATE_FPRS = 6,
    STATE_TICK = 4,
    STATE_SYSTEM_TICK = 24,
};

static const uint32_t system_call = 0x91d0206d; // ta 0x6d

static enum transfer transfer_of(struct sparc_fields fields)
{
    if (fields.format == SPARC_FORMAT_CALL)
        return TRANSFER_CALL;
    if (fields.format == SPARC_FORMAT_BRANCH &&
        (fields.op2 == SPARC_OP2_BPCC || fields.op2 == SPARC_OP2_BICC ||
         fields.op2 == SPARC_OP2_FBPFCC || fields.op2 == SPARC_OP2_FBFCC))
        return fields.condition == SPARC_CONDITION_ALWAYS ? TRANSFER_JUMP : TRANSFER_BRANCH;
    if (fields.format == SPARC_FORMAT_BRANCH && fields.op2 == SPARC_OP2_BPR)
        return TRANSFER_BRANCH;
    if (fields.format != SPARC_FORMAT_ARITHMETIC ||
        (fields.op3 != SPARC_OP3_JMPL && fields.op3 != SPARC_OP3_RETURN))
        return TRANSFER_NONE;
    if (fields.op3 == SPARC_OP3_JMPL && fields.rd == SPARC_O7)
        return TRANSFER_CALL;
    bool through_link = fields.rs1 == SPARC_O7 || fields.rs1 == SPARC_I7;
    return fields.op3 == SPARC_OP3_RETURN || through_link ? TRANSFER_RETURN
                                                          : TRANSFER_INDIRECT_JUMP;
}

static bool needs_assist(struct sparc_fields fields)
{
    switch (fields.format == SPARC_FORMAT_ARITHMETIC ? fields.op3 : 0) {
    case SPARC_OP3_SAVE:
    case SPARC_OP3_RESTORE:
    case SPARC_OP3_RETURN:
    case SPARC_OP3_JMPL:
    case SPARC_OP3_FLUSHW:
    case SPARC_OP3_FLUSH:
        return true;
    case SPARC_OP3_READ_STATE:
        return fields.rs1 == STATE_TICK || fields.rs1 == STATE_SYSTEM_TICK;
    case SPARC_OP3_WRITE_STATE:
        return fields.rd == STATE_FPRS;
    default:
        return false;
    }
}

/** qemu-user shares Unicorn's mistakes in these, so nothing could check a stand-in. */
static bool works_on_pixels(uint32_t word)
{
    enum {
        ALIGNADDR = 0x18,
        FALIGNDATA = 0x48,
        FIRST_SUM = 0x50,
    };
    uint32_t opf = word >> 5 & 0x1ff;
    return opf < FIRST_SUM && opf != ALIGNADDR && opf != FALIGNDATA;
}

static uint32_t window_bit(uint32_t number)
{
    return number >= SPARC_L0 ? 1U << (number - SPARC_L0) : 0;
}

static uint64_t leaves_alone(struct sparc_fields fields)
{
    switch (fields.format) {
    case SPARC_FORMAT_CALL:
        return ~(1UL << SPARC_O7);
    case SPARC_FORMAT_MEMORY:
        // `ldd` loads an even register and the next.
        return fields.op3 < OP3_FIRST_ALTERNATE_SPACE ? ~(3UL << (fields.rd & ~1U)) : 0;
    case SPARC_FORMAT_ARITHMETIC:
        return fields.op3 < SPARC_OP3_READ_STATE || fields.op3 == OP3_MOVCC ||
                       fields.op3 == SPARC_OP3_JMPL
                   ? ~(1UL << fields.rd)
                   : 0;
    default:
        // Two conditions of a branch on a register are reserved.
        if (fields.op2 == SPARC_OP2_BPCC || fields.op2 == SPARC_OP2_BICC ||
            (fields.op2 == SPARC_OP2_BPR && fields.condition % 4 != 0))
            return UINT64_MAX;
        return fields.op2 == OP2_SETHI ? ~(1UL << fields.rd) : 0;
    }
}

/** False if `rd` may be the number of a floating-point register. */
static bool has_integer_rd(struct sparc_fields fields)
{
    if (fields.format == SPARC_FORMAT_MEMORY)
        return !sparc_accesses_fpu(fields);
    return fields.format == SPARC_FORMAT_ARITHMETIC &&
           (fields.op3 < SPARC_OP3_FPOP1 || fields.op3 > OP3_VIS);
}

static void decode(const uint8_t *code, size_t size, struct instruction *instruction)
{
    uint32_t word = size < 4 ? 0 : (uint32_t)load_word(code, 4, true);
    struct sparc_fields fields = sparc_fields_of(word);
    bool is_arithmetic = fields.format == SPARC_FORMAT_ARITHMETIC;
    instruction->size = 4;
    instruction->transfer = transfer_of(fields);
    instruction->has_delay_slot = instruction->transfer != TRANSFER_NONE &&
                                  !(instruction->transfer == TRANSFER_JUMP && (word & ANNUL));
    instruction->is_context_trap = word == SPARC_GET_CONTEXT || word == SPARC_SET_CONTEXT;
    instruction->is_syscall = word == system_call || instruction->is_context_trap;
    instruction->opens_window = is_arithmetic && fields.op3 == SPARC_OP3_SAVE;
    instruction->closes_window =
        is_arithmetic && (fields.op3 == SPARC_OP3_RESTORE || fields.op3 == SPARC_OP3_RETURN);
    instruction->loads_sp =
        instruction->closes_window || (has_integer_rd(fields) && fields.rd == SPARC_SP &&
                                       (fields.rs1 != SPARC_SP || !is_arithmetic));
    if (word == SPARC_SET_CONTEXT) {
        instruction->transfer = TRANSFER_INDIRECT_JUMP;
        instruction->loads_sp = true;
    }
    instruction->may_read =
        window_bit(fields.rd) | window_bit(fields.rs1) | window_bit(word & 0x1f);
    instruction->leaves_alone = leaves_alone(fields);
    instruction->needs_completing = needs_assist(fields) || sparc_converts_quad(word);
    instruction->assist = instruction->needs_completing ? word : 0;
    if (is_arithmetic && fields.op3 == OP3_VIS && works_on_pixels(word))
        instruction->refusal = "Unicorn has mistakes in the VIS instructions for pixels";
}

const struct arch_decoder sparcv9_decoder = {
    .capstone_arch = CS_ARCH_SPARC,
    .capstone_mode = (int)(CS_MODE_BIG_ENDIAN | CS_MODE_V9),
    .decode = decode,
};
