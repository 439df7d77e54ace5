#include "harness/scenario/expectations.h"

#include "emulated/synth/runtime.h"
#include "harness/scenario/word.h"
#include "support/alloc.h"
#include "support/suggest.h"

#include <stdlib.h>
#include <string.h>

/** The sorted symbols of a synthesised program. Empty for a linked one, which is not loaded yet. */
struct symbols {
    const char **names;
    size_t count;
    /** The builder may add ranges and stubs that are named after a function: f.cold, f@plt. */
    bool has_parts;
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
    size_t count = program->function_count;
    static const char *const added[] = {START_NAME, TRAMPOLINE_NAME, PLT_NAME, RESOLVER_NAME};
    const char **names = arena_allocate(reader->arena, count + COUNT_OF(added), sizeof *names);
    bool has_parts = false;
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        names[i] = function->name.text;
        has_parts |= function->assembly.count || has_distant_parts(function) ||
                     function->code_shape.neighbours;
    }
    for (size_t i = 0; i < COUNT_OF(added); i++)
        names[count++] = added[i];
    qsort(names, count, sizeof *names, compare_names);
    return (struct symbols){names, count, has_parts};
}

static bool check_symbol(struct reader *reader, struct symbols symbols, struct name name)
{
    const char *function = symbols.has_parts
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

const struct key expect_keys[] = {
    {"frames", KEY_NAME, LIST_FIELD(struct scenario, frames, frame_count),
     "The frames, innermost first. The truth and the unwinder must both match them at every stop "
     "that the scenario names or, if it names none, at some stop.",
     .form = FORM_NONEMPTY_LIST, .read = read_frames},
    {0},
};

bool read_expect(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    if (value->kind == NODE_MAPPING && value->count)
        return read_keys(reader, value, expect_keys, scenario);
    if (value->kind != NODE_SCALAR)
        return refuse_type(reader, value, "a level or {frames: [...]}");
    unsigned index = 0;
    bool ok = read_keyword(reader, value, level_names, &index);
    scenario->level = index;
    return ok;
}

void write_expect(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    if (scenario->frame_count > 0) {
        emit_text(emitter, key);
        write_keys(emitter, STYLE_FLOW, expect_keys, scenario);
    } else if (scenario->level != edits_default_level(scenario->edits, scenario->edit_count)) {
        emit_entry(emitter, key, level_names[scenario->level]);
    }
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
    struct known *known = &((struct known_entry *)target)->known;
    const char *distance =
        distance_text(reader, trimmed_copy(reader->arena, value->text, strlen(value->text)));
    if (!distance)
        return read_field(reader, value, key_named(known_keys, reader->key), target);
    known->diagnosis = DIAGNOSIS_PC_OFF;
    const char *problem = number_parse(distance, &known->distance);
    if (!problem && !known->distance)
        problem = "is no distance; write N for any";
    return !problem ||
           FAIL_AT(reader->error, value->place, "pc off by '%.80s' %s", distance, problem);
}

static void write_diagnosis(struct emitter *emitter, const char *key, const void *target)
{
    const struct known *known = &((const struct known_entry *)target)->known;
    emit_entry(emitter, key,
               known->distance ? diagnosis_text(known->diagnosis, known->distance).text
                               : diagnosis_names[known->diagnosis]);
}

#define AT(member) FIELD(struct known_entry, known.member)

const struct key known_keys[] = {
    {"in", KEY_NAME, LIST_FIELD(struct known_entry, functions, function_count),
     "The function whose step went wrong. A list stands for one entry for each. "
     "`'*'` allows the finding anywhere, and never requires it.",
     .form = FORM_NONEMPTY_LIST, .is_required = true,
     .refusal = "a known finding needs 'in', the function that it belongs to"},
    {"unwinder", KEY_NAME, LIST_FIELD(struct known_entry, known.unwinders, known.unwinder_count),
     "The unwinders that have it, by the names that they declare.",
     .fallback = "Required of the references, allowed of the others", .form = FORM_NONEMPTY_LIST},
    {"arch", KEY_ARCH, AT(arches), "The architectures that have it.", .fallback = "Any",
     .form = FORM_NONEMPTY_LIST},
    {"verdict", KEY_WORD, AT(verdict),
     "As in reports. `exact` is for a register lost at level `full`. A crash or a hang needs the "
     "entry's unwinder, verdict or diagnosis.",
     .fallback = "Any", .initial = VERDICT_COUNT, .words = verdict_names},
    {"diagnosis", KEY_WORD, AT(diagnosis),
     "As in reports. `pc off by 4` matches that distance, and `pc off by N` any.",
     .fallback = "Any", .initial = DIAGNOSIS_COUNT, .words = diagnosis_names,
     .pattern = "^pc off by ([1-9][0-9]*|0x[0-9A-Fa-f]+)$", .read = read_diagnosis,
     .write = write_diagnosis},
    {"blame", KEY_WORD, AT(blame), "As in reports.", .fallback = "Any", .initial = BLAME_COUNT,
     .words = blame_names},
    {"why", KEY_TEXT, AT(why), .help = "A sentence on the cause."},
    {0},
};

bool read_known_anywhere(struct reader *reader, const struct node *node, struct known *known)
{
    struct key keys[COUNT_OF(known_keys)];
    memcpy(keys, known_keys, sizeof known_keys);
    keys[key_named(keys, "in") - keys].is_required = false;
    struct known_entry entry = {.known.place = node->place};
    if (!read_keys(reader, node, keys, &entry))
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
    entry->known = (struct known){.place = node->place};
    return read_keys(reader, node, keys, entry);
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
            entry.known.function = entry.functions[j].text;
            ok = known_is_anywhere(&entry.known) ||
                 check_symbol(reader, symbols, entry.functions[j]);
            *VECTOR_ADD(&entries) = entry.known;
        }
    }
    scenario->known =
        arena_copy(reader->arena, entries.items, entries.count * sizeof *entries.items);
    scenario->known_count = entries.count;
    free(entries.items);
    return ok;
}

void write_known(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    if (scenario->known_count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, scenario->known_count, STYLE_BLOCK);
    for (size_t i = 0; i < scenario->known_count; i++) {
        const struct known *known = &scenario->known[i];
        struct known_entry entry = {*known, &(struct name){.text = known->function}, 1};
        write_keys(emitter, known->why ? STYLE_BLOCK : STYLE_FLOW, known_keys, &entry);
    }
    emit_several_end(emitter, scenario->known_count);
}
