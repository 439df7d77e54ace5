/* The bytes that may come before an opcode. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    PREFIX_FS = 0x64,
    PREFIX_GS = 0x65,
    PREFIX_OPERAND_SIZE = 0x66,
    PREFIX_ADDRESS_SIZE = 0x67,
    PREFIX_LOCK = 0xf0,
    PREFIX_REPEAT_UNTIL = 0xf2,
    PREFIX_REPEAT = 0xf3,
    VEX_TWO_BYTE = 0xc5,
    VEX_THREE_BYTE = 0xc4,
    EVEX = 0x62,

    REX_B = 1,
    REX_X = 2,
    REX_R = 4,
    REX_W = 8,
};

static inline bool is_rex(uint8_t byte)
{
    return (byte & 0xf0) == 0x40;
}

/** VEX and EVEX do not count. */
static inline bool is_prefix(uint8_t byte)
{
    static const uint8_t legacy[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
                                     0x66, 0x67, 0xf0, 0xf2, 0xf3};
    return is_rex(byte) || memchr(legacy, byte, sizeof legacy);
}
