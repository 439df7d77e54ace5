#include "emulated/guest/journal.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

static void release(const struct leftover *leftover)
{
    if (leftover->mapped_size)
        munmap(leftover->pointer, leftover->mapped_size);
    else
        free(leftover->pointer);
}

void journal_deinit(struct journal *journal)
{
    for (size_t i = 0; i < journal->leftovers.count; i++)
        release(&journal->leftovers.items[i]);
    free(journal->leftovers.items);
    free(journal->changes.items);
    *journal = (struct journal){0};
}

static void swap(struct change *change)
{
    uint64_t present = 0;
    memcpy(&present, change->word, sizeof present);
    memcpy(change->word, &change->other, sizeof present);
    change->other = present;
}

void journal_move(struct journal *journal, size_t from, size_t to)
{
    while (from < to)
        swap(&journal->changes.items[from++]);
    while (from > to)
        swap(&journal->changes.items[--from]);
}

void journal_release_later(struct journal *journal, void *pointer, size_t mapped_size)
{
    *VECTOR_ADD(&journal->leftovers) =
        (struct leftover){pointer, mapped_size, journal->forgotten + journal->changes.count};
}

/** A child may share the old pages. New huge ones cost far less than a copy on write of each. */
static void renew_pages(struct journal *journal)
{
    size_t room = journal->changes.capacity * sizeof(struct change);
    size_t size = (room + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    struct change *fresh = aligned_alloc(HUGE_PAGE_SIZE, size);
    if (!fresh)
        return;
    madvise(fresh, size, MADV_DONTNEED);
    madvise(fresh, size, MADV_HUGEPAGE);
    free(journal->changes.items);
    journal->changes.items = fresh;
}

void journal_forget(struct journal *journal)
{
    if (journal->is_shared && journal->changes.count * sizeof(struct change) >= HUGE_PAGE_SIZE / 2)
        renew_pages(journal);
    journal->forgotten += journal->changes.count;
    journal->changes.count = journal->memory_changes = 0;
    journal->is_shared = false;

    size_t kept = 0;
    for (size_t i = 0; i < journal->leftovers.count; i++) {
        const struct leftover *leftover = &journal->leftovers.items[i];
        if (leftover->time < journal->forgotten)
            release(leftover);
        else
            journal->leftovers.items[kept++] = *leftover;
    }
    journal->leftovers.count = kept;
}
