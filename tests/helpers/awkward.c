#include "helpers/awkward.h"

#include "helpers/test.h"

const char *awkward_folder(void)
{
    const char *folder = scratch_path("awkward");
    assert_status(run_shell("mkdir -p %s", folder), 0);
    const char *source =
        scratch_write("awkward.s", ".globl _start\n_start:\n"
                                   ".cfi_startproc\n.cfi_undefined rip\n"
                                   "call f\nmov $60, %eax\nxor %edi, %edi\nsyscall\n"
                                   ".cfi_endproc\n"
                                   ".type f, @function\nf: nop\nret\n.size f, 2\n");
    assert_status(run_shell("cd %s && cc -static -nostdlib %s -o program && "
                            "objcopy --redefine-sym 'f=%s' program",
                            folder, source, AWKWARD_FUNCTION),
                  0);
    scratch_write("awkward/1\x01\x1b\xef\xbf\xbf.yaml", "functions: {main: {}}\n");
    scratch_write("awkward/2\xff.yaml", "known: {in: main, why: \"</system-out>\\e\\r & co\"}\n"
                                        "functions: {main: {unwind_info: none}}\n");
    scratch_write("awkward/3 # SKIP.yaml", "known: {in: main}\nfunctions: {main: {}}\n");
    scratch_write("awkward/" AWKWARD_FILE, "program: program\n");
    scratch_write("awkward/5.yaml", "\"<key>\\nok 7\": 1\n");
    scratch_write("awkward/6.yaml", "arch: aarch64\nfunctions: {main: {}}\n");
    return folder;
}
