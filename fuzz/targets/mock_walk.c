#include "mock_walk.h"

#include "harness/host/target.h"
#include "support/endian.h"

#include <stdlib.h>
#include <string.h>

enum {
    WITHHELD_BITS = 64,
    WINDOW_COUNT = 16,
};

static struct mock_walk *mock_of(struct truestack_walk *walk)
{
    return (struct mock_walk *)walk;
}

static bool read_bytes(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    const struct mock_walk *mock = mock_of(walk);
    uint64_t offset = address - mock->memory_address;
    if (offset > mock->memory_size || length > mock->memory_size - offset)
        return false;
    memcpy(buffer, mock->memory + offset, length);
    return true;
}

static bool read_word(struct truestack_walk *walk, uint64_t address, uint64_t *word)
{
    uint8_t bytes[sizeof *word];
    if (!read_bytes(walk, address, bytes, sizeof bytes))
        return false;
    *word = load_word(bytes, sizeof bytes, walk->target->big_endian);
    return true;
}

static bool read_register(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value)
{
    const struct mock_walk *mock = mock_of(walk);
    uint64_t bits = mock->registers[number % mock->register_count];
    *value = (struct truestack_register){number, bits, ~bits};
    return number < WITHHELD_BITS && !(mock->withheld >> number & 1);
}

static bool read_extra(struct truestack_walk *walk, const char *name, uint64_t *value)
{
    *value = mock_of(walk)->signing_mask;
    return strcmp(name, "signing_mask") == 0;
}

/** Only the innermost window is still in registers: the last ones. */
static bool read_window(struct truestack_walk *walk, uint64_t sp, uint64_t registers[WINDOW_COUNT])
{
    const struct mock_walk *mock = mock_of(walk);
    memcpy(registers, mock->registers + mock->register_count - WINDOW_COUNT,
           WINDOW_COUNT * sizeof *registers);
    return sp == walk->sp;
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    (void)frame;
    struct mock_walk *mock = mock_of(walk);
    return ++mock->frame_count < mock->frame_limit;
}

static enum truestack_ending give_up(struct truestack_walk *walk, const char *reason)
{
    (void)walk;
    if (!*reason)
        abort();
    return TRUESTACK_GAVE_UP;
}

void mock_walk_init(struct mock_walk *mock, const struct arch *arch, uint64_t pc)
{
    mock->target = target_of(arch, mock->callee_saved);
    mock->walk = (struct truestack_walk){
        .size = sizeof mock->walk,
        .target = &mock->target,
        .pc = pc,
        .sp = mock->registers[arch->sp_register],
        .read = read_bytes,
        .read_word = read_word,
        .read_register = read_register,
        .read_extra = read_extra,
        .read_window = read_window,
        .report = report,
        .give_up = give_up,
    };
}

void mock_walk_with(struct mock_walk *mock, const struct truestack_unwinder *unwinder,
                    const struct truestack_module *module)
{
    void *state = NULL;
    if (unwinder->open && unwinder->open(&mock->target, "", &state))
        abort();
    if (module && unwinder->module_loaded)
        unwinder->module_loaded(state, module);
    mock->frame_count = 0;
    unwinder->walk(state, &mock->walk);
    if (unwinder->close)
        unwinder->close(state);
}
