#include "support/bytes.h"

#include "support/alloc.h"
#include "support/endian.h"

#include <stdlib.h>

enum {
    LEB_BITS = 7,
    LEB_MASK = 0x7f,
    LEB_SIGN = 0x40,
    LEB_MORE = 0x80,
};

void bytes_deinit(struct bytes *bytes)
{
    free(bytes->data);
}

static uint8_t *extend(struct bytes *bytes, size_t size)
{
    bytes->data = grow(bytes->data, &bytes->capacity, bytes->size + size, 1);
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void bytes_add(struct bytes *bytes, const void *data, size_t size)
{
    if (size)
        memcpy(extend(bytes, size), data, size);
}

void bytes_add_word(struct bytes *bytes, size_t size, uint64_t word)
{
    store_word(extend(bytes, size), size, bytes->big_endian, word);
}

void bytes_add_padded_uleb(struct bytes *bytes, uint64_t value, size_t size)
{
    for (size_t used = 1; value > LEB_MASK || used < size; value >>= LEB_BITS, used++)
        bytes_add_word(bytes, 1, value | LEB_MORE);
    bytes_add_word(bytes, 1, value);
}

void bytes_add_padded_sleb(struct bytes *bytes, int64_t value, size_t size)
{
    for (size_t used = 1; value >= LEB_SIGN || value < -LEB_SIGN || used < size;
         value >>= LEB_BITS, used++)
        bytes_add_word(bytes, 1, (uint64_t)value | LEB_MORE);
    bytes_add_word(bytes, 1, (uint64_t)value & LEB_MASK);
}

void bytes_add_uleb(struct bytes *bytes, uint64_t value)
{
    bytes_add_padded_uleb(bytes, value, 1);
}

void bytes_add_sleb(struct bytes *bytes, int64_t value)
{
    bytes_add_padded_sleb(bytes, value, 1);
}

void bytes_pad_to(struct bytes *bytes, size_t size)
{
    if (size > bytes->size) {
        size_t missing = size - bytes->size;
        memset(extend(bytes, missing), 0, missing);
    }
}

void bytes_set_word(struct bytes *bytes, size_t offset, size_t size, uint64_t word)
{
    store_word(bytes->data + offset, size, bytes->big_endian, word);
}
