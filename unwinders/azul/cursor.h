/* What walker.c and methods.c share. */
#pragma once

#include "azul/walker.h"
#include "managed/walker.h"

/** The kinds of routine. */
enum {
    AZUL_INTERPRETED,
    AZUL_C1,
    AZUL_C2,
    AZUL_NATIVE,
    AZUL_ENTRY,
    AZUL_REGISTER_STUB,
};

enum {
    AZUL_WORD_SIZE = 8
};

struct azul_frame {
    uint64_t pc;
    uint64_t sp;
    /** Its pc is exact, rather than a return address. */
    bool is_interrupted;
    bool is_guess;
    /** A stub just below it has its registers. If not, they are those of the newest frame. */
    bool has_saved_registers;
    struct managed_routine routine;
    /** As it stands now, with the return address. */
    uint64_t size;
    /** Its prologue is over, and it has not been popped. */
    bool is_filled;
};

struct azul_cursor {
    const struct managed_walker *walker;
    struct truestack_walk *host;
    struct azul_frame frame;
    /** The newest frame, as native tables give it. */
    struct unwind_frame top;
    struct managed_circuit circuit;
    bool is_done;
    /** Why a function returned false. */
    const char *error;
};

/** Reports the methods and locals of the frame that the cursor is at. */
bool azul_report_methods(const struct azul_cursor *cursor);
