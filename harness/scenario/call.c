#include "harness/scenario/call.h"

#include "harness/scenario/word.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool parse_number(uint64_t *number, const char *digits, struct name text,
                         struct error *error)
{
    const char *problem = number_parse(digits, number);
    return !problem || FAIL_AT(error, text.place, "in the argument '%.80s', '%.80s' %s", text.text,
                               digits, problem);
}

static bool parse_size(struct argument *argument, enum argument_kind kind, const char *digits,
                       struct name text, struct error *error)
{
    argument->kind = kind;
    return parse_number(&argument->number, digits + strspn(digits, " "), text, error) &&
           (argument->number <= BUFFER_SIZE_LIMIT ||
            FAIL_AT(error, text.place, "the argument '%.80s' passes the limit of %d MiB", text.text,
                    BUFFER_SIZE_LIMIT >> 20));
}

static bool parse_hex(struct argument *argument, struct arena *arena, const char *digits,
                      struct name text, struct error *error)
{
    size_t length = strlen(digits);
    if (length % 2 || strspn(digits, "0123456789abcdefABCDEF") != length)
        return FAIL_AT(error, text.place, "the argument '%.80s' needs two hex digits for each byte",
                       text.text);
    uint8_t *bytes = arena_allocate(arena, length / 2, 1);
    for (size_t i = 0; i < length / 2; i++)
        bytes[i] =
            (uint8_t)strtoul((const char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    *argument = (struct argument){ARGUMENT_BYTES, length / 2, bytes};
    return true;
}

bool argument_parse(struct argument *argument, struct arena *arena, struct name text,
                    struct error *error)
{
    const char *word = text.text;
    const char *rest = NULL;
    *argument = (struct argument){.kind = ARGUMENT_NUMBER};
    if ((rest = after_prefix(word, "buf:")) != NULL)
        return parse_size(argument, ARGUMENT_PATTERN, rest, text, error);
    if ((rest = after_prefix(word, "zero:")) != NULL)
        return parse_size(argument, ARGUMENT_BYTES, rest, text, error);
    if ((rest = after_prefix(word, "hex:")) != NULL)
        return parse_hex(argument, arena, rest, text, error);
    if ((rest = after_prefix(word, "str:")) != NULL) {
        *argument = (struct argument){ARGUMENT_BYTES, strlen(rest), (const uint8_t *)rest};
        return true;
    }
    if (*word == '-' || isdigit((unsigned char)*word)) {
        bool ok = parse_number(&argument->number, word + (*word == '-'), text, error);
        argument->number = *word == '-' ? -argument->number : argument->number;
        return ok;
    }
    argument->kind = ARGUMENT_SYMBOL;
    return (*word && !strpbrk(word, ":, ")) ||
           FAIL_AT(error, text.place,
                   "'%.80s' is no argument; expected a number, buf:N, zero:N, str:TEXT, hex:BYTES "
                   "or a function's name",
                   word);
}

bool call_spec_split(struct call_spec *call, struct arena *arena, struct name text,
                     struct error *error)
{
    size_t room = 1;
    for (const char *letter = text.text; *letter; letter++)
        room += *letter == ',';
    struct name *parts = arena_allocate(arena, room, sizeof *parts);
    call->list = text.text;
    call->args = parts;
    call->arg_count = *text.text ? room : 0;
    const char *rest = text.text;
    for (size_t i = 0; i < call->arg_count; i++) {
        size_t length = strcspn(rest, ",");
        struct argument argument;
        parts[i] = (struct name){trimmed_copy(arena, rest, length), text.place};
        if (!argument_parse(&argument, arena, parts[i], error))
            return false;
        rest += length + 1;
    }
    return true;
}

bool read_call_args(struct reader *reader, const struct node *value, struct call_spec *call)
{
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    struct name *args = arena_allocate(reader->arena, list.count, sizeof *args);
    call->args = args;
    call->arg_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        struct argument argument;
        args[i].place = list.items[i]->place;
        if (!read_text(reader, list.items[i], &args[i].text))
            return false;
        if (list.items[i] == value)
            return call_spec_split(call, reader->arena, args[i], reader->error);
        if (!argument_parse(&argument, reader->arena, args[i], reader->error))
            return false;
    }
    return true;
}

struct call_spec call_spec_choose(struct call_spec written, struct call_spec asked)
{
    if (!asked.function.text && !asked.list)
        return written;
    asked.function = asked.function.text ? asked.function : written.function;
    return asked;
}
