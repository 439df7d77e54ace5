/* The operands of the current instruction, for a stand-in. It must have a ModRM byte. */
#pragma once

#include "emulated/engine/stand_in.h"

enum {
    FLAG_CARRY = 0x1,
    FLAG_PARITY = 0x4,
    FLAG_ADJUST = 0x10,
    FLAG_ZERO = 0x40,
    FLAG_SIGN = 0x80,
    FLAG_OVERFLOW = 0x800,
    STATUS_FLAGS = 0x8d5,
    XMM_SIZE = 16,
};

/** Registers have the numbers that instructions give them. */
struct operands {
    struct engine *engine;
    /** The last byte of the opcode. */
    uint8_t opcode;
    bool has_size_prefix;
    /** Of a general register: 2, 4 or 8, by the prefixes. */
    size_t size;
    unsigned reg;
    /** The extra register of a VEX prefix. */
    unsigned vex;
    bool is_memory;
    unsigned rm;
    uint64_t address;
    /** The instruction's last byte. */
    uint8_t immediate;
};

/** A function that does all the work of an instruction. */
typedef void stand_in(const struct operands *operands);

struct operands operands_of(struct engine *engine);

/** The low `size` bytes of a general register. */
uint64_t operands_register(const struct operands *operands, unsigned number);
/** Keeps the rest of the register if `size` is 2, and otherwise clears it. */
void operands_set_register(const struct operands *operands, unsigned number, uint64_t value);

/* The general register or the memory that r/m names. These return false after a fault. */
bool operands_load(const struct operands *operands, uint64_t *value);
bool operands_store(const struct operands *operands, uint64_t value);

/** Gives the XMM register that r/m names, or `size` bytes of memory. */
bool operands_load_vector(const struct operands *operands, void *bytes, size_t size);

/** Sets those of the six status flags that are in `flags`, and clears the others. */
void set_status_flags(struct engine *engine, uint64_t flags);
/** The zero, sign and parity flags of a result of `size` bytes. */
uint64_t flags_of_result(uint64_t result, size_t size);
