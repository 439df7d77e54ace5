/* Defects in a reference walker other than `cfi`. A new family is one line in family.c. */
#pragma once

#include "support/text.h"

#include <truestack.h>

struct family_defect {
    const char *name;
    const char *about;
    /** Passed to the family's open(). */
    int number;
};

struct family {
    const struct truestack_unwinder *reference;
    /** Opens the reference with one defect. */
    const char *(*open)(const struct truestack_target *target, int number, void **state);
    /** Ends in an entry with no name. */
    const struct family_defect *defects;
    /** Changes what a defect declares about itself. May be NULL. */
    void (*declare)(int number, struct truestack_unwinder *unwinder);
};

extern const struct family hotspot_family;
extern const struct family methods_family;
extern const struct family slots_family;
extern const struct family jikes_family;
extern const struct family maxine_family;
extern const struct family azul_family;

/** Fills `unwinder` and returns true if some family has a defect of that name. */
bool family_describe(const char *name, struct truestack_unwinder *unwinder);

/** Adds the name of every defect, each after a space. */
void family_list(struct text *names);
