/* The host's side of the sandbox: its process, and the copies of pages that it has been given. */
#pragma once

#include "emulated/guest/memory.h"
#include "emulated/library/sandbox_protocol.h"
#include "support/map.h"

#include <sys/types.h>

struct sandbox_page {
    /** What it is a copy of. */
    uint8_t *original;
    uint8_t *copy;
};

/** Zero is one that is not running. */
struct sandbox {
    /** NULL unless it is running. */
    struct sandbox_memory *shared;
    /** The pages to which it can write. */
    VECTOR(struct sandbox_page) variables;

    /* Private. */
    pid_t pid;
    int socket;
    /** By the number of the original's page. */
    struct map copies;
};

/** It may also fail only at the first order, as on a host that has no seccomp. */
bool sandbox_start(struct sandbox *sandbox, const char *program, uint64_t thread_pointer);
/** It may be called twice. */
void sandbox_stop(struct sandbox *sandbox);

/* These wait for the reply, and fail if the sandbox has died. */
bool sandbox_order(struct sandbox *sandbox, enum sandbox_order order);
bool sandbox_unmap_all(struct sandbox *sandbox);

/**
 * Copies the page of `mapping` that holds `address`, for ORDER_MAP. Fails if it has that page
 * already, or has no room.
 */
bool sandbox_copy_page(struct sandbox *sandbox, const struct mapping *mapping, uint64_t address,
                       unsigned access);

/** The sandbox's copy of a byte of the host's, or NULL. */
static inline uint8_t *sandbox_copy_of(const struct sandbox *sandbox, const void *original)
{
    uint8_t *page = map_get(&sandbox->copies, (uintptr_t)original / SANDBOX_PAGE_SIZE);
    return page ? page + (uintptr_t)original % SANDBOX_PAGE_SIZE : NULL;
}

/* These copy `variables` from their originals, and back. */
void sandbox_give_variables(const struct sandbox *sandbox);
void sandbox_take_variables(const struct sandbox *sandbox);
