/*
 * Checks mapped memory against the callbacks, and aborts where they differ. It reports frame 0.
 * With "wild" it then reads address 8, with no handler.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>
#include <ucontext.h>

enum {
    PAGE_SIZE = 4096,
    RED_ZONE = 128,
    /** How far from the walker's own frame its stack may have been used. */
    OWN_STACK = 32 << 10,
    NEARBY = 1 << 20,
};

static sigjmp_buf recovery;
static bool is_wild;

static const uint8_t *at(uint64_t address)
{
    return (const uint8_t *)address; // NOLINT(performance-no-int-to-ptr)
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void check_page(struct truestack_walk *walk, uint64_t page, uint64_t own, uint64_t used_end)
{
    static uint8_t wanted[PAGE_SIZE];
    bool is_readable = walk->read(walk, page, wanted, sizeof wanted);
    if (sigsetjmp(recovery, 0)) {
        require(!is_readable);
        return;
    }
    (void)*(const volatile uint8_t *)at(page);
    require(is_readable);
    bool is_in_use = page + PAGE_SIZE > own - OWN_STACK && page < used_end;
    size_t skipped = is_in_use ? used_end - page : 0;
    require(skipped >= PAGE_SIZE ||
            memcmp(at(page) + skipped, wanted + skipped, PAGE_SIZE - skipped) == 0);
}

static void check_context(struct truestack_walk *walk)
{
    // In DWARF's order.
    static const int places[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                 REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};
    const greg_t *registers = ((const ucontext_t *)walk->ucontext)->uc_mcontext.gregs;
    require((uint64_t)registers[REG_RIP] == walk->pc);
    for (uint32_t number = 0; number < sizeof places / sizeof *places; number++) {
        struct truestack_register value;
        require(walk->read_register(walk, number, &value) &&
                (uint64_t)registers[places[number]] == value.low);
    }
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    (void)state;
    walk->report(walk,
                 &(struct truestack_frame){.size = sizeof(struct truestack_frame), .pc = walk->pc});
    if (is_wild)
        (void)*(const volatile uint8_t *)at(8);
    check_context(walk);
    uint64_t own = (uintptr_t)__builtin_frame_address(0);
    bool is_on_guests_stack = walk->stack_start <= own && own < walk->stack_end;
    require(is_on_guests_stack || walk->stack_start - own < NEARBY);
    uint64_t used_end = is_on_guests_stack ? (own + PAGE_SIZE) : 0;
    if (is_on_guests_stack && walk->sp - own < PAGE_SIZE)
        used_end = walk->sp - RED_ZONE;
    for (size_t i = 0; i < walk->mapping_count; i++)
        for (uint64_t page = walk->mappings[i].start; page < walk->mappings[i].end;
             page += PAGE_SIZE)
            check_page(walk, page, own, used_end);
    return walk->give_up(walk, is_on_guests_stack ? "on the guest's stack" : "on a spare stack");
}

static void check_module(void *state, const struct truestack_module *module)
{
    (void)state;
    struct truestack_span text;
    require(!module->find_section(module, ".text", &text) ||
            memcmp(at(text.address), text.bytes, text.length) == 0);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {
        .size = sizeof unwinder,
        .api_version = TRUESTACK_API_VERSION,
        .name = "mapped_plugin",
        .habits = TRUESTACK_MAPPED_MEMORY,
        .module_loaded = check_module,
        .walk = walk_stack,
    };
    is_wild = strcmp(options, "wild") == 0;
    if (!is_wild)
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover, .sa_flags = SA_NODEFER},
                  NULL);
    return &unwinder;
}
