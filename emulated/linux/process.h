/* A Linux process with one thread, whose system calls never reach the host. */
#pragma once

#include "emulated/machine/machine.h"

enum {
    LAST_WORDS_SIZE = 160
};

struct process {
    struct machine machine;
    uint64_t heap_start;
    uint64_t heap_break;
    uint64_t heap_end;
    uint64_t next_mapping;
    uint64_t random_state;
    /** The end of what it wrote to standard error, to explain an abort. */
    char last_words[LAST_WORDS_SIZE + 1];
};

/** How a run ended. All but the first two come with an error. */
enum process_end {
    PROCESS_EXITED,
    /** The machine's observer asked. */
    PROCESS_HALTED,
    PROCESS_FAILED,
    /** It passed the limit of instructions, or overflowed its stack. */
    PROCESS_RAN_AWAY,
};

/**
 * Loads the image as execve() would. `args` follow the program's name, and end in NULL.
 * `process` must not move afterwards. Deinit it either way.
 */
bool process_init(struct process *process, const struct image *image, const char *const *args,
                  struct error *error);
void process_deinit(struct process *process);

enum process_end process_run(struct process *process, struct error *error);
