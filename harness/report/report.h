/* A run's results, and the formats of the files that they can be written to. */
#pragma once

#include "harness/report/shards.h"
#include "harness/result/groups.h"
#include "support/file_view.h"
#include "support/text.h"

/** Zero is a valid empty report. */
struct report {
    struct case_list list;
    /** Of its findings, once the last case is in. */
    struct group_list groups;
    /** The errors that belong to no case. */
    VECTOR(const char *) problems;
    struct shard shard;
};

void report_deinit(struct report *report);

/** Returns false, and adds nothing, if the report has this problem already. */
bool report_add_problem(struct report *report, const char *problem);

struct report_format {
    /** The option that takes the file's name, and its help. */
    const char *option;
    const char *help;
    /** What such a file is called, and how to know one, since it may be replaced. */
    const char *kind;
    bool (*is_of_kind)(struct file_view file);
    /** The same for `merge`, if it differs: a shard's report is its input, never its output. */
    bool (*is_of_a_whole_run)(struct file_view file);
    /** It shows the cases' listings, which the run must then keep. */
    bool has_listings;
    void (*add)(struct text *text, const struct report *report);
};

enum {
    REPORT_FORMAT_LIMIT = 8,
    /** The `format` of the JSON report. */
    JSON_REPORT_VERSION = 1,
};

/** Ends in NULL. They are written last to first, so that JSON tells `merge` if another failed. */
extern const struct report_format *const report_formats[REPORT_FORMAT_LIMIT + 1];
