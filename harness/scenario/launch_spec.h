/* How a real program is started, as a scenario or the command line says. */
#pragma once

#include "emulated/synth/key.h"
#include "harness/scenario/value.h"

/** Paths are as they were written. */
struct launch_spec {
    /** Where its paths start, and the guest works. NULL until launch_spec_choose() has made it. */
    const char *folder;
    /** Not NULL if they were given, even as none. */
    const struct name *args;
    size_t arg_count;
    /** Each is NAME=VALUE, and no two have one name. */
    const struct name *variables;
    size_t variable_count;
    const struct name *shares;
    size_t share_count;
    struct name input;
    struct name sysroot;
    uint32_t exit_status;
    /** On the command line, where it may be 0. */
    bool has_exit_status;
    /** Of the scheduler, likewise. */
    uint32_t seed;
    bool has_seed;
};

/** As standard input, it is the same as none. */
#define NULL_DEVICE "/dev/null"

enum {
    EXIT_STATUS_LIMIT = 255,
    /** Of the variables, and of the shares. */
    LAUNCH_LIST_LIMIT = 1024,
};

/** Adds NAME=VALUE, in place of an earlier value. */
bool launch_spec_set_variable(struct launch_spec *spec, struct arena *arena, struct name variable,
                              struct error *error);
void launch_spec_add_share(struct launch_spec *spec, struct arena *arena, struct name path);

/** Where one of its paths leads from our own folder. */
const char *launch_spec_locate(const struct launch_spec *spec, struct arena *arena,
                               const char *path);

/** A seed does not count: it changes nothing for a scenario that has no threads. */
bool launch_spec_is_empty(const struct launch_spec *spec);

/** Adds the options that ask for it but for the arguments, each after a space. */
void launch_spec_add_options(struct text *text, const struct launch_spec *spec);
/** Adds " --" and the arguments, if they were given. Nothing can follow them. */
void launch_spec_add_args(struct text *text, const struct launch_spec *spec);

struct scenario;

/**
 * What the scenario says, with the variables and shares that were asked for added, and the rest
 * replaced. It fails if the scenario names a file outside its folder. `asked` is taken as it is if
 * it was chosen before.
 */
bool launch_spec_choose(struct launch_spec *chosen, struct arena *arena,
                        const struct scenario *scenario, const struct launch_spec *asked,
                        struct error *error);

/* For the keys of a scenario. */
key_reader read_variables;
key_writer write_variables;
