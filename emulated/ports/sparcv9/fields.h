/* The fields of a SPARC instruction word. */
#pragma once

#include <stdbool.h>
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

    SPARC_OP3_READ_STATE = 0x28,
    SPARC_OP3_FLUSHW = 0x2b,
    SPARC_OP3_WRITE_STATE = 0x30,
    SPARC_OP3_FPOP1 = 0x34,
    SPARC_OP3_JMPL = 0x38,
    SPARC_OP3_RETURN = 0x39,
    SPARC_OP3_FLUSH = 0x3b,
    SPARC_OP3_SAVE = 0x3c,
    SPARC_OP3_RESTORE = 0x3d,

    SPARC_CONDITION_NEVER = 0,
    SPARC_CONDITION_ALWAYS = 8,
    /** The second operand is a constant. */
    SPARC_IMMEDIATE = 1 << 13,
    /** The address space in which a load of what is not mapped gives 0. */
    SPARC_ASI_NO_FAULT = 0x82,
};

#define SPARC_GET_CONTEXT UINT32_C(0x91d0206e) // ta 0x6e
#define SPARC_SET_CONTEXT UINT32_C(0x91d0206f) // ta 0x6f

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

/** For a load or a store, in any address space. */
static inline bool sparc_accesses_fpu(struct sparc_fields fields)
{
    return (fields.op3 & 0x28) == 0x20;
}
