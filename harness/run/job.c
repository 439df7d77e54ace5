#include "harness/run/job.h"
#include "harness/built_in/unwinder_find.h"

#include "emulated/synth/runtime.h"
#include "emulated/synth/table_writer.h"
#include "harness/names/source_lines.h"
#include "harness/result/result_json.h"
#include "harness/run/case.h"
#include "harness/run/expected_names.h"
#include "harness/run/left_out.h"
#include "harness/run/named_frames.h"
#include "harness/run/wanted_tables.h"
#include "harness/tables/toolchain.h"
#include "support/child.h"
#include "support/file.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    /** Each trace with abandoned stops has cost about a thousand processes. */
    ABANDONING_TRACE_LIMIT = 8
};

struct job_case {
    struct test_case test;
    bool *left_out;
    size_t abandoning_traces;
    /** The stops that it had not come to by then are abandoned too. */
    bool was_given_up;
    /** It was given up or has failed, so what later traces say of it does not count. */
    bool is_out;
};

struct runner {
    const struct job *job;
    struct loaded_scenario loaded;
    struct named_frames named_frames;
    struct job_case *job_cases;
    size_t job_case_count;
    struct pool pool;
};

/** For a tag that the scenario has. The case keeps those for which it is true. */
static bool goes_without(struct test_case *test, const char *tag)
{
    return tag_is_left_out(test->settings, unwinder_declaration(test->unwinder, test->convention),
                           tag, &test->tags_left_out);
}

static bool leaves_out_all(struct test_case *test)
{
    return (test->scenario->signals.count > 0 && goes_without(test, "signal")) ||
           (test->scenario->edit_count > 0 && goes_without(test, "damage")) ||
           (test->scenario->windows_are_live && goes_without(test, "live_windows"));
}

static bool check_in_child(void *argument, int output)
{
    return check_trace(argument, output);
}

static void take_tally(void *context, const struct task_result *result)
{
    (void)context;
    struct job_case *job_case = result->tag;
    if (job_case->is_out)
        return;
    if (result->status) {
        struct error error;
        child_fail(&error, "the judge", result->status);
        case_fail(&job_case->test, &error);
    } else {
        const struct tally *tally = result->bytes;
        case_add(&job_case->test, tally);
        job_case->abandoning_traces += tally->counts.abandoned > 0;
        job_case->was_given_up =
            tally->is_hopeless || job_case->abandoning_traces == ABANDONING_TRACE_LIMIT;
    }
    job_case->is_out = job_case->test.has_error || job_case->was_given_up;
}

static enum level level_of(const struct job *job)
{
    return job->settings->level == LEVEL_COUNT ? job->scenario->level : job->settings->level;
}

/** When each jump was taken, and to where in its function. Linking changes neither. */
static uint64_t hash_path(const struct trace *trace)
{
    uint64_t hash = mix_bits(trace->first + trace->count);
    for (size_t i = 1; i < trace->count; i++) {
        const struct site *from = trace->steps[i - 1].site;
        const struct site *to = trace->steps[i].site;
        if (to->pc == from->pc + from->instruction.size)
            continue;
        hash = mix_bits(mix_bits(hash ^ i) ^ (to->function ? to->pc - to->function->address : 0));
    }
    return hash;
}

static void consume(void *context, struct trace *trace)
{
    struct runner *runner = context;
    const struct job *job = runner->job;
    named_frames_check(&runner->named_frames, trace);
    trace_rewind(trace);
    toolchain_prepare(&runner->loaded.code_index);
    uint64_t path_hash = job->settings->has_baseline ? hash_path(trace) : 0;
    for (size_t i = 0; i < runner->job_case_count; i++) {
        struct job_case *job_case = &runner->job_cases[i];
        struct check check = {
            .loaded = &runner->loaded,
            .unwinder = job_case->test.unwinder,
            .trace = trace,
            .path_hash = path_hash,
            .level = level_of(job),
            .test = &job_case->test,
            .left_out = job_case->left_out,
            .leaves_out_all = leaves_out_all(&job_case->test),
            .earlier = &job_case->test.by_key,
            .earlier_records = &job_case->test.records,
            .replayed_kind = job->replayed_kind,
            .progress = job->progress,
        };
        if (!job_case->is_out)
            pool_start(&runner->pool, check_in_child, &check, job_case);
    }
}

static void fail_all(struct runner *runner, const struct error *error)
{
    for (size_t i = 0; i < runner->job_case_count; i++)
        case_fail_for_scenario(&runner->job_cases[i].test, error);
}

/** An assembler that is missing, say, is no concern of an unwinder for other architectures. */
static void fail_to_load(struct runner *runner, const struct error *error)
{
    for (size_t i = 0; i < runner->job_case_count; i++) {
        struct test_case *test = &runner->job_cases[i].test;
        struct error refusal;
        bool is_concerned =
            !runner->job->arch || unwinder_suits_arch(test->unwinder, runner->job->arch, &refusal);
        case_fail_for_scenario(test, is_concerned ? error : &refusal);
    }
}

/** A linker leaves the word that ends .eh_frame, even if there are no entries. */
static bool has_dwarf(const struct module *module)
{
    return table_section(module, ".eh_frame").size > sizeof(uint32_t) ||
           table_section(module, ".debug_frame").size > 0;
}

/** The reference that the image needs in place of the usual one, or NULL. */
static const char *special_reference(const struct scenario *scenario, const struct image *image)
{
    if (scenario_runs_java(scenario))
        return JVM_REFERENCE_UNWINDER;
    const struct table_writer *writer =
        image->is_synthesised || has_dwarf(image->modules)
            ? table_writer_in_place_of_dwarf(&scenario->program, image->arch)
            : usual_table_writer(image->arch);
    return image->runtime                              ? image->runtime->reference
           : image_count_modules(image, &pe_container) ? WIN64_REFERENCE_UNWINDER
           : writer                                    ? writer->words[0]
                                                       : NULL;
}

static bool bring_reference(struct runner *runner, struct job_case *job_case, struct error *error)
{
    struct image *image = &runner->loaded.image;
    const char *name = runner->job->settings->uses_references
                           ? special_reference(runner->job->scenario, image)
                           : NULL;
    if (!name)
        return true;
    struct unwinder *reference = arena_allocate(&image->arena, 1, sizeof *reference);
    bool is_found = unwinder_find(reference, &image->arena, name, error);
    reference->patience.time_limit = job_case->test.unwinder->patience.time_limit;
    job_case->test.unwinder = reference;
    return is_found && unwinder_describe(reference, error);
}

/** Returns false if no unwinder walks this image. */
static bool admit_job_cases(struct runner *runner)
{
    const struct image *image = &runner->loaded.image;
    bool any = false;
    for (size_t i = 0; i < runner->job_case_count; i++) {
        struct job_case *job_case = &runner->job_cases[i];
        struct error error;
        bool is_there = bring_reference(runner, job_case, &error);
        job_case->test.convention = image_tracked_arch(image);
        struct test_case *test = &job_case->test;
        job_case->left_out =
            notes_left_out(test->settings, unwinder_declaration(test->unwinder, test->convention),
                           image, &test->tags_left_out);
        job_case->is_out =
            !is_there || !loaded_scenario_suits(&runner->loaded, job_case->test.unwinder, &error);
        any |= !job_case->is_out;
        if (job_case->is_out)
            case_fail(&job_case->test, &error);
        else
            unwinder_prepare(job_case->test.unwinder, image->arch);
    }
    return any;
}

static void run(struct runner *runner)
{
    struct error error;
    const struct stored_stop *stored = runner->loaded.stored;
    runner->loaded.instruction_count = runner->job->instruction_count;
    bool ok = expected_names_check(runner->job->scenario, &runner->loaded.image, &error) &&
              (!stored || stored_stop_check_truth(stored, level_of(runner->job), &error)) &&
              loaded_scenario_record(&runner->loaded, consume, runner, &error);
    pool_drain(&runner->pool);
    if (!ok)
        fail_all(runner, &error);
    for (size_t i = 0; i < runner->job_case_count; i++) {
        struct test_case *test = &runner->job_cases[i].test;
        if (ok && !runner->job_cases[i].is_out &&
            !loaded_scenario_suits(&runner->loaded, test->unwinder, &error))
            case_fail(test, &error);
        if (runner->job_cases[i].was_given_up)
            test->counts.abandoned += runner->loaded.selection.chosen - test->counts.steps;
        test->was_cut = runner->loaded.selection.was_cut;
        test->stops_are_named = selection_names_places(&runner->loaded.selection);
        if (runner->loaded.selection.novelty.seen)
            test->novelty = &runner->loaded.selection.novelty;
        test->wrong_frames = named_frames_fault(&runner->named_frames);
        case_conclude(test);
    }
}

static void add_origins(struct case_result *result, const struct test_case *test,
                        const struct image *image, struct source_lines *lines, struct arena *arena)
{
    if (!image->modules || image->is_synthesised)
        return;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = test->findings.items[i];
        if (finding->module == SIZE_MAX)
            continue;
        const struct module *module = &image->modules[finding->module];
        struct name_text line = source_line_at(lines, module, finding->address);
        if (finding->module > 0)
            result->findings[i].library = arena_string(arena, printable_name(module->name).text);
        result->findings[i].source = *line.text ? arena_string(arena, line.text) : NULL;
    }
}

/** One image serves all of the job's unwinders. */
static void run_together(const struct job *job, struct case_list *list)
{
    const struct settings *settings = job->settings;
    struct runner runner = {
        .job = job,
        .named_frames.loaded = &runner.loaded,
        .job_cases = allocate(settings->unwinders.count, sizeof *runner.job_cases),
        .job_case_count = settings->unwinders.count,
        .pool = {.tokens = job->tokens, .finish = take_tally},
    };
    struct error error;
    bool is_ready = !job->error && loaded_scenario_init(&runner.loaded, job->scenario, job->arch,
                                                        settings, &error);
    for (size_t i = 0; i < runner.job_case_count; i++)
        runner.job_cases[i].test = (struct test_case){
            .scenario = job->scenario,
            .arch = job->arch ? job->arch : runner.loaded.image.arch,
            .unwinder = &settings->unwinders.items[i],
            .settings = settings,
        };
    if (job->error)
        fail_all(&runner, job->error);
    else if (!is_ready)
        fail_to_load(&runner, &error);
    else if (admit_job_cases(&runner))
        run(&runner);

    struct loaded_scenario *loaded = &runner.loaded;
    size_t coverage_count = 0;
    // A run that was cut short says nothing of what the function can reach.
    struct function_coverage *coverage =
        loaded->coverage.pcs.count && !loaded->selection.has_had_enough
            ? coverage_by_function(&loaded->coverage, &loaded->code_index, &list->arena,
                                   &coverage_count)
            : NULL;
    struct source_lines lines = {0};
    for (size_t i = 0; i < runner.job_case_count; i++) {
        struct case_result result = case_to_result(&runner.job_cases[i].test, &list->arena);
        add_origins(&result, &runner.job_cases[i].test, &loaded->image, &lines, &list->arena);
        if (result.counts.stops > 0) {
            result.coverage = coverage;
            result.coverage_count = coverage_count;
        }
        *VECTOR_ADD(&list->cases) = result;
        case_deinit(&runner.job_cases[i].test);
        free(runner.job_cases[i].left_out);
    }
    source_lines_deinit(&lines);
    free(runner.job_cases);
    named_frames_deinit(&runner.named_frames);
    loaded_scenario_deinit(loaded);
}

/** The code that is synthesised for one unwinder must not depend on who else walks it. */
static bool can_share_image(const struct job *job, const struct unwinder *a,
                            const struct unwinder *b)
{
    const struct scenario *scenario = job->scenario;
    if (job->error || !(scenario->program.function_count || scenario->signals.count ||
                        scenario->call.function.text || job->settings->call.function.text))
        return true;
    for (const struct arch *const *arch = arches; *arch; arch++)
        if ((!job->arch || job->arch == *arch) &&
            wanted_tables(&a->declares, *arch) != wanted_tables(&b->declares, *arch))
            return false;
    return true;
}

void job_run(const struct job *job, struct case_list *list)
{
    const struct unwinder *end = job->settings->unwinders.items + job->settings->unwinders.count;
    struct settings settings = *job->settings;
    struct job part = *job;
    part.settings = &settings;
    for (; settings.unwinders.items < end; settings.unwinders.items += settings.unwinders.count) {
        const struct unwinder *first = settings.unwinders.items;
        const struct unwinder *next = first + 1;
        while (next < end && can_share_image(job, first, next))
            next++;
        settings.unwinders.count = (size_t)(next - first);
        run_together(&part, list);
    }
}

static bool write_cases(void *job, int output)
{
    struct case_list list = {0};
    job_run(job, &list);
    json_t *cases = cases_to_json(list.cases.items, list.cases.count, JSON_FOR_PARENT);
    char *dump = json_dumps(cases, JSON_COMPACT);
    bool ok = dump && write_fully(output, dump, strlen(dump));
    free(dump);
    json_decref(cases);
    case_list_deinit(&list);
    return ok;
}

void job_start(struct job *job, struct pool *pool, void *tag)
{
    for (size_t i = 0; job->arch && !job->error && i < job->settings->unwinders.count; i++)
        unwinder_prepare(&job->settings->unwinders.items[i], job->arch);
    pool_start(pool, write_cases, job, tag);
}

bool job_read(const struct task_result *result, struct case_list *list, struct error *error)
{
    if (result->status)
        return child_fail(error, "the emulator", result->status);
    json_t *cases = json_loadb(result->bytes, result->size, 0, NULL);
    bool ok = cases ? cases_from_json(list, cases, (struct place){0}, error)
                    : FAIL_HARNESS(error, "the emulator gave no result");
    json_decref(cases);
    return ok;
}

struct lone_job {
    struct case_list *list;
    struct error *error;
    bool ok;
};

static void take_lone_job(void *context, const struct task_result *result)
{
    struct lone_job *lone = context;
    lone->ok = job_read(result, lone->list, lone->error);
}

bool job_run_alone(struct job *job, struct case_list *list, struct error *error)
{
    struct lone_job lone = {list, error, false};
    struct pool pool = {.tokens = job->tokens,
                        .finish = take_lone_job,
                        .context = &lone,
                        .deadline = job->deadline};
    job_start(job, &pool, NULL);
    pool_drain(&pool);
    return lone.ok;
}
