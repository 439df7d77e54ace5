/* Files in the guest's memory, and the modules that some of them are. */
#pragma once

#include "emulated/linux/process.h"

/** What mmap() asks for. The range is free, and the mapping has neither a name nor bytes yet. */
struct file_request {
    struct mapping wanted;
    struct inode *node;
    uint64_t offset;
};

/**
 * As for perf, an ELF file is a module from when its code is mapped executable. Returns false if
 * that module cannot be read. Otherwise `*is_mapped` says whether there was room.
 */
bool map_file(struct process *process, struct file_request request, bool *is_mapped,
              struct error *error);

/** Whether `mapping`, put over a part of `module`, is one of its segments. `node` may be NULL. */
bool is_segment_of(struct process *process, const struct module *module,
                   const struct mapping *mapping, const struct inode *node);

/** Maps what the program's PT_INTERP names, as the kernel does. Returns NULL if it cannot. */
const struct module *load_interpreter(struct process *process, struct error *error);

/** If the interpreter has just given up before it started the program, says so and returns true. */
bool explain_failed_load(const struct process *process, struct error *error);
