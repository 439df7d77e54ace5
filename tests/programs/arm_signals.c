/* Exits with 0 if ARM's two signal frames are Linux's, for a fault in the middle of an IT block. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __arm__
#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d", __LINE__), _Exit(1)))

enum {
    PAGE = 4096,
    MARK = 0x1234,
    CPSR_THUMB = 0x20,
    /** ITSTATE at the second instruction of `ittet eq`, spread over the CPSR. */
    CPSR_IT_MASK = 0x0600fc00,
    CPSR_IT = 0x04000800,
    VFP_MAGIC = 0x56465001,
    PLAIN_FRAME_MAGIC = 0x5ac3c35a,
};

static char *page;
static volatile int handled;
extern const char faulting[];

static void check_context(ucontext_t *context)
{
    const mcontext_t *machine = &context->uc_mcontext;
    uint64_t d8 = 0;
    memcpy(&d8, &context->uc_regspace[2 + 2 * 8], sizeof d8);
    CHECK(machine->arm_pc == ((uintptr_t)faulting & ~1UL) && machine->arm_r4 == MARK + 1);
    CHECK((machine->arm_cpsr & (CPSR_IT_MASK | CPSR_THUMB)) == (CPSR_IT | CPSR_THUMB));
    CHECK(context->uc_regspace[0] == VFP_MAGIC && d8 == ((uint64_t)MARK << 32 | MARK));
    CHECK(sigismember(&context->uc_sigmask, SIGRTMIN + 9) && (uintptr_t)context % 8 == 0);
    context->uc_mcontext.arm_r4 += 2;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
    handled++;
}

__attribute__((target("arm"))) static void with_info(int number, siginfo_t *info, void *context)
{
    CHECK(number == SIGSEGV && info->si_addr == page && info->si_code == SEGV_ACCERR);
    CHECK((void *)info == __builtin_dwarf_cfa() && context == info + 1);
    check_context(context);
}

__attribute__((target("thumb"))) static void plain(int number)
{
    ucontext_t *context = __builtin_dwarf_cfa();
    CHECK(number == SIGSEGV);
#ifndef FOR_QEMU
    CHECK(context->uc_flags == PLAIN_FRAME_MAGIC);
#endif
    check_context(context);
}

/** Outside a block, the short `add` would set the flags, and so change what else runs. */
__attribute__((target("thumb"), noinline)) static long fault_in_block(void)
{
    register long sum __asm__("r4") = MARK;
    mprotect(page, PAGE, PROT_NONE);
    __asm__ volatile("vmov d8, %0, %0; cmp %0, %0; ittet eq\n"
                     "addeq %0, #1; faulting: streq %0, [%1]; addne %0, #8; addeq %0, #16"
                     : "+l"(sum)
                     : "l"(page)
                     : "d8", "cc", "memory");
    return sum - MARK;
}

int main(void)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGRTMIN + 9);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = with_info, .sa_flags = SA_SIGINFO},
              NULL);
    CHECK(fault_in_block() == 1 + 2 + 16);
    signal(SIGSEGV, plain);
    CHECK(fault_in_block() == 1 + 2 + 16 && handled == 2);
    return 0;
}
#endif
