#include "harness/stored/stop.h"

#include "harness/stored/frames.h"

#include <stdlib.h>

void add_update_command(struct text *text, const char *command, const char *core_path,
                        const char *scenario_path)
{
    text_add_shell_word(text, command ? command : "truestack");
    text_add(text, " import %s", core_path[0] == '-' ? "./" : "");
    text_add_shell_word(text, core_path);
    text_add(text, " --update --out ");
    text_add_shell_word(text, scenario_path);
}

static const char *remedy_for(struct arena *arena, const struct scenario *scenario,
                              const char *command)
{
    struct text text = {0};
    add_update_command(&text, command, scenario->core->core_path, scenario->path);
    return arena_take_text(arena, &text);
}

static void add_names(struct text *text, const char *start, const struct name *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_add(text, "%s%s", i ? ", " : start, names[i].text);
}

void add_voucher(struct text *text, const struct capture_frame *frame)
{
    size_t start = text->length;
    if (frame->stated_by)
        text_add(text, "stated by %s", frame->stated_by);
    add_names(text, "agreed by ", frame->agreed_by, frame->agreed_count);
    if (frame->found_by == FOUND_BY_FRAME_POINTER || frame->found_by == FOUND_BY_LEAF ||
        (frame->found_by && text->length == start))
        text_add(text, "%sfound by %s", text->length > start ? "; " : "",
                 frame_evidence_names[frame->found_by - FOUND_BY_TABLES]);
    if (frame->found_by && !frame->sp)
        text_add(text, ", with no sp");
    if (frame->methods_by_count != frame->agreed_count)
        add_names(text, text->length > start ? "; methods by " : "methods by ", frame->methods_by,
                  frame->methods_by_count);
}

/** Neighbours with the same vouchers are named together. */
static const char *vouchers_of(struct arena *arena, const struct capture *capture)
{
    struct text text = {0};
    struct text last = {0};
    text_add(&text, "A core has no truth.");
    for (size_t i = 1; i < capture->frame_count; i++) {
        struct text voucher = {0};
        add_voucher(&voucher, &capture->frames[i]);
        if (strcmp(text_string(&voucher), text_string(&last)) != 0)
            text_add(&text, " From #%zu the frames are %s.", i, text_string(&voucher));
        text_deinit(&last);
        last = voucher;
    }
    if (capture->end != END_ROOT)
        text_add(&text, " Those past #%zu are %s, and not judged.", capture->frame_count - 1,
                 capture_end_names[capture->end]);
    if (capture->stand_in_count)
        text_add(&text,
                 " Words from 0x%lx up stand in for data that no walk needed; `import --update -u` "
                 "restores those that an unwinder needs.",
                 first_stand_in(capture->arch));
    text_deinit(&last);
    return arena_take_text(arena, &text);
}

static const struct arch *with_signing_mask(struct arena *arena, const struct arch *usual,
                                            uint64_t mask)
{
    if (!mask)
        return usual;
    struct arch *arch = arena_copy(arena, usual, sizeof *arch);
    arch->signing_mask = mask;
    return arch;
}

static enum register_fate register_fate(const struct provenance *provenance, uint32_t number,
                                        const char *unwinder)
{
    const struct capture *capture = ((const struct stored_stop *)provenance)->memory.capture;
    const struct arch_register *kind = &capture->arch->registers[number];
    bool is_kept = capture->thread.has_register[number];
    if (!is_kept && (kind->is_vector || !arch_register_varies(capture->arch, number)))
        return REGISTER_UNKNOWN;
    if (capture->watcher)
        capture->watcher->saw_register(capture->watcher, number);
    if (is_kept)
        return REGISTER_KEPT;
    return capture_zeroes_for(capture, unwinder) ? REGISTER_ZEROED : REGISTER_DROPPED;
}

static void seek(struct trace *trace, size_t index, struct snapshot *snapshot)
{
    (void)index;
    *snapshot =
        ((struct stored_stop *)((char *)trace - offsetof(struct stored_stop, trace)))->snapshot;
}

static void make_trace(struct stored_stop *stored, const struct image *image)
{
    static const struct stop_source source = {.seek = seek};
    const struct core_thread *thread = &stored->memory.capture->thread;
    const struct memory_map *map = stored->memory.map;
    stored->snapshot = (struct snapshot){
        .arch = with_signing_mask(&stored->arena, image->arch, thread->signing_mask),
        .image = image,
        .pc = thread->pc,
        .npc = thread->npc,
        .mode = (uint8_t)thread->mode,
        .visit = 1,
        .registers = &thread->registers,
        .map = map,
        .provenance = &stored->provenance,
        .origin = {thread->pc, thread->pc, NULL},
    };
    // It is a stop whether or not there is code at its pc.
    stored->site = (struct site){.pc = thread->pc,
                                 .module = memory_module_at(map, thread->pc),
                                 .mode = (uint8_t)thread->mode,
                                 .instruction.size = 1,
                                 .visits = 1};
    stored->step =
        (struct step){.site = &stored->site, .npc = thread->npc, .visit = 1, .is_stop = true};
    stored->trace =
        (struct trace){.source = &source, .steps = &stored->step, .count = 1, .stop_count = 1};
}

bool stored_stop_create(struct stored_stop **result, const struct scenario *scenario,
                        struct code_index *code_index, const char *command, struct error *error)
{
    const struct capture *capture = scenario->core;
    struct stored_stop *stored = *result = allocate(1, sizeof *stored);
    if (!stored_memory_init(&stored->memory, capture, code_index->image, error))
        return false;
    stored->provenance = (struct provenance){
        .register_fate = register_fate,
        .open_depth = capture->end == END_ROOT ? 0 : CAPTURE_FRAME_LIMIT,
        .frames = stated_frames(capture, &stored->arena),
        .vouchers = vouchers_of(&stored->arena, capture),
        .remedy = remedy_for(&stored->arena, scenario, command),
    };
    make_trace(stored, code_index->image);
    stored_frames_link(&stored->snapshot, capture, code_index, &stored->arena);
    return true;
}

void stored_stop_destroy(struct stored_stop *stored)
{
    if (!stored)
        return;
    stored_memory_deinit(&stored->memory);
    arena_deinit(&stored->arena);
    free(stored);
}

bool stored_stop_check_truth(const struct stored_stop *stored, enum level level,
                             struct error *error)
{
    const struct capture *capture = stored->memory.capture;
    bool is_empty = capture->end == END_UNKNOWN && capture->frame_count == 1;
    if (level == LEVEL_SAFE || (capture->end != END_DISPUTED && !is_empty))
        return true;
    return FAIL_AT(error, capture->place,
                   "%s past #%zu, so there is nothing to judge by. Write the frames in, or name an "
                   "unwinder that is right: %s --trust UNWINDER",
                   is_empty ? "no unwinder got" : "the unwinders disagree on the frames",
                   capture->frame_count - 1, stored->provenance.remedy);
}

bool stored_stop_tells_kinds(const struct stored_stop *stored, uint32_t hides, struct error *error)
{
    const struct capture *capture = stored->memory.capture;
    const struct place nowhere = {0};
    bool has_methods = false;
    for (size_t i = 0; i < capture->frame_count; i++) {
        const struct capture_frame *frame = &capture->frames[i];
        bool is_trampoline = i + 1 < capture->frame_count && frame[1].is_interrupted;
        has_methods |= frame->method_count > 0;
        if (!frame->method_count && !is_trampoline &&
            !memory_module_at(stored->memory.map, capture_code_address(capture, i)))
            return FAIL_UNSUPPORTED(error, nowhere,
                                    "it hides frames by their kinds, and nobody told that of #%zu; "
                                    "import the core with an unwinder that names its method",
                                    i);
    }
    return has_methods || !(hides & TRUESTACK_NATIVE) ||
           FAIL_UNSUPPORTED(error, nowhere, "it hides native frames, and there are no others");
}

bool unwinder_walks_cores(const struct unwinder *unwinder, const struct arch *arch,
                          struct error *error)
{
    const struct place nowhere = {0};
    if (!unwinder_walks(unwinder, arch))
        return FAIL_UNSUPPORTED(error, nowhere, "it does not walk %s", arch->name);
    return !unwinder->is_guest ||
           FAIL_UNSUPPORTED(error, nowhere, "it runs in the guest, and a core cannot be resumed");
}
