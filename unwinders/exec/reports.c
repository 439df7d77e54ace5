/* The calls that add to an answer. A new member of what they report needs a branch here. */
#include "exec/greeting.h"
#include "exec/handler.h"
#include "exec/words.h"

#include <string.h>

enum {
    FRAME_REGISTER_LIMIT = 256
};

static bool parse_narrow_number(const char *word, uint32_t *number)
{
    uint64_t wide = 0;
    bool ok = parse_number(word, &wide) && wide <= INT32_MAX;
    *number = (uint32_t)wide;
    return ok;
}

static bool parse_bool(const char *word, bool *value)
{
    *value = strcmp(word, "1") == 0;
    return *value || strcmp(word, "0") == 0;
}

static bool parse_guess(const char *word, uint32_t *flags)
{
    bool is_guess = false;
    bool ok = parse_bool(word, &is_guess);
    *flags |= is_guess ? TRUESTACK_FRAME_GUESS : 0;
    return ok;
}

static bool set_frame_field(struct truestack_frame *frame, struct truestack_register *registers,
                            const char *key, const char *value)
{
    if (strcmp(key, "pc") == 0)
        return parse_number(value, &frame->pc);
    if (strcmp(key, "sp") == 0)
        return parse_number(value, &frame->sp);
    if (strcmp(key, "identity") == 0)
        return parse_number(value, &frame->identity);
    if (strcmp(key, "guess") == 0)
        return parse_guess(value, &frame->flags);
    if (key[0] != 'r' || frame->register_count == FRAME_REGISTER_LIMIT)
        return false;
    struct truestack_register *added = &registers[frame->register_count++];
    return parse_number(key + 1, &added->number) &&
           parse_wide_number(value, &added->low, &added->high);
}

enum outcome report_frame(struct call *call)
{
    struct truestack_register registers[FRAME_REGISTER_LIMIT];
    struct truestack_frame frame = {.size = sizeof frame, .registers = registers};
    const char *key = NULL;
    for (char *value; next_field(&call->arguments, &key, &value);)
        if (!set_frame_field(&frame, registers, key, value))
            return MALFORMED;
    return call->walk->report(call->walk, &frame) ? OK : NO;
}

static bool set_logical_field(struct truestack_logical_frame *frame, const char *key,
                              const char *value)
{
    if (strcmp(key, "method") == 0)
        return (frame->method = value) != NULL;
    if (strcmp(key, "compiler") == 0)
        return (frame->compiler = value) != NULL;
    if (strcmp(key, "kind") == 0)
        return (frame->kind = kind_by_name(value)) != 0;
    if (strcmp(key, "guess") == 0)
        return parse_guess(value, &frame->flags);
    return strcmp(key, "bci") == 0 &&
           (strcmp(value, "-1") == 0 || parse_narrow_number(value, (uint32_t *)&frame->bci));
}

enum outcome report_logical_frame(struct call *call)
{
    struct truestack_logical_frame frame = {.size = sizeof frame, .bci = TRUESTACK_NO_BCI};
    const char *key = NULL;
    for (char *value; next_field(&call->arguments, &key, &value);)
        if (!set_logical_field(&frame, key, value))
            return MALFORMED;
    return call->walk->report_logical(call->walk, &frame) ? OK : NO;
}

static bool set_local_field(struct truestack_local *local, const char *key, const char *value)
{
    if (strcmp(key, "slot") == 0)
        return parse_narrow_number(value, &local->slot);
    if (strcmp(key, "type") == 0)
        return (local->type = value[0]) != '\0' && value[1] == '\0';
    if (strcmp(key, "is_reference") == 0)
        return parse_bool(value, &local->is_reference);
    if (strcmp(key, "is_live") == 0)
        return parse_bool(value, &local->is_live);
    if (strcmp(key, "name") == 0)
        return (local->name = value) != NULL;
    return strcmp(key, "value") == 0 && parse_number(value, &local->value);
}

enum outcome report_local(struct call *call)
{
    struct truestack_local local = {.size = sizeof local};
    const char *key = NULL;
    for (char *value; next_field(&call->arguments, &key, &value);)
        if (!set_local_field(&local, key, value))
            return MALFORMED;
    return call->walk->report_local(call->walk, &local) ? OK : NO;
}

enum outcome report_slot(struct call *call)
{
    struct truestack_slot slot = {.size = sizeof slot};
    const char *key = NULL;
    for (char *value; next_field(&call->arguments, &key, &value);) {
        if (strcmp(key, "label") == 0)
            slot.label = value;
        else if (strcmp(key, "address") != 0 || !parse_number(value, &slot.address))
            return MALFORMED;
    }
    return call->walk->report_slot(call->walk, &slot) ? OK : NO;
}
