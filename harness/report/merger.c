#include "harness/report/merger.h"

#include "harness/result/json_values.h"
#include "harness/result/result_json.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

enum {
    REPORT_SIZE_LIMIT = 1 << 30
};

static const char **texts_at(struct arena *arena, const json_t *object, const char *key,
                             size_t *count)
{
    const json_t *array = json_object_get(object, key);
    const char **texts =
        (const char **)arena_allocate(arena, json_array_size(array), sizeof *texts);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            texts[(*count)++] = arena_string(arena, json_string_value(json_array_get(array, i)));
    return texts;
}

static bool read_shard(struct shard *shard, struct arena *arena, const json_t *object)
{
    uint64_t index = json_count_at(object, "index");
    uint64_t count = json_count_at(object, "count");
    shard->index = (unsigned)index;
    shard->count = (unsigned)count;
    shard->run = arena_string(arena, json_text_at(object, "run"));
    shard->builds = arena_string(arena, json_text_at(object, "builds"));
    shard->unwinders = texts_at(arena, object, "unwinders", &shard->unwinder_count);
    shard->arches = texts_at(arena, object, "arches", &shard->arch_count);
    return index - 1 < count && shard->count == count;
}

static bool read_root(struct report *report, const json_t *root, struct place place,
                      struct error *error)
{
    const json_t *cases = json_object_get(root, "cases");
    const json_t *shard = json_object_get(root, "shard");
    uint64_t format = json_count_at(root, "format");
    if (format > JSON_REPORT_VERSION)
        return FAIL_AT(error, place, "this report has format %lu; it needs a newer truestack",
                       format);
    if (format != JSON_REPORT_VERSION || !json_is_array(cases))
        return FAIL_AT(error, place, "this is no report from `truestack run --json`");
    if (shard && !read_shard(&report->shard, &report->list.arena, shard))
        return FAIL_AT(error, place, "its shard is not I of N");
    size_t count = 0;
    const char **problems = texts_at(&report->list.arena, root, "errors", &count);
    for (size_t i = 0; i < count; i++)
        report_add_problem(report, problems[i]);
    bool ok = cases_from_json(&report->list, cases, place, error);
    // Release 0.1.0 let such a case pass.
    for (size_t i = 0; i < report->list.cases.count; i++)
        if (report->list.cases.items[i].counts.abandoned > 0)
            case_result_conclude(&report->list.cases.items[i]);
    return ok;
}

static bool read_report(struct report *report, const char *path, struct error *error)
{
    struct arena arena = {0};
    uint8_t *bytes = NULL;
    size_t size = 0;
    json_error_t fault;
    bool ok = file_read(&arena, path, REPORT_SIZE_LIMIT, &bytes, &size, error);
    json_t *root = ok ? json_loadb((const char *)bytes, size, 0, &fault) : NULL;
    arena_deinit(&arena);
    if (ok && size == 0)
        return FAIL_AT(error, (struct place){.file = path},
                       "this report is empty: the run that was to write it did not finish");
    if (ok && !root)
        return FAIL_AT(error, ((struct place){path, (unsigned)fault.line, (unsigned)fault.column}),
                       "this is not JSON: %s", fault.text);
    ok = ok && read_root(report, root, (struct place){.file = path}, error);
    json_decref(root);
    return ok;
}

static bool are_of_one_run(const struct shard *a, const struct shard *b)
{
    return a->count > 0 && a->count == b->count && strcmp(a->run, b->run) == 0;
}

/** Cases with one position are of one report, and keep their order there. */
static int by_position(const void *left, const void *right)
{
    const struct case_result *a = *(const struct case_result *const *)left;
    const struct case_result *b = *(const struct case_result *const *)right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/** Finds shard `index` of the run that report `first` belongs to. */
static bool find_shard(const struct merger *merger, const char *const *paths, size_t first,
                       unsigned index, size_t *found, struct error *error)
{
    const struct shard *run = &merger->reports[first].shard;
    *found = SIZE_MAX;
    for (size_t i = first; i < merger->report_count; i++) {
        const struct shard *shard = &merger->reports[i].shard;
        if (!are_of_one_run(run, shard) || shard->index != index)
            continue;
        if (*found != SIZE_MAX)
            return FAIL_AT(error, (struct place){.file = paths[i]},
                           "this is shard %u/%u, and so is %s", index, run->count, paths[*found]);
        if (strcmp(shard->builds, run->builds) != 0)
            return FAIL_AT(error, (struct place){.file = paths[i]},
                           "this shard and %s were run with different builds of an unwinder or a "
                           "program, or different baselines; is one left over from an earlier run?",
                           paths[first]);
        *found = i;
    }
    return *found != SIZE_MAX ||
           FAIL_AT(error, (struct place){.file = paths[first]},
                   "shard %u/%u of this run is missing, or was run with other scenarios or options",
                   index, run->count);
}

/** Adds the cases of a report's run, unless an earlier report is of that run too. */
static bool add_run(struct merger *merger, const char *const *paths, size_t first,
                    struct error *error)
{
    const struct shard *run = &merger->reports[first].shard;
    for (size_t i = 0; i < first; i++)
        if (are_of_one_run(run, &merger->reports[i].shard))
            return true;
    VECTOR(const struct case_result *) cases = {0};
    bool ok = true;
    for (unsigned index = 1; ok && (index == 1 || index <= run->count); index++) {
        size_t found = first;
        ok = run->count == 0 || find_shard(merger, paths, first, index, &found, error);
        for (size_t i = 0; ok && i < merger->reports[found].list.cases.count; i++)
            *VECTOR_ADD(&cases) = &merger->reports[found].list.cases.items[i];
    }
    if (cases.count > 0)
        qsort((void *)cases.items, cases.count, sizeof(const struct case_result *), by_position);
    for (size_t i = 0; i < cases.count; i++)
        *VECTOR_ADD(&merger->cases) = *cases.items[i];
    free((void *)cases.items);
    return ok;
}

bool merge_reports(struct merger *merger, const char *const *paths, size_t count,
                   struct error *error)
{
    *merger = (struct merger){allocate(count, sizeof *merger->reports), count, {0}};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_report(&merger->reports[i], paths[i], error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_run(merger, paths, i, error);
    return ok;
}

void merger_deinit(struct merger *merger)
{
    for (size_t i = 0; i < merger->report_count; i++)
        report_deinit(&merger->reports[i]);
    free(merger->reports);
    free(merger->cases.items);
}
