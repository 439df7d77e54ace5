/* What the handlers of calls share. */
#pragma once

#include "exec/calls.h"

enum outcome {
    MALFORMED,
    NO,
    /** The handler has added the results, each after a space. */
    OK,
};

struct call {
    struct call_scope *scope;
    struct truestack_walk *walk;
    /** Those that are not yet taken. */
    char *arguments;
    struct text *results;
};

/* In reports.c. */
enum outcome report_frame(struct call *call);
enum outcome report_logical_frame(struct call *call);
enum outcome report_local(struct call *call);
enum outcome report_slot(struct call *call);
