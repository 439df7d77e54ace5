#include "harness/report/json.h"

#include "harness/baseline/offsets.h"
#include "harness/run/samples.h"
#include "harness/scenario/capture.h"
#include "support/file.h"

#include <stdlib.h>

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_text(text));
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void add_option(struct text *text, const char *option, const char *value)
{
    text_add(text, " %s ", option);
    text_add_shell_word(text, value);
}

static void add_replay(struct text *text, const struct test_case *test,
                       const struct finding *finding)
{
    const struct settings *settings = test->settings;
    text_add_shell_word(text, settings->command);
    text_add(text, " run %s", test->scenario->path[0] == '-' ? "./" : "");
    text_add_shell_word(text, test->scenario->path);
    if (settings->call.function.text)
        add_option(text, "--call", settings->call.function.text);
    if (settings->call.list)
        add_option(text, "--args", settings->call.list);
    add_option(text, "-u", test->unwinder->label);
    if (test->arch)
        add_option(text, "--arch", test->arch->name);
    if (settings->level != LEVEL_COUNT)
        add_option(text, "--expect", level_names[settings->level]);
    if (settings->instruction_limit != DEFAULT_INSTRUCTION_LIMIT)
        text_add(text, " --max-instructions %lu", settings->instruction_limit);
    if (finding->replay[0]) {
        text_add(text, " %s", finding->replay);
        return;
    }
    // No shorter history reproduces it, so repeat this run up to the stop.
    for (size_t i = 0; i < settings->stops.count; i++)
        add_option(text, "--stop", settings->stops.items[i].text);
    if (settings->from.text)
        add_option(text, "--from", settings->from.text);
    if (settings->without.length)
        add_option(text, "--without", text_string(&settings->without));
    text_add(text, " --max-stops %zu", finding->ordinal + 1);
    // So many findings would come before it that it would not be listed.
    if (test->by_key.count > SHORT_REPLAY_LIMIT)
        text_add(text, " -v");
}

static json_t *finding_to_json(const struct test_case *test, const struct finding *finding)
{
    json_t *object = json_object();
    set_text(object, "function", finding->function.text);
    set_count(object, "first_offset", finding->first_offset);
    set_count(object, "last_offset", finding->last_offset);
    set_count(object, "stops", finding->stops);
    set_count(object, "pcs", finding->pcs);
    struct arena arena = {0};
    const char *offsets = offsets_of(&arena, finding, test->counts.path);
    if (offsets)
        set_text(object, "at", offsets);
    arena_deinit(&arena);
    if (finding->mnemonic_hash)
        json_object_set_new(object, "code", json_sprintf("%08x", finding->mnemonic_hash));
    if (finding->method.text[0]) {
        set_text(object, "method", finding->method.text);
        json_object_set_new(object, "bci", json_integer(finding->bci));
    }
    set_text(object, "verdict", verdict_names[finding->verdict]);
    set_text(object, "diagnosis", diagnosis_text(finding->diagnosis, finding->distance).text);
    set_text(object, "blame", blame_names[finding->blame]);
    const struct known *known = case_known_entry(test, finding);
    json_object_set_new(object, "known", json_boolean(known));
    if (known && known->why)
        set_text(object, "why", known->why);

    struct text text = {0};
    add_replay(&text, test, finding);
    set_text(object, "replay", text_string(&text));
    text_deinit(&text);
    text_add(&text, "%s%s", finding->explanation,
             finding->needs_idleness ? "   `honest` allows giving up, but not at every stop.\n"
                                     : "");
    set_text(object, "explanation", text_string(&text));
    if (finding->side_by_side[0])
        set_text(object, "side_by_side", finding->side_by_side);
    text_deinit(&text);
    return object;
}

static json_t *missed_to_json(const struct known *known)
{
    json_t *object = json_object();
    set_text(object, "function", known->function);
    set_count(object, "line", known->place.line);
    if (known->diagnosis != DIAGNOSIS_COUNT)
        set_text(object, "diagnosis", diagnosis_text(known->diagnosis, known->distance).text);
    return object;
}

static void set_counts(json_t *object, const struct counts *counts)
{
    json_t *verdicts = json_object();
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        set_count(verdicts, verdict_names[i], counts->verdicts[i]);
    set_count(object, "stops", counts->stops);
    json_object_set_new(object, "verdicts", verdicts);
    set_count(object, "true_frames", counts->true_frames);
    set_count(object, "recovered_frames", counts->recovered_frames);
    if (counts->true_logical_frames) {
        set_count(object, "true_logical_frames", counts->true_logical_frames);
        set_count(object, "recovered_logical_frames", counts->recovered_logical_frames);
    }
    set_count(object, "lost_registers", counts->lost_registers);
    set_count(object, "left_out", counts->left_out);
    set_count(object, "abandoned", counts->abandoned);
}

static json_t *listing_to_json(const struct test_case *test)
{
    json_t *listing = samples_to_json(&test->records);
    // The page's `show` commands need these.
    set_text(listing, "call", test->settings->call.function.text);
    set_text(listing, "args", test->settings->call.list);
    return listing;
}

json_t *case_to_json(const struct test_case *test)
{
    json_t *object = json_object();
    set_text(object, "scenario", test->scenario->path);
    set_text(object, "arch", test->arch ? test->arch->name : NULL);
    set_text(object, "unwinder", test->unwinder->label);
    if (test->unwinder->declares.version[0])
        set_text(object, "version", test->unwinder->declares.version);
    set_text(object, "status", status_names[case_status(test)]);
    if (test->has_error || test->wrong_frames)
        set_text(object, "reason", test->has_error ? test->error.message : test->wrong_frames);
    if (test->has_error) {
        set_text(object, "where", test->error.where[0] ? test->error.where : test->scenario->path);
        json_object_set_new(object, "harness_fault",
                            json_boolean(test->error.kind == ERROR_HARNESS));
    }
    json_object_set_new(object, "partial", json_boolean(case_is_partial(test)));
    if (test->scenario->core && test->scenario->core->end != END_ROOT)
        set_count(object, "judged_frames", test->scenario->core->frame_count);
    set_counts(object, &test->counts);
    if (test->novelty)
        set_count(object, "repeats", test->novelty->repeats);
    if (test->novelty && test->novelty->is_full)
        json_object_set_new(object, "too_many_to_remember", json_true());

    json_t *findings = json_array();
    for (size_t i = 0; i < test->findings.count; i++)
        json_array_append_new(findings, finding_to_json(test, test->findings.items[i]));
    json_object_set_new(object, "findings", findings);
    json_t *missed = json_array();
    for (size_t i = 0; i < test->scenario->known_count; i++)
        if (case_misses(test, &test->scenario->known[i]))
            json_array_append_new(missed, missed_to_json(&test->scenario->known[i]));
    json_object_set_new(object, "missed", missed);
    if (test->settings->keeps_samples)
        json_object_set_new(object, "listing", listing_to_json(test));
    return object;
}

json_t *json_without_listings(const json_t *cases)
{
    json_t *copies = json_array();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *copy = json_copy(json_array_get(cases, i));
        json_object_del(copy, "listing");
        json_array_append_new(copies, copy);
    }
    return copies;
}

static void set_errors(json_t *report, const char *problems)
{
    struct arena arena = {0};
    json_t *errors = json_array();
    for (const char *line = problems; *line; line = strchr(line, '\n') + 1)
        json_array_append_new(errors, json_text(arena_copy(&arena, line, strcspn(line, "\n"))));
    json_object_set_new(report, "errors", errors);
    arena_deinit(&arena);
}

bool json_report_write(json_t *cases, json_t *shard, const char *problems, const char *path,
                       struct error *error)
{
    // A shard keeps its listings for the HTML report of the merged run.
    json_t *report = json_pack("{s:i, s:O*, s:o}", "format", REPORT_FORMAT, "shard", shard, "cases",
                               shard ? json_incref(cases) : json_without_listings(cases));
    if (*problems)
        set_errors(report, problems);
    char *dump = json_dumps(report, JSON_INDENT(1));
    if (!dump)
        abort();
    size_t length = strlen(dump);
    dump[length] = '\n';
    bool ok = file_write(path, dump, length + 1, error);
    free(dump);
    json_decref(report);
    return ok;
}

enum status json_status(const json_t *report_case)
{
    enum status status = STATUS_PASS;
    while (status + 1 < STATUS_COUNT &&
           strcmp(status_names[status], json_text_at(report_case, "status")) != 0)
        status++;
    return status;
}

enum error_kind json_error_kind(const json_t *report_case)
{
    if (json_flag_at(report_case, "harness_fault"))
        return ERROR_HARNESS;
    return json_status(report_case) == STATUS_UNSUPPORTED ? ERROR_UNSUPPORTED : ERROR_INPUT;
}
