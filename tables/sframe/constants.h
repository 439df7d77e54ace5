/* The numbers of "The SFrame Format", versions 1 to 3. README.md shows the layouts. */
#pragma once

enum {
    SFRAME_SECTION_TYPE = 0x6ffffff4,
    SFRAME_SEGMENT_TYPE = 0x6474e554,
    SFRAME_MAGIC_NUMBER = 0xdee2,
    SFRAME_NEWEST_VERSION = 3,
    SFRAME_HEADER_SIZE = 28,
};

enum sframe_flag {
    SFRAME_SORTED = 1,
    /** A function's start counts from its own field, and not from the start of the section. */
    SFRAME_START_IS_PC_RELATIVE = 4,
};

enum {
    SFRAME_AARCH64_LITTLE = 2,
    SFRAME_AMD64 = 3,
};

/** An FDE's info byte. Addresses and data words have 1 << width bytes. */
enum {
    SFRAME_ADDRESS_WIDTH_MASK = 0xf,
    SFRAME_WIDEST = 2,
    SFRAME_PC_MASK = 0x10,
    SFRAME_KEY_B = 0x20,
    SFRAME_SIGNAL_FRAME = 0x80,
};

/** Its second info byte, which version 3 added. */
enum {
    SFRAME_TYPE_MASK = 0x1f,
    SFRAME_FLEXIBLE = 1,
};

/** An FRE's info byte. */
enum {
    SFRAME_CFA_FROM_SP = 1,
    SFRAME_COUNT_SHIFT = 1,
    SFRAME_COUNT_MASK = 0xf,
    SFRAME_WORD_WIDTH_SHIFT = 5,
    SFRAME_WORD_WIDTH_MASK = 3,
    SFRAME_SIGNED_RETURN = 0x80,
};

/** A control word of a flexible FDE. One of 0 stands alone, for "no rule". */
enum {
    SFRAME_FROM_REGISTER = 1,
    SFRAME_DEREFERENCE = 2,
    SFRAME_REGISTER_SHIFT = 3,
};
