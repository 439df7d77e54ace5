/* Modules, segments, named stacks, signing and scalable frames. */
#include "emulated/synth/synthesise.h"
#include "harness/scenario/scenario.h"
#include "helpers/guest.h"
#include "helpers/report.h"

#include <glob.h>
#include <string.h>

/** False if the architecture cannot build it. Deinit `image` either way. */
static bool build(struct image *image, const char *path, const char *arch)
{
    struct scenario scenario;
    struct error error;
    if (!scenario_read(&scenario, path, &error))
        fail_test("%s: %s", error.where, error.message);
    scenario.program.names_its_arches = false;
    bool ok = synthesise(&scenario.program, arch_by_name(arch),
                         default_layout_of(arch_by_name(arch)), image, &error);
    scenario_deinit(&scenario);
    if (!ok && error.kind != ERROR_UNSUPPORTED)
        fail_test("%s: %s", error.where, error.message);
    return ok;
}

static const char *readelf(const struct module *module, const char *options)
{
    struct outcome outcome =
        run_shell("readelf -W %s %s", options,
                  scratch_write_bytes("module", module->file, module->file_size));
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void readelf_accepts_every_module_without_a_warning(void **state)
{
    glob_t found;
    size_t count = 0;
    assert_int_equal(
        glob(SOURCE_DIR "/scenarios/{asm,layout,signing}/*.yaml", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        for (const char *const *arch = every_arch; *arch; arch++) {
            struct image image;
            bool is_built = build(&image, found.gl_pathv[i], *arch);
            for (size_t j = 0; is_built && j < image.module_count; j++, count++)
                readelf(&image.modules[j], "--all --debug-dump=frames");
            image_deinit(&image);
        }
    }
    assert_true(count > 2 * found.gl_pathc);
    globfree(&found);
}

static void each_segment_has_its_own_distance_from_the_file(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        struct image image;
        assert_true(build(&image, SOURCE_DIR "/scenarios/layout/segments.yaml", *arch));
        const struct module *module = image.modules;
        assert_int_equal(module->segment_count, 3);
        for (const struct segment *segment = module->segments + 1; segment < module->segments + 3;
             segment++) {
            assert_true(segment->access & ACCESS_EXECUTE);
            assert_int_not_equal(segment->address - segment->file_offset,
                                 segment[-1].address - segment[-1].file_offset);
        }
        assert_contains(readelf(&image.modules[0], "-h"), "EXEC");
        assert_contains(readelf(&image.modules[1], "-h"), "DYN");
        image_deinit(&image);
    }
}

static void functions_of_two_modules_can_share_an_address(void **state)
{
    struct image image;
    size_t count = 0;
    assert_true(build(&image, SOURCE_DIR "/scenarios/layout/address-reused.yaml", "x86_64"));
    uint64_t address = module_symbols(&image.modules[1], "small", &count)->address;
    assert_string_equal(image_note_at(&image, &image.modules[1], address)->name, "small");
    assert_string_equal(image_note_at(&image, &image.modules[2], address)->name, "large");
    image_deinit(&image);
}

static void named_stacks_keep_clear_of_the_first_and_of_each_other(void **state)
{
    struct image image;
    assert_true(build(&image, SOURCE_DIR "/scenarios/layout/named-stacks.yaml", "sparcv9"));
    const struct extra_stack *stacks = image.stacks;
    assert_int_equal(stacks[0].end - stacks[0].start, 65536);
    assert_true(stacks[0].start > image.layout.stack_end + (16 << 20));
    assert_true(stacks[1].end < image.layout.stack_end - image.layout.stack_size - (64 << 20));
    assert_true(stacks[2].end + image.arch->page_size <= stacks[1].start);
    image_deinit(&image);
}

static void every_shape_has_right_tables_across_modules_and_stacks(void **state)
{
    static const char *const shapes[] = {
        "fp",      "fp, record: top",   "sp",          "sp, record: top", "alloca",
        "realign", "scalable, sign: b", "sp, sign: a",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *text =
            formatted("modules: {lib: }\nstacks: {other: }\nexpect: full\nfunctions:\n"
                      "  main: {saves: 4, calls: f, noreturn_call: g}\n"
                      "  f: {frame: %s, size: 20000, saves: 3, recurse: 1, stack: other, calls: h, "
                      "tail_call: h}\n"
                      "  g: {frame: %s, module: lib, stack: other, noreturn_call: h}\n"
                      "  h: {module: lib, saves: 2}\n",
                      shapes[i], shapes[i]);
        struct run run = run_truestack("run %s", scratch_write("s.yaml", text));
        assert_status(run.outcome, 0);
        assert_string_equal(string_at(case_of(run, NULL, "aarch64", NULL), "status"), "pass");
    }
}

static void every_signing_function_leaves_signature_bits(void **state)
{
    struct run run =
        run_truestack("run scenarios/signing/both-keys.yaml -u broken:keeps-signature");
    json_t *result = case_of(run, NULL, "aarch64", NULL);
    finding_of(result, "main", "signature bits left in");
    finding_of(result, "parse", "signature bits left in");
    finding_of(result, "emit", "signature bits left in");
    assert_null(find_finding(result, "plain", NULL));
}

static void compilers_sign_and_the_reference_is_not_to_blame(void **state)
{
    for (const char *const *path = corpus_programs("recursion_signed*-O2"); *path; path++) {
        struct run run = run_truestack("run %s -u cfi -u broken:keeps-signature", *path);
        finding_of(case_of(run, NULL, NULL, "broken:keeps-signature"), NULL,
                   "signature bits left in");
        json_t *findings = json_object_get(case_of(run, NULL, NULL, "cfi"), "findings");
        for (size_t i = 0; i < json_array_size(findings); i++)
            assert_string_not_equal(string_at(json_array_get(findings, i), "blame"), "unwinder");
    }
}

static void key_b_and_the_vector_length_reach_the_tables(void **state)
{
    struct image image;
    assert_true(build(&image, SOURCE_DIR "/scenarios/signing/every-shape.yaml", "aarch64"));
    assert_int_equal(image.vector_length, 256);
    const char *frames = readelf(image.modules, "--debug-dump=frames");
    assert_contains(frames, "\"zRB\"");
    assert_contains(frames, "DW_OP_bregx: 46");
    image_deinit(&image);
}

static void mistakes_in_a_layout_have_their_place(void **state)
{
    static const char *const cases[][3] = {
        {"modules: {lib: }\nfunctions: {f: {module: lbi}}", "2:25", "did you mean 'lib'?"},
        {"modules: {lib: }\nfunctions: {f: }", "1:11", "is empty"},
        {"modules: {a: {bias: 0x12345}}\nfunctions: {f: {module: a}}", "1:21",
         "multiple of 0x1000"},
        {"modules: {a: , b: {at: a}}\nfunctions: {f: {module: a}, g: {module: b}}", "1:16",
         "overlaps"},
        {"modules: {a: {at: a}}\nfunctions: {f: {module: a}}", "1:19", "above this one"},
        {"modules: {program: {loaded: false}}\nfunctions: {f: }", "1:11", "always loaded"},
        {"functions: {f: {calls: [{load: lib}]}}", "1:32", "no module 'lib'"},
        {"functions: {f: {segment: 0}}", "1:26", "count from 1"},
        {"functions: {f: {stack: s, calls: g}, g: }", "1:24", "no stack 's'"},
        {"stacks: {s: }\nfunctions: {f: {stack: s}}", "2:24", "give it to the caller"},
        {"stacks: {s: }\nfunctions: {f: {stack: s, calls: g}, g: {stack: s, calls: h}, h: }",
         "2:24", "another switch"},
        {"vector_length: 32\nfunctions: {f: }", "1:16", "in bits"},
        {"functions: {f: {sign: c}}", "1:23", "'sign' cannot be 'c'"},
        {"functions: {sigreturn: }", "1:13", "choose another name"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " run %s 2>&1", scratch_write("s.yaml", cases[i][0]));
        assert_status(outcome, 2);
        assert_contains(outcome.out, formatted("s.yaml:%s: error:", cases[i][1]));
        assert_contains(outcome.out, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readelf_accepts_every_module_without_a_warning),
        cmocka_unit_test(each_segment_has_its_own_distance_from_the_file),
        cmocka_unit_test(functions_of_two_modules_can_share_an_address),
        cmocka_unit_test(named_stacks_keep_clear_of_the_first_and_of_each_other),
        cmocka_unit_test(every_shape_has_right_tables_across_modules_and_stacks),
        cmocka_unit_test(every_signing_function_leaves_signature_bits),
        cmocka_unit_test(compilers_sign_and_the_reference_is_not_to_blame),
        cmocka_unit_test(key_b_and_the_vector_length_reach_the_tables),
        cmocka_unit_test(mistakes_in_a_layout_have_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
