/* Runs each case of a sweep on several inputs, and writes each state that results. */
#include "sweep.h"

#include <asm/unistd.h>

#if defined(__sparc__)
#define ON_STACK_NO_DEFER_WITH_INFO 0x221
#else
#define ON_STACK_NO_DEFER_WITH_INFO 0x48000004
#endif
#if defined(__arm__)
#define MMAP __NR_mmap2
#else
#define MMAP __NR_mmap
#endif
#if defined(__x86_64__)
#define RESTORER 0x04000000
#else
#define RESTORER 0
#endif

enum {
    READ_AND_WRITE = 3,
    PRIVATE_FIXED_ANONYMOUS = 0x32,
    LAST_FAULT_SIGNAL = 11,
};

/* The test generates these. */
extern const struct sweep_state inputs[SWEEP_INPUT_COUNT];
extern const char cases[];
extern const uint64_t case_count;
extern const uint64_t trial_count;

/* These are in sweep_trial.S. */
long system_call(long a, long b, long c, long d, long e, long number);
_Noreturn void begin_trial(const struct sweep_state *input, const void *code);

struct sweep_state result;
static uint64_t case_index;
static uint64_t trial;

static volatile uint64_t *const memory = (uint64_t *)(SWEEP_POINTER - sizeof result.memory / 2);
static volatile uint64_t *const last_words = (uint64_t *)(SWEEP_POINTER + SWEEP_REACH - 16);

static _Noreturn void begin_next(void)
{
    if (case_index == case_count)
        system_call(0, 0, 0, 0, 0, __NR_exit);
    const struct sweep_state *input =
        &inputs[sweep_input_of((uint32_t)case_index, (uint32_t)trial)];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        memory[i] = input->memory[i];
    last_words[0] = input->memory[0];
    last_words[1] = input->memory[1];
    result.signal = result.signal_code = 0;
    begin_trial(input, cases + case_index * SWEEP_CASE_SIZE);
}

/** A trial spoils every register, so nothing returns: each step calls the next. */
_Noreturn void report_trial(void)
{
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        result.memory[i] = memory[i];
    result.case_index = case_index;
    result.trial = trial;
    system_call(1, (long)&result, sizeof result, 0, 0, __NR_write);
    if (++trial == trial_count)
        trial = 0, case_index++;
    begin_next();
}

static void on_signal(int number, const int *info)
{
    result.signal = (uint64_t)number;
    result.signal_code = (uint64_t)info[2];
    report_trial();
}

int main(void)
{
    static long signal_stack[8192];
    static const long stack[] = {(long)signal_stack, 0, sizeof signal_stack};
    static const long action[5] = {(long)on_signal, ON_STACK_NO_DEFER_WITH_INFO | RESTORER};
    system_call((long)stack, 0, 0, 0, 0, __NR_sigaltstack);
    // SPARC takes the size of a mask as the fifth argument, and the others as the fourth.
    for (long number = 1; number <= LAST_FAULT_SIGNAL; number++)
        system_call(number, (long)action, 0, 8, 8, __NR_rt_sigaction);
    system_call(SWEEP_POINTER - SWEEP_REACH, 2L * SWEEP_REACH, READ_AND_WRITE,
                PRIVATE_FIXED_ANONYMOUS, -1, MMAP);
    begin_next();
}
