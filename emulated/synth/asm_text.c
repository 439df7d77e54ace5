#include "emulated/synth/asm_text.h"

#include "support/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

// clang-format off
static const char *const allowed[] = {
    ".cfi_adjust_cfa_offset", ".cfi_b_key_frame", ".cfi_def_cfa", ".cfi_def_cfa_offset",
    ".cfi_def_cfa_register", ".cfi_endproc", ".cfi_escape", ".cfi_lsda", ".cfi_negate_ra_state",
    ".cfi_offset", ".cfi_personality", ".cfi_register", ".cfi_rel_offset", ".cfi_remember_state",
    ".cfi_restore", ".cfi_restore_state", ".cfi_return_column", ".cfi_same_value",
    ".cfi_signal_frame", ".cfi_startproc", ".cfi_undefined", ".cfi_val_offset", ".cfi_window_save",

    ".seh_endchained", ".seh_endproc", ".seh_endprologue", ".seh_handler", ".seh_proc",
    ".seh_pushframe", ".seh_pushreg", ".seh_savereg", ".seh_savexmm", ".seh_setframe",
    ".seh_stackalloc", ".seh_startchained",

    ".cantunwind", ".fnend", ".fnstart", ".handlerdata", ".movsp", ".pad", ".personality",
    ".personalityindex", ".save", ".setfp", ".unwind_raw", ".vsave",

    ".text", ".data", ".bss", ".section", ".pushsection", ".popsection", ".previous",
    ".align", ".balign", ".p2align", ".ltorg", ".pool",

    ".byte", ".2byte", ".4byte", ".8byte", ".short", ".half", ".hword", ".word", ".int", ".long",
    ".quad", ".xword", ".dword", ".inst", ".uleb128", ".sleb128", ".ascii", ".asciz", ".string",
    ".zero", ".space", ".skip", ".fill", ".nops", ".lcomm",

    ".set", ".equ", ".equiv", ".req", ".unreq", ".global", ".globl", ".local", ".hidden", ".type",
    ".size", ".rept", ".endr", ".if", ".elseif", ".else", ".endif",

    ".intel_syntax", ".att_syntax", ".arch", ".arch_extension", ".register", ".option", ".insn",
    ".arm", ".thumb", ".thumb_func", ".code", ".syntax", ".fpu", ".inst.n", ".inst.w",
    NULL,
};
// clang-format on

static const char *const file_readers[] = {".include", ".incbin", NULL};
/** These paste words together, so they could spell any directive. */
static const char *const macro_makers[] = {".macro", ".altmacro", ".irp", ".irpc",
                                           ".irep",  ".irepc",    ".mri", NULL};

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.' || letter == '$';
}

static struct asm_word word_at(const char *start)
{
    size_t length = 0;
    while (is_word_letter(start[length]))
        length++;
    return (struct asm_word){start, length};
}

bool asm_word_is(struct asm_word word, const char *text)
{
    return strncasecmp(word.start, text, word.length) == 0 && text[word.length] == '\0';
}

static bool word_is_among(struct asm_word word, const char *const *texts)
{
    for (; *texts; texts++)
        if (asm_word_is(word, *texts))
            return true;
    return false;
}

/** Passes white space and block comments, but not the end of a line. */
static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\f\v");
        if (strncmp(at, "/*", 2) != 0)
            return at;
        const char *end = strstr(at + 2, "*/");
        at = end ? end + 2 : at + strlen(at);
    }
}

bool asm_text_next_directive(const char **cursor, struct asm_word *directive)
{
    for (const char *at = skip_blanks(*cursor); *at; at = skip_blanks(at)) {
        struct asm_word word = word_at(at);
        const char *after = skip_blanks(at + word.length);
        if (word.length && *after == ':') {
            at = after + 1;
            continue;
        }
        bool is_comment = *at == '#' || *at == '!' || strncmp(at, "//", 2) == 0;
        at += strcspn(at, is_comment ? "\r\n" : "\r\n;");
        at += *at != '\0';
        if (*word.start == '.' && isalnum((unsigned char)word.start[1]) && *after != '=') {
            *cursor = at;
            *directive = word;
            return true;
        }
    }
    return false;
}

/**
 * Assemblers and architectures disagree about where a comment, a string or a statement ends. So
 * the dangerous words are refused wherever they stand, and no comment may join two halves of one.
 */
static bool check_everywhere(const struct variant *source, struct error *error)
{
    for (const char *at = source->text; *at; at++) {
        if (is_word_letter(*at) && strncmp(at + 1, "/*", 2) == 0)
            return FAIL_AT(error, asm_text_place_of(source, at), "put a space before '/*'");
        if (*at != '.')
            continue;
        struct asm_word word = {at, 1};
        while (isalpha((unsigned char)at[word.length]))
            word.length++;
        if (is_word_letter(at[word.length]))
            continue;
        if (word_is_among(word, file_readers))
            return FAIL_AT(error, asm_text_place_of(source, at),
                           "'%.*s' is refused: a scenario cannot read files", (int)word.length, at);
        if (word_is_among(word, macro_makers))
            return FAIL_AT(error, asm_text_place_of(source, at),
                           "'%.*s' is refused: a macro could spell a directive that reads files; "
                           "use .rept, or write the lines out",
                           (int)word.length, at);
    }
    return true;
}

bool asm_text_check(const struct variant *source, struct error *error)
{
    if (!check_everywhere(source, error))
        return false;
    struct asm_word word;
    for (const char *cursor = source->text; asm_text_next_directive(&cursor, &word);) {
        if (word_is_among(word, allowed))
            continue;
        char typed[80];
        snprintf(typed, sizeof typed, "%.*s", (int)word.length, word.start);
        struct suggestion suggestion = {.typed = typed};
        suggestion_offer_all(&suggestion, allowed);
        return FAIL_AT(error, asm_text_place_of(source, word.start),
                       "'%s' is not a directive that a scenario may use%s", typed,
                       strcasecmp(typed, ".rodata") ? suggestion_text(&suggestion)
                                                    : "; write '.section .rodata'");
    }
    return true;
}

bool asm_text_uses(const struct variant *source, const char *prefix)
{
    struct asm_word word;
    for (const char *cursor = source->text; asm_text_next_directive(&cursor, &word);)
        if (strncasecmp(word.start, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

bool asm_text_has_dwarf(const struct variant *source)
{
    return !asm_text_uses(source, ASM_EHABI_DIRECTIVE) || asm_text_uses(source, ".cfi_");
}

void asm_text_wrap(struct text *out, const struct variant *source, const char *prelude)
{
    bool has_own = false;
    bool is_open = asm_text_has_dwarf(source);
    bool opens_itself = !is_open;
    struct asm_word word;
    for (const char *cursor = source->text; asm_text_next_directive(&cursor, &word);) {
        if (!asm_word_is(word, ".cfi_startproc") && !asm_word_is(word, ".cfi_endproc"))
            continue;
        is_open = asm_word_is(word, ".cfi_startproc");
        opens_itself |= is_open && !has_own;
        has_own = true;
    }
    text_add(out, ".text; %s %s\n%s\n", prelude ? prelude : "",
             opens_itself ? "" : ".cfi_startproc", source->text);
    if (is_open)
        text_add(out, "%s .cfi_endproc\n", has_own ? "" : ".text;");
}

struct place asm_text_place(const struct variant *source, size_t line)
{
    if (!source->keeps_lines)
        return source->place;
    size_t last = 0;
    for (size_t i = 0; i + 1 < source->size; i++)
        last += source->text[i] == '\n';
    // The block begins on the line after its '|'.
    unsigned offset = 1 + (unsigned)(line < last ? line : last);
    return (struct place){source->place.file, source->place.line + offset, source->indent + 1};
}

struct place asm_text_place_of(const struct variant *source, const char *position)
{
    size_t line = 0;
    const char *line_start = source->text;
    for (const char *at = source->text; at < position; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    struct place place = asm_text_place(source, line);
    if (source->keeps_lines)
        place.column += (unsigned)(position - line_start);
    return place;
}

struct place asm_text_place_of_symbol(const struct variant *source, const char *symbol)
{
    for (const char *at = source->text; *symbol && (at = strstr(at, symbol)) != NULL; at++) {
        bool begins_word = at == source->text || at[-1] == '$' || !is_word_letter(at[-1]);
        if (begins_word && !is_word_letter(at[strlen(symbol)]))
            return asm_text_place_of(source, at);
    }
    return source->place;
}
