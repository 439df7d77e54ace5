#include "harness/result/case_result.h"

#include <stdio.h>
#include <stdlib.h>

const char *const status_names[STATUS_COUNT + 1] = {
    [STATUS_PASS] = "pass",   [STATUS_FAIL] = "fail",   [STATUS_XFAIL] = "xfail",
    [STATUS_XPASS] = "xpass", [STATUS_ERROR] = "error", [STATUS_UNSUPPORTED] = "unsupported",
};

struct name_text finding_kind_text(struct finding_kind kind)
{
    struct name_text name;
    snprintf(name.text, sizeof name.text, "%.200s (%s)",
             diagnosis_text(kind.diagnosis, kind.distance).text, verdict_names[kind.verdict]);
    return name;
}

void case_list_deinit(struct case_list *list)
{
    free(list->cases.items);
    arena_deinit(&list->arena);
}

void case_result_conclude(struct case_result *result)
{
    if (result->status >= STATUS_ERROR)
        return;
    bool fails = result->reason || result->regression || result->counts.abandoned > 0;
    for (size_t i = 0; i < result->finding_count; i++)
        fails |= finding_fails(&result->findings[i]);
    result->status = fails                       ? STATUS_FAIL
                     : result->missed_count > 0  ? STATUS_XPASS
                     : result->finding_count > 0 ? STATUS_XFAIL
                                                 : STATUS_PASS;
}

void case_result_choose_blames(struct case_result *result, unsigned blames)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        struct finding_result *finding = &result->findings[i];
        unsigned own = 1U << finding->kind.blame |
                       (unsigned)(finding->kind.verdict >= VERDICT_CRASH) << BLAME_UNWINDER;
        finding->is_ignored = !finding->is_known && !(own & blames);
    }
    case_result_conclude(result);
}

struct error case_result_error(const struct case_result *result)
{
    struct error error;
    error_set(&error,
              result->is_harness_fault               ? ERROR_HARNESS
              : result->status == STATUS_UNSUPPORTED ? ERROR_UNSUPPORTED
                                                     : ERROR_INPUT,
              (struct place){.file = result->where}, "%s", result->reason);
    return error;
}
