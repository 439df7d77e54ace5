/*
 * Building and releasing a Windows x64 frame, in the forms that unwind codes can describe. From the
 * return address down: any machine frame, the pushes, the other saves, the locals, the home area.
 */
#pragma once

#include "emulated/synth/frames.h"

enum {
    HOME_AREA_SIZE = 32
};

/** For an entry that ends with its function. */
#define NO_LIMIT UINT64_MAX

/* Members of arch_frames. */
void win64_lay_out(struct frame *frame);
void win64_prologue(struct code *code, const struct frame *frame);
void win64_epilogue(struct code *code, const struct frame *frame);

/** Lowers rsp in a prolog, after a probe if that is by a page or more. */
void win64_allocate_stack(struct code *code, uint32_t size);
