/* What frames have in common under System V and Windows, whose code may call each other. */
#pragma once

#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/synth/frames.h"

enum {
    RSP = X86_64_RSP,
    VALUE = X86_64_RAX,
    SCRATCH = X86_64_R11,
    DEPTH = X86_64_R8,
    DEPTH_MARK = X86_64_RCX,
    EXIT_MARK = X86_64_R9,
};

/* Members of arch_frames. */

extern const struct arch_code_shapes x86_64_code_shapes;
void x86_64_call(struct code *code, struct label target);
void x86_64_jump(struct code *code, struct label target);
void x86_64_recurse(struct code *code, const struct frame *frame, struct label self,
                    struct label done);
void x86_64_mark_exit(struct code *code);
void x86_64_system_call(struct code *code, uint32_t number, uint32_t argument);
