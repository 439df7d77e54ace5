#include "harness/capture/export.h"

#include "emulated/arch/core_notes.h"
#include "emulated/core/core_writer.h"
#include "harness/explain/listing.h"
#include "harness/host/stop.h"
#include "support/path.h"
#include "support/words.h"

#include <ctype.h>
#include <stdlib.h>

#define FIXED_FILES "program core " EXPORT_GDB_FILE " " EXPORT_FRAMES_FILE
#define FALLBACK_PREFIX "library"

enum {
    PROCESS_ID = 1000,
    NAME_LIMIT = 200,
};

void export_deinit(struct export *export)
{
    free(export->files.items);
    arena_deinit(&export->arena);
}

static void add_file(struct export *export, const char *name, const void *bytes, size_t size)
{
    *VECTOR_ADD(&export->files) =
        (struct exported_file){name, arena_copy(&export->arena, bytes, size), size, false};
}

/** The vDSO is no file. Tools find it in the core, through the auxiliary vector. */
static bool is_exported(const struct snapshot *snapshot, const struct module *module)
{
    return !module->is_anonymous && module != snapshot->image->vdso &&
           memory_module_at(snapshot->map, module->start) == module;
}

/** A module's own name is the user's text, which must be safe in a folder and in gdb's commands. */
static bool is_safe_name(const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    return *name && !strchr(".+-", *name) && !name[strspn(name, letters)] &&
           strlen(name) < NAME_LIMIT;
}

static bool is_reserved(const char *name)
{
    size_t length = strlen(FALLBACK_PREFIX);
    return words_include(FIXED_FILES, name) ||
           (strncmp(name, FALLBACK_PREFIX, length) == 0 && isdigit((unsigned char)name[length]));
}

static bool is_the_input(struct export *export, const char *name)
{
    return export->input &&
           is_same_file(arena_format(&export->arena, "%s/%s", export->folder, name), export->input);
}

/** Unwinders know some libraries by name, such as libjvm.so, so each keeps its own if it can. */
static const char *file_name(struct export *export, const struct snapshot *snapshot, size_t module)
{
    const struct image *image = snapshot->image;
    if (module == 0)
        return "program";
    const char *name = basename(image->modules[module].name);
    bool is_free = is_safe_name(name) && !is_reserved(name) && !is_the_input(export, name);
    for (size_t i = 1; is_free && i < module; i++)
        is_free = strcmp(name, basename(image->modules[i].name)) != 0 ||
                  !is_exported(snapshot, &image->modules[i]);
    return is_free ? name : arena_format(&export->arena, FALLBACK_PREFIX "%zu.so", module);
}

static void add_module(struct export *export, struct core_file *core, const struct module *module,
                       const char *name)
{
    uint64_t page_size = core->arch->page_size;
    *VECTOR_ADD(&export->files) =
        (struct exported_file){name, module->file, module->file_size, true};
    for (const struct segment *segment = module->segments;
         segment < module->segments + module->segment_count; segment++)
        if (segment->file_size)
            *VECTOR_ADD(&core->files) =
                (struct mapped_file){segment->address & -page_size,
                                     round_up(segment->address + segment->file_size, page_size),
                                     segment->file_offset & -page_size, name};
}

static void add_thread(struct core_file *core, const struct stop *stop)
{
    const struct snapshot *snapshot = &stop->snapshot;
    struct core_thread *thread = VECTOR_ADD(&core->threads);
    *thread = (struct core_thread){
        .id = snapshot->thread ? snapshot->thread->id : PROCESS_ID,
        .pc = stop->damage && stop->damage->alters_pc ? stop->damage->pc : snapshot->pc,
        .npc = snapshot->npc,
        .mode = snapshot->mode,
        .registers.thread_pointer = snapshot->registers->thread_pointer,
    };
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        damage_register(stop->damage, snapshot, number, &thread->registers.value[number]);
    thread->has_register[core->arch->core_notes->vector_length_register] =
        snapshot->image->vector_length != 0;
}

/** Lowers `end` to the span's first edge above `start`. */
static uint64_t next_edge(struct span span, uint64_t start, uint64_t end)
{
    uint64_t edge = span.start > start ? span.start : span.start + span.size;
    return edge > start && edge < end ? edge : end;
}

/** What the damage makes unreadable is left out, as if it had never been mapped. */
static void add_mapping(struct core_file *core, const struct stop *stop,
                        const struct mapping *mapping)
{
    const struct damage *damage = stop->damage;
    for (uint64_t start = mapping->start, end = 0; start < mapping->end; start = end) {
        end = damage ? next_edge(damage->copy, start, mapping->end) : mapping->end;
        for (size_t i = 0; damage && i < damage->unreadable_count; i++)
            end = next_edge(damage->unreadable[i], start, end);
        uint64_t size = mapping->access & ACCESS_READ ? end - start : 0;
        uint8_t *bytes = damage ? arena_allocate(&core->arena, size, 1) : mapping->bytes;
        if (!damage || !size || damage_read(damage, &stop->snapshot, start, bytes, size))
            *VECTOR_ADD(&core->segments) =
                (struct core_segment){start, end, mapping->access, bytes, size};
    }
}

/**
 * gdb finds libraries through the dynamic loader's list. That has the guest's paths, is late with
 * a library that is being loaded, and does not exist in a static program.
 */
static void add_gdb_commands(struct export *export, const struct snapshot *snapshot)
{
    const struct image *image = snapshot->image;
    struct text text = {0};
    text_add(&text, "set backtrace past-main on\nset backtrace past-entry on\n");
    if (image->modules->needs)
        text_add(&text, "nosharedlibrary\n");
    for (size_t i = 1; i < image->module_count; i++)
        if (is_exported(snapshot, &image->modules[i]))
            text_add(&text, EXPORT_ADD_LIBRARY "%s -o 0x%lx\n", file_name(export, snapshot, i),
                     image->modules[i].load_bias);
    text_add(&text, "backtrace\n");
    add_file(export, EXPORT_GDB_FILE, text.bytes, text.length);
    text_deinit(&text);
}

static void add_frames(struct export *export, struct loaded_scenario *loaded,
                       const struct stop *stop, const struct step *step)
{
    static const struct declaration plain = {.reports = TRUESTACK_REPORTS_SP};
    struct judge_input input = {&loaded->code_index, &plain, &stop->snapshot, &stop->truth,
                                .answer = NULL};
    struct text text = {0};
    text_add(&text, EXPORT_MARK " of %s on %s, at %s\n", basename(loaded->scenario->path),
             stop->snapshot.arch->name, selection_name_step(&loaded->image, step).text);
    text_add(&text, "These frames come from the execution, not from an unwinder. A caller's pc is "
                    "where it will resume.\n");
    if (stop->damage)
        text_add(&text, "The core is damaged on purpose; these are the frames before that.\n");
    for (size_t i = 0; i < stop->truth.frames.count; i++) {
        const struct true_frame *frame = true_frame_at(&input, i);
        text_add(&text, "#%-3zu 0x%016lx  sp=0x%lx  %s\n", i, frame->pc, frame->sp,
                 true_pc(&input, i).text);
    }
    text_add(&text, "registers:\n");
    list_registers(&text, &input);
    add_file(export, EXPORT_FRAMES_FILE, text.bytes, text.length);
    text_deinit(&text);
}

static void add_program_and_core(struct export *export, const struct stop *stop)
{
    const struct snapshot *snapshot = &stop->snapshot;
    const struct image *image = snapshot->image;
    struct core_file core = {.arch = snapshot->arch,
                             .entry = module_pointer_to(image->modules, image->modules->entry),
                             .headers_address = image->modules->headers_address,
                             .header_count = image->modules->header_count,
                             .vdso_address = image->vdso ? image->vdso->start : 0};
    add_thread(&core, stop);
    for (size_t i = 0; i < snapshot->map->count; i++)
        add_mapping(&core, stop, &snapshot->map->mappings[i]);
    for (size_t i = 0; i < image->module_count; i++)
        if (i == 0 || is_exported(snapshot, &image->modules[i]))
            add_module(export, &core, &image->modules[i], file_name(export, snapshot, i));
    struct bytes file = {0};
    core_file_write(&file, &core, file_name(export, snapshot, 0));
    add_file(export, "core", file.data, file.size);
    bytes_deinit(&file);
    core_file_deinit(&core);
}

static const char *obstacle(const struct loaded_scenario *loaded)
{
    if (loaded->stored)
        return "it came from a core, and most of that was dropped";
    if (!loaded->image.arch->core_notes || image_count_modules(&loaded->image, &pe_container))
        return "it is not a Linux process of an architecture that has core files";
    if (loaded->scenario->windows_are_live && loaded->image.arch->register_windows)
        return "a core has every register window spilled; take out 'windows: live'";
    for (size_t i = 0; i < loaded->damage.count; i++) {
        enum edit_kind kind = loaded->damage.edits[i].kind;
        if (kind == EDIT_WITHHOLD)
            return "a core cannot withhold a register";
        if (kind == EDIT_CUT_EVERYWHERE || kind == EDIT_FAIL_EACH_READ)
            return "'every' in its damage stands for many walks; name one place or length";
    }
    return NULL;
}

bool export_stop(struct export *export, struct loaded_scenario *loaded, struct trace *trace,
                 size_t step, struct error *error)
{
    const char *reason = obstacle(loaded);
    if (reason)
        return FAIL_AT(error, (struct place){.file = loaded->scenario->path},
                       "it cannot be exported: %s", reason);
    struct stop stop = {0};
    stop_prepare(&stop, trace, step, &loaded->damage, 0);
    add_program_and_core(export, &stop);
    add_gdb_commands(export, &stop.snapshot);
    add_frames(export, loaded, &stop, &trace->steps[step]);
    truth_deinit(&stop.truth);
    return true;
}
