/*
 * Any bytes as the guest that `win64` walks. They are all of its memory: a function table, then
 * whatever that points to as unwind data and code, and the stack.
 */
#include "win64.h"
#include "mock_walk.h"
#include "target.h"

#include "win64/walker.h"

#include <string.h>

enum {
    /** Each step climbs a word or takes a detour, and the walker limits those. */
    SURPLUS_FRAME_LIMIT = 10000
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct win64_header header;
    if (size < sizeof header)
        return 0;
    memcpy(&header, bytes, sizeof header);
    size -= sizeof header;

    uint64_t base = header.base;
    struct mock_walk mock = {
        .memory_address = base,
        .memory = bytes + sizeof header,
        .memory_size = size,
        .registers = header.registers,
        .register_count = WIN64_HEADER_REGISTER_COUNT,
        .withheld = header.withheld,
        .frame_limit = size + SURPLUS_FRAME_LIMIT,
    };
    mock_walk_init(&mock, arch_by_name("x86_64")->win64, header.pc);
    mock.walk.mappings = &(struct truestack_mapping){base, base + size, TRUESTACK_EXECUTABLE, ""};
    mock.walk.mapping_count = 1;
    mock.walk.function_tables =
        &(struct truestack_function_table){base, UINT64_MAX, base, header.entry_count};
    mock.walk.function_table_count = 1;
    mock_walk_with(&mock, &win64_unwinder, NULL);
    return 0;
}
