/* Functions and places as people know them, held against binutils. */
#include "harness/names/demangle.h"
#include "harness/names/plt.h"
#include "helpers/guest.h"
#include "helpers/report.h"
#include "support/file_view.h"

#include <stdlib.h>
#include <string.h>

static void symbols_are_demangled_and_found_again(void **state)
{
    static const char *const names[][2] = {
        {"_ZN3geo5Shape4areaEv", "geo::Shape::area"},
        {"_ZN3geo5Shape4areaEv.cold", "geo::Shape::area.cold"},
        {"_Z3maxIiET_S0_S0_", "max<int>"},
        {"_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EE5clearEv",
         "std::vector<>::clear"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_ZN38_$LT$a..B$u20$as$u20$core..Display$GT$3fmt17h0123456789abcdefE",
         "<a::B as core::Display>::fmt"},
        {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(demangled(names[i][0]).text, names[i][1]);
        assert_true(demangles_to(names[i][0], names[i][1]));
    }
    for (size_t i = 0; i < 4; i++)
        assert_true(
            demangles_to(names[i][0], run_shell("c++filt %s | tr -d '\\n'", names[i][0]).out));
    // As a type, "f" would be float.
    assert_string_equal(demangled("f").text, "f");
    assert_string_equal(demangled("_Znonsense").text, "_Znonsense");
    assert_false(demangles_to("main", "main"));
    assert_false(demangles_to(names[0][0], "geo::Shape"));
}

static void check_plt(const char *path)
{
    struct arena arena = {0};
    struct file_view file;
    struct module module;
    struct error error;
    assert_true(file_view_open(&file, path, &error));
    assert_true(module_read_dumped_elf(&module, &arena, path, file.bytes, file.size, 0, &error));
    struct outcome stubs = run_shell("objdump -d -j .plt -j .plt.got -j .plt.sec %s | "
                                     "sed -nE 's/^([0-9a-f]+) <([^*.]*@plt)>:$/\\1 \\2/p'",
                                     path);
    size_t count = 0;
    for (const char *line = stubs.out; *line; line = strchr(line, '\n') + 1, count++) {
        char *name = NULL;
        uint64_t start = strtoull(line, &name, 16);
        struct plt_entry entry;
        assert_true(plt_entry_at(&module, start + 4, &entry));
        assert_int_equal(entry.start, start);
        assert_string_equal(entry.name.text,
                            formatted("%.*s", (int)strcspn(name + 1, "\n"), name + 1));
    }
    assert_true(count > 3);
    struct plt_entry header;
    assert_false(plt_entry_at(&module, module_section(&module, ".plt")->address + 8, &header));
    file_view_close(file);
    arena_deinit(&arena);
}

static void entries_of_the_plt_have_objdumps_names(void **state)
{
    check_plt("/bin/sh");
    check_plt("/usr/aarch64-linux-gnu/lib/libm.so.6");
    check_plt("/usr/riscv64-linux-gnu/lib/libm.so.6");
    check_plt("/usr/sparc64-linux-gnu/lib/libm.so.6");
    check_plt("/usr/arm-linux-gnueabihf/lib/libm.so.6");
}

static const char *cpp_program(void)
{
    static const char *program;
    if (program)
        return program;
    const char *source =
        scratch_write("shape.cpp", "extern \"C\" int puts(const char *);\n"
                                   "namespace geo { struct Shape { int operator+(int); }; }\n"
                                   "int geo::Shape::operator+(int n) { return puts(\"a\") < n; }\n"
                                   "int main() { return geo::Shape() + 0; }\n");
    program = scratch_path("shape");
    assert_status(run_shell("cd $(dirname %s) && gcc -g -gz shape.cpp -o shape", source), 0);
    return program;
}

static void a_finding_has_its_name_and_line_and_keeps_its_symbol(void **state)
{
    const char *options = "-u broken:wrong-sp --stop 'geo::Shape::operator+'";
    struct run run = run_truestack("run %s %s", cpp_program(), options);
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "_ZN3geo5ShapeplEi", "wrong sp");
    assert_string_equal(string_at(finding, "name"), "geo::Shape::operator+");
    assert_string_equal(string_at(finding, "source"), "shape.cpp:3");
    assert_contains(string_at(finding, "explanation"), "#0   geo::Shape::operator++0x0 ");
    assert_contains(run.outcome.out, " at shape.cpp:3");

    const char *baseline = scratch_path("known.yaml");
    run_truestack("run %s %s --baseline %s --update-baseline", cpp_program(), options, baseline);
    assert_contains(read_whole_file(baseline, NULL), "_ZN3geo5ShapeplEi");
    assert_status(
        run_truestack("run %s %s --baseline %s", cpp_program(), options, baseline).outcome, 0);
}

static void a_stop_takes_a_name_as_it_is_printed(void **state)
{
    struct outcome shown =
        run_shell(TRUESTACK " show %s --from 'geo::Shape::operator+(int)' --stop puts@plt+0x0@1",
                  cpp_program());
    assert_contains(shown.out, "#0   puts@plt+0x0 ");
    assert_contains(shown.out, "#1   geo::Shape::operator++0x");
    assert_contains(
        run_shell(TRUESTACK " show %s --stop 'geo::Shape::operator++0x0'", cpp_program()).out,
        "#0   geo::Shape::operator++0x0 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_demangled_and_found_again),
        cmocka_unit_test(entries_of_the_plt_have_objdumps_names),
        cmocka_unit_test(a_finding_has_its_name_and_line_and_keeps_its_symbol),
        cmocka_unit_test(a_stop_takes_a_name_as_it_is_printed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
