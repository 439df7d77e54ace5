#include "emulated/ports/sparcv9/kernel.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/ports/sparcv9/contexts.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "emulated/ports/sparcv9/sparcv9.h"
#include "emulated/ports/sparcv9/unicorn_state.h"

enum {
    SYSCALL_CLONE = 217,
    BOTH_CARRY_FLAGS = 0x11,
    /** EDEADLK. The errors below it have one number everywhere. */
    FIRST_OWN_ERRNO = 35,
};

/** SPARC's <asm/errno.h>, in the order of <asm-generic/errno.h>. */
static const uint8_t own_errnos[] = {
    78,  63,  79,  90,  66,  62,  41,  75,  77,  94,  95,  96,  97,  98,  99,  100, 101,
    102, 103, 104, 105, 106, 107, 58,  109, 72,  111, 73,  74,  80,  113, 71,  82,  83,
    84,  85,  86,  87,  88,  76,  92,  115, 93,  89,  114, 112, 124, 123, 110, 122, 116,
    91,  68,  38,  39,  40,  41,  42,  43,  44,  45,  46,  47,  48,  49,  50,  51,  52,
    53,  54,  55,  56,  57,  58,  59,  60,  61,  64,  65,  37,  36,  70,  117, 118, 119,
    120, 121, 69,  125, 126, 127, 128, 129, 130, 131, 132, 133, 134, 135};

/** Linux gives errno itself, and sets the carry flags to say so. */
void sparc_finish_syscall(struct engine *engine, uint64_t result)
{
    bool failed = result > -4096UL;
    sparc_set_ccr(engine, failed ? BOTH_CARRY_FLAGS : 0);
    if (failed)
        result = -result - FIRST_OWN_ERRNO < COUNT_OF(own_errnos)
                     ? own_errnos[-result - FIRST_OWN_ERRNO]
                     : -result;
    // %o1 tells a parent from its child.
    else if (engine_register(engine, SPARC_G1) == SYSCALL_CLONE)
        engine_set_register(engine, SPARC_O0 + 1, 0);
    engine_set_register(engine, SPARC_O0, result);
}

void sparc_start_thread(struct engine *engine, uint64_t sp)
{
    windows_forget_callers(engine);
    engine_set_register(engine, SPARC_SP, sp);
    engine_set_register(engine, SPARC_O0 + 1, 1);
}

const struct arch_linux sparcv9_linux = {
    .linux_name = "sparc64",
    .triple = "sparc64-linux-gnu",
    // FLUSH, STBAR, SWAP, MULDIV, V9, MUL32, DIV32, V8PLUS
    .hardware_capabilities = 0xb1f,
    .syscall_abi = SYSCALL_ABI_SPARC64,
    .file_numbers = &sparc_file_numbers,
    .syscall_number_register = SPARC_G1,
    .syscall_arguments = {SPARC_O0, SPARC_O0 + 1, SPARC_O0 + 2, SPARC_O0 + 3, SPARC_O0 + 4,
                          SPARC_O0 + 5},
    .entry_frame_size = WINDOW_SIZE * sizeof(uint64_t),
    .perform_context_trap = sparc_perform_context_trap,
};
