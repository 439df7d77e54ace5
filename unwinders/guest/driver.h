/* The driver is built without the C library's headers, which a bare cross compiler lacks. */
#pragma once

#include "emulated/library/driver_protocol.h"

#include <stdbool.h>
#include <stddef.h>

#define RTLD_NEXT ((void *)-1)
void *dlsym(void *handle, const char *name);

/** Declares `next`, the function that this one hides. Constructors may need it before we start. */
#define FIND_NEXT(name)                                                                            \
    static __typeof__(name) *next;                                                                 \
    if (!next)                                                                                     \
    next = dlsym(RTLD_NEXT, #name)

static inline struct driver_exchange *exchange(void)
{
    return (struct driver_exchange *)OWN_ADDRESS(DRIVER_EXCHANGE);
}

#define FUNCTION(type, index) ((type *)(uintptr_t)exchange()->functions[index])

/* What differs between the Itanium ABI, in itanium.c, and ARM's, in ehabi.c. They are not exported.
 */
#pragma GCC visibility push(hidden)

/** Of a frame that _Unwind_Backtrace() gives. Returns false for one that is past the root. */
bool read_pc(void *frame, uintptr_t *pc);
uintptr_t read_sp(void *frame);
uintptr_t read_register(void *frame, int number);

typedef int context_getter(void *context);
/** Does what libunwind's unw_getcontext() does, where that is a macro. */
context_getter *libunwind_context_getter(void);

/** NULL if a walk calls none. */
void *personality_routine(void);

#pragma GCC visibility pop
