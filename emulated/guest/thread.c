#include "emulated/guest/thread.h"

#include "support/printable.h"

#include <stdio.h>

struct thread_label thread_label(const struct thread_identity *identity)
{
    struct thread_label label;
    if (identity->name)
        snprintf(label.text, sizeof label.text, "%u (%.48s)", identity->number,
                 printable_name(identity->name).text);
    else
        snprintf(label.text, sizeof label.text, "%u", identity->number);
    return label;
}
