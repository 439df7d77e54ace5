#include "emulated/ports/x86_64/x86_64.h"

#include "emulated/image/pe.h"
#include "support/alloc.h"

#include <elf.h>

// clang-format off
#define XMM(number) VECTOR_REGISTER(xmm##number)
#define REGISTERS                                                                       \
    SCALAR(rax), SCALAR(rdx), SCALAR(rcx), SCALAR(rbx), SCALAR(rsi), SCALAR(rdi),       \
    SCALAR(rbp), SCALAR(rsp), SCALAR(r8), SCALAR(r9), SCALAR(r10), SCALAR(r11),         \
    SCALAR(r12), SCALAR(r13), SCALAR(r14), SCALAR(r15), SCALAR(rip),                    \
    XMM(0), XMM(1), XMM(2), XMM(3), XMM(4), XMM(5), XMM(6), XMM(7),                     \
    XMM(8), XMM(9), XMM(10), XMM(11), XMM(12), XMM(13), XMM(14), XMM(15)
#define TEN_FROM(first) \
    (first), (first) + 1, (first) + 2, (first) + 3, (first) + 4, \
    (first) + 5, (first) + 6, (first) + 7, (first) + 8, (first) + 9

static const struct arch_register registers[REGISTER_LIMIT] = {REGISTERS};
static const struct arch_register win64_registers[REGISTER_LIMIT] = {
    REGISTERS,
    [X86_64_XMM6_HIGH] = {.name = "xmm6.high"}, {.name = "xmm7.high"}, {.name = "xmm8.high"},
    {.name = "xmm9.high"}, {.name = "xmm10.high"}, {.name = "xmm11.high"}, {.name = "xmm12.high"},
    {.name = "xmm13.high"}, {.name = "xmm14.high"}, {.name = "xmm15.high"},
};

/** System V preserves only those before rsi. */
static const uint32_t callee_saved[] = {
    X86_64_RBX, X86_64_RBP, X86_64_R12, X86_64_R13, X86_64_R14, X86_64_R15,
    [WIN64_SAVED_RSI] = X86_64_RSI, X86_64_RDI,
    [WIN64_SAVED_XMM6] = TEN_FROM(X86_64_XMM6), TEN_FROM(X86_64_XMM6_HIGH),
};

/** What holds under both conventions. Windows has no red zone, but ELF code may run beside it. */
#define COMMON_FACTS                                                    \
    .name = "x86_64",                                                   \
    .aliases = (const char *const[]){"amd64", "x86-64", "x64", NULL},   \
    .elf_machine = EM_X86_64,                                           \
    .pe_machine = PE_MACHINE_AMD64,                                     \
    .word_size = 8,                                                     \
    .page_size = 4096,                                                  \
    .sp_register = X86_64_RSP,                                          \
    .fp_register = X86_64_RBP,                                          \
    .link_register = NO_REGISTER,                                       \
    .thread_register = NO_REGISTER,                                     \
    .red_zone = 128,                                                    \
    .callee_saved = callee_saved,                                       \
    .decoder = &x86_64_decoder,                                         \
    .port = &x86_64_port,                                               \
    .linux_abi = &x86_64_linux, \
    .vdso = &x86_64_vdso,                                         \
    .signals = &x86_64_signals
// clang-format on

static const struct arch win64 = {
    COMMON_FACTS,
    .registers = win64_registers,
    .callee_saved_count = COUNT_OF(callee_saved),
    .wide_count = WIN64_VECTOR_COUNT,
    .convention = {.home_area = 32, .wider_arch = &win64},
    .frames = &x86_64_win64_frames,
};

const struct arch arch_x86_64 = {
    COMMON_FACTS,
    .registers = registers,
    .callee_saved_count = WIN64_SAVED_RSI,
    .convention.unpreserved = (1U << COUNT_OF(callee_saved)) - (1U << WIN64_SAVED_RSI),
    .frames = &x86_64_frames,
    .win64 = &win64,
    .core_notes = &x86_64_core_notes,
    .samples = &x86_64_samples,
    .linking = &x86_64_linking,
};
