/* Entries and instructions, encoded by hand from DWARF 5 and the Linux Standard Base. */
#include "helpers/cfi_bytes.h"
#include "helpers/test.h"
#include "tables/dwarf/format.h"
#include "tables/dwarf/step.h"

#include <stdlib.h>
#include <string.h>

enum {
    BIAS = 0x400000,
    EH_FRAME_ADDRESS = BIAS + 0x2000,
};

static const char *no_name(const void *context, uint32_t number)
{
    return NULL;
}

/** The CFA's rule and every other, or what the lookup said. */
static const char *row_text(struct cfi_table *table, uint64_t pc)
{
    const struct cfi_row *row;
    enum cfi_lookup lookup = cfi_table_row(table, pc, &row);
    if (lookup != CFI_FOUND)
        return lookup == CFI_NO_FDE ? "no FDE" : "malformed";
    const struct cfi_names names = {NULL, no_name};
    struct text text = {0};
    cfi_format_cfa(&text, row, &names);
    for (size_t i = 0; i < row->rule_count; i++) {
        text_add(&text, " r%u=", row->rules[i].column);
        cfi_format_rule(&text, row, row->rules[i].column, &names);
    }
    const char *result = formatted("%s%s", text_string(&text), row->signal_frame ? " signal" : "");
    text_deinit(&text);
    return result;
}

static struct cfi_table *table_of(const struct cfi_bytes *eh_frame,
                                  const struct cfi_bytes *debug_frame)
{
    struct cfi_sections sections = {
        .load_bias = BIAS, .text_base = BIAS + 0x800, .data_base = BIAS + 0x3000};
    if (eh_frame)
        sections.eh_frame = (struct cfi_section){eh_frame->bytes, eh_frame->size, EH_FRAME_ADDRESS};
    if (debug_frame)
        sections.debug_frame = (struct cfi_section){debug_frame->bytes, debug_frame->size, 0};
    return cfi_table_create(unwind_abi_find("x86_64"), &sections);
}

static void add_eh_frame_pair(struct cfi_bytes *section, const char *cie, const char *fde)
{
    size_t offset = cfi_bytes_entry(section, 0, cie);
    cfi_bytes_entry(section, (uint32_t)(section->size + 4 - offset), fde);
}

static void assert_covers_0x1000_to_0x1010(struct cfi_table *table, const char *row)
{
    assert_string_equal(row_text(table, BIAS + 0xfff), "no FDE");
    assert_string_equal(row_text(table, BIAS + 0x1000), row);
    assert_string_equal(row_text(table, BIAS + 0x100f), row);
    assert_string_equal(row_text(table, BIAS + 0x1010), "no FDE");
    struct cfi_range function;
    assert_true(cfi_table_function(table, BIAS + 0x1008, &function));
    assert_int_equal(function.start, BIAS + 0x1000);
    assert_int_equal(function.end, BIAS + 0x1010);
    cfi_table_destroy(table);
}

static void every_instruction_sets_its_rule(void **state)
{
    static const char *const cases[][2] = {
        {"00 2e 10", "cfa=r7+8 r16=[cfa-8]"},
        {"0c 06 90 01", "cfa=r6+144 r16=[cfa-8]"},
        {"12 06 7e", "cfa=r6+16 r16=[cfa-8]"},
        {"0d 06", "cfa=r6+8 r16=[cfa-8]"},
        {"0e 88 20", "cfa=r7+0x1008 r16=[cfa-8]"},
        {"13 7d", "cfa=r7+24 r16=[cfa-8]"},
        {"0f 03 76 78 06", "cfa=[r6-8] r16=[cfa-8]"},
        {"0f 03 76 78 06  0d 07", "cfa=r7+8 r16=[cfa-8]"},
        {"83 02", "cfa=r7+8 r3=[cfa-16] r16=[cfa-8]"},
        {"05 48 03", "cfa=r7+8 r16=[cfa-8] r72=[cfa-24]"},
        {"11 03 7f", "cfa=r7+8 r3=[cfa+8] r16=[cfa-8]"},
        {"2f 03 02", "cfa=r7+8 r3=[cfa+16] r16=[cfa-8]"},
        {"14 03 02  15 06 7f", "cfa=r7+8 r3=cfa-16 r6=cfa+8 r16=[cfa-8]"},
        {"07 10  08 03  09 06 09", "cfa=r7+8 r3=same r6=r9 r16=undefined"},
        {"10 03 02 76 00  16 06 02 77 10", "cfa=r7+8 r3=[r6] r6=r7+16 r16=[cfa-8]"},
        {"16 03 03 31 32 22", "cfa=r7+8 r3=expression r16=[cfa-8]"},
        {"83 02 90 05  c3 06 10", "cfa=r7+8 r16=[cfa-8]"},
        {"83 02 0a  0e 20 0a c3 0e 30  0b", "cfa=r7+32 r3=[cfa-16] r16=[cfa-8]"},
        {"83 02 0a  0e 20 0a c3 0e 30  0b 0b", "cfa=r7+8 r3=[cfa-16] r16=[cfa-8]"},
        {"05 80 10 01", "cfa=r7+8 r16=[cfa-8]"},
        {"0b", "malformed"},
        {"0c 07", "malformed"},
        {"0f 09 30", "malformed"},
        {"17 00", "malformed"},
        {"2d", "malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct cfi_table *table = cfi_bytes_function("x86_64", NULL, cases[i][0]);
        assert_string_equal(row_text(table, FUNCTION_START), cases[i][1]);
    }
}

static void a_row_begins_exactly_where_its_advance_says(void **state)
{
    // The code alignment is 2. The last move is DW_CFA_set_loc.
    struct cfi_table *table = cfi_bytes_function("sparcv9", "01 00 02 78 0f 0c 0e 01",
                                                 "41 0e 02  02 80 0e 03  03 01 00 0e 04  04 00 00 "
                                                 "80 00 0e 05  01 00 00 00 00 00 02 00 00 0e 06");
    const uint64_t starts[] = {0x1002, 0x1102, 0x1302, 0x11302, 0x20000};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        assert_string_equal(row_text(table, starts[i] - 1), formatted("cfa=r14+%zu", i + 1));
        assert_string_equal(row_text(table, starts[i]), formatted("cfa=r14+%zu", i + 2));
    }
}

static void every_pointer_encoding_finds_the_function(void **state)
{
    // The CIE takes 20 bytes, so the FDE's address lies at 0x201c.
    static const char *const cases[][2] = {
        {"00", "00 10 00 00 00 00 00 00  10 00 00 00 00 00 00 00"},
        {"01", "80 20  10"},
        {"02", "00 10  10 00"},
        {"03", "00 10 00 00  10 00 00 00"},
        {"04", "00 10 00 00 00 00 00 00  10 00 00 00 00 00 00 00"},
        {"19", "e4 5f  10"},
        {"1a", "e4 ef  10 00"},
        {"1b", "e4 ef ff ff  10 00 00 00"},
        {"1c", "e4 ef ff ff ff ff ff ff  10 00 00 00 00 00 00 00"},
        {"22", "00 08  10 00"},
        {"3a", "00 e0  10 00"},
        {"50", "aa aa aa aa  00 10 00 00 00 00 00 00  10 00 00 00 00 00 00 00"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct cfi_bytes section = {0};
        add_eh_frame_pair(&section, formatted("01 7a 52 00 01 78 10 01 %s 0c 07 08", cases[i][0]),
                          formatted("%s 00", cases[i][1]));
        assert_covers_0x1000_to_0x1010(table_of(&section, NULL), "cfa=r7+8");
    }
}

static void all_augmentations_are_read_together(void **state)
{
    struct cfi_bytes section = {0};
    // "zPLRSBG": an indirect personality pointer, and an LSDA pointer in the FDE.
    add_eh_frame_pair(&section,
                      "03 7a 50 4c 52 53 42 47 00 01 78 10  07 9b 11 22 33 44 1b 02  0c 07 08",
                      "00 10 10 00  04 17 17 17 17  0e 10");
    assert_covers_0x1000_to_0x1010(table_of(&section, NULL), "cfa=r7+16 signal");
}

static void lengths_may_have_64_bits(void **state)
{
    struct cfi_bytes debug_frame = {0};
    // Version 4, with four-byte addresses and a two-byte segment selector.
    cfi_bytes_add(&debug_frame, "ff ff ff ff 12 00 00 00 00 00 00 00  ff ff ff ff ff ff ff ff "
                                "04 00 04 02 01 78 10 0c 07 08 "
                                "ff ff ff ff 12 00 00 00 00 00 00 00  00 00 00 00 00 00 00 00 "
                                "aa aa 00 10 00 00 10 00 00 00");
    assert_covers_0x1000_to_0x1010(table_of(NULL, &debug_frame), "cfa=r7+8");

    struct cfi_bytes eh_frame = {0};
    cfi_bytes_add(&eh_frame, "ff ff ff ff 10 00 00 00 00 00 00 00  00 00 00 00 "
                             "01 7a 52 00 01 78 10 01 02 0c 07 08 "
                             "ff ff ff ff 09 00 00 00 00 00 00 00  28 00 00 00  00 10 10 00 00");
    assert_covers_0x1000_to_0x1010(table_of(&eh_frame, NULL), "cfa=r7+8");
}

static void a_discarded_fde_covers_nothing(void **state)
{
    struct cfi_bytes section = {0};
    const char *cie = "01 00 01 78 10 0c 07 08";
    cfi_bytes_fde(&section, cie, (struct cfi_range){0x1000, 0x1010}, "");
    cfi_bytes_fde(&section, cie, (struct cfi_range){0, 0x5000}, "0e 20");
    cfi_bytes_fde(&section, cie, (struct cfi_range){UINT64_MAX, 0x4fff}, "0e 20");
    cfi_bytes_fde(&section, cie, (struct cfi_range){0x1008, 0x1008}, "0e 20");
    assert_covers_0x1000_to_0x1010(table_of(NULL, &section), "cfa=r7+8");
}

static void debug_frame_fills_in_where_eh_frame_has_nothing(void **state)
{
    struct cfi_bytes eh_frame = {0};
    struct cfi_bytes debug_frame = {0};
    add_eh_frame_pair(&eh_frame, "01 7a 52 00 01 78 10 01 02 0c 07 08", "00 10 10 00 00");
    cfi_bytes_fde(&debug_frame, "01 00 01 78 10 0c 06 10", (struct cfi_range){0x1000, 0x1020}, "");
    struct cfi_table *table = table_of(&eh_frame, &debug_frame);
    assert_string_equal(row_text(table, BIAS + 0x100f), "cfa=r7+8");
    assert_string_equal(row_text(table, BIAS + 0x1010), "cfa=r6+16");
    cfi_table_destroy(table);
}

static void a_bad_entry_spares_the_others_but_leaves_gaps_in_doubt(void **state)
{
    struct cfi_bytes section = {0};
    cfi_bytes_fde(&section, "02 00 01 78 10", (struct cfi_range){0x2000, 0x2010}, "");
    cfi_bytes_fde(&section, "01 00 01 78 10 0c 07 08", (struct cfi_range){0x1000, 0x1010}, "");
    struct cfi_table *table = table_of(NULL, &section);
    assert_string_equal(row_text(table, BIAS + 0x1000), "cfa=r7+8");
    assert_string_equal(row_text(table, BIAS + 0x2000), "malformed");
    cfi_table_destroy(table);
}

static bool read_pattern(void *context, uint64_t address, void *buffer, size_t length)
{
    memset(buffer, (int)(address & 0xff), length);
    return address % 3 != 0;
}

/** Returns whether there was a row. The sanitizers watch the rest. */
static bool use_damaged(const struct cfi_bytes *section, size_t size, const char *arch)
{
    uint8_t *bytes = memcpy(allocate(size, 1), section->bytes, size);
    struct cfi_sections sections = {.eh_frame = {bytes, size, EH_FRAME_ADDRESS}};
    struct cfi_table *table = cfi_table_create(unwind_abi_find(arch), &sections);
    const struct cfi_row *row;
    bool found = cfi_table_row(table, 0x1008, &row) == CFI_FOUND;
    if (found) {
        assert_in_range(0x1008, row->function.start, row->function.end - 1);
        struct unwind_frame frame = {.known = {{UINT64_MAX, UINT32_MAX}}};
        struct unwind_frame caller;
        struct cfi_trail trail;
        cfi_step(row, &frame, &(struct unwind_memory){.read = read_pattern}, &caller, &trail);
        row_text(table, 0x1008);
    }
    cfi_table_destroy(table);
    free(bytes);
    return found;
}

static void damaged_tables_are_safe(void **state)
{
    struct cfi_bytes sound = {0};
    add_eh_frame_pair(&sound, "01 7a 50 52 00 01 78 10 04 02 11 22 01 0c 07 08 90 01",
                      "80 20 10 00 41 0a 0f 07 77 08 12 28 00 00 06 10 03 05 31 32 17 1b 22 41 0b "
                      "16 06 04 76 00 94 04 09 0c 0d 0f 05 77 00 2f 00 00");
    static const char *const arches[] = {"x86_64", "aarch64"};
    unsigned short seed[3] = {1, 2, 3};
    size_t found = 0;
    const size_t runs = 30000;
    for (size_t run = 0; run < runs; run++) {
        struct cfi_bytes section = sound;
        for (size_t edits = 1 + run % 3; edits > 0; edits--)
            section.bytes[(size_t)nrand48(seed) % section.size] = (uint8_t)nrand48(seed);
        size_t size = run % 16 ? section.size : (size_t)nrand48(seed) % section.size;
        found += use_damaged(&section, size, arches[run % 2]);
    }
    assert_in_range(found, runs / 10, runs - runs / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_sets_its_rule),
        cmocka_unit_test(a_row_begins_exactly_where_its_advance_says),
        cmocka_unit_test(every_pointer_encoding_finds_the_function),
        cmocka_unit_test(all_augmentations_are_read_together),
        cmocka_unit_test(lengths_may_have_64_bits),
        cmocka_unit_test(a_discarded_fde_covers_nothing),
        cmocka_unit_test(debug_frame_fills_in_where_eh_frame_has_nothing),
        cmocka_unit_test(a_bad_entry_spares_the_others_but_leaves_gaps_in_doubt),
        cmocka_unit_test(damaged_tables_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
