/*
 * For x86_64. Puts the variable SECRET in its heap, its locals and every general register, and
 * traps in a signal handler, so that the registers are also in saved slots and in a signal frame.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static char *copy;

/** Its caller's registers are saved in its frame. */
__attribute__((noinline)) static void fill_registers_and_trap(void)
{
    __asm__ volatile("mov %0, %%rbp; mov (%%rbp), %%rax; mov 8(%%rbp), %%rbx; mov %%rax, %%rcx;"
                     "mov %%rbx, %%rdx; mov %%rax, %%rsi; mov %%rbx, %%rdi; mov %%rax, %%r8;"
                     "mov %%rbx, %%r9; mov %%rax, %%r10; mov %%rbx, %%r11; mov %%rax, %%r12;"
                     "mov %%rbx, %%r13; mov %%rax, %%r14; mov %%rbx, %%r15; movq %%rax, %%xmm0; ud2"
                     :
                     : "m"(copy)
                     : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8", "r9", "r10", "r11",
                       "r12", "r13", "r14", "r15", "xmm0");
}

static void handler(int number)
{
    signal(number, SIG_DFL);
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it only traps.
    fill_registers_and_trap();
    _Exit(EXIT_FAILURE);
}

int main(void)
{
    const char *secret = getenv("SECRET");
    volatile char local[64] = {0};
    if (!secret)
        return EXIT_FAILURE;
    for (size_t i = 0; i < sizeof local && secret[i]; i++)
        local[i] = secret[i];
    copy = strdup(secret);
    signal(SIGILL, handler);
    fill_registers_and_trap();
    return local[0];
}
