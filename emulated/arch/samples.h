/* Code that only one architecture can run, for `port` and for the fuzzer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct literal {
    const char *bytes;
    size_t size;
};

#define LITERAL(text)                                                                              \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

/** A small function that no shape makes, and the instructions of an FDE that is right for it. */
struct snippet {
    struct literal code;
    struct literal rules;
    /** No compiler writes such rules, so the tag `rare_dialect` leaves it out. */
    bool is_rare;
    /** So does the tag `sign`. */
    bool signs;
    /** The way back is in a scratch vector register, for which no signal trampoline has a rule. */
    bool excludes_signals;
};

struct arch_samples {
    /**
     * Scenarios, as YAML, for what an unwinder meets only here. Simplest first, and ending in NULL.
     * None has `asm`, so that `port` needs no cross assembler.
     */
    const char *const *traps;
    /** Each one returns, and the first is plain. Any change alters the program that a seed gives.
     */
    const struct snippet *snippets;
    size_t snippet_count;
    /** Against a fuzzed function's being called twice. Tuned for programs of about 120 stops. */
    unsigned repeat_odds;
};
