/* The reference walk over HotSpot's frames, and the seam where defects go in. */
#pragma once

#include "hotspot/frame.h"

/** Departures from the reference. Each may be NULL. */
struct hs_hooks {
    /** Replaces hs_leave(). */
    enum truestack_ending (*leave)(struct hs_walk *walk, const struct hs_frame *frame,
                                   struct unwind_frame *caller);
    /** Replaces hs_identify(). */
    void (*identify)(struct hs_walk *walk, struct hs_frame *frame);
    /** Replaces hs_report_methods(). */
    void (*report_methods)(struct hs_walk *walk, const struct hs_frame *frame);
};

/** The reference. A variant copies it, and replaces open() by a call to hs_walker_open(). */
extern const struct truestack_unwinder hs_unwinder;

/** With `follows_anchors`, it lists only Java frames, and skips C code as the VM itself does. */
const char *hs_walker_open(const struct truestack_target *target, const struct hs_hooks *hooks,
                           bool follows_anchors, void **state);

/** Fills `caller` and returns TRUESTACK_UNSTATED, or says how the walk ends. */
enum truestack_ending hs_leave(struct hs_walk *walk, const struct hs_frame *frame,
                               struct unwind_frame *caller);

/** Finds what code a frame is in, and its true sp and pc. Fails the walk if they are absurd. */
void hs_identify(struct hs_walk *walk, struct hs_frame *frame);

/** Reads the VM's tables if that is yet to be done. False if the guest has no VM, or that fails. */
bool hs_has_vm(struct hs_walk *walk);
