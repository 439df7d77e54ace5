#include "emulated/machine/engine.h"

#include "emulated/image/module.h"
#include "support/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum {
    /** Unicorn frees translated code only when it is closed. */
    USER_LIMIT = 256,
    STUB_SLOT_COUNT = STUB_PAGE_SIZE / STUB_SIZE_LIMIT,
};

static bool is_reusing;
/** A list, with at most one for each architecture. */
static struct engine *spares;

/** The link that leads to the architecture's spare, or else the one that ends the list. */
static struct engine **spare_of(const struct arch *arch)
{
    struct engine **link = &spares;
    while (*link && (*link)->arch != arch)
        link = &(*link)->next_spare;
    return link;
}

static struct engine *take_spare(const struct arch *arch)
{
    struct engine **link = spare_of(arch);
    struct engine *engine = *link;
    if (engine) {
        *link = engine->next_spare;
        engine->next_spare = NULL;
    }
    return engine;
}

static void engine_destroy(struct engine *engine)
{
    if (!engine)
        return;
    if (engine->fresh_state)
        uc_context_free(engine->fresh_state);
    if (engine->unicorn)
        uc_close(engine->unicorn);
    free(engine->stub_page);
    free(engine);
}

#if UC_API_MINOR >= 1
static bool translate_to_itself(uc_engine *unicorn, uint64_t address, uc_mem_type type,
                                uc_tlb_entry *entry, void *context)
{
    (void)unicorn, (void)type, (void)context;
    // The mapping's own rights still apply.
    *entry = (uc_tlb_entry){address, UC_PROT_ALL};
    return true;
}

/**
 * Unicorn 2.1 looks memory up by physical address, for which the CPU drops the upper bits. A wild
 * pointer would then reach real memory, or fault at another address.
 */
static bool keep_whole_addresses(uc_engine *unicorn)
{
    uc_hook hook = 0;
    return uc_ctl_tlb_mode(unicorn, UC_TLB_VIRTUAL) == UC_ERR_OK &&
           uc_hook_add(unicorn, &hook, UC_HOOK_TLB_FILL, __extension__(void *) translate_to_itself,
                       NULL, 1, 0) == UC_ERR_OK;
}
#else
static bool keep_whole_addresses(uc_engine *unicorn)
{
    (void)unicorn;
    return true;
}
#endif

static bool open_unicorn(struct engine *engine, struct error *error)
{
    const struct arch_cpu *cpu = engine->arch->cpu;
    // Versions 2.0 and 2.1 have the same soname.
    unsigned major = 0;
    unsigned minor = 0;
    uc_version(&major, &minor);
    if (minor != UC_API_MINOR)
        return FAIL_HARNESS(error, "truestack was built for Unicorn %d.%d, but has loaded %u.%u",
                            UC_API_MAJOR, UC_API_MINOR, major, minor);
    uc_err status =
        uc_open((uc_arch)cpu->unicorn_arch, (uc_mode)cpu->unicorn_mode, &engine->unicorn);
    if (status != UC_ERR_OK)
        return FAIL_HARNESS(error, "Unicorn cannot run %s: %s", engine->arch->name,
                            uc_strerror(status));
    if (cpu->unicorn_model &&
        uc_ctl_set_cpu_model(engine->unicorn, cpu->unicorn_model) != UC_ERR_OK)
        return FAIL_HARNESS(error, "Unicorn lacks the CPU that %s needs", engine->arch->name);
    // With an empty list of exits, only a hook or a fault ends a run. An `until` address would make
    // a call to it look like success, and Unicorn's SPARC v9 loops for ever there.
    if (uc_ctl_exits_enable(engine->unicorn) != UC_ERR_OK)
        return FAIL_HARNESS(error, "Unicorn refused to run without an end address");
    if (!keep_whole_addresses(engine->unicorn))
        return FAIL_HARNESS(error, "Unicorn refused to run without an MMU");
    return (uc_context_alloc(engine->unicorn, &engine->fresh_state) == UC_ERR_OK &&
            uc_context_save(engine->unicorn, engine->fresh_state) == UC_ERR_OK) ||
           FAIL_HARNESS(error, "Unicorn cannot save a CPU's state");
}

void engine_reset_cpu(struct engine *engine)
{
    uc_context_restore(engine->unicorn, engine->fresh_state);
}

static void reset(struct engine *engine)
{
    engine_reset_cpu(engine);
    // Unicorn's saved state of a SPARC is empty.
    const uint64_t zero[2] = {0};
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (engine->arch->registers[number].unicorn)
            uc_reg_write(engine->unicorn, engine->arch->registers[number].unicorn, zero);
    memset((void *)engine->recent_sites, 0, sizeof engine->recent_sites);
    engine->earlier_users++;
}

struct engine *engine_take(const struct arch *arch, struct machine *user, struct error *error)
{
    struct engine *engine = take_spare(arch);
    if (engine) {
        engine->user = user;
        reset(engine);
        return engine;
    }
    engine = allocate(1, sizeof *engine);
    *engine = (struct engine){.arch = arch, .user = user};
    if (open_unicorn(engine, error))
        return engine;
    engine_destroy(engine);
    return NULL;
}

/** Each stub keeps a slot, because Unicorn must translate a changed one again. */
uint64_t engine_load_stub(struct engine *engine, const uint8_t *code, size_t size)
{
    if (!engine->stub_page) {
        engine->stub_page = allocate(1, STUB_PAGE_SIZE);
        if (uc_mem_map_ptr(engine->unicorn, STUB_ADDRESS, STUB_PAGE_SIZE, UC_PROT_EXEC,
                           engine->stub_page) != UC_ERR_OK)
            return 0;
    }
    uint8_t padded[STUB_SIZE_LIMIT] = {0};
    memcpy(padded, code, size);
    for (size_t i = 0; i < engine->stub_count && i < STUB_SLOT_COUNT; i++)
        if (memcmp(engine->stub_page + i * STUB_SIZE_LIMIT, padded, sizeof padded) == 0)
            return STUB_ADDRESS + i * STUB_SIZE_LIMIT;
    size_t offset = engine->stub_count++ % STUB_SLOT_COUNT * STUB_SIZE_LIMIT;
    uint64_t address = STUB_ADDRESS + offset;
    memcpy(engine->stub_page + offset, padded, sizeof padded);
    return uc_ctl_remove_cache(engine->unicorn, address, address + STUB_SIZE_LIMIT) == UC_ERR_OK
               ? address
               : 0;
}

static void drop_lingering(struct engine *engine, size_t index)
{
    struct engine_region *region = &engine->lingering[index];
    uc_mem_unmap(engine->unicorn, region->start, region->end - region->start);
    *region = engine->lingering[--engine->lingering_count];
}

bool engine_map(struct engine *engine, struct engine_region region)
{
    _Static_assert((int)UC_PROT_READ == ACCESS_READ && (int)UC_PROT_WRITE == ACCESS_WRITE &&
                       (int)UC_PROT_EXEC == ACCESS_EXECUTE,
                   "Unicorn's permissions are ours");
    for (size_t i = engine->lingering_count; i-- > 0;) {
        struct engine_region *old = &engine->lingering[i];
        if (old->start == region.start && old->end == region.end && old->access == region.access &&
            old->bytes == region.bytes) {
            *old = engine->lingering[--engine->lingering_count];
            return true;
        }
        if (old->start < region.end && region.start < old->end)
            drop_lingering(engine, i);
    }
    // To the guest, pages that allow no access are the same as none.
    return !region.access ||
           uc_mem_map_ptr(engine->unicorn, region.start, region.end - region.start, region.access,
                          region.bytes) == UC_ERR_OK;
}

void engine_unmap(struct engine *engine, struct engine_region region, bool may_linger)
{
    if (region.access & ACCESS_EXECUTE)
        uc_ctl_remove_cache(engine->unicorn, region.start, region.end);
    if (region.access && may_linger && engine->lingering_count < LINGERING_LIMIT)
        engine->lingering[engine->lingering_count++] = region;
    else if (region.access)
        uc_mem_unmap(engine->unicorn, region.start, region.end - region.start);
}

void engine_run(struct engine *engine, uint64_t start)
{
    while (engine->lingering_count > 0)
        drop_lingering(engine, 0);
    uc_emu_start(engine->unicorn, start, 0, 0, 0);
}

bool engine_will_be_kept(const struct engine *engine)
{
    return is_reusing && engine->earlier_users + 1 < USER_LIMIT && !*spare_of(engine->arch);
}

void engine_give_back(struct engine *engine)
{
    if (engine_will_be_kept(engine))
        *spare_of(engine->arch) = engine;
    else
        engine_destroy(engine);
}

void engines_start_reusing(void)
{
    is_reusing = true;
}

void engines_stop_reusing(void)
{
    is_reusing = false;
    while (spares)
        engine_destroy(take_spare(spares->arch));
}
