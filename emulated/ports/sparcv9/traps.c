#include "emulated/ports/sparcv9/traps.h"

#include "emulated/ports/sparcv9/operands.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "emulated/ports/sparcv9/unicorn_state.h"

enum {
    TRAP_DATA_MISS = 0x68,
    TRAP_FLUSH_WINDOWS = SPARC_TRAP_SOFTWARE + 3,
    OP3_STORE_BIT = 0x04,
    OP3_SIGNED_BIT = 0x08,
    OP3_LDDA = 0x13,
    OP3_LDFA = 0x30,
    OP3_LDQFA = 0x32,
    OP3_CAS = 0x3c,
    OP3_CASX = 0x3e,
    ASI_LITTLE_ENDIAN = 0x08,
    FSR_TRAP_MASK_SHIFT = 23,
    FSR_EXCEPTIONS = 0x1f,
};

/** The instruction's work is done. */
static void go_on(struct engine *engine)
{
    engine_jump(engine, engine->jump_delay ? engine->jump_target : unicorn_sparc_of(engine)->npc,
                0);
}

static uint64_t load_or_zero(const struct engine *engine, uint32_t word, uint64_t offset,
                             size_t size)
{
    uint32_t asi = word & SPARC_IMMEDIATE ? unicorn_sparc_of(engine)->asi : word >> 5;
    uint8_t bytes[8];
    return memory_read(engine->guest->map, sparc_operand_sum(engine, word) + offset, bytes, size)
               ? load_word(bytes, size, !(asi & ASI_LITTLE_ENDIAN))
               : 0;
}

static void load_float_without_fault(struct engine *engine, uint32_t word)
{
    struct sparc_fields fields = sparc_fields_of(word);
    uint64_t *doubles = unicorn_sparc_of(engine)->fpr;
    if (fields.op3 == OP3_LDFA) {
        unsigned shift = fields.rd % 2 ? 0 : 32;
        doubles[fields.rd / 2] &= ~((uint64_t)UINT32_MAX << shift);
        doubles[fields.rd / 2] |= load_or_zero(engine, word, 0, 4) << shift;
        return;
    }
    // The low bit of a double's number stands for 32.
    size_t index = fields.rd / 2 + (fields.rd % 2 ? 16 : 0);
    doubles[index] = load_or_zero(engine, word, 0, 8);
    if (fields.op3 == OP3_LDQFA)
        doubles[index | 1] = load_or_zero(engine, word, 8, 8);
}

/** Unicorn asks its MMU about these even while that is off. */
static void load_without_fault(struct engine *engine, uint32_t word)
{
    struct sparc_fields fields = sparc_fields_of(word);
    if (sparc_accesses_fpu(fields)) {
        load_float_without_fault(engine, word);
    } else if (fields.op3 == OP3_LDDA) {
        sparc_set_result(engine, fields.rd & ~1U, load_or_zero(engine, word, 0, 4));
        sparc_set_result(engine, fields.rd | 1, load_or_zero(engine, word, 4, 4));
    } else {
        static const size_t sizes[] = {4, 1, 2, 8};
        size_t size = sizes[fields.op3 % 4];
        uint64_t value = load_or_zero(engine, word, 0, size);
        sparc_set_result(engine, fields.rd,
                         fields.op3 & OP3_SIGNED_BIT ? sign_extend(value, 8 * size) : value);
    }
    go_on(engine);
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
static void explain_misalignment(struct engine *engine, uint64_t pc, uint32_t word)
{
    struct sparc_fields fields = sparc_fields_of(word);
    fail_if_unreachable(engine, FAULT_FETCH, pc, ACCESS_EXECUTE);
    if (engine->fault.kind == FAULT_FETCH || pc % 4)
        return;
    if (fields.op3 == OP3_CAS || fields.op3 == OP3_CASX)
        fail_if_unreachable(engine, FAULT_READ, engine_register(engine, fields.rs1), ACCESS_READ);
    else if (fields.op3 & OP3_STORE_BIT)
        fail_if_unreachable(engine, FAULT_WRITE, sparc_operand_sum(engine, word), ACCESS_WRITE);
    else
        fail_if_unreachable(engine, FAULT_READ, sparc_operand_sum(engine, word), ACCESS_READ);
}

/** Of several exceptions, Linux reports the one with the highest bit. */
static uint32_t float_trap(uint64_t fsr)
{
    uint32_t unmasked = (uint32_t)(fsr & fsr >> FSR_TRAP_MASK_SHIFT & FSR_EXCEPTIONS);
    return unmasked ? SPARC_TRAP_INEXACT + 31 - (uint32_t)__builtin_clz(unmasked) : TRAP_UNDEFINED;
}

void sparc_explain_trap(struct engine *engine)
{
    const struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    uint32_t trap = engine->fault.trap;
    if (trap == TRAP_DATA_MISS || trap == TRAP_FLUSH_WINDOWS || trap == SPARC_TRAP_MISALIGNED)
        engine_read_registers(engine);
    if (trap == TRAP_DATA_MISS)
        load_without_fault(engine, sparc_word_at(engine, cpu->pc));
    else if (trap == SPARC_TRAP_MISALIGNED)
        explain_misalignment(engine, cpu->pc, sparc_word_at(engine, cpu->pc));
    else if (trap == SPARC_TRAP_FLOAT)
        engine->fault.trap = float_trap(cpu->fsr);
    else if (trap == TRAP_FLUSH_WINDOWS && windows_spill_all(engine))
        go_on(engine);
    // Linux treats alike all the numbers of `ta` that it has no use for.
    else if (trap > TRAP_FLUSH_WINDOWS && trap != TRAP_UNDEFINED)
        engine->fault.trap = SPARC_TRAP_SOFTWARE;
}
