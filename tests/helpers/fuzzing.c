#include "helpers/fuzzing.h"

#include "support/text.h"

#include <glob.h>
#include <string.h>

enum {
    LINE_LIMIT = 15
};

struct fuzzing run_fuzz(const char *format, ...)
{
    static unsigned count;
    struct text options = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&options, format, arguments);
    va_end(arguments);
    struct fuzzing fuzzing = {.folder = scratch_path(formatted("findings-%u", ++count))};
    fuzzing.outcome =
        run_shell("'" TRUESTACK "' fuzz %s --out '%s'", text_string(&options), fuzzing.folder);
    text_deinit(&options);
    return fuzzing;
}

void assert_short_and_replayable(struct fuzzing fuzzing, const char *unwinder)
{
    assert_status(fuzzing.outcome, 1);
    glob_t files;
    if (glob(formatted("%s/*", fuzzing.folder), 0, NULL, &files) != 0)
        fail_test("%s left nothing", fuzzing.outcome.command);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *text = read_whole_file(files.gl_pathv[i], NULL);
        size_t lines = 0;
        for (const char *rest = text; (rest = strchr(rest, '\n')); rest++)
            lines++;
        if (lines > LINE_LIMIT)
            fail_test("%s left %zu lines:\n%s", fuzzing.outcome.command, lines, text);
        assert_status(run_shell("'" TRUESTACK "' run '%s' -u %s", files.gl_pathv[i], unwinder), 1);
    }
    globfree(&files);
}
