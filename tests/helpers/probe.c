#include "helpers/probe.h"

#include "helpers/guest.h"
#include "helpers/program.h"

static const char *function_text(const struct function *function)
{
    static const char *const shapes[] = {"fp", "sp", "leaf", "alloca", "realign"};
    const char *text = formatted("frame: %s, size: %u, saves: %u, record: %s",
                                 shapes[function->shape], function->size, function->save_count,
                                 function->record == RECORD_TOP ? "top" : "bottom");
    if (function->recurse)
        text = formatted("%s, recurse: %u", text, function->recurse);
    if (function->call_count)
        text =
            formatted("%s, calls: [%s%s]", text, function->calls[0].text,
                      function->call_count > 1 ? formatted(", %s", function->calls[1].text) : "");
    if (function->tail_call.text)
        text = formatted("%s, tail_call: %s", text, function->tail_call.text);
    if (function->noreturn_call.text)
        text = formatted("%s, noreturn_call: %s", text, function->noreturn_call.text);
    return text;
}

const char *random_scenario(uint64_t seed)
{
    enum {
        /** Larger frames only go round the loop that probes them more often. */
        SIZE_LIMIT = 20000
    };
    struct function functions[RANDOM_FUNCTIONS];
    random_functions(seed, functions);
    const char *text = "functions:\n";
    for (struct function *function = functions; function < functions + RANDOM_FUNCTIONS;
         function++) {
        function->size %= SIZE_LIMIT;
        text = formatted("%s  %s: {%s}\n", text, function->name.text, function_text(function));
    }
    return formatted("%s  handler: {frame: %s, saves: 2}\n", text, seed % 2 ? "fp" : "sp");
}

struct run run_text(const char *text, const char *options)
{
    static int count;
    return run_truestack("run %s %s", scratch_write(formatted("text-%d.yaml", ++count), text),
                         options);
}

const char *probe(const char *option)
{
    static const char *path;
    if (!path)
        path = build_plugin("-DREFERENCE='\"" BUILD_DIR "/unwinders/cfi.so\"' "
                            "tests/programs/probe_plugin.c");
    return formatted("-u %s:%s", path, option);
}

const char *probe_log(const char *text, const char *options)
{
    const char *log = scratch_write("probe.log", "");
    assert_status(
        run_text(text, formatted("%s %s", probe(formatted("log=%s", log)), options)).outcome, 0);
    return read_whole_file(log, NULL);
}

void assert_every_walk_exact(struct run run)
{
    assert_status(run.outcome, 0);
    json_t *cases = json_object_get(run.json, "cases");
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *item = json_array_get(cases, i);
        assert_true(number_at(item, "stops") > 0);
        assert_int_equal(verdict_count(item, "exact"), number_at(item, "stops"));
    }
}
