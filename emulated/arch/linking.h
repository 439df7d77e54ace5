/* What an architecture supplies so that a library can be loaded and one of its functions called. */
#pragma once

#include "support/bytes.h"

enum {
    CALL_ARGUMENT_LIMIT = 8,
    /** Where the call stub finds a word for its target, and then one for each argument. */
    CALL_TABLE_ADDRESS = 0x200000,
};

/** What a dynamic relocation asks for. */
enum dynamic_value {
    /** Ends a list. */
    DYNAMIC_UNKNOWN,
    DYNAMIC_SYMBOL,
    /** The addend is an address in the file. */
    DYNAMIC_RELATIVE,
    /** The addend is the address in the file of an IFUNC's resolver. */
    DYNAMIC_RESOLVED,
    /** A thread-local variable's distance from the thread pointer. */
    DYNAMIC_THREAD_OFFSET,
    /** The two halves of an argument to __tls_get_addr(). */
    DYNAMIC_TLS_MODULE,
    DYNAMIC_TLS_OFFSET,
    /** A function that finds a thread-local variable. */
    DYNAMIC_TLS_DESCRIPTOR,
};

struct dynamic_relocation {
    uint32_t type;
    enum dynamic_value value;
    /** Its place is an entry of the PLT, to be filled with `add_jump`, and not a word. */
    bool is_code;
};

struct arch_linking {
    /** Those that objects use too are in arch_assembly. */
    const struct dynamic_relocation *relocations;
    /** The DWARF numbers of the registers that pass integers. */
    uint32_t arguments[CALL_ARGUMENT_LIMIT];
    uint32_t argument_count;
    uint32_t result_register;
    /** Thread-local variables end at the thread pointer, or else begin after a header there. */
    bool has_variables_below;
    uint32_t thread_header_size;
    /** What __tls_get_addr() adds to an offset. */
    uint32_t tls_offset_bias;

    /** Adds code that loads the call table's arguments and jumps to its target. Required. */
    void (*add_call_stub)(struct bytes *code);
    /** Adds code that jumps to `target`. Required if a relocation `is_code`. */
    void (*add_jump)(struct bytes *code, uint64_t target);

    /**
     * Where an instruction of `size` bytes calls, jumps or branches to, if its bytes say; else 0.
     * Eight bytes can be read. `pc` has its mode, and the result has none. Required.
     */
    uint64_t (*direct_target)(const uint8_t *code, size_t size, uint64_t pc);
    /**
     * If an entry of the PLT starts at `pc`, the place of its relocation; else 0, or an address
     * that has none. At least eight bytes can be read. May be NULL.
     */
    uint64_t (*plt_slot)(const uint8_t *code, size_t size, uint64_t pc);
    /** Whether this is the rest of a stub by which the linker lengthens a call. May be NULL. */
    bool (*is_veneer)(const uint8_t *code, size_t size);
};
