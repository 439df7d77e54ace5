/* Unwinders that run inside the guest, presented to the host as any other. */
#pragma once

#include "harness/host/unwinder.h"

#define GUEST_PREFIX "guest:"
/** In the folder of the built-in unwinders, NAME.guest holds ARCH.so or ARCH.missing. */
#define GUEST_EXTENSION ".guest"

/**
 * Fills in `unwinder` from "guest:PATH" or "guest:PATH:FUNCTION". PATH is a library, an object,
 * an archive, or a folder with an ARCH.so for each architecture.
 */
bool guest_unwinder_find(struct unwinder *unwinder, struct arena *arena, const char *label,
                         struct error *error);

/** The same for a label that system_unwinder_of() knows. */
bool guest_unwinder_find_system(struct unwinder *unwinder, struct arena *arena, const char *label,
                                struct error *error);

/** Completes a built-in one, whose label and options are set. */
bool guest_unwinder_find_built_in(struct unwinder *unwinder, struct arena *arena,
                                  struct error *error);

/** As unwinder_load(). The descriptor's open() must be given the unwinder's `options`. */
bool guest_unwinder_load(const struct unwinder *unwinder, struct truestack_unwinder *descriptor,
                         struct error *error);

/** Runs its loader, which takes longer than a scenario's walks. Errors are left to open(). */
void guest_unwinder_prepare(const struct unwinder *unwinder, const struct arch *arch);

/** Fails with ERROR_UNSUPPORTED if a missing package kept it from being built for `arch`. */
bool guest_unwinder_was_built(const struct unwinder *unwinder, const struct arch *arch,
                              struct error *error);

/** Fills in `under_ehabi` from `declares`. */
void guest_unwinder_declare_for_ehabi(struct unwinder *unwinder);
