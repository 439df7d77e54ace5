/* What a running HotSpot has generated at an address. */
#pragma once

#include "emulated/runtimes/hotspot/live/methods.h"

enum code_role {
    CODE_NMETHOD,
    /** Any blob that is not named here. */
    CODE_STUB,
    /** It replaces a compiled frame by interpreted ones. */
    CODE_DEOPTIMISER,
    CODE_SAFEPOINT,
    /* The rest are codelets of the interpreter. */
    CODE_METHOD_ENTRY,
    CODE_INVOKE,
    /** Where a frame goes on after a call, or after it has been rebuilt. */
    CODE_RETURN_ENTRY,
    /** It takes a frame down, and then goes on in itself for the caller. */
    CODE_EXCEPTION_HANDLING,
    CODE_OTHER_CODELET,
};

/** A blob, or a codelet. */
struct code {
    /** First, so that a site's `function` leads here. It covers the instructions. */
    struct symbol symbol;
    enum code_role role;

    /* Of an nmethod. */
    const struct method_notes *method;
    /** In bytes, with the return address. */
    uint64_t frame_size;
    uint64_t verified_entry;
    uint64_t osr_entry;
    /** From here on are the stubs through which it calls, and then its handlers. */
    uint64_t stubs;
    uint64_t deopt_handler;

    /* To notice that another blob has taken its place. */
    uint64_t blob;
    uint64_t mark;
    uint64_t checked_in;
};

struct code_cache {
    struct method_cache methods;
    struct generated_code *names;
};

/** NULL outside the code cache. It lives as long as the methods' arena. */
const struct code *code_at(struct code_cache *cache, uint64_t address);

static inline bool is_codelet(const struct code *code)
{
    return code->role >= CODE_METHOD_ENTRY;
}

static inline bool code_covers(const struct code *code, uint64_t address)
{
    return address - code->symbol.address < code->symbol.size;
}
