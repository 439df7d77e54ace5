/* Running RISC-V code as a Linux process would see it run. */
#include "emulated/ports/riscv64/riscv64.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/stand_in.h"
#include "emulated/ports/riscv64/nan_boxing.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

/** Control and status registers. */
enum {
    CSR_FFLAGS = 0x001,
    CSR_FCSR = 0x003,
    CSR_CYCLE = 0xc00,
    CSR_INSTRET = 0xc02,
};

enum {
    /** All of `csrr` but its destination and its CSR. */
    READ_CSR_MASK = 0x000ff07f,
    READ_CSR = 2 << 12 | OP_SYSTEM,
    /** Not zero in an instruction that uses a CSR. */
    CSR_OPERATION_MASK = 3 << 12,
    MSTATUS_FPU_DIRTY = 0x6000,
};

/** Sees each system instruction but `ecall`. Unicorn would allow it an engine's privileges. */
static void assist_system(struct engine *engine, uint32_t word)
{
    uint32_t csr = word >> 20;
    uint32_t rd = word >> 7 & (RISCV_REGISTER_COUNT - 1);
    if ((word & READ_CSR_MASK) == READ_CSR && csr >= CSR_CYCLE && csr <= CSR_INSTRET) {
        // rdcycle, rdtime and rdinstret must not give the host's clock, or no two runs are alike.
        if (rd != RISCV_ZERO)
            engine_set_register(engine, rd, engine->guest->instruction_count);
        stand_in_finish(engine);
    } else if (word == RISCV_EBREAK) {
        engine_trap(engine, RISCV_TRAP_BREAKPOINT);
    } else if (!(word & CSR_OPERATION_MASK) || csr < CSR_FFLAGS || csr > CSR_FCSR) {
        engine_trap(engine, TRAP_UNDEFINED);
    }
}

/** Checks the alignment, and stands in for the minimum and the maximum of 32 bits. */
static void assist_atomic(struct engine *engine, uint32_t word)
{
    enum {
        WIDTH_WORD = 2,
        WIDTH_DOUBLEWORD = 3,
        /* In the top five bits. */
        AMO_KIND = 0x13,
        AMO_EXTREME = 0x10,
        AMO_MAXIMUM = 0x04,
        AMO_UNSIGNED = 0x08,
    };
    uint32_t width = word >> 12 & 7;
    uint32_t kind = word >> 27;
    uint32_t rd = word >> 7 & (RISCV_REGISTER_COUNT - 1);
    struct atomic_extreme operation = {
        engine_register(engine, word >> 15 & (RISCV_REGISTER_COUNT - 1)), 1U << width,
        engine_register(engine, word >> 20 & (RISCV_REGISTER_COUNT - 1)), !(kind & AMO_UNSIGNED),
        kind & AMO_MAXIMUM};
    if ((width != WIDTH_WORD && width != WIDTH_DOUBLEWORD) ||
        !stand_in_is_aligned(engine, operation.address, operation.size, RISCV_TRAP_MISALIGNED) ||
        width != WIDTH_WORD || (kind & AMO_KIND) != AMO_EXTREME)
        return;
    uint64_t old = 0;
    if (stand_in_keep_extreme(engine, operation, &old) && rd != RISCV_ZERO)
        engine_set_register(engine, rd, sign_extend(old, 32));
    stand_in_finish(engine);
}

static void assist(struct engine *engine, const struct instruction *instruction)
{
    uint32_t word = instruction->assist;
    if (instruction->needs_completing)
        riscv64_check_boxes(engine, word);
    else if ((word & 0x7f) == OP_ATOMIC)
        assist_atomic(engine, word);
    else
        assist_system(engine, word);
}

static void complete(struct engine *engine, const struct instruction *instruction)
{
    riscv64_box_result(engine, instruction->assist);
}

/** Capstone 4 has no names at all, so these are the groups of the manual's opcode map. */
static const char *older_mnemonic(const uint8_t *code)
{
    static const char *const compressed[3][8] = {
        {"c.addi4spn", "c.fld", "c.lw", "c.ld", ".inst", "c.fsd", "c.sw", "c.sd"},
        {"c.addi", "c.addiw", "c.li", "c.lui", "c.alu", "c.j", "c.beqz", "c.bnez"},
        {"c.slli", "c.fldsp", "c.lwsp", "c.ldsp", "c.mv", "c.fsdsp", "c.swsp", "c.sdsp"},
    };
    static const char *const whole[4][8] = {
        {"load", "load-fp", ".inst", "fence", "op-imm", "auipc", "op-imm-32", ".inst"},
        {"store", "store-fp", ".inst", "amo", "op", "lui", "op-32", ".inst"},
        {"madd", "msub", "nmsub", "nmadd", "op-fp", ".inst", ".inst", ".inst"},
        {"branch", "jalr", ".inst", "jal", "system", ".inst", ".inst", ".inst"},
    };
    unsigned quadrant = code[0] & 3;
    if (quadrant < 3)
        return code[0] == 1 && code[1] == 0 ? "nop" : compressed[quadrant][code[1] >> 5];
    return load_word(code, 4, false) == OP_IMMEDIATE ? "nop"
                                                     : whole[code[0] >> 5 & 3][code[0] >> 2 & 7];
}

static bool prepare(struct engine *engine, struct error *error)
{
    const uint64_t status = MSTATUS_FPU_DIRTY;
    return uc_reg_write(engine->unicorn, UC_RISCV_REG_MSTATUS, &status) == UC_ERR_OK ||
           FAIL_HARNESS(error, "Unicorn cannot switch on RISC-V floating point");
}

static void finish_syscall(struct engine *engine, uint64_t result)
{
    engine_set_register(engine, RISCV_A0, result);
}

static int register_id(uint32_t number)
{
    return number < 32 ? UC_RISCV_REG_X0 + (int)number : UC_RISCV_REG_F0 + (int)(number - 32);
}

const struct arch_decoder riscv64_decoder = {
    .format = riscv64_format,
    .decode = riscv64_decode,
    .older_mnemonic = older_mnemonic,
};

const struct arch_linux riscv64_linux = {
    .linux_name = "riscv64",
    .triple = "riscv64-linux-gnu",
    // A bit for each letter of IMAFDC.
    .hardware_capabilities = 0x112d,
    .syscall_abi = SYSCALL_ABI_GENERIC,
    .file_numbers = &usual_file_numbers,
    .syscall_number_register = RISCV_A7,
    .syscall_arguments = {10, 11, 12, 13, 14, 15},
};

const struct engine_port riscv64_port = {
    .unicorn_arch = UC_ARCH_RISCV,
    .unicorn_mode = UC_MODE_RISCV64,
    .register_id = register_id,
    .prepare = prepare,
    .assist = assist,
    .complete = complete,
    .finish_syscall = finish_syscall,
};
