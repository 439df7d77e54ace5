/* The fields of a SPARC instruction word. */
#pragma once

#include <stdint.h>

enum sparc_format {
    SPARC_FORMAT_BRANCH,
    SPARC_FORMAT_CALL,
    SPARC_FORMAT_ARITHMETIC,
    SPARC_FORMAT_MEMORY,
};

enum {
    SPARC_OP2_BPCC = 1,
    SPARC_OP2_BICC = 2,
    SPARC_OP2_BPR = 3,
    SPARC_OP2_FBPFCC = 5,
    SPARC_OP2_FBFCC = 6,
};

struct sparc_fields {
    enum sparc_format format;
    uint32_t op2;
    uint32_t op3;
    uint32_t rd;
    uint32_t rs1;
    uint32_t condition;
};

static inline struct sparc_fields sparc_fields_of(uint32_t word)
{
    return (struct sparc_fields){
        .format = (enum sparc_format)(word >> 30),
        .op2 = (word >> 22) & 0x7,
        .op3 = (word >> 19) & 0x3f,
        .rd = (word >> 25) & 0x1f,
        .rs1 = (word >> 14) & 0x1f,
        .condition = (word >> 25) & 0xf,
    };
}
