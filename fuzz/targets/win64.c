/*
 * Any bytes as the guest that `win64` walks. They are all of its memory: a function table, then
 * whatever that points to as unwind data and code, and the stack.
 */
#include "win64.h"
#include "target.h"

#include "emulated/arch/arch.h"
#include "win64/walker.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** Each step climbs a word or takes a detour, and the walker limits those. */
    SURPLUS_FRAME_LIMIT = 10000
};

static struct {
    struct win64_header header;
    const uint8_t *memory;
    size_t size;
    size_t frame_count;
} guest;

static bool read_bytes(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    (void)walk;
    uint64_t offset = address - guest.header.base;
    if (offset > guest.size || length > guest.size - offset)
        return false;
    memcpy(buffer, guest.memory + offset, length);
    return true;
}

static bool read_register(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value)
{
    (void)walk;
    uint64_t bits = guest.header.registers[number % WIN64_HEADER_REGISTER_COUNT];
    *value = (struct truestack_register){number, bits, ~bits};
    return number < 64 && !(guest.header.withheld >> number & 1);
}

static bool read_extra(struct truestack_walk *walk, const char *name, uint64_t *value)
{
    (void)walk, (void)name;
    *value = 0;
    return false;
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    (void)walk, (void)frame;
    return ++guest.frame_count < guest.size + SURPLUS_FRAME_LIMIT;
}

static enum truestack_ending give_up(struct truestack_walk *walk, const char *reason)
{
    (void)walk;
    if (!*reason)
        abort();
    return TRUESTACK_GAVE_UP;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < sizeof guest.header)
        return 0;
    memcpy(&guest.header, bytes, sizeof guest.header);
    guest.memory = bytes + sizeof guest.header;
    guest.size = size - sizeof guest.header;
    guest.frame_count = 0;

    const struct arch *arch = arch_by_name("x86_64")->windows;
    uint64_t base = guest.header.base;
    const struct truestack_target target = {
        .size = sizeof target,
        .arch = arch->name,
        .sp_register = arch->sp_register,
        .link_register = arch->link_register,
        .callee_saved = arch->callee_saved,
        .callee_saved_count = arch_whole_count(arch),
    };
    struct truestack_walk walk = {
        .size = sizeof walk,
        .target = &target,
        .pc = guest.header.pc,
        .sp = guest.header.registers[arch->sp_register],
        .mappings = &(struct truestack_mapping){base, base + guest.size, TRUESTACK_EXECUTABLE, ""},
        .mapping_count = 1,
        .read = read_bytes,
        .read_register = read_register,
        .read_extra = read_extra,
        .report = report,
        .give_up = give_up,
        .function_tables =
            &(struct truestack_function_table){base, UINT64_MAX, base, guest.header.entry_count},
        .function_table_count = 1,
    };
    void *state = NULL;
    if (win64_unwinder.open(&target, "", &state))
        abort();
    win64_unwinder.walk(state, &walk);
    win64_unwinder.close(state);
    return 0;
}
