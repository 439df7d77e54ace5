#include "harness/scenario/stop.h"

#include "harness/scenario/word.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct stop_parser {
    const struct stop_spec *spec;
    struct arena *arena;
    struct error *error;
};

static bool refuse(const struct stop_parser *parser, const char *reason)
{
    return FAIL_AT(parser->error, parser->spec->place, "bad stop '%.200s': %s", parser->spec->text,
                   reason);
}

static bool parse_number(const struct stop_parser *parser, const char *what, const char *text,
                         uint64_t *number)
{
    text = trimmed_copy(parser->arena, text, strlen(text));
    const char *problem = number_parse(text, number);
    return !problem ||
           refuse(parser, arena_format(parser->arena, "the %s '%.80s' %s", what, text, problem));
}

/** Cuts "@N" off the end of `text`. An '@' before a letter belongs to a symbol, as in f@plt. */
static bool cut_visit(const struct stop_parser *parser, char *text, uint64_t *visit)
{
    char *at = strrchr(text, '@');
    if (!at || isalpha((unsigned char)at[1]))
        return true;
    *at = '\0';
    return parse_number(parser, "visit", at + 1, visit) &&
           (*visit > 0 || refuse(parser, "visits count from 1"));
}

/** A demangled name may have a '+' of its own, as `operator+=` and `f<dyn A + B>` do. */
static size_t length_of_name(const char *text)
{
    const char *last = strrchr(text, '+');
    if (!last || !(strstr(text, "operator+") || strchr(text, '<')))
        return strcspn(text, "+");
    return isdigit((unsigned char)last[1]) ? (size_t)(last - text) : strlen(text);
}

/** `*is_bare` says whether it was only a name. */
static bool parse_point(const struct stop_parser *parser, const char *start, size_t length,
                        struct stop_point *point, bool *is_bare)
{
    char *text = trimmed_copy(parser->arena, start, length);
    if (!cut_visit(parser, text, &point->visit))
        return false;
    if (isdigit((unsigned char)*text)) {
        if (strncasecmp(text, "0x", 2) != 0)
            return refuse(parser, "write an address in hex, beginning with 0x");
        return parse_number(parser, "address", text, &point->offset);
    }
    size_t name_length = length_of_name(text);
    bool has_offset = text[name_length] == '+';
    point->name = trimmed_copy(parser->arena, text, name_length);
    if (!*point->name)
        return refuse(parser, "a function or an address is missing");
    *is_bare = !has_offset && !point->visit;
    return !has_offset || parse_number(parser, "offset", text + name_length + 1, &point->offset);
}

bool stop_spec_parse(struct stop_spec *spec, struct arena *arena, const char *text,
                     struct place place, struct error *error)
{
    text = trimmed_copy(arena, text, strlen(text));
    *spec = (struct stop_spec){.kind = STOP_EVERY, .text = text, .place = place};
    if (keyword_equal(text, "every"))
        return true;
    if (keyword_equal(text, "calls") || keyword_equal(text, "fault")) {
        spec->kind = keyword_equal(text, "calls") ? STOP_CALLS : STOP_FAULT;
        return true;
    }

    struct stop_parser parser = {spec, arena, error};
    bool is_bare = false;
    const char *dots = strstr(text, "..");
    if (!parse_point(&parser, text, dots ? (size_t)(dots - text) : strlen(text), &spec->first,
                     &is_bare))
        return false;
    if (!dots) {
        spec->kind = is_bare ? STOP_NAME : STOP_POINT;
        return true;
    }
    spec->kind = STOP_RANGE;
    if (strstr(dots + 1, ".."))
        return refuse(&parser, "a range is two points with two dots between them");
    return parse_point(&parser, dots + 2, strlen(dots + 2), &spec->last, &is_bare);
}

bool read_stops(struct reader *reader, const struct node *value, const struct stop_spec **stops,
                size_t *count)
{
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    struct stop_spec *specs = arena_allocate(reader->arena, list.count, sizeof *specs);
    *stops = specs;
    *count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        struct name name;
        if (!read_name(reader, list.items[i], &name) ||
            !stop_spec_parse(&specs[i], reader->arena, name.text, name.place, reader->error))
            return false;
    }
    return true;
}
