/*
 * A log of changed words that can be played both ways.
 *
 * Guest memory, registers and the true chain are all words in host memory. Each entry holds the
 * value that its word does not hold at present, so one swap undoes a change and another redoes it.
 */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct change {
    void *word;
    uint64_t other;
};

/** Something that is gone from the guest but that earlier moments still refer to. */
struct leftover {
    void *pointer;
    /** Non-zero if it came from mmap. */
    size_t mapped_size;
    /** How many changes there had ever been when it was let go. */
    uint64_t time;
};

/** Zero is a valid empty journal. */
struct journal {
    VECTOR(struct change) changes;
    VECTOR(struct leftover) leftovers;
    uint64_t forgotten;
    /** How many of `changes` are to guest memory. An old map counts as the changes that it would
     * fill. */
    size_t memory_changes;
    /** A child process may be reading `changes`. */
    bool is_shared;
};

void journal_deinit(struct journal *journal);

/** Call before changing the 8 bytes at `word`. */
static inline void journal_note(struct journal *journal, void *word)
{
    struct change *change = journal->changes.count < journal->changes.capacity
                                ? &journal->changes.items[journal->changes.count++]
                                : VECTOR_ADD(&journal->changes);
    change->word = word;
    memcpy(&change->other, word, sizeof change->other);
}

static inline void journal_set(struct journal *journal, uint64_t *word, uint64_t value)
{
    if (*word != value) {
        journal_note(journal, word);
        *word = value;
    }
}

/** Makes room for so many calls of journal_set_in_room(). */
static inline void journal_reserve(struct journal *journal, size_t count)
{
    journal->changes.items = grow(journal->changes.items, &journal->changes.capacity,
                                  journal->changes.count + count, sizeof(struct change));
}

/** Has no branch, for a word of which the host cannot predict whether it changes. */
static inline void journal_set_in_room(struct journal *journal, uint64_t *word, uint64_t value)
{
    uint64_t old = *word;
    size_t count = journal->changes.count;
    journal->changes.items[count] = (struct change){word, old};
    journal->changes.count = count + (old != value);
    *word = value;
}

/** For members that are pointers. */
#define JOURNAL_SET_POINTER(journal, member, value)                                                \
    (journal_note(journal, (void *)&(member)), (member) = (value))

/** With the first `from` changes in force, undoes or redoes until the first `to` are. */
void journal_move(struct journal *journal, size_t from, size_t to);

/** Redoes changes without keeping what they replace, so they can never be undone. */
static inline void journal_redo_for_good(const struct journal *journal, size_t from, size_t to)
{
    const struct change *changes = journal->changes.items;
    for (size_t i = from; i < to; i++)
        memcpy(changes[i].word, &changes[i].other, sizeof changes[i].other);
}

/** Frees `pointer`, or unmaps it, once no moment that the journal can return to needs it. */
void journal_release_later(struct journal *journal, void *pointer, size_t mapped_size);

/** Makes all the changes permanent. Positions begin at 0 again. */
void journal_forget(struct journal *journal);
