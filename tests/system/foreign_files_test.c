/* A file of a kind that truestack does not run is refused by name. LLVM's tools make them. */
#include "helpers/test.h"

static const char *object_for(const char *target)
{
    const char *object = scratch_path(formatted("%s.o", target));
    assert_status(run_shell("llvm-mc -triple %s -filetype obj %s -o %s", target,
                            scratch_write("empty.s", ".text\n.globl start\nstart: nop\n"), object),
                  0);
    return object;
}

static const char *minidump(void)
{
    const char *path = scratch_path("crash.dmp");
    const char *yaml = "--- !minidump\nStreams:\n"
                       "  - {Type: SystemInfo, Processor Arch: AMD64, Platform ID: Linux}\n";
    assert_status(run_shell("yaml2obj %s -o %s", scratch_write("dump.txt", yaml), path), 0);
    return path;
}

static void assert_refused(const char *command, const char *path, const char *name)
{
    struct outcome outcome = run_shell(TRUESTACK " %s%s", command, path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, path);
    assert_contains(outcome.err, name);
}

static void other_containers_are_named_wherever_a_file_is_taken(void **state)
{
    const char *const files[][2] = {
        {object_for("arm64-apple-macos11"), "it is a Mach-O file"},
        {object_for("i386-apple-macos10.13"), "it is a 32-bit Mach-O file"},
        {object_for("x86_64-windows-msvc"), "it is a COFF object"},
        {minidump(), "it is a minidump"},
    };
    const char *out = scratch_path("out");
    const char *const commands[] = {
        "run ",
        "run --call start ",
        "show ",
        formatted("export --out %s ", out),
        formatted("import --exe /bin/true --out %s ", out),
        "run /bin/true -u guest:",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (size_t j = 0; j < COUNT_OF(commands); j++)
            assert_refused(commands[j], files[i][0], files[i][1]);
}

static void other_machines_are_named(void **state)
{
    static const char *const machines[][2] = {
        {"powerpc64le-linux-gnu", "64-bit little-endian PowerPC"},
        {"mips-linux-gnu", "32-bit big-endian MIPS"},
        {"i386-linux-gnu", "32-bit little-endian i386"},
        {"x86_64-linux-gnux32", "32-bit little-endian x86_64"},
        {"riscv32-linux-gnu", "32-bit little-endian RISC-V"},
        {"aarch64_be-linux-gnu", "64-bit big-endian AArch64"},
        {"armeb-linux-gnueabi", "32-bit big-endian ARM"},
    };
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        assert_refused("run --call start ", object_for(machines[i][0]), machines[i][1]);
}

static void programs_for_other_systems_are_named(void **state)
{
    const char *program = scratch_path("program");
    assert_status(run_shell("ld.lld -m elf_x86_64_fbsd -e start %s -o %s",
                            object_for("x86_64-freebsd"), program),
                  0);
    assert_refused("run ", program, "a program for FreeBSD");
    assert_status(run_shell("lld-link /entry:start /subsystem:console %s /out:%s",
                            object_for("aarch64-windows-msvc"), program),
                  0);
    assert_refused("run ", program, "a PE file for an unsupported architecture (ARM64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_containers_are_named_wherever_a_file_is_taken),
        cmocka_unit_test(other_machines_are_named),
        cmocka_unit_test(programs_for_other_systems_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
