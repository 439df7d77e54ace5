#include "helpers/afl.h"

#include <stdlib.h>
#include <string.h>

const char *build_hidden_defect(const char *name, const char *compiler)
{
    const char *plugin = scratch_path(name);
    assert_status(run_shell("%s -O2 -shared -fPIC -I include -DREFERENCE='\"" BUILD_DIR
                            "/unwinders/cfi.so\"' tests/programs/hidden_defect_plugin.c -o %s",
                            compiler, plugin),
                  0);
    return plugin;
}

struct outcome fuzz_until(const char *arguments, const char *out, const char *sign)
{
    // `exec` gives truestack the shell's id, which is what the watcher knows.
    return run_shell("(while kill -0 $$; do ls %s/%s && exec kill -INT $$; sleep 0.2; done) "
                     ">/dev/null 2>&1 & exec " TRUESTACK " fuzz --afl --time 280 %s --out %s",
                     out, sign, arguments, out);
}

double afl_statistic(const char *out, unsigned job, const char *name)
{
    const char *all = read_whole_file(formatted("%s/afl/job%u/fuzzer_stats", out, job), NULL);
    const char *line = strstr(all, formatted("\n%s ", name));
    if (!line)
        fail_test("there is no %s in:\n%s", name, all);
    return strtod(strchr(line, ':') + 1, NULL);
}

void assert_nothing_runs_in(const char *out)
{
    // afl-fuzz and its targets all have the folder in their environment.
    struct outcome left = run_shell("for try in $(seq 50); do"
                                    "  left=$(grep -lsF 'STATE=%s/afl' /proc/[0-9]*/environ);"
                                    "  [ -n \"$left\" ] || break; sleep 0.1;"
                                    "done; printf %%s \"$left\"",
                                    out);
    assert_string_equal(left.out, "");
}
