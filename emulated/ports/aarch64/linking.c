/* Dynamic relocations and the calling convention, from AAELF64 and AAPCS64. */
#include "emulated/ports/aarch64/aarch64.h"

#include "emulated/arch/linking.h"
#include "support/alloc.h"

#include <elf.h>

static const struct dynamic_relocation relocations[] = {
    {R_AARCH64_GLOB_DAT, DYNAMIC_SYMBOL, false},
    {R_AARCH64_JUMP_SLOT, DYNAMIC_SYMBOL, false},
    {R_AARCH64_RELATIVE, DYNAMIC_RELATIVE, false},
    {R_AARCH64_IRELATIVE, DYNAMIC_RESOLVED, false},
    {R_AARCH64_TLS_TPREL, DYNAMIC_THREAD_OFFSET, false},
    {R_AARCH64_TLS_DTPMOD, DYNAMIC_TLS_MODULE, false},
    {R_AARCH64_TLS_DTPREL, DYNAMIC_TLS_OFFSET, false},
    {R_AARCH64_TLSDESC, DYNAMIC_TLS_DESCRIPTOR, false},
    {0},
};

static void add_call_stub(struct bytes *code)
{
    static const uint32_t words[] = {
        0xd2a00010 | CALL_TABLE_ADDRESS >> 16 << 5, // mov x16, #CALL_TABLE_ADDRESS
        0xa9408600,                                 // ldp x0, x1, [x16, #8]
        0xa9418e02,                                 // ldp x2, x3, [x16, #24]
        0xa9429604,                                 // ldp x4, x5, [x16, #40]
        0xa9439e06,                                 // ldp x6, x7, [x16, #56]
        0xf9400210,                                 // ldr x16, [x16]
        0xd61f0200,                                 // br x16
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        bytes_add_word(code, 4, words[i]);
}

const struct arch_linking aarch64_linking = {
    .relocations = relocations,
    .arguments = {0, 1, 2, 3, 4, 5, 6, 7},
    .argument_count = 8,
    .result_register = AARCH64_X0,
    .thread_header_size = 16,
    .add_call_stub = add_call_stub,
};
