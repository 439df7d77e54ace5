/* Functions as people know them. Entries of `known` go by function_name(), which never changes. */
#pragma once

#include "harness/tables/code_index.h"

struct code_label {
    struct name_text name;
    /** Offsets count from here. It is the function's start, but for an entry of the PLT. */
    uint64_t start;
};

/** `pc` is in `function`, or just past it. */
struct code_label label_of(const struct function_id *function, uint64_t pc);

/** "ns::f+0x4", or "memcpy@plt+0x6". */
struct name_text label_with_offset(const struct function_id *function, uint64_t pc);
