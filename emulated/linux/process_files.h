/* A process's file system and descriptors. */
#pragma once

#include "emulated/linux/process.h"

/** From the process's launch. Deinit them either way. */
bool process_files_init(struct process *process, struct error *error);
void process_files_deinit(struct process *process);

/** Fails if a system call's result says that it has passed a limit on files. */
bool check_file_limits(const struct process *process, uint64_t result, struct error *error);

/** Adds to the error of a run that failed the files that the guest was denied. */
void explain_denials(const struct process *process, struct error *error);

/** A line of /proc/self/maps. `path` is the guest's path to the file of its module, or NULL. */
void text_add_mapping(struct text *text, struct process *process, const struct mapping *mapping,
                      const char *path);
