#include "harness/scenario/capture.h"

#include "harness/scenario/capture_frames.h"
#include "harness/scenario/code.h"
#include "harness/scenario/keys.h"

#include <stdlib.h>

const char *const capture_end_names[] = {
    [END_ROOT] = "root", [END_UNKNOWN] = "unknown", [END_DISPUTED] = "disputed", NULL};

enum {
    BYTES_PER_LINE = 32,
    BYTES_PER_GROUP = 8,
};

const char *const frame_evidence_names[] = {"tables", "frame pointer", "leaf", "unwinder", NULL};

const char *const access_names[] = {"---", "r--", "-w-", "rw-", "--x", "r-x", "-wx", "rwx", NULL};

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

static void write_version(struct emitter *emitter, const char *key, const void *target)
{
    (void)target;
    emit_decimal(emitter, key, CAPTURE_VERSION);
}

#define MODULE(member) FIELD(struct capture_module, member)

static const struct key module_keys[] = {
    {"name", KEY_TEXT, MODULE(name), "Its name in the process.", .is_required = true},
    {"file", KEY_NAME, MODULE(path), "Its file, from the scenario's folder.", .is_path = true,
     .is_required = true},
    {"debug_file", KEY_NAME, MODULE(debug_path), "The separate file that has its `.debug_frame`.",
     .is_path = true},
    {"bias", KEY_ADDRESS, MODULE(load_bias), .help = "Its load bias."},
    {"build_id", KEY_TEXT, MODULE(build_id), .help = "Its build id, in hex."},
    {0},
};

static bool read_modules(struct reader *reader, const struct node *value, void *target)
{
    struct capture *capture = target;
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    if (list.count > CAPTURE_MODULE_LIMIT)
        return FAIL_AT(reader->error, value->place, "more than %d modules", CAPTURE_MODULE_LIMIT);
    struct capture_module *modules = arena_allocate(reader->arena, list.count, sizeof *modules);
    capture->modules = modules;
    capture->module_count = list.count;
    for (size_t i = 0; i < list.count; i++)
        if (!read_keys(reader, list.items[i], module_keys, &modules[i]))
            return false;
    return true;
}

static void write_modules(struct emitter *emitter, const char *key, const void *target)
{
    const struct capture *capture = target;
    write_items(emitter, key, STYLE_BLOCK, module_keys, capture->modules, capture->module_count,
                sizeof *capture->modules);
}

static bool check_order(struct reader *reader, const struct node *node, uint64_t start,
                        uint64_t end, uint64_t *previous_end)
{
    bool is_in_order = *previous_end <= start && start < end;
    *previous_end = end;
    return is_in_order || FAIL_AT(reader->error, node->place,
                                  "ranges must be in order of address, apart, and not empty");
}

static const struct key mapping_keys[] = {
    {"start", KEY_ADDRESS, FIELD(struct capture_mapping, start), "Its first address.",
     .is_required = true},
    {"end", KEY_ADDRESS, FIELD(struct capture_mapping, end), "The address after its last.",
     .is_required = true},
    {"access", KEY_WORD, FIELD(struct capture_mapping, access), "Its permissions.",
     .words = access_names, .is_required = true},
    {0},
};

static bool read_mappings(struct reader *reader, const struct node *value, void *target)
{
    struct capture *capture = target;
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    struct capture_mapping *mappings = arena_allocate(reader->arena, list.count, sizeof *mappings);
    capture->mappings = mappings;
    capture->mapping_count = list.count;
    uint64_t end = 0;
    for (size_t i = 0; i < list.count; i++)
        if (!read_keys(reader, list.items[i], mapping_keys, &mappings[i]) ||
            !check_order(reader, list.items[i], mappings[i].start, mappings[i].end, &end))
            return false;
    return true;
}

static void write_mappings(struct emitter *emitter, const char *key, const void *target)
{
    const struct capture *capture = target;
    write_items(emitter, key, STYLE_BLOCK, mapping_keys, capture->mappings, capture->mapping_count,
                sizeof *capture->mappings);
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

static const struct key run_keys[] = {
    {"at", KEY_ADDRESS, FIELD(struct capture_run, start), "The address of the first byte.",
     .is_required = true},
    {"bytes",
     KEY_HEX,
     {0},
     "The bytes, in order of address.",
     .is_required = true,
     .after = "at",
     .read = read_run_bytes},
    {0},
};

static bool read_memory(struct reader *reader, const struct node *value, void *target)
{
    struct capture *capture = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    struct capture_run *runs = arena_allocate(reader->arena, list.count, sizeof *runs);
    capture->runs = runs;
    capture->run_count = list.count;
    uint64_t end = 0;
    for (size_t i = 0; i < list.count; i++)
        if (!read_keys(reader, list.items[i], run_keys, &runs[i]) ||
            !check_order(reader, list.items[i], runs[i].start, runs[i].end, &end))
            return false;
    return true;
}

static void write_run(struct emitter *emitter, const struct capture_run *run)
{
    for (uint64_t first = 0, size = run->end - run->start; first < size; first += BYTES_PER_LINE) {
        struct text hex = {0};
        for (uint64_t i = first; i < size && i < first + BYTES_PER_LINE; i++)
            text_add(&hex, "%s%02x", i > first && i % BYTES_PER_GROUP == 0 ? " " : "",
                     run->bytes ? run->bytes[i] : 0);
        emit_mapping(emitter, STYLE_FLOW);
        emit_hex(emitter, "at", run->start + first);
        emit_entry(emitter, "bytes", text_string(&hex));
        emit_mapping_end(emitter);
        text_deinit(&hex);
    }
}

static void write_memory(struct emitter *emitter, const char *key, const void *target)
{
    const struct capture *capture = target;
    emit_text(emitter, key);
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < capture->run_count; i++)
        write_run(emitter, &capture->runs[i]);
    emit_list_end(emitter);
}

#define AT(member) FIELD(struct capture, member)

const struct key capture_keys[] = {
    {"version",
     KEY_NUMBER,
     {0},
     "The version of this layout.",
     .least = CAPTURE_VERSION,
     .most = CAPTURE_VERSION,
     .is_required = true,
     .read = read_version,
     .write = write_version},
    {"file", KEY_TEXT, AT(core_path), "The core file that it came from, for `import --update`.",
     .is_path = true, .is_required = true},
    {"thread", KEY_NUMBER, AT(thread_number), "Which thread of that file it is, from 1.",
     .is_required = true},
    {"registers",
     KEY_ADDRESS,
     {0},
     "Those of frame 0, with `pc`, `npc`, `mode`, `thread_pointer`, and `signing_mask` unless it "
     "is that "
     "of 48-bit addresses.",
     .form = FORM_BY_NAME,
     .is_required = true,
     .read = read_capture_thread,
     .write = write_capture_thread},
    {"zeroed_for", KEY_NAME, LIST_FIELD(struct capture, zeroed_for, zeroed_for_count),
     "The unwinders that ask for dropped registers, and were seen to do the same with zeroes.",
     .form = FORM_NONEMPTY_LIST},
    {"frames",
     KEY_MAPPING,
     {0},
     "The expected frames, innermost first.",
     .form = FORM_NONEMPTY_LIST,
     .item_limit = CAPTURE_FRAME_LIMIT,
     .keys = capture_frame_keys,
     .is_required = true,
     .after = "registers",
     .read = read_capture_frames,
     .write = write_capture_frames},
    {"end", KEY_WORD, AT(end),
     "The last frame is the root, or what lies beyond it is not known, or the unwinders disagree "
     "on it.",
     .words = capture_end_names, .is_required = true},
    {"modules",
     KEY_MAPPING,
     {0},
     "The process's modules.",
     .form = FORM_NONEMPTY_LIST,
     .item_limit = CAPTURE_MODULE_LIMIT,
     .keys = module_keys,
     .is_required = true,
     .read = read_modules,
     .write = write_modules},
    {"mappings",
     KEY_MAPPING,
     {0},
     "Its mappings, in order of address.",
     .form = FORM_NONEMPTY_LIST,
     .keys = mapping_keys,
     .is_required = true,
     .read = read_mappings,
     .write = write_mappings},
    {"stand_ins", KEY_NUMBER, AT(stand_in_count),
     "How many numbers stand in for the process's data.", .most = CAPTURE_STAND_IN_LIMIT},
    {"memory",
     KEY_MAPPING,
     {0},
     "What was kept, in order of address. Other readable bytes, outside the modules' read-only "
     "segments, were dropped.",
     .form = FORM_LIST,
     .keys = run_keys,
     .read = read_memory,
     .write = write_memory},
    {0},
};

bool read_capture(struct reader *reader, const struct node *value, const struct arch *arch,
                  struct capture *capture)
{
    *capture = (struct capture){.place = value->place, .arch = arch};
    // A newer version explains its unknown keys, so it is reported ahead of them.
    for (size_t i = 0; value->kind == NODE_MAPPING && i < value->count; i += 2)
        if (strcmp(value->items[i]->text, "version") == 0 &&
            !read_version(reader, value->items[i + 1], NULL))
            return false;
    return read_keys(reader, value, capture_keys, capture);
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
