#include "support/arena.h"

#include "support/alloc.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// Each allocation is a heap block of its own, so that ASan sees an overrun of any of them.
struct arena_block {
    struct arena_block *older;
    max_align_t bytes[];
};

void arena_deinit(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) ||
        __builtin_add_overflow(total, sizeof(struct arena_block), &total))
        abort();
    struct arena_block *block = allocate(1, total);
    block->older = arena->newest;
    arena->newest = block;
    return block->bytes;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *string)
{
    return arena_copy(arena, string, strlen(string));
}

char *arena_hex(struct arena *arena, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    char *hex = arena_allocate(arena, 2 * size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = digits[((const unsigned char *)bytes)[i] / 16];
        hex[2 * i + 1] = digits[((const unsigned char *)bytes)[i] % 16];
    }
    return hex;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_string(arena, text_string(&text));
    text_deinit(&text);
    return copy;
}
