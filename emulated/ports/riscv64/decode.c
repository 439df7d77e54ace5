/* What an RV64GC instruction may do. Capstone 4 has no RISC-V, so this goes by bits. */
#include "emulated/ports/riscv64/riscv64.h"

#include "emulated/ports/riscv64/nan_boxing.h"
#include "support/bits.h"
#include "support/endian.h"

/** A compressed instruction's top three bits, and then its low two. */
enum compressed_opcode {
    C_FLD = 0x04,
    C_RESERVED = 0x10,
    C_FSD = 0x14,
    C_SD = 0x1c,
    C_ARITHMETIC = 0x11,
    C_J = 0x15,
    C_BEQZ = 0x19,
    C_BNEZ = 0x1d,
    C_FLDSP = 0x06,
    C_LDSP = 0x0e,
    /** c.jr and c.mv; or, with bit 12, c.jalr and c.add. */
    C_JUMP_OR_MOVE = 0x12,
    C_FSDSP = 0x16,
    C_SDSP = 0x1e,
};

enum {
    /** A field of three bits counts registers from this one. */
    FIRST_POPULAR_REGISTER = 8,
    /** Under C_ARITHMETIC, these bits are all set only in later extensions. */
    C_LATER_ARITHMETIC = 0x1c40,
    C_EBREAK = 0x9002,
};

// Unicorn would skip them in silence.
static const char unknown_compressed[] = "Unicorn has only RV64GC's compressed instructions";

static uint32_t callee_saved_bit(uint32_t number)
{
    for (size_t i = 0; i < arch_riscv64.callee_saved_count; i++)
        if (arch_riscv64.callee_saved[i] == number)
            return 1U << i;
    return 0;
}

/**
 * ra and t0 are the link registers. A jump that writes any other is no call: a PLT entry writes t1,
 * only to say which entry it is.
 */
static void classify_jump(struct instruction *instruction, uint32_t link, enum transfer otherwise)
{
    instruction->transfer = link == RISCV_RA || link == RISCV_T0 ? TRANSFER_CALL : otherwise;
}

static void classify_jump_to(struct instruction *instruction, uint32_t link, uint32_t base)
{
    bool returns = base == RISCV_RA || base == RISCV_T0;
    classify_jump(instruction, link, returns ? TRANSFER_RETURN : TRANSFER_INDIRECT_JUMP);
}

/** The one integer register that it may write. */
static uint32_t compressed_destination(uint32_t half, uint32_t opcode)
{
    if (opcode >= C_FSD)
        return RISCV_ZERO; // The rest are stores, branches and c.j.
    if (unsigned_bits(half, 0, 2) == 0)
        return FIRST_POPULAR_REGISTER + unsigned_bits(half, 2, 3);
    if (opcode == C_ARITHMETIC)
        return FIRST_POPULAR_REGISTER + unsigned_bits(half, 7, 3);
    bool is_jump = opcode == C_JUMP_OR_MOVE && unsigned_bits(half, 2, 5) == RISCV_ZERO;
    return is_jump ? RISCV_RA : unsigned_bits(half, 7, 5);
}

static void decode_compressed(uint32_t half, struct instruction *instruction)
{
    uint32_t rd = unsigned_bits(half, 7, 5);
    uint32_t rs2 = unsigned_bits(half, 2, 5);
    uint32_t popular_rs2 = FIRST_POPULAR_REGISTER + unsigned_bits(half, 2, 3);
    bool adds_or_links = unsigned_bits(half, 12, 1);
    uint32_t opcode = unsigned_bits(half, 13, 3) << 2 | unsigned_bits(half, 0, 2);
    instruction->leaves_alone = ~(1UL << compressed_destination(half, opcode));
    switch (opcode) {
    case C_FLD:
    case C_FLDSP:
        instruction->may_write_vectors = true;
        break;
    case C_LDSP:
        instruction->loads_sp = rd == RISCV_SP;
        break;
    case C_SD:
        instruction->may_read = callee_saved_bit(popular_rs2);
        break;
    case C_FSD:
        instruction->may_read = callee_saved_bit(RISCV_F0 + popular_rs2);
        break;
    case C_SDSP:
        instruction->may_read = callee_saved_bit(rs2);
        break;
    case C_FSDSP:
        instruction->may_read = callee_saved_bit(RISCV_F0 + rs2);
        break;
    case C_J:
        instruction->transfer = TRANSFER_JUMP;
        break;
    case C_BEQZ:
    case C_BNEZ:
        instruction->transfer = TRANSFER_BRANCH;
        break;
    case C_JUMP_OR_MOVE:
        if (rs2 == RISCV_ZERO && rd != RISCV_ZERO)
            classify_jump_to(instruction, adds_or_links ? RISCV_RA : RISCV_ZERO, rd);
        instruction->loads_sp = rs2 != RISCV_ZERO && rd == RISCV_SP && !adds_or_links;
        instruction->may_read = callee_saved_bit(rs2);
        instruction->assist = half == C_EBREAK ? RISCV_EBREAK : 0;
        break;
    case C_RESERVED:
        instruction->refusal = unknown_compressed;
        break;
    case C_ARITHMETIC:
        if ((half & C_LATER_ARITHMETIC) == C_LATER_ARITHMETIC)
            instruction->refusal = unknown_compressed;
        break;
    default:
        break;
    }
}

static void decode_word(uint32_t word, struct instruction *instruction)
{
    uint32_t rd = unsigned_bits(word, 7, 5);
    uint32_t rs1 = unsigned_bits(word, 15, 5);
    uint32_t rs2 = unsigned_bits(word, 20, 5);
    instruction->leaves_alone = unsigned_bits(word, 0, 7) == OP_SYSTEM ? 0 : ~(1UL << rd);
    instruction->needs_completing = riscv64_uses_floats(word);
    if (instruction->needs_completing || unsigned_bits(word, 0, 7) == OP_ATOMIC)
        instruction->assist = word;
    switch (unsigned_bits(word, 0, 7)) {
    case OP_LOAD:
    case OP_LUI:
    case OP_AUIPC:
        instruction->loads_sp = rd == RISCV_SP;
        break;
    case OP_IMMEDIATE:
        instruction->loads_sp = rd == RISCV_SP && rs1 != RISCV_SP;
        instruction->may_read = callee_saved_bit(rs1);
        break;
    case OP_REGISTER:
        instruction->loads_sp = rd == RISCV_SP && rs1 != RISCV_SP && rs2 != RISCV_SP;
        instruction->may_read = callee_saved_bit(rs1) | callee_saved_bit(rs2);
        break;
    case OP_ATOMIC:
        instruction->loads_sp = rd == RISCV_SP;
        instruction->may_read = callee_saved_bit(rs2);
        break;
    case OP_STORE:
        instruction->leaves_alone = UINT64_MAX;
        instruction->may_read = callee_saved_bit(rs2);
        break;
    case OP_STORE_FP:
        instruction->may_read = callee_saved_bit(RISCV_F0 + rs2);
        break;
    case OP_FP:
        instruction->may_read = callee_saved_bit(rs1) | callee_saved_bit(RISCV_F0 + rs1);
        instruction->may_write_vectors = true;
        break;
    case OP_LOAD_FP:
    case OP_FMADD:
    case OP_FMSUB:
    case OP_FNMSUB:
    case OP_FNMADD:
        instruction->may_write_vectors = true;
        break;
    case OP_BRANCH:
        instruction->leaves_alone = UINT64_MAX;
        instruction->transfer = TRANSFER_BRANCH;
        break;
    case OP_JAL:
        classify_jump(instruction, rd, TRANSFER_JUMP);
        break;
    case OP_JALR:
        classify_jump_to(instruction, rd, rs1);
        break;
    case OP_SYSTEM:
        instruction->is_syscall = word == OP_SYSTEM; // ecall
        instruction->assist = instruction->is_syscall ? 0 : word;
        break;
    default:
        break;
    }
}

void riscv64_decode(const uint8_t *code, size_t size, struct instruction *instruction)
{
    bool is_compressed = unsigned_bits(code[0], 0, 2) != 3;
    instruction->size = is_compressed ? 2 : 4;
    if (size < instruction->size)
        return;
    uint32_t word = (uint32_t)load_word(code, instruction->size, false);
    if (is_compressed)
        decode_compressed(word, instruction);
    else
        decode_word(word, instruction);
}
