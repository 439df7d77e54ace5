#include "harness/capture/stored_stop.h"

#include "harness/capture/stored_frames.h"
#include "harness/capture/stored_memory.h"
#include "harness/explain/kept.h"

#include <stdlib.h>

struct stored_stop {
    struct arena arena;
    struct stored_memory memory;
    struct snapshot snapshot;
    struct site site;
    struct step step;
    struct trace trace;
};

void add_update_command(struct text *text, const struct settings *settings, const char *core_path,
                        const char *scenario_path)
{
    text_add_shell_word(text, settings->command ? settings->command : "truestack");
    text_add(text, " import %s", core_path[0] == '-' ? "./" : "");
    text_add_shell_word(text, core_path);
    text_add(text, " --update --out ");
    text_add_shell_word(text, scenario_path);
}

static const char *remedy_for(struct arena *arena, const struct scenario *scenario,
                              const struct settings *settings)
{
    struct text text = {0};
    add_update_command(&text, settings, scenario->core->core_path, scenario->path);
    const char *remedy = arena_string(arena, text_string(&text));
    text_deinit(&text);
    return remedy;
}

/** Neighbours with the same vouchers are named together. */
static const char *provenance_of(struct arena *arena, const struct capture *capture)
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
    const char *provenance = arena_string(arena, text_string(&text));
    text_deinit(&last);
    text_deinit(&text);
    return provenance;
}

static const struct arch *with_signing_mask(struct arena *arena, const struct arch *usual,
                                            uint64_t mask)
{
    if (!mask)
        return usual;
    struct arch *arch = arena_copy(arena, usual, sizeof *arch);
    struct arch_cpu *cpu = arena_copy(arena, usual->cpu, sizeof *cpu);
    cpu->signing_mask = mask;
    arch->cpu = cpu;
    return arch;
}

static void make_trace(struct stored_stop *stored, const struct image *image)
{
    const struct core_thread *thread = &stored->memory.capture->thread;
    const struct memory_map *map = stored->memory.map;
    stored->snapshot = (struct snapshot){
        .arch = with_signing_mask(&stored->arena, image->arch, thread->signing_mask),
        .image = image,
        .pc = thread->pc,
        .npc = thread->npc,
        .visit = 1,
        .registers = &thread->registers,
        .map = map,
        .origin = {thread->pc, thread->pc},
    };
    // It is a stop whether or not there is code at its pc.
    stored->site = (struct site){.pc = thread->pc,
                                 .module = memory_module_at(map, thread->pc),
                                 .instruction.size = 1,
                                 .visits = 1};
    stored->step =
        (struct step){.site = &stored->site, .npc = thread->npc, .visit = 1, .is_stop = true};
    stored->trace = (struct trace){
        .steps = &stored->step, .count = 1, .stop_count = 1, .stored = &stored->snapshot};
}

bool stored_stop_create(struct stored_stop **result, const struct scenario *scenario,
                        struct code_index *code_index, const struct settings *settings,
                        struct error *error)
{
    const struct capture *capture = scenario->core;
    struct stored_stop *stored = *result = allocate(1, sizeof *stored);
    if (!stored_memory_init(&stored->memory, capture, code_index->image, error))
        return false;
    struct gaps *gaps = &stored->memory.gaps;
    gaps->open_depth = capture->end == END_ROOT ? 0 : CAPTURE_FRAME_LIMIT;
    gaps->provenance = provenance_of(&stored->arena, capture);
    gaps->remedy = remedy_for(&stored->arena, scenario, settings);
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

struct trace *stored_stop_trace(struct stored_stop *stored)
{
    return &stored->trace;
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
                   capture->frame_count - 1, stored->memory.gaps.remedy);
}

bool unwinder_walks_cores(const struct unwinder *unwinder, const struct arch *arch,
                          struct error *error)
{
    const struct place nowhere = {0};
    if (!unwinder_walks(unwinder, arch))
        return FAIL_UNSUPPORTED(error, nowhere, "it does not walk %s", arch->name);
    if (unwinder->declares.habits & TRUESTACK_MAPPED_MEMORY)
        return FAIL_UNSUPPORTED(
            error, nowhere,
            "it reads mapped memory, so nothing can tell which bytes of a core it needs");
    if (unwinder->declares.hides)
        return FAIL_UNSUPPORTED(error, nowhere,
                                "it hides frames by their kinds, which a core does not tell");
    return !unwinder->is_guest ||
           FAIL_UNSUPPORTED(error, nowhere, "it runs in the guest, and a core cannot be resumed");
}
