#include "support/arena.h"

#include "support/alloc.h"
#include "support/shortage.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

enum {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    /** Each allocation is a heap block of its own, so that ASan sees an overrun of any of them. */
    SHARED_BLOCK_SIZE = 0,
#else
    SHARED_BLOCK_SIZE = 4000,
#endif
    MAPPED_BLOCK_SIZE = 1 << 20,
};

struct arena_block {
    struct arena_block *older;
    /** The bytes that are still free are the first this many. */
    size_t room;
    /** 0 if it is on the heap. */
    size_t mapped_size;
    max_align_t bytes[];
};

void arena_deinit(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        if (block->mapped_size)
            munmap(block, block->mapped_size);
        else
            free(block);
    }
}

static struct arena_block *map_block(size_t size)
{
    struct arena_block *block =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED || madvise(block, size, MADV_DONTFORK) != 0)
        exit_for_errno();
    block->mapped_size = size;
    return block;
}

static void add_block(struct arena *arena, size_t room)
{
    bool is_mapped = arena->is_not_inherited && SHARED_BLOCK_SIZE > 0;
    if (is_mapped && room < MAPPED_BLOCK_SIZE)
        room = MAPPED_BLOCK_SIZE;
    size_t size = sizeof(struct arena_block) + room;
    struct arena_block *block = is_mapped ? map_block(size) : allocate(1, size);
    block->older = arena->newest;
    block->room = room;
    arena->newest = block;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX)
        abort();
    // Even an empty allocation has an address of its own.
    total += total == 0;
    if (!arena->newest || total > arena->newest->room)
        add_block(arena, total <= SHARED_BLOCK_SIZE / 4 ? SHARED_BLOCK_SIZE : total);
    struct arena_block *block = arena->newest;
    block->room -= total;
    block->room -= block->room % _Alignof(max_align_t);
    return (char *)block->bytes + block->room;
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

char *arena_take_text(struct arena *arena, struct text *text)
{
    char *copy = arena_string(arena, text_string(text));
    text_deinit(text);
    return copy;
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
    return arena_take_text(arena, &text);
}
