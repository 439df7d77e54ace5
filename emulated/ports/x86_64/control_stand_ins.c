/* Stand-ins for the instructions that load MXCSR. */
#include "emulated/ports/x86_64/stand_ins.h"

#include "emulated/ports/x86_64/float_status.h"
#include "emulated/ports/x86_64/state.h"
#include "emulated/ports/x86_64/x86_64.h"
#include "support/endian.h"

enum {
    MXCSR_BITS = 0xffff
};

static bool accepts_mxcsr(struct engine *engine, uint64_t value)
{
    if (value <= MXCSR_BITS)
        return true;
    engine_trap(engine, X86_64_TRAP_PROTECTION);
    return false;
}

void run_ldmxcsr(const struct operands *operands)
{
    uint32_t value = 0;
    if (operands_load_vector(operands, &value, sizeof value) &&
        accepts_mxcsr(operands->engine, value))
        float_status_set_mxcsr(operands->engine, value);
}

void run_fxrstor(const struct operands *operands)
{
    struct engine *engine = operands->engine;
    uint8_t area[FXSAVE_SIZE];
    if (stand_in_is_aligned(engine, operands->address, XMM_SIZE, X86_64_TRAP_PROTECTION) &&
        operands_load_vector(operands, area, sizeof area) &&
        accepts_mxcsr(engine, load_word(area + FXSAVE_MXCSR, 4, false)))
        x86_64_fxrstor(engine, area);
}
