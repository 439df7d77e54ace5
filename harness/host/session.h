/* An unwinder that is open in this process. */
#pragma once

#include "harness/host/answer.h"
#include "harness/host/guest_view.h"
#include "harness/host/stop.h"
#include "harness/host/unwinder.h"

struct session {
    /** First, so that a callback can get from it to the session. */
    struct truestack_walk walk;
    struct truestack_unwinder descriptor;
    void *state;
    const struct guest_view *view;

    /** The serial number of the map that `modules` and `mappings` were made from. */
    uint64_t map_serial;
    VECTOR(const struct truestack_module *) modules;
    VECTOR(struct truestack_mapping) mappings;
    VECTOR(struct truestack_function_table) function_tables;
    /** It may be using something damaged that it kept from an earlier walk, or read unseen. */
    bool may_hold_damage;

    /* During a walk. */
    /** The one that asked for it, or NULL. */
    const struct walk_loop *loop;
    const struct stop *stop;
    struct answer *answer;
    size_t read_limit;
    /** So many frames can be reported with no limit near. */
    size_t welcome_frames;
    /** The stack in use, if reads of it need not be watched. */
    const struct mapping *stack;
    /** A part of that, and the registers, if readable as they are. Else empty, and NULL. */
    struct {
        uint64_t start;
        uint64_t size;
        const uint8_t *bytes;
    } plain_stack;
    /** The mapping of tables or code that this walk has last read, or an empty one. */
    struct {
        uint64_t start;
        /** At so many addresses a whole word begins. */
        uint64_t word_count;
        const uint8_t *bytes;
    } plain_table;
    const struct register_value *plain_registers;
    /** All memory is readable as it is. */
    bool has_plain_memory;
    /** By a few bits of an address, the index of the mapping that was last read there. */
    size_t last_mappings[64];
    uint64_t callee_saved[CALLEE_SAVED_LIMIT];
    size_t calls_after_abort;
};

/** Loads the plug-in and opens it. */
bool session_open(struct session *session, const struct unwinder *unwinder,
                  const struct guest_view *view, struct error *error);
void session_close(struct session *session);

/** Tells the unwinder which modules have come and gone. session_walk() does this too. */
void session_see_modules(struct session *session, const struct snapshot *snapshot);

void answer_clear(struct answer *answer);

/**
 * The truth only sets the limits and says which registers are worth keeping. If the unwinder goes
 * on calling after it was told that it passed a limit, the process exits.
 */
void session_walk(struct session *session, const struct stop *stop, struct answer *answer);

/** The unwinder has read bytes that a core lacks. */
void answer_note_dropped(struct answer *answer, struct span read);
