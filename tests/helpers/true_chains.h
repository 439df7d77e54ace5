/* The recorder's chain at each arrival at one address, as plain values. */
#pragma once

#include "support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plain_frame {
    uint64_t pc;
    uint64_t sp;
    /** The two places at which the recorder thinks that its function may begin. */
    uint64_t entries[2];
    bool is_interrupted;
};

struct true_chain_view {
    /** Innermost first. */
    const struct plain_frame *frames;
    size_t depth;
    /* Private. */
    const struct snapshot *snapshot;
};

/** The 64-bit word that the guest has at `address`, which must be mapped. */
uint64_t guest_word(const struct true_chain_view *view, uint64_t address);

typedef void chain_visitor(void *context, const struct true_chain_view *view);

/** Records the ELF program. Returns false unless it is followed to its end and exits with 0. */
bool for_each_chain_at(const char *program, uint64_t pc, chain_visitor *visit, void *context,
                       struct error *error);
