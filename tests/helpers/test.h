/* What every test includes: cmocka, a scratch folder, shell commands and a check on text. */
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/alloc.h"

/*
 * The build defines three string literals, each an absolute path:
 *   SOURCE_DIR  the checkout
 *   BUILD_DIR   holds `truestack` and `unwinders/NAME.so`
 *   CORPUS_DIR  holds NAME-ARCH-COMPILER-OPT
 *
 * Strings that helpers return live until the program ends. A helper that cannot do its job
 * fails the test.
 */

#define TRUESTACK BUILD_DIR "/truestack"

struct outcome {
    const char *command;
    /** The exit status, or 128 plus the signal that ended it. */
    int status;
    const char *out;
    const char *err;
};

/** Runs a command with sh, in SOURCE_DIR and with no input. Passing the time limit fails. */
__attribute__((format(printf, 1, 2))) struct outcome run_shell(const char *format, ...);
/** Raises that limit, for a long test. */
void allow_commands(int seconds);

__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

/** The path of `name` in a folder that is removed when this program ends. */
const char *scratch_path(const char *name);
/** These write the file at scratch_path(name), and return that path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

/** The whole file, with a NUL after it. `size` may be NULL. */
const char *read_whole_file(const char *path, size_t *size);

#define assert_contains(text, part) check_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, 0, __FILE__, __LINE__)
/** Shows the command and its output if it ended otherwise. */
#define assert_status(outcome, status) check_status(outcome, status, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, int wanted, const char *file, int line);
void check_status(struct outcome outcome, int status, const char *file, int line);

/** Fails the test. Unlike cmocka's fail_msg(), it is known not to return. */
__attribute__((format(printf, 1, 2), noreturn)) void fail_test(const char *format, ...);
