#include "emulated/synth/plan.h"

#include "emulated/synth/hand_written.h"
#include "emulated/synth/lowering.h"
#include "emulated/synth/saves.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/win64.h"

#include <inttypes.h>

enum {
    /** The most that `alloca` or `realign` adds to a frame. */
    DYNAMIC_SIZE_LIMIT = ALLOCA_MASK + STACK_ALIGNMENT,
    /** For `_start` and what lies above it. */
    STACK_RESERVE = 64 << 10,
    SIGNAL_FRAME_RESERVE = 16 << 10,
    HAND_WRITTEN_RESERVE = 1 << 20,
    /** What a runtime may add to a frame, with the stubs and adapters that its calls go through. */
    RUNTIME_FRAME_RESERVE = 2 << 10,
    RUNTIME_SLOT_RESERVE = 32,
    MEBIBYTE = 1 << 20,
};

/** 0xc5NNNNNNa0000000 or 0xeNN00000, for the Nth function: no address, and easy to place. */
static uint64_t frame_value(const struct arch *arch, size_t position)
{
    if (arch->word_size < sizeof(uint64_t))
        return UINT32_C(0xe0000000) | (uint32_t)(uint8_t)(position + 1) << 20;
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
static void choose_endings(struct plan *plan, const bool *is_entered, struct arena *arena)
{
    unsigned *duties = arena_allocate(arena, plan->program->function_count, sizeof *duties);
    duties[0] = MUST_RETURN;
    for (size_t rank = plan->program->function_count; rank-- > 0;) {
        size_t i = plan->graph.callees_first[rank];
        const struct function *function = &plan->program->functions[i];
        const size_t *callees = plan->graph.callees[i];
        struct frame *frame = &plan->frames[i];
        if (function->recurse || is_entered[i])
            duties[i] |= MUST_RETURN;
        for (size_t call = 0; call < function->call_count; call++)
            duties[callees[call]] |= MUST_RETURN;
        frame->ending =
            is_hand_written(function) ? ENDING_RETURN : choose_ending(function, duties[i]);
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

/** Hand-written code may change EXIT_MARK, so it must not run while that is needed. */
static bool follow_hand_written_code(struct plan *plan, struct error *error)
{
    for (size_t rank = 0; rank < plan->program->function_count; rank++) {
        size_t i = plan->graph.callees_first[rank];
        struct frame *frame = &plan->frames[i];
        const struct function *function = frame->function;
        frame->reaches_hand_written_code = has_given_code(function);
        for (size_t call = 0; call < callee_count(function); call++)
            frame->reaches_hand_written_code |=
                plan->frames[plan->graph.callees[i][call]].reaches_hand_written_code;
        if (frame->ending == ENDING_NORETURN_CALL && plan->needs_exit_mark[frame->target.id] &&
            plan->frames[frame->target.id].reaches_hand_written_code)
            return FAIL_AT(error, function->noreturn_call.place,
                           "'%s' must return from other calls and runs hand-written code, so it "
                           "cannot tell that this call is not to return; use a function of its own",
                           function->noreturn_call.text);
    }
    return true;
}

/** The stack that a call to function `i` uses, given the same for its callees. */
static uint64_t stack_need(const struct plan *plan, size_t i, const uint64_t *needs)
{
    const struct frame *frame = &plan->frames[i];
    const struct function *function = frame->function;
    bool dynamic = function->shape == SHAPE_ALLOCA || function->shape == SHAPE_REALIGN ||
                   frame->frame_register;
    uint64_t size = frame->depth + frame->scalable_size + (dynamic ? DYNAMIC_SIZE_LIMIT : 0U);
    size += pushed_size(plan->arch, function->code_shape.arguments) +
            (function->code_shape.sp_rule == SP_SAVED ? pushed_size(plan->arch, 1) : 0);
    if (function->managed)
        size += RUNTIME_FRAME_RESERVE;
    for (size_t scope = 0; scope < function->scope_count; scope++)
        size += (uint64_t)function->scopes[scope].slot_count * RUNTIME_SLOT_RESERVE;
    uint64_t innermost = size;
    for (size_t call = 0; call < callee_count(function); call++) {
        bool replaces = call == function->call_count && frame->ending == ENDING_TAIL_CALL;
        uint64_t need = needs[plan->graph.callees[i][call]] + (replaces ? 0 : size);
        innermost = need > innermost ? need : innermost;
    }
    return function->recurse * size + innermost;
}

static bool measure_stack(struct plan *plan, const bool *is_entered, struct arena *arena,
                          struct error *error)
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
    if (plan->has_hand_written_code)
        plan->stack_size += HAND_WRITTEN_RESERVE;
    // Nothing says where the other entries happen, so allow for all at once.
    for (size_t i = 0; i < plan->program->function_count; i++) {
        plan->stack_size += is_entered[i] ? needs[i] + SIGNAL_FRAME_RESERVE : 0;
        if (plan->stack_size > STACK_SIZE_LIMIT)
            return FAIL_AT(error, plan->program->functions[i].name.place,
                           "with this function, the program may pass the limit of %d MiB of stack",
                           STACK_SIZE_LIMIT / MEBIBYTE);
    }
    return true;
}

static bool build_objects(struct plan *plan, struct arena *arena, struct error *error)
{
    for (size_t i = 0; i < plan->program->function_count; i++) {
        const struct function *function = &plan->program->functions[i];
        if (function->is_thumb && !plan->arch->mode_mask)
            return FAIL_UNSUPPORTED(error, function->name.place, "%s has no Thumb code",
                                    plan->arch->name);
        plan->has_hand_written_code |= has_given_code(function);
        if (has_given_code(function) && !hand_written_build(&plan->objects[i], plan->program,
                                                            function, plan->arch, arena, error))
            return false;
    }
    return true;
}

/** For each function: a signal or hand-written code may enter it, unseen by the call graph. */
static bool *find_entries(const struct plan *plan, struct arena *arena)
{
    bool *is_entered = arena_allocate(arena, plan->program->function_count, sizeof *is_entered);
    for (size_t i = 0; i < plan->program->handler_count; i++)
        is_entered[plan->graph.handlers[i]] = true;
    for (size_t i = 0; i < plan->program->function_count; i++) {
        const struct object *object = &plan->objects[i];
        size_t callee = 0;
        for (size_t j = 0; j < object->symbol_count; j++)
            if (object->symbols[j].is_undefined &&
                call_graph_find(&plan->graph, object->symbols[j].name, &callee))
                is_entered[callee] = true;
    }
    return is_entered;
}

static bool check_entry(const struct function *function, bool is_entered, struct error *error)
{
    return !is_entered || is_called_natively(function) ||
           FAIL_AT(error, function->name.place,
                   "hand-written code cannot call '%s', which is a %s frame; call it through a "
                   "function that has 'calls: %s'",
                   function->name.text, function->managed->name, function->name.text);
}

static bool check_features(const struct function *function, const struct arch *arch,
                           struct error *error)
{
    if (function->sign != SIGN_NONE && !arch->frames->signs)
        return FAIL_UNSUPPORTED(error, function->name.place, "%s does not sign return addresses",
                                arch->name);
    if (function->shape == SHAPE_SCALABLE && !arch->frames->scales)
        return FAIL_UNSUPPORTED(error, function->name.place, "%s has no scalable frames",
                                arch->name);
    if (function->code_shape.outlined == OUTLINED_SAVES && !arch->frames->code_shapes->millicode)
        return FAIL_UNSUPPORTED(error, function->name.place,
                                "%s has no routines that save registers", arch->name);
    return true;
}

static bool plan_frame(struct plan *plan, size_t position, struct error *error)
{
    const struct program *program = plan->program;
    const struct function *function = &program->functions[position];
    struct frame *frame = &plan->frames[position];
    frame->function = function;
    frame->mode = has_given_code(function) ? plan->objects[position].text->mode
                                           : mode_of(plan->arch, function);
    plan->homes[position] = module_index(program, &function->module);
    if (function->unwind_info == UNWIND_INFO_BYTES &&
        !variant_choose(&frame->given_rules, &function->rules, "unwind_info", plan->arch, error))
        return false;
    if (is_hand_written(function))
        return true;
    const struct arch *arch = plan_module_arch(plan, plan->homes[position]);
    if (!check_features(function, arch, error) || !saves_choose(frame, arch, error))
        return false;
    if (function->shape == SHAPE_SCALABLE && !plan->vector_length)
        plan->vector_length = VECTOR_LENGTH_DEFAULT;
    frame->vector_length = plan->vector_length;
    frame->value = frame_value(arch, position);
    frame->checks_depth = function->recurse && (program->handler_count ||
                                                plan->has_hand_written_code || plan->has_runtime);
    arch->frames->lay_out(frame);
    return true;
}

bool plan_build(struct plan *plan, const struct program *program, const struct arch *arch,
                struct arena *arena, struct error *error)
{
    size_t count = program->function_count;
    *plan = (struct plan){
        .program = program,
        .arch = arch,
        .frames = arena_allocate(arena, count, sizeof *plan->frames),
        .needs_exit_mark = arena_allocate(arena, count, sizeof(bool)),
        .objects = arena_allocate(arena, count, sizeof *plan->objects),
        .homes = arena_allocate(arena, count, sizeof *plan->homes),
        .vector_length = arch->frames->scales ? program->vector_length : 0,
        .has_runtime = runtime_of_program(program) != NULL,
        .win64_modules = win64_modules(program),
        .stack_size = program->stack_size,
    };
    if (plan->win64_modules && !arch->win64)
        return FAIL_UNSUPPORTED(error, (struct place){0}, "%s has no Windows frames", arch->name);
    if (!call_graph_build(&plan->graph, program, arena, error) ||
        !build_objects(plan, arena, error))
        return false;
    const bool *is_entered = find_entries(plan, arena);
    choose_endings(plan, is_entered, arena);
    find_exit_marks(plan);
    if (!win64_plan(plan, is_entered, arena, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_entry(&program->functions[i], is_entered[i], error) ||
            !plan_frame(plan, i, error))
            return false;
    return follow_hand_written_code(plan, error) &&
           (program->stack_size || measure_stack(plan, is_entered, arena, error));
}
