/* Unicorn instances. Opening one costs as much as running a small program, so they can be reused.
 */
#pragma once

#include "emulated/engine/port.h"

/** A page for code that is no part of the guest. The guest can neither read nor write it. */
static inline uint64_t stub_address(const struct arch *arch)
{
    return UINT64_C(0xffffff0000) & arch_word_mask(arch);
}

enum {
    STUB_PAGE_SIZE = 8192,
    STUB_SIZE_LIMIT = 64,
    RECENT_SITE_COUNT = 4096,
    LINGERING_LIMIT = 8,
};

/** Host memory that Unicorn sees at a guest address. */
struct instance_region {
    uint64_t start;
    uint64_t end;
    /** A set of enum access. */
    unsigned access;
    uint8_t *bytes;
};

struct instance {
    const struct arch *arch;
    struct uc_struct *unicorn;
    /** The engine that its hooks serve now. */
    struct engine *user;
    /** How many engines had it before. If none did, it has no hooks yet. */
    unsigned earlier_users;
    /** The user's sites that ran last, by their pcs' low bits. Most lookups end here. */
    struct site *recent_sites[RECENT_SITE_COUNT];

    /* Private. */
    struct instance *next_spare;
    struct uc_context *fresh_state;
    uint8_t *stub_page;
    size_t stub_count;
    /** The last user's. Mapping is slow, and the next user often wants the very same. */
    struct instance_region lingering[LINGERING_LIMIT];
    size_t lingering_count;
};

/** From now on, this process keeps a used instance of each architecture for the next engine. */
void instances_start_reusing(void);
/** Closes the instances that are kept. */
void instances_stop_reusing(void);

/** Gives an instance with the registers of a new one, or NULL. */
struct instance *instance_take(const struct arch *arch, struct engine *user, struct error *error);

/** Gives the CPU the state that it had when it was opened, hidden parts included. */
void instance_reset_cpu(struct instance *instance);

/** Gives an address in the stub page that holds `code`, or 0. What follows it must not be run. */
uint64_t instance_load_stub(struct instance *instance, const uint8_t *code, size_t size);

bool instance_map(struct instance *instance, struct instance_region region);
/** Drops the code translated from it too. With `may_linger` it is gone only by the next run. */
void instance_unmap(struct instance *instance, struct instance_region region, bool may_linger);

/** Runs the guest from `start` until a hook stops it or it faults. */
void instance_run(struct instance *instance, uint64_t start);

/** True if instance_give_back() will keep it. Its user must then first unmap all guest memory. */
bool instance_will_be_kept(const struct instance *instance);
void instance_give_back(struct instance *instance);
