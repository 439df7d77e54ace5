/*
 * Follows raw pointers, checks each module's code, and reports only frame 0. Its option is what
 * more it reads: the `top` of the stack or `null` in a walk, or an address when it hears of a
 * module.
 */
#include <truestack.h>

#include <stdlib.h>
#include <string.h>

static const char *mode;

static uint32_t peek(uint64_t address)
{
    return *(const volatile uint32_t *)address; // NOLINT(performance-no-int-to-ptr)
}

static void load_module(void *state, const struct truestack_module *module)
{
    (void)state;
    struct truestack_span text;
    uint32_t expected = 0;
    if (module->find_section(module, ".text", &text))
        memcpy(&expected, text.bytes, sizeof expected);
    if (peek(text.address) != expected)
        abort();
    if (strncmp(mode, "0x", 2) == 0)
        peek(strtoul(mode, NULL, 0));
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    (void)state;
    if (strcmp(mode, "top") == 0)
        peek(walk->stack_end - sizeof(uint64_t));
    if (strcmp(mode, "null") == 0)
        peek(walk->stack_end & 0xf);
    walk->report(walk,
                 &(struct truestack_frame){.size = sizeof(struct truestack_frame), .pc = walk->pc});
    return walk->give_up(walk, "it only peeks");
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {.size = sizeof unwinder,
                                                       .api_version = TRUESTACK_API_VERSION,
                                                       .name = "pointer",
                                                       .habits = TRUESTACK_MAPPED_MEMORY,
                                                       .module_loaded = load_module,
                                                       .walk = walk_stack};
    mode = options;
    return &unwinder;
}
