#include "emulated/synth/synthesise.h"

#include "emulated/synth/elf_writer.h"

#define MODULE_NAME "program"

/** A shape's tag has the shape's own number. */
enum tag {
    TAG_TAIL_CALL = SHAPE_REALIGN + 1,
    TAG_NORETURN_CALL,
    TAG_RECURSE,
    TAG_PROBES,
    TAG_SAVES,
    TAG_BODY_UNWIND_INFO,
    TAG_NO_UNWIND_INFO,
    TAG_SIGNAL,
    TAG_DAMAGE,
    TAG_COUNT,
};

const char *const function_tags[TAG_COUNT + 1] = {
    [SHAPE_FP] = "fp",
    [SHAPE_SP] = "sp",
    [SHAPE_LEAF] = "leaf",
    [SHAPE_ALLOCA] = "alloca",
    [SHAPE_REALIGN] = "realign",
    [TAG_TAIL_CALL] = "tail_call",
    [TAG_NORETURN_CALL] = "noreturn_call",
    [TAG_RECURSE] = "recurse",
    [TAG_PROBES] = "probes",
    [TAG_SAVES] = "saves",
    [TAG_BODY_UNWIND_INFO] = "body_unwind_info",
    [TAG_NO_UNWIND_INFO] = "no_unwind_info",
    [TAG_SIGNAL] = "signal",
    [TAG_DAMAGE] = "damage",
};

static const char *const *list_tags(const struct frame *frame, struct arena *arena)
{
    const struct function *function = frame->function;
    bool applies[TAG_COUNT] = {
        [TAG_TAIL_CALL] = frame->ending == ENDING_TAIL_CALL,
        [TAG_NORETURN_CALL] = frame->ending == ENDING_NORETURN_CALL,
        [TAG_RECURSE] = function->recurse > 0,
        [TAG_PROBES] = frame->save_depth >= PROBE_INTERVAL ||
                       frame->depth - frame->save_depth >= PROBE_INTERVAL,
        [TAG_SAVES] = frame->save_count > 0,
        [TAG_BODY_UNWIND_INFO] = function->unwind_info == UNWIND_INFO_BODY,
        [TAG_NO_UNWIND_INFO] = function->unwind_info == UNWIND_INFO_NONE,
    };
    applies[function->shape] = true;

    const char *tags[TAG_COUNT + 1] = {NULL};
    size_t count = 0;
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (applies[tag])
            tags[count++] = function_tags[tag];
    return arena_copy(arena, tags, (count + 1) * sizeof tags[0]);
}

static size_t routine_count(const struct program *program)
{
    return 1 + program->function_count + (program->trampoline != NULL);
}

/** `routines` has `_start` first, then the program's functions, then any trampoline. */
static void add_notes(struct image *image, const struct plan *plan, const struct routine *routines,
                      uint64_t text)
{
    static const char *const no_tags[] = {NULL};
    static const char *const signal_tags[] = {"signal", NULL};
    size_t count = routine_count(plan->program);
    struct function_note *notes = arena_allocate(&image->arena, count, sizeof *notes);
    for (size_t i = 0; i < count; i++) {
        const struct frame *frame = i && !routines[i].trampoline ? &plan->frames[i - 1] : NULL;
        notes[i] = (struct function_note){
            .name = arena_string(&image->arena, routines[i].name),
            .start = text + routines[i].start,
            .end = text + routines[i].end,
            .body_start = text + routines[i].body_start,
            .body_end = text + routines[i].body_end,
            .tags = frame ? list_tags(frame, &image->arena) : no_tags,
            .tables_are_right = !frame || frame->function->unwind_info == UNWIND_INFO_FULL,
        };
        if (routines[i].trampoline) {
            notes[i].tags = signal_tags;
            notes[i].tables_are_right = false;
        }
    }
    image->notes = notes;
    image->note_count = count;
}

static bool emit_program(struct code *code, const struct plan *plan, struct routine *routines,
                         struct error *error)
{
    routines[0] = emit_start(code);
    for (size_t i = 0; i < plan->program->function_count; i++) {
        routines[i + 1] = emit_function(code, plan, i);
        if (code->text.size > CODE_SIZE_LIMIT)
            return FAIL_AT(error, plan->program->functions[i].name.place,
                           "the program's code passes the limit of %d MiB", CODE_SIZE_LIMIT >> 20);
    }
    if (plan->program->trampoline)
        routines[plan->program->function_count + 1] =
            emit_trampoline(code, plan->program->trampoline);
    code_link(code);
    return true;
}

static bool add_module(struct image *image, const struct plan *plan, const struct code *code,
                       const struct routine *routines, struct error *error)
{
    struct bytes file = {0};
    uint64_t text =
        elf_write(&file, image->layout.module_base, code, routines, routine_count(plan->program));
    add_notes(image, plan, routines, text);
    image->modules = arena_allocate(&image->arena, 1, sizeof *image->modules);
    image->module_count = 1;
    bool ok = module_read_elf(image->modules, &image->arena, MODULE_NAME,
                              arena_copy(&image->arena, file.data, file.size), file.size, 0, error);
    if (!ok)
        error->kind = ERROR_HARNESS;
    bytes_deinit(&file);
    return ok;
}

bool synthesise(const struct program *program, const struct arch *arch, const struct layout *layout,
                struct image *image, struct error *error)
{
    *image = (struct image){.arch = arch, .layout = *layout};
    struct arena scratch = {0};
    struct routine *routines = arena_allocate(&scratch, routine_count(program), sizeof *routines);
    struct code code;
    code_init(&code, arch, program->function_count);

    struct plan plan;
    bool ok = plan_build(&plan, program, arch, &scratch, error) &&
              emit_program(&code, &plan, routines, error) &&
              add_module(image, &plan, &code, routines, error);
    if (program->stack_size)
        image->layout.stack_size = program->stack_size;
    else if (ok && plan.stack_size > layout->stack_size)
        image->layout.stack_size = round_up(plan.stack_size, arch->page_size);

    code_deinit(&code);
    arena_deinit(&scratch);
    return ok;
}
