/* LLVM reads our PE files and their unwind data as they were meant. */
#include "helpers/test.h"

#include "harness/run/loaded_scenario.h"

#include <glob.h>

/** What llvm-readobj prints for the scenario's first module, without indentation. */
static const char *read_module_of(const char *path, const char *options)
{
    const struct settings settings = {0};
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct error error;
    if (!read_scenario_or_program(&scenario, path, &error) ||
        !loaded_scenario_init(&loaded, &scenario, arch_by_name("x86_64"), &settings, &error))
        fail_test("%s: %s", error.where, error.message);
    const struct module *module = loaded.image.modules;
    const char *file = scratch_write_bytes("module.exe", module->file, module->file_size);
    loaded_scenario_deinit(&loaded);
    scenario_deinit(&scenario);
    struct outcome outcome =
        run_shell("llvm-readobj %s %s >%s.txt && sed 's/^ *//' %s.txt", options, file, file, file);
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static const char *read_function(const char *keys, const char *options)
{
    return read_module_of(
        scratch_write("one.yaml", formatted("functions: {main: {frame: win64, %s}, leaf: }", keys)),
        options);
}

/* The offsets below are sums of the lengths of the instructions, from Intel's manual. */

static void pushes_allocations_and_saves_are_listed_last_first(void **state)
{
    const char *text = read_function("size: 8, saves: [rbx, r12, xmm6], frame_register: r13, "
                                     "frame_offset: 32, calls: leaf",
                                     "--unwind");
    assert_contains(text, "PrologSize: 19\nFrameRegister: R13 (0xD)\nFrameOffset: 0x2\n"
                          "UnwindCodeCount: 7\nUnwindCodes [\n"
                          "0x13: SAVE_XMM128 reg=XMM6, offset=0x30\n"
                          "0x0E: SET_FPREG reg=R13, offset=0x20\n"
                          "0x09: ALLOC_SMALL size=64\n"
                          "0x05: PUSH_NONVOL reg=R12\n"
                          "0x03: PUSH_NONVOL reg=RBX\n"
                          "0x02: PUSH_NONVOL reg=R13\n]");
}

static void large_frames_get_the_longer_codes(void **state)
{
    assert_contains(read_function("size: 128", "--unwind"), "0x07: ALLOC_LARGE size=136\n");
    const char *text =
        read_function("size: 1048576, saves: [rsi, xmm15], save_by: move", "--unwind");
    assert_contains(text, "0x1E: SAVE_XMM128_FAR reg=XMM15, offset=0x100000\n"
                          "0x15: SAVE_NONVOL_FAR reg=RSI, offset=0x100010\n"
                          "0x0D: ALLOC_LARGE size=1048600\n");
}

static void a_shrink_wrapped_save_is_in_an_entry_chained_to_the_prolog(void **state)
{
    const char *text = read_function("saves: [rdi], save_by: chain", "--unwind");
    assert_contains(text, "ChainInfo (0x4)\n]\nPrologSize: 4\nFrameRegister: -\nFrameOffset: -\n"
                          "UnwindCodeCount: 2\nUnwindCodes [\n"
                          "0x04: SAVE_NONVOL reg=RDI, offset=0x0\n]\n"
                          "Chained {\nStartAddress: main (");
}

static void a_machine_frame_says_whether_it_has_an_error_code(void **state)
{
    assert_contains(read_function("machine_frame: true", "--unwind"),
                    "0x00: PUSH_MACHFRAME errcode=no\n");
    assert_contains(read_function("machine_frame: error_code", "--unwind"),
                    "0x00: PUSH_MACHFRAME errcode=yes\n");
}

static void a_dialect_may_give_small_values_the_longer_codes(void **state)
{
    static const char keys[] = "saves: [rsi, xmm15], save_by: move, win64_dialect: ";
    assert_contains(read_function(formatted("%slarge_codes", keys), "--unwind"),
                    "UnwindCodeCount: 6\nUnwindCodes [\n"
                    "0x0F: SAVE_XMM128 reg=XMM15, offset=0x0\n"
                    "0x09: SAVE_NONVOL reg=RSI, offset=0x10\n"
                    "0x04: ALLOC_LARGE size=24\n]");
    assert_contains(read_function(formatted("%sfar_codes", keys), "--unwind"),
                    "UnwindCodeCount: 9\nUnwindCodes [\n"
                    "0x0F: SAVE_XMM128_FAR reg=XMM15, offset=0x0\n"
                    "0x09: SAVE_NONVOL_FAR reg=RSI, offset=0x10\n"
                    "0x04: ALLOC_LARGE size=24\n]");
}

static void each_prolog_of_a_dialect_has_its_codes(void **state)
{
    static const char *const cases[][2] = {
        {"saves: [rbx], size: 16, win64_dialect: long_prolog",
         "0xFF: ALLOC_SMALL size=16\n0xFB: PUSH_NONVOL reg=RBX\n]"},
        {"saves: [rbx], win64_dialect: [rex_push, pushed_flags]",
         "0x03: PUSH_NONVOL reg=RBX\n0x01: ALLOC_SMALL size=8\n]"},
        {"size: 8, win64_dialect: push_rax", "[\n0x01: ALLOC_SMALL size=8\n]"},
        {"saves: [rbx, rsi], calls: leaf, win64_dialect: home_saves",
         "0x0E: SAVE_NONVOL reg=RSI, offset=0x38\n0x0E: SAVE_NONVOL reg=RBX, offset=0x30\n"
         "0x0E: ALLOC_SMALL size=40\n]"},
        {"frame_register: rbp, size: 32, win64_dialect: early_frame",
         "0x09: ALLOC_SMALL size=32\n0x05: SET_FPREG reg=RBP, offset=0x0\n"
         "0x01: PUSH_NONVOL reg=RBP\n]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(read_function(cases[i][0], "--unwind"), cases[i][1]);
}

static void a_handler_or_a_parent_follows_the_slot_that_makes_the_codes_even(void **state)
{
    const char *text = read_function("size: 8, win64_dialect: [filled_padding, exception_handler, "
                                     "termination_handler, chained_body]",
                                     "--unwind");
    assert_contains(text, "ExceptionHandler (0x1)\nTerminateHandler (0x2)\n");
    assert_contains(text, "[\n0x04: ALLOC_SMALL size=8\n]\nHandler: main (");
    assert_contains(text, "UnwindCodes [\n]\nChained {\nStartAddress: main (");
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void the_deepest_chain_has_32_links_with_or_without_shrink_wrapping(void **state)
{
    assert_int_equal(
        count_of(read_function("saves: 1, win64_dialect: deep_chain", "--unwind"), "Chained {"),
        32);
    // Two more entries end the shrink-wrapped saves.
    assert_int_equal(
        count_of(read_function("saves: 2, save_by: chain, win64_dialect: deep_chain", "--unwind"),
                 "Chained {"),
        34);
}

/** llvm-readobj does not know an indirect entry, and binutils does. */
static void objdump_finds_what_entries_share(void **state)
{
    const char *objdump = formatted("objdump -p %s", scratch_path("module.exe"));
    read_module_of(scratch_write("shared.yaml",
                                 "functions:\n"
                                 "  main: &alike {saves: 1, win64_dialect: shared_info}\n"
                                 "  same: *alike\n"
                                 "  other: {<<: *alike, saves: 2}\n"),
                   "--file-headers");
    assert_int_equal(count_of(run_shell("%s", objdump).out, "also used for function"), 1);
    read_function("saves: 1, win64_dialect: indirect_entry", "--file-headers");
    assert_contains(run_shell("%s", objdump).out, "shares information with pdata element");
}

static void a_leaf_has_a_symbol_but_no_entry(void **state)
{
    const char *text = read_function("size: 0", "--unwind");
    assert_contains(text, "StartAddress: _start (");
    assert_lacks(text, "StartAddress: main (");
    assert_contains(read_function("size: 0", "--symbols"), "Name: main\n");
}

/** llvm-readobj 14 does not know UWOP_EPILOG, and binutils does. */
static void objdump_finds_version_2_epilogs_where_their_pops_begin(void **state)
{
    const char *objdump = formatted("objdump -p %s", scratch_path("module.exe"));
    // push rbx; push r12; movabs; two of lea; then pop r12, pop rbx and ret, or a jump.
    read_function("unwind_version: 2, saves: [rbx, r12]", "--file-headers");
    assert_contains(run_shell("%s", objdump).out, "v2 epilog (length: 04) at pc+: 0x15 [pad]");
    read_function("unwind_version: 2, saves: [rbx, r12], tail_call: leaf", "--file-headers");
    assert_contains(run_shell("%s", objdump).out, "v2 epilog (length: 04) at pc+: 0x15\n");
    // The first follows 2 bytes of pushes, then movabs, cmp, je and mov. The second follows
    // its pop and short jump, then xor, movabs and lea.
    read_function("unwind_version: 2, saves: [r12], win64_dialect: [restart, early_epilog]",
                  "--file-headers");
    assert_contains(run_shell("%s", objdump).out, "v2 epilog (length: 03) at pc+: 0x2d 0x18 [pad]");
}

static void directives_give_the_codes_that_llvms_assembler_gives(void **state)
{
    static const char code[] =
        ".seh_proc main; .seh_pushframe @code; push %rbp; .seh_pushreg %rbp; push %r15; "
        ".seh_pushreg 15; nop; .seh_stackalloc 128; nop; .seh_stackalloc 17 * 8; nop; "
        ".seh_stackalloc 524280; nop; .seh_stackalloc 524288; nop; .seh_setframe %rbx, 240; nop; "
        ".seh_savereg %rsi, 524280; nop; .seh_savereg %rdi, 524288; nop; .seh_savexmm %xmm6, 32; "
        "nop; .seh_savexmm %xmm15, 1048576; .seh_endprologue; ret; .seh_endproc";
    const char *object = scratch_path("llvm.obj");
    struct outcome theirs = run_shell(
        "llvm-mc -triple x86_64-pc-windows-msvc -filetype obj %s -o %s && llvm-readobj --unwind %s "
        "| sed -n 's/^ *//; /^Version/,$p'",
        scratch_write("llvm.s", formatted("main: %s\n", code)), object, object);
    assert_contains(theirs.out, "SAVE_XMM128_FAR");
    assert_contains(
        read_module_of(scratch_write("asm.yaml", formatted("functions: {main: {asm: '%s'}}", code)),
                       "--unwind"),
        theirs.out);
}

static void every_scenario_makes_a_file_that_llvm_reads_without_a_warning(void **state)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/scenarios/win64/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (strstr(path, "mixed-stack") || strstr(path, "version-2") ||
            strstr(path, "each-read-fails") || strstr(path, "chains") ||
            strstr(path, "long-and-many") || strstr(path, "missing-entries"))
            continue;
        const char *text = read_module_of(
            path, "--file-headers --sections --symbols --coff-debug-directory --unwind");
        assert_contains(text, "Format: COFF-x86-64");
        assert_contains(text, "StartAddress: main (");
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushes_allocations_and_saves_are_listed_last_first),
        cmocka_unit_test(large_frames_get_the_longer_codes),
        cmocka_unit_test(a_shrink_wrapped_save_is_in_an_entry_chained_to_the_prolog),
        cmocka_unit_test(a_machine_frame_says_whether_it_has_an_error_code),
        cmocka_unit_test(a_dialect_may_give_small_values_the_longer_codes),
        cmocka_unit_test(each_prolog_of_a_dialect_has_its_codes),
        cmocka_unit_test(a_handler_or_a_parent_follows_the_slot_that_makes_the_codes_even),
        cmocka_unit_test(the_deepest_chain_has_32_links_with_or_without_shrink_wrapping),
        cmocka_unit_test(objdump_finds_what_entries_share),
        cmocka_unit_test(a_leaf_has_a_symbol_but_no_entry),
        cmocka_unit_test(objdump_finds_version_2_epilogs_where_their_pops_begin),
        cmocka_unit_test(directives_give_the_codes_that_llvms_assembler_gives),
        cmocka_unit_test(every_scenario_makes_a_file_that_llvm_reads_without_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
