#include "emulated/engine/versions.h"

#include <capstone.h>
#include <unicorn/unicorn.h>

void add_library_versions(struct text *text)
{
    // A byte each, from the top: major, minor, patch, release candidate.
    unsigned unicorn = uc_version(NULL, NULL);
    text_add(text, "Unicorn %u.%u.%u\n", unicorn >> 24, unicorn >> 16 & UINT8_MAX,
             unicorn >> 8 & UINT8_MAX);
    int major = 0;
    int minor = 0;
    cs_version(&major, &minor);
    text_add(text, "Capstone %d.%d\n", major, minor);
}
