#include "harness/names/labels.h"

#include "harness/names/demangle.h"
#include "harness/names/plt.h"

#include <stdio.h>

struct code_label label_of(const struct function_id *function, uint64_t pc)
{
    struct plt_entry entry;
    if (function->symbol)
        return (struct code_label){demangled(function->symbol), function->start};
    if (function->module && plt_entry_at(function->module, pc, &entry))
        return (struct code_label){entry.name, entry.start};
    return (struct code_label){function_name(function), function->start};
}

struct name_text label_with_offset(const struct function_id *function, uint64_t pc)
{
    struct code_label label = label_of(function, pc);
    struct name_text place;
    snprintf(place.text, sizeof place.text, "%.230s+0x%lx", label.name.text, pc - label.start);
    return place;
}
