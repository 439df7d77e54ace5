/*
 * A copy of a scenario that may be changed freely, and the moves that make one simpler. A move
 * need not leave a valid scenario: each is written out and read back before it is tried.
 */
#pragma once

#include "fuzz/reduce/probe.h"

/** The arrays are the scenario's own. Their counts are in the scenario. */
struct candidate {
    struct scenario scenario;
    struct arena *arena;
    struct function *functions;
    struct module_description *modules;
    struct stack_description *stacks;
    struct edit *edits;
    struct known *known;
    /** How the original failed. */
    const struct probe_result *probed;
};

/** `original` must outlive the candidate, which must not move. */
void candidate_init(struct candidate *candidate, const struct scenario *original,
                    const struct probe_result *probed);
void candidate_deinit(struct candidate *candidate);

/** Drops the modules and stacks that nothing uses any more, and the steps that name them. */
void candidate_tidy(struct candidate *candidate);

/** An item of `calls`. */
struct action {
    enum {
        ACTION_CALL,
        ACTION_LOAD,
        ACTION_UNLOAD,
    } kind;
    struct name name;
};

struct actions {
    struct action *items;
    size_t count;
};

/** The result has room for `spare` more. */
struct actions actions_of(struct candidate *candidate, const struct function *function,
                          size_t spare);
/** Leaves out those with no name. A leaf that is given a call becomes an `sp` frame. */
void set_actions(struct candidate *candidate, struct function *function, struct actions actions);
void append_call(struct candidate *candidate, struct function *function, struct name callee);

/** The index of the function that `text` begins with, as "f.body@1" does; else SIZE_MAX. */
size_t function_in(const struct program *program, const char *text);
bool assembly_mentions(const struct function *function, const char *name);

/** Only its text is set, which is all that is written. */
const struct stop_spec *stop_from_text(struct candidate *candidate, const char *text);

/**
 * Makes stops, signals, edits and known findings say `names[i]` where they said function i's name.
 * Where that is another function, `is_gone[i]` is set, and offsets and labels are dropped.
 */
void redirect_references(struct candidate *candidate, const char *const *names,
                         const bool *is_gone);

struct range {
    size_t start;
    size_t end;
};

/**
 * Counts through the halves of `count` items, then their quarters, and so on to single items. If
 * there are too few, takes their number from `*n` and returns false.
 */
bool nth_range(size_t count, size_t *n, struct range *range);

/** Makes the `n`th change of its kind, which may change nothing. False if there are fewer. */
typedef bool move(struct candidate *candidate, size_t n);

/* In pruning.c: fewer functions. */
move keep_only_suspects, drop_unreachable, drop_functions, start_from_function, drop_call;
/* In features.c: plainer functions. */
move make_all_plain, drop_feature_everywhere, drop_feature, shrink_number, unroll_recursion;

/* In hand_written.c: shorter rules and assembly text. */
move drop_rule_bytes, drop_assembly_lines;
/* In dialects.c: plainer encodings. */
move drop_dialect_word, drop_win64_dialect_word, drop_table_word, weaken_dialect;
/* In methods.c: fewer scopes and locals, and plainer ones. */
move simplify_methods;
/** Makes it a native function, if it is a runtime's. */
void drop_runtime(struct function *function);
/* In surroundings.c: all that is not a function. */
move drop_surroundings, simplify_signal, drop_edit, simplify_edit, simplify_module, simplify_stack;
/* In arguments.c. */
move shrink_argument;
/* In stops.c. */
move widen_stops, narrow_to_function, narrow_landing, narrow_to_replay;
/* In naming.c: the last touches. */
move rename_in_order, drop_absent_known, expect_the_default;

/** Its functions have the names that the generator gives. */
bool was_generated(const struct scenario *scenario);

/** Sets `cause`: the kind of symptom, the blame, and after a colon the features that it needs. */
void describe_cause(struct reduction *reduction, const struct scenario *scenario);

/** Makes its stops those that show the probed finding by themselves. False if there are none. */
bool stop_at_replay(struct candidate *candidate);
