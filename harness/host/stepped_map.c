#include "harness/host/stepped_map.h"

#include "emulated/arch/disassemble.h"
#include "emulated/arch/instruction.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#ifdef __x86_64__
static const bool can_step = true;
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_FLAGS(context) ((context)->uc_mcontext.gregs[REG_EFL])
#else
static const bool can_step = false;
#define CONTEXT_PC(context) ((context)->uc_flags)
#define CONTEXT_FLAGS(context) ((context)->uc_flags)
#endif

enum {
    TRAP_FLAG = 0x100,
    WIDEST_READ = 64,
    HOST_PAGE_SIZE = 4096,
};

/** Above it lies only the kernel's vsyscall page. */
static const uint64_t user_address_limit = 1UL << 47;

static struct {
    struct snapshot snapshot;
    VECTOR(struct span) reserved;
    struct span stack;
    /** Pages that equal a module's file stay open for a whole call. */
    VECTOR(struct span) constant;
    /** Those that are open for the instruction being stepped. */
    VECTOR(struct span) stepping;

    const struct damage *damage;
    struct sigaction their_fault_action;
    sigjmp_buf abandon;
    struct span dropped;
} core;

static uint8_t *at(uint64_t address)
{
    return (uint8_t *)address; // NOLINT(performance-no-int-to-ptr): that is this map's purpose.
}

static void protect(struct span pages, int protection)
{
    mprotect(at(pages.start), pages.size, protection);
}

static void close_all(const struct span *pages, size_t *count)
{
    while (*count > 0)
        protect(pages[--*count], PROT_NONE);
}

bool stepped_map_show(const struct snapshot *snapshot, struct error *error)
{
    if (!can_step)
        return FAIL_UNSUPPORTED(error, (struct place){0},
                                "it reads mapped memory, which for a core needs an x86_64 host");
    const struct memory_map *map = snapshot->map;
    if (map == core.snapshot.map)
        return true;
    for (; core.reserved.count > 0; core.reserved.count--) {
        struct span span = core.reserved.items[core.reserved.count - 1];
        munmap(at(span.start), span.size);
    }
    for (const struct mapping *mapping = map->mappings;
         mapping < map->mappings + map->count && mapping->end <= user_address_limit; mapping++) {
        struct span span = {mapping->start, mapping->end - mapping->start};
        if (mmap(at(span.start), span.size, PROT_NONE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
                 0) == MAP_FAILED)
            return FAIL_UNSUPPORTED(error, (struct place){0},
                                    "the unwinder asks for mapped memory, but this host cannot map "
                                    "the core's 0x%lx-0x%lx: %s",
                                    mapping->start, mapping->end, strerror(errno));
        *VECTOR_ADD(&core.reserved) = span;
    }
    core.snapshot = *snapshot;
    return true;
}

void stepped_map_lend_stack(struct span stack)
{
    protect(core.stack, PROT_NONE);
    protect(stack, PROT_READ | PROT_WRITE);
    core.stack = stack;
}

/** How much the host's instruction reads. The guest is of the same architecture. */
static size_t size_of_read(const ucontext_t *context)
{
    static const struct {
        const char *operand;
        size_t size;
    } sizes[] = {{" byte ptr", 1},  {" word ptr", 2},     {" dword ptr", 4},
                 {" qword ptr", 8}, {" xmmword ptr", 16}, {" ymmword ptr", 32}};
    struct disassembly instruction = disassemble(
        core.snapshot.arch, at((uint64_t)CONTEXT_PC(context)), INSTRUCTION_SIZE_LIMIT, 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (strstr(instruction.text, sizes[i].operand))
            return sizes[i].size;
    return WIDEST_READ;
}

static struct span pages_of(struct span span)
{
    uint64_t start = span.start & -(uint64_t)HOST_PAGE_SIZE;
    uint64_t last = (span.start + span.size - 1) & -(uint64_t)HOST_PAGE_SIZE;
    return (struct span){start, last - start + HOST_PAGE_SIZE};
}

/** Puts at most a page of bytes in place, and leaves their pages readable. */
static bool fill(struct span span)
{
    static uint8_t bytes[HOST_PAGE_SIZE];
    core.snapshot.map->pager->has_missed = false;
    if (!(core.damage ? damage_read(core.damage, &core.snapshot, span.start, bytes, span.size)
                      : memory_read(core.snapshot.map, span.start, bytes, span.size)))
        return false;
    protect(pages_of(span), PROT_READ | PROT_WRITE);
    memcpy(at(span.start), bytes, span.size);
    protect(pages_of(span), PROT_READ);
    return true;
}

static bool is_among(uint64_t address, const struct span *spans, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (address - spans[i].start < spans[i].size)
            return true;
    return false;
}

/** False if the fault is the unwinder's own, as a second one on an open page is. */
static bool serve_read(uint64_t address, ucontext_t *context)
{
    if (!is_among(address, core.reserved.items, core.reserved.count) ||
        is_among(address, core.constant.items, core.constant.count) ||
        is_among(address, core.stepping.items, core.stepping.count) ||
        address == (uint64_t)CONTEXT_PC(context))
        return false;
    struct pager *pager = core.snapshot.map->pager;
    struct span page = pages_of((struct span){address, 1});
    if (pager->is_constant(pager, page.start, page.size) && fill(page)) {
        *VECTOR_ADD(&core.constant) = page;
        return true;
    }
    struct span read = {address, size_of_read(context)};
    // The step will close the next page too.
    if (pages_of(read).size > page.size)
        close_all(core.constant.items, &core.constant.count);
    if (fill(read)) {
        *VECTOR_ADD(&core.stepping) = pages_of(read);
        CONTEXT_FLAGS(context) |= TRAP_FLAG;
        return true;
    }
    if (pager->has_missed) {
        core.dropped = read;
        siglongjmp(core.abandon, 1);
    }
    return false;
}

static void end_step(int number, siginfo_t *info, void *context)
{
    (void)info;
    if (core.stepping.count == 0) {
        signal(number, SIG_DFL);
        raise(number);
    }
    close_all(core.stepping.items, &core.stepping.count);
    CONTEXT_FLAGS((ucontext_t *)context) &= ~TRAP_FLAG;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    int unwinders_errno = errno;
    bool is_served = info->si_code > 0 && serve_read((uintptr_t)info->si_addr, context);
    errno = unwinders_errno;
    if (is_served)
        return;
    if (core.stepping.count > 0)
        end_step(number, info, context);
    const struct sigaction *theirs = &core.their_fault_action;
    if (theirs->sa_handler == SIG_DFL || theirs->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (theirs->sa_flags & SA_SIGINFO) {
        theirs->sa_sigaction(number, info, context);
    } else {
        theirs->sa_handler(number);
    }
}

struct span stepped_map_call(void (*function)(void), const struct damage *damage)
{
    const struct sigaction fault = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    const struct sigaction trap = {.sa_sigaction = end_step, .sa_flags = SA_SIGINFO};
    struct sigaction their_trap_action;
    core.damage = damage;
    core.dropped = (struct span){0};
    sigaction(SIGSEGV, &fault, &core.their_fault_action);
    sigaction(SIGTRAP, &trap, &their_trap_action);
    if (sigsetjmp(core.abandon, 1) == 0)
        function();
    sigaction(SIGTRAP, &their_trap_action, NULL);
    sigaction(SIGSEGV, &core.their_fault_action, NULL);
    close_all(core.stepping.items, &core.stepping.count);
    close_all(core.constant.items, &core.constant.count);
    return core.dropped;
}
