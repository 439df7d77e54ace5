/* Many small allocations that die together. */
#pragma once

#include "support/text.h"

#include <stdbool.h>
#include <stddef.h>

/** Zero is a valid empty arena. */
struct arena {
    struct arena_block *newest;
    /** Set it if no child process needs what follows. Its size then does not slow a fork. */
    bool is_not_inherited;
};

void arena_deinit(struct arena *arena);

/** Returns `count` zeroed elements. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);

/** Copies `size` bytes and puts a NUL after them, so it serves for strings too. */
void *arena_copy(struct arena *arena, const void *bytes, size_t size);

char *arena_string(struct arena *arena, const char *string);

/** Copies the text, and leaves it empty. */
char *arena_take_text(struct arena *arena, struct text *text);

/** Two lower-case digits for each byte. */
char *arena_hex(struct arena *arena, const void *bytes, size_t size);

__attribute__((format(printf, 2, 3))) char *arena_format(struct arena *arena, const char *format,
                                                         ...);
