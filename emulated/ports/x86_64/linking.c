/* Dynamic relocations and the calling convention, from the System V psABI. */
#include "emulated/ports/x86_64/x86_64.h"

#include "emulated/arch/linking.h"
#include "support/endian.h"

#include <elf.h>

static const struct dynamic_relocation relocations[] = {
    {R_X86_64_GLOB_DAT, DYNAMIC_SYMBOL, false},
    {R_X86_64_JUMP_SLOT, DYNAMIC_SYMBOL, false},
    {R_X86_64_RELATIVE, DYNAMIC_RELATIVE, false},
    {R_X86_64_IRELATIVE, DYNAMIC_RESOLVED, false},
    {R_X86_64_TPOFF64, DYNAMIC_THREAD_OFFSET, false},
    {R_X86_64_DTPMOD64, DYNAMIC_TLS_MODULE, false},
    {R_X86_64_DTPOFF64, DYNAMIC_TLS_OFFSET, false},
    {R_X86_64_TLSDESC, DYNAMIC_TLS_DESCRIPTOR, false},
    {0},
};

static void add_call_stub(struct bytes *code)
{
    static const uint8_t load_eax = 0xb8;
    static const uint8_t rest[] = {
        0x48, 0x8b, 0x78, 0x08, // mov 8(%rax), %rdi
        0x48, 0x8b, 0x70, 0x10, // mov 16(%rax), %rsi
        0x48, 0x8b, 0x50, 0x18, // mov 24(%rax), %rdx
        0x48, 0x8b, 0x48, 0x20, // mov 32(%rax), %rcx
        0x4c, 0x8b, 0x40, 0x28, // mov 40(%rax), %r8
        0x4c, 0x8b, 0x48, 0x30, // mov 48(%rax), %r9
        0xff, 0x20,             // jmp *(%rax)
    };
    _Static_assert((CALL_TABLE_ADDRESS & 0xff) == 0, "%al tells a variadic callee of no vectors");
    bytes_add_word(code, 1, load_eax);
    bytes_add_word(code, 4, CALL_TABLE_ADDRESS);
    bytes_add(code, rest, sizeof rest);
}

static uint64_t direct_target(const uint8_t *code, size_t size, uint64_t pc)
{
    enum {
        ADDR32 = 0x67,
        JCC_SHORT = 0x70,
        CALL = 0xe8,
        JMP = 0xe9,
        JMP_SHORT = 0xeb,
        ESCAPE = 0x0f,
        JCC = 0x80,
    };
    if (size == 2 && (code[0] == JMP_SHORT || (code[0] & 0xf0) == JCC_SHORT))
        return pc + size + (uint64_t)(int8_t)code[1];
    // The linker pads with that prefix where it makes a call through the GOT direct.
    bool is_near = size == 5 ? code[0] == CALL || code[0] == JMP
                             : size == 6 && ((code[0] == ADDR32 && code[1] == CALL) ||
                                             (code[0] == ESCAPE && (code[1] & 0xf0) == JCC));
    return is_near ? pc + size + (uint64_t)(int32_t)load_word(code + size - 4, 4, false) : 0;
}

/** `jmp *slot(%rip)`, perhaps after `endbr64` and with a `bnd` prefix. */
static uint64_t plt_slot(const uint8_t *code, size_t size, uint64_t pc)
{
    enum {
        BND = 0xf2,
        JMP_THROUGH_RIP = 0x25ff,
        JUMP_SIZE = 6,
    };
    static const uint32_t endbr64 = 0xfa1e0ff3;
    size_t at = load_word(code, sizeof endbr64, false) == endbr64 ? sizeof endbr64 : 0;
    at += code[at] == BND;
    if (at + JUMP_SIZE > size || load_word(code + at, 2, false) != JMP_THROUGH_RIP)
        return 0;
    return pc + at + JUMP_SIZE + (uint64_t)(int32_t)load_word(code + at + 2, 4, false);
}

const struct arch_linking x86_64_linking = {
    .relocations = relocations,
    .arguments = {X86_64_RDI, X86_64_RSI, X86_64_RDX, X86_64_RCX, X86_64_R8, X86_64_R9},
    .argument_count = 6,
    .result_register = X86_64_RAX,
    .has_variables_below = true,
    .add_call_stub = add_call_stub,
    .direct_target = direct_target,
    .plt_slot = plt_slot,
};
