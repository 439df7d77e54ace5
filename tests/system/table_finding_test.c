/* Tables are found wherever unwinders find them, and a wrong index is the tables' fault. */
#include "emulated/image/debug_file.h"
#include "emulated/image/image.h"
#include "helpers/cross.h"
#include "helpers/report.h"

#include <string.h>

#define EH_FRAME "-static -Wl,--eh-frame-hdr,--build-id"
#define DEBUG_FRAME "-static -g -fno-asynchronous-unwind-tables"

/** Builds the program, and runs `commands` in its folder with its path as $p. */
static const char *build(const char *name, const char *options, const char *commands)
{
    const char *path = cross_build(&cross_targets[0], "three_calls.c", options, name);
    assert_status(run_shell("p='%s' && cd \"${p%%/*}\" && %s", path, commands), 0);
    return path;
}

static void assert_exact(const char *program, const char *unwinder)
{
    struct run run = run_truestack("run '%s' -u %s", program, unwinder);
    assert_status(run.outcome, 0);
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
}

/** Returns how many findings there are. */
static size_t assert_blames_only(struct run run, const char *blame)
{
    json_t *findings = json_object_get(case_of(run, NULL, NULL, NULL), "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (strcmp(string_at(json_array_get(findings, i), "blame"), blame) != 0)
            fail_test("the blame is not all `%s`:\n%s", blame, run.outcome.out);
    return json_array_size(findings);
}

static void assert_table_is_missing(const char *program, const char *unwinder)
{
    assert_true(assert_blames_only(run_truestack("run '%s' -u %s", program, unwinder), "missing"));
}

static void a_file_with_no_section_headers_has_its_tables_and_build_id(void **state)
{
    const char *path =
        build("bare", EH_FRAME, "cp $p $p.whole && llvm-objcopy --strip-sections $p");
    const char *unwinders[] = {"cfi", "libdw", "libunwind", "libgcc"};
    for (size_t i = 0; i < COUNT_OF(unwinders); i++)
        assert_exact(path, unwinders[i]);

    struct image image;
    struct error error;
    assert_true(image_load(&image, path, &error));
    const struct module *module = image.modules;
    assert_contains(run_shell("readelf -n '%s.whole'", path).out,
                    formatted("Build ID: %s\n",
                              arena_hex(&image.arena, module->build_id, module->build_id_size)));
    image_deinit(&image);
}

static void debug_frame_is_read_however_it_is_compressed(void **state)
{
    const char *ways[] = {"none", "zlib-gnu", "zlib-gabi", "zstd"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *path = build(ways[i], DEBUG_FRAME,
                                 formatted("objcopy --compress-debug-sections=%s $p", ways[i]));
        assert_exact(path, "cfi");
        assert_table_is_missing(path, "libunwind");
        assert_exact(path, "gdb");
        // Whether libdw reads zstd depends on its build. It is not at fault either way.
        if (strcmp(ways[i], "zstd") == 0)
            assert_blames_only(run_truestack("run '%s' -u libdw", path), "missing");
        else
            assert_exact(path, "libdw");
    }
}

#define SPLIT                                                                                      \
    "objcopy --only-keep-debug --compress-debug-sections $p $p.debug && "                          \
    "objcopy --strip-all --add-gnu-debuglink=$p.debug $p"

static void a_debug_link_is_followed(void **state)
{
    const char *path = build("linked", DEBUG_FRAME, SPLIT);
    assert_exact(path, "cfi");
    assert_exact(path, "libdw");
    assert_exact(path, "gdb");
    assert_exact(build("below", DEBUG_FRAME, SPLIT " && mkdir .debug && mv $p.debug .debug"),
                 "cfi");
}

static void a_debug_file_is_an_input_that_no_report_replaces(void **state)
{
    const char *path = build("kept", DEBUG_FRAME, SPLIT);
    struct outcome outcome = run_shell(TRUESTACK " run '%s' --json '%s.debug' --force", path, path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "would replace an input, the debug file");
    assert_exact(path, "cfi");
}

static void another_builds_debug_file_is_not_used(void **state)
{
    assert_table_is_missing(
        build("crc", DEBUG_FRAME " -Wl,--build-id=none", SPLIT " && echo >> $p.debug"), "cfi");
    const char *other = build("other", DEBUG_FRAME " -Wl,--build-id=0x1234", SPLIT);
    assert_table_is_missing(build("id", DEBUG_FRAME " -Wl,--build-id=0x1235",
                                  formatted(SPLIT " && cp '%s.debug' $p.debug", other)),
                            "cfi");
}

static void a_debug_file_is_found_by_build_id(void **state)
{
    const char *path = build("by-id", DEBUG_FRAME " -Wl,--build-id=0xabcdef01",
                             "d=root/usr/lib/debug/.build-id/ab && mkdir -p $d && "
                             "objcopy --only-keep-debug $p $d/cdef01.debug && strip $p");
    struct image image;
    struct error error;
    assert_true(image_load(&image, path, &error));
    struct module module = *image.modules;
    assert_null(module_section(&module, ".debug_frame"));
    module_find_debug_file(&module, &image.arena, path, scratch_path("root"));
    assert_non_null(module_section(&module, ".debug_frame"));
    assert_contains(module.debug_path, "/ab/cdef01.debug");
    image_deinit(&image);
}

/* The 32-bit words of the usual .eh_frame_hdr. */
enum {
    VERSION,
    POINTER,
    COUNT,
    FIRST_CODE,
    SECOND_CODE = 5,
    SECOND_FDE,
    THIRD_CODE,
    THIRD_FDE,
    WORD_COUNT = FIRST_CODE + 2 * 5,
};

static void exchange_entries(uint32_t *words)
{
    const uint32_t changed[] = {words[THIRD_CODE], words[THIRD_FDE], words[SECOND_CODE],
                                words[SECOND_FDE]};
    memcpy(&words[SECOND_CODE], changed, sizeof changed);
}

static void drop_an_entry(uint32_t *words)
{
    memmove(&words[SECOND_CODE], &words[THIRD_CODE], (WORD_COUNT - THIRD_CODE) * sizeof *words);
    words[COUNT]--;
}

static void point_to_another_fde(uint32_t *words)
{
    words[SECOND_FDE] = words[THIRD_FDE];
}

static void point_nowhere(uint32_t *words)
{
    words[SECOND_FDE] += 1 << 20;
}

static void count_too_few(uint32_t *words)
{
    words[COUNT]--;
}

static void count_too_many(uint32_t *words)
{
    words[COUNT] += 3;
}

static void misplace_eh_frame(uint32_t *words)
{
    words[POINTER] += 0x18;
}

static const char *with_spoiled_index(const char *path, void (*spoil)(uint32_t *words))
{
    struct image image;
    struct error error;
    assert_true(image_load(&image, path, &error));
    const struct module *module = image.modules;
    const struct section *header = module_section(module, ".eh_frame_hdr");
    uint32_t words[WORD_COUNT];
    assert_int_equal(header->size, sizeof words);
    memcpy(words, header->bytes, sizeof words);
    spoil(words);
    uint8_t *file = arena_copy(&image.arena, module->file, module->file_size);
    memcpy(file + (header->bytes - module->file), words, sizeof words);
    const char *spoiled = scratch_write_bytes("spoiled", file, module->file_size);
    image_deinit(&image);
    return spoiled;
}

static void a_wrong_index_is_seen_by_cfi_and_blamed_on_the_tables(void **state)
{
    static const struct {
        void (*spoil)(uint32_t *words);
        const char *explanation;
    } faults[] = {
        {exchange_entries, "is not sorted"},
        {drop_an_entry, "has no entry for the function"},
        {point_to_another_fde, "has an entry that does not point to the function's FDE"},
        {point_nowhere, "has an entry that does not point to the function's FDE"},
        {count_too_few, "has no entry for the function"},
        {count_too_many, "has an unknown version or encoding, or fewer entries"},
        {misplace_eh_frame, "does not point to .eh_frame"},
    };
    const char *programs[] = {build("whole", EH_FRAME, "true"),
                              build("stripped", EH_FRAME, "llvm-objcopy --strip-sections $p")};
    const char *others[] = {"libdw", "libunwind", "libgcc"};
    for (size_t i = 0; i < COUNT_OF(faults) * COUNT_OF(programs); i++) {
        const char *path = with_spoiled_index(programs[i % 2], faults[i / 2].spoil);
        struct run run = run_truestack("run '%s' -u cfi -v", path);
        assert_true(assert_blames_only(run, "metadata"));
        assert_contains(run.outcome.out, "The table's index is wrong here: .eh_frame_hdr");
        if (i % 2 == 0)
            assert_contains(run.outcome.out, faults[i / 2].explanation);
        for (size_t j = 0; j < COUNT_OF(others); j++)
            assert_blames_only(run_truestack("run '%s' -u %s", path, others[j]), "metadata");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_with_no_section_headers_has_its_tables_and_build_id),
        cmocka_unit_test(debug_frame_is_read_however_it_is_compressed),
        cmocka_unit_test(a_debug_link_is_followed),
        cmocka_unit_test(a_debug_file_is_an_input_that_no_report_replaces),
        cmocka_unit_test(another_builds_debug_file_is_not_used),
        cmocka_unit_test(a_debug_file_is_found_by_build_id),
        cmocka_unit_test(a_wrong_index_is_seen_by_cfi_and_blamed_on_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
