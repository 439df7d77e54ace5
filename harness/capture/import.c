#include "harness/capture/import.h"

#include "harness/capture/agreement.h"
#include "harness/capture/keep.h"
#include "harness/capture/stand_ins.h"
#include "harness/run/answer_set.h"
#include "harness/stored/memory.h"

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
    import->memory.earlier = earlier;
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

static bool check_same_byte(const struct import *import, const struct capture *whole,
                            uint64_t address, uint8_t stored, struct error *error)
{
    const struct capture *earlier = import->scenario.core;
    uint8_t byte = 0;
    if (capture_read(whole, address, &byte, 1))
        return byte == stored ||
               is_stand_in(earlier, capture_word_at(
                                        earlier, address - address % earlier->arch->word_size)) ||
               refuse_other_core(import, error);
    const char *path = inventory_path_at(&import->inventory, address);
    return path ? FAIL_AT(error, core_place(import),
                          "the first import read %s, which is now missing; give --sysroot a folder "
                          "with the process's own files",
                          path)
                : refuse_other_core(import, error);
}

static bool check_same_core(const struct import *import, const struct capture *whole,
                            struct error *error)
{
    const struct capture *earlier = import->scenario.core;
    if (earlier->thread.pc != whole->thread.pc || earlier->frames->sp != whole->frames->sp)
        return refuse_other_core(import, error);
    for (const struct capture_run *run = earlier->runs; run < earlier->runs + earlier->run_count;
         run++)
        for (uint64_t address = run->start; address < run->end; address++)
            if (!check_same_byte(import, whole, address, run->bytes[address - run->start], error))
                return false;
    return true;
}

static void state_frames(struct import *import, struct capture *whole)
{
    struct capture_frame *frames =
        arena_copy(&import->arena, whole->frames, whole->frame_count * sizeof *frames);
    const char *user =
        arena_format(&import->arena, "the user (trusting %s)", voucher_name(import->trusted));
    for (size_t i = 0; i < whole->frame_count; i++) {
        frames[i].stated_by = frames[i].agreed_count || frames[i].method_count ? user : NULL;
        frames[i].agreed_count = frames[i].methods_by_count = 0;
    }
    whole->frames = frames;
}

static const char *agree(struct import *import, struct capture *whole,
                         const struct answer_set *answers)
{
    struct witness *witnesses =
        arena_allocate(&import->arena, answers->workers.count, sizeof *witnesses);
    // An update's unwinders are named for what they read, not for their frames.
    const struct unwinder *unnamed =
        import->settings->unwinders.items + (import->is_update ? 1 : import->first_unnamed);
    size_t count = 0;
    for (size_t i = 0; i < answers->workers.count; i++) {
        const struct worker *worker = &answers->workers.items[i];
        bool is_named = import->trusted || worker->unwinder < unnamed;
        if (worker->unwinder->declares.reports & TRUESTACK_REPORTS_METHODS_ALONE)
            continue;
        if (import->trusted ? worker->unwinder == import->trusted : is_named || !import->is_update)
            witnesses[count++] = (struct witness){worker->unwinder, worker->answer, is_named};
    }
    struct snapshot snapshot;
    trace_seek(answers->trace, 0, &snapshot);
    struct record_walk records = {&answers->loaded->code_index, &snapshot, &import->inventory, 0};
    const char *dispute = agree_on_frames(whole, &records, witnesses, count, &import->notes);
    if (import->trusted)
        state_frames(import, whole);
    return dispute;
}

/** The earlier frames end in a module that was missing then, and is here now. */
static bool can_go_further(const struct import *import)
{
    const struct capture *earlier = import->scenario.core;
    uint64_t last = capture_code_address(earlier, earlier->frame_count - 1);
    for (size_t i = earlier->module_count; i < import->inventory.modules.count; i++)
        if (module_spans(import->inventory.modules.items[i].loaded, last))
            return earlier->end == END_UNKNOWN;
    return false;
}

/** The frames that `whole` has beyond them are added, if it has the same last one. */
static void keep_earlier_frames(struct import *import, struct capture *whole)
{
    const struct capture *earlier = import->scenario.core;
    size_t count = earlier->frame_count;
    if (!can_go_further(import) || whole->frame_count < count ||
        whole->frames[count - 1].pc != earlier->frames[count - 1].pc) {
        whole->frames = earlier->frames;
        whole->frame_count = count;
        whole->end = earlier->end;
        return;
    }
    struct capture_frame *frames =
        arena_copy(&import->arena, whole->frames, whole->frame_count * sizeof *frames);
    memcpy(frames, earlier->frames, count * sizeof *frames);
    frames[count - 1].function = whole->frames[count - 1].function;
    whole->frames = frames;
}

/** A debug file tells much about a program, so it is copied only if a frame's table is in it. */
static void drop_idle_debug_files(struct import *import, const struct capture *whole,
                                  struct loaded_scenario *loaded)
{
    for (size_t i = 0; whole->end != END_DISPUTED && i < import->inventory.modules.count; i++) {
        struct capture_module *module = &import->inventory.modules.items[i];
        bool is_needed = module->path.text;
        for (size_t j = 0; module->debug_path.text && j < whole->frame_count; j++) {
            const struct cfi_row *row = NULL;
            uint64_t pc = capture_code_address(whole, j);
            is_needed |= module_spans(module->loaded, pc) &&
                         code_index_row(&loaded->code_index, loaded->stored->memory.map, pc,
                                        TRUESTACK_READS_EH_FRAME, &row) != CFI_FOUND;
        }
        module->debug_path.text = is_needed ? module->debug_path.text : NULL;
    }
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
                            row + ROWS_OF_DISPUTE, 0);
    }
    loaded_scenario_deinit(&loaded);
    return ok;
}

static bool settle_frames(struct import *import, struct capture *whole,
                          struct loaded_scenario *loaded, struct error *error)
{
    const struct settings *settings = loaded->settings;
    bool keeps_frames = import->is_update && !import->trusted;
    bool walks = !keeps_frames || can_go_further(import);
    struct answer_set answers = {.loaded = loaded, .trace = &loaded->stored->trace};
    bool ok = true;
    for (size_t i = 0; ok && walks && i < settings->unwinders.count; i++)
        ok = answer_set_ask(&answers, &settings->unwinders.items[i], &(size_t){0}, 1, error) ||
             FAIL(error, "%s: %s", settings->unwinders.items[i].label, error->message);
    const char *dispute = ok && walks ? agree(import, whole, &answers) : NULL;
    ok = ok && (!dispute || describe_dispute(import, whole, answers, dispute, error));
    if (keeps_frames)
        keep_earlier_frames(import, whole);
    drop_idle_debug_files(import, whole, loaded);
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

/** With the wrong program, an import is worth something only if its libraries give frames. */
static bool check_program(const struct import *import, const struct capture *whole,
                          struct error *error)
{
    const struct inventory *inventory = &import->inventory;
    return !inventory->program_mismatch || inventory_module_at(inventory, whole->thread.pc) ||
           FAIL_AT(error, (struct place){.file = import->program_path}, "%s",
                   inventory->program_mismatch);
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
        !check_program(import, &whole, error) ||
        (import->is_update && !check_same_core(import, &whole, error)) ||
        !find_frames(import, &whole, error))
        return false;
    struct scenario *scenario = &import->scenario;
    const struct capture *earlier = scenario->core;
    scenario->path = import->out_path;
    scenario->arches[0] = whole.arch;
    scenario->core = &whole;
    bool ok = capture_keep_needs(&import->kept, &import->arena, scenario, import->settings, earlier,
                                 error);
    scenario->core = &import->kept;
    if (!ok && import->is_update && import->inventory.absent.count > 0)
        return FAIL(error, "%s (some modules are missing, so it may need --sysroot)",
                    error->message);
    return ok;
}

void import_deinit(struct import *import)
{
    scenario_deinit(&import->scenario);
    text_deinit(&import->dispute);
    text_deinit(&import->notes);
    whole_memory_deinit(&import->memory);
    inventory_deinit(&import->inventory);
    image_deinit(&import->earlier_image);
    core_file_deinit(&import->core);
    file_view_close(import->file);
    arena_deinit(&import->arena);
}
