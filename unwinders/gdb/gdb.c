/* Adapter for gdb. */
#include "remote/debugger.h"

static const struct register_run x86_64_runs[] = {
    {1, 8, FROM_REGISTER, .number = 0, .name = "rax"},
    {1, 8, FROM_REGISTER, .number = 3, .name = "rbx"},
    {1, 8, FROM_REGISTER, .number = 2, .name = "rcx"},
    {1, 8, FROM_REGISTER, .number = 1, .name = "rdx"},
    {12, 8, FROM_REGISTER, .number = 4, .name = "rsi to r15"},
    {1, 8, FROM_PC, .name = "rip"},
    {7, 4, FROM_NOWHERE, .name = "eflags and the segments"},
    {8, 10, FROM_NOWHERE, .name = "st"},
    {8, 4, FROM_NOWHERE, .name = "fctrl to fop"},
    {16, 16, FROM_REGISTER, .number = 17, .name = "xmm"},
    {0},
};

// gdb knows VG only as a part of SVE, and strips signatures only if it is given the masks.
static const struct register_run aarch64_runs[] = {
    {31, 8, FROM_REGISTER, .number = 0, .name = "x", .feature = "aarch64.core"},
    {1, 8, FROM_REGISTER, .number = 31, .name = "sp", .type = "data_ptr"},
    {1, 8, FROM_PC, .name = "pc", .type = "code_ptr"},
    {1, 4, FROM_NOWHERE, .name = "cpsr"},
    {32, 8, FROM_REGISTER, .number = 64, .name = "z", .type = "words", .feature = "aarch64.sve",
     .is_scalable = true},
    {1, 4, FROM_NOWHERE, .name = "fpsr"},
    {1, 4, FROM_NOWHERE, .name = "fpcr"},
    {16, 1, FROM_NOWHERE, .name = "p", .type = "bytes", .is_scalable = true},
    {1, 1, FROM_NOWHERE, .name = "ffr", .type = "bytes", .is_scalable = true},
    {1, 8, FROM_REGISTER, .number = AARCH64_VG, .name = "vg"},
    {1, 8, FROM_EXTRA, .extra = "signing_mask", .name = "pauth_dmask", .feature = "aarch64.pauth"},
    {1, 8, FROM_EXTRA, .extra = "signing_mask", .name = "pauth_cmask"},
    {0},
};

static const struct register_run sparcv9_runs[] = {
    {32, 8, FROM_REGISTER, .number = 0, .name = "g0 to i7"},
    {32, 8, FROM_NOWHERE, .name = "f0 to f62"},
    {1, 8, FROM_PC, .name = "pc"},
    {1, 8, FROM_EXTRA, .extra = "npc", .name = "npc"},
    {4, 8, FROM_NOWHERE, .name = "state, fsr, fprs and y"},
    {0},
};

// As integers, the floating-point registers come back bit for bit.
static const struct register_run riscv64_runs[] = {
    {32, 8, FROM_REGISTER, .number = 0, .name = "x", .feature = "riscv.cpu"},
    {1, 8, FROM_PC, .name = "pc", .type = "code_ptr"},
    {32, 8, FROM_REGISTER, .number = 32, .name = "f", .feature = "riscv.fpu"},
    {1, 4, FROM_NOWHERE, .name = "fcsr"},
    {0},
};

static const struct register_run arm_runs[] = {
    {13, 4, FROM_REGISTER, .number = 0, .name = "r", .feature = "arm.core"},
    {1, 4, FROM_REGISTER, .number = 13, .name = "sp", .type = "data_ptr"},
    {1, 4, FROM_REGISTER, .number = 14, .name = "lr"},
    {1, 4, FROM_PC, .name = "pc", .type = "code_ptr"},
    {1, 4, FROM_MODE, .name = "cpsr"},
    {32, 8, FROM_REGISTER, .number = ARM_D0, .name = "d", .feature = "arm.vfp"},
    {1, 4, FROM_NOWHERE, .name = "fpscr"},
    {0},
};

static const struct register_layout layouts[] = {
    {"x86_64", "i386:x86-64", x86_64_runs, false},
    {"aarch64", "aarch64", aarch64_runs, true},
    {"sparcv9", "sparc:v9", sparcv9_runs, false},
    {"riscv64", "riscv:rv64", riscv64_runs, true},
    {"arm", "arm", arm_runs, true},
    {0},
};

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct debugger gdb = {
        .dialect = {.layouts = layouts},
        .advice = "install gdb-multiarch, or name a gdb that has Python with gdb:PATH",
    };
    char script[PATH_MAX];
    const char *argv[] = {options[0] ? options : "gdb-multiarch",   "-nx", "-batch", "-x",
                          debugger_script(script, "gdb_walker.py"), NULL};
    return debugger_describe(&gdb, argv);
}
