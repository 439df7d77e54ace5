/* The numbers of the "Exception Handling ABI for the Arm Architecture" (ehabi32). */
#pragma once

/** In an index entry's second word, or a table entry's first: the opcodes begin in this word. */
#define EHABI_COMPACT 0x80000000U

enum {
    EHABI_WORD_SIZE = 4,
    EHABI_INDEX_ENTRY_SIZE = 8,
    /** In place of an index entry's second word. */
    EHABI_CANTUNWIND = 1,
    /** Of the compact model: routine 0 has three opcodes, and 1 and 2 a count of further words. */
    EHABI_LAST_ROUTINE = 2,
    /** A routine's address, a word with a count, and that many more. */
    EHABI_ENTRY_SIZE_LIMIT = (2 + 0xff) * EHABI_WORD_SIZE,
};

/** Each is the first of a run, whose other bits are its operand. */
enum ehabi_opcode {
    EHABI_ADD = 0x00,
    EHABI_SUBTRACT = 0x40,
    /** With the next byte, a mask of r4 to r15. An empty one refuses to unwind. */
    EHABI_POP_MASK = 0x80,
    EHABI_SET_FROM_REGISTER = 0x90,
    EHABI_POP_FROM_R4 = 0xa0,
    EHABI_POP_FROM_R4_AND_LR = 0xa8,
    EHABI_FINISH = 0xb0,
    /** The next byte is a mask of r0 to r3. */
    EHABI_POP_LOW = 0xb1,
    /** A ULEB128 count of words follows, to be added to EHABI_LONG_ADD_BASE. */
    EHABI_LONG_ADD = 0xb2,
    /* FSTMFDX stores a word more than VPUSH. A range's next byte is its first, and its count - 1.
     */
    EHABI_POP_FSTMFDX_RANGE = 0xb3,
    EHABI_POP_AUTHENTICATION_CODE = 0xb4,
    EHABI_SP_IS_MODIFIER = 0xb5,
    EHABI_POP_FSTMFDX_FROM_D8 = 0xb8,
    EHABI_POP_WMMX_FROM_WR10 = 0xc0,
    EHABI_POP_WMMX_RANGE = 0xc6,
    EHABI_POP_WMMX_CONTROL = 0xc7,
    EHABI_POP_VPUSH_HIGH_RANGE = 0xc8,
    EHABI_POP_VPUSH_RANGE = 0xc9,
    EHABI_POP_VPUSH_FROM_D8 = 0xd0,
};

enum {
    EHABI_LONG_ADD_BASE = 0x204,
    /** The most that one EHABI_ADD or EHABI_SUBTRACT moves. */
    EHABI_SHORT_MOVE_LIMIT = 0x100,
};

enum {
    EHABI_R4 = 4,
    EHABI_SP = 13,
    EHABI_LR = 14,
    EHABI_PC = 15,
};
