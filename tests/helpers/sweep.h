/*
 * A sweep of an architecture's encodings. One guest runs each on seeded and edge operands, in our
 * machine and on a witness: the host's processor for x86_64, and qemu-user for the others.
 */
#pragma once

#include "helpers/test.h"
#include "programs/sweep.h"

#include <stdbool.h>

struct sweep_case {
    /** As a disassembler has it. */
    char text[80];
    char mnemonic[24];
    uint8_t code[16];
    size_t size;
    /** Assembly that comes before it, to make its operands fit. */
    char setup[64];
    /** If not 0, where `code` has the distance from its end to SWEEP_POINTER. */
    size_t displacement_offset;
};

struct sweep {
    const char *arch;
    /** 1 takes seconds. More tries more encodings of each kind, and more operands. */
    unsigned effort;
    uint64_t random;
    VECTOR(struct sweep_case) cases;
};

struct sweep_target {
    /** Adds every case, through sweep_add(). */
    void (*enumerate)(struct sweep *sweep);
    /** Makes a state of arbitrary words into one that can be loaded. */
    void (*fit_input)(struct sweep_state *input);
    /** Copies into `ours` whatever the architecture leaves open, or the manual excepts. */
    void (*forgive)(const struct sweep_case *, const struct sweep_state *input,
                    const struct sweep_state *witness, struct sweep_state *ours);
    /** Assembly that jumps to `end_trial`. */
    const char *jump;
    /** Mnemonics that must run, each between spaces. */
    const char *required;
    /** So many mnemonics, at least, must run. */
    size_t least_count;
};

extern const struct sweep_target sweep_x86_64, sweep_aarch64, sweep_riscv64, sweep_sparcv9,
    sweep_arm;

/** Leaves out what transfers control or is refused. `mnemonic` is filled in from `text`. */
void sweep_add(struct sweep *sweep, struct sweep_case candidate);

/** True if `word` is in a list of words that begins and ends with a space. */
bool is_listed(const char *word, const char *list);

/** Fails unless each case gives the witness's result, or is undefined to our machine. */
void assert_sweep_agrees(const char *arch, const struct sweep_target *target, unsigned effort);
