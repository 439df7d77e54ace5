#include "harness/scenario/capture.h"

#include "harness/scenario/capture_frames.h"
#include "harness/scenario/code.h"
#include "harness/scenario/keys.h"
#include "support/path.h"

#include <stdlib.h>

const char *const capture_end_names[] = {
    [END_ROOT] = "root", [END_UNKNOWN] = "unknown", [END_DISPUTED] = "disputed", NULL};

const char *const frame_evidence_names[] = {"tables", "frame pointer", "leaf", "unwinder", NULL};

const char *const access_names[] = {"---", "r--", "-w-", "rw-", "--x", "r-x", "-wx", "rwx", NULL};

struct target {
    struct capture *capture;
    const char *scenario_path;
};

static struct capture *capture_of(void *target)
{
    return ((struct target *)target)->capture;
}

static bool read_version(struct reader *reader, const struct node *value, void *target)
{
    (void)target;
    uint32_t version = 0;
    return read_number(reader, value, UINT32_MAX, &version) &&
           (version == CAPTURE_VERSION ||
            FAIL_AT(reader->error, value->place,
                    "this core was stored in version %u, but this truestack reads version %d",
                    version, CAPTURE_VERSION));
}

static bool read_core_path(struct reader *reader, const struct node *value, void *target)
{
    const char *path = NULL;
    bool ok = read_text(reader, value, &path);
    capture_of(target)->core_path =
        path_beside(reader->arena, ((struct target *)target)->scenario_path, path);
    return ok;
}

static bool read_thread(struct reader *reader, const struct node *value, void *target)
{
    return read_number(reader, value, UINT32_MAX, &capture_of(target)->thread_number);
}

static bool read_thread_registers(struct reader *reader, const struct node *value, void *target)
{
    return read_registers(reader, value, capture_of(target)->arch, &capture_of(target)->thread);
}

static bool read_zeroed_for(struct reader *reader, const struct node *value, void *target)
{
    struct list list;
    return read_nonempty_list(reader, value, &list) &&
           read_names(reader, list, &capture_of(target)->zeroed_for,
                      &capture_of(target)->zeroed_for_count);
}

static bool read_stand_ins(struct reader *reader, const struct node *value, void *target)
{
    return read_number(reader, value, CAPTURE_STAND_IN_LIMIT, &capture_of(target)->stand_in_count);
}

static bool read_frames(struct reader *reader, const struct node *value, void *target)
{
    return read_capture_frames(reader, value, capture_of(target));
}

static bool read_end(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, capture_end_names, &index);
    capture_of(target)->end = (enum capture_end)index;
    return ok;
}

static bool read_module_name(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct capture_module *)target)->name);
}

static bool read_module_file(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct capture_module *)target)->path);
}

static bool read_module_debug_file(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct capture_module *)target)->debug_path);
}

static bool read_module_bias(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &((struct capture_module *)target)->load_bias);
}

static bool read_module_id(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct capture_module *)target)->build_id);
}

static bool read_modules(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {
        {.name = "name", .read = read_module_name, .is_required = true},
        {.name = "file", .read = read_module_file, .is_required = true},
        {.name = "debug_file", .read = read_module_debug_file},
        {.name = "bias", .read = read_module_bias},
        {.name = "build_id", .read = read_module_id},
        {0},
    };
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    if (list.count > CAPTURE_MODULE_LIMIT)
        return FAIL_AT(reader->error, value->place, "more than %d modules", CAPTURE_MODULE_LIMIT);
    struct capture_module *modules = arena_allocate(reader->arena, list.count, sizeof *modules);
    capture_of(target)->modules = modules;
    capture_of(target)->module_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        if (!read_keys(reader, list.items[i], keys, &modules[i]))
            return false;
        const char *scenario_path = ((struct target *)target)->scenario_path;
        modules[i].path.text = path_beside(reader->arena, scenario_path, modules[i].path.text);
        if (modules[i].debug_path.text)
            modules[i].debug_path.text =
                path_beside(reader->arena, scenario_path, modules[i].debug_path.text);
    }
    return true;
}

static bool check_order(struct reader *reader, const struct node *node, uint64_t start,
                        uint64_t end, uint64_t *previous_end)
{
    bool is_in_order = *previous_end <= start && start < end;
    *previous_end = end;
    return is_in_order || FAIL_AT(reader->error, node->place,
                                  "ranges must be in order of address, apart, and not empty");
}

static bool read_mapping_start(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &((struct capture_mapping *)target)->start);
}

static bool read_mapping_end(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &((struct capture_mapping *)target)->end);
}

static bool read_mapping_access(struct reader *reader, const struct node *value, void *target)
{
    return read_keyword(reader, value, access_names, &((struct capture_mapping *)target)->access);
}

static bool read_mappings(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {
        {.name = "start", .read = read_mapping_start, .is_required = true},
        {.name = "end", .read = read_mapping_end, .is_required = true},
        {.name = "access", .read = read_mapping_access, .is_required = true},
        {0},
    };
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    struct capture_mapping *mappings = arena_allocate(reader->arena, list.count, sizeof *mappings);
    capture_of(target)->mappings = mappings;
    capture_of(target)->mapping_count = list.count;
    uint64_t end = 0;
    for (size_t i = 0; i < list.count; i++)
        if (!read_keys(reader, list.items[i], keys, &mappings[i]) ||
            !check_order(reader, list.items[i], mappings[i].start, mappings[i].end, &end))
            return false;
    return true;
}

static bool read_run_start(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &((struct capture_run *)target)->start);
}

static bool read_run_bytes(struct reader *reader, const struct node *value, void *target)
{
    struct capture_run *run = target;
    struct variants hex;
    if (value->kind != NODE_SCALAR)
        return refuse_type(reader, value, "hex digits");
    if (!read_hex(reader, value, &hex))
        return false;
    run->bytes = (const uint8_t *)hex.items->text;
    run->end = run->start + hex.items->size;
    return true;
}

static bool read_memory(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {
        {.name = "at", .read = read_run_start, .is_required = true},
        {.name = "bytes", .read = read_run_bytes, .is_required = true},
        {0},
    };
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    struct capture_run *runs = arena_allocate(reader->arena, list.count, sizeof *runs);
    capture_of(target)->runs = runs;
    capture_of(target)->run_count = list.count;
    uint64_t end = 0;
    for (size_t i = 0; i < list.count; i++)
        if (!read_keys(reader, list.items[i], keys, &runs[i]) ||
            !check_order(reader, list.items[i], runs[i].start, runs[i].end, &end))
            return false;
    return true;
}

bool read_capture(struct reader *reader, const struct node *value, const char *scenario_path,
                  const struct arch *arch, struct capture *capture)
{
    static const struct key keys[] = {
        {.name = "version", .read = read_version, .is_required = true},
        {.name = "file", .read = read_core_path, .is_required = true},
        {.name = "thread", .read = read_thread, .is_required = true},
        {.name = "registers", .read = read_thread_registers, .is_required = true},
        {.name = "zeroed_for", .read = read_zeroed_for},
        {.name = "frames", .read = read_frames, .is_required = true},
        {.name = "end", .read = read_end, .is_required = true},
        {.name = "modules", .read = read_modules, .is_required = true},
        {.name = "mappings", .read = read_mappings, .is_required = true},
        {.name = "stand_ins", .read = read_stand_ins},
        {.name = "memory", .read = read_memory},
        {0},
    };
    *capture = (struct capture){.place = value->place, .arch = arch};
    // A newer version explains its unknown keys, so it is reported ahead of them.
    for (size_t i = 0; value->kind == NODE_MAPPING && i < value->count; i += 2)
        if (strcmp(value->items[i]->text, "version") == 0 &&
            !read_version(reader, value->items[i + 1], NULL))
            return false;
    return read_keys(reader, value, keys, &(struct target){capture, scenario_path});
}

static int holds_address(const void *key, const void *item)
{
    const struct capture_mapping *mapping = item;
    return (*(const uint64_t *)key >= mapping->end) - (*(const uint64_t *)key < mapping->start);
}

const struct capture_mapping *capture_mapping_at(const struct capture *capture, uint64_t address)
{
    return bsearch(&address, capture->mappings, capture->mapping_count, sizeof *capture->mappings,
                   holds_address);
}

bool capture_zeroes_for(const struct capture *capture, const char *unwinder)
{
    for (size_t i = 0; i < capture->zeroed_for_count; i++)
        if (strcmp(capture->zeroed_for[i].text, unwinder) == 0)
            return true;
    return false;
}
