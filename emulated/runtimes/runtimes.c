#include "emulated/runtimes/azul/azul.h"
#include "emulated/runtimes/hotspot/hotspot.h"
#include "emulated/runtimes/hotspot/live/follower.h"
#include "emulated/runtimes/jikes/jikes.h"
#include "emulated/runtimes/maxine/maxine.h"

const struct runtime *const runtimes[] = {
    &runtime_hotspot, &runtime_jikes, &runtime_maxine, &runtime_azul, NULL,
};

const struct live_runtime *const live_runtimes[] = {&live_hotspot, NULL};
