/* Guest code: the driver's part for unwinders that follow the Itanium C++ ABI. */
#include "driver.h"

enum {
#ifdef __sparc__
    STACK_BIAS = 2047,
#else
    STACK_BIAS = 0,
#endif
};

typedef uintptr_t pc_getter(void *frame, int *is_interrupted);
typedef uintptr_t cfa_getter(void *frame);
typedef uintptr_t register_getter(void *frame, int number);

int getcontext(void *context);

bool read_pc(void *frame, uintptr_t *pc)
{
    int is_interrupted = 0;
    *pc = FUNCTION(pc_getter, FUNCTION_GET_PC)(frame, &is_interrupted);
    // After the root, libgcc gives one more frame, whose pc is 0.
    return *pc != 0 || is_interrupted;
}

/** Outside x86_64, libgcc takes a signal frame's CFA to be the address of the saved registers. */
uintptr_t read_sp(void *frame)
{
#if defined(__aarch64__) || defined(__riscv)
    int is_interrupted = 0;
    FUNCTION(pc_getter, FUNCTION_GET_PC)(frame, &is_interrupted);
    if (is_interrupted)
        return read_register(frame, (int)exchange()->sp_register);
#endif
    return FUNCTION(cfa_getter, FUNCTION_GET_CFA)(frame) - STACK_BIAS;
}

uintptr_t read_register(void *frame, int number)
{
    return FUNCTION(register_getter, FUNCTION_GET_REGISTER)(frame, number);
}

context_getter *libunwind_context_getter(void)
{
    return getcontext;
}

void *personality_routine(void)
{
    return NULL;
}
