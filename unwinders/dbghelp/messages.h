/* What the plug-in and its helper under Wine say to each other. Both are little-endian x64 code. */
#pragma once

#include <stdint.h>

enum {
    /** Registers have their DWARF numbers: 16 general ones, rip, and 16 vectors. */
    WIRE_RSP = 7,
    WIRE_RIP = 16,
    WIRE_XMM0 = 17,
    WIRE_REGISTER_COUNT = 33,
    WIRE_READ_LIMIT = 4096,
    /** One frame in this many waits to hear whether the walk may go on. */
    WIRE_FRAME_STRIDE = 256,
};

/** The plug-in starts a walk with one, and the helper sends one with each frame. */
struct wire_registers {
    uint64_t values[WIRE_REGISTER_COUNT][2];
};

/** From the helper. Those from MESSAGE_FRAME_AND_ASK on are answered by a `wire_reply`. */
enum wire_kind {
    MESSAGE_READY,
    MESSAGE_END,
    MESSAGE_FRAME,
    /** The reply says whether to go on. */
    MESSAGE_FRAME_AND_ASK,
    /** `size` bytes follow a reply that is true. */
    MESSAGE_READ,
    /** The reply has the base of the function table whose code holds `address`. */
    MESSAGE_BASE,
    /** The reply has the RUNTIME_FUNCTION that covers `address`. */
    MESSAGE_ENTRY,
};

struct wire_message {
    uint64_t kind;
    uint64_t address;
    uint64_t size;
};

struct wire_reply {
    uint64_t base;
    uint32_t entry[3];
    uint32_t is_true;
};
