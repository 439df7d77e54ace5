#include "emulated/arch/x86_64/x86_64.h"

#include "support/alloc.h"

#include <elf.h>
#include <unicorn/unicorn.h>

static const struct arch_register registers[REGISTER_LIMIT] = {
    {"rax", UC_X86_REG_RAX, false},    {"rdx", UC_X86_REG_RDX, false},
    {"rcx", UC_X86_REG_RCX, false},    {"rbx", UC_X86_REG_RBX, false},
    {"rsi", UC_X86_REG_RSI, false},    {"rdi", UC_X86_REG_RDI, false},
    {"rbp", UC_X86_REG_RBP, false},    {"rsp", UC_X86_REG_RSP, false},
    {"r8", UC_X86_REG_R8, false},      {"r9", UC_X86_REG_R9, false},
    {"r10", UC_X86_REG_R10, false},    {"r11", UC_X86_REG_R11, false},
    {"r12", UC_X86_REG_R12, false},    {"r13", UC_X86_REG_R13, false},
    {"r14", UC_X86_REG_R14, false},    {"r15", UC_X86_REG_R15, false},
    {"rip", UC_X86_REG_RIP, false},    {"xmm0", UC_X86_REG_XMM0, true},
    {"xmm1", UC_X86_REG_XMM1, true},   {"xmm2", UC_X86_REG_XMM2, true},
    {"xmm3", UC_X86_REG_XMM3, true},   {"xmm4", UC_X86_REG_XMM4, true},
    {"xmm5", UC_X86_REG_XMM5, true},   {"xmm6", UC_X86_REG_XMM6, true},
    {"xmm7", UC_X86_REG_XMM7, true},   {"xmm8", UC_X86_REG_XMM8, true},
    {"xmm9", UC_X86_REG_XMM9, true},   {"xmm10", UC_X86_REG_XMM10, true},
    {"xmm11", UC_X86_REG_XMM11, true}, {"xmm12", UC_X86_REG_XMM12, true},
    {"xmm13", UC_X86_REG_XMM13, true}, {"xmm14", UC_X86_REG_XMM14, true},
    {"xmm15", UC_X86_REG_XMM15, true},
};

static const uint32_t callee_saved[] = {X86_64_RBX, X86_64_RBP, X86_64_R12,
                                        X86_64_R13, X86_64_R14, X86_64_R15};

const struct arch arch_x86_64 = {
    .name = "x86_64",
    .aliases = (const char *const[]){"amd64", "x86-64", "x64", NULL},
    .elf_machine = EM_X86_64,
    .page_size = 4096,
    .sp_register = X86_64_RSP,
    .fp_register = X86_64_RBP,
    .link_register = NO_REGISTER,
    .thread_register = NO_REGISTER,
    .red_zone = 128,
    .registers = registers,
    .callee_saved = callee_saved,
    .callee_saved_count = COUNT_OF(callee_saved),
    .cpu = &x86_64_cpu,
    .signals = &x86_64_signals,
    .frames = &x86_64_frames,
};
