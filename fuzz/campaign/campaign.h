/* A fuzzing run: many generated programs, and a folder of what they found. */
#pragma once

#include "fuzz/campaign/findings_folder.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/generate/generate.h"

/** In memory that all the campaign's processes share. */
struct campaign_end {
    /** For trying programs. */
    struct deadline search;
    /** A little later, for reducing what they found. */
    struct deadline reduction;
    _Atomic bool was_interrupted;
};

struct campaign_status {
    uint64_t runs;
    /** 0 where they are not known. */
    uint64_t functions;
    uint64_t stops;
    /** Stops at which the unwinder found a caller. */
    uint64_t past_frame_0;
    /** So many runs take in every failure that was left unexamined. 0 with AFL++. */
    uint64_t runs_to_examine;
};

struct campaign {
    /** Has one unwinder. */
    const struct settings *settings;
    /** Each architecture and mode that was asked for and that the unwinder can take. */
    struct fuzz_rules rules[ARCH_LIMIT * MODE_COUNT];
    size_t rule_count;
    /** For intact programs. LEVEL_COUNT leaves it to the generator. */
    enum level level;
    /** See add_known_causes(). NULL if there is no baseline. */
    const char *known_causes;
    /** NULL if there is no baseline. AFL++ chooses other programs, and makes no use of it. */
    struct ledger *ledger;
    uint64_t seed;
    /** It ends at whichever comes first. 0 is no limit. */
    uint64_t runs;
    uint64_t findings;
    struct campaign_end *end;
    /** Called several times a second, and at the end. */
    void (*report)(void *context, const struct campaign_status *status);
    void *context;
};

/** Fills in `rules`. `modes` has bit N for mode N. Fails if none is left. */
bool campaign_choose_rules(struct campaign *campaign, unsigned modes, struct error *error);

/** Has the search end so long from now, unless it would sooner. A signal handler may call this. */
void campaign_end_in(struct campaign_end *end, uint64_t seconds);
