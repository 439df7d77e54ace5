/*
 * What the programs of helpers/witness_source.c are written with, in C or C++.
 *
 * Each function is handed its caller's frame, and adds its own. No frame changes afterwards, so a
 * longjmp, an exception or a context switch needs no bookkeeping: `self` is still right.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#if defined(__sparc__) && !defined(__clang__)
// In a large frame, gcc 12 keeps an offset in a register across a call that returns twice.
#define FORGETTING_WINDOW(call)                                                                    \
    __extension__({                                                                                \
        int result = call;                                                                         \
        __asm__ volatile("" ::                                                                     \
                             : "l0", "l1", "l2", "l3", "l4", "l5", "l6", "i0", "i1", "i2", "i3",   \
                               "i4", "i5");                                                        \
        result;                                                                                    \
    })
#define getcontext(context) FORGETTING_WINDOW(getcontext(context))
#define _setjmp(buffer) FORGETTING_WINDOW(_setjmp(buffer))
#define __sigsetjmp(buffer, saves_mask) FORGETTING_WINDOW(__sigsetjmp(buffer, saves_mask))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

#define RETURN_ADDRESS ((uintptr_t)__builtin_return_address(0))
#define ENTER(function)                                                                            \
    struct stated_frame *self = enter(call, (uintptr_t)(function), RETURN_ADDRESS)

struct stated_frame;
typedef void callee(struct stated_frame *call);

struct program {
    unsigned seed;
    callee *run;
};

/** The generated file defines it. The last has no function. */
extern const struct program programs[];

/** A copy of `self` with the caller's present sp, to pass to the function that it calls next. */
struct stated_frame *at_call(const struct stated_frame *self);
/** The frame of a function that was called, or tail-called, from `call`. */
struct stated_frame *enter(struct stated_frame *call, uintptr_t function, uintptr_t return_address);
/** States the chain, and has the test look. */
void probe(const struct stated_frame *prober);

/** Takes more than 100,000 instructions. */
void spin(void);

/* These hide a value, or its use, from the compiler. */
void keep(void *memory);
size_t hidden_size(size_t size);
callee *hidden_callee(callee *function);

/** It lasts until the program ends. */
void *allocate(size_t size);

typedef void handler(int number, siginfo_t *info, void *context);

#define ENTER_HANDLER(function)                                                                    \
    struct stated_frame *self = enter_handler(info, context, (uintptr_t)(function), RETURN_ADDRESS)

struct stated_frame *enter_handler(siginfo_t *info, void *context, uintptr_t function,
                                   uintptr_t return_address);
/** NULL for none. */
void set_alternate_stack(void *stack, size_t size);
void send_by_kill(struct stated_frame *call, handler *function, int flags);
void send_by_raise(struct stated_frame *call, handler *function, int flags);
/** The caller is to store at the result, which faults once. */
volatile char *prepare_fault(const struct stated_frame *self, handler *function, int flags);

#define ENTER_CONTEXT(function)                                                                    \
    struct stated_frame *self = enter_context((uintptr_t)(function), RETURN_ADDRESS)

struct stated_frame *enter_context(uintptr_t function, uintptr_t return_address);
void prepare_context(ucontext_t *context, void (*function)(void), void *stack, size_t size,
                     ucontext_t *link);

struct side {
    ucontext_t *context;
    jmp_buf buffer;
};

struct coroutine {
    struct side inside;
    struct side outside;
    volatile int has_yielded;
    volatile int has_switched;
};

#define SWITCH_BY_SWAPCONTEXT(c, from, to) swapcontext((c).from.context, (c).to.context)
#define SWITCH_BY_SETCONTEXT(c, from, to)                                                          \
    (c).has_switched = 0;                                                                          \
    getcontext((c).from.context);                                                                  \
    if (!(c).has_switched++)                                                                       \
    setcontext((c).to.context)
#define SWITCH_BY_LONGJMP(c, from, to)                                                             \
    if (!_setjmp((c).from.buffer))                                                                 \
    _longjmp((c).to.buffer, 1)

#ifdef __cplusplus
}

struct cleanup {
    const struct stated_frame *self;
    __attribute__((always_inline)) ~cleanup()
    {
        probe(self);
    }
};
#endif
