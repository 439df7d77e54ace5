#include "emulated/synth/notes.h"

#include "emulated/synth/dialect.h"
#include "emulated/synth/key.h"
#include "emulated/synth/runtime_builder.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/table_writer.h"
#include "emulated/synth/win64_dialect.h"
#include "support/alloc.h"

#include <assert.h>
#include <string.h>

enum {
    TAG_LIMIT = 256
};

/** Ends in NULL. */
struct tag_set {
    const char *items[TAG_LIMIT];
    size_t count;
};

static bool has_tag(const struct tag_set *set, const char *tag)
{
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->items[i], tag) == 0)
            return true;
    return false;
}

/** `tag` may be NULL. */
static void add_tag(struct tag_set *set, bool applies, const char *tag)
{
    assert(set->count + 1 < TAG_LIMIT);
    if (applies && tag && !has_tag(set, tag))
        set->items[set->count++] = tag;
}

static void add_dialect_tags(struct tag_set *set, uint64_t dialect)
{
    add_tag(set, dialect != 0, DIALECT_TAG);
    add_tag(set, dialect_is_rare(dialect), RARE_DIALECT_TAG);
    for (size_t word = 0; dialect && dialect_word(word); word++)
        add_tag(set, dialect >> word & 1, dialect_word(word));
}

static void add_win64_dialect_tags(struct tag_set *set, uint64_t dialect)
{
    add_tag(set, dialect != 0, DIALECT_TAG);
    add_tag(set, win64_dialect_is_rare(dialect), RARE_DIALECT_TAG);
    for (size_t word = 0; dialect && win64_dialect_word(word); word++)
        add_tag(set, dialect >> word & 1, win64_dialect_word(word));
}

static void add_table_tags(struct tag_set *set, uint64_t tables)
{
    for (const struct table_writer *const *writer = table_writers + 1; *writer; writer++) {
        uint64_t words = table_words_of(*writer, tables);
        add_tag(set, words & (*writer)->rare_words, RARE_DIALECT_TAG);
        for (; words; words &= words - 1)
            add_tag(set, true, (*writer)->words[__builtin_ctzll(words)]);
    }
}

/** The one format that describes it, if its module has several; else NULL. */
static const struct table_writer *only_format(const struct unit *unit,
                                              const struct routine *routine)
{
    const struct table_writer *only = NULL;
    for (const struct table_writer *const *writer = table_writers; *writer; writer++) {
        if (only && table_words_of(*writer, routine->tables))
            return NULL;
        only = table_words_of(*writer, routine->tables) ? *writer : only;
    }
    return unit->tables == DWARF_WORD ? NULL : only;
}

const char *const *function_tags(void)
{
    // Baselines of format 1 record these in this order. Other keys' tags follow by themselves.
    static const char *const first[] = {"tail_call",
                                        "noreturn_call",
                                        "recurse",
                                        "probes",
                                        "saves",
                                        "sign",
                                        "asm",
                                        "bytes",
                                        "body_unwind_info",
                                        "no_unwind_info",
                                        "bytes_unwind_info",
                                        "library",
                                        "anonymous",
                                        "segment",
                                        "stack_switch",
                                        "signal",
                                        "damage",
                                        "live_windows",
                                        "frame_register",
                                        "chained",
                                        "machine_frame",
                                        "unwind_version_2",
                                        "no_padding",
                                        "registered"};
    static struct tag_set all;
    if (all.count)
        return all.items;
    for (size_t i = 0; i < SHAPE_COUNT; i++)
        add_tag(&all, true, shape_names[i]);
    for (size_t i = 0; i < COUNT_OF(first); i++)
        add_tag(&all, true, first[i]);
    for (const struct key *key = function_keys; key->name; key++) {
        add_tag(&all, true, key->tag.any);
        for (size_t value = 0; value < key->tag.value_count; value++)
            add_tag(&all, true, key->tag.by_value[value]);
    }
    add_tag(&all, true, PLT_TAG);
    add_tag(&all, true, REGISTERED_DWARF_TAG);
    add_tag(&all, true, DEEP_STACK_TAG);
    add_dialect_tags(&all, UINT64_MAX);
    add_win64_dialect_tags(&all, UINT64_MAX);
    add_table_tags(&all, UINT64_MAX);
    for (const struct table_writer *const *writer = table_writers; *writer; writer++)
        add_tag(&all, true, (*writer)->only_tag);
    return all.items;
}

static void tag_function(struct tag_set *set, const struct frame *frame)
{
    const struct function *function = frame->function;
    add_tag(set, !is_hand_written(function) && !function->managed, shape_names[function->shape]);
    for (const struct key *key = function_keys; key->name; key++)
        add_tag(set, true, key_tag(key, function));
    add_tag(set, function->has_rare_tables, DIALECT_TAG);
    add_tag(set, function->has_rare_tables, RARE_DIALECT_TAG);
    // These follow from how the frame is laid out, whatever the keys say.
    add_tag(set,
            frame->save_depth >= PROBE_INTERVAL ||
                frame->depth - frame->save_depth >= PROBE_INTERVAL,
            "probes");
    add_tag(set, frame->save_count > 0, "saves");
    add_tag(set, function->recurse >= DEEP_RECURSION, DEEP_STACK_TAG);
    add_tag(set, frame->frame_register, "frame_register");
    add_win64_dialect_tags(set, frame->win64_dialect);
}

static const char *const *list_tags(struct image *image, const struct unit *unit,
                                    const struct routine *routine)
{
    bool is_anonymous = image->modules[unit->index].is_anonymous;
    bool is_runtimes = builder_owns(unit->plan->builder, unit->index);
    bool is_registered = module_description(unit->plan->program, unit->index)->is_registered;
    struct tag_set own = {0};
    add_tag(&own, is_registered, unit->elf.place.is_win64 ? "registered" : REGISTERED_DWARF_TAG);
    add_tag(&own, is_anonymous && !is_registered && !is_runtimes, "no_unwind_info");
    add_tag(&own, unit->index > 0 && !is_anonymous && !is_runtimes, "library");
    add_tag(&own, is_anonymous && !is_runtimes, "anonymous");
    add_tag(&own, true, routine->tag);
    add_tag(&own, routine->tag && !routine->tables, "no_unwind_info");
    add_tag(&own, routine->is_trampoline, "signal");
    add_tag(&own, unit->elf.place.is_win64, shape_names[SHAPE_WIN64]);
    add_dialect_tags(&own, routine->dialect);
    add_table_tags(&own, routine->tables);
    // Every chain ends in the root. That it has DWARF by default must not leave them all out.
    const struct table_writer *only = only_format(unit, routine);
    bool is_as_in_linux = routine->is_trampoline && !routine->given_rules;
    bool is_usual_root = only == &dwarf_writer && strcmp(routine->name, START_NAME) == 0;
    add_tag(&own, !is_usual_root && !is_as_in_linux, only ? only->only_tag : NULL);

    struct tag_set ordered = {0};
    if (routine->frame) {
        const struct function *function = routine->frame->function;
        tag_function(&own, routine->frame);
        add_tag(&ordered, true, function->managed ? function->managed->name : NULL);
        add_tag(&ordered, function->scope_count > 1, INLINED_TAG);
    }
    for (const char *const *tag = function_tags(); *tag; tag++)
        add_tag(&ordered, has_tag(&own, *tag), *tag);
    return arena_copy(&image->arena, ordered.items, (ordered.count + 1) * sizeof *ordered.items);
}

/** Hand-written code may wreck the frames of its callers, through no fault of their tables. */
static bool tables_are_right(const struct unit *unit, const struct routine *routine)
{
    const struct frame *frame = routine->frame;
    return routine->fde != FDE_NONE && !routine->is_trampoline && !only_format(unit, routine) &&
           (!frame || (frame->function->unwind_info == UNWIND_INFO_FULL &&
                       !frame->function->win64.lacks_padding && !frame->reaches_hand_written_code));
}

void notes_add(struct image *image, const struct unit *units)
{
    size_t count = 0;
    for (size_t i = 0; i < image->module_count; i++)
        count += units[i].routines.count;
    struct function_note *notes = arena_allocate(&image->arena, count, sizeof *notes);
    image->notes = notes;
    for (const struct unit *unit = units; unit < units + image->module_count; unit++) {
        for (size_t i = 0; i < unit->routines.count; i++) {
            const struct routine *routine = &unit->routines.items[i];
            // Each range of a split function has the function's name, so `f.body` is all of them.
            const char *name = routine->frame ? routine->frame->function->name.text : routine->name;
            notes[image->note_count++] = (struct function_note){
                .name = arena_string(&image->arena, name),
                .module = unit->index,
                .start = routine->start,
                .end = routine->end,
                .body_start = routine->body_start,
                .body_end = routine->body_end,
                .tags = list_tags(image, unit, routine),
                .tables_are_right = tables_are_right(unit, routine),
                .source = routine->source,
            };
            image->has_source_notes |= routine->source != NULL;
        }
    }
}
