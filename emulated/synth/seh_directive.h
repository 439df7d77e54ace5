/* Reading one `.seh_*` directive. */
#pragma once

#include "emulated/synth/asm_text.h"

enum seh_kind {
    SEH_PROC,
    SEH_ENDPROC,
    SEH_STARTCHAINED,
    SEH_ENDCHAINED,
    SEH_HANDLER,
    /* The rest belong in a prolog. */
    SEH_ENDPROLOGUE,
    SEH_PUSHREG,
    SEH_STACKALLOC,
    SEH_SETFRAME,
    SEH_SAVEREG,
    SEH_SAVEXMM,
    SEH_PUSHFRAME,
    SEH_KIND_COUNT,
};

struct seh_directive {
    enum seh_kind kind;
    /** All of it, without any comment. */
    struct asm_word statement;
    /** The processor's number. */
    uint32_t reg;
    /** An expression for the assembler, or a handler's name. Empty if there is none. */
    struct asm_word operand;
    /** For a handler, its PE_UNWIND_ flags; for a machine frame, 1 if it has an error code. */
    uint8_t flags;
};

bool is_seh_directive(struct asm_word name);

/** `name` is the directive's first word, in the text of `source`. */
bool seh_directive_read(struct seh_directive *directive, const struct variant *source,
                        struct asm_word name, struct error *error);
