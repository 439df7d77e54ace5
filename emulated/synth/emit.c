#include "emulated/synth/emit.h"

#include "emulated/synth/cfi.h"

static const struct {
    enum rule_timing prologue;
    enum rule_timing afterwards;
} timings[] = {
    [UNWIND_INFO_FULL] = {RULES_IN_PLACE, RULES_IN_PLACE},
    [UNWIND_INFO_BODY] = {RULES_FROM_ENTRY, RULES_DROPPED},
    [UNWIND_INFO_NONE] = {RULES_DROPPED, RULES_DROPPED},
};

static struct routine begin_routine(struct code *code, const char *name, enum unwind_info info)
{
    cfi_startproc(code, timings[info].prologue);
    return (struct routine){
        .name = name,
        .start = code->text.size,
        .has_rules = info != UNWIND_INFO_NONE,
        .rules_start = code->rules.size,
    };
}

static void end_routine(const struct code *code, struct routine *routine)
{
    routine->end = code->text.size;
    routine->rules_end = code->rules.size;
}

struct routine emit_start(struct code *code)
{
    const struct arch_frames *emit = code->arch->frames;
    struct routine routine = begin_routine(code, START_NAME, UNWIND_INFO_FULL);
    cfi_undefined(code, emit->return_column);
    emit->start(code);
    routine.body_start = code->text.size;
    emit->call(code, (struct label){0});
    emit->exit(code);
    routine.body_end = code->text.size;
    end_routine(code, &routine);
    return routine;
}

struct routine emit_trampoline(struct code *code, const struct trampoline *trampoline)
{
    struct routine routine = begin_routine(code, TRAMPOLINE_NAME,
                                           trampoline->rules ? UNWIND_INFO_FULL : UNWIND_INFO_NONE);
    routine.trampoline = trampoline;
    bytes_add(&code->text, trampoline->code, trampoline->code_size);
    bytes_add(&code->rules, trampoline->rules, trampoline->rules_size);
    end_routine(code, &routine);
    routine.body_start = routine.start;
    routine.body_end = routine.end;
    return routine;
}

/** Only the innermost frame of a recursion makes the other calls, so their costs do not multiply.
 */
static void emit_calls(struct code *code, const struct plan *plan, size_t position)
{
    const struct arch_frames *emit = code->arch->frames;
    const struct function *function = &plan->program->functions[position];
    struct label done = code_new_label(code);
    if (function->recurse)
        emit->recurse(code, &plan->frames[position], (struct label){position}, done);
    for (size_t i = 0; i < function->call_count; i++)
        emit->call(code, (struct label){plan->graph.callees[position][i]});
    code_place(code, done);
}

struct routine emit_function(struct code *code, const struct plan *plan, size_t position)
{
    const struct arch_frames *emit = code->arch->frames;
    const struct frame *frame = &plan->frames[position];
    enum unwind_info info = frame->function->unwind_info;
    struct routine routine = begin_routine(code, frame->function->name.text, info);
    code_place(code, (struct label){position});
    if (frame->checks_depth)
        emit->check_depth(code);
    emit->prologue(code, frame);

    routine.body_start = code->text.size;
    code->timing = timings[info].afterwards;
    emit->fill(code, frame);
    emit_calls(code, plan, position);
    if (frame->ending == ENDING_NORETURN_CALL) {
        if (plan->needs_exit_mark[frame->target.id])
            emit->mark_exit(code);
        emit->call(code, frame->target);
    } else if (frame->ending == ENDING_EXIT) {
        emit->exit(code);
    }
    routine.body_end = code->text.size;

    if (frame->ending != ENDING_NORETURN_CALL && frame->ending != ENDING_EXIT)
        emit->epilogue(code, frame);
    end_routine(code, &routine);
    return routine;
}
