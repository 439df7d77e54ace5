#include "emulated/synth/emit.h"

#include "emulated/synth/cfi.h"
#include "emulated/synth/win64.h"

static const struct {
    enum rule_timing prologue;
    enum rule_timing afterwards;
} timings[] = {
    [UNWIND_INFO_FULL] = {RULES_IN_PLACE, RULES_IN_PLACE},
    [UNWIND_INFO_BODY] = {RULES_FROM_ENTRY, RULES_DROPPED},
    [UNWIND_INFO_NONE] = {RULES_DROPPED, RULES_DROPPED},
    [UNWIND_INFO_BYTES] = {RULES_DROPPED, RULES_DROPPED},
};

/** Its body is all of it, unless that is changed before it ends. */
static struct routine begin_routine(struct code *code, const char *name, enum unwind_info info)
{
    cfi_startproc(code, timings[info].prologue);
    return (struct routine){
        .name = name,
        .start = code_address(code),
        .body_start = code_address(code),
        .fde = info == UNWIND_INFO_NONE ? FDE_NONE : FDE_ORDINARY,
        .rules_start = code->rules.count,
    };
}

static struct routine begin_function(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    struct routine routine = begin_routine(code, function->name.text, function->unwind_info);
    routine.frame = frame;
    if (routine.fde != FDE_NONE && function->sign == SIGN_KEY_B)
        routine.fde = FDE_B_KEY;
    if (frame->given_rules) {
        routine.given_rules = frame->given_rules->text;
        routine.given_size = frame->given_rules->size;
    }
    return routine;
}

static struct routine end_routine(const struct code *code, struct routine routine)
{
    routine.end = code_address(code);
    routine.body_end = routine.body_end ? routine.body_end : routine.end;
    routine.rules_end = code->rules.count;
    return routine;
}

static void emit_exit(struct code *code)
{
    code->arch->frames->system_call(code, code->arch->frames->exit_call, 0);
}

struct routine emit_start(struct code *code)
{
    const struct arch_frames *emit = code->arch->frames;
    struct routine routine = begin_routine(code, START_NAME, UNWIND_INFO_FULL);
    cfi_undefined(code, emit->return_column);
    emit->start(code);
    routine.body_start = code_address(code);
    emit->call(code, (struct label){0});
    emit_exit(code);
    return end_routine(code, routine);
}

struct routine emit_trampoline(struct code *code, const struct trampoline *trampoline)
{
    struct routine routine = begin_routine(code, TRAMPOLINE_NAME, UNWIND_INFO_NONE);
    routine.is_trampoline = true;
    routine.fde = trampoline->rules ? FDE_SIGNAL : FDE_NONE;
    bytes_add(&code->text, trampoline->code, trampoline->code_size);
    routine.given_rules = trampoline->rules;
    routine.given_size = trampoline->rules_size;
    return end_routine(code, routine);
}

struct routine emit_stub(struct code *code, const char *name, struct label target)
{
    struct routine routine = begin_routine(code, name, UNWIND_INFO_FULL);
    code->arch->frames->jump(code, target);
    return end_routine(code, routine);
}

struct routine emit_probe(struct code *code)
{
    struct routine routine = begin_routine(code, PROBE_NAME, UNWIND_INFO_FULL);
    code_place(code, code->probe);
    code->arch->frames->probe(code);
    return end_routine(code, routine);
}

struct routine emit_hand_written(struct code *code, const struct frame *frame, uint64_t start)
{
    struct routine routine = begin_function(code, frame);
    routine.start = routine.body_start = start;
    if (frame->function->assembly.count && !frame->given_rules)
        routine.fde = FDE_NONE;
    return end_routine(code, routine);
}

/** The function's `calls`, with the loads and unloads between them. */
static void emit_steps(struct code *code, const struct plan *plan, size_t position)
{
    const struct arch_frames *emit = code->arch->frames;
    const struct function *function = &plan->program->functions[position];
    size_t next = 0;
    for (size_t call = 0; call <= function->call_count; call++) {
        for (; next < function->module_step_count &&
               function->module_steps[next].calls_before == call;
             next++) {
            const struct module_step *step = &function->module_steps[next];
            emit->system_call(
                code, step->is_load ? SYSCALL_NUMBER_LOAD_MODULE : SYSCALL_NUMBER_UNLOAD_MODULE,
                (uint32_t)module_index(plan->program, &step->module));
        }
        if (call < function->call_count)
            emit->call(code, (struct label){plan->graph.callees[position][call]});
    }
}

static void enter_stack(struct code *code, const struct plan *plan, const struct frame *frame)
{
    const struct extra_stack *stack =
        &plan->stacks[stack_index(plan->program, &frame->function->stack)];
    code->arch->frames->enter_stack(code, frame, stack->end);
}

/** Only the innermost frame of a recursion makes the other calls, so costs do not multiply. */
static void emit_calls(struct code *code, const struct plan *plan, size_t position)
{
    const struct arch_frames *emit = code->arch->frames;
    const struct frame *frame = &plan->frames[position];
    bool switches = frame->function->stack.text && frame->function->call_count;
    struct label done = code_new_label(code);
    if (frame->function->recurse)
        emit->recurse(code, frame, (struct label){position}, done);
    struct cfa_rule before = code->cfa;
    if (switches)
        enter_stack(code, plan, frame);
    emit_steps(code, plan, position);
    if (switches) {
        emit->leave_stack(code);
        cfi_reinstate_cfa(code, before);
    }
    code_place(code, done);
}

static void emit_noreturn_call(struct code *code, const struct plan *plan,
                               const struct frame *frame)
{
    if (frame->function->stack.text)
        enter_stack(code, plan, frame);
    if (plan->needs_exit_mark[frame->target.id])
        code->arch->frames->mark_exit(code);
    code->arch->frames->call(code, frame->target);
}

struct routine emit_function(struct code *code, const struct plan *plan, size_t position)
{
    const struct arch_frames *emit = code->arch->frames;
    const struct frame *frame = &plan->frames[position];
    struct routine routine = begin_function(code, frame);
    code_place(code, (struct label){position});
    if (frame->checks_depth)
        emit->check_depth(code);
    emit->prologue(code, frame);

    routine.body_start = code_address(code);
    code->timing = timings[frame->function->unwind_info].afterwards;
    emit->fill(code, frame);
    emit_calls(code, plan, position);
    if (frame->ending == ENDING_NORETURN_CALL)
        emit_noreturn_call(code, plan, frame);
    else if (frame->ending == ENDING_EXIT)
        emit_exit(code);
    routine.body_end = code_address(code);

    if (frame->ending != ENDING_NORETURN_CALL && frame->ending != ENDING_EXIT)
        emit->epilogue(code, frame);
    if (frame->ending == ENDING_NORETURN_CALL && emit->pad)
        emit->pad(code, frame);
    return end_routine(code, routine);
}
