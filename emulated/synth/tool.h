/* Runs an assembler or a linker on bytes in memory, within limits on time, memory and output. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <stdint.h>

/* These tools seek in their files, so they need names for them. */
#define TOOL_INPUT_PATH "/proc/self/fd/0"
#define TOOL_OUTPUT_PATH "/proc/self/fd/1"

enum {
    TOOL_CPU_SECONDS_LIMIT = 5,
    TOOL_MEMORY_LIMIT = 1 << 30,
};

struct tool_run {
    const void *input;
    size_t input_size;
    size_t output_limit;

    /* The results, in the arena. */
    bool is_missing;
    bool succeeded;
    uint8_t *output;
    size_t output_size;
    char *messages;
};

/** `command` ends in NULL. Fails only if no process can be started. */
bool tool_run(struct tool_run *run, const char *const *command, struct arena *arena,
              struct error *error);

/** Whether the host's own tools, which have no prefix, are for this triple. */
bool tool_is_native(const char *triple);

/** The Debian package that has this target's assembler and linker. */
const char *tool_package(struct arena *arena, const char *triple);
