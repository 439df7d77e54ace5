/* Loading an unwinder, and learning what it declares. */
#pragma once

#include "emulated/arch/arch.h"
#include "harness/host/patience.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/words.h"
#include "truestack.h"

#define REFERENCE_UNWINDER "cfi"
#define WIN64_REFERENCE_UNWINDER "win64"

/** A habit that no plug-in has: it asks the kernel whether a page is there, and then reads it. */
#define HABIT_PROBES_PAGES (1U << 31)
/** Another: it reports a frame only once it has found its entry, as EHABI's backtraces do. */
#define HABIT_NEEDS_ENTRY (1U << 30)

/** A copy of the data in a plug-in's descriptor. Its lists are for words_include(). */
struct declaration {
    char name[128];
    char about[256];
    char version[128];
    char arches[256];
    char without[1024];
    char variants[4096];
    char runtimes[256];
    uint32_t reads;
    uint32_t reports;
    uint32_t pc_convention;
    uint32_t habits;
    uint32_t hides;
};

struct unwinder {
    /** As the user named it. */
    const char *label;
    const char *path;
    const char *options;
    bool is_built_in;
    /** It is guest code, and no plug-in. */
    bool is_guest;
    /** Of a built-in one whose walk() is part of truestack itself; else NULL. */
    const struct truestack_unwinder *linked;
    struct declaration declares;
    /** For guest code, what takes its place on ARM. See unwinder_declaration(). */
    struct declaration under_ehabi;
    struct patience patience;
};

/** The folder of the built-in plug-ins. */
const char *unwinder_folder(struct arena *arena);

/** Fills in `declares`, and starts `patience`. The plug-in is loaded only in a child process. */
bool unwinder_describe(struct unwinder *unwinder, struct error *error);

/** Does here what each worker forked later would do again. It runs none of a plug-in's code. */
void unwinder_prepare(const struct unwinder *unwinder, const struct arch *arch);

/** Loads the plug-in into this process, for good. */
bool unwinder_load(const struct unwinder *unwinder, struct truestack_unwinder *descriptor,
                   struct error *error);

/** Guest code is built for each architecture, and reads the tables that are usual there. */
const struct declaration *unwinder_declaration(const struct unwinder *unwinder,
                                               const struct arch *arch);

bool declaration_allows(const struct declaration *declares, const struct arch *arch);
/** By its `without`, or because the tag puts rules in a section that it does not read. */
bool declaration_leaves_out(const struct declaration *declares, const char *tag);
bool unwinder_walks(const struct unwinder *unwinder, const struct arch *arch);
/** Fails with ERROR_UNSUPPORTED if it does not walk `arch`, and as an error if it only lacks a
 * tool. */
bool unwinder_suits_arch(const struct unwinder *unwinder, const struct arch *arch,
                         struct error *error);
