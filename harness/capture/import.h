/* From a core file to a scenario. */
#pragma once

#include "harness/capture/whole_memory.h"
#include "harness/run/settings.h"
#include "harness/scenario/scenario.h"

/** Set the first members and zero the rest. It must not move afterwards. */
struct import {
    const char *core_path;
    /** Where the scenario will be. */
    const char *out_path;
    /** May be NULL in an update. */
    const char *program_path;
    /** May be NULL. */
    const char *sysroot;
    /** A position from 1 or, failing that, an id. 0 for the first. */
    uint64_t thread;
    /** The scenario at `out_path` is from this core, and only gains what more is read. */
    bool is_update;
    /** Its unwinders all walk the core's architecture, and the first is the reference. */
    const struct settings *settings;
    /** The unwinders from this one on were not named: they only confirm or dispute frames. */
    size_t first_unnamed;
    /** The user states that this one's frames are right. May be NULL. */
    const struct unwinder *trusted;

    /* Results. */
    struct scenario scenario;
    struct capture kept;
    struct core_file core;
    struct inventory inventory;
    /** If the unwinders disagree: on what, and their answers side by side. */
    struct text dispute;
    /** A line for each named unwinder that gave no more frames, with its reason. */
    struct text notes;

    /* Private. */
    struct arena arena;
    struct file_view file;
    struct image earlier_image;
    struct whole_memory memory;
};

/** Reads the core's headers, which tell its architecture. Deinit `import` either way. */
bool import_open(struct import *import, struct error *error);
/** Makes the scenario, and writes nothing. */
bool import_core(struct import *import, struct error *error);
void import_deinit(struct import *import);
