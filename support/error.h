/* Failures as values. A function that can fail takes a `struct error *` and returns false. */
#pragma once

#include <stdbool.h>

/** Where a user wrote something. `file` may be NULL and `line` 0 if that is not known. */
struct place {
    const char *file;
    unsigned line;
    unsigned column;
};

enum error_kind {
    /** The user's input is at fault. */
    ERROR_INPUT,
    /** The input is sound, but this architecture or installation cannot do what it asks. */
    ERROR_UNSUPPORTED,
    /** The input is sound, but a tool or package that it needs is not installed. */
    ERROR_NOT_INSTALLED,
    /** truestack itself is at fault. */
    ERROR_HARNESS,
};

struct error {
    enum error_kind kind;
    /** "file:line:column", or as much of it as is known. */
    char where[512];
    char message[1024];
};

__attribute__((format(printf, 4, 5))) void error_set(struct error *error, enum error_kind kind,
                                                     struct place place, const char *format, ...);

/* These fill `error` and yield false: `return FAIL(error, "...")`. */
#define FAIL(error, ...) (error_set(error, ERROR_INPUT, (struct place){0}, __VA_ARGS__), false)
#define FAIL_AT(error, place, ...) (error_set(error, ERROR_INPUT, place, __VA_ARGS__), false)
#define FAIL_UNSUPPORTED(error, place, ...)                                                        \
    (error_set(error, ERROR_UNSUPPORTED, place, __VA_ARGS__), false)
#define FAIL_NOT_INSTALLED(error, place, ...)                                                      \
    (error_set(error, ERROR_NOT_INSTALLED, place, __VA_ARGS__), false)
#define FAIL_HARNESS(error, ...)                                                                   \
    (error_set(error, ERROR_HARNESS, (struct place){0}, __VA_ARGS__), false)
