/* A frame-pointer walker as a profiler has one: it follows raw pointers from a ucontext_t.
 * cc -shared -fPIC -D_GNU_SOURCE -I include unwinders/example/mapped.c -o mapped.so */
#include <setjmp.h>
#include <signal.h>
#include <truestack.h>
#include <ucontext.h>

#if defined(__x86_64__)
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_FP(context) ((context)->uc_mcontext.gregs[REG_RBP])
#elif defined(__aarch64__)
#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define CONTEXT_FP(context) ((context)->uc_mcontext.regs[29])
#endif

struct record {
    const struct record *caller;
    uint64_t return_address;
};

static sigjmp_buf recovery;
static struct sigaction earlier_action;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static const char *install_handler(const struct truestack_target *target, const char *options,
                                   void **state)
{
    (void)target, (void)options, (void)state;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, &earlier_action);
    return NULL;
}

static void remove_handler(void *state)
{
    (void)state;
    sigaction(SIGSEGV, &earlier_action, NULL);
}

static enum truestack_ending follow_records(struct truestack_walk *walk, const ucontext_t *context)
{
    struct truestack_frame frame = {.size = sizeof(frame), .pc = (uint64_t)CONTEXT_PC(context)};
    // The interrupted frames lie a little above our own, and each lies above the one before.
    uintptr_t floor = (uintptr_t)__builtin_frame_address(0);
    uintptr_t ceiling = floor + (16 << 20);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const struct record *record = (const struct record *)CONTEXT_FP(context);
    for (; walk->report(walk, &frame) && record; record = record->caller) {
        uintptr_t address = (uintptr_t)record;
        if (address <= floor || address >= ceiling || address % sizeof(uint64_t) != 0)
            return walk->give_up(walk, "the chain does not lead up the stack");
        floor = address;
        frame.pc = record->return_address;
    }
    return TRUESTACK_COMPLETE;
}

static enum truestack_ending walk_frames(void *state, struct truestack_walk *walk)
{
    (void)state;
    if (sigsetjmp(recovery, 1))
        return walk->give_up(walk, "a frame record is unreadable");
    return follow_records(walk, walk->ucontext);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {
        .size = sizeof(unwinder),
        .api_version = TRUESTACK_API_VERSION,
        .name = "mapped",
        .about = "the manual's frame-pointer walker that follows raw pointers",
        .habits = TRUESTACK_MAPPED_MEMORY,
        .open = install_handler,
        .close = remove_handler,
        .walk = walk_frames,
    };
    return options[0] == '\0' ? &unwinder : NULL;
}
