/* Reads what a parser handed out, so that ASan checks its bounds. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline void touch(const uint8_t *bytes, size_t size)
{
    const volatile uint8_t *watched = bytes;
    if (bytes && size) {
        (void)watched[0];
        (void)watched[size - 1];
    }
}

static inline void touch_string(const char *string)
{
    touch((const uint8_t *)string, strlen(string) + 1);
}
