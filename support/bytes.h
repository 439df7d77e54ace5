/* A growable run of bytes, with words in the guest's order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Zero is a valid empty little-endian one. */
struct bytes {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool big_endian;
};

void bytes_deinit(struct bytes *bytes);

void bytes_add(struct bytes *bytes, const void *data, size_t size);
/** Adds the low `size` bytes of `word`. */
void bytes_add_word(struct bytes *bytes, size_t size, uint64_t word);
void bytes_add_uleb(struct bytes *bytes, uint64_t value);
void bytes_add_sleb(struct bytes *bytes, int64_t value);
/** These take at least `size` bytes. */
void bytes_add_padded_uleb(struct bytes *bytes, uint64_t value, size_t size);
void bytes_add_padded_sleb(struct bytes *bytes, int64_t value, size_t size);
/** Adds zeroes until the size is `size`. */
void bytes_pad_to(struct bytes *bytes, size_t size);

/** Overwrites a word that was added earlier. */
void bytes_set_word(struct bytes *bytes, size_t offset, size_t size, uint64_t word);

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
