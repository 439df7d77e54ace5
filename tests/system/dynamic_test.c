/* Dynamically linked programs run through their own loader, and their modules reach unwinders. */
#include "helpers/cross.h"
#include "helpers/dynamic.h"
#include "helpers/guest.h"

#include <string.h>

static const char *const no_function[] = {NULL};

/** For x86_64, with the default flags. */
static const char *hosted(void)
{
    static const char *program;
    return program = program ? program : build_hosted("gcc", "", "");
}

static const char *with_musl(void)
{
    static const char *program;
    return program = program ? program : build_hosted("musl-gcc", "-DNO_IFUNC", "");
}

static const char *folder_of(const char *path)
{
    return formatted("%.*s", (int)(strrchr(path, '/') - path), path);
}

static const char *compile(const char *compiler, const char *source)
{
    const char *program = scratch_path("program");
    assert_status(
        run_shell("%s '%s' -o '%s'", compiler, scratch_write("program.c", source), program), 0);
    return program;
}

static void glibc_and_musl_programs_run_with_no_table_blamed(void **state)
{
    const char *const programs[] = {
        hosted(),
        build_hosted("gcc", "-mtls-dialect=gnu2", "-fno-pie -no-pie"),
        with_musl(),
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        assert_wrong_tables_only_in(assert_runs_as_on_witness("x86_64", programs[i]), no_function);
}

static void a_foreign_program_finds_debians_cross_libraries_and_has_one_root(void **state)
{
    const char *program = compile("riscv64-linux-gnu-gcc", "int main(void) {}\n");
    struct run run = run_truestack("run '%s' -u cfi --stop _start+0", program);
    assert_string_equal(run.outcome.err, "");
    assert_int_equal(verdict_count(case_of(run, NULL, "riscv64", NULL), "exact"), 1);
}

static void unwinders_follow_libraries_that_take_turns_at_an_address(void **state)
{
    struct run run = run_truestack("run '%s' -u cfi -u libdw -u libunwind -u libgcc --stop twice "
                                   "--stop first_visit --stop second_visit --stop "
                                   "__vdso_clock_gettime --env SHOW_REUSE=1 --guest-output -",
                                   hosted());
    assert_status(run.outcome, 0);
    assert_contains(run.outcome.out, "the address was reused: 1");
    json_t *libdw = case_of(run, NULL, NULL, "libdw");
    assert_int_equal(verdict_count(libdw, "exact"), number_at(libdw, "stops"));
}

static void a_name_in_a_library_is_its_address_in_the_file_and_can_be_a_stop(void **state)
{
    const char *folder = folder_of(hosted());
    const char *copy = scratch_path("another folder");
    assert_status(run_shell("cp -r '%s' '%s' && strip '%s/libsecond.so'", folder, copy, copy), 0);
    struct outcome address = run_shell(
        "nm '%s/libsecond.so' | sed -n 's/^0*\\(.*\\) t add_one$/\\1/p' | tr -d '\\n'", folder);
    const char *name = formatted("sub_%s.libsecond", address.out);
    struct run run = run_truestack("run '%s/hosted' -u fp --stop %s", copy, name);
    finding_of(case_of(run, NULL, NULL, NULL), name, NULL);
}

static void files_and_reservations_are_mapped_as_linux_maps_them(void **state)
{
    const char *program = scratch_path("mappings");
    assert_status(
        run_shell("gcc -O1 tests/programs/dynamic/mappings.c -o '%s' && '%s' 1", program, program),
        0);
    // That is far more than the guest's memory, and than our own address space under a ulimit.
    assert_status(run_shell(TRUESTACK " run '%s' -u cfi --stop main+0 -- 64", program), 0);
}

static void passing_the_limit_of_mappings_is_an_error(void **state)
{
    // AArch64 is where Unicorn has the least room.
    const char *program = compile("aarch64-linux-gnu-gcc -static",
                                  "#include <sys/mman.h>\nint main(void) { for (;;) "
                                  "mmap(0, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }\n");
    struct run run = run_truestack("run '%s' -u cfi --stop main+0", program);
    assert_status(run.outcome, 2);
    assert_contains(run.outcome.err, "the guest passed the limit of 4096 mappings");
}

static void memory_holds_across_more_mappings_than_unicorn_is_given(void **state)
{
    static const char *const arches[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < COUNT_OF(arches); i++)
        assert_status(run_shell(TRUESTACK " run '%s' -u cfi --stop _exit --expect safe",
                                build_with_glibc(arches[i], "tests/programs/many_mappings.c")),
                      0);
}

static void long_string_instructions_do_what_their_loops_would(void **state)
{
    assert_status(run_shell(TRUESTACK " run '%s' -u cfi --stop _exit --expect safe",
                            build_with_glibc("x86_64", "tests/programs/long_strings.c")),
                  0);
}

static void a_missing_interpreter_or_library_is_named(void **state)
{
    const char *program = compile("gcc -Wl,-dynamic-linker,/lib/ld-none.so", "int main(void) {}\n");
    struct run run = run_truestack("run '%s' -u cfi", program);
    assert_status(run.outcome, 2);
    assert_contains(run.outcome.err, "cannot find the program's interpreter /lib/ld-none.so");

    const char *const programs[] = {hosted(), with_musl()};
    const char *alone = scratch_path("alone");
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        assert_status(run_shell("cp '%s' '%s'", programs[i], alone), 0);
        run = run_truestack("run '%s' -u cfi", alone);
        assert_status(run.outcome, 2);
        assert_contains(run.outcome.err, "the program's loader failed");
        assert_contains(run.outcome.err, "liblinked.so");
        assert_lacks(run.outcome.out, "FAIL");
    }
    const char *folder = folder_of(with_musl());
    run = run_truestack("run '%s' -u cfi --stop main+0 --share '%s' --env LD_LIBRARY_PATH='%s'",
                        alone, folder, folder);
    assert_string_equal(run.outcome.err, "");
}

static void the_sysroot_supplies_the_interpreter_and_libraries(void **state)
{
    const char *program = compile("gcc -Wl,-dynamic-linker,/lib/ld-own.so", "int main(void) {}\n");
    const char *root = scratch_path("root");
    assert_status(run_shell("mkdir -p '%s/lib' && cp '%s' '%s/lib/ld-own.so' && chmod -R a+rX '%s'",
                            root, cross_library(cross_targets, "ld-linux-x86-64.so.2"), root, root),
                  0);
    assert_status(
        run_truestack("run '%s' -u cfi --stop main --sysroot '%s'", program, root).outcome, 0);
    const char *scenario = scratch_write("rooted.yaml", "program: program\nsysroot: root\n");
    assert_status(run_truestack("run '%s' -u cfi --stop main", scenario).outcome, 0);

    scenario = scratch_write("rooted.yaml", "program: program\nsysroot: /usr\n");
    struct run run = run_truestack("run '%s' -u cfi --stop main", scenario);
    assert_status(run.outcome, 2);
    assert_contains(run.outcome.err, "lies outside the scenario's folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glibc_and_musl_programs_run_with_no_table_blamed),
        cmocka_unit_test(a_foreign_program_finds_debians_cross_libraries_and_has_one_root),
        cmocka_unit_test(unwinders_follow_libraries_that_take_turns_at_an_address),
        cmocka_unit_test(a_name_in_a_library_is_its_address_in_the_file_and_can_be_a_stop),
        cmocka_unit_test(files_and_reservations_are_mapped_as_linux_maps_them),
        cmocka_unit_test(passing_the_limit_of_mappings_is_an_error),
        cmocka_unit_test(memory_holds_across_more_mappings_than_unicorn_is_given),
        cmocka_unit_test(long_string_instructions_do_what_their_loops_would),
        cmocka_unit_test(a_missing_interpreter_or_library_is_named),
        cmocka_unit_test(the_sysroot_supplies_the_interpreter_and_libraries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
