#include "emulated/library/bulk.h"

#include "emulated/library/driver_protocol.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    MEMBER_SIZE = sizeof(uint64_t),
    /** So that the limit on instructions still bounds the time of a walk. */
    BULK_LIMIT = 4096,
};

static uint64_t request_address(const struct bulk *bulk)
{
    return driver_address(bulk->engine->arch->word_size, DRIVER_EXCHANGE) +
           offsetof(struct driver_exchange, transfer);
}

/** NULL unless they are all in one mapping of the engine's own, and are not code to be written. */
static uint8_t *own_bytes(const struct bulk *bulk, uint64_t address, uint64_t size, unsigned access)
{
    const struct mapping *mapping = memory_find(bulk->engine->guest->map, address);
    if (!driver_spans(bulk->engine->arch->word_size, address) || !mapping ||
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
    uint8_t *request =
        own_bytes(bulk, request_address(bulk), sizeof(struct driver_transfer), ACCESS_READ);
    if (!request)
        return;
    uint64_t words[offsetof(struct driver_transfer, is_done) / MEMBER_SIZE];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = load_word(request + i * MEMBER_SIZE, MEMBER_SIZE, big_endian);
    store_word(request + sizeof words, MEMBER_SIZE, big_endian,
               transfer(bulk, words[0], words[1], words[2]));
}

bool bulk_init(struct bulk *bulk, struct engine *engine, struct error *error)
{
    *bulk = (struct bulk){.engine = engine};
    // ISO C has no cast from a function pointer to the `void *` that Unicorn takes.
    uc_cb_hookmem_t callback = on_read;
    void *pointer = NULL;
    memcpy((void *)&pointer, (void *)&callback, sizeof pointer);
    uint64_t trigger = request_address(bulk) + offsetof(struct driver_transfer, is_done);
    return uc_hook_add(engine->unicorn, &bulk->hook, UC_HOOK_MEM_READ, pointer, bulk, trigger,
                       trigger) == UC_ERR_OK ||
           FAIL_HARNESS(error, "Unicorn refused a hook");
}

void bulk_deinit(struct bulk *bulk)
{
    if (bulk->hook)
        uc_hook_del(bulk->engine->unicorn, bulk->hook);
}
