/* One stop as files that debuggers read: a program, a core, and the true frames. */
#pragma once

#include "harness/run/loaded_scenario.h"

#define EXPORT_FRAMES_FILE "frames.txt"
/** How that begins. */
#define EXPORT_MARK "truestack export"
#define EXPORT_GDB_FILE "backtrace.gdb"
#define EXPORT_ADD_LIBRARY "with confirm off -- add-symbol-file "

struct exported_file {
    const char *name;
    const uint8_t *bytes;
    size_t size;
    bool is_program;
};

/** The caller sets the first two, and zeroes the rest. */
struct export
{
    /** Where the files will go. */
    const char *folder;
    /** The file that is being exported, or NULL. No library takes its place. */
    const char *input;
    struct arena arena;
    /** EXPORT_FRAMES_FILE is the last. Some bytes belong to the loaded scenario. */
    VECTOR(struct exported_file) files;
};

/** The core shows the scenario's damage, where a core can. Deinit `export` either way. */
bool export_stop(struct export *export, struct loaded_scenario *loaded, struct trace *trace,
                 size_t step, struct error *error);
void export_deinit(struct export *export);
