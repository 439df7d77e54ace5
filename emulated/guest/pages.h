/* Host memory for one guest. A small guest needs no system call and takes no page fault. */
#pragma once

#include "emulated/guest/journal.h"

/** Zero is valid. */
struct pages {
    uint8_t *block;
    size_t used;
};

/** A file's contents: those of a host's descriptor, or if that is negative, `bytes`. */
struct file_contents {
    int descriptor;
    const uint8_t *bytes;
    uint64_t size;
};

/**
 * Gives a private host mapping of part of a file, with zeros beyond its end, or NULL. `offset` is
 * on a page.
 */
uint8_t *pages_of_file(const struct file_contents *file, uint64_t offset, size_t size);

/** Gives zeroed pages, or NULL. `size` is a multiple of the guest's page size. */
uint8_t *pages_take(struct pages *pages, size_t size);

/** Lets go of some or all of what was taken, once `journal` no longer needs it. */
void pages_release(const struct pages *pages, struct journal *journal, uint8_t *bytes, size_t size);

/** For pages that will all be written: many are cheaper to fill and to fork as huge ones. */
void pages_expect_full(uint8_t *bytes, size_t size);

void pages_deinit(struct pages *pages);
