#include "emulated/guest/guest.h"

#include <stdlib.h>

enum {
    /** Above any address of a module. */
    MODULE_KEY_SHIFT = 41,
};

void guest_init(struct guest *guest, const struct image *image)
{
    *guest = (struct guest){
        .arch = image_tracked_arch(image),
        .image = image,
        .map = allocate(1, sizeof *guest->map),
        .code_epoch = 1,
        .has_transient_modules = !image->is_synthesised,
    };
    guest->thread = arena_allocate(&guest->arena, 1, sizeof *guest->thread);
    for (size_t i = 0; i < image->module_count; i++)
        guest->has_transient_modules |= image->modules[i].starts_unloaded;
}

void guest_deinit(struct guest *guest)
{
    for (size_t i = 0; i < guest->map->count; i++)
        guest_release_pages(guest, &guest->map->mappings[i]);
    pages_deinit(&guest->pages);
    free((void *)guest->map);
    journal_deinit(&guest->journal);
    map_deinit(&guest->sites);
    arena_deinit(&guest->arena);
}

void guest_release_pages(struct guest *guest, const struct mapping *mapping)
{
    pages_release(&guest->pages, &guest->journal, mapping->bytes, mapping->end - mapping->start);
}

static uint64_t site_key(const struct guest *guest, uint64_t pc)
{
    const struct module *module =
        guest->has_transient_modules ? memory_module_at(guest->map, pc) : NULL;
    return module ? pc ^ (uint64_t)(module - guest->image->modules + 1) << MODULE_KEY_SHIFT : pc;
}

struct site *guest_find_site(const struct guest *guest, uint64_t pc)
{
    return map_get(&guest->sites, site_key(guest, pc));
}

struct site *guest_site(struct guest *guest, uint64_t pc)
{
    struct site *site = guest_find_site(guest, pc);
    if (!site) {
        site = arena_allocate(&guest->arena, 1, sizeof *site);
        site->pc = pc;
        site->module = memory_module_at(guest->map, pc);
        site->function = site->module ? module_function_at(site->module, pc) : NULL;
        map_put(&guest->sites, site_key(guest, pc), site);
    }
    return site;
}

static bool is_plain(const struct instruction *instruction)
{
    return !instruction->assist && !instruction->refusal && !instruction->is_syscall &&
           !instruction->repeats && !instruction->needs_completing && !instruction->may_spoil_flags;
}

struct site *guest_site_after(struct guest *guest, struct site *call, uint64_t resume)
{
    if (call->next && call->next->pc == resume && call->next->module == call->module)
        return call->next;
    struct site *site = guest_site(guest, resume);
    if (resume == call->pc + call->instruction.size)
        call->next = site;
    return site;
}

static struct site *decode(const struct guest *guest, struct site *site, uint8_t mode)
{
    site->epoch = guest->code_epoch;
    site->map_serial = guest->map->serial;
    const struct mapping *mapping = memory_find(guest->map, site->pc);
    size_t available = 0;
    const uint8_t *code = memory_span(guest->map, site->pc, ACCESS_EXECUTE, &available);
    // A compiler at run time writes all the time, and seldom over what has run.
    if (!code || available < sizeof site->code || !site->instruction.size || site->mode != mode ||
        memcmp(code, site->code, sizeof site->code) != 0) {
        site->instruction = (struct instruction){0};
        site->mode = mode;
        site->ignored_in = 0;
        if (code) {
            arch_decoder_of(guest->arch, mode)->decode(code, available, &site->instruction);
            memcpy(site->code, code, available < sizeof site->code ? available : sizeof site->code);
        }
        site->is_plain = is_plain(&site->instruction);
    }
    site->is_constant = !mapping || !(mapping->access & ACCESS_WRITE);
    // Where code can be overwritten, Unicorn may yet run the instruction that was there before.
    if (!site->is_constant)
        site->instruction.leaves_alone = 0;
    return site;
}

struct site *guest_decoded_site(struct guest *guest, uint64_t pointer)
{
    uint8_t mode = (uint8_t)(pointer & guest->arch->mode_mask);
    struct site *site = guest_site(guest, pointer - mode);
    return site->epoch == guest->code_epoch ? site : decode(guest, site, mode);
}

struct site *guest_renew_site(struct guest *guest, struct site *site)
{
    if (!guest_site_is_unchanged(guest, site))
        return memory_module_at(guest->map, site->pc) == site->module
                   ? decode(guest, site, site->mode)
                   : guest_decoded_site(guest, site->pc | site->mode);
    site->epoch = guest->code_epoch;
    return site;
}
