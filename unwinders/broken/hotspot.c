/* Defects in walking HotSpot's frames. Each has been a profiler's, or the VM's own. */
#include "broken/family.h"
#include "hotspot/logical.h"
#include "hotspot/methods.h"
#include "hotspot/walker.h"

enum {
    SIZE_IN_EPILOGUE,
    SIZE_IN_PROLOGUE,
    FOLLOWS_FP,
    EXTENDED_SP,
    RECORD_AT_SP,
    ONE_SIDED_BOUND,
    STOPS_AT_JIT,
    JIT_AS_LEAF,
    DEOPT_PC,
    NO_INLINING,
    STALE_BCP,
    NO_ANCHOR,
    DEFECT_COUNT,
};

static void set_sp(const struct hs_walk *walk, struct unwind_frame *frame, uint64_t sp)
{
    unwind_frame_set(frame, walk->guest.host->target->sp_register, sp);
}

static uint64_t fp_of(struct hs_walk *walk, const struct hs_frame *frame)
{
    return hs_register(walk, frame, walk->guest.host->target->fp_register);
}

/** The reference steps over a whole frame by its size. */
static enum truestack_ending leave_as_whole_if(bool is_taken_for_whole, struct hs_walk *walk,
                                               const struct hs_frame *frame,
                                               struct unwind_frame *caller)
{
    if (frame->code != HS_NMETHOD || !is_taken_for_whole)
        return hs_leave(walk, frame, caller);
    struct hs_frame whole = *frame;
    whole.state.interrupted = false;
    whole.is_whole = true;
    return hs_leave(walk, &whole, caller);
}

static enum truestack_ending size_in_epilogue(struct hs_walk *walk, const struct hs_frame *frame,
                                              struct unwind_frame *caller)
{
    return leave_as_whole_if(frame->code == HS_NMETHOD &&
                                 frame->state.pc >= frame->blob.frame_complete,
                             walk, frame, caller);
}

static enum truestack_ending size_in_prologue(struct hs_walk *walk, const struct hs_frame *frame,
                                              struct unwind_frame *caller)
{
    return leave_as_whole_if(frame->code == HS_NMETHOD &&
                                 frame->state.pc < frame->blob.frame_complete,
                             walk, frame, caller);
}

static enum truestack_ending follow_fp(struct hs_walk *walk, const struct hs_frame *frame,
                                       struct unwind_frame *caller)
{
    if (frame->code != HS_NMETHOD || frame->state.interrupted)
        return hs_leave(walk, frame, caller);
    uint64_t fp = fp_of(walk, frame);
    hs_leave_by_record(walk, fp, fp + HS_WORD + HS_WORD, caller);
    return walk->guest.has_failed ? TRUESTACK_GAVE_UP : TRUESTACK_UNSTATED;
}

static enum truestack_ending keep_extended_sp(struct hs_walk *walk, const struct hs_frame *frame,
                                              struct unwind_frame *caller)
{
    enum truestack_ending ending = hs_leave(walk, frame, caller);
    bool may_extend = frame->code == HS_INTERPRETER || frame->code == HS_RICOCHET;
    // Where the frame ends: at the fp on SPARC, and elsewhere above the record that that points to.
    if (ending == TRUESTACK_UNSTATED && may_extend && !frame->state.interrupted)
        set_sp(walk, caller,
               fp_of(walk, frame) + (walk->guest.host->target->stack_bias ? 0 : 2 * HS_WORD));
    return ending;
}

/** It adds a native frame's size to x29, which is the sp only if the record is at the bottom. */
static enum truestack_ending take_fp_for_sp(struct hs_walk *walk, const struct hs_frame *frame,
                                            struct unwind_frame *caller)
{
    enum truestack_ending ending = hs_leave(walk, frame, caller);
    if (ending != TRUESTACK_UNSTATED || frame->code != HS_NATIVE)
        return ending;
    uint64_t size = caller->registers[walk->guest.host->target->sp_register] - hs_sp(walk, frame);
    uint64_t fp = fp_of(walk, frame);
    if (fp - hs_sp(walk, frame) < size)
        set_sp(walk, caller, fp + size);
    return ending;
}

static enum truestack_ending bound_from_above(struct hs_walk *walk, const struct hs_frame *frame,
                                              struct unwind_frame *caller)
{
    const struct truestack_walk *host = walk->guest.host;
    if (frame->code == HS_NATIVE)
        return hs_leave(walk, frame, caller);
    walk->arch->leave(walk, frame, caller);
    if (!walk->guest.has_failed && caller->registers[host->target->sp_register] > host->stack_end)
        hs_fail(&walk->guest, "the sender's sp is above the stack");
    return walk->guest.has_failed ? TRUESTACK_GAVE_UP : TRUESTACK_UNSTATED;
}

static enum truestack_ending stop_at_jit(struct hs_walk *walk, const struct hs_frame *frame,
                                         struct unwind_frame *caller)
{
    return frame->code == HS_NATIVE ? hs_leave(walk, frame, caller) : TRUESTACK_COMPLETE;
}

static void report_no_methods(struct hs_walk *walk, const struct hs_frame *frame)
{
    (void)walk;
    (void)frame;
}

static enum truestack_ending take_jit_for_leaf(struct hs_walk *walk, const struct hs_frame *frame,
                                               struct unwind_frame *caller)
{
    if (frame->code == HS_NATIVE)
        return hs_leave(walk, frame, caller);
    struct hs_frame leaf = *frame;
    leaf.code = HS_FRAMELESS;
    return hs_leave(walk, &leaf, caller);
}

static void keep_handler_pc(struct hs_walk *walk, struct hs_frame *frame)
{
    uint64_t pc = frame->state.pc;
    hs_identify(walk, frame);
    frame->state.pc = pc;
}

/** It reads the wrong field for the base of a thread's stack, so it finds no thread. */
static void lose_threads(struct hs_walk *walk, struct hs_frame *frame)
{
    hs_identify(walk, frame);
    walk->vm->structs.thread.stack_base = walk->structs->thread.poll_pc;
}

static void report_outer_method(struct hs_walk *walk, const struct hs_frame *frame)
{
    if (frame->code != HS_NMETHOD) {
        hs_report_methods(walk, frame);
        return;
    }
    char name[HS_NAME_SIZE];
    struct hs_method method = hs_read_method(
        walk, hs_word(&walk->guest, frame->blob.address + walk->structs->nmethod.method));
    hs_name_method(walk, &method, name);
    const struct truestack_logical_frame logical = {sizeof(logical),    name, TRUESTACK_NO_BCI,
                                                    TRUESTACK_COMPILED, "c2", 0};
    walk->guest.host->report_logical(walk->guest.host, &logical);
}

static void report_saved_bcp(struct hs_walk *walk, const struct hs_frame *frame)
{
    struct hs_frame stale = *frame;
    if (frame->code == HS_INTERPRETER && frame->codelet.role == HS_BYTECODE)
        stale.codelet.role = HS_RETURN_ENTRY;
    hs_report_methods(walk, &stale);
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    static const struct hs_hooks hooks[DEFECT_COUNT] = {
        [SIZE_IN_EPILOGUE] = {.leave = size_in_epilogue},
        [SIZE_IN_PROLOGUE] = {.leave = size_in_prologue},
        [FOLLOWS_FP] = {.leave = follow_fp},
        [EXTENDED_SP] = {.leave = keep_extended_sp},
        [RECORD_AT_SP] = {.leave = take_fp_for_sp},
        [ONE_SIDED_BOUND] = {.leave = bound_from_above},
        [STOPS_AT_JIT] = {.leave = stop_at_jit, .report_methods = report_no_methods},
        [JIT_AS_LEAF] = {.leave = take_jit_for_leaf},
        [DEOPT_PC] = {.identify = keep_handler_pc},
        [NO_INLINING] = {.report_methods = report_outer_method},
        [STALE_BCP] = {.report_methods = report_saved_bcp},
        [NO_ANCHOR] = {.identify = lose_threads},
    };
    return hs_walker_open(target, &hooks[number], number == NO_ANCHOR, state);
}

static void declare(int number, struct truestack_unwinder *unwinder)
{
    static const char flat[] = "x86_64 aarch64";
    static const char *const arches[DEFECT_COUNT] = {
        [SIZE_IN_EPILOGUE] = flat, [FOLLOWS_FP] = flat,      [ONE_SIDED_BOUND] = flat,
        [STALE_BCP] = flat,        [JIT_AS_LEAF] = "x86_64", [RECORD_AT_SP] = "aarch64",
        [NO_ANCHOR] = flat,
    };
    if (arches[number])
        unwinder->arches = arches[number];
    if (number == NO_ANCHOR) {
        unwinder->reports = TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS;
        unwinder->hides = TRUESTACK_NATIVE | TRUESTACK_STUB;
    }
    if (number == ONE_SIDED_BOUND)
        unwinder->habits |= TRUESTACK_UNCHECKED_READS;
}

static const struct family_defect defects[] = {
    {"hotspot-size-in-epilogue", "steps by a method's frame size after the frame is popped",
     SIZE_IN_EPILOGUE},
    {"hotspot-size-in-prologue", "takes no notice of the frame-complete offset", SIZE_IN_PROLOGUE},
    {"hotspot-follows-fp", "expects compiled code to keep a frame pointer", FOLLOWS_FP},
    {"hotspot-extended-sp", "counts from a caller's sp as its callee has extended it", EXTENDED_SP},
    {"hotspot-record-at-sp", "takes a native frame's x29 for its sp", RECORD_AT_SP},
    {"hotspot-one-sided-bound", "checks only that a sender's sp is not above the stack",
     ONE_SIDED_BOUND},
    {"hotspot-stops-at-jit", "ends on a bare address at the first generated code", STOPS_AT_JIT},
    {"hotspot-jit-as-leaf", "follows the one entry with no codes that Windows has for all of it",
     JIT_AS_LEAF},
    {"hotspot-deopt-pc", "gives a deoptimised frame its deopt handler's pc", DEOPT_PC},
    {"hotspot-no-inlining", "gives each compiled frame only its outermost method", NO_INLINING},
    {"hotspot-stale-bcp", "reads the running method's bytecode pointer from its frame", STALE_BCP},
    {"hotspot-no-anchor", "lists only Java frames, and cannot find the thread's anchor", NO_ANCHOR},
    {0},
};

const struct family hotspot_family = {&hs_unwinder, open_defect, defects, declare};
