/* The target's side of gdb's remote protocol: a process that is stopped, and can only be read. */
#pragma once

#include "exec/conversation.h"
#include "remote/registers.h"

struct stub;

/** What differs between the debuggers that speak the protocol. */
struct dialect {
    /** Ends with a NULL `arch`. */
    const struct register_layout *layouts;
    /** Has the first look at each packet of a walk, and says whether it replied. May be NULL. */
    bool (*answer)(const struct stub *stub, struct truestack_walk *walk, const char *packet,
                   struct text *reply);
};

struct stub {
    /** Where the debugger can connect, during a walk. */
    char path[64];
    const struct register_layout *layout;
    uint32_t vector_words;

    /* Private. */
    struct conversation *conversation;
    const struct dialect *dialect;
    int path_descriptor;
    int listener;
    bool acknowledges;
    struct text received;
};

/** Serves the conversation's current walk on its side channel. On failure errno says why. */
bool stub_init(struct stub *stub, struct conversation *conversation, const struct dialect *dialect,
               const struct register_layout *layout);
void stub_deinit(struct stub *stub);
