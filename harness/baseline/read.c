#include "harness/baseline/baseline.h"

#include "harness/baseline/identity.h"
#include "harness/result/offsets.h"
#include "harness/scenario/word.h"
#include "support/file.h"
#include "support/random.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct baseline_entry *entry_of(void *target)
{
    return target;
}

static bool read_trimmed(struct reader *reader, const struct node *value, const char **text)
{
    struct name name;
    bool ok = read_name(reader, value, &name);
    *text = name.text;
    return ok;
}

static bool read_scenario(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &entry_of(target)->scenario);
}

static bool read_code(struct reader *reader, const struct node *value, void *target)
{
    return read_trimmed(reader, value, &entry_of(target)->code);
}

static bool read_options(struct reader *reader, const struct node *value, void *target)
{
    struct baseline_entry *entry = target;
    return read_trimmed(reader, value, &entry->options) &&
           (begins_as_options_do(entry->options) ||
            FAIL_AT(reader->error, value->place,
                    "no run has these options; write them as --update-baseline does, such as "
                    "'--stop calls'"));
}

static bool read_link(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &entry_of(target)->link);
}

static bool read_pcs(struct reader *reader, const struct node *value, void *target)
{
    struct baseline_entry *entry = target;
    entry->pcs_node = value;
    return read_number(reader, value, UINT32_MAX, &entry->pcs) &&
           (entry->pcs > 0 || FAIL_AT(reader->error, value->place,
                                      "'pcs' cannot be 0; to allow no failure, remove the entry"));
}

static bool read_offsets(struct reader *reader, const struct node *value, void *target)
{
    struct baseline_entry *entry = target;
    entry->offsets_node = value;
    return read_trimmed(reader, value, &entry->offsets) &&
           (offsets_are_valid(entry->offsets) ||
            FAIL_AT(reader->error, value->place,
                    "'at' is a hash and then offsets, in hex; write '" UNKNOWN_OFFSETS
                    "', and --update-baseline fills it in"));
}

static bool read_registers(struct reader *reader, const struct node *value, void *target)
{
    entry_of(target)->registers_node = value;
    return read_trimmed(reader, value, &entry_of(target)->registers);
}

static bool read_fixed(struct reader *reader, const struct node *value, void *target)
{
    static const char *const words[] = {"false", "true", "no", "yes", NULL};
    unsigned index = 0;
    bool ok = read_keyword(reader, value, words, &index);
    entry_of(target)->is_fixed = index % 2;
    return ok;
}

static bool read_entry(struct reader *reader, const struct node *node, struct baseline_entry *entry)
{
    static const struct key keys[] = {
        {.name = "scenario", .read = read_scenario},
        {.name = "code", .read = read_code},
        {.name = "options", .read = read_options},
        {.name = "pcs", .read = read_pcs},
        {.name = "at", .read = read_offsets, .excludes = "fixed"},
        {.name = "registers", .read = read_registers, .excludes = "fixed"},
        {.name = "fixed", .read = read_fixed, .excludes = "pcs"},
        {.name = "link", .read = read_link},
        {0},
    };
    entry->options = "";
    return read_known_entry(reader, node, keys, &entry->common) &&
           (entry->scenario || FAIL_AT(reader->error, node->place,
                                       "an entry needs 'scenario', the file that it belongs to"));
}

static bool read_entries(struct reader *reader, const struct node *value, void *target)
{
    struct baseline *baseline = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    baseline->list = value;
    baseline->entries = arena_allocate(reader->arena, list.count, sizeof *baseline->entries);
    for (; baseline->count < list.count; baseline->count++)
        if (!read_entry(reader, list.items[baseline->count], &baseline->entries[baseline->count]))
            return false;
    return true;
}

static bool read_judged(struct reader *reader, const struct node *value, void *target)
{
    struct baseline *baseline = target;
    return judged_read(&baseline->judged, reader, value, baseline->path);
}

static bool read_fuzzed(struct reader *reader, const struct node *value, void *target)
{
    return fuzzed_read(&((struct baseline *)target)->fuzzed, reader, value);
}

static bool read_format(struct reader *reader, const struct node *value, void *target)
{
    (void)target;
    uint32_t format = 0;
    return read_number(reader, value, UINT32_MAX, &format) &&
           (format == BASELINE_FORMAT ||
            FAIL_AT(reader->error, value->place,
                    "this baseline has format %u, but this truestack reads format %d%s", format,
                    BASELINE_FORMAT, format ? "; it needs a newer truestack" : ""));
}

static bool read_root(struct baseline *baseline, const struct node *root, struct error *error)
{
    static const struct key keys[] = {
        {.name = "format", .read = read_format},
        {.name = "known", .read = read_entries},
        {.name = "judged", .read = read_judged},
        {.name = "fuzzed", .read = read_fuzzed},
        {0},
    };
    struct reader reader = {&baseline->arena, error, "format"};
    if (root->kind != NODE_MAPPING)
        return FAIL_AT(error, root->place,
                       "a baseline is 'format: %d', and then its entries under 'known:'",
                       BASELINE_FORMAT);
    for (size_t i = 0; i < root->count; i += 2) {
        // A newer format explains its unknown keys, so it is reported ahead of them.
        if (keyword_equal(root->items[i]->text, "format") &&
            !read_format(&reader, root->items[i + 1], NULL))
            return false;
        if (keyword_equal(root->items[i]->text, "known"))
            baseline->list_key = root->items[i];
        if (keyword_equal(root->items[i]->text, "judged"))
            baseline->judged_key = root->items[i];
        if (keyword_equal(root->items[i]->text, "fuzzed"))
            baseline->fuzzed_key = root->items[i];
    }
    return read_keys(&reader, root, keys, baseline);
}

struct baseline_entry *baseline_first_entry(const struct baseline *baseline, const char *scenario)
{
    return map_get(&baseline->first_entries, mix_string(0, scenario));
}

size_t baseline_count_causes(const struct baseline *baseline, const char *unwinder)
{
    size_t count = 0;
    for (const struct baseline_entry *entry = baseline_first_entry(baseline, FUZZ_SCENARIO); entry;
         entry = entry->next) {
        const struct known *known = &entry->common.known;
        count += known->unwinder_count == 0;
        for (size_t i = 0; i < known->unwinder_count; i++)
            count += strcmp(known->unwinders[i].text, unwinder) == 0;
    }
    return count;
}

static void index_entries(struct baseline *baseline)
{
    const char *name = NULL;
    const char *identity = NULL;
    for (size_t i = baseline->count; i-- > 0;) {
        struct baseline_entry *entry = &baseline->entries[i];
        if (!name || strcmp(name, entry->scenario) != 0)
            identity = scenario_identity_in(&baseline->arena, baseline->path, entry->scenario);
        name = entry->scenario;
        entry->scenario = identity;
        entry->next = baseline_first_entry(baseline, identity);
        map_put(&baseline->first_entries, mix_string(0, identity), entry);
    }
}

static bool parse_text(struct baseline *baseline, struct error *error)
{
    const struct node *root = NULL;
    if (!node_parse_optional(&root, &baseline->arena, "baseline", baseline->path,
                             (const uint8_t *)baseline->text, baseline->size, error) ||
        (root && !read_root(baseline, root, error)))
        return false;
    index_entries(baseline);
    return true;
}

bool baseline_parse(struct baseline *baseline, const char *path, const char *text, size_t size,
                    struct error *error)
{
    *baseline = (struct baseline){.path = path, .size = size};
    baseline->text = arena_copy(&baseline->arena, text, size);
    return parse_text(baseline, error);
}

bool baseline_read(struct baseline *baseline, const char *path, bool may_be_absent,
                   struct error *error)
{
    *baseline = (struct baseline){.path = path, .text = ""};
    baseline->arena.is_not_inherited = true;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return may_be_absent || FAIL_AT(error, (struct place){.file = path},
                                        "there is no such baseline; --update-baseline makes one");
    uint8_t *bytes = NULL;
    if (!file_read(&baseline->arena, path, YAML_SIZE_LIMIT, &bytes, &baseline->size, error))
        return false;
    baseline->text = (const char *)bytes;
    return parse_text(baseline, error);
}

void baseline_deinit(struct baseline *baseline)
{
    map_deinit(&baseline->first_entries);
    map_deinit(&baseline->judged.by_case);
    free(baseline->fuzzed.all.items);
    arena_deinit(&baseline->arena);
}
