/* The input of the `win64` target: this header, then the guest's memory from `base` on. */
#pragma once

#include <stdint.h>

enum {
    WIN64_HEADER_REGISTER_COUNT = 16
};

struct win64_header {
    uint64_t base;
    /** Of the function table, with which the memory begins. */
    uint64_t entry_count;
    /** Bit N hides register N. */
    uint64_t withheld;
    uint64_t pc;
    uint64_t registers[WIN64_HEADER_REGISTER_COUNT];
};
