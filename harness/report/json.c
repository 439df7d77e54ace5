/* The JSON report. docs/command-line.md has its format. */
#include "harness/report/report.h"

#include "harness/result/json_values.h"
#include "harness/result/result_json.h"

#include <stdlib.h>

static json_t *texts_to_json(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(texts[i]));
    return array;
}

static json_t *shard_to_json(const struct shard *shard)
{
    return json_pack("{s:i, s:i, s:s, s:s, s:o, s:o}", "index", (int)shard->index, "count",
                     (int)shard->count, "run", shard->run, "builds", shard->builds, "unwinders",
                     texts_to_json(shard->unwinders, shard->unwinder_count), "arches",
                     texts_to_json(shard->arches, shard->arch_count));
}

static void add_report(struct text *text, const struct report *report)
{
    bool is_shard = report->shard.count > 0;
    json_t *root = json_pack("{s:i, s:o*, s:o, s:o, s:o*}", "format", JSON_REPORT_VERSION, "shard",
                             is_shard ? shard_to_json(&report->shard) : NULL, "groups",
                             groups_to_json(report->groups), "cases",
                             cases_to_json(report->list.cases.items, report->list.cases.count,
                                           is_shard ? JSON_FOR_MERGE : JSON_FOR_USERS),
                             "errors",
                             report->problems.count
                                 ? texts_to_json(report->problems.items, report->problems.count)
                                 : NULL);
    char *dump = json_dumps(root, JSON_INDENT(1));
    if (!dump)
        abort();
    text_add(text, "%s\n", dump);
    free(dump);
    json_decref(root);
}

static bool is_report(struct file_view file, bool may_be_a_shard)
{
    json_t *report = json_loadb((const char *)file.bytes, file.size, 0, NULL);
    bool is = json_is_integer(json_object_get(report, "format")) &&
              json_is_array(json_object_get(report, "cases")) &&
              (may_be_a_shard || !json_object_get(report, "shard"));
    json_decref(report);
    return is;
}

static bool is_json_report(struct file_view file)
{
    return is_report(file, true);
}

static bool is_of_a_whole_run(struct file_view file)
{
    return is_report(file, false);
}

const struct report_format json_format = {
    .option = "--json",
    .help = "also write the report as JSON",
    .kind = "a JSON report of truestack's",
    .is_of_kind = is_json_report,
    .is_of_a_whole_run = is_of_a_whole_run,
    .add = add_report,
};
