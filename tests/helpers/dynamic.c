#include "helpers/dynamic.h"

#include "helpers/guest.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

const char *build_hosted(const char *compiler, const char *library_flags, const char *program_flags)
{
    static int count;
    const char *folder = scratch_path(formatted("hosted-%d", ++count));
    const char *compile = formatted("%s -O1 -D_GNU_SOURCE -fasynchronous-unwind-tables", compiler);
    // The two that take turns at an address need different rules.
    assert_status(run_shell("mkdir '%s' && for library in linked:3 first:5 second:90; do "
                            "name=${library%%:*}; %s %s -shared -fPIC -DPREFIX=$name "
                            "-DFRAME=${library#*:} tests/programs/dynamic/visits.c "
                            "-o '%s'/lib$name.so || exit; done",
                            folder, compile, library_flags, folder),
                  0);
    assert_status(run_shell("%s %s tests/programs/dynamic/hosted.c -L '%s' -llinked "
                            "-Wl,-z,lazy,-rpath,'$ORIGIN' -o '%s/hosted'",
                            compile, program_flags, folder, folder),
                  0);
    return formatted("%s/hosted", folder);
}

json_t *assert_runs_as_on_witness(const char *arch, const char *program)
{
    struct outcome witness =
        run_shell("%s '%s'", strcmp(arch, "x86_64") == 0 ? "" : qemu_for(arch), program);
    assert_status(witness, 0);
    const char *output = scratch_path("guest-output");
    struct run run =
        run_truestack("run '%s' -u cfi --stop first --force --guest-output '%s'", program, output);
    assert_string_equal(run.outcome.err, "");
    assert_string_equal(read_whole_file(output, NULL), witness.out);
    json_t *report_case = case_of(run, NULL, arch, "cfi");
    json_t *findings = json_object_get(report_case, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        assert_string_not_equal(string_at(json_array_get(findings, i), "blame"), "unwinder");
    return report_case;
}

void assert_wrong_tables_only_in(json_t *report_case, const char *const *patterns)
{
    json_t *findings = json_object_get(report_case, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        bool is_expected = strcmp(string_at(finding, "blame"), "metadata") != 0;
        for (const char *const *pattern = patterns; *pattern; pattern++)
            is_expected |= fnmatch(*pattern, string_at(finding, "function"), 0) == 0;
        if (!is_expected)
            fail_test("a table is blamed: %s", string_at(finding, "replay"));
    }
}
