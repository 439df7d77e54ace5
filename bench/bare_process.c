/*
 * A yardstick: `bare-process PROGRAM ARG...` runs an x86_64 process in Unicorn, with a code hook
 * that only counts, and no hook on writes. It may read the working folder.
 *
 * System calls and threads are truestack's. The linker sends the engine's uc_hook_add() here, so
 * that the engine hears only of the instructions that Unicorn cannot run, and of a slice's end.
 */
#include "emulated/engine/instance.h"
#include "emulated/linux/signals.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicorn/unicorn.h>

static struct process process;
static uc_cb_hookcode_t engine_on_code;
static uint64_t last_pc;

/** Returns true, for a hook by which that means that the instruction has been dealt with. */
static int hand_over(uc_engine *unicorn, void *instance)
{
    struct engine *engine = &process.engine;
    engine->stale = ALL_REGISTERS;
    engine->thread->site = NULL;
    process.guest.instruction_count--;
    engine_on_code(unicorn, last_pc, 0, instance);
    return true;
}

static void count(uc_engine *unicorn, uint64_t pc, uint32_t size, void *instance)
{
    if (process.guest.instruction_count < process.engine.slice_end) {
        process.guest.instruction_count++;
        last_pc = pc;
        return;
    }
    process.engine.stale = ALL_REGISTERS;
    process.engine.thread->site = guest_decoded_site(&process.guest, last_pc);
    last_pc = pc;
    engine_on_code(unicorn, pc, size, instance);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
uc_err __real_uc_hook_add(uc_engine *unicorn, uc_hook *hook, int type, void *callback,
                          void *instance, uint64_t begin, uint64_t end, ...);
uc_err __wrap_uc_hook_add(uc_engine *unicorn, uc_hook *hook, int type, void *callback,
                          void *instance, uint64_t begin, uint64_t end, ...);

uc_err __wrap_uc_hook_add(uc_engine *unicorn, uc_hook *hook, int type, void *callback,
                          void *instance, uint64_t begin, uint64_t end, ...)
{
    if (type == UC_HOOK_MEM_WRITE)
        return UC_ERR_OK;
    if (type != UC_HOOK_CODE)
        return __real_uc_hook_add(unicorn, hook, type, callback, instance, begin, end);
    engine_on_code = __extension__(uc_cb_hookcode_t) callback;
    void *handler = __extension__(void *) hand_over;
    __real_uc_hook_add(unicorn, hook, UC_HOOK_INSN, handler, instance, 1, 0, UC_X86_INS_SYSCALL);
    __real_uc_hook_add(unicorn, hook, UC_HOOK_INSN, handler, instance, 1, 0, UC_X86_INS_CPUID);
    __real_uc_hook_add(unicorn, hook, UC_HOOK_INSN_INVALID, handler, instance, 1, 0);
    return __real_uc_hook_add(unicorn, hook, type, __extension__(void *) count, instance, 1, 0);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

/** A JVM handles faults of its own. */
static bool run_to_exit(struct error *error)
{
    struct engine *engine = &process.engine;
    while (process_run(&process, error) != PROCESS_EXITED) {
        engine->thread->site = guest_decoded_site(&process.guest, last_pc);
        engine_read_registers(engine);
        if (engine->pause != PAUSE_FAULT || !signal_takes_fault(&process) ||
            !signal_raise(&process, signal_for_fault(engine), last_pc, 0, error))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: bare-process PROGRAM ARG...\n", stderr);
        return EXIT_FAILURE;
    }
    struct image image;
    struct error error;
    const struct launch launch = {.program = argv[1],
                                  .args = (const char *const *)argv + 2,
                                  .shares = (const char *const[]){".", NULL}};
    if (!image_load(&image, argv[1], &error) || !process_init(&process, &image, &launch, &error) ||
        !run_to_exit(&error)) {
        fprintf(stderr, "bare-process: error: %s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("%lu instructions\n", process.guest.instruction_count);
    return EXIT_SUCCESS;
}
