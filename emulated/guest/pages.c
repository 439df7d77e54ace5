#include "emulated/guest/pages.h"

#include "support/shortage.h"

#include <sys/mman.h>

enum {
    BLOCK_SIZE = 2 << 20
};

/** The last guest's. It is zeroed only if there is a next: most processes run one guest. */
static struct pages spare;

static uint8_t *map_pages(size_t size)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    // What the guest is told must not depend on the host's limits.
    if (bytes == MAP_FAILED && !has_memory_to_spare())
        exit_short_of(SHORT_OF_MEMORY);
    return bytes == MAP_FAILED ? NULL : bytes;
}

uint8_t *pages_of_file(const struct file_contents *file, uint64_t offset, size_t size)
{
    uint8_t *bytes = map_pages(size);
    if (!bytes || offset >= file->size)
        return bytes;
    // To touch a page of a mapping that lies wholly beyond its file would be a SIGBUS.
    size_t present = size < file->size - offset ? size : file->size - offset;
    if (file->descriptor < 0)
        return memcpy(bytes, file->bytes + offset, present);
    if (mmap(bytes, present, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             file->descriptor, (off_t)offset) != MAP_FAILED)
        return bytes;
    munmap(bytes, size);
    return NULL;
}

uint8_t *pages_take(struct pages *pages, size_t size)
{
    if (!pages->block) {
        pages->block = spare.block ? memset(spare.block, 0, spare.used) : map_pages(BLOCK_SIZE);
        spare = (struct pages){0};
    }
    if (!pages->block || size > BLOCK_SIZE - pages->used)
        return map_pages(size);
    pages->used += size;
    return pages->block + pages->used - size;
}

void pages_expect_full(uint8_t *bytes, size_t size)
{
    if (size > BLOCK_SIZE)
        madvise(bytes, size, MADV_HUGEPAGE);
}

void pages_release(const struct pages *pages, struct journal *journal, uint8_t *bytes, size_t size)
{
    bool is_in_block = (uintptr_t)bytes - (uintptr_t)pages->block < pages->used;
    if (bytes && !is_in_block)
        journal_release_later(journal, bytes, size);
}

void pages_deinit(struct pages *pages)
{
    if (pages->block && spare.block)
        munmap(pages->block, BLOCK_SIZE);
    else if (pages->block)
        spare = *pages;
    *pages = (struct pages){0};
}
