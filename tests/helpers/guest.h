/* Programs for truestack to run: those of the corpus, and small ones that a test compiles. */
#pragma once

#include "helpers/test.h"

/** Their names, then NULL. */
extern const char *const every_arch[];
/** Those whose compilers and C library have .eh_frame. */
extern const char *const eh_frame_arches[];
/** Those that the model of HotSpot has. */
extern const char *const hotspot_arches[];

/** The paths of the corpus programs that match a shell pattern, then NULL. There must be some. */
const char *const *corpus_programs(const char *pattern);

/** With which the names of its cross tools begin. */
const char *triple_of(const char *arch);

/*
 * These run gcc on `inputs`, which are flags and paths relative to the checkout, and return the
 * path of a new file in the scratch folder.
 */

/** Links no libc: the corpus's _start calls main(). */
const char *build_bare(const char *arch, const char *inputs);
const char *build_with_glibc(const char *arch, const char *inputs);
const char *build_plugin(const char *inputs);

/** A copy of the program with no symbols, but all its unwind tables. */
const char *stripped(const char *program);

/** The qemu-user that runs the architecture, with its cross libraries. */
const char *qemu_for(const char *arch);
