/* A stored core as the source of one stop, with its expected frames in the truth's place. */
#pragma once

#include "emulated/truth/trace.h"
#include "harness/host/unwinder.h"
#include "harness/scenario/scenario.h"
#include "harness/stored/memory.h"
#include "harness/tables/code_index.h"
#include "support/text.h"

struct stored_stop {
    /** First, so that its function can get from it to the rest. */
    struct provenance provenance;
    struct trace trace;
    struct stored_memory memory;

    /* Private. */
    struct arena arena;
    struct snapshot snapshot;
    struct site site;
    struct step step;
};

/**
 * `code_index` is of the image that stored_image_load() made. `command` is how to call truestack,
 * or NULL. Destroy `*stored` either way.
 */
bool stored_stop_create(struct stored_stop **stored, const struct scenario *scenario,
                        struct code_index *code_index, const char *command, struct error *error);
/** `stored` may be NULL. */
void stored_stop_destroy(struct stored_stop *stored);

/** Fails if the expected frames are not fit to pass or fail an unwinder at this level. */
bool stored_stop_check_truth(const struct stored_stop *stored, enum level level,
                             struct error *error);

/**
 * Fails with ERROR_UNSUPPORTED unless it is known which frames an unwinder that `hides` some kinds
 * must show. A frame with no methods is native if it is in a module.
 */
bool stored_stop_tells_kinds(const struct stored_stop *stored, uint32_t hides, struct error *error);

/** Adds the command that imports a core again, into the scenario that was made from it. */
void add_update_command(struct text *text, const char *command, const char *core_path,
                        const char *scenario_path);

/** Adds "agreed by cfi, libdw" or the like. */
void add_voucher(struct text *text, const struct capture_frame *frame);

/** The error is ERROR_UNSUPPORTED. */
bool unwinder_walks_cores(const struct unwinder *unwinder, const struct arch *arch,
                          struct error *error);
