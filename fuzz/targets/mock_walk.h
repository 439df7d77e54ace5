/* A walk over one span of memory, for the targets that give a walker raw bytes. */
#pragma once

#include "emulated/arch/arch.h"

#include <truestack.h>

struct mock_walk {
    /** First, so that the callbacks find the rest. A target may add to it after init. */
    struct truestack_walk walk;
    struct truestack_target target;
    uint32_t callee_saved[CALLEE_SAVED_LIMIT];

    uint64_t memory_address;
    const uint8_t *memory;
    size_t memory_size;
    /** Higher numbers, up to 63, wrap round. */
    const uint64_t *registers;
    size_t register_count;
    /** Bit N hides register N. */
    uint64_t withheld;
    uint64_t signing_mask;
    size_t frame_limit;
    size_t frame_count;
};

/** Fills `walk` and `target`, once the caller has set the other members. It must not move. */
void mock_walk_init(struct mock_walk *mock, const struct arch *arch, uint64_t pc);

/** Opens the unwinder, tells it of `module` unless that is NULL, walks once and closes it. */
void mock_walk_with(struct mock_walk *mock, const struct truestack_unwinder *unwinder,
                    const struct truestack_module *module);
