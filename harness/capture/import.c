#include "harness/capture/import.h"

#include "harness/capture/agreement.h"
#include "harness/capture/keep.h"
#include "harness/run/answer_set.h"
#include "harness/stored/memory.h"

#include <stdlib.h>

enum {
    LISTED_THREAD_LIMIT = 32,
    ROWS_BEFORE_DISPUTE = 4,
    ROWS_OF_DISPUTE = 8,
};

static struct place core_place(const struct import *import)
{
    return (struct place){.file = import->core_path};
}

static bool choose_thread(const struct import *import, uint64_t wanted, uint32_t *number,
                          struct error *error)
{
    size_t count = import->core.threads.count;
    *number = wanted == 0 ? 1 : wanted <= count ? (uint32_t)wanted : 0;
    for (size_t i = 0; !*number && i < count; i++)
        *number = import->core.threads.items[i].id == wanted ? (uint32_t)i + 1 : 0;
    if (*number)
        return true;
    struct text ids = {0};
    for (size_t i = 0; i < count && i < LISTED_THREAD_LIMIT; i++)
        text_add(&ids, "%s%u", i ? ", " : "", import->core.threads.items[i].id);
    (void)FAIL_AT(error, core_place(import),
                  "there is no thread %lu: give a number from 1 to %zu, or one of the ids %s%s",
                  wanted, count, text_string(&ids), count > LISTED_THREAD_LIMIT ? ", ..." : "");
    text_deinit(&ids);
    return false;
}

/** Vectors often hold text, so walks are offered only the halves that a call preserves. */
static struct core_thread without_vectors(const struct arch *arch, const struct core_thread *all)
{
    struct core_thread thread = *all;
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        thread.has_register[number] &= !arch->registers[number].is_vector;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        thread.has_register[arch->callee_saved[i]] = all->has_register[arch->callee_saved[i]];
    return thread;
}

static bool refuse_other_core(const struct import *import, struct error *error)
{
    return FAIL_AT(error, core_place(import),
                   "%s was imported from another core, or its bytes were edited", import->out_path);
}

static bool take_earlier_modules(struct import *import, struct error *error)
{
    const struct capture *earlier = import->scenario.core;
    if (!earlier)
        return FAIL_AT(error, (struct place){.file = import->out_path},
                       "--update is for a scenario that was imported from a core");
    if (earlier->arch != import->core.arch)
        return refuse_other_core(import, error);
    if (!stored_image_load(&import->earlier_image, earlier, error))
        return false;
    for (size_t i = 0; i < earlier->module_count; i++) {
        struct capture_module *module = VECTOR_ADD(&import->inventory.modules);
        *module = earlier->modules[i];
        module->loaded = &import->earlier_image.modules[i];
    }
    import->inventory.program_path = earlier->modules->path.text;
    return true;
}

/** Everything that the core has, with only frame 0 expected. */
static bool capture_whole(struct import *import, struct capture *whole, struct error *error)
{
    const struct arch *arch = import->core.arch;
    const struct capture *earlier = import->scenario.core;
    uint32_t number = 0;
    if (!choose_thread(import, earlier ? earlier->thread_number : import->thread, &number, error))
        return false;
    whole_memory_init(&import->memory, &import->inventory);
    const struct core_thread *thread = &import->core.threads.items[number - 1];
    struct capture_frame *innermost = arena_allocate(&import->arena, 1, sizeof *innermost);
    innermost->pc = thread->pc;
    innermost->sp = thread->registers.value[arch->sp_register].low;
    *whole = (struct capture){
        .place = core_place(import),
        .arch = arch,
        .core_path = import->core_path,
        .thread_number = number,
        .thread = without_vectors(arch, thread),
        .frames = innermost,
        .frame_count = 1,
        .end = END_UNKNOWN,
        .modules = import->inventory.modules.items,
        .module_count = import->inventory.modules.count,
        .mappings = import->memory.mappings.items,
        .mapping_count = import->memory.mappings.count,
        .runs = import->memory.runs.items,
        .run_count = import->memory.runs.count,
    };
    return true;
}

/** A file that is no longer found would turn bytes that were dropped into reads that fail. */
static bool check_still_readable(const struct import *import, const struct capture_mapping *mapping,
                                 const struct memory_map *map, struct error *error)
{
    uint64_t address = mapping->start;
    for (size_t size = 0; address < mapping->end && memory_span(map, address, ACCESS_READ, &size);)
        address += size;
    if (address >= mapping->end || !(mapping->access & ACCESS_READ))
        return true;
    const char *path = inventory_path_at(&import->inventory, address);
    return path ? FAIL_AT(error, core_place(import),
                          "the first import had %s, which is now missing; give --sysroot a folder "
                          "with the process's own files",
                          path)
                : refuse_other_core(import, error);
}

static bool check_same_core(const struct import *import, const struct capture *whole,
                            const struct memory_map *map, struct error *error)
{
    const struct capture *earlier = import->scenario.core;
    bool is_same =
        earlier->thread.pc == whole->thread.pc && earlier->frames->sp == whole->frames->sp;
    for (size_t i = 0; is_same && i < earlier->mapping_count; i++)
        if (!check_still_readable(import, &earlier->mappings[i], map, error))
            return false;
    for (const struct capture_run *run = earlier->runs; run < earlier->runs + earlier->run_count;
         run++) {
        uint8_t *bytes = allocate(run->end - run->start, 1);
        is_same &= memory_read(map, run->start, bytes, run->end - run->start) &&
                   memcmp(bytes, run->bytes, run->end - run->start) == 0;
        free(bytes);
    }
    return is_same || refuse_other_core(import, error);
}

static void state_frames(struct import *import, struct capture *whole)
{
    struct capture_frame *frames =
        arena_copy(&import->arena, whole->frames, whole->frame_count * sizeof *frames);
    for (size_t i = frames->agreed_count ? 0 : 1; i < whole->frame_count; i++) {
        frames[i].stated_by =
            arena_format(&import->arena, "the user (trusting %s)", frames[i].agreed_by->text);
        frames[i].agreed_count = 0;
    }
    whole->frames = frames;
}

static const char *agree(struct import *import, struct capture *whole,
                         const struct answer_set *answers)
{
    struct witness *witnesses =
        arena_allocate(&import->arena, answers->workers.count, sizeof *witnesses);
    const struct unwinder *unnamed = import->settings->unwinders.items + import->first_unnamed;
    size_t count = 0;
    for (size_t i = 0; i < answers->workers.count; i++) {
        const struct worker *worker = &answers->workers.items[i];
        bool is_trusted = worker->unwinder == import->trusted;
        bool only_confirms = worker->unwinder >= unnamed || why_it_only_confirms(worker->unwinder);
        if (is_trusted || !import->trusted)
            witnesses[count++] = (struct witness){worker->unwinder, worker->answer, only_confirms};
    }
    const char *dispute = agree_on_frames(whole, &import->arena, &answers->loaded->code_index,
                                          answers->loaded->stored->memory.map, witnesses, count);
    if (import->trusted)
        state_frames(import, whole);
    return dispute;
}

/** The set's loaded scenario expects only frame 0, so the table needs one with the agreed frames.
 */
static bool describe_dispute(struct import *import, const struct capture *whole,
                             struct answer_set answers, const char *dispute, struct error *error)
{
    struct scenario scenario = {.path = import->out_path, .core = whole};
    struct loaded_scenario loaded;
    bool ok = loaded_scenario_init(&loaded, &scenario, whole->arch, import->settings, error);
    if (ok) {
        size_t row = whole->frame_count;
        answers.loaded = &loaded;
        answers.trace = &loaded.stored->trace;
        text_add(&import->dispute, "%s:\n", dispute);
        answer_set_describe(&import->dispute, &answers, 0,
                            row > ROWS_BEFORE_DISPUTE ? row - ROWS_BEFORE_DISPUTE : 0,
                            row + ROWS_OF_DISPUTE);
    }
    loaded_scenario_deinit(&loaded);
    return ok;
}

static bool settle_frames(struct import *import, struct capture *whole,
                          struct loaded_scenario *loaded, struct error *error)
{
    const struct settings *settings = loaded->settings;
    const struct capture *earlier = import->scenario.core;
    struct answer_set answers = {.loaded = loaded, .trace = &loaded->stored->trace};
    if (earlier && !check_same_core(import, whole, loaded->stored->memory.map, error))
        return false;
    if (earlier && !import->trusted) {
        whole->frames = earlier->frames;
        whole->frame_count = earlier->frame_count;
        whole->end = earlier->end;
        return true;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < settings->unwinders.count; i++)
        ok = answer_set_ask(&answers, &settings->unwinders.items[i], &(size_t){0}, 1, error) ||
             FAIL(error, "%s: %s", settings->unwinders.items[i].label, error->message);
    const char *dispute = ok ? agree(import, whole, &answers) : NULL;
    ok = ok && (!dispute || describe_dispute(import, whole, answers, dispute, error));
    answer_set_deinit(&answers);
    return ok;
}

static bool find_frames(struct import *import, struct capture *whole, struct error *error)
{
    struct capture unwalked = *whole;
    struct scenario scenario = {.path = import->out_path, .core = &unwalked};
    struct loaded_scenario loaded;
    bool ok = loaded_scenario_init(&loaded, &scenario, whole->arch, import->settings, error) &&
              settle_frames(import, whole, &loaded, error);
    loaded_scenario_deinit(&loaded);
    return ok;
}

/** Without its module a frame would look like generated code, and its walk like a fault. */
static bool check_modules_of_frames(const struct import *import, const struct capture *whole,
                                    struct error *error)
{
    for (size_t i = 0; i < whole->frame_count; i++) {
        const struct absent_module *absent =
            inventory_absent_at(&import->inventory, whole->frames[i].pc);
        if (absent)
            return FAIL_AT(error, core_place(import),
                           "frame #%zu is in %s, which is missing (%s); give --sysroot a folder "
                           "with the process's own libraries",
                           i, absent->path, absent->why);
    }
    return true;
}

bool import_open(struct import *import, struct error *error)
{
    return file_view_open(&import->file, import->core_path, error) &&
           core_file_read(&import->core, import->core_path, import->file.bytes, import->file.size,
                          error);
}

static bool take_modules(struct import *import, struct error *error)
{
    import->inventory = (struct inventory){.arena = &import->arena,
                                           .core = &import->core,
                                           .core_path = import->core_path,
                                           .program_path = import->program_path,
                                           .sysroot = import->sysroot};
    return (!import->is_update || (scenario_read(&import->scenario, import->out_path, error) &&
                                   take_earlier_modules(import, error))) &&
           inventory_take(&import->inventory, error);
}

bool import_core(struct import *import, struct error *error)
{
    struct capture whole;
    if (!take_modules(import, error) || !capture_whole(import, &whole, error) ||
        !find_frames(import, &whole, error) || !check_modules_of_frames(import, &whole, error))
        return false;
    struct scenario *scenario = &import->scenario;
    const struct capture *earlier = scenario->core;
    scenario->path = import->out_path;
    scenario->arches[0] = whole.arch;
    scenario->core = &whole;
    bool ok = capture_keep_reads(&import->kept, &import->arena, scenario, import->settings, earlier,
                                 error);
    scenario->core = &import->kept;
    return ok;
}

void import_deinit(struct import *import)
{
    scenario_deinit(&import->scenario);
    text_deinit(&import->dispute);
    whole_memory_deinit(&import->memory);
    inventory_deinit(&import->inventory);
    image_deinit(&import->earlier_image);
    core_file_deinit(&import->core);
    file_view_close(import->file);
    arena_deinit(&import->arena);
}
