/*
 * The guest's memory at its own addresses in this process, for unwinders that follow raw pointers.
 * A process has one address space, so it has one such map, whose pages are reused from guest to
 * guest.
 */
#pragma once

#include "harness/damage/damage.h"

/** Call it before showing a snapshot of another trace than the last. */
void host_map_forget(void);

/** Fails with ERROR_UNSUPPORTED if the host cannot give one of the guest's addresses. */
bool host_map_show(const struct snapshot *snapshot, struct error *error);

/** Applies damage that was widened to pages, or takes it back. */
void host_map_damage(const struct snapshot *snapshot, const struct damage *damage);
void host_map_repair(const struct snapshot *snapshot, const struct damage *damage);

/** Takes back what was written to the stack `used`, and to the pages that run on below it. */
void host_map_tidy(struct span used);

/** A stack in the first hole below `address`, good until the next call. Empty if there is none. */
struct span host_map_spare_stack(const struct memory_map *map, uint64_t address);
void host_map_drop_spare_stack(void);
