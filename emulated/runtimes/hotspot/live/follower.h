/* The true stack of a real HotSpot. README.md has the rules. */
#pragma once

#include "emulated/truth/live_runtime.h"

extern const struct live_runtime live_hotspot;
