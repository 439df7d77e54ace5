/* The target's side of gdb's remote protocol: a process that is stopped, and can only be read. */
#pragma once

#include "exec/conversation.h"
#include "gdb/registers.h"

struct stub {
    /** Where gdb can connect, during a walk. */
    char path[64];

    /* Private. */
    struct conversation *conversation;
    const struct gdb_arch *arch;
    int path_descriptor;
    uint32_t vector_words;
    bool is_connected;
    bool acknowledges;
    struct text received;
};

/** Serves the conversation's current walk on its side channel. On failure errno says why. */
bool stub_init(struct stub *stub, struct conversation *conversation, const struct gdb_arch *arch);
void stub_deinit(struct stub *stub);
