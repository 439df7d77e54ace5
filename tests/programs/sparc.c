/* Exits with 0 if what is peculiar to a SPARC under Linux works. qemu-user lacks what QEMU hides.
 */
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d", __LINE__), exit(1)))

#ifdef __sparc__
enum {
    PAGE = 8192
};

static volatile double zero, one = 1, three = 3, huge = DBL_MAX, result;
static volatile long double huge_quad = LDBL_MAX;
static volatile int handled;
static sigjmp_buf back;

static void *map(int protection)
{
    return mmap(NULL, PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

static __attribute__((noipa)) long call_deeply(long (*function)(long), int depth)
{
    return depth ? call_deeply(function, depth - 1) + handled : function(2);
}

static void check_generated_code(void)
{
    static const uint32_t words[] = {
        0x9de3bf50, // save %sp, -176, %sp
        0xb0062001, // inc %i0
        0x81cfe008, // return %i7 + 8
        0x90022003, // add %o0, 3, %o0
    };
    uint32_t *code = map(PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(code, words, sizeof words);
    __asm__ volatile("flush %0; flush %0 + 8" ::"r"(code) : "memory");
    for (int depth = 0; depth < 10; depth++)
        CHECK(call_deeply((long (*)(long))code, depth) == 6);
    code[0] = 0x81c3e008; // retl
    code[1] = 0x90022007; // add %o0, 7, %o0
    __asm__ volatile("flush %0" ::"r"(code) : "memory");
    CHECK(call_deeply((long (*)(long))code, 0) == 9);
}

/** They are in the delay slots of a branch that is taken, and of one that is not. */
static void check_loads_without_faults(void)
{
    const long seven = 7;
    long mapped = 0;
    long unmapped = 1;
    __asm__("brnz %2, 1f; ldxa [%2] 0x82, %0; clr %0; 1: brz %2, 2f; ldxa [%3] 0x82, %1;"
            "inc 2, %1; 2:"
            : "+&r"(mapped), "+&r"(unmapped)
            : "r"(&seven), "r"(map(PROT_NONE)), "m"(seven));
    CHECK(mapped == 7 && unmapped == 2);
}

/** glibc copies blocks through the FPU, and shifts them with VIS. */
static void check_copies(void)
{
    static unsigned char from[1024];
    static unsigned char to[1024];
    static volatile size_t size = 700;
    for (size_t i = 0; i < sizeof from; i++)
        from[i] = (unsigned char)(i * 7 + 1);
    for (size_t offset = 0; offset < 64; offset += 21) {
        memset(to, 0, sizeof to - offset);
        memcpy(to + 3, from + offset, size);
        CHECK(memcmp(to + 3, from + offset, size) == 0 && !to[2] && !to[size + 3]);
    }
}

static void check_fpu(void)
{
    __asm__ volatile("wr %%g0, 0, %%fprs; faddd %1, %1, %0" : "=e"(result) : "e"(three));
    CHECK(result == 6);
    // glibc raises an exception by running the quad instruction, which Linux emulates.
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(huge_quad * huge_quad > huge_quad && fetestexcept(FE_OVERFLOW));
}

static void spoil_state(int number, siginfo_t *info, void *context)
{
    const __siginfo_fpu_t *fpu = ((struct sigcontext *)context)->sigc_fpu_save;
    // %f40 is 1.0.
    CHECK(fpu && fpu->si_float_regs[40] == 0x3ff00000 && fpu->si_gsr == 5);
    __asm__ volatile("fzero %%f40; wr %%g0, 0, %%gsr; wr %%g0, 0x80, %%asi" ::: "f40");
    fesetround(FE_DOWNWARD);
    mprotect(info->si_addr, PAGE, PROT_READ);
    handled = number;
}

static void check_signal_frame(void)
{
    long asi = 0;
    long gsr = 0;
    handle(SIGSEGV, spoil_state);
    fesetround(FE_UPWARD);
    volatile double third = one / three;
    // The fault is in the delay slot of a branch on the FPU's flags.
    __asm__ volatile("fmovd %3, %%f40; wr %%g0, 5, %%gsr; wr %%g0, 0xf0, %%asi; fcmpd %3, %3;"
                     "fbe 1f; ldx [%4], %%g0; fzero %%f40; 1: fmovd %%f40, %0; rd %%asi, %1;"
                     "rd %%gsr, %2"
                     : "=e"(result), "=r"(asi), "=r"(gsr)
                     : "e"(one), "r"(map(PROT_NONE))
                     : "f40", "fcc0", "memory");
    CHECK(handled == SIGSEGV && result == 1 && gsr == 5);
#ifndef QEMU
    CHECK(asi == 0xf0 && third == one / three);
#endif
}

#ifndef QEMU
static void note(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    handled = number;
}

static void check_jump_that_unblocks(void)
{
    sigset_t set;
    handle(SIGUSR1, note);
    if (!sigsetjmp(back, 1)) {
        sigfillset(&set);
        sigprocmask(SIG_BLOCK, &set, NULL);
        raise(SIGUSR1);
        CHECK(handled != SIGUSR1);
        siglongjmp(back, 1);
    }
    sigprocmask(SIG_BLOCK, NULL, &set);
    CHECK(handled == SIGUSR1 && !sigismember(&set, SIGINT));
}

static void leave_with_code(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    handled = info->si_code;
    siglongjmp(back, 1);
}

/** The codes are from the kernel's traps_64.c. */
static void check_trap(int exception, volatile double *left, volatile double *right, int code)
{
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(exception);
    handled = 0;
    if (!sigsetjmp(back, 1))
        result = *left / *right;
    fedisableexcept(FE_ALL_EXCEPT);
    CHECK(handled == code);
}

static void check_traps(void)
{
    static volatile double tiny = DBL_MIN;
    handle(SIGFPE, leave_with_code);
    check_trap(FE_DIVBYZERO, &one, &zero, FPE_FLTDIV);
    check_trap(FE_INVALID, &zero, &zero, FPE_FLTINV);
    check_trap(FE_OVERFLOW, &huge, &tiny, FPE_FLTOVF);
    check_trap(FE_UNDERFLOW, &tiny, &huge, FPE_FLTUND);
    check_trap(FE_INEXACT, &one, &three, FPE_FLTRES);
}
#endif

int main(void)
{
    check_generated_code();
    check_loads_without_faults();
    check_copies();
    check_fpu();
    check_signal_frame();
    CHECK(syscall(999) == -1 && errno == ENOSYS);
#ifndef QEMU
    check_jump_that_unblocks();
    check_traps();
#endif
    return 0;
}
#endif
