/*
 * Decoding and running SPARC v9 code.
 *
 * Unicorn never resets its SPARC, so window instructions trap; and from version 2.1.2 a hook in
 * the delay slot of `jmpl` destroys the target. It runs a stand-in for each of these, and we do the
 * work.
 */
#include "emulated/ports/sparcv9/sparcv9.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/ports/sparcv9/fields.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "support/endian.h"

#include <capstone.h>
#include <unicorn/unicorn.h>

enum {
    OP2_SETHI = 4,
    OP3_READ_STATE = 0x28,
    OP3_FLUSHW = 0x2b,
    OP3_MOVCC = 0x2c,
    OP3_FIRST_FPOP = 0x34,
    OP3_LAST_FPOP = 0x36,
    OP3_JMPL = 0x38,
    OP3_RETURN = 0x39,
    OP3_SAVE = 0x3c,
    OP3_RESTORE = 0x3d,
    OP3_FIRST_ALTERNATE_SPACE = 0x10,
    /** In any address space. */
    OP3_FP_ACCESS = 0x20,
    OP3_FP_ACCESS_MASK = 0x28,
    OP3_STORE_BIT = 0x04,
    OP3_CAS = 0x3c,
    OP3_CASX = 0x3e,
    CONDITION_ALWAYS = 8,
    ANNUL = 1 << 29,
    STATE_TICK = 4,
    STATE_SYSTEM_TICK = 24,
    NOP = 0x01000000,
    BRANCH_ALWAYS = 0x10800000,
    BRANCH_WORDS_MASK = 0x3fffff,
    BRANCH_REACH = 1 << 20,
};

static const uint32_t system_call = 0x91d0206d; // ta 0x6d
static const uint32_t flush_trap = 0x91d02003;  // ta 3

static bool is_ours_to_run(uint32_t word)
{
    struct sparc_fields fields = sparc_fields_of(word);
    return word == flush_trap ||
           (fields.format == SPARC_FORMAT_ARITHMETIC &&
            (fields.op3 == OP3_SAVE || fields.op3 == OP3_RESTORE || fields.op3 == OP3_RETURN ||
             fields.op3 == OP3_JMPL || fields.op3 == OP3_FLUSHW ||
             (fields.op3 == OP3_READ_STATE &&
              (fields.rs1 == STATE_TICK || fields.rs1 == STATE_SYSTEM_TICK))));
}

static enum transfer transfer_of(struct sparc_fields fields)
{
    if (fields.format == SPARC_FORMAT_CALL)
        return TRANSFER_CALL;
    if (fields.format == SPARC_FORMAT_BRANCH &&
        (fields.op2 == SPARC_OP2_BPCC || fields.op2 == SPARC_OP2_BICC))
        return fields.condition == CONDITION_ALWAYS ? TRANSFER_JUMP : TRANSFER_BRANCH;
    if (fields.format == SPARC_FORMAT_BRANCH && fields.op2 == SPARC_OP2_BPR)
        return TRANSFER_BRANCH;
    if (fields.format != SPARC_FORMAT_ARITHMETIC ||
        (fields.op3 != OP3_JMPL && fields.op3 != OP3_RETURN))
        return TRANSFER_NONE;
    if (fields.op3 == OP3_JMPL && fields.rd == SPARC_O7)
        return TRANSFER_CALL;
    bool through_link = fields.rs1 == SPARC_O7 || fields.rs1 == SPARC_I7;
    return fields.op3 == OP3_RETURN || through_link ? TRANSFER_RETURN : TRANSFER_INDIRECT_JUMP;
}

/**
 * A jump's stand-in is a jump too, or Unicorn would waste time translating what follows it. The run
 * pauses before the target, so they can all share one.
 */
static void rewrite(uint8_t *code, size_t size)
{
    for (size_t offset = 0; offset + 4 <= size; offset += 4) {
        uint32_t word = (uint32_t)load_word(code + offset, 4, true);
        uint32_t back = BRANCH_ALWAYS | (-(offset % BRANCH_REACH / 4) & BRANCH_WORDS_MASK);
        if (is_ours_to_run(word))
            store_word(code + offset, 4, true, transfer_of(sparc_fields_of(word)) ? back : NOP);
    }
}

static bool uses_floating_point(struct sparc_fields fields)
{
    if (fields.format == SPARC_FORMAT_BRANCH)
        return fields.op2 == SPARC_OP2_FBPFCC || fields.op2 == SPARC_OP2_FBFCC;
    if (fields.format == SPARC_FORMAT_ARITHMETIC)
        return fields.op3 >= OP3_FIRST_FPOP && fields.op3 <= OP3_LAST_FPOP;
    return fields.format == SPARC_FORMAT_MEMORY &&
           (fields.op3 & OP3_FP_ACCESS_MASK) == OP3_FP_ACCESS;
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
        // The assist answers for what it sets. Unicorn runs a stand-in, or else traps at a window.
        if (fields.op3 == OP3_JMPL || fields.op3 == OP3_RETURN || fields.op3 == OP3_SAVE ||
            fields.op3 == OP3_RESTORE)
            return ~(1UL << fields.rd);
        return fields.op3 < OP3_READ_STATE || fields.op3 == OP3_MOVCC ? ~(1UL << fields.rd) : 0;
    default:
        // Two conditions of a branch on a register are reserved.
        if (fields.op2 == SPARC_OP2_BPCC || fields.op2 == SPARC_OP2_BICC ||
            (fields.op2 == SPARC_OP2_BPR && fields.condition % 4 != 0))
            return UINT64_MAX;
        return fields.op2 == OP2_SETHI ? ~(1UL << fields.rd) : 0;
    }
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
    instruction->is_syscall = word == system_call;
    instruction->opens_window = is_arithmetic && fields.op3 == OP3_SAVE;
    instruction->closes_window =
        is_arithmetic && (fields.op3 == OP3_RESTORE || fields.op3 == OP3_RETURN);
    instruction->loads_sp = instruction->closes_window ||
                            (fields.format >= SPARC_FORMAT_ARITHMETIC && fields.rd == SPARC_SP &&
                             (fields.rs1 != SPARC_SP || !is_arithmetic));
    instruction->may_read =
        window_bit(fields.rd) | window_bit(fields.rs1) | window_bit(word & 0x1f);
    instruction->leaves_alone = leaves_alone(fields);
    instruction->assist = is_ours_to_run(word) ? word : 0;
    if (uses_floating_point(fields))
        instruction->refusal = "Unicorn cannot switch on SPARC's FPU; build with -mno-fpu";
}

/** rs1 plus rs2 or a signed 13-bit constant, in the window that is current before it runs. */
static uint64_t operand_sum(const struct engine *engine, uint32_t word)
{
    bool is_immediate = word & (1U << 13);
    uint64_t immediate = ((word & 0x1fff) ^ 0x1000UL) - 0x1000;
    return engine_register(engine, sparc_fields_of(word).rs1) +
           (is_immediate ? immediate : engine_register(engine, word & 0x1f));
}

static void set_result(struct engine *engine, uint32_t rd, uint64_t value)
{
    if (rd != SPARC_G0)
        engine_set_register(engine, rd, value);
}

static void assist(struct engine *engine, const struct instruction *instruction)
{
    uint32_t word = instruction->assist;
    struct sparc_fields fields = sparc_fields_of(word);
    uint64_t sum = operand_sum(engine, word);
    switch (fields.op3) {
    case OP3_SAVE:
        if (windows_save(engine))
            set_result(engine, fields.rd, sum);
        break;
    case OP3_RESTORE:
        if (windows_restore(engine))
            set_result(engine, fields.rd, sum);
        break;
    case OP3_RETURN:
        if (windows_restore(engine))
            engine_jump(engine, sum, AFTER_DELAY_SLOT);
        break;
    case OP3_JMPL:
        set_result(engine, fields.rd, engine->thread->site->pc);
        engine_jump(engine, sum, AFTER_DELAY_SLOT);
        break;
    case OP3_READ_STATE:
        set_result(engine, fields.rd, engine->guest->instruction_count);
        break;
    default:
        windows_spill_callers(engine);
        break;
    }
}

static void fail_if_unreachable(struct engine *engine, enum fault_kind kind, uint64_t address,
                                unsigned access)
{
    size_t available = 0;
    engine->fault.address = address;
    if (!memory_span(engine->guest->map, address, access, &available))
        engine_fail(engine, kind, address);
}

/** A wild pointer is often misaligned too. Unicorn 2.1 finds that first, and gives no address. */
static void explain_trap(struct engine *engine)
{
    // Linux treats alike all the numbers of `ta` that it has no use for.
    if (engine->fault.trap > SPARC_TRAP_SOFTWARE + 2 && engine->fault.trap != TRAP_UNDEFINED)
        engine->fault.trap = SPARC_TRAP_SOFTWARE;
    if (engine->fault.trap != SPARC_TRAP_MISALIGNED)
        return;
    uint64_t pc = 0;
    engine_copy_out(engine, UC_SPARC_REG_PC, &pc, sizeof pc);
    size_t available = 0;
    const uint8_t *code = memory_span(engine->guest->map, pc, ACCESS_EXECUTE, &available);
    if (!code)
        engine_fail(engine, FAULT_FETCH, pc);
    engine->fault.address = pc;
    if (!code || pc % 4)
        return;

    uint32_t word = (uint32_t)load_word(code, 4, true);
    struct sparc_fields fields = sparc_fields_of(word);
    engine_read_registers(engine);
    if (fields.op3 == OP3_CAS || fields.op3 == OP3_CASX)
        fail_if_unreachable(engine, FAULT_READ, engine_register(engine, fields.rs1), ACCESS_READ);
    else if (fields.op3 & OP3_STORE_BIT)
        fail_if_unreachable(engine, FAULT_WRITE, operand_sum(engine, word), ACCESS_WRITE);
    else
        fail_if_unreachable(engine, FAULT_READ, operand_sum(engine, word), ACCESS_READ);
}

static const uint32_t clear_carry = 0x85802000; // wr %g0, 0, %ccr
static const uint32_t set_carry = 0x85802011;   // wr %g0, 0x11, %ccr

/** Until the condition codes are first written, reading them crashes Unicorn. */
static bool prepare(struct engine *engine, struct error *error)
{
    const uint32_t clear_y = 0x81802000; // wr %g0, 0, %y
    const uint32_t reset[] = {clear_carry, clear_y};
    return engine_run_stub(engine, reset, COUNT_OF(reset)) ||
           FAIL_HARNESS(error, "Unicorn cannot run SPARC code");
}

/** Linux gives errno itself, and sets the carry flags to say so. */
static void finish_syscall(struct engine *engine, uint64_t result)
{
    enum {
        USUAL_ENOSYS = 38,
        USUAL_ETIMEDOUT = 110,
        SPARC_ENOSYS = 90,
        SPARC_ETIMEDOUT = 60,
    };
    bool failed = result > -4096UL;
    engine_run_stub(engine, failed ? &set_carry : &clear_carry, 1);
    if (failed)
        result = -result == USUAL_ENOSYS      ? SPARC_ENOSYS
                 : -result == USUAL_ETIMEDOUT ? SPARC_ETIMEDOUT
                                              : -result;
    engine_set_register(engine, SPARC_O0, result);
}

static int register_id(uint32_t number)
{
    static const int groups[] = {UC_SPARC_REG_G0, UC_SPARC_REG_O0, UC_SPARC_REG_L0,
                                 UC_SPARC_REG_I0};
    return groups[number / 8] + (int)(number % 8);
}

const struct arch_decoder sparcv9_decoder = {
    .capstone_arch = CS_ARCH_SPARC,
    .capstone_mode = (int)(CS_MODE_BIG_ENDIAN | CS_MODE_V9),
    .decode = decode,
};

const struct arch_linux sparcv9_linux = {
    .linux_name = "sparc64",
    // FLUSH, STBAR, SWAP, MULDIV, V9, MUL32, DIV32, V8PLUS
    .hardware_capabilities = 0xb1f,
    .syscall_abi = SYSCALL_ABI_SPARC64,
    .syscall_number_register = SPARC_G1,
    .syscall_arguments = {SPARC_O0, SPARC_O0 + 1, SPARC_O0 + 2, SPARC_O0 + 3, SPARC_O0 + 4,
                          SPARC_O0 + 5},
    .entry_frame_size = WINDOW_SIZE * sizeof(uint64_t),
};

const struct engine_port sparcv9_port = {
    .unicorn_arch = UC_ARCH_SPARC,
    .unicorn_mode = UC_MODE_SPARC64 | UC_MODE_BIG_ENDIAN,
    .state_size = sizeof(struct windows),
    .register_id = register_id,
    .prepare = prepare,
    .rewrite = rewrite,
    .assist = assist,
    .explain_trap = explain_trap,
    .finish_syscall = finish_syscall,
};
