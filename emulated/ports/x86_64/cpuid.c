/*
 * A C library chooses its routines by these answers, and Unicorn's differ between its versions.
 * Ours describe an AMD CPU with what all of them can run.
 */
#include "emulated/ports/x86_64/cpuid.h"

#include "emulated/ports/x86_64/x86_64.h"

/** "AuthenticAMD" */
#define VENDOR 0x68747541, 0x444d4163, 0x69746e65

enum {
    FAMILY_AND_MODEL = 0x663,
    STRUCTURED_FEATURES = 7,
};

struct leaf {
    uint32_t number;
    uint32_t eax, ebx, ecx, edx;
};

/** Any other is all zeros. */
static const struct leaf leaves[] = {
    {0, 0xd, VENDOR},
    // SSE3, PCLMULQDQ, SSSE3, CX16, SSE4.1, SSE4.2, MOVBE, POPCNT, AES
    {1, FAMILY_AND_MODEL, 0x800, 0x02d82203, X86_64_BASIC_FEATURES},
    // BMI1, BMI2, ADX, SMAP
    {STRUCTURED_FEATURES, 0, 0x180108, 0, 0},
    {0x80000000, 0x8000000a, VENDOR},
    // LAHF, CR8, ABM, SKINIT; SYSCALL, NX, RDTSCP, long mode
    {0x80000001, FAMILY_AND_MODEL, 0, 0x1031, 0x28100800},
    // Caches: 64 KiB each for data and code, and 512 KiB at the second level
    {0x80000005, 0x01ff01ff, 0x01ff01ff, 0x40020140, 0x40020140},
    {0x80000006, 0, 0x42004200, 0x02008140, 0},
    // Addresses: 48 virtual bits, 40 physical
    {0x80000008, 0x3028, 0, 0, 0},
};

void x86_64_answer_cpuid(struct engine *engine)
{
    uint32_t number = (uint32_t)engine_register(engine, X86_64_RAX);
    uint32_t subleaf = (uint32_t)engine_register(engine, X86_64_RCX);
    struct leaf answer = {0};
    for (size_t i = 0; i < COUNT_OF(leaves); i++)
        if (leaves[i].number == number && (number != STRUCTURED_FEATURES || subleaf == 0))
            answer = leaves[i];
    engine_set_register(engine, X86_64_RAX, answer.eax);
    engine_set_register(engine, X86_64_RBX, answer.ebx);
    engine_set_register(engine, X86_64_RCX, answer.ecx);
    engine_set_register(engine, X86_64_RDX, answer.edx);
}
