/* Decoding and running AArch64 code. Capstone 4 lacks the signed forms, so this goes by bits. */
#include "emulated/ports/aarch64/aarch64.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/stand_in.h"
#include "emulated/ports/aarch64/atomics.h"
#include "emulated/ports/aarch64/pattern.h"
#include "emulated/ports/aarch64/system.h"
#include "support/endian.h"
#include "support/random.h"

#include <capstone.h>
#include <unicorn/unicorn.h>

static const struct pattern branch_with_link = {0xfc000000, 0x94000000};
static const struct pattern branch_always = {0xfc000000, 0x14000000};
static const struct pattern branch_on_flags = {0xff000000, 0x54000000};
static const struct pattern branch_on_register = {0x7c000000, 0x34000000}; // cbz, tbz
static const struct pattern jump_to_register = {0xfeff0000, 0xd61f0000};   // br, braa
static const struct pattern call_to_register = {0xfeff0000, 0xd63f0000};   // blr, blraa
static const struct pattern return_to_register = {0xffff0000, 0xd65f0000}; // ret, retaa
static const struct pattern supervisor_call = {0xffe0001f, 0xd4000001};
static const struct pattern add_to_sp = {0xbf80001f, 0x9100001f}; // add or sub, immediate
static const struct pattern arithmetic_with_constant = {0x1c000000, 0x10000000};
static const struct pattern arithmetic_with_registers = {0x0e000000, 0x0a000000};
static const struct pattern load_or_store = {0x0a000000, 0x08000000};
static const struct pattern vector_or_its_load = {0x04000000, 0x04000000};
static const struct pattern scalable_vector = {0x1e000000, 0x04000000};
static const struct pattern half_vector_fcmla = {0xffc09400, 0x2f401000}; // of .4h, by element
static const struct pattern count_granules = {0xffffffe0, 0x04e0e3e0};    // cntd

static enum transfer transfer_of(uint32_t word)
{
    if (matches(word, branch_with_link) || matches(word, call_to_register))
        return TRANSFER_CALL;
    if (matches(word, return_to_register))
        return TRANSFER_RETURN;
    if (matches(word, jump_to_register))
        return TRANSFER_INDIRECT_JUMP;
    if (matches(word, branch_always))
        return TRANSFER_JUMP;
    if (matches(word, branch_on_flags) || matches(word, branch_on_register))
        return TRANSFER_BRANCH;
    return TRANSFER_NONE;
}

/** Takes all four fields for registers, though in some instructions they hold other things. */
static uint32_t may_read(uint32_t word, bool uses_vectors)
{
    static const unsigned field_shifts[] = {0, 5, 10, 16};
    uint32_t bits = 0;
    for (size_t i = 0; i < arch_aarch64.callee_saved_count; i++) {
        uint32_t number = arch_aarch64.callee_saved[i];
        for (size_t field = 0; field < COUNT_OF(field_shifts); field++) {
            uint32_t value = (word >> field_shifts[field]) & REGISTER_FIELD;
            if (number == value || (uses_vectors && number == AARCH64_V0 + value))
                bits |= 1U << i;
        }
    }
    return bits;
}

/** Like may_read(), it takes for registers some fields that may hold other things. */
static uint64_t leaves_alone(uint32_t word, enum transfer transfer)
{
    if (transfer != TRANSFER_NONE)
        return transfer == TRANSFER_CALL ? ~(1UL << arch_aarch64.link_register) : UINT64_MAX;
    uint64_t written = 1UL << (word & REGISTER_FIELD);
    if (matches(word, arithmetic_with_constant) || matches(word, arithmetic_with_registers))
        return ~written;
    if (!matches(word, load_or_store))
        return 0;
    // The base, the second of a pair, and an exclusive's status or the pair that `casp` compares.
    written |= 1UL << ((word >> 5) & REGISTER_FIELD) | 1UL << ((word >> 10) & REGISTER_FIELD) |
               3UL << ((word >> 16) & REGISTER_FIELD);
    return ~written;
}

static void decode(const uint8_t *code, size_t size, struct instruction *instruction)
{
    uint32_t word = size < 4 ? 0 : (uint32_t)load_word(code, 4, false);
    instruction->size = 4;
    instruction->transfer = transfer_of(word);
    instruction->is_syscall = matches(word, supervisor_call);
    instruction->loads_sp =
        matches(word, add_to_sp) && ((word >> 5) & REGISTER_FIELD) != AARCH64_SP;
    instruction->may_write_vectors =
        instruction->transfer == TRANSFER_NONE && matches(word, vector_or_its_load);
    instruction->leaves_alone = leaves_alone(word, instruction->transfer);
    instruction->may_read = may_read(word, instruction->may_write_vectors);
    if (aarch64_is_system(word) || aarch64_is_atomic(word) || matches(word, count_granules))
        instruction->assist = word;
    else if (matches(word, scalable_vector))
        instruction->refusal = "Unicorn does not emulate SVE";
    else if (matches(word, half_vector_fcmla))
        instruction->refusal = "Unicorn would give a wrong result";
}

static const char *older_mnemonic(const uint8_t *code)
{
    // The first that matches counts.
    static const struct {
        struct pattern pattern;
        const char *name;
    } names[] = {
        {{0x7f800000, 0x52800000}, "movz"},
        {{0x7f800000, 0x12800000}, "movn"},
        {{0x7f800000, 0x32000000}, "orr"},
        {{0xffe0fc00, 0x4e001c00}, "ins"},
        {{0xffe08400, 0x6e000400}, "ins"},
        {{0xffffff9f, 0xd503201f}, NULL},    // nop, yield, wfe, wfi
        {{0xffffffdf, 0xd503209f}, NULL},    // sev, sevl
        {{0xfffff01f, 0xd503201f}, "hint"},  // paciasp, bti
        {{0xfe1ff800, 0xd61f0800}, ".inst"}, // retaa, blraa
        {{0x3f200c00, 0x38200000}, ".inst"}, // ldadd, swp
        {{0x3fa07c00, 0x08a07c00}, ".inst"}, // cas
        {{0xffff0000, 0x00000000}, ".inst"}, // udf
    };
    uint32_t word = (uint32_t)load_word(code, 4, false);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (matches(word, names[i].pattern))
            return names[i].name;
    return NULL;
}

static void assist(struct engine *engine, const struct instruction *instruction)
{
    uint32_t word = instruction->assist;
    if (aarch64_is_system(word)) {
        aarch64_assist_system(engine, word);
    } else if (aarch64_is_atomic(word)) {
        aarch64_assist_atomic(engine, word);
    } else {
        // Unicorn has no `cntd`, which is how an unwinder inside the guest learns the vector
        // length.
        if ((word & REGISTER_FIELD) != ZERO_REGISTER)
            engine_set_register(engine, word & REGISTER_FIELD, engine_register(engine, AARCH64_VG));
        stand_in_finish(engine);
    }
}

/** Unicorn 2.0 traps at a pc past the physical addresses, such as one with a bad signature. */
static void explain_trap(struct engine *engine)
{
    if (engine->fault.trap != AARCH64_TRAP_PREFETCH_ABORT)
        return;
    uint64_t pc = 0;
    engine_copy_out(engine, UC_ARM64_REG_PC, &pc, sizeof pc);
    engine_fail(engine, FAULT_FETCH, pc);
}

static bool set_system_bits(uc_engine *engine, uc_arm64_cp_reg setting)
{
    uint64_t bits = setting.val;
    if (uc_reg_read(engine, UC_ARM64_REG_CP_REG, &setting) != UC_ERR_OK)
        return false;
    setting.val |= bits;
    return uc_reg_write(engine, UC_ARM64_REG_CP_REG, &setting) == UC_ERR_OK;
}

/** Switches on floating point, and return-address signing, which is otherwise a silent no-op. */
static bool prepare(struct engine *engine, struct error *error)
{
    const uc_arm64_cp_reg settings[] = {
        {.op0 = 3, .op1 = 0, .crn = 1, .crm = 0, .op2 = 2, .val = 3U << 20}, // CPACR_EL1: FPEN
        {.op0 = 3, .op1 = 6, .crn = 1, .crm = 1, .val = 0x30401},       // SCR_EL3: API, APK, RW, NS
        {.op0 = 3, .op1 = 4, .crn = 1, .crm = 1, .val = 0x30080000000}, // HCR_EL2: API, APK, RW
        {.op0 = 3, .op1 = 0, .crn = 1, .crm = 0, .val = 0xc0000000},    // SCTLR_EL1: EnIA, EnIB
        {.op0 = 3, .crn = 2, .op2 = 2, .val = 0x2000100010}, // TCR_EL1: TBI0, 48-bit addresses
        {.op0 = 3, .crn = 2, .crm = 1, .op2 = 0, .val = mix_bits(1)}, // key A
        {.op0 = 3, .crn = 2, .crm = 1, .op2 = 1, .val = mix_bits(2)},
        {.op0 = 3, .crn = 2, .crm = 1, .op2 = 2, .val = mix_bits(3)}, // key B
        {.op0 = 3, .crn = 2, .crm = 1, .op2 = 3, .val = mix_bits(4)},
    };
    // Unicorn 2.0 notices the new SCTLR_EL1 only when the guest writes it.
    static const uint32_t refresh[] = {
        0xd5381000, // mrs x0, sctlr_el1
        0xd5181000, // msr sctlr_el1, x0
        0xd5033fdf, // isb
        0xd2800000, // mov x0, #0
    };
    uint32_t vector_length =
        engine->guest->image->vector_length ? engine->guest->image->vector_length : 128;
    engine->thread->registers.value[AARCH64_VG].low = vector_length / 64;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(settings); i++)
        ok = set_system_bits(engine->unicorn, settings[i]);
    return (ok && engine_run_stub(engine, refresh, COUNT_OF(refresh))) ||
           FAIL_HARNESS(error, "Unicorn cannot switch on AArch64 return-address signing");
}

static void finish_syscall(struct engine *engine, uint64_t result)
{
    engine_set_register(engine, AARCH64_X0, result);
}

static void set_thread_pointer(struct engine *engine, uint64_t address)
{
    uc_reg_write(engine->unicorn, UC_ARM64_REG_TPIDR_EL0, &address);
    journal_set(&engine->guest->journal, &engine->thread->registers.thread_pointer, address);
}

static int register_id(uint32_t number)
{
    static const int last[] = {UC_ARM64_REG_X29, UC_ARM64_REG_X30, UC_ARM64_REG_SP};
    if (number >= AARCH64_V0)
        return UC_ARM64_REG_Q0 + (int)(number - AARCH64_V0);
    return number < AARCH64_FP ? UC_ARM64_REG_X0 + (int)number : last[number - AARCH64_FP];
}

const struct arch_decoder aarch64_decoder = {
#if CS_API_MAJOR >= 6
    .capstone_arch = CS_ARCH_AARCH64,
#else
    .capstone_arch = CS_ARCH_ARM64,
#endif
    .capstone_mode = CS_MODE_LITTLE_ENDIAN,
    .decode = decode,
    .older_mnemonic = older_mnemonic,
};

const struct arch_linux aarch64_linux = {
    .linux_name = "aarch64",
    .triple = "aarch64-linux-gnu",
    .platform = "aarch64",
    // FP, ASIMD, AES, PMULL, SHA1, SHA2, CRC32, ATOMICS, CPUID, PACA
    .hardware_capabilities = 0x400009fb,
    .syscall_abi = SYSCALL_ABI_GENERIC,
    .file_numbers = &arm_file_numbers,
    .syscall_number_register = AARCH64_X0 + 8,
    .syscall_arguments = {0, 1, 2, 3, 4, 5},
};

const struct engine_port aarch64_port = {
    .unicorn_arch = UC_ARCH_ARM64,
    .unicorn_mode = UC_MODE_ARM,
    .unicorn_model = UC_CPU_ARM64_MAX,
    .register_id = register_id,
    .prepare = prepare,
    .assist = assist,
    .explain_trap = explain_trap,
    .finish_syscall = finish_syscall,
    .set_thread_pointer = set_thread_pointer,
};
