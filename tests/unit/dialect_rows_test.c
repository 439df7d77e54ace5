/* readelf and llvm-dwarfdump find the same rows in every dialect as they do in the plain one. */
#include "emulated/synth/dialect.h"
#include "emulated/synth/synthesise.h"
#include "helpers/program.h"
#include "helpers/test.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FILE_PREFIX "in-dialect-"

enum {
    COLUMN_LIMIT = 64,
    ROUTINE_LIMIT = 8,
    MIX_COUNT = 9,
    /** The plain one twice, each word alone, and the mixes. */
    LISTING_LIMIT = 2 + DIALECT_WORD_COUNT + MIX_COUNT,
};

/** Rows in a form that every dialect shares. */
struct listing {
    struct image image;
    uint64_t dialect;
    /** Neither tool evaluates an expression, so only the registers that have rules are listed. */
    bool omits_values;
    const struct function_note *function;
    char *columns[COLUMN_LIMIT];
    /** For each function, since FDEs come in any order. */
    struct text rows[ROUTINE_LIMIT];
    size_t row_count;
};

struct tool {
    const char *command;
    void (*read_line)(struct listing *listing, char *line);
    /** Words that it cannot read in .eh_frame, and words under which it gets values wrong. */
    uint64_t lacks;
    uint64_t misreads;
};

static struct text *current_rows(struct listing *listing)
{
    assert_in_range(listing->function - listing->image.notes, 0, ROUTINE_LIMIT - 1);
    return &listing->rows[listing->function - listing->image.notes];
}

static void add_cell(struct listing *listing, const char *name, const char *value)
{
    const struct arch *arch = listing->image.arch;
    bool is_sp = strcasestr(name, "sp") || strcmp(name, "O6") == 0 ||
                 (strchr("rX", name[0]) && strtoul(name + 1, NULL, 10) == arch->sp_register);
    bool is_from_cfa = value[0] == 'v' || strncmp(value, "CFA", 3) == 0;
    const char *offset = strpbrk(value, "+-");
    bool is_implied = is_sp && is_from_cfa &&
                      -strtoll(offset ? offset : "0", NULL, 10) == (int64_t)arch->stack_bias;
    bool is_unchanged = strcmp(value, "u") == 0 || strcmp(value, "s") == 0 ||
                        strcmp(value, "same") == 0 || strcmp(value, name) == 0;
    if (!is_implied && !is_unchanged)
        text_add(current_rows(listing), " %s=%s", name, listing->omits_values ? "" : value);
}

static void begin_row(struct listing *listing, uint64_t address)
{
    uint64_t start = listing->function->start;
    text_add(current_rows(listing), "\n%s+%" PRIu64, listing->function->name,
             address > start ? address - start : 0);
    listing->row_count++;
}

static void read_readelf_line(struct listing *listing, char *line)
{
    char *rest = NULL;
    const char *first = strtok_r(line, " ", &rest);
    char *cells[COLUMN_LIMIT] = {0};
    size_t count = 0;
    // A register is "r9 (r9)", or only the first of those.
    for (char *cell = NULL; first && (cell = strtok_r(NULL, " )", &rest));) {
        count -= cell[0] == '(' && count;
        cells[count++] = cell + (cell[0] == '(');
    }
    if (first && strcmp(first, "LOC") == 0) {
        memcpy((void *)listing->columns, (void *)cells, sizeof cells);
    } else if (count && strcmp(cells[0], "ZERO") != 0 &&
               strlen(first) == 2UL * listing->image.arch->word_size) {
        begin_row(listing, strtoull(first, NULL, 16));
        const struct arch *arch = listing->image.arch;
        for (size_t i = 0; i < count; i++) {
            bool is_link =
                strcmp(listing->columns[i], "ra") == 0 && arch->link_register != NO_REGISTER &&
                strtoul(cells[i] + 1, NULL, 10) == arch->link_register && strchr("rx", cells[i][0]);
            if (!is_link)
                add_cell(listing, listing->columns[i], cells[i]);
        }
    }
}

static void read_llvm_line(struct listing *listing, char *line)
{
    if (!strstr(line, ": CFA="))
        return;
    begin_row(listing, strtoull(line, NULL, 16));
    char *rest = NULL;
    for (char *word = strtok_r(line, " ,:", &rest); word; word = strtok_r(NULL, " ,:", &rest)) {
        const char *name = strsep(&word, "=");
        if (word)
            add_cell(listing, name, word);
    }
}

/** An FDE may begin early, so its end says whose it is. An empty or discarded one is nobody's. */
static const struct function_note *function_of(const struct image *image, const char *heading)
{
    const char *dot = strrchr(heading, '.');
    uint64_t start = dot ? strtoull(strstr(heading, "pc=") + 3, NULL, 16) : 0;
    if (!start || start == strtoull(dot + 1, NULL, 16))
        return NULL;
    for (size_t i = 0; i < image->note_count; i++)
        if (image->notes[i].end == strtoull(dot + 1, NULL, 16))
            return &image->notes[i];
    return NULL;
}

/** Builds a program in that dialect, and returns the path of its file. */
static const char *listing_init(struct listing *listing, const struct arch *arch, uint64_t dialect,
                                bool omits_values)
{
    struct program program = *PROGRAM(
        {NAME("main"), SHAPE_FP, .save_count = 2, CALLS(NAME("fixed"), NAME("aligned"))},
        {NAME("fixed"), SHAPE_SP, .size = 9000, .save_count = 3, CALLS(NAME("dynamic"))},
        {NAME("aligned"), SHAPE_REALIGN, .size = 64, .save_count = 1, CALLS(NAME("dynamic"))},
        {NAME("dynamic"), SHAPE_ALLOCA, .save_count = (uint32_t)arch->callee_saved_count});
    program.modules = &(struct module_description){NAME(MAIN_MODULE_NAME), .dialect = dialect};
    program.module_count = 1;
    *listing = (struct listing){.dialect = dialect, .omits_values = omits_values};
    struct error error;
    assert_true(synthesise(&program, arch, default_layout_of(arch), &listing->image, &error));
    const struct module *module = listing->image.modules;
    return scratch_write_bytes(formatted(FILE_PREFIX "%" PRIx64, dialect), module->file,
                               module->file_size);
}

/** Each file's part of the dump begins with its name. */
static void read_dump(const struct tool *tool, const char *dump, struct listing *listings)
{
    struct listing *listing = NULL;
    char *lines = strdup(dump);
    for (char *rest = lines; rest;) {
        char *line = strsep(&rest, "\n");
        if (strstr(line, FILE_PREFIX))
            listing = listing ? listing + 1 : listings;
        else if (listing && (strstr(line, " CIE") || strstr(line, " FDE")))
            listing->function = function_of(&listing->image, line);
        else if (listing && listing->function)
            tool->read_line(listing, line);
    }
    free(lines);
}

static void compare_dialects(const struct tool *tool, const struct arch *arch)
{
    const uint64_t mixes[MIX_COUNT] = {
        DIALECT(ADVANCE_LOC2) | DIALECT(EARLY_START) | DIALECT(EXTENDED) | DIALECT(RESTORE),
        DIALECT(ADVANCE_LOC4) | DIALECT(EARLY_START) | DIALECT(SIGNED) | DIALECT(DATA_FACTOR_8),
        DIALECT(WIDE_PERSONALITY) | DIALECT(LSDA) | DIALECT(REORDERED) | DIALECT(UDATA4),
        DIALECT(LONG_LEB128) | DIALECT(VERSION_3) | DIALECT(SIGNED) | DIALECT(VAL_OFFSET),
        DIALECT(DIRECT_PERSONALITY) | DIALECT(LSDA) | DIALECT(UDATA4),
        DIALECT(PERSONALITY) | DIALECT(LSDA) | DIALECT(SDATA2),
        DIALECT(PERSONALITY) | DIALECT(LSDA) | DIALECT(ULEB128),
        DIALECT(SET_LOC) | DIALECT(DEBUG_FRAME),
        DIALECT(CODE_FACTOR_2) | DIALECT(LENGTH_64),
    };
    struct listing *listings = allocate(LISTING_LIMIT, sizeof *listings);
    struct text paths = {0};
    size_t count = 0;
    for (; count < 2; count++)
        text_add(&paths, " %s", listing_init(&listings[count], arch, 0, count));
    for (size_t i = 0; i < DIALECT_WORD_COUNT + MIX_COUNT; i++) {
        uint64_t dialect = dialect_combine(
            arch, i < DIALECT_WORD_COUNT ? UINT64_C(1) << i : mixes[i - DIALECT_WORD_COUNT], 0);
        bool omits_values = dialect & (DIALECT(EXPRESSIONS) | tool->misreads);
        if (dialect & DIALECT(DEBUG_FRAME) || !(dialect & tool->lacks))
            text_add(&paths, " %s", listing_init(&listings[count++], arch, dialect, omits_values));
    }
    struct outcome dump = run_shell("%s%s", tool->command, text_string(&paths));
    assert_status(dump, 0);
    assert_string_equal(dump.err, "");
    read_dump(tool, dump.out, listings);

    for (size_t i = 0; i < count; i++) {
        assert_in_range(listings[i].row_count, 2 * listings[i].image.note_count - 1, SIZE_MAX);
        for (size_t k = 0; k < ROUTINE_LIMIT; k++) {
            const char *rows = text_string(&listings[i].rows[k]);
            const char *plain = text_string(&listings[listings[i].omits_values].rows[k]);
            if (strcmp(rows, plain) != 0)
                fail_test("%s, dialect %#" PRIx64 ":%s\ninstead of%s", arch->name,
                          listings[i].dialect, rows, plain);
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < ROUTINE_LIMIT; k++)
            text_deinit(&listings[i].rows[k]);
        image_deinit(&listings[i].image);
    }
    text_deinit(&paths);
    free(listings);
}

static void readelf_finds_the_same_rows_in_every_dialect_that_it_reads(void **state)
{
    // It takes every encoding of an address to have a fixed size, and no padding.
    const struct tool readelf = {"readelf -W --debug-dump=frames-interp", read_readelf_line,
                                 DIALECT(ULEB128) | DIALECT(SLEB128) | DIALECT(ALIGNED_PERSONALITY),
                                 0};
    for (const struct arch *const *arch = arches; *arch; arch++)
        compare_dialects(&readelf, *arch);
}

static void llvm_finds_the_same_rows_in_every_dialect_that_it_reads(void **state)
{
    // Version 14 reads DW_CFA_set_loc's operand as a plain word, and does not remember the CFA.
    // Nor does it know DW_EH_PE_aligned, for which libgcc and libunwind are the witnesses.
    const struct tool llvm = {"llvm-dwarfdump --debug-frame", read_llvm_line,
                              DIALECT(SET_LOC) | DIALECT(CODE_FACTOR_2) | DIALECT(NEGATIVE_OFFSET) |
                                  DIALECT(ALIGNED_PERSONALITY),
                              DIALECT(REMEMBER_STATE)};
    for (const struct arch *const *arch = arches; *arch; arch++)
        compare_dialects(&llvm, *arch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readelf_finds_the_same_rows_in_every_dialect_that_it_reads),
        cmocka_unit_test(llvm_finds_the_same_rows_in_every_dialect_that_it_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
