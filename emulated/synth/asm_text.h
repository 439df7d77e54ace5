/* What a scenario may ask of an assembler, and the source file that is made from it. */
#pragma once

#include "emulated/synth/program.h"
#include "support/text.h"

/** It begins an entry of .ARM.exidx. */
#define ASM_EHABI_DIRECTIVE ".fnstart"

enum {
    /** asm_text_wrap() puts this many lines before the user's first. */
    ASM_PRELUDE_LINES = 1,
};

/** A stretch of a text. */
struct asm_word {
    const char *start;
    size_t length;
};

/** In any letter case. */
bool asm_word_is(struct asm_word word, const char *text);

/** Finds the next directive that begins a statement at or after `*cursor`, and moves past it. */
bool asm_text_next_directive(const char **cursor, struct asm_word *directive);

/** Whether the name of one of its directives begins with `prefix`. */
bool asm_text_uses(const struct variant *source, const char *prefix);

/** Every text has, unless it describes itself by EHABI's directives alone. */
bool asm_text_has_dwarf(const struct variant *source);

/** Refuses every directive that is not known to be harmless. */
bool asm_text_check(const struct variant *source, struct error *error);

/** Adds a checked text, with the .cfi_startproc and .cfi_endproc that it lacks. `prelude` may be
 * NULL. */
void asm_text_wrap(struct text *out, const struct variant *source, const char *prelude);

/** Where the user wrote a line of the text, counting from 0. */
struct place asm_text_place(const struct variant *source, size_t line);
/** Where the user wrote the character at `position`. */
struct place asm_text_place_of(const struct variant *source, const char *position);
/** Where the user first wrote the whole word `symbol`, or else where the text begins. */
struct place asm_text_place_of_symbol(const struct variant *source, const char *symbol);
