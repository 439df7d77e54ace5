/* Guesses which findings have one cause. It changes no verdict. README.md gives the rules. */
#pragma once

#include "harness/result/groups.h"

struct attribution {
    struct finding_ref ref;
    /** Equal for findings that likely have one cause. */
    size_t cause;
    /** How many unusual traits the finding has. */
    unsigned oddity;
};

/** One for each finding of the list. Free the result. */
struct attribution *attribute_findings(const struct case_list *list, size_t *count);
