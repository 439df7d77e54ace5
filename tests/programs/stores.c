/* Changes a buffer with each unusual kind of store, and after each says what it reads there. */
#include "stores.h"

static _Alignas(PAGE) unsigned char pages[2 * PAGE] = {1};
/** It straddles two pages. */
static unsigned char *const buffer = pages + PAGE - BUFFER_SIZE / 2;

__attribute__((noinline)) void checkpoint(const void *bytes, unsigned long digest)
{
    __asm__ volatile("" : : "r"(bytes), "r"(digest) : "memory");
}

#define STORE(code, offset, ...)                                                                   \
    do {                                                                                           \
        __asm__ volatile(code : : "r"(buffer + (offset)), "r"(value) : "memory", __VA_ARGS__);     \
        checkpoint(buffer, (unsigned long)digest_of(buffer));                                      \
        value = value * DIGEST_FACTOR + 1;                                                         \
    } while (0)

static void store_in_every_way(uint64_t value)
{
    const int middle = BUFFER_SIZE / 2;
#if defined(__x86_64__)
    STORE("mov %0, %%rdi; mov %1, %%rax; mov $1021, %%ecx; rep stosb", 1, "rax", "rcx", "rdi");
    STORE("mov %1, (%0)", middle - 3, "cc");
    STORE("movq %1, %%xmm0; pshufd $0x14, %%xmm0, %%xmm0; movups %%xmm0, (%0)", middle - 7, "xmm0");
    STORE("lea -9(%0), %%rsi; lea 70(%0), %%rdi; mov $5, %%ecx; std; rep movsq; cld", middle, "rcx",
          "rsi", "rdi");
    STORE("mov %0, %%rdi; movq %1, %%xmm0; maskmovdqu %%xmm0, %%xmm0", 9, "rdi", "xmm0");
    STORE("lock xor %1, (%0)", 64, "cc");
    STORE("fldpi; fstpt (%0)", 101, "cc");
    STORE("fxsave (%0)", middle - 64, "cc");
#elif defined(__aarch64__)
    STORE("dup v0.2d, %1; stp q0, q0, [%0]", middle - 7, "v0");
    STORE("dup v0.2d, %1; st4 {v0.16b-v3.16b}, [%0]", middle + 1, "v0");
    STORE("dc zva, %0", middle + 5, "cc");
    STORE("str %1, [%0]", middle - 3, "cc");
    STORE("stp %1, %1, [%0]", 3, "cc");
    STORE("1: ldxr x9, [%0]; stxr w9, %1, [%0]; cbnz w9, 1b", 64, "x9");
    STORE("1: ldxp x9, x10, [%0]; stxp w9, %1, %1, [%0]; cbnz w9, 1b", 96, "x9", "x10");
    STORE("sturh %w1, [%0]", middle - 1, "cc");
#elif defined(__riscv)
    STORE("sd %1, 0(%0)", middle - 3, "t1");
    STORE("sh %1, 0(%0)", middle - 1, "t1");
    STORE("mv a4, %0; mv a5, %1; c.sw a5, 4(a4)", 8, "a4", "a5");
    STORE("fmv.d.x ft0, %1; fsd ft0, 0(%0)", middle - 5, "ft0");
    STORE("amoswap.d zero, %1, (%0)", 32, "t1");
    STORE("amoadd.w.aqrl t1, %1, (%0)", middle, "t1");
    STORE("amomaxu.d t1, %1, (%0)", 96, "t1");
    STORE("1: lr.d t1, (%0); sc.d t1, %1, (%0); bnez t1, 1b", 64, "t1");
#elif defined(__arm__)
    STORE("str %Q1, [%0]", middle - 3, "cc");
    STORE("strh %Q1, [%0]", middle - 1, "cc");
    STORE("strd %Q1, %R1, [%0]", middle - 4, "cc");
    STORE("mov r0, %Q1; mov r1, %R1; mov r2, %Q1; stm %0, {r0-r2}", 12, "r0", "r1", "r2");
    STORE("vmov d0, %Q1, %R1; vmov.f64 d1, d0; vstm %0, {d0, d1}", middle - 12, "d0", "d1");
    STORE("vmov d0, %Q1, %R1; .fpu neon; vst1.8 {d0}, [%0]", 5, "d0");
    STORE("cmp %0, %0; ite ne; strne %R1, [%0]; streq %Q1, [%0]", 40, "cc");
    STORE("1: ldrexd r0, r1, [%0]; strexd r0, %Q1, %R1, [%0]; cmp r0, #0; bne 1b", 64, "r0", "r1",
          "cc");
#else
    STORE("stx %1, [%0]", middle, "cc");
    STORE("st %1, [%0]", middle - 4, "cc");
    STORE("sth %1, [%0]", 2, "cc");
    STORE("stb %1, [%0]", 7, "cc");
    STORE("mov %1, %%o2; not %1, %%o3; std %%o2, [%0]", 16, "o2", "o3");
    STORE("ldx [%0], %%o2; mov %1, %%o3; casx [%0], %%o2, %%o3", 64, "o2", "o3");
    STORE("mov %1, %%o2; swap [%0], %%o2", 96, "o2");
    STORE("ldstub [%0], %%o2", middle + 1, "o2");
#endif
}

int main(void)
{
    for (uint64_t round = 1; round <= ROUNDS; round++)
        store_in_every_way(round * DIGEST_FACTOR);
    return 0;
}
