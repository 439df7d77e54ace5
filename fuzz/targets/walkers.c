/* Any bytes as the registers, unwind tables and stack that `cfi` and `fp` walk. */
#include "walkers.h"
#include "mock_walk.h"
#include "target.h"

#include "cfi/walker.h"
#include "support/alloc.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAME_LIMIT = 10000
};

static struct {
    struct walkers_header header;
    /** A heap block of its own, so that ASan sees a read past it. */
    uint8_t *table;
    size_t table_size;
} guest;

static bool find_no_symbol(const struct truestack_module *module, const char *name,
                           struct truestack_span *span)
{
    (void)module, (void)name, (void)span;
    return false;
}

static bool find_section(const struct truestack_module *module, const char *name,
                         struct truestack_span *section)
{
    (void)module;
    *section = (struct truestack_span){guest.header.table_address, guest.table_size, guest.table};
    return strcmp(name, guest.header.is_debug_frame & 1 ? ".debug_frame" : ".eh_frame") == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < sizeof guest.header)
        return 0;
    memcpy(&guest.header, bytes, sizeof guest.header);
    bytes += sizeof guest.header;
    size -= sizeof guest.header;
    guest.table_size = guest.header.table_size < size ? guest.header.table_size : size;
    guest.table = memcpy(allocate(guest.table_size, 1), bytes, guest.table_size);

    const struct arch *const *arch = arches;
    for (unsigned i = 0; i < guest.header.arch && arch[1]; i++)
        arch++;
    struct mock_walk mock = {
        .memory_address = guest.header.stack_address,
        .memory = bytes + guest.table_size,
        .memory_size = size - guest.table_size,
        .registers = guest.header.registers,
        .register_count = WALKERS_REGISTER_COUNT,
        .withheld = guest.header.withheld | UINT64_MAX << WALKERS_REGISTER_COUNT,
        .signing_mask = guest.header.signing_mask,
        .frame_limit = FRAME_LIMIT,
    };
    mock_walk_init(&mock, *arch, guest.header.pc);
    static const struct truestack_module module = {.size = sizeof module,
                                                   .end = UINT64_MAX,
                                                   .find_section = find_section,
                                                   .find_symbol = find_no_symbol};
    mock_walk_with(&mock, &cfi_unwinder, &module);
    // fp.c is linked in, and this is its descriptor.
    mock_walk_with(&mock, truestack_describe(""), &module);
    free(guest.table);
    return 0;
}
