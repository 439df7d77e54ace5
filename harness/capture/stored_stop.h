/* A stored core as a trace of one stop, with its expected frames in the truth's place. */
#pragma once

#include "emulated/record/trace.h"
#include "harness/judge/code_index.h"
#include "harness/run/settings.h"
#include "harness/scenario/capture.h"
#include "harness/scenario/scenario.h"

struct stored_stop;

/** `code_index` is of the image that stored_image_load() made. Destroy `*stored` either way. */
bool stored_stop_create(struct stored_stop **stored, const struct scenario *scenario,
                        struct code_index *code_index, const struct settings *settings,
                        struct error *error);
/** `stored` may be NULL. */
void stored_stop_destroy(struct stored_stop *stored);

struct trace *stored_stop_trace(struct stored_stop *stored);

/** Fails if the expected frames are not fit to pass or fail an unwinder at this level. */
bool stored_stop_check_truth(const struct stored_stop *stored, enum level level,
                             struct error *error);

/** Adds the command that imports a core again, into the scenario that was made from it. */
void add_update_command(struct text *text, const struct settings *settings, const char *core_path,
                        const char *scenario_path);

/** The error is ERROR_UNSUPPORTED. */
bool unwinder_walks_cores(const struct unwinder *unwinder, const struct arch *arch,
                          struct error *error);
