/* Names the place in an unwinder where it crashed. */
#pragma once

#include "harness/host/crash_site.h"

/** "step+0x1c (mine.so, mine.c:12)", or as much of that as the library tells; or "". */
struct name_text describe_crash_site(const struct crash_site *site);
