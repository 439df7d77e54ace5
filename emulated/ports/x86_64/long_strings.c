/* `rep stos` and `rep movs` in bulk. Unicorn takes a hundred nanoseconds for each element. */
#include "emulated/ports/x86_64/prefixes.h"
#include "emulated/ports/x86_64/stand_ins.h"
#include "emulated/ports/x86_64/x86_64.h"

#include <unicorn/unicorn.h>

enum {
    MOVS_BYTE = 0xa4,
    STOS_BYTE = 0xaa,
    /** In an opcode: its elements are wider than a byte. */
    WIDE = 1,
    FLAG_DIRECTION = 0x400,
    /** Fewer elements are not worth it. */
    LEAST_COUNT = 16,
};

/** The size of an element, or 0 if it has other prefixes than `rep` and REX, or is neither. */
static size_t element_size(const struct site *site, uint8_t *opcode)
{
    const uint8_t *code = site->code;
    size_t size = site->instruction.size;
    *opcode = code[size - 1] & (uint8_t)~WIDE;
    if (code[0] != PREFIX_REPEAT || !(size == 2 || (size == 3 && is_rex(code[1]))) ||
        (*opcode != MOVS_BYTE && *opcode != STOS_BYTE))
        return 0;
    return !(code[size - 1] & WIDE) ? 1 : size == 3 && (code[1] & REX_W) ? 8 : 4;
}

static void fill(uint8_t *bytes, size_t size, uint64_t element, size_t width)
{
    memcpy(bytes, &element, width);
    for (size_t done = width; done < size; done *= 2)
        memcpy(bytes + done, bytes, done < size - done ? done : size - done);
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/** As many elements as lie in one mapping on each side. */
static void run_stretch(struct engine *engine, bool is_copy, size_t width)
{
    struct guest *guest = engine->guest;
    uint64_t count = engine_register(engine, X86_64_RCX);
    uint64_t to = engine_register(engine, X86_64_RDI);
    uint64_t from = engine_register(engine, X86_64_RSI);
    size_t room = 0;
    size_t supply = SIZE_MAX;
    uint8_t *target = memory_span(guest->map, to, ACCESS_WRITE, &room);
    const uint8_t *source = is_copy ? memory_span(guest->map, from, ACCESS_READ, &supply) : NULL;
    if (count < LEAST_COUNT || !target || (is_copy && !source) ||
        (memory_find(guest->map, to)->access & ACCESS_EXECUTE))
        return;
    // A copy to just above its source reads what it has written.
    uint64_t size =
        width * least(count, least(least(room, supply), is_copy ? to - from : room) / width);
    if (size < width * LEAST_COUNT)
        return;
    memory_note_write(guest->map, &guest->journal, to, size);
    if (is_copy)
        memmove(target, source, size);
    else
        fill(target, size, engine_register(engine, X86_64_RAX), width);
    engine_set_register(engine, X86_64_RCX, count - size / width);
    engine_set_register(engine, X86_64_RDI, to + size);
    engine_set_register(engine, X86_64_RSI, from + (is_copy ? size : 0));
}

void begin_long_string(struct engine *engine)
{
    uint8_t opcode = 0;
    size_t width = element_size(engine->thread->site, &opcode);
    // An unwinder inside the guest has no observer, and each of its reads must pass a hook.
    if (width && engine->observe && !(engine_special(engine, UC_X86_REG_EFLAGS) & FLAG_DIRECTION))
        run_stretch(engine, opcode == MOVS_BYTE, width);
}
