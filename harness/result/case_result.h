/* What one scenario, architecture and unwinder came to. Every report is made from these. */
#pragma once

#include "harness/judge/finding.h"
#include "support/alloc.h"
#include "support/arena.h"
#include "support/error.h"

enum status {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_XFAIL,
    STATUS_XPASS,
    STATUS_ERROR,
    STATUS_UNSUPPORTED,
    STATUS_COUNT,
};

/** Ends in NULL. */
extern const char *const status_names[STATUS_COUNT + 1];

/** Begins the reason of a bundled case whose program the build could not compile. */
#define NOT_COMPILED "not compiled when truestack was built: "

/** All of a finding but its place. */
struct finding_kind {
    enum verdict verdict;
    enum diagnosis diagnosis;
    /** The N of "pc off by N". */
    uint64_t distance;
    enum blame blame;
};

/** Such as "frame invented (wrong)". */
struct name_text finding_kind_text(struct finding_kind kind);

struct finding_result {
    const char *function;
    struct finding_kind kind;
    uint64_t first_offset;
    uint64_t last_offset;
    uint64_t stops;
    uint64_t pcs;
    /** A `known` or baseline entry accounts for it. */
    bool is_known;
    /** Its blame is not among those of `--blame`, so it does not fail the case. */
    bool is_ignored;
    /** From 1, once the run's findings are grouped: see groups.h. */
    uint64_t group;
    /** A shell command. */
    const char *replay;
    const char *explanation;

    /* Each of these may be NULL. */
    /** The stops that show it by themselves, in order. */
    const char *replay_stops[REPLAY_STOP_LIMIT];
    /** The function as people know it, where that is not `function`: demangled, or a stub's. */
    const char *name;
    /** The shared library that a real program has it in. */
    const char *library;
    /** "file:line" of its first stop's step. */
    const char *source;
    /** Where in the unwinder it crashed. */
    const char *crash_site;
    /** Words for what its steps have in common: see traits.h. */
    const char *traits;
    /** See offsets.h. */
    const char *offsets;
    /** For a function with no symbol, the hash of its mnemonics. */
    const char *code;
    /** The names of the callee-saved registers that were wrong, or lost. */
    const char *registers;
    const char *why;
    const char *link;
    /** Why a baseline's entry does not account for it. */
    const char *regression;
    const char *side_by_side;
    /** That of its first stop, such as "2 (worker)". */
    const char *thread;
    const char *method;
    /** Of `method`. */
    int64_t bci;
};

static inline const char *finding_name(const struct finding_result *finding)
{
    return finding->name ? finding->name : finding->function;
}

static inline bool finding_fails(const struct finding_result *finding)
{
    return !finding->is_known && !finding->is_ignored;
}

/** Honest stops where the toolchain left no table. An entry for them is needless, but no error. */
struct excused_finding {
    const char *function;
    /** As in a finding_result. */
    const char *code;
    struct finding_kind kind;
};

/** A known finding that did not occur. */
struct missed_finding {
    const char *function;
    /** The file that has the entry, or NULL for the scenario. */
    const char *baseline;
    uint64_t line;
    /** DIAGNOSIS_COUNT if the entry gives none. */
    enum diagnosis diagnosis;
    uint64_t distance;
};

struct offset_range {
    uint64_t first;
    uint64_t last;
};

struct function_coverage {
    const char *function;
    uint64_t instructions;
    uint64_t ran;
    struct offset_range *never_reached;
    size_t never_reached_count;
};

/** What a case's walks were held to. Each is words with spaces between them, or NULL for none. */
struct judged {
    /** What the unwinder declares of each frame, from "pc" on. NULL if nothing was walked. */
    const char *reports;
    /** The kinds of table that it declares, and so is held to. */
    const char *reads;
    /** The kinds of frame that it leaves out. */
    const char *hides;
    /** The tags that left stops out. */
    const char *without;
    /** The callee-saved registers that it left unknown anywhere. */
    const char *loses;
};

struct case_result {
    const char *scenario;
    /** NULL if the scenario could not be read. */
    const char *arch;
    /** As the user named it. */
    const char *unwinder;
    /** May be NULL. */
    const char *version;
    enum status status;
    /** Why it is an error or unsupported, or how `expect: {frames}` failed; or NULL. */
    const char *reason;
    /** Of an error, or of what is unsupported; else NULL. */
    const char *where;
    bool is_harness_fault;
    /** Some stops that the scenario chooses were not walked. */
    bool is_partial;
    /** In a core whose end is unknown, how many frames were judged; else 0. */
    uint64_t judged_frames;
    struct counts counts;
    struct judged judged;
    /** How that is less than a baseline has on record, or NULL. */
    const char *regression;

    /** Its stops include `new`, which left out `repeats`. */
    bool leaves_out_repeats;
    uint64_t repeats;
    bool has_too_many_to_remember;

    struct finding_result *findings;
    size_t finding_count;
    struct excused_finding *excused;
    size_t excused_count;
    struct missed_finding *missed;
    size_t missed_count;
    /** With a call, the functions that ran; else NULL. */
    struct function_coverage *coverage;
    size_t coverage_count;

    /** What only the HTML page reads, as JSON text (see samples.h); or NULL. */
    const char *listing;
    /** Of its file among those of the run. */
    uint64_t position;
};

/** Zero is a valid empty list. */
struct case_list {
    /** Owns all that the cases point to. */
    struct arena arena;
    VECTOR(struct case_result) cases;
};

void case_list_deinit(struct case_list *list);

/** Sets the status from the rest. An error, or a case that is unsupported, stays so. */
void case_result_conclude(struct case_result *result);

/**
 * Lets only findings with a blame in `blames`, which has a bit for each, fail the case. A crash or
 * a hang counts as the unwinder's too, whatever provoked it.
 */
void case_result_choose_blames(struct case_result *result, unsigned blames);

/** For a case whose status is `error` or `unsupported`. */
struct error case_result_error(const struct case_result *result);
