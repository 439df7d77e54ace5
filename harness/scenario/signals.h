/* The `signal` key. */
#pragma once

#include "emulated/synth/key.h"
#include "emulated/synth/trampoline.h"
#include "harness/scenario/stop.h"
#include "harness/scenario/value.h"

enum {
    SIGNAL_NESTING_LIMIT = 8
};

enum signal_stack {
    SIGNAL_STACK_SAME,
    SIGNAL_STACK_ABOVE,
    SIGNAL_STACK_BELOW,
};

struct signal_spec {
    const struct stop_spec *at;
    size_t at_count;
    struct name handler;
    enum signal_stack stack;
};

struct signal_specs {
    /** Each lands in the handler of the one before. */
    struct signal_spec items[SIGNAL_NESTING_LIMIT];
    size_t count;
    enum trampoline_table trampoline;
    bool walks_from_context;
};

extern const struct key signal_keys[];

/* Their target is a scenario. */
key_reader read_signals;
key_writer write_signals;
