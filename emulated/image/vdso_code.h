/* The vDSO's code and unwind tables. It is linked at 0, so an offset in the file is an address. */
#pragma once

#include "emulated/arch/signal_frame.h"
#include "emulated/arch/vdso.h"

enum {
    VDSO_ROUTINE_LIMIT = 8
};

struct vdso_routine {
    struct vdso_function function;
    bool is_sigreturn;
    size_t start;
    size_t size;
};

struct vdso_code {
    const struct arch *arch;
    struct vdso_routine routines[VDSO_ROUTINE_LIMIT];
    size_t routine_count;
    /** Where each FDE is, in order of its code. */
    struct {
        size_t code;
        size_t offset;
    } fdes[VDSO_ROUTINE_LIMIT];
    size_t fde_count;
};

/* Each adds a section's contents to the file. They are called in this order. */
void vdso_add_text(struct vdso_code *code, struct bytes *file);
/** Adds nothing if no routine has an FDE. */
void vdso_add_eh_frame(struct vdso_code *code, struct bytes *file);
void vdso_add_eh_frame_hdr(const struct vdso_code *code, struct bytes *file, size_t eh_frame);
