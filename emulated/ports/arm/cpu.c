/* Running ARM code as a Linux process would see it run. */
#include "emulated/ports/arm/arm.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/instance.h"
#include "emulated/engine/stand_in.h"
#include "emulated/ports/arm/decode.h"
#include "emulated/ports/arm/it_blocks.h"

#include <unicorn/unicorn.h>

enum {
    CPACR_ALLOWS_VFP = 0xf00000,
    FPEXC_ENABLED = 0x40000000,
    /** HALF, THUMB, FAST_MULT, VFP, EDSP, NEON, VFPv3, TLS, VFPv4, IDIVA, IDIVT, VFPD32, LPAE. */
    CAPABILITIES = 0x1fb0d6,
};

/** The engine's `unicorn_state`. */
struct translations {
    bool has_new;
};

static uint8_t mode(struct engine *engine)
{
    return engine_special(engine, UC_ARM_REG_CPSR) & ARM_CPSR_THUMB ? ARM_THUMB : 0;
}

static void set_mode(struct engine *engine, uint8_t wanted)
{
    engine_set_special(engine, UC_ARM_REG_CPSR, ARM_CPSR_USER | (wanted ? ARM_CPSR_THUMB : 0));
}

static void on_translation(uc_engine *unicorn, uc_tb *block, uc_tb *previous, void *context)
{
    (void)unicorn, (void)block, (void)previous;
    struct translations *translations = ((struct instance *)context)->user->unicorn_state;
    translations->has_new = true;
}

/**
 * Once Unicorn has translated a block that ends inside an IT block, the ARM code that it translates
 * cannot be stopped, until it next translates Thumb code. A run ends at every IT, so this is in
 * time.
 */
static void translate_some_thumb(struct engine *engine)
{
    static const uint8_t branch_to_itself[] = {0xfe, 0xe7};
    uint64_t stub = instance_load_stub(engine->instance, branch_to_itself, sizeof branch_to_itself);
    uc_ctl_remove_cache(engine->unicorn, stub, stub + sizeof branch_to_itself);
    engine->stub_end = stub;
    uc_emu_start(engine->unicorn, stub | ARM_THUMB, 0, 0, 0);
    engine->stub_end = 0;
}

static uint64_t begin_run(struct engine *engine, uint64_t target)
{
    struct translations *translations = engine->unicorn_state;
    uint64_t start = target | mode(engine);
    if (translations->has_new)
        translate_some_thumb(engine);
    translations->has_new = false;
    return start;
}

static void assist(struct engine *engine, const struct instruction *instruction)
{
    if (instruction->assist & ASSIST_ALIGNMENT) {
        stand_in_is_aligned(engine, engine_register(engine, instruction->assist & 0xf),
                            instruction->assist >> 4 & 0xf, ARM_TRAP_DATA_ABORT);
        return;
    }
    if (instruction->assist & ASSIST_IT)
        it_block_set(engine, instruction->assist & UINT8_MAX,
                     engine->thread->site->pc + instruction->size);
    stand_in_finish(engine);
}

static bool prepare(struct engine *engine, struct error *error)
{
    struct translations *translations =
        arena_allocate(&engine->guest->arena, 1, sizeof *translations);
    translations->has_new = engine->instance->earlier_users > 0;
    engine->unicorn_state = translations;
    engine_set_special(engine, UC_ARM_REG_C1_C0_2, CPACR_ALLOWS_VFP);
    engine_set_special(engine, UC_ARM_REG_FPEXC, FPEXC_ENABLED);
    engine_set_special(engine, UC_ARM_REG_CPSR, ARM_CPSR_USER);
    uc_hook hook = 0;
    return engine->instance->earlier_users > 0 ||
           uc_hook_add(engine->unicorn, &hook, UC_HOOK_EDGE_GENERATED,
                       __extension__(void *) on_translation, engine->instance, 1, 0) == UC_ERR_OK ||
           FAIL_HARNESS(error, "Unicorn refused a hook");
}

static void finish_syscall(struct engine *engine, uint64_t result)
{
    engine_set_register(engine, ARM_R0, result);
}

static void set_thread_pointer(struct engine *engine, uint64_t address)
{
    engine_set_special(engine, UC_ARM_REG_C13_C0_3, address);
    journal_set(&engine->guest->journal, &engine->thread->registers.thread_pointer, address);
}

static int register_id(uint32_t number)
{
    return number >= ARM_D0   ? UC_ARM_REG_D0 + (int)(number - ARM_D0)
           : number == ARM_SP ? UC_ARM_REG_SP
           : number == ARM_LR ? UC_ARM_REG_LR
                              : UC_ARM_REG_R0 + (int)number;
}

const struct arch_linux arm_linux = {
    .linux_name = "armv7l",
    .platform = "v7l",
    .triple = "arm-linux-gnueabihf",
    .hardware_capabilities = CAPABILITIES,
    .syscall_abi = SYSCALL_ABI_ARM,
    .file_numbers = &arm_file_numbers,
    .syscall_number_register = ARM_R7,
    .syscall_arguments = {0, 1, 2, 3, 4, 5},
    // Before 2.40, glibc's _dl_start_user indexes its GOT by r4, which it never sets.
    .unseeded = 1,
};

const struct engine_port arm_port = {
    .unicorn_arch = UC_ARCH_ARM,
    .unicorn_mode = UC_MODE_ARM,
    .register_id = register_id,
    .state_size = sizeof(struct it_block),
    .prepare = prepare,
    .mode = mode,
    .set_mode = set_mode,
    .begin_run = begin_run,
    .skips = arm_skips,
    .assist = assist,
    .complete = arm_restore_flags,
    .finish_syscall = finish_syscall,
    .set_thread_pointer = set_thread_pointer,
};
