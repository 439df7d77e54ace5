/* The input of the `walkers` target: this header, then unwind tables, then a stack. */
#pragma once

#include <stdint.h>

enum {
    WALKERS_REGISTER_COUNT = 32
};

struct walkers_header {
    uint8_t arch;
    /** If odd, the tables are .debug_frame and not .eh_frame. */
    uint8_t is_debug_frame;
    uint16_t table_size;
    /** Bit N hides register N. */
    uint32_t withheld;
    uint64_t table_address;
    uint64_t stack_address;
    uint64_t signing_mask;
    uint64_t pc;
    uint64_t registers[WALKERS_REGISTER_COUNT];
};
