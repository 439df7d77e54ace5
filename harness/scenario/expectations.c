#include "harness/scenario/expectations.h"

#include "emulated/runtimes/runtime.h"
#include "harness/scenario/word.h"
#include "support/alloc.h"
#include "support/suggest.h"

#include <stdlib.h>
#include <string.h>

/** The sorted symbols of a synthesised program. Empty for a linked one, which is not loaded yet. */
struct symbols {
    const char **names;
    size_t count;
    /** Assembling may add ranges and stubs that are named after a function: f.cold, f@plt. */
    bool has_asm;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/** Empty if a file has some of the functions, or a runtime adds its own. */
static struct symbols symbols_of(struct reader *reader, const struct scenario *scenario)
{
    const struct program *program = &scenario->program;
    if (!program->function_count || scenario->program_path.text || runtime_of_program(program))
        return (struct symbols){0};
    size_t count = program->function_count + 2;
    const char **names = arena_allocate(reader->arena, count, sizeof *names);
    bool has_asm = false;
    for (size_t i = 0; i < program->function_count; i++) {
        names[i] = program->functions[i].name.text;
        has_asm |= program->functions[i].assembly.count > 0;
    }
    names[count - 2] = START_NAME;
    names[count - 1] = TRAMPOLINE_NAME;
    qsort(names, count, sizeof *names, compare_names);
    return (struct symbols){names, count, has_asm};
}

static bool check_symbol(struct reader *reader, struct symbols symbols, struct name name)
{
    const char *function = symbols.has_asm
                               ? arena_copy(reader->arena, name.text, strcspn(name.text, ".@"))
                               : name.text;
    bool has_no_symbol = is_unnamed(name.text);
    if (!symbols.count || has_no_symbol ||
        bsearch(&function, symbols.names, symbols.count, sizeof *symbols.names, compare_names))
        return true;
    struct suggestion suggestion = {.typed = name.text};
    for (size_t i = 0; i < symbols.count; i++)
        suggestion_offer(&suggestion, symbols.names[i]);
    return FAIL_AT(reader->error, name.place, "there is no function '%.80s'%s", name.text,
                   suggestion_text(&suggestion));
}

static bool read_frames(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    struct list list;
    if (!read_nonempty_list(reader, value, &list) ||
        !read_names(reader, list, &scenario->frames, &scenario->frame_count))
        return false;
    struct symbols symbols = symbols_of(reader, scenario);
    for (size_t i = 0; i < scenario->frame_count; i++)
        if (!check_symbol(reader, symbols, scenario->frames[i]))
            return false;
    return true;
}

bool read_expect(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {{.name = "frames", .read = read_frames}, {0}};
    struct scenario *scenario = target;
    if (value->kind == NODE_MAPPING && value->count)
        return read_keys(reader, value, keys, scenario);
    if (value->kind != NODE_SCALAR)
        return refuse_type(reader, value, "a level or {frames: [...]}");
    unsigned index = 0;
    bool ok = read_keyword(reader, value, level_names, &index);
    scenario->level = index;
    return ok;
}

static struct known *known_of(void *target)
{
    return &((struct known_entry *)target)->known;
}

static bool read_in(struct reader *reader, const struct node *value, void *target)
{
    struct known_entry *entry = target;
    struct list list;
    return read_nonempty_list(reader, value, &list) &&
           read_names(reader, list, &entry->functions, &entry->function_count);
}

static bool read_unwinders(struct reader *reader, const struct node *value, void *target)
{
    struct known *known = known_of(target);
    struct list list;
    return read_nonempty_list(reader, value, &list) &&
           read_names(reader, list, &known->unwinders, &known->unwinder_count);
}

static bool read_known_arches(struct reader *reader, const struct node *value, void *target)
{
    return read_arches(reader, value, known_of(target)->arches);
}

static bool read_verdict(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, verdict_names, &index);
    known_of(target)->verdict = index;
    return ok;
}

static bool read_blame(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, blame_names, &index);
    known_of(target)->blame = index;
    return ok;
}

/** The "4" of "pc off by 4", or NULL if `text` is something else. */
static const char *distance_text(struct reader *reader, const char *text)
{
    static const char prefix[] = "pc off by ";
    size_t length = strlen(prefix);
    if (strlen(text) <= length || keyword_equal(text + length, "N") ||
        !keyword_equal(arena_copy(reader->arena, text, length), prefix))
        return NULL;
    return text + length;
}

static bool read_diagnosis(struct reader *reader, const struct node *value, void *target)
{
    struct known *known = known_of(target);
    const char *distance =
        distance_text(reader, trimmed_copy(reader->arena, value->text, strlen(value->text)));
    if (!distance) {
        unsigned index = 0;
        bool ok = read_keyword(reader, value, diagnosis_names, &index);
        known->diagnosis = index;
        return ok;
    }
    known->diagnosis = DIAGNOSIS_PC_OFF;
    const char *problem = number_parse(distance, &known->distance);
    if (!problem && !known->distance)
        problem = "is no distance; write N for any";
    return !problem ||
           FAIL_AT(reader->error, value->place, "pc off by '%.80s' %s", distance, problem);
}

static bool read_why(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &known_of(target)->why);
}

static const struct key known_keys[] = {
    {.name = "in", .read = read_in},
    {.name = "unwinder", .read = read_unwinders},
    {.name = "arch", .read = read_known_arches},
    {.name = "verdict", .read = read_verdict},
    {.name = "diagnosis", .read = read_diagnosis},
    {.name = "blame", .read = read_blame},
    {.name = "why", .read = read_why},
    {0},
};

static struct known any_finding(const struct node *node)
{
    return (struct known){.place = node->place,
                          .verdict = VERDICT_COUNT,
                          .diagnosis = DIAGNOSIS_COUNT,
                          .blame = BLAME_COUNT};
}

bool read_known_anywhere(struct reader *reader, const struct node *node, struct known *known)
{
    struct known_entry entry = {.known = any_finding(node)};
    if (!read_keys(reader, node, known_keys, &entry))
        return false;
    *known = entry.known;
    return (entry.function_count == 0 && known->unwinder_count > 0 &&
            known->diagnosis != DIAGNOSIS_COUNT) ||
           FAIL_AT(
               reader->error, node->place,
               "an entry for a whole suite needs 'unwinder' and 'diagnosis', and takes no 'in'");
}

bool read_known_entry(struct reader *reader, const struct node *node, const struct key *more_keys,
                      struct known_entry *entry)
{
    struct key keys[KEY_LIMIT + 1] = {{0}};
    memcpy(keys, known_keys, sizeof known_keys);
    for (size_t i = 0; more_keys && more_keys[i].name; i++)
        keys[COUNT_OF(known_keys) - 1 + i] = more_keys[i];
    entry->known = any_finding(node);
    return read_keys(reader, node, keys, entry) &&
           (entry->function_count > 0 ||
            FAIL_AT(reader->error, node->place,
                    "a known finding needs 'in', the function that it belongs to"));
}

bool read_known(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    struct symbols symbols = symbols_of(reader, scenario);
    VECTOR(struct known) entries = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) {
        struct known_entry entry = {0};
        ok = read_known_entry(reader, list.items[i], NULL, &entry);
        for (size_t j = 0; ok && j < entry.function_count; j++) {
            ok = check_symbol(reader, symbols, entry.functions[j]);
            entry.known.function = entry.functions[j].text;
            *VECTOR_ADD(&entries) = entry.known;
        }
    }
    scenario->known =
        arena_copy(reader->arena, entries.items, entries.count * sizeof *entries.items);
    scenario->known_count = entries.count;
    free(entries.items);
    return ok;
}
