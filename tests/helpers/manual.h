/*
 * Follows a page of the manual as its reader would, in an empty folder, with `truestack` on the
 * path and its header in reach. The page's fenced blocks are taken in order:
 *
 *   - One whose first line is a comment with only a file's name is saved as that file.
 *   - `diff` is applied.
 *   - `console` has commands after "$ ", each followed by all that it prints, where "..." at the
 *     end of a line stands for any text. A command must exit with 1 if what is quoted has FAIL or
 *     FOUND, and otherwise with 0.
 *   - `sh` has slow commands, which must succeed.
 *
 * Other blocks are passed over.
 */
#pragma once

#include <stddef.h>

enum slow_commands {
    WITHOUT_SLOW_COMMANDS,
    WITH_SLOW_COMMANDS,
};

/** `page` is a path in the checkout. Returns how many commands and `sh` blocks were run. */
size_t follow_page(const char *page, enum slow_commands slow);
