#include "harness/result/case_result.h"

#include <stdlib.h>

const char *const status_names[STATUS_COUNT + 1] = {
    [STATUS_PASS] = "pass",   [STATUS_FAIL] = "fail",   [STATUS_XFAIL] = "xfail",
    [STATUS_XPASS] = "xpass", [STATUS_ERROR] = "error", [STATUS_UNSUPPORTED] = "unsupported",
};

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
        fails |= !result->findings[i].is_known;
    result->status = fails                       ? STATUS_FAIL
                     : result->missed_count > 0  ? STATUS_XPASS
                     : result->finding_count > 0 ? STATUS_XFAIL
                                                 : STATUS_PASS;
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
