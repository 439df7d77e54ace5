#include "emulated/linux/user_memory.h"

#include "emulated/linux/errors.h"
#include "support/endian.h"

bool copy_words_in(const struct engine *engine, uint64_t address, uint64_t *words, size_t count)
{
    if (!address)
        return true;
    if (!memory_read(engine->guest->map, address, words, 8 * count))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = load_word(&words[i], 8, engine->arch->big_endian);
    return true;
}

bool copy_words_out(struct engine *engine, uint64_t address, const uint64_t *words, size_t count)
{
    return !address || give_words(engine, address, words, count, 0) == 0;
}

uint64_t give_bytes(struct engine *engine, uint64_t address, const void *bytes, size_t size,
                    uint64_t result)
{
    return memory_write(engine->guest->map, &engine->guest->journal, address, bytes, size)
               ? result
               : failure(GUEST_EFAULT);
}

uint64_t give_words(struct engine *engine, uint64_t address, const uint64_t *words, size_t count,
                    uint64_t result)
{
    uint8_t bytes[8 * COPIED_WORD_LIMIT];
    for (size_t i = 0; i < count; i++)
        store_word(bytes + 8 * i, 8, engine->arch->big_endian, words[i]);
    return give_bytes(engine, address, bytes, 8 * count, result);
}

uint64_t give_int(struct engine *engine, uint64_t address, uint32_t value)
{
    uint8_t bytes[sizeof value];
    store_word(bytes, sizeof bytes, engine->arch->big_endian, value);
    return give_bytes(engine, address, bytes, sizeof bytes, 0);
}
