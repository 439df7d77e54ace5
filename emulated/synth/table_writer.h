/*
 * The formats in which an ELF module's rules are written. Scenarios choose them by the words of
 * `unwind_info`. A set of words is a uint64_t, in which each writer has the bits after the last's.
 */
#pragma once

#include "emulated/synth/program.h"

struct bytes;
struct routine;
struct unit;

/** Its masks and its hooks have a writer's own words from bit 0: see table_words_of(). */
struct table_writer {
    /** The format's name, which its reference walker has too; then its encodings; then NULL. */
    const char *const *words;
    /** The words of which a module has one. The first that an unwinder takes is the default. */
    uint64_t versions;
    /** The words that no toolchain has a use for. */
    uint64_t rare_words;
    /** The truestack_metadata by which an unwinder declares that it reads the format. */
    uint32_t reads;
    /** The tag of a routine that no other format describes. */
    const char *only_tag;
    /** The directive by which `asm` begins an entry of its own in the format, or NULL. */
    const char *directive;
    bool (*suits)(const struct arch *arch);
    /** Wherever it suits, modules have it by default, and not only for unwinders that read it. */
    bool is_usual;
    /**
     * Gives the words that take effect in a routine with rules or with the `directive`, bit 0 among
     * them; or 0 if the format cannot describe it, which leaves it to DWARF. `asked` are the
     * routine's and its module's.
     */
    uint64_t (*describe)(const struct unit *unit, const struct routine *routine, uint64_t asked);
    /** Adds the sections, after the code, for the routines whose `tables` have its words. */
    bool (*write)(struct unit *unit, struct error *error);
    /**
     * For the fuzzer: makes the `bytes` of a corrupt entry out of random ones, of which there are
     * at least CORRUPTION_GENE_COUNT. May be NULL.
     */
    void (*corrupt)(struct bytes *entry, const struct arch *arch, const uint8_t *genes);
};

/** DWARF's comes first, and of the hooks has only `write`. Ends in NULL. */
extern const struct table_writer *const table_writers[];
extern const struct table_writer dwarf_writer;
extern const struct table_writer sframe_writer;
extern const struct table_writer ehabi_writer;

enum {
    DWARF_WORD = 1,
    CORRUPTION_GENE_COUNT = 48,
};

/** NULL for the index after the last. */
const char *table_word(size_t index);
/** The writer's own words in a set, and the set of its own words. */
uint64_t table_words_of(const struct table_writer *writer, uint64_t set);
uint64_t table_set_of(const struct table_writer *writer, uint64_t words);

/** The format that real code has there in place of DWARF, or NULL. */
const struct table_writer *usual_table_writer(const struct arch *arch);
/** The format that the program gives some code in place of DWARF, or NULL. */
const struct table_writer *table_writer_in_place_of_dwarf(const struct program *program,
                                                          const struct arch *arch);

/** Sets the unit's `tables` and `default_tables`. Fails if a format does not suit the machine. */
bool unit_choose_tables(struct unit *unit, struct error *error);
/** Sets the `tables` of a routine that has just been emitted, and takes away its FDE if need be. */
void routine_choose_tables(const struct unit *unit, struct routine *routine);
/** How many program headers the formats need, DWARF aside. */
size_t unit_table_header_count(const struct unit *unit);
bool unit_write_tables(struct unit *unit, struct error *error);
