#include "emulated/linux/user_memory.h"

#include "emulated/linux/errors.h"
#include "support/endian.h"

static bool copy_in(const struct engine *engine, uint64_t address, uint64_t *words, size_t count,
                    size_t size)
{
    if (!address)
        return true;
    if (!memory_read(engine->guest->map, address, words, size * count))
        return false;
    for (size_t i = count; i-- > 0;)
        words[i] = load_word((const uint8_t *)words + size * i, size, engine->arch->big_endian);
    return true;
}

bool copy_words_in(const struct engine *engine, uint64_t address, uint64_t *words, size_t count)
{
    return copy_in(engine, address, words, count, engine->arch->word_size);
}

bool copy_wide_in(const struct engine *engine, uint64_t address, uint64_t *words, size_t count)
{
    return copy_in(engine, address, words, count, sizeof *words);
}

bool copy_words_out(struct engine *engine, uint64_t address, const uint64_t *words, size_t count)
{
    return !address || give_words(engine, address, words, count, 0) == 0;
}

bool copy_wide_out(struct engine *engine, uint64_t address, const uint64_t *words, size_t count)
{
    return !address || give_wide(engine, address, words, count, 0) == 0;
}

uint64_t give_bytes(struct engine *engine, uint64_t address, const void *bytes, size_t size,
                    uint64_t result)
{
    return memory_write(engine->guest->map, &engine->guest->journal, address, bytes, size)
               ? result
               : failure(GUEST_EFAULT);
}

static uint64_t give(struct engine *engine, uint64_t address, const uint64_t *words, size_t count,
                     size_t size)
{
    uint8_t bytes[sizeof *words * COPIED_WORD_LIMIT];
    for (size_t i = 0; i < count; i++)
        store_word(bytes + size * i, size, engine->arch->big_endian, words[i]);
    return give_bytes(engine, address, bytes, size * count, 0);
}

uint64_t give_words(struct engine *engine, uint64_t address, const uint64_t *words, size_t count,
                    uint64_t result)
{
    return give(engine, address, words, count, engine->arch->word_size) ? failure(GUEST_EFAULT)
                                                                        : result;
}

uint64_t give_wide(struct engine *engine, uint64_t address, const uint64_t *words, size_t count,
                   uint64_t result)
{
    return give(engine, address, words, count, sizeof *words) ? failure(GUEST_EFAULT) : result;
}

uint64_t give_int(struct engine *engine, uint64_t address, uint32_t value)
{
    uint8_t bytes[sizeof value];
    store_word(bytes, sizeof bytes, engine->arch->big_endian, value);
    return give_bytes(engine, address, bytes, sizeof bytes, 0);
}
