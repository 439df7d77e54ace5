/* The lines by which a command calls the functions of truestack.h. */
#pragma once

#include "exec/previews.h"
#include "support/alloc.h"
#include "support/text.h"

#include <truestack.h>

/** What a command may ask about at present. */
struct call_scope {
    /** NULL between walks. */
    struct truestack_walk *walk;
    /** By id. One that was unloaded is NULL. */
    VECTOR(const struct truestack_module *) modules;
    struct previews previews;
};

/**
 * Makes the call and, unless `verb` begins with '&', adds the line that answers it. False if it is
 * no call that is allowed now.
 */
bool call_answer(struct call_scope *scope, const char *verb, char *arguments, struct text *reply);
