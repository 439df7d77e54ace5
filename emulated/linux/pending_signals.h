/* Signals that have been sent, and not yet delivered. */
#pragma once

#include "emulated/arch/arch.h"

enum {
    SIGNAL_INFO_SIZE = 128,
    PENDING_SIGNAL_LIMIT = 128,
};

/** What a `siginfo_t` says. */
struct signal_info {
    uint32_t number;
    int32_t code;
    /** The address of a fault; or the sender, and then the value that it sent. */
    uint64_t details[2];
};

/** Zero is a valid empty queue. */
struct pending_signals {
    struct signal_info items[PENDING_SIGNAL_LIMIT];
    size_t count;
};

/** They follow three ints. */
static inline size_t signal_details_offset(const struct arch *arch)
{
    return 2 * sizeof(uint32_t) + arch->word_size;
}

/** Fills SIGNAL_INFO_SIZE zeroed bytes. */
void signal_info_store(const struct arch *arch, const struct signal_info *info, uint8_t *bytes);

/** Only a real-time signal can be pending twice, and only such a one can find no room. */
bool pending_add(struct pending_signals *pending, struct signal_info info);
/** Removes the oldest of the lowest number in the set, if there is one. */
bool pending_take(struct pending_signals *pending, uint64_t set, struct signal_info *info);
void pending_discard(struct pending_signals *pending, uint64_t set);
uint64_t pending_set(const struct pending_signals *pending);
