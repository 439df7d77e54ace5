#include "emulated/ports/x86_64/state.h"

#include "emulated/engine/instance.h"
#include "emulated/ports/x86_64/float_status.h"
#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/ports/x86_64/x87.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    /** OSFXSR and OSXMMEXCPT. Without the first, `fxsave` skips the XMM registers. */
    CR4 = 0x600,
    /** Interrupts are on. */
    USER_FLAGS = 0x202,
    USER_STACK_SEGMENT = 0x2b,

    FXSAVE_STATUS = 2,
    FXSAVE_TAGS = 4,
    FXSAVE_MXCSR_MASK = 28,
    FXSAVE_ST0 = 32,
    FXSAVE_SLOT_SIZE = 16,
};

void x86_64_reset_fpu(struct engine *engine)
{
    float_status_set_mxcsr(engine, 0x1f80);
    engine_set_special(engine, UC_X86_REG_FPCW, 0x37f);
    engine_set_special(engine, UC_X86_REG_FPSW, 0);
    engine_set_special(engine, UC_X86_REG_FPTAG, 0xffff);
}

bool x86_64_prepare(struct engine *engine, struct error *error)
{
    if (!float_status_prepare(engine, error))
        return false;
    engine_set_special(engine, UC_X86_REG_CR4, CR4);
    engine_set_special(engine, UC_X86_REG_EFLAGS, USER_FLAGS);
    engine_set_special(engine, UC_X86_REG_CS, USER_CODE_SEGMENT);
    engine_set_special(engine, UC_X86_REG_SS, USER_STACK_SEGMENT);
    x86_64_reset_fpu(engine);
    return true;
}

void x86_64_forget_trap(struct engine *engine)
{
    static const int specials[] = {UC_X86_REG_EFLAGS, UC_X86_REG_FS_BASE, UC_X86_REG_GS_BASE};
    uint64_t special_values[COUNT_OF(specials)];
    uint64_t scalars[X86_64_RIP];
    uint8_t area[FXSAVE_SIZE] = {0};
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        special_values[i] = engine_special(engine, specials[i]);
    for (uint32_t i = 0; i < COUNT_OF(scalars); i++)
        scalars[i] = engine_special(engine, engine->arch->port->register_id(i));
    x86_64_fxsave(engine, area);

    instance_reset_cpu(engine->instance);
    x86_64_prepare(engine, NULL);

    x86_64_fxrstor(engine, area);
    for (uint32_t i = 0; i < COUNT_OF(scalars); i++)
        engine_set_register(engine, i, scalars[i]);
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        engine_set_special(engine, specials[i], special_values[i]);
}

void x86_64_fxsave(struct engine *engine, uint8_t area[FXSAVE_SIZE])
{
    float_status_gather(engine);
    engine_copy_out(engine, UC_X86_REG_FPCW, area + FXSAVE_CONTROL, 2);
    engine_copy_out(engine, UC_X86_REG_FPSW, area + FXSAVE_STATUS, 2);
    engine_copy_out(engine, UC_X86_REG_MXCSR, area + FXSAVE_MXCSR, 4);
    memset(area + FXSAVE_MXCSR_MASK, 0xff, 2);
    uint64_t tags = engine_special(engine, UC_X86_REG_FPTAG);
    for (size_t i = 0; i < X87_REGISTER_COUNT; i++) {
        if ((tags >> 2 * i & X87_TAG_EMPTY) != X87_TAG_EMPTY)
            area[FXSAVE_TAGS] |= (uint8_t)(1U << i);
        engine_copy_out(engine, x87_stack_register(engine, i),
                        area + FXSAVE_ST0 + FXSAVE_SLOT_SIZE * i, X87_REGISTER_SIZE);
    }
    for (size_t i = 0; i < XMM_COUNT; i++)
        engine_copy_out(engine, UC_X86_REG_XMM0 + (int)i, area + FXSAVE_XMM0 + FXSAVE_SLOT_SIZE * i,
                        FXSAVE_SLOT_SIZE);
}

void x86_64_fxrstor(struct engine *engine, const uint8_t area[FXSAVE_SIZE])
{
    float_status_set_mxcsr(engine, (uint32_t)load_word(area + FXSAVE_MXCSR, 4, false));
    engine_copy_in(engine, UC_X86_REG_FPCW, area + FXSAVE_CONTROL, 2);
    engine_copy_in(engine, UC_X86_REG_FPSW, area + FXSAVE_STATUS, 2);
    uint64_t tags = 0;
    for (size_t i = 0; i < X87_REGISTER_COUNT; i++) {
        if (!(area[FXSAVE_TAGS] >> i & 1))
            tags |= (uint64_t)X87_TAG_EMPTY << 2 * i;
        engine_copy_in(engine, x87_stack_register(engine, i),
                       area + FXSAVE_ST0 + FXSAVE_SLOT_SIZE * i, X87_REGISTER_SIZE);
    }
    engine_set_special(engine, UC_X86_REG_FPTAG, tags);
    for (size_t i = 0; i < XMM_COUNT; i++)
        engine_copy_in(engine, UC_X86_REG_XMM0 + (int)i, area + FXSAVE_XMM0 + FXSAVE_SLOT_SIZE * i,
                       FXSAVE_SLOT_SIZE);
}
