/* Exits with 0 if each trap raises what it does under Linux, as often as it is run. */
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d", __LINE__), exit(1)))

enum {
    ANY_CODE = -99
};

static sigjmp_buf back;
static siginfo_t seen;
static _Alignas(16) char bytes[32];

static void leave(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    seen = *info;
    siglongjmp(back, 1);
}

/** `code` is assembly, in which %0 is a misaligned pointer and %1 is zero. `here` is its place. */
#define CHECK_TRAP(code, number, wanted_code, address)                                             \
    for (volatile int round = 0; round < 3; round++) {                                             \
        extern char JOIN(place, __LINE__)[] __attribute__((visibility("hidden")));                 \
        __attribute__((unused)) void *const here = JOIN(place, __LINE__);                          \
        seen.si_signo = 0;                                                                         \
        if (!sigsetjmp(back, 1))                                                                   \
            __asm__ volatile("place" TEXT(__LINE__) ": " code ::"r"(bytes + 1), "r"(0L)            \
                             : "memory");                                                          \
        CHECK(seen.si_signo == (number) && seen.si_addr == (address) &&                            \
              ((wanted_code) == ANY_CODE || seen.si_code == (wanted_code)));                       \
    }
#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define TEXT_OF(line) #line
#define TEXT(line) TEXT_OF(line)

static void check_traps(void)
{
#if defined(__x86_64__)
    CHECK_TRAP("ud2", SIGILL, ILL_ILLOPN, here)
    CHECK_TRAP("int3", SIGTRAP, SI_KERNEL, NULL)
    CHECK_TRAP("int $0x21", SIGSEGV, SI_KERNEL, NULL)
    CHECK_TRAP("hlt", SIGSEGV, SI_KERNEL, NULL)
    CHECK_TRAP("cli", SIGSEGV, SI_KERNEL, NULL)
    CHECK_TRAP("div %1", SIGFPE, FPE_INTDIV, here)
    CHECK_TRAP("movaps %%xmm0, (%0)", SIGSEGV, SI_KERNEL, NULL)
    CHECK_TRAP("cmpxchg16b (%0)", SIGSEGV, SI_KERNEL, NULL)
    CHECK_TRAP("movabs 0x1234567812345678, %%al", SIGSEGV, SI_KERNEL, NULL)
    CHECK_TRAP("popcnt 8(%1), %1", SIGSEGV, SEGV_MAPERR, (void *)8)
#elif defined(__aarch64__)
    // Linux says ILL_ILLOPC, and qemu ILL_ILLOPN.
    CHECK_TRAP("udf 0", SIGILL, ANY_CODE, here)
    CHECK_TRAP("mrs %1, sctlr_el1", SIGILL, ANY_CODE, here)
    CHECK_TRAP("mrs %1, CurrentEL", SIGILL, ANY_CODE, here)
    CHECK_TRAP("hvc 0", SIGILL, ANY_CODE, here)
    CHECK_TRAP("eret", SIGILL, ANY_CODE, here)
    CHECK_TRAP("brk 1000", SIGTRAP, TRAP_BRKPT, here)
    CHECK_TRAP("ldxr %1, [%0]", SIGBUS, BUS_ADRALN, bytes + 1)
    CHECK_TRAP("ldr %1, [%1, 8]", SIGSEGV, SEGV_MAPERR, (void *)8)
#elif defined(__riscv)
    CHECK_TRAP("unimp", SIGILL, ILL_ILLOPC, here)
    CHECK_TRAP("csrr %1, mstatus", SIGILL, ILL_ILLOPC, here)
    CHECK_TRAP("c.ebreak", SIGTRAP, TRAP_BRKPT, here)
    CHECK_TRAP(".4byte 0x00100073", SIGTRAP, TRAP_BRKPT, here)
    CHECK_TRAP("amoadd.w zero, zero, (%0)", SIGBUS, BUS_ADRALN, bytes + 1)
    CHECK_TRAP("ld %1, 8(%1)", SIGSEGV, SEGV_MAPERR, (void *)8)
#elif defined(__arm__)
    CHECK_TRAP("udf 0", SIGILL, ANY_CODE, here)
    CHECK_TRAP("mrc p15, 0, %1, c1, c0, 0", SIGILL, ANY_CODE, here)
    CHECK_TRAP("bkpt 0", SIGTRAP, ANY_CODE, here)
    CHECK_TRAP("ldrex %1, [%0]", SIGBUS, BUS_ADRALN, bytes + 1)
    CHECK_TRAP("cmp %1, #0; it eq; ldreq %1, [%1, 8]", SIGSEGV, SEGV_MAPERR, (void *)8)
#endif
}

static char *page;

/** It changes the rounding mode, and uses the registers of floating point. */
static void open_page(int number)
{
    static volatile long double sum = 1;
    sum = sum / 3 + number;
    // NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): the fault is synchronous.
    fesetround(FE_DOWNWARD);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
    // NOLINTEND(bugprone-signal-handler,cert-sig30-c)
}

static void close_page(void)
{
    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void check_floating_point(void)
{
    static volatile long double one = 1;
    static volatile double three = 3;
    CHECK(one / 3 * 3 == 1 && (one / 3 != (double)(one / 3) || sizeof one == sizeof three));
    fesetround(FE_UPWARD);
    volatile double third = 1 / three;
    long double kept = one / 7;
    close_page();
#ifdef __x86_64__
    __asm__ volatile("movb $1, (%1)" : "+t"(kept) : "r"(page) : "memory");
#else
    *(volatile char *)page = 1;
#endif
    CHECK(fegetround() == FE_UPWARD && third == 1 / three && kept == one / 7);
    fesetround(FE_TONEAREST);
}

#ifdef __x86_64__
/** The flags are alike after an access to a page that is in use, one that is new, and a fault. */
#define CHECK_FLAGS(setting, access)                                                               \
    for (long value = -1; value < 3; value++) {                                                    \
        long flags[3];                                                                             \
        for (int kind = 0; kind < 3; kind++) {                                                     \
            close_page();                                                                          \
            if (kind < 2)                                                                          \
                mprotect(page, 4096, PROT_READ | PROT_WRITE);                                      \
            if (kind == 0)                                                                         \
                *(volatile char *)page = 0;                                                        \
            long operand = value;                                                                  \
            __asm__ volatile("xor %%eax, %%eax; xor %%edx, %%edx; mov $1, %%ecx;" setting          \
                             ";" access "; lahf; mov %%rax, %0"                                    \
                             : "=&r"(flags[kind]), "+&r"(operand)                                  \
                             : "D"(page)                                                           \
                             : "rax", "rcx", "rdx", "xmm0", "cc", "memory");                       \
        }                                                                                          \
        CHECK(flags[0] == flags[1] && flags[0] == flags[2]);                                       \
    }

static void check_flags(void)
{
    CHECK_FLAGS("cmp $1, %1", "mov (%2), %%rdx")
    CHECK_FLAGS("add $1, %1", "mov %%rdx, (%2)")
    CHECK_FLAGS("dec %1", "movups (%2), %%xmm0")
    CHECK_FLAGS("shl $1, %1", "fldl (%2); fstp %%st")
    CHECK_FLAGS("cmp $1, %1", "adc (%2), %%rdx")
    CHECK_FLAGS("cmp $1, %1", "incl (%2)")
    CHECK_FLAGS("cmp $1, %1", "rcll (%2)")
    CHECK_FLAGS("cmp $1, %1", "setc (%2)")
    CHECK_FLAGS("cmp $1, %1", "mov $0, %%ecx; rolw %%cl, (%2)")
    CHECK_FLAGS("cmp $1, %1", "cmpxchg8b (%2)")
    CHECK_FLAGS("cmp $1, %1", "lock cmpxchg16b (%2)")
    CHECK_FLAGS("cmp $1, %1", "movbe (%2), %%edx")
}
#endif

int main(void)
{
    const int faults[] = {SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigaction(faults[i], &(struct sigaction){.sa_sigaction = leave, .sa_flags = SA_SIGINFO},
                  NULL);
    check_traps();
    signal(SIGSEGV, open_page);
    check_floating_point();
#ifdef __x86_64__
    check_flags();
#endif
    return 0;
}
