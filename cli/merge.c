/* `truestack merge`. */
#include "cli/commands.h"

#include "cli/reporter.h"
#include "harness/report/merger.h"

/** No shard can tell by itself whether an unwinder or an architecture ran a case. */
static void require_cases(struct reporter *reporter, const struct shard *shard)
{
    for (size_t i = 0; i < shard->unwinder_count && reporter->status < EXIT_BAD_INPUT; i++)
        reporter_require_unwinder(reporter, shard->unwinders[i]);
    for (size_t i = 0; i < shard->arch_count && reporter->status < EXIT_BAD_INPUT; i++)
        reporter_require_arch(reporter, shard->arches[i]);
}

static void report(struct reporter *reporter, const struct merger *merger)
{
    struct error error;
    bool has_run_a_case = false;
    for (size_t i = 0; i < merger->cases.count; i++) {
        *VECTOR_ADD(&reporter->report.list.cases) = merger->cases.items[i];
        has_run_a_case |= merger->cases.items[i].status != STATUS_UNSUPPORTED;
    }
    reporter_catch_up(reporter);
    reporter_sum_up(reporter);
    for (size_t i = 0; i < merger->report_count; i++) {
        for (size_t j = 0; j < merger->reports[i].problems.count; j++) {
            (void)FAIL(&error, "%s", merger->reports[i].problems.items[j]);
            reporter_fail(reporter, &error);
        }
    }
    for (size_t i = 0; i < merger->report_count; i++)
        require_cases(reporter, &merger->reports[i].shard);
    if (!has_run_a_case && reporter->status < EXIT_BAD_INPUT) {
        (void)FAIL(&error, "the reports have no case that ran");
        reporter_fail(reporter, &error);
    }
}

enum exit_status merge_command(struct options *options)
{
    struct merger merger = {0};
    struct reporter reporter = {0};
    struct error error;
    bool ok = (options->paths.count > 0 ||
               FAIL(&error, "`merge` needs the JSON reports to merge (see --help)")) &&
              merge_reports(&merger, options->paths.items, options->paths.count, &error) &&
              reporter_init(&reporter, options, &error);
    if (ok)
        report(&reporter, &merger);
    enum exit_status status = ok ? reporter_finish(&reporter) : print_error(&error);
    reporter_deinit(&reporter);
    merger_deinit(&merger);
    return status;
}
