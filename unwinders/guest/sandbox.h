/* The sandbox is a program for an x86_64 host. It has no C library, and needs no relocation. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* These are in sandbox_entries.S. */

long system_call(long first, long second, long third, long fourth, long fifth, long sixth,
                 long number);
/** Takes up to six arguments, and pads them with zeros. */
#define SYSTEM_CALL(name, ...) PADDED_CALL(__NR_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define PADDED_CALL(number, a, b, c, d, e, f, ...)                                                 \
    system_call((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), number)

/** What follows the one `syscall` instruction that the sandbox has. */
extern const char after_system_call[];
void return_from_signal(void);

/** Calls `begin`, which must end in enter_handler(). Returns what leave_walk() is given. */
long call_walk(void (*begin)(void));
/** Jumps to a signal handler with the registers of the frame at `sp`, as Linux does. */
_Noreturn void enter_handler(uint64_t handler, uint64_t sp);
_Noreturn void leave_walk(long result);

/**
 * Unmaps all but the program itself, and maps the shared memory. Returns NULL on failure.
 * In sandbox_confinement.c, like the next.
 */
struct sandbox_memory *empty_address_space(void);

/**
 * From now on the program can only talk to the host, map the shared memory, and exit. Any other
 * system call, and each one of the unwinder's, raises SIGSYS.
 */
bool forbid_system_calls(void);

#pragma GCC visibility pop
