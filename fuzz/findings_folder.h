/* The folder that a fuzzing run leaves: one reduced scenario for each distinct fault. */
#pragma once

#include "fuzz/reduce.h"

struct findings_folder {
    const char *path;
    /** Has one unwinder. */
    const struct settings *settings;
    /** Told of each file as soon as it is whole. */
    void (*written)(void *context, const char *file, const struct reduction *reduction);
    void *context;
    /** The distinct faults of this run, also those whose files were there already. */
    size_t count;

    /* Private. */
    struct arena arena;
    VECTOR(const char *) causes;
};

/** Makes the folder if need be. Set the members above first. */
bool findings_folder_create(struct findings_folder *folder, struct error *error);
void findings_folder_deinit(struct findings_folder *folder);

/**
 * Confirms the finding in a fresh process, reduces it, and writes it unless its cause is known.
 * `*is_confirmed` is false if it did not occur again.
 */
bool findings_folder_add(struct findings_folder *folder, const struct scenario *scenario,
                         const struct arch *arch, struct symptom wanted, bool *is_confirmed,
                         struct error *error);

/** Keeps a scenario as it is, in a .txt file, where `run` on the folder passes it by. */
bool findings_folder_keep(struct findings_folder *folder, const struct scenario *scenario,
                          const char *kind, struct error *error);
