/* Plainer arguments for a library's function. */
#include "fuzz/reduce/candidate.h"

/** The next simpler form of an argument, or the same text. */
static const char *simpler(struct arena *arena, struct name text, bool to_zero)
{
    struct argument argument;
    struct error error;
    if (to_zero)
        return "0";
    if (!argument_parse(&argument, arena, text, &error) || argument.kind == ARGUMENT_SYMBOL ||
        argument.bytes || (int64_t)argument.number < 0)
        return text.text;
    const char *prefix = argument.kind == ARGUMENT_PATTERN ? "buf:"
                         : argument.kind == ARGUMENT_BYTES ? "zero:"
                                                           : "";
    return arena_format(arena, "%s%lu", prefix, argument.number / 2);
}

/** Each argument has two changes: it becomes 0, or its number or size is halved. */
bool shrink_argument(struct candidate *candidate, size_t n)
{
    struct call_spec *call = &candidate->scenario.call;
    if (n / 2 >= call->arg_count)
        return false;
    struct name *args = arena_copy(candidate->arena, call->args, call->arg_count * sizeof *args);
    args[n / 2].text = simpler(candidate->arena, args[n / 2], n % 2 == 0);
    call->args = args;
    return true;
}
