#include "emulated/engine/stand_in.h"

#include "support/endian.h"

static bool can_reach(struct engine *engine, uint64_t address, size_t size, unsigned access)
{
    for (size_t done = 0, count = 0; done < size; done += count) {
        if (!memory_span(engine->guest->map, address + done, access, &count)) {
            engine_fail(engine, access == ACCESS_READ ? FAULT_READ : FAULT_WRITE, address + done);
            return false;
        }
    }
    return true;
}

bool stand_in_load(struct engine *engine, uint64_t address, void *bytes, size_t size)
{
    return can_reach(engine, address, size, ACCESS_READ) &&
           memory_read(engine->guest->map, address, bytes, size);
}

bool stand_in_store(struct engine *engine, uint64_t address, const void *bytes, size_t size)
{
    if (!can_reach(engine, address, size, ACCESS_WRITE))
        return false;
    size_t available = 0;
    if (memory_span(engine->guest->map, address, ACCESS_EXECUTE, &available))
        engine_forget_code(engine, address, address + size);
    return memory_write(engine->guest->map, &engine->guest->journal, address, bytes, size);
}

void stand_in_finish(struct engine *engine)
{
    if (engine->pause == PAUSE_NONE)
        engine_jump(engine, engine->thread->site->pc + engine->thread->site->instruction.size, 0);
}

bool stand_in_is_aligned(struct engine *engine, uint64_t address, size_t size, uint32_t trap)
{
    if (address % size == 0)
        return true;
    engine_trap(engine, trap);
    engine->fault.address = address;
    return false;
}

bool stand_in_keep_extreme(struct engine *engine, struct atomic_extreme operation, uint64_t *old)
{
    uint8_t bytes[8];
    size_t bits = 8 * operation.size;
    if (!stand_in_load(engine, operation.address, bytes, operation.size))
        return false;
    *old = load_word(bytes, operation.size, engine->arch->big_endian);
    // With its sign bit flipped, a signed number sorts as an unsigned one.
    uint64_t flip = (uint64_t)operation.is_signed << (bits - 1);
    if (((low_bits(operation.operand, bits) ^ flip) > (*old ^ flip)) == operation.is_maximum)
        store_word(bytes, operation.size, engine->arch->big_endian, operation.operand);
    return stand_in_store(engine, operation.address, bytes, operation.size);
}
