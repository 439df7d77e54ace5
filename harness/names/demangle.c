#include "harness/names/demangle.h"

#include "support/text.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <stdlib.h>

enum {
    READABLE_LENGTH = 60
};

/** Adds nothing, and returns false, if it is not mangled. */
static bool add_demangled(struct text *text, const char *symbol, int options)
{
    // Rust's older symbols are valid C++ too, and have dots in them.
    char *name = rust_demangle(symbol, options);
    size_t length = name ? strlen(symbol) : strcspn(symbol, options & DMGL_PARAMS ? "@" : ".@");
    if (!name) {
        char *stem = strndup(symbol, length);
        name = stem ? cplus_demangle_v3(stem, options) : NULL;
        free(stem);
    }
    if (!name)
        return false;
    text_add(text, "%s%s", name, symbol + length);
    free(name);
    return true;
}

/** Not in `operator<`, nor in Rust's `<T as Trait>::f`. */
static bool opens_arguments(const struct text *before, char letter)
{
    static const char keyword[] = "operator";
    const char *end = text_string(before) + before->length;
    return letter == '<' && before->length > 0 &&
           (isalnum((unsigned char)end[-1]) || strchr("_]", end[-1])) &&
           !(before->length >= strlen(keyword) && strcmp(end - strlen(keyword), keyword) == 0);
}

static void add_without_arguments(struct text *text, const char *name)
{
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        bool is_shown = depth == 0;
        if (depth > 0 ? *at == '<' : opens_arguments(text, *at))
            depth++;
        else if (depth > 0 && *at == '>' && at[-1] != '-')
            is_shown = --depth == 0;
        if (is_shown)
            text_add(text, "%c", *at);
    }
}

struct name_text demangled(const char *symbol)
{
    struct text whole = {0};
    struct text brief = {0};
    bool is_mangled = add_demangled(&whole, symbol, DMGL_NO_OPTS);
    if (whole.length > READABLE_LENGTH)
        add_without_arguments(&brief, whole.bytes);
    struct name_text name =
        printable_name(is_mangled ? text_string(brief.length ? &brief : &whole) : symbol);
    text_deinit(&whole);
    text_deinit(&brief);
    return name;
}

static bool is_spelt(const char *symbol, int options, const char *name)
{
    struct text text = {0};
    bool is = add_demangled(&text, symbol, options) && strcmp(text_string(&text), name) == 0;
    text_deinit(&text);
    return is;
}

bool demangles_to(const char *symbol, const char *name)
{
    if (strchr(name, '(') && is_spelt(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE, name))
        return true;
    return (strchr(name, '<') && is_spelt(symbol, DMGL_NO_OPTS, name)) ||
           (strcmp(demangled(symbol).text, name) == 0 && strcmp(symbol, name) != 0);
}
