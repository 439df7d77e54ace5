/* Adapter for lldb. It decides which registers a callee saves by their names. */
#include "packets.h"
#include "remote/debugger.h"

enum {
    /** DWARF has none. lldb-server makes this one up, and without it lldb takes f0's. */
    RISCV64_PC = 11451
};

static const struct register_run x86_64_runs[] = {
    {1, 8, FROM_REGISTER, .number = 0, .name = "rax", .feature = "i386.core"},
    {1, 8, FROM_REGISTER, .number = 1, .name = "rdx"},
    {1, 8, FROM_REGISTER, .number = 2, .name = "rcx"},
    {1, 8, FROM_REGISTER, .number = 3, .name = "rbx"},
    {1, 8, FROM_REGISTER, .number = 4, .name = "rsi"},
    {1, 8, FROM_REGISTER, .number = 5, .name = "rdi"},
    {1, 8, FROM_REGISTER, .number = 6, .name = "rbp"},
    {1, 8, FROM_REGISTER, .number = 7, .name = "rsp"},
    {8, 8, FROM_REGISTER, .number = 8, .name = "r", .first_index = 8},
    {1, 8, FROM_PC, .number = 16, .name = "rip"},
    {1, 4, FROM_NOWHERE, .name = "eflags"},
    {16, 16, FROM_REGISTER, .number = 17, .name = "xmm", .type = "vec128"},
    {0},
};

static const struct register_run aarch64_runs[] = {
    {29, 8, FROM_REGISTER, .number = 0, .name = "x", .feature = "aarch64.core"},
    {1, 8, FROM_REGISTER, .number = 29, .name = "fp"},
    {1, 8, FROM_REGISTER, .number = 30, .name = "lr"},
    {1, 8, FROM_REGISTER, .number = 31, .name = "sp"},
    {1, 8, FROM_PC, .number = 32, .name = "pc"},
    {1, 4, FROM_NOWHERE, .name = "cpsr"},
    {32, 16, FROM_REGISTER, .number = 64, .name = "v", .type = "vec128"},
    {1, 8, FROM_REGISTER, .number = AARCH64_VG, .name = "vg"},
    {1, 8, FROM_EXTRA, .extra = "signing_mask", .name = "data_mask"},
    {1, 8, FROM_EXTRA, .extra = "signing_mask", .name = "code_mask"},
    {0},
};

static const struct register_run riscv64_runs[] = {
    {1, 8, FROM_REGISTER, .number = 0, .name = "zero", .feature = "riscv.cpu"},
    {1, 8, FROM_REGISTER, .number = 1, .name = "ra"},
    {1, 8, FROM_REGISTER, .number = 2, .name = "sp"},
    {5, 8, FROM_REGISTER, .number = 3, .name = "x", .first_index = 3},
    {1, 8, FROM_REGISTER, .number = 8, .name = "fp"},
    {23, 8, FROM_REGISTER, .number = 9, .name = "x", .first_index = 9},
    {1, 8, FROM_PC, .number = RISCV64_PC, .name = "pc"},
    {32, 8, FROM_REGISTER, .number = 32, .name = "f"},
    {0},
};

static const struct register_run arm_runs[] = {
    {11, 4, FROM_REGISTER, .number = 0, .name = "r", .feature = "arm.core"},
    {1, 4, FROM_REGISTER, .number = 11, .name = "r11", .generic = "fp"},
    {1, 4, FROM_REGISTER, .number = 12, .name = "r12"},
    {1, 4, FROM_REGISTER, .number = 13, .name = "sp", .generic = "sp"},
    {1, 4, FROM_REGISTER, .number = 14, .name = "lr", .generic = "ra"},
    {1, 4, FROM_PC, .number = 15, .name = "pc", .generic = "pc"},
    {1, 4, FROM_MODE, .name = "cpsr", .generic = "flags"},
    {32, 8, FROM_REGISTER, .number = ARM_D0, .name = "d"},
    {0},
};

static const struct register_layout layouts[] = {
    {"x86_64", "i386:x86-64", x86_64_runs, true},
    {"aarch64", "aarch64", aarch64_runs, true},
    {"riscv64", "riscv64", riscv64_runs, true},
    {"arm", "arm", arm_runs, true},
    {0},
};

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct debugger lldb = {
        .dialect = {.layouts = layouts, .answer = lldb_answer},
        .advice = "install lldb, or name an lldb that has Python with lldb:PATH",
    };
    char start[PATH_MAX];
    char script[PATH_MAX];
    const char *argv[] = {"/bin/sh", debugger_script(start, "lldb_start.sh"),
                          options[0] ? options : "lldb", debugger_script(script, "lldb_walker.py"),
                          NULL};
    return debugger_describe(&lldb, argv);
}
