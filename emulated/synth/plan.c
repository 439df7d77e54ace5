#include "emulated/synth/plan.h"

#include "emulated/synth/saves.h"
#include "emulated/synth/synthesise.h"

#include <inttypes.h>

enum {
    /** The most that `alloca` or `realign` adds to a frame. */
    DYNAMIC_SIZE_LIMIT = ALLOCA_MASK + STACK_ALIGNMENT,
    /** For `_start` and what lies above it. */
    STACK_RESERVE = 64 << 10,
    SIGNAL_FRAME_RESERVE = 16 << 10,
    MEBIBYTE = 1 << 20,
};

/** 0xc5NNNNNNa0000000, for the Nth function: no address, and easy to place in a report. */
static uint64_t frame_value(size_t position)
{
    return UINT64_C(0xc5000000a0000000) | (uint64_t)(position + 1) << 32;
}

/** A set of the ways in which a function is reached. */
enum {
    MUST_RETURN = 1,
    MUST_EXIT = 2,
};

static enum ending choose_ending(const struct function *function, unsigned duties)
{
    if (function->tail_call.text)
        return ENDING_TAIL_CALL;
    if (function->noreturn_call.text)
        return ENDING_NORETURN_CALL;
    if (duties & MUST_EXIT)
        return duties & MUST_RETURN ? ENDING_RETURN_OR_EXIT : ENDING_EXIT;
    return ENDING_RETURN;
}

/** Callers go first, because a tail call hands its maker's duties on. */
static void choose_endings(struct plan *plan, struct arena *arena)
{
    unsigned *duties = arena_allocate(arena, plan->program->function_count, sizeof *duties);
    duties[0] = MUST_RETURN;
    for (size_t i = 0; i < plan->program->handler_count; i++)
        duties[plan->graph.handlers[i]] = MUST_RETURN;
    for (size_t rank = plan->program->function_count; rank-- > 0;) {
        size_t i = plan->graph.callees_first[rank];
        const struct function *function = &plan->program->functions[i];
        const size_t *callees = plan->graph.callees[i];
        struct frame *frame = &plan->frames[i];
        if (function->recurse)
            duties[i] |= MUST_RETURN;
        for (size_t call = 0; call < function->call_count; call++)
            duties[callees[call]] |= MUST_RETURN;
        frame->ending = choose_ending(function, duties[i]);
        if (callee_count(function) > function->call_count) {
            frame->target.id = callees[function->call_count];
            duties[frame->target.id] |= frame->ending == ENDING_TAIL_CALL ? duties[i] : MUST_EXIT;
        }
    }
}

static void find_exit_marks(struct plan *plan)
{
    for (size_t rank = 0; rank < plan->program->function_count; rank++) {
        size_t i = plan->graph.callees_first[rank];
        const struct frame *frame = &plan->frames[i];
        plan->needs_exit_mark[i] = frame->ending == ENDING_TAIL_CALL
                                       ? plan->needs_exit_mark[frame->target.id]
                                       : frame->ending == ENDING_RETURN_OR_EXIT;
    }
}

/** The stack that a call to function `i` uses, given the same for its callees. */
static uint64_t stack_need(const struct plan *plan, size_t i, const uint64_t *needs)
{
    const struct frame *frame = &plan->frames[i];
    const struct function *function = frame->function;
    bool dynamic = function->shape == SHAPE_ALLOCA || function->shape == SHAPE_REALIGN;
    uint64_t size = frame->depth + (dynamic ? DYNAMIC_SIZE_LIMIT : 0U);
    uint64_t innermost = size;
    for (size_t call = 0; call < callee_count(function); call++) {
        bool replaces = call == function->call_count && frame->ending == ENDING_TAIL_CALL;
        uint64_t need = needs[plan->graph.callees[i][call]] + (replaces ? 0 : size);
        innermost = need > innermost ? need : innermost;
    }
    return function->recurse * size + innermost;
}

static bool measure_stack(struct plan *plan, struct arena *arena, struct error *error)
{
    uint64_t *needs = arena_allocate(arena, plan->program->function_count, sizeof *needs);
    for (size_t rank = 0; rank < plan->program->function_count; rank++) {
        size_t i = plan->graph.callees_first[rank];
        const struct name *name = &plan->program->functions[i].name;
        needs[i] = stack_need(plan, i, needs);
        if (needs[i] + STACK_RESERVE > STACK_SIZE_LIMIT)
            return FAIL_AT(error, name->place,
                           "a call to '%s' needs %" PRIu64 " MiB of stack; the limit is %d MiB",
                           name->text, round_up(needs[i] + STACK_RESERVE, MEBIBYTE) / MEBIBYTE,
                           STACK_SIZE_LIMIT / MEBIBYTE);
    }
    plan->stack_size = needs[0] + STACK_RESERVE;
    // Handlers may nest, each under a signal frame.
    for (size_t i = 0; i < plan->program->handler_count; i++)
        plan->stack_size += needs[plan->graph.handlers[i]] + SIGNAL_FRAME_RESERVE;
    if (plan->stack_size > STACK_SIZE_LIMIT)
        return FAIL_AT(error, plan->program->handlers->place,
                       "with its signal handlers, the program passes the limit of %d MiB of stack",
                       STACK_SIZE_LIMIT / MEBIBYTE);
    return true;
}

bool plan_build(struct plan *plan, const struct program *program, const struct arch *arch,
                struct arena *arena, struct error *error)
{
    *plan = (struct plan){
        .program = program,
        .frames = arena_allocate(arena, program->function_count, sizeof *plan->frames),
        .needs_exit_mark = arena_allocate(arena, program->function_count, sizeof(bool)),
    };
    if (!call_graph_build(&plan->graph, program, arena, error))
        return false;
    choose_endings(plan, arena);
    find_exit_marks(plan);
    for (size_t i = 0; i < program->function_count; i++) {
        struct frame *frame = &plan->frames[i];
        frame->function = &program->functions[i];
        frame->value = frame_value(i);
        frame->checks_depth = frame->function->recurse && program->handler_count;
        if (!saves_choose(frame, arch, error))
            return false;
        arch->frames->lay_out(frame);
    }
    plan->stack_size = program->stack_size;
    return program->stack_size || measure_stack(plan, arena, error);
}
