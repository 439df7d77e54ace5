/* exec:COMMAND, an unwinder in any language. */
#include "exec/conversation.h"

static struct conversation conversation;

/** It can only be listed. */
static const char *open_nothing(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)target, (void)options, (void)state;
    return "name a command, as in -u 'exec:python3 walker.py'";
}

static enum truestack_ending walk_nothing(void *state, struct truestack_walk *walk)
{
    (void)state;
    return walk->give_up(walk, "there is no command");
}

static const char *open_command(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)options;
    *state = &conversation;
    return conversation_open(&conversation, target, "");
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder no_command = {
        .size = sizeof no_command,
        .api_version = TRUESTACK_API_VERSION,
        .name = "exec",
        .about = "exec:COMMAND runs an unwinder in any language, and talks to it in lines",
        .open = open_nothing,
        .walk = walk_nothing,
    };
    if (options[0] == '\0')
        return &no_command;
    struct truestack_unwinder *unwinder =
        conversation_begin(&conversation, (const char *const[]){"/bin/sh", "-c", options, NULL});
    unwinder->open = open_command;
    return unwinder;
}
