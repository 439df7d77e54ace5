#include "harness/host/copy_mapping.h"

#include "support/alloc.h"
#include "support/shortage.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Bits of an entry of /proc/self/pagemap. */
enum {
    IS_FILES_OWN = 61,
    IS_SWAPPED = 62,
    IS_PRESENT = 63,
};

/** Maps at `to` what lies behind `from`, a file or zeros, without the pages that were written. */
static bool map_backing(uint8_t *to, uint8_t *from, size_t size)
{
    // MREMAP_DONTUNMAP takes the pages away, and leaves the backing where it was.
    const int flags = MREMAP_MAYMOVE | MREMAP_DONTUNMAP;
    void *pages = mremap(from, size, size, flags, NULL);
    if (pages == MAP_FAILED)
        return false;
    bool is_mapped = mremap(from, size, size, flags | MREMAP_FIXED, to) != MAP_FAILED;
    if (mremap(pages, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, from) == MAP_FAILED)
        exit_short_of(SHORT_OF_MEMORY);
    return is_mapped && mprotect(to, size, PROT_READ | PROT_WRITE) == 0;
}

static bool read_page_entries(uint64_t *entries, size_t first, size_t count)
{
    int descriptor = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    size_t size = count * sizeof *entries;
    bool is_read =
        pread(descriptor, entries, size, (off_t)(first * sizeof *entries)) == (ssize_t)size;
    close(descriptor);
    return is_read;
}

bool copy_mapping(uint8_t *to, uint8_t *from, size_t size)
{
    size_t page_size = (size_t)getpagesize();
    size_t count = size / page_size;
    uint64_t *entries = allocate(count, sizeof *entries);
    bool is_possible = read_page_entries(entries, (uintptr_t)from / page_size, count) &&
                       map_backing(to, from, size);
    for (size_t i = 0; is_possible && i < count; i++) {
        bool is_held = (entries[i] >> IS_PRESENT | entries[i] >> IS_SWAPPED) & 1;
        if (is_held && !(entries[i] >> IS_FILES_OWN & 1))
            memcpy(to + i * page_size, from + i * page_size, page_size);
    }
    free(entries);
    return is_possible;
}
