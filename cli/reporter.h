/* Takes cases as they end, prints them, and writes the reports that were asked for. */
#pragma once

#include "cli/options.h"
#include "harness/baseline/baseline.h"
#include "harness/report/terminal.h"

struct reporter {
    const struct options *options;
    /** Add cases to its list, and then call reporter_catch_up(). */
    struct report report;
    enum exit_status status;
    /** A progress line is to be cleared before anything is printed. */
    bool shows_progress;

    /* Private. */
    size_t taken_count;
    struct terminal_style style;
    struct baseline baseline;
    /** The last one printed. Each case of a scenario would repeat it. */
    struct error last_error;
};

/** Fails if the options conflict or the baseline is unsound. Deinit `reporter` either way. */
bool reporter_init(struct reporter *reporter, const struct options *options, struct error *error);
void reporter_deinit(struct reporter *reporter);

/** Holds the new cases to the baseline, and prints them. */
void reporter_catch_up(struct reporter *reporter);

/** Call after the last case. Updates the baseline if that was asked for, and prints the causes and
 * totals. */
void reporter_sum_up(struct reporter *reporter);

/** An error that belongs to no case. One that was said already is not said again. */
void reporter_fail(struct reporter *reporter, const struct error *error);

/* A CI job that checks nothing must not be green, so these fail unless such a case ran. */
void reporter_require_unwinder(struct reporter *reporter, const char *label);
void reporter_require_arch(struct reporter *reporter, const char *name);

/** Writes the files, and gives the exit status. */
enum exit_status reporter_finish(struct reporter *reporter);
