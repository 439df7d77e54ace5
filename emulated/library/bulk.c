#include "emulated/library/bulk.h"

#include "support/endian.h"

#include <unicorn/unicorn.h>

/** The words of the runtime's `truestack_bulk`. */
enum word {
    WORD_TARGET,
    /** For a fill, the byte, which is below any address. */
    WORD_SOURCE,
    WORD_COUNT_OF_BYTES,
    /** The guest reads this to have the work done. */
    WORD_IS_DONE,
    WORD_LIMIT,
};

enum {
    WORD_SIZE = 8,
    /** So that the limit on instructions still bounds the time of a walk. */
    BULK_LIMIT = 4096,
};

/** NULL unless they are all in one mapping of the engine's own, and are not code to be written. */
static uint8_t *own_bytes(const struct bulk *bulk, uint64_t address, uint64_t size, unsigned access)
{
    const struct mapping *mapping = memory_find(bulk->engine->guest->map, address);
    if (address < bulk->own_start || address >= bulk->own_end || !mapping ||
        !(mapping->access & access) || size > mapping->end - address ||
        (access == ACCESS_WRITE && (mapping->access & ACCESS_EXECUTE)))
        return NULL;
    return mapping->bytes + (address - mapping->start);
}

static bool transfer(const struct bulk *bulk, uint64_t target, uint64_t source, uint64_t size)
{
    uint8_t *to = size <= BULK_LIMIT ? own_bytes(bulk, target, size, ACCESS_WRITE) : NULL;
    if (!to)
        return false;
    if (source <= UINT8_MAX) {
        memset(to, (int)source, size);
        return true;
    }
    const uint8_t *from = own_bytes(bulk, source, size, ACCESS_READ);
    if (from)
        memmove(to, from, size);
    return from != NULL;
}

/** Unicorn calls this before the load, which therefore gets the answer. */
static void on_read(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context)
{
    (void)engine, (void)type, (void)address, (void)size, (void)value;
    const struct bulk *bulk = context;
    bool big_endian = bulk->engine->arch->big_endian;
    uint8_t *request = own_bytes(bulk, bulk->address, (size_t)WORD_LIMIT * WORD_SIZE, ACCESS_READ);
    if (!request)
        return;
    uint64_t words[WORD_IS_DONE];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = load_word(request + i * WORD_SIZE, WORD_SIZE, big_endian);
    store_word(request + (size_t)WORD_IS_DONE * WORD_SIZE, WORD_SIZE, big_endian,
               transfer(bulk, words[WORD_TARGET], words[WORD_SOURCE], words[WORD_COUNT_OF_BYTES]));
}

bool bulk_init(struct bulk *bulk, struct engine *engine, uint64_t own_start, uint64_t own_end,
               struct error *error)
{
    const struct symbol *request = image_symbol(engine->guest->image, "truestack_bulk");
    if (!request)
        return true;
    *bulk = (struct bulk){engine, request->address, own_start, own_end, 0};
    // ISO C has no cast from a function pointer to the `void *` that Unicorn takes.
    uc_cb_hookmem_t callback = on_read;
    void *pointer = NULL;
    memcpy((void *)&pointer, (void *)&callback, sizeof pointer);
    uint64_t trigger = request->address + (uint64_t)WORD_IS_DONE * WORD_SIZE;
    return uc_hook_add(engine->unicorn, &bulk->hook, UC_HOOK_MEM_READ, pointer, bulk, trigger,
                       trigger) == UC_ERR_OK ||
           FAIL_HARNESS(error, "Unicorn refused a hook");
}

void bulk_deinit(struct bulk *bulk)
{
    if (bulk->hook)
        uc_hook_del(bulk->engine->unicorn, bulk->hook);
}
