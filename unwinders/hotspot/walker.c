#include "hotspot/walker.h"

#include "hotspot/anchors.h"
#include "hotspot/logical.h"
#include "hotspot/lookahead.h"
#include "win64/walker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /** How often native code may lead back down the stack, as it does when it changes stacks. */
    DESCENT_LIMIT = 32,
};

struct hs_walker {
    struct hs_vm vm;
    const struct hs_arch *arch;
    struct hs_hooks hooks;
    bool follows_anchors;
    /** The state of the `win64` walker, which also follows DWARF. */
    void *native;
    struct hs_lookahead *lookahead;
};

/** What it takes to see that a walk makes progress. */
struct progress {
    uint64_t reached;
    size_t descents;
    bool has_left_java;
};

const char *hs_walker_open(const struct truestack_target *target, const struct hs_hooks *hooks,
                           bool follows_anchors, void **state)
{
    static const struct hs_arch *const arches[] = {&hs_x86_64, &hs_aarch64, &hs_sparcv9};
    struct hs_walker walker = {.hooks = *hooks, .follows_anchors = follows_anchors};
    for (size_t i = 0; i < COUNT_OF(arches); i++) {
        if (strcmp(arches[i]->name, target->arch) == 0)
            walker.arch = arches[i];
    }
    if (!walker.arch)
        return "it does not know this architecture";
    const struct hs_conventions *conventions = walker.arch->conventions;
    walker.lookahead = conventions ? hs_lookahead_create(conventions->instructions) : NULL;
    if (conventions && !walker.lookahead)
        return "Capstone was built without this architecture";
    const char *trouble = win64_unwinder.open(target, "", &walker.native);
    if (trouble) {
        hs_lookahead_destroy(walker.lookahead);
        return trouble;
    }
    walker.hooks.leave = hooks->leave ? hooks->leave : hs_leave;
    walker.hooks.identify = hooks->identify ? hooks->identify : hs_identify;
    walker.hooks.report_methods = hooks->report_methods ? hooks->report_methods : hs_report_methods;
    *state = memcpy(allocate(1, sizeof(walker)), &walker, sizeof(walker));
    return NULL;
}

static const char *open_reference(const struct truestack_target *target, const char *options,
                                  void **state)
{
    return hs_walker_open(target, &(struct hs_hooks){0}, strcmp(options, "java") == 0, state);
}

static void forget_vm(struct hs_vm *vm)
{
    free(vm->codelets.items);
    free(vm->variables.items);
    *vm = (struct hs_vm){0};
}

static void close_walker(void *state)
{
    struct hs_walker *walker = state;
    win64_unwinder.close(walker->native);
    hs_lookahead_destroy(walker->lookahead);
    forget_vm(&walker->vm);
    free(walker);
}

static void load_module(void *state, const struct truestack_module *module)
{
    struct hs_walker *walker = state;
    win64_unwinder.module_loaded(walker->native, module);
    if (!walker->vm.libjvm && hs_is_libjvm(module))
        walker->vm.libjvm = module;
}

static void unload_module(void *state, const struct truestack_module *module)
{
    struct hs_walker *walker = state;
    win64_unwinder.module_unloaded(walker->native, module);
    if (walker->vm.libjvm == module)
        forget_vm(&walker->vm);
}

/** Says whether one writable mapping holds both. */
static bool share_a_stack(const struct truestack_walk *host, uint64_t first, uint64_t second)
{
    uint64_t end = hs_end_of_stack(host, first);
    return end && (second == end || hs_end_of_stack(host, second) == end);
}

enum truestack_ending hs_leave(struct hs_walk *walk, const struct hs_frame *frame,
                               struct unwind_frame *caller)
{
    if (frame->code == HS_NATIVE)
        return win64_walk_step(walk->native, caller, &walk->is_guessing);
    const struct truestack_walk *host = walk->guest.host;
    walk->arch->leave(walk, frame, caller);
    if (walk->guest.has_failed)
        return TRUESTACK_GAVE_UP;
    uint64_t sp = caller->registers[host->target->sp_register] + host->target->stack_bias;
    uint64_t own = walk->reached ? walk->reached : hs_sp(walk, frame) + host->target->stack_bias;
    if (sp % HS_WORD || !share_a_stack(host, own, sp))
        hs_fail(&walk->guest, "the sender's sp, 0x%" PRIx64 ", is not in the stack", sp);
    return walk->guest.has_failed ? TRUESTACK_GAVE_UP : TRUESTACK_UNSTATED;
}

static void check_step(struct hs_walk *walk, const struct hs_frame *frame,
                       const struct hs_frame *caller, struct progress *progress)
{
    bool may_leave_java = frame->code == HS_NATIVE || frame->code == HS_ROUTINES;
    if (caller->code == HS_NATIVE && !may_leave_java)
        hs_fail(&walk->guest, "the sender's pc, 0x%" PRIx64 ", is not in the code cache",
                caller->state.pc);
    progress->has_left_java |= may_leave_java;
    if (walk->reached) {
        if (walk->reached <= progress->reached &&
            (!progress->has_left_java || ++progress->descents > DESCENT_LIMIT))
            hs_fail(&walk->guest, "the frames lead round in a circle at 0x%" PRIx64,
                    caller->state.pc);
        progress->reached = walk->reached;
        progress->has_left_java = may_leave_java;
    }
}

/** Tells apart neighbours whose callers have one sp, since a leaf need take no stack. */
static uint64_t rank_of(const struct hs_frame *frame)
{
    if (frame->code == HS_NATIVE)
        return frame->is_trampoline;
    return hs_kind_of(frame) == TRUESTACK_STUB ? 2 : 3;
}

/** `caller` is NULL if it was not found. */
static bool report(const struct hs_walker *walker, struct hs_walk *walk,
                   const struct hs_frame *frame, const struct hs_frame *caller)
{
    if (walker->follows_anchors && hs_kind_of(frame) & (TRUESTACK_NATIVE | TRUESTACK_STUB))
        return true;
    struct truestack_register registers[UNWIND_REGISTER_LIMIT];
    struct truestack_frame answer = win64_walk_answer(walk->native, registers);
    answer.flags = frame->is_guess ? TRUESTACK_FRAME_GUESS : 0;
    if (caller)
        answer.identity = hs_sp(walk, caller) + rank_of(frame);
    bool is_taken = walk->guest.host->report(walk->guest.host, &answer);
    if (is_taken)
        walker->hooks.report_methods(walk, frame);
    return is_taken;
}

/** Reports `frame`, and finds its caller. Returns TRUESTACK_UNSTATED to go on. */
static enum truestack_ending visit(const struct hs_walker *walker, struct hs_walk *walk,
                                   const struct hs_frame *frame, struct hs_frame *caller,
                                   struct progress *progress)
{
    struct truestack_walk *host = walk->guest.host;
    walk->reached = 0;
    enum truestack_ending ending = walker->follows_anchors
                                       ? hs_leave_by_anchors(walk, frame, &caller->state)
                                       : walker->hooks.leave(walk, frame, &caller->state);
    if (ending == TRUESTACK_UNSTATED) {
        caller->is_guess = walk->is_guessing;
        walker->hooks.identify(walk, caller);
        check_step(walk, frame, caller, progress);
    }

    // The step comes first for the sake of the identity. Its failure is no fault of this frame.
    struct hs_guest step;
    step.has_failed = walk->guest.has_failed;
    if (step.has_failed)
        step = walk->guest;
    walk->guest.has_failed = false;
    if (!report(walker, walk, frame,
                ending == TRUESTACK_UNSTATED && !step.has_failed ? caller : NULL))
        return TRUESTACK_GAVE_UP;
    if (walk->guest.has_failed || step.has_failed)
        return host->give_up(host, step.has_failed ? step.failure : walk->guest.failure);
    return ending;
}

/** Frame 0 is known without a single read, though not what runs in it. */
static enum truestack_ending give_up_at_once(const struct hs_walker *walker, struct hs_walk *walk)
{
    struct truestack_walk *host = walk->guest.host;
    struct truestack_register registers[UNWIND_REGISTER_LIMIT];
    struct truestack_frame answer = win64_walk_answer(walk->native, registers);
    if (!walker->follows_anchors)
        host->report(host, &answer);
    return host->give_up(host, walk->guest.failure);
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    struct hs_walker *walker = state;
    // These are large, and are filled as they are needed.
    struct hs_frame frames[2];
    struct hs_walk walk;
    walk.guest.host = host;
    walk.guest.has_failed = false;
    walk.vm = &walker->vm;
    walk.structs = &walker->vm.structs;
    walk.arch = walker->arch;
    walk.lookahead = walker->lookahead;
    walk.is_guessing = false;
    walk.native = win64_walk_begin(walker->native, host, &frames[0].state);
    frames[0].is_guess = false;
    walker->hooks.identify(&walk, &frames[0]);
    if (walk.guest.has_failed)
        return give_up_at_once(walker, &walk);

    struct progress progress = {0};
    for (;; walk.native->depth++) {
        struct hs_frame *frame = &frames[walk.native->depth % 2];
        walk.native->frame = &frame->state;
        enum truestack_ending ending =
            visit(walker, &walk, frame, &frames[(walk.native->depth + 1) % 2], &progress);
        if (ending != TRUESTACK_UNSTATED)
            return ending;
    }
}

const struct truestack_unwinder hs_unwinder = {
    .size = sizeof(hs_unwinder),
    .api_version = TRUESTACK_API_VERSION,
    .name = "hotspot",
    .about =
        "the reference for HotSpot: follows gHotSpotVMStructs, and unwind tables in native code",
    .arches = "x86_64 aarch64 sparcv9",
    // A leaf and its outlined part have callers with one sp, which is their identity.
    .without = "outlined",
    .variants = "java methods slots",
    .reads = CFI_WALKER_READS | TRUESTACK_READS_WINDOWS_TABLES,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS |
               TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS |
               TRUESTACK_REPORTS_IDENTITY,
    .open = open_reference,
    .close = close_walker,
    .module_loaded = load_module,
    .module_unloaded = unload_module,
    .walk = walk_stack,
    .runtimes = "hotspot",
};
