/* Guest code: the driver's part for unwinders that follow ARM's Exception Handling ABI. */
#include "driver.h"

enum {
    SP = 13,
    PC = 15,
    UVRSC_CORE = 0,
    UVRSD_UINT32 = 0,
    US_VIRTUAL_UNWIND_FRAME = 0,
    US_FORCE_UNWIND = 8,
    URC_OK = 0,
    URC_CONTINUE_UNWIND = 8,
    URC_FAILURE = 9,
};

typedef int register_getter(void *frame, int kind, int number, int form, uintptr_t *value);
typedef int frame_stepper(void *control_block, void *frame);

uintptr_t read_register(void *frame, int number)
{
    uintptr_t value = 0;
    FUNCTION(register_getter, FUNCTION_GET_REGISTER)
    (frame, UVRSC_CORE, number, UVRSD_UINT32, &value);
    return value;
}

bool read_pc(void *frame, uintptr_t *pc)
{
    *pc = read_register(frame, PC);
    return true;
}

uintptr_t read_sp(void *frame)
{
    return read_register(frame, SP);
}

__attribute__((naked)) static int store_core_registers(__attribute__((unused)) void *context)
{
    __asm__("stm r0, {r0-r12}; str sp, [r0, #52]; str lr, [r0, #56]; str lr, [r0, #60]; "
            "mov r0, #0; bx lr");
}

context_getter *libunwind_context_getter(void)
{
    return store_core_registers;
}

/** All that the routines of C and C++ do in a backtrace. glibc steps with libgcc_s's function. */
static int step_over_frame(int state, void *control_block, void *frame)
{
    frame_stepper *step = FUNCTION(frame_stepper, FUNCTION_UNWIND_FRAME);
    step = step ? step : (frame_stepper *)dlsym(NULL, "__gnu_unwind_frame");
    if (state != (US_VIRTUAL_UNWIND_FRAME | US_FORCE_UNWIND))
        __builtin_trap();
    return step(control_block, frame) == URC_OK ? URC_CONTINUE_UNWIND : URC_FAILURE;
}

void *personality_routine(void)
{
    return (void *)step_over_frame;
}
