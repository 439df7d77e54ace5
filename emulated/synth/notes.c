#include "emulated/synth/notes.h"

#include "emulated/runtimes/runtime_builder.h"
#include "emulated/synth/synthesise.h"

/** A shape's tag has the shape's own number. */
enum tag {
    TAG_TAIL_CALL = SHAPE_COUNT,
    TAG_NORETURN_CALL,
    TAG_RECURSE,
    TAG_PROBES,
    TAG_SAVES,
    TAG_SIGN,
    TAG_ASM,
    TAG_BYTES,
    TAG_BODY_UNWIND_INFO,
    TAG_NO_UNWIND_INFO,
    TAG_BYTES_UNWIND_INFO,
    TAG_LIBRARY,
    TAG_ANONYMOUS,
    TAG_SEGMENT,
    TAG_STACK_SWITCH,
    TAG_SIGNAL,
    TAG_DAMAGE,
    TAG_LIVE_WINDOWS,
    TAG_FRAME_REGISTER,
    TAG_CHAINED,
    TAG_MACHINE_FRAME,
    TAG_UNWIND_VERSION_2,
    TAG_NO_PADDING,
    TAG_REGISTERED,
    TAG_COUNT,
};

const char *const function_tags[TAG_COUNT + 1] = {
    [SHAPE_FP] = "fp",
    [SHAPE_SP] = "sp",
    [SHAPE_LEAF] = "leaf",
    [SHAPE_ALLOCA] = "alloca",
    [SHAPE_REALIGN] = "realign",
    [SHAPE_SCALABLE] = "scalable",
    [SHAPE_WIN64] = "win64",
    [TAG_TAIL_CALL] = "tail_call",
    [TAG_NORETURN_CALL] = "noreturn_call",
    [TAG_RECURSE] = "recurse",
    [TAG_PROBES] = "probes",
    [TAG_SAVES] = "saves",
    [TAG_SIGN] = "sign",
    [TAG_ASM] = "asm",
    [TAG_BYTES] = "bytes",
    [TAG_BODY_UNWIND_INFO] = "body_unwind_info",
    [TAG_NO_UNWIND_INFO] = "no_unwind_info",
    [TAG_BYTES_UNWIND_INFO] = "bytes_unwind_info",
    [TAG_LIBRARY] = "library",
    [TAG_ANONYMOUS] = "anonymous",
    [TAG_SEGMENT] = "segment",
    [TAG_STACK_SWITCH] = "stack_switch",
    [TAG_SIGNAL] = "signal",
    [TAG_DAMAGE] = "damage",
    [TAG_LIVE_WINDOWS] = "live_windows",
    [TAG_FRAME_REGISTER] = "frame_register",
    [TAG_CHAINED] = "chained",
    [TAG_MACHINE_FRAME] = "machine_frame",
    [TAG_UNWIND_VERSION_2] = "unwind_version_2",
    [TAG_NO_PADDING] = "no_padding",
    [TAG_REGISTERED] = "registered",
};

static void tag_function(bool *applies, const struct frame *frame)
{
    const struct function *function = frame->function;
    applies[function->shape] = !is_hand_written(function) && !function->managed;
    applies[TAG_TAIL_CALL] = frame->ending == ENDING_TAIL_CALL;
    applies[TAG_NORETURN_CALL] = frame->ending == ENDING_NORETURN_CALL;
    applies[TAG_RECURSE] = function->recurse > 0;
    applies[TAG_PROBES] =
        frame->save_depth >= PROBE_INTERVAL || frame->depth - frame->save_depth >= PROBE_INTERVAL;
    applies[TAG_SAVES] = frame->save_count > 0;
    applies[TAG_SIGN] = function->sign != SIGN_NONE;
    applies[TAG_ASM] = function->assembly.count > 0;
    applies[TAG_BYTES] = function->machine_code.count > 0;
    applies[TAG_BODY_UNWIND_INFO] = function->unwind_info == UNWIND_INFO_BODY;
    applies[TAG_NO_UNWIND_INFO] |= function->unwind_info == UNWIND_INFO_NONE;
    applies[TAG_BYTES_UNWIND_INFO] = function->unwind_info == UNWIND_INFO_BYTES;
    applies[TAG_SEGMENT] = function->segment > 0;
    applies[TAG_STACK_SWITCH] = function->stack.text != NULL;
    applies[TAG_FRAME_REGISTER] = frame->frame_register;
    applies[TAG_CHAINED] = function->windows.save_by == SAVE_BY_CHAIN;
    applies[TAG_MACHINE_FRAME] = function->windows.machine_frame != MACHINE_FRAME_NONE;
    applies[TAG_UNWIND_VERSION_2] = function->windows.is_version_2;
    applies[TAG_NO_PADDING] = function->windows.lacks_padding;
}

static const char *const *list_tags(struct image *image, const struct unit *unit,
                                    const struct routine *routine)
{
    bool is_anonymous = image->modules[unit->index].is_anonymous;
    bool is_runtimes = builder_owns(unit->plan->builder, unit->index);
    bool is_registered = module_description(unit->plan->program, unit->index)->is_registered;
    bool applies[TAG_COUNT] = {
        [TAG_REGISTERED] = is_registered,
        [TAG_NO_UNWIND_INFO] = is_anonymous && !is_registered && !is_runtimes,
        [TAG_LIBRARY] = unit->index > 0 && !is_anonymous && !is_runtimes,
        [TAG_ANONYMOUS] = is_anonymous && !is_runtimes,
        [TAG_SIGNAL] = routine->is_trampoline,
    };
    if (routine->frame)
        tag_function(applies, routine->frame);
    applies[SHAPE_WIN64] = unit->elf.place.is_win64;

    const char *tags[TAG_COUNT + 3] = {NULL};
    size_t count = 0;
    const struct function *function = routine->frame ? routine->frame->function : NULL;
    if (function && function->managed)
        tags[count++] = function->managed->name;
    if (function && function->scope_count > 1)
        tags[count++] = INLINED_TAG;
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (applies[tag])
            tags[count++] = function_tags[tag];
    return arena_copy(&image->arena, tags, (count + 1) * sizeof tags[0]);
}

/** Hand-written code may wreck the frames of its callers, through no fault of their tables. */
static bool tables_are_right(const struct routine *routine)
{
    const struct frame *frame = routine->frame;
    return routine->fde != FDE_NONE && !routine->is_trampoline &&
           (!frame ||
            (frame->function->unwind_info == UNWIND_INFO_FULL &&
             !frame->function->windows.lacks_padding && !frame->reaches_hand_written_code));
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
                .tables_are_right = tables_are_right(routine),
                .source = routine->source,
            };
            image->has_source_notes |= routine->source != NULL;
        }
    }
}
