#include "broken/defect.h"

#include "support/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE_SIZE = 4096,
    LEAK_SIZE = 16 << 20,
    /** It stops at 4 GiB, to spare the machine where no host sets a limit. */
    LEAK_COUNT = 256,
    /** Guests have nothing mapped here. */
    WILD_ADDRESS = 8,
};

static void segfault(struct cfi_walk *walk)
{
    (void)walk;
    // A real fault. A store through NULL is undefined, and a compiler may make it anything.
    volatile char *guard = mmap(NULL, PAGE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *guard = 1;
}

static void call_abort(struct cfi_walk *walk)
{
    (void)walk;
    abort();
}

static void call_exit(struct cfi_walk *walk)
{
    (void)walk;
    exit(EXIT_SUCCESS);
}

static void spin(struct cfi_walk *walk)
{
    for (volatile size_t *depth = &walk->depth;;)
        ++*depth;
}

static void read_for_ever(struct cfi_walk *walk)
{
    uint64_t word;
    for (uint64_t address = walk->host->sp;; address += sizeof(word))
        walk->host->read_word(walk->host, address, &word);
}

static void report_for_ever(struct cfi_walk *walk)
{
    struct truestack_frame frame = {.size = sizeof(frame),
                                    .pc = walk->frame->pc,
                                    .sp = walk->frame->registers[walk->host->target->sp_register]};
    while (walk->host->report(walk->host, &frame))
        continue;
}

static void sleep_for_ever(struct cfi_walk *walk)
{
    (void)walk;
    for (;;)
        pause();
}

static void exhaust_memory(struct cfi_walk *walk)
{
    (void)walk;
    static volatile char *leaked[LEAK_COUNT];
    for (size_t i = 0; i < LEAK_COUNT; i++) {
        leaked[i] = allocate(LEAK_SIZE, 1);
        for (size_t offset = 0; offset < LEAK_SIZE; offset += PAGE_SIZE)
            leaked[i][offset] = 1;
    }
    abort();
}

static void read_wildly(struct cfi_walk *walk)
{
    uint64_t word;
    walk->host->read_word(walk->host, WILD_ADDRESS, &word);
}

static void print(struct cfi_walk *walk)
{
    printf("debug: walked %zu frames\n", walk->depth + 1);
    fflush(stdout);
}

const struct misbehaviour misbehaviours[] = {
    {"segfault", "dies of a segmentation fault", segfault, 0},
    {"abort", "calls abort()", call_abort, 0},
    {"exit", "calls exit(0)", call_exit, 0},
    {"spin", "loops for ever without reading", spin, 0},
    {"endless-reads", "reads for ever, ignoring failures", read_for_ever, 0},
    {"endless-frames", "reports its last frame over and over", report_for_ever, 0},
    {"sleep", "sleeps for ever", sleep_for_ever, 0},
    {"exhaust-memory", "allocates until nothing is left", exhaust_memory, 0},
    {"wild-read", "reads an unmapped address unchecked", read_wildly, TRUESTACK_UNCHECKED_READS},
    {"print", "is exact, but prints to standard output", print, 0},
    {0},
};
