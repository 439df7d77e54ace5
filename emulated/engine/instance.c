#include "emulated/engine/instance.h"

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
static struct instance *spares;

/** The link that leads to the architecture's spare, or else the one that ends the list. */
static struct instance **spare_of(const struct arch *arch)
{
    struct instance **link = &spares;
    while (*link && (*link)->arch != arch)
        link = &(*link)->next_spare;
    return link;
}

static struct instance *take_spare(const struct arch *arch)
{
    struct instance **link = spare_of(arch);
    struct instance *instance = *link;
    if (instance) {
        *link = instance->next_spare;
        instance->next_spare = NULL;
    }
    return instance;
}

static void instance_destroy(struct instance *instance)
{
    if (!instance)
        return;
    if (instance->fresh_state)
        uc_context_free(instance->fresh_state);
    if (instance->unicorn)
        uc_close(instance->unicorn);
    free(instance->stub_page);
    free(instance);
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

static bool open_unicorn(struct instance *instance, struct error *error)
{
    const struct engine_port *port = instance->arch->port;
    // Versions 2.0 and 2.1 have the same soname.
    unsigned major = 0;
    unsigned minor = 0;
    uc_version(&major, &minor);
    if (minor != UC_API_MINOR)
        return FAIL_HARNESS(error, "truestack was built for Unicorn %d.%d, but has loaded %u.%u",
                            UC_API_MAJOR, UC_API_MINOR, major, minor);
    uc_err status =
        uc_open((uc_arch)port->unicorn_arch, (uc_mode)port->unicorn_mode, &instance->unicorn);
    if (status != UC_ERR_OK)
        return FAIL_HARNESS(error, "Unicorn cannot run %s: %s", instance->arch->name,
                            uc_strerror(status));
    if (port->unicorn_model &&
        uc_ctl_set_cpu_model(instance->unicorn, port->unicorn_model) != UC_ERR_OK)
        return FAIL_HARNESS(error, "Unicorn lacks the CPU that %s needs", instance->arch->name);
    // With an empty list of exits, only a hook or a fault ends a run. An `until` address would make
    // a call to it look like success, and Unicorn's SPARC v9 loops for ever there.
    if (uc_ctl_exits_enable(instance->unicorn) != UC_ERR_OK)
        return FAIL_HARNESS(error, "Unicorn refused to run without an end address");
    if (!keep_whole_addresses(instance->unicorn))
        return FAIL_HARNESS(error, "Unicorn refused to run without an MMU");
    return (uc_context_alloc(instance->unicorn, &instance->fresh_state) == UC_ERR_OK &&
            uc_context_save(instance->unicorn, instance->fresh_state) == UC_ERR_OK) ||
           FAIL_HARNESS(error, "Unicorn cannot save a CPU's state");
}

void instance_reset_cpu(struct instance *instance)
{
    uc_context_restore(instance->unicorn, instance->fresh_state);
}

static void reset(struct instance *instance)
{
    instance_reset_cpu(instance);
    // Unicorn's saved state of a SPARC is empty.
    const uint64_t zero[2] = {0};
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (arch_register_varies(instance->arch, number))
            uc_reg_write(instance->unicorn, instance->arch->port->register_id(number), zero);
    memset((void *)instance->recent_sites, 0, sizeof instance->recent_sites);
    instance->earlier_users++;
}

struct instance *instance_take(const struct arch *arch, struct engine *user, struct error *error)
{
    struct instance *instance = take_spare(arch);
    if (instance) {
        instance->user = user;
        reset(instance);
        return instance;
    }
    instance = allocate(1, sizeof *instance);
    *instance = (struct instance){.arch = arch, .user = user};
    if (open_unicorn(instance, error))
        return instance;
    instance_destroy(instance);
    return NULL;
}

/** Each stub keeps a slot, because Unicorn must translate a changed one again. */
uint64_t instance_load_stub(struct instance *instance, const uint8_t *code, size_t size)
{
    uint64_t page = stub_address(instance->arch);
    if (!instance->stub_page) {
        instance->stub_page = allocate(1, STUB_PAGE_SIZE);
        if (uc_mem_map_ptr(instance->unicorn, page, STUB_PAGE_SIZE, UC_PROT_EXEC,
                           instance->stub_page) != UC_ERR_OK)
            return 0;
    }
    uint8_t padded[STUB_SIZE_LIMIT] = {0};
    memcpy(padded, code, size);
    for (size_t i = 0; i < instance->stub_count && i < STUB_SLOT_COUNT; i++)
        if (memcmp(instance->stub_page + i * STUB_SIZE_LIMIT, padded, sizeof padded) == 0)
            return page + i * STUB_SIZE_LIMIT;
    size_t offset = instance->stub_count++ % STUB_SLOT_COUNT * STUB_SIZE_LIMIT;
    uint64_t address = page + offset;
    memcpy(instance->stub_page + offset, padded, sizeof padded);
    return uc_ctl_remove_cache(instance->unicorn, address, address + STUB_SIZE_LIMIT) == UC_ERR_OK
               ? address
               : 0;
}

static void drop_lingering(struct instance *instance, size_t index)
{
    struct instance_region *region = &instance->lingering[index];
    uc_mem_unmap(instance->unicorn, region->start, region->end - region->start);
    *region = instance->lingering[--instance->lingering_count];
}

bool instance_map(struct instance *instance, struct instance_region region)
{
    _Static_assert((int)UC_PROT_READ == ACCESS_READ && (int)UC_PROT_WRITE == ACCESS_WRITE &&
                       (int)UC_PROT_EXEC == ACCESS_EXECUTE,
                   "Unicorn's permissions are ours");
    for (size_t i = instance->lingering_count; i-- > 0;) {
        struct instance_region *old = &instance->lingering[i];
        if (old->start == region.start && old->end == region.end && old->access == region.access &&
            old->bytes == region.bytes) {
            *old = instance->lingering[--instance->lingering_count];
            return true;
        }
        if (old->start < region.end && region.start < old->end)
            drop_lingering(instance, i);
    }
    // To the guest, pages that allow no access are the same as none.
    return !region.access ||
           uc_mem_map_ptr(instance->unicorn, region.start, region.end - region.start, region.access,
                          region.bytes) == UC_ERR_OK;
}

void instance_unmap(struct instance *instance, struct instance_region region, bool may_linger)
{
    if (region.access & ACCESS_EXECUTE)
        uc_ctl_remove_cache(instance->unicorn, region.start, region.end);
    if (region.access && may_linger && instance->lingering_count < LINGERING_LIMIT)
        instance->lingering[instance->lingering_count++] = region;
    else if (region.access)
        uc_mem_unmap(instance->unicorn, region.start, region.end - region.start);
}

void instance_run(struct instance *instance, uint64_t start)
{
    while (instance->lingering_count > 0)
        drop_lingering(instance, 0);
    uc_emu_start(instance->unicorn, start, 0, 0, 0);
}

bool instance_will_be_kept(const struct instance *instance)
{
    return is_reusing && instance->earlier_users + 1 < USER_LIMIT && !*spare_of(instance->arch);
}

void instance_give_back(struct instance *instance)
{
    if (instance_will_be_kept(instance))
        *spare_of(instance->arch) = instance;
    else
        instance_destroy(instance);
}

void instances_start_reusing(void)
{
    is_reusing = true;
}

void instances_stop_reusing(void)
{
    is_reusing = false;
    while (spares)
        instance_destroy(take_spare(spares->arch));
}
