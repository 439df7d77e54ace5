/* The folder that a fuzzing run leaves: one reduced scenario for each distinct fault. */
#pragma once

#include "fuzz/campaign/known_faults.h"
#include "fuzz/campaign/trial.h"

struct findings_folder {
    const char *path;
    /** Has one unwinder. */
    const struct settings *settings;
    /** May be NULL. With one, each architecture has faults of its own, and known ones get no file.
     */
    const struct baseline *baseline;
    /** From then on, nothing is reduced. */
    const struct deadline *deadline;
    /** Told of each file as soon as it is whole. */
    void (*written)(void *context, const char *file, struct finding_kind kind);
    void *context;
    /** The distinct new faults of this run, also those whose files were there already. */
    size_t count;
    /** Those faults, for record_faults(). */
    struct case_list faults;
    size_t known_count;
    /** Failures that did not occur again in a fresh process. */
    uint64_t unconfirmed;
    /** Of `count`, those that the deadline kept from being reduced. They are not in `faults`. */
    size_t unreduced;
    /** Failures after the deadline that may be cases of a fault which was found or is known. */
    uint64_t unexamined;

    /* Private. */
    struct arena arena;
    VECTOR(struct met_cause) causes;
    /** What the failures that look alike have come to. */
    struct map histories;
};

/** Makes the folder if need be. Set the members above first. */
bool findings_folder_create(struct findings_folder *folder, struct error *error);
void findings_folder_deinit(struct findings_folder *folder);

/**
 * Confirms the failure in a fresh process, reduces it, and writes it unless its cause is known.
 * With a baseline it must be given every failure, since one that looks like a known fault may have
 * another cause; it then chooses which to reduce.
 * `suspect` is NULL if all that is known is that the unwinder died or hung; `death` is then the
 * status that waiting for it gave.
 */
bool findings_folder_add(struct findings_folder *folder, const struct scenario *scenario,
                         const struct arch *arch, const struct suspect *suspect, int death,
                         struct error *error);

/** A process that was killed for hanging has no status. The arguments are as above. */
struct finding_kind kind_of_failure(const struct suspect *suspect, int death);

/** Writes a program that fares worse than on record as it is: reducing may lead to an old fault. */
bool findings_folder_add_worse(struct findings_folder *folder, const struct scenario *scenario,
                               struct finding_kind kind, struct error *error);

/**
 * True if reducing would most likely give an earlier cause once more, as it has done for others
 * with this symptom. Ever fewer such failures are let through, or a common fault takes all the
 * time.
 */
bool findings_folder_expects_repeat(struct findings_folder *folder, const struct scenario *scenario,
                                    const struct arch *arch, const struct suspect *suspect);

/* These keep a scenario as it is, in a .txt file, where `run` on the folder passes it by. */

bool findings_folder_keep_unconfirmed(struct findings_folder *folder,
                                      const struct scenario *scenario, struct error *error);
/** For one that the harness could not build or follow. Always fails, if it can with `reason`. */
bool findings_folder_keep_error(struct findings_folder *folder, const struct scenario *scenario,
                                const struct error *reason, struct error *error);

/** Deaths say little of their cause, so after the first few only ever rarer ones are examined. */
static inline bool is_worth_examining(uint64_t nth_death)
{
    return nth_death <= 4 || (nth_death & (nth_death - 1)) == 0;
}
