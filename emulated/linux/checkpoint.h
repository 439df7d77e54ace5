/* A state of a process with one thread, to which it can be put back. Registers are not part. */
#pragma once

#include "emulated/linux/process.h"

/** Zero is valid, and holds nothing. */
struct checkpoint {
    struct arena arena;
    uint64_t start;
    uint64_t end;
    /** In those that can be written, `bytes` is a copy. */
    struct mapping *mappings;
    size_t mapping_count;
    /** For its heap and its actions. */
    struct process *process;
    uint64_t blocked;
    /** For each descriptor, the serial number of its file plus one, or 0. */
    uint64_t *files;
    size_t file_count;
};

/** It covers the memory between `start` and `end`. */
void checkpoint_init(struct checkpoint *checkpoint, const struct process *process, uint64_t start,
                     uint64_t end);
void checkpoint_deinit(struct checkpoint *checkpoint);

/**
 * Drops newer mappings and descriptors too. Fails, leaving the process of no use, if it has more
 * threads than one, or has lost a mapping or a descriptor.
 */
bool checkpoint_restore(const struct checkpoint *checkpoint, struct process *process);
