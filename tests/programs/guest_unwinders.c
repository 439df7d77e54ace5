/* Unwinders that run inside the guest: one that follows frame records, and some that misbehave. */
#include <stddef.h>
#include <stdint.h>

void abort(void);
void *memcpy(void *target, const void *source, size_t size);
void *memset(void *target, int byte, size_t size);

/* Words of the signal's context, from the kernel's headers. */
#if defined(__x86_64__)
enum {
    CONTEXT_FP = 15,
    CONTEXT_SP = 20,
    CONTEXT_PC = 21
};
#else
enum {
    CONTEXT_FP = 52,
    CONTEXT_SP = 54,
    CONTEXT_PC = 55
};
#endif

int backtrace(uintptr_t *pcs, int size, const uintptr_t *context)
{
    int count = 0;
    pcs[count++] = context[CONTEXT_PC];
    for (uintptr_t *record = (uintptr_t *)context[CONTEXT_FP]; record && count < size;
         record = (uintptr_t *)record[0])
        pcs[count++] = record[1];
    return count;
}

/** Wipes the records after it has read them, and checks that it sees its own writes. */
int vandal(uintptr_t *pcs, int size, const uintptr_t *context)
{
    int count = backtrace(pcs, size, context);
    for (volatile uintptr_t *record = (uintptr_t *)context[CONTEXT_FP]; record;) {
        volatile uintptr_t *next = (uintptr_t *)record[0];
        record[0] = record[1] = 0;
        if (record[1] != 0)
            abort();
        record = next;
    }
    return count;
}

/** Takes each record from the guest's memory into its own, and on from there, by the runtime. */
int copier(uintptr_t *pcs, int size, const uintptr_t *context)
{
    uintptr_t first[4];
    uintptr_t second[4];
    volatile size_t bytes = sizeof first;
    int count = 0;
    pcs[count++] = context[CONTEXT_PC];
    for (uintptr_t record = context[CONTEXT_FP]; record && count < size; record = second[0]) {
        memcpy(first, (void *)record, bytes);
        memcpy(second, first, bytes);
        memset(first, 0xff, bytes);
        pcs[count++] = second[1] & first[3];
    }
    return count;
}

/** Crashes in every third walk, holding a lock that would stall the next. */
int crasher(uintptr_t *pcs, int size, const uintptr_t *context)
{
    static volatile int is_locked;
    static int walks;
    while (is_locked)
        continue;
    is_locked = 1;
    if (++walks == 3)
        return *(volatile int *)(context[CONTEXT_SP] & 0xff);
    is_locked = 0;
    return backtrace(pcs, size, context);
}

int aborter(void)
{
    abort();
    return 0;
}

int spinner(void)
{
    for (;;)
        __asm__ volatile("");
}

int quitter(uintptr_t *pcs, int size, const uintptr_t *context)
{
    backtrace(pcs, size ? 1 : 0, context);
    return -1;
}

#ifdef __x86_64__
enum {
    SYSTEM_GETPID = 39,
    SYSTEM_CREAT = 85,
    GUEST_PID = 1000,
};

static long system_call(long number, const void *first, long second)
{
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second) : "rcx", "r11", "memory");
    return number;
}

/** The emulated processor has no such instruction. */
int needs_the_host(uintptr_t *pcs, int size, const uintptr_t *context)
{
    __asm__ volatile("xgetbv" : : "c"(0) : "rax", "rdx");
    return backtrace(pcs, size, context);
}

/** What each walk does depends on all that earlier ones have seen. */
int moody(uintptr_t *pcs, int size, const uintptr_t *context)
{
    static uint64_t history;
    const uintptr_t *sp = (const uintptr_t *)context[CONTEXT_SP];
    history = (history + context[CONTEXT_PC] + context[CONTEXT_FP] + *sp) * 0x9e3779b97f4a7c15;
    int count = backtrace(pcs, size, context);
    switch (history >> 58) {
    case 0:
        return *(volatile int *)(history | 1UL << 63);
    case 1:
        return vandal(pcs, size, context);
    case 2:
        return system_call(SYSTEM_GETPID, NULL, 0) == GUEST_PID ? count : -1;
    case 3:
        return -1;
    case 4:
        return size;
    case 5:
        return ((int (*)(void))context[CONTEXT_PC])();
    case 6:
        pcs[count - 1] = history;
        return count;
    default:
        return count;
    }
}

/** Its third walk passes the limit of instructions, though a processor soon gets through it. */
int dawdler(uintptr_t *pcs, int size, const uintptr_t *context)
{
    static int walks;
    for (int left = ++walks == 3 ? 1500000 : 0; left > 0; left--)
        __asm__ volatile("");
    return backtrace(pcs, size, context);
}

#ifdef WRITTEN_PATH
int writer(uintptr_t *pcs, int size, const uintptr_t *context)
{
    system_call(SYSTEM_CREAT, WRITTEN_PATH, 0600);
    return backtrace(pcs, size, context);
}
#endif
#endif
