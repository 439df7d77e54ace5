/* A module that has both DWARF and SFrame: each is judged on its own. */
#include "helpers/fuzzing.h"
#include "helpers/report.h"

/** f pushes a word, and says that the CFA is then at rsp + `offset`. */
static const char *assembled(int offset)
{
    const char *source = scratch_write(
        "f.s",
        formatted(".globl _start; _start: call g; mov $60, %%eax; xor %%edi, %%edi; syscall\n"
                  ".type g, @function; g: .cfi_startproc; call f; ret; .cfi_endproc\n"
                  ".size g, . - g\n"
                  ".type f, @function; f: .cfi_startproc; push $7; .cfi_def_cfa_offset %d\n"
                  "pop %%rax; .cfi_def_cfa_offset 8; ret; .cfi_endproc; .size f, . - f\n",
                  offset));
    const char *program = scratch_path(formatted("f%d", offset));
    assert_status(run_shell("cc -nostdlib -static -Wa,--gsframe %s -o %s", source, program), 0);
    return program;
}

static const char *with_wrong(const char *section)
{
    const char *program = assembled(16);
    const char *bytes = scratch_path("section");
    assert_status(run_shell("objcopy --dump-section %s=%s %s && objcopy --update-section %s=%s %s",
                            section, bytes, assembled(24), section, bytes, program),
                  0);
    return program;
}

/** `cfi`, which says that it reads SFrame too; or `sframe`, which says that it reads DWARF. */
static const char *reader_of_both(const char *follows)
{
    const char *source = scratch_write(
        "both.c",
        formatted("#include <dlfcn.h>\n#include <truestack.h>\n"
                  "const struct truestack_unwinder *truestack_describe(const char *options) {\n"
                  "    static struct truestack_unwinder both;\n"
                  "    typeof(truestack_describe) *describe = dlsym(dlopen(\"" BUILD_DIR
                  "/unwinders/%s.so\", RTLD_NOW), \"truestack_describe\");\n"
                  "    both = *describe(options);\n"
                  "    both.reads = TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_SFRAME;\n"
                  "    return &both;\n}\n",
                  follows));
    const char *plugin = scratch_path(formatted("both-%s.so", follows));
    assert_status(run_shell("cc -shared -fPIC -Iinclude %s -o %s", source, plugin), 0);
    return plugin;
}

/** Gives the explanation of the finding in f, which must be the table's; or NULL. */
static const char *fault_in_f(const char *program, const char *unwinder)
{
    struct run run = run_truestack("run %s -u %s --stop f+2", program, unwinder);
    json_t *finding = find_finding(case_of(run, NULL, NULL, NULL), "f", NULL);
    if (!finding)
        return NULL;
    assert_string_equal(string_at(finding, "blame"), "metadata");
    return string_at(finding, "explanation");
}

static void wrong_sframe_fails_only_its_readers_and_is_named(void **state)
{
    const char *program = with_wrong(".sframe");
    assert_null(fault_in_f(program, "cfi"));
    const char *explanation = fault_in_f(program, "sframe");
    assert_contains(explanation, "  cfa=rsp+24\n");
    assert_contains(explanation, "The table says cfa=rsp+24; the execution says rsp+16.\n"
                                 "   That is in .sframe. The module's DWARF is right here.");
    assert_contains(fault_in_f(program, reader_of_both("sframe")), "That is in .sframe.");
    assert_null(fault_in_f(program, reader_of_both("cfi")));
    static const char show[] =
        TRUESTACK " show %s --stop f+2 --format code -u %s | grep -m1 'pop rax'";
    assert_contains(run_shell(show, program, "sframe").out, "cfa=rsp+24");
    assert_contains(run_shell(show, program, "cfi").out, "cfa=rsp+16");
}

static void wrong_dwarf_fails_only_its_readers(void **state)
{
    const char *program = with_wrong(".eh_frame");
    assert_null(fault_in_f(program, "sframe"));
    assert_lacks(fault_in_f(program, "cfi"), "sframe");
    assert_contains(fault_in_f(program, reader_of_both("cfi")), "The table says cfa=rsp+24");
    assert_null(fault_in_f(program, reader_of_both("sframe")));
}

static void the_reference_has_no_finding_when_fuzzed(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u sframe --runs 900");
    assert_status(fuzzing.outcome, 0);
    assert_contains(fuzzing.outcome.out, "900 programs");
}

static void a_lost_frame_pointer_is_found_among_the_registers_that_sframe_loses(void **state)
{
    const char *source = scratch_write(
        "loses.c",
        "#include <dlfcn.h>\n#include <truestack.h>\n"
        "static struct truestack_unwinder real, own;\n"
        "static struct truestack_walk host;\n"
        "static bool report(struct truestack_walk *walk, const struct truestack_frame *frame) {\n"
        "    struct truestack_frame less = *frame;\n"
        "    less.callee_saved_known = 0;\n"
        "    return host.report(walk, &less);\n}\n"
        "static enum truestack_ending walk(void *state, struct truestack_walk *walk) {\n"
        "    host = *walk;\n"
        "    walk->report = report;\n"
        "    enum truestack_ending ending = real.walk(state, walk);\n"
        "    walk->report = host.report;\n"
        "    return ending;\n}\n"
        "const struct truestack_unwinder *truestack_describe(const char *options) {\n"
        "    typeof(truestack_describe) *describe = dlsym(dlopen(\"" BUILD_DIR
        "/unwinders/sframe.so\", RTLD_NOW), \"truestack_describe\");\n"
        "    own = real = *describe(options);\n"
        "    own.walk = walk;\n"
        "    return &own;\n}\n");
    const char *plugin = scratch_path("loses.so");
    assert_status(run_shell("cc -shared -fPIC -Iinclude %s -o %s", source, plugin), 0);
    struct fuzzing fuzzing = run_fuzz("-u %s --mode intact --runs 20 --max-findings 1", plugin);
    assert_status(fuzzing.outcome, 1);
    assert_contains(fuzzing.outcome.out, "register lost (exact; blame: the unwinder)");
}

/** The generator cannot tell which functions SFrame will be unable to describe. */
static void the_fuzzer_leaves_out_the_stops_that_run_does(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u libsframe --runs 30 -j 1");
    assert_string_equal(fuzzing.outcome.err, "");
    assert_contains(fuzzing.outcome.out, "30 programs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_sframe_fails_only_its_readers_and_is_named),
        cmocka_unit_test(wrong_dwarf_fails_only_its_readers),
        cmocka_unit_test(the_reference_has_no_finding_when_fuzzed),
        cmocka_unit_test(a_lost_frame_pointer_is_found_among_the_registers_that_sframe_loses),
        cmocka_unit_test(the_fuzzer_leaves_out_the_stops_that_run_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
