#include "harness/host/host_map.h"

#include "harness/host/copy_mapping.h"
#include "support/endian.h"
#include "support/map.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096,
    SPARE_STACK_SIZE = 256 << 10,
    /** A smaller mapping is quicker to compare than to ask the kernel about. */
    LARGE_MAPPING = 512 << 10,
};

static struct {
    /** The guest's readable mappings. Their `bytes` may be followed only while `is_current`. */
    VECTOR(struct mapping) regions;
    /** What region_holding() has found. */
    struct map by_page;
    struct span spare;
    bool is_current;
    uint64_t map_serial;
    uint64_t moment;
    uint64_t page_size;
} host;

/** By default ASan reserves the addresses at which guests keep their stacks. */
const char *asan_default_options(void) __asm__("__asan_default_options")
    __attribute__((visibility("default")));
const char *asan_default_options(void)
{
    return "protect_shadow_gap=0";
}

static uint8_t *at(uint64_t address)
{
    return (uint8_t *)address; // NOLINT(performance-no-int-to-ptr): that is the host map's purpose.
}

/** Nothing is executable: a jump into the guest's code must be a crash. */
static int protection_of(const struct mapping *mapping)
{
    return mapping->access & ACCESS_WRITE ? PROT_READ | PROT_WRITE : PROT_READ;
}

static bool map_at(uint64_t start, uint64_t size, int protection)
{
    return mmap(at(start), size, protection,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
                0) != MAP_FAILED;
}

void host_map_drop_spare_stack(void)
{
    if (host.spare.size)
        munmap(at(host.spare.start), host.spare.size);
    host.spare = (struct span){0};
}

static void store(const struct mapping *region, uint64_t address, const void *bytes, size_t size)
{
    uint64_t page = address & -host.page_size;
    bool is_read_only = !(region->access & ACCESS_WRITE);
    if (is_read_only)
        mprotect(at(page), address + size - page, PROT_READ | PROT_WRITE);
    memcpy(at(address), bytes, size);
    if (is_read_only)
        mprotect(at(page), address + size - page, PROT_READ);
}

/** True if it differed. Comparing first keeps pages that nobody wrote from costing memory. */
static bool refresh_page(const struct mapping *region, uint64_t page)
{
    const uint8_t *bytes = region->bytes + (page - region->start);
    bool differs = memcmp(at(page), bytes, host.page_size) != 0;
    if (differs)
        store(region, page, bytes, host.page_size);
    return differs;
}

static struct mapping *region_at(uint64_t address)
{
    for (size_t i = 0; i < host.regions.count; i++)
        if (host.regions.items[i].start <= address && address < host.regions.items[i].end)
            return &host.regions.items[i];
    return NULL;
}

/** Keeps the regions that `map` has too. One whose contents may be another's loses its `bytes`. */
static void drop_stale_regions(const struct memory_map *map)
{
    size_t kept = 0;
    for (size_t i = 0; i < host.regions.count; i++) {
        struct mapping region = host.regions.items[i];
        const struct mapping *now = memory_find(map, region.start);
        if (!now || now->start != region.start || now->end != region.end ||
            now->access != region.access) {
            munmap(at(region.start), region.end - region.start);
            continue;
        }
        if (!host.is_current || region.bytes != now->bytes)
            region.bytes = NULL;
        host.regions.items[kept++] = region;
    }
    host.regions.count = kept;
}

static void fill_region(const struct mapping *mapping, bool is_new)
{
    size_t size = mapping->end - mapping->start;
    struct mapping writable = *mapping;
    writable.access |= ACCESS_WRITE;
    bool is_read_only = writable.access != mapping->access;
    if (is_read_only)
        mprotect(at(mapping->start), size, protection_of(&writable));
    if (!is_new || size < LARGE_MAPPING ||
        !copy_mapping(at(mapping->start), mapping->bytes, size)) {
        for (uint64_t page = mapping->start; page < mapping->end; page += host.page_size)
            refresh_page(&writable, page);
    }
    if (is_read_only)
        mprotect(at(mapping->start), size, protection_of(mapping));
}

static bool add_region(const struct mapping *mapping, struct error *error)
{
    struct mapping *region = region_at(mapping->start);
    if (region && region->bytes)
        return true;
    struct span span = {mapping->start, mapping->end - mapping->start};
    if (spans_meet(span, host.spare))
        host_map_drop_spare_stack();
    if (!region && !map_at(span.start, span.size, protection_of(mapping)))
        return FAIL_UNSUPPORTED(error, (struct place){0},
                                "the unwinder asks for mapped memory, but this host cannot map the "
                                "guest's 0x%lx-0x%lx: %s",
                                mapping->start, mapping->end, strerror(errno));
    fill_region(mapping, !region);
    *(region ? region : VECTOR_ADD(&host.regions)) = *mapping;
    return true;
}

static bool follow_map(const struct memory_map *map, struct error *error)
{
    map_deinit(&host.by_page);
    drop_stale_regions(map);
    for (size_t i = 0; i < map->count; i++)
        if ((map->mappings[i].access & ACCESS_READ) && !add_region(&map->mappings[i], error))
            return false;
    host.map_serial = map->serial;
    return true;
}

/** The region whose `bytes` hold this word. Most are of registers or the chain, and have none. */
static const struct mapping *region_holding(const void *word)
{
    static const struct mapping none;
    uint64_t page = (uintptr_t)word / SMALLEST_PAGE;
    const struct mapping *found = map_get(&host.by_page, page);
    if (found)
        return found == &none ? NULL : found;
    for (size_t i = 0; i < host.regions.count; i++) {
        const struct mapping *region = &host.regions.items[i];
        if ((uintptr_t)word - (uintptr_t)region->bytes < region->end - region->start)
            found = region;
    }
    map_put(&host.by_page, page, (void *)(found ? found : &none));
    return found;
}

static void follow_changes(const struct change *changes, size_t count)
{
    for (const struct change *change = changes; change < changes + count; change++) {
        const struct mapping *region = region_holding(change->word);
        if (region)
            store(region, region->start + (uint64_t)((uint8_t *)change->word - region->bytes),
                  change->word, sizeof change->other);
    }
}

void host_map_forget(void)
{
    host.is_current = false;
}

bool host_map_show(const struct snapshot *snapshot, struct error *error)
{
    const struct change *changes = NULL;
    size_t count = 0;
    host.page_size = snapshot->arch->page_size;
    host.is_current =
        host.is_current && snapshot_changes_since(snapshot, host.moment, &changes, &count);
    host.is_current = (host.is_current && snapshot->map->serial == host.map_serial) ||
                      follow_map(snapshot->map, error);
    if (host.is_current && count > 0)
        follow_changes(changes, count);
    host.moment = snapshot->moment;
    return host.is_current;
}

static void show_words(const struct snapshot *snapshot, const struct damage *damage, bool altered)
{
    for (const struct patch *patch = damage->words; patch < damage->words + damage->word_count;
         patch++) {
        uint8_t word[sizeof patch->value];
        store_word(word, sizeof word, snapshot->arch->big_endian, patch->value);
        for (uint64_t i = 0, address = patch->place; i < sizeof word; i++, address++) {
            const struct mapping *region = region_at(address);
            if (region)
                store(region, address, altered ? &word[i] : &region->bytes[address - region->start],
                      1);
        }
    }
}

static void protect(const struct mapping *region, struct span span, int protection)
{
    uint64_t start = span.start > region->start ? span.start : region->start;
    uint64_t end = span.start + span.size < region->end ? span.start + span.size : region->end;
    if (start < end)
        mprotect(at(start), end - start, protection);
}

static void hide_pages(const struct damage *damage, bool hidden)
{
    for (size_t i = 0; i < host.regions.count; i++) {
        const struct mapping *region = &host.regions.items[i];
        int protection = hidden ? PROT_NONE : protection_of(region);
        uint64_t copy_end = damage->copy.start + damage->copy.size;
        for (size_t n = 0; n < damage->unreadable_count; n++)
            protect(region, damage->unreadable[n], protection);
        if (damage->is_cut && (!region->module || region->module->is_anonymous)) {
            protect(region, (struct span){0, damage->copy.start}, protection);
            protect(region, (struct span){copy_end, UINT64_MAX - copy_end}, protection);
        }
    }
}

void host_map_damage(const struct snapshot *snapshot, const struct damage *damage)
{
    show_words(snapshot, damage, true);
    hide_pages(damage, true);
}

void host_map_repair(const struct snapshot *snapshot, const struct damage *damage)
{
    hide_pages(damage, false);
    show_words(snapshot, damage, false);
}

void host_map_tidy(struct span used)
{
    uint64_t last = used.start + used.size - 1;
    const struct mapping *region = region_at(last);
    bool goes_on = region != NULL;
    for (uint64_t page = last & -host.page_size; goes_on; page -= host.page_size)
        goes_on = (refresh_page(region, page) || page > used.start) && page > region->start;
}

struct span host_map_spare_stack(const struct memory_map *map, uint64_t address)
{
    // A page on either side stays unmapped, as a guard.
    uint64_t page_size = (uint64_t)getpagesize();
    uint64_t room = SPARE_STACK_SIZE + 2 * page_size;
    uint64_t end = address & -page_size;
    for (size_t i = map->count; i-- > 0 && end > room;)
        if (map->mappings[i].start < end && end - room < map->mappings[i].end)
            end = map->mappings[i].start;
    struct span wanted = {end - room + page_size, SPARE_STACK_SIZE};
    if (wanted.start != host.spare.start) {
        host_map_drop_spare_stack();
        if (end > room && map_at(wanted.start, wanted.size, PROT_READ | PROT_WRITE))
            host.spare = wanted;
    }
    return host.spare;
}
