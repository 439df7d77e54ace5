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

struct routine routine_begin(struct code *code, const char *name, enum unwind_info info)
{
    return routine_begin_in(code, 0, name, info);
}

struct routine routine_begin_in(struct code *code, uint64_t mode, const char *name,
                                enum unwind_info info)
{
    code_set_mode(code, mode);
    cfi_startproc(code, timings[info].prologue);
    return (struct routine){
        .name = name,
        .start = code_address(code),
        .body_start = code_address(code),
        .fde = info == UNWIND_INFO_NONE ? FDE_NONE : FDE_ORDINARY,
        .rules_start = code->rules.count,
    };
}

struct routine routine_begin_function(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    struct routine routine =
        routine_begin_in(code, frame->mode, function->name.text, function->unwind_info);
    routine.frame = frame;
    if (routine.fde != FDE_NONE && function->sign == SIGN_KEY_B)
        routine.fde = FDE_B_KEY;
    if (frame->given_rules) {
        routine.given_rules = frame->given_rules->text;
        routine.given_size = frame->given_rules->size;
    }
    return routine;
}

void routine_begin_body(struct code *code, struct routine *routine)
{
    routine->body_start = code_address(code);
    code->timing = timings[routine->frame->function->unwind_info].afterwards;
}

struct routine routine_end(const struct code *code, struct routine routine)
{
    routine.end = code_address(code);
    routine.body_end = routine.body_end ? routine.body_end : routine.end;
    routine.rules_end = code->rules.count;
    return routine;
}

void emit_exit(struct code *code)
{
    code->arch->frames->system_call(code, code->arch->frames->exit_call, 0);
}

void emit_bare_return(struct code *code)
{
    static const struct function leaf = {.shape = SHAPE_LEAF};
    struct frame frame = {.function = &leaf};
    code->arch->frames->lay_out(&frame);
    code->arch->frames->epilogue(code, &frame);
}

struct routine emit_start(struct code *code)
{
    const struct arch_frames *emit = code->arch->frames;
    struct routine routine = routine_begin(code, START_NAME, UNWIND_INFO_FULL);
    cfi_undefined(code, emit->return_column);
    emit->start(code);
    routine.body_start = code_address(code);
    emit->call(code, (struct label){0});
    emit_exit(code);
    return routine_end(code, routine);
}

struct routine emit_trampoline(struct code *code, const struct trampoline *trampoline)
{
    struct routine routine = routine_begin(code, TRAMPOLINE_NAME, UNWIND_INFO_NONE);
    routine.is_trampoline = true;
    routine.fde = trampoline->rules ? FDE_SIGNAL : FDE_NONE;
    bytes_add(&code->text, trampoline->code, trampoline->code_size);
    routine.given_rules = trampoline->rules;
    routine.given_size = trampoline->rules_size;
    return routine_end(code, routine);
}

struct routine emit_stub(struct code *code, uint64_t mode, const char *name, struct label target)
{
    struct routine routine = routine_begin_in(code, mode, name, UNWIND_INFO_FULL);
    code->arch->frames->jump(code, target);
    return routine_end(code, routine);
}

struct routine emit_probe(struct code *code)
{
    struct routine routine = routine_begin(code, PROBE_NAME, UNWIND_INFO_FULL);
    code_place(code, code->probe);
    code->arch->frames->probe(code);
    return routine_end(code, routine);
}

struct routine emit_hand_written(struct code *code, const struct frame *frame, uint64_t start)
{
    struct routine routine = routine_begin_function(code, frame);
    routine.start = routine.body_start = start;
    if (frame->function->assembly.count && !frame->given_rules)
        routine.fde = FDE_NONE;
    return routine_end(code, routine);
}
