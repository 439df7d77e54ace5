#include "harness/host/mapped.h"

#include "emulated/arch/signal_frame.h"
#include "harness/host/conditions.h"
#include "harness/host/host_map.h"
#include "harness/host/session.h"
#include "harness/host/stepped_map.h"

#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

enum {
    /** What the walker may count on, its own fault handler included. */
    STACK_ROOM = 64 << 10,
    STACK_ALIGNMENT = 16,
};

/** Above this lie the host's own addresses, which differ from run to run. */
static const uint64_t guest_address_limit = 1UL << 44;

/* ASan must be told when the stack changes. These are NULL without it. */
void start_switch(void **fake_stack, const void *bottom,
                  size_t size) __asm__("__sanitizer_start_switch_fiber")
    __attribute__((weak, visibility("default")));
void finish_switch(void *fake_stack, const void **old_bottom,
                   size_t *old_size) __asm__("__sanitizer_finish_switch_fiber")
    __attribute__((weak, visibility("default")));

static struct truestack_unwinder wrapped;
/** The walk that is under way: neither makecontext() nor a signal handler can pass a pointer. */
static struct session *walking;
static enum truestack_ending ending;
/** A core's memory is shown by the stepped map, and any other by the host map. */
static bool is_core;
/** What the unwinder read of a core that lacks it. Its call was abandoned, so it gets no other. */
static struct span dropped;
/** The arguments of the module_loaded() that is under way. */
static struct {
    void *state;
    const struct truestack_module *module;
} loading;

static void note_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    uint64_t address = (uintptr_t)info->si_addr;
    struct answer *answer = walking ? walking->answer : NULL;
    if (answer && answer->abort_reason == ABORT_NONE && info->si_code > 0) {
        // For an address that no process could have, the kernel does not say which it was.
        bool is_told = info->si_code != SI_KERNEL && address < guest_address_limit;
        answer->abort_reason = ABORT_WILD_READ;
        snprintf(answer->reason, sizeof answer->reason,
                 is_told ? "touched 0x%lx, and did not handle the fault"
                         : "touched an address outside the guest, and did not handle the fault",
                 address);
    }
    conditions_crash(number);
}

/** Our handler goes in first, so that one which the unwinder installs comes before it. */
static const char *open_mapped(const struct truestack_target *target, const char *options,
                               void **state)
{
    host_map_forget();
    if (conditions_may_handle(SIGSEGV))
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO},
                  NULL);
    return wrapped.open ? wrapped.open(target, options, state) : NULL;
}

static void call_module_loaded(void)
{
    wrapped.module_loaded(loading.state, loading.module);
}

static void load_mapped(void *state, const struct truestack_module *module)
{
    loading.state = state;
    loading.module = module;
    if (!is_core)
        call_module_loaded();
    else if (!dropped.size)
        dropped = stepped_map_call(call_module_loaded, NULL);
}

static void close_mapped(void *state)
{
    if (wrapped.close && !dropped.size)
        wrapped.close(state);
}

/** The guest is of the host's architecture, so its signal frame holds the host's ucontext_t. */
static void fill_context(ucontext_t *context, struct session *session)
{
    const struct stop *stop = session->stop;
    uint64_t pc = session->walk.pc;
    const struct arch_signals *layout = stop->snapshot.arch->signals;
    uint8_t *bytes = (uint8_t *)context;
    for (const struct saved_run *run = layout->saved; run->count; run++) {
        for (uint32_t i = 0; i < run->count; i++) {
            struct register_value value = {0};
            damage_register(stop->damage, &stop->snapshot, run->first + i, &value);
            // Any of a core's may be needed, so `import` must hear of each.
            if (is_core)
                session->walk.read_register(&session->walk, run->first + i,
                                            &(struct truestack_register){0});
            memcpy(bytes + (run->offset - layout->context_offset) + i * sizeof value.low,
                   &value.low, sizeof value.low);
        }
    }
    memcpy(bytes + (layout->pc_offset - layout->context_offset), &pc, sizeof pc);
}

/** As when a handler's alternate stack is an array in one of the frames that it interrupted. */
static bool has_frame_within(const struct stop *stop, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < stop->truth.frames.count; i++) {
        uint64_t sp = stop->truth.frames.items[i].frame->sp + stop->snapshot.arch->stack_bias;
        if (start <= sp && sp < end)
            return true;
    }
    return false;
}

static bool can_hold_walker(const struct stop *stop, struct span stack)
{
    const struct mapping *mapping = memory_find(stop->snapshot.map, stack.start);
    const struct damage *damage = stop->damage;
    bool is_usable = mapping && (mapping->access & ACCESS_READ) &&
                     (mapping->access & ACCESS_WRITE) && stack.size <= mapping->end - stack.start &&
                     !(damage && damage->is_cut) &&
                     !has_frame_within(stop, mapping->start, stack.start + stack.size);
    for (size_t i = 0; damage && i < damage->unreadable_count; i++)
        is_usable &= !spans_meet(stack, damage->unreadable[i]);
    return is_usable;
}

static struct span choose_stack(const struct session *session)
{
    const struct snapshot *snapshot = &session->stop->snapshot;
    uint64_t sp = snapshot_sp(snapshot) + snapshot->arch->stack_bias;
    uint64_t alignment = is_core ? snapshot->arch->page_size : STACK_ALIGNMENT;
    uint64_t top = (sp - snapshot->arch->red_zone) & -alignment;
    struct span stack = {top - STACK_ROOM, STACK_ROOM};
    if (!can_hold_walker(session->stop, stack))
        return host_map_spare_stack(snapshot->map, session->walk.stack_start);
    host_map_drop_spare_stack();
    if (is_core)
        stepped_map_lend_stack(stack);
    return stack;
}

static void call_walk(void)
{
    ending = wrapped.walk(walking->state, &walking->walk);
}

static void walk_here(void)
{
    if (!is_core)
        call_walk();
    else if (!dropped.size)
        dropped = stepped_map_call(call_walk, walking->stop->damage);
}

static void call_walker(void)
{
    const void *bottom = NULL;
    size_t size = 0;
    if (finish_switch)
        finish_switch(NULL, &bottom, &size);
    walk_here();
    if (start_switch)
        start_switch(NULL, bottom, size);
}

static void call_walker_on(struct span stack)
{
    static ucontext_t home;
    static ucontext_t away;
    void *fake_stack = NULL;
    // This costs a system call, and only the mask of signals is kept of what it gets.
    if (!away.uc_link)
        getcontext(&away);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the host map has mapped it.
    away.uc_stack = (stack_t){.ss_sp = (void *)stack.start, .ss_size = stack.size};
    away.uc_link = &home;
    makecontext(&away, call_walker, 0);
    if (start_switch)
        start_switch(&fake_stack, away.uc_stack.ss_sp, stack.size);
    swapcontext(&home, &away);
    if (finish_switch)
        finish_switch(fake_stack, NULL, NULL);
}

static enum truestack_ending walk_mapped(void *state, struct truestack_walk *walk)
{
    (void)state;
    struct session *session = (struct session *)walk;
    const struct stop *stop = session->stop;
    ucontext_t context = {0};
    fill_context(&context, session);
    struct span stack = choose_stack(session);
    if (stop->damage) {
        session->answer->next_variant = stop->damage->next_paged_variant;
        host_map_damage(&stop->snapshot, stop->damage);
    }
    walk->ucontext = &context;
    walking = session;
    if (stack.size)
        call_walker_on(stack);
    else
        walk_here();
    walking = NULL;
    walk->ucontext = NULL;
    if (stop->damage)
        host_map_repair(&stop->snapshot, stop->damage);
    host_map_tidy(stack);
    if (is_core)
        stepped_map_lend_stack((struct span){0});
    if (dropped.size)
        answer_note_dropped(session->answer, dropped);
    return ending;
}

void mapped_wrap(struct truestack_unwinder *descriptor)
{
    wrapped = *descriptor;
    descriptor->open = open_mapped;
    descriptor->close = close_mapped;
    descriptor->module_loaded = wrapped.module_loaded ? load_mapped : NULL;
    descriptor->walk = walk_mapped;
}

bool mapped_prepare(const struct stop *stop, struct error *error)
{
    if (!stop->is_mapped)
        return true;
    is_core = stop->snapshot.map->pager != NULL;
    return (is_core ? stepped_map_show : host_map_show)(&stop->snapshot, error);
}
