/*
 * Guest code, for an architecture that has a sandbox: libunwind's probes of an address, with no
 * system call. In a native walk they read it, unless no mapping has it. If that faults, the walk is
 * emulated, and there the kernel answers.
 */
#include "driver.h"

enum {
    PAGE_SIZE = 4096,
    ENOMEM = 12,
    SYS_WRITE = 1,
    /** Any lower one is no pipe of libunwind's. */
    FIRST_OWN_DESCRIPTOR = 3,
};

int *errno_location(void) __asm__("__errno_location");

static bool is_native_libunwind(void)
{
    return exchange()->is_native && exchange()->functions[FUNCTION_ADDRESS_SPACE];
}

static bool is_page_probe(const void *start, size_t size)
{
    return is_native_libunwind() && (uintptr_t)start % PAGE_SIZE == 0 && size - 1 < PAGE_SIZE;
}

static bool may_be_mapped(uintptr_t address)
{
    const struct driver_range *range = exchange()->ranges;
    for (size_t count = exchange()->range_count; count > 1; count -= count / 2)
        range += range[count / 2].start <= address ? count / 2 : 0;
    return (range->start <= address && address < range->end) ||
           driver_spans(sizeof address, address);
}

static int probe_page(const volatile char *page)
{
    if (!may_be_mapped((uintptr_t)page)) {
        *errno_location() = ENOMEM;
        return -1;
    }
    (void)*page;
    return 0;
}

int mincore(void *start, size_t size, unsigned char *is_resident)
{
    if (!is_page_probe(start, size)) {
        FIND_NEXT(mincore);
        return next(start, size, is_resident);
    }
    if (probe_page(start) != 0)
        return -1;
    *is_resident = 1;
    return 0;
}

int msync(void *start, size_t size, int flags)
{
    if (is_page_probe(start, size))
        return probe_page(start);
    FIND_NEXT(msync);
    return next(start, size, flags);
}

/** It takes a byte from its pipe and drops it, and then writes the one that it asks about. */
static bool is_pipe_probe(long descriptor, size_t size)
{
    return is_native_libunwind() && (int)descriptor >= FIRST_OWN_DESCRIPTOR && size == 1;
}

long read(int descriptor, void *buffer, size_t size)
{
    if (is_pipe_probe(descriptor, size))
        return 1;
    FIND_NEXT(read);
    return next(descriptor, buffer, size);
}

long syscall(long number, long first, const volatile char *second, size_t third, long fourth,
             long fifth, long sixth)
{
    if (number == SYS_WRITE && is_pipe_probe(first, third)) {
        (void)*second;
        return 1;
    }
    FIND_NEXT(syscall);
    return next(number, first, second, third, fourth, fifth, sixth);
}
