/* Moves that make functions plainer. */
#include "emulated/synth/frames.h"
#include "fuzz/reduce/candidate.h"

#include <string.h>

enum {
    UNROLL_LIMIT = 3,
};

enum feature {
    FEATURE_HAND_WRITTEN,
    FEATURE_MODULE,
    FEATURE_SEGMENT,
    FEATURE_STACK,
    FEATURE_RECURSION,
    FEATURE_SIZE,
    FEATURE_SAVES,
    FEATURE_RECORD,
    FEATURE_SIGN,
    FEATURE_UNWIND_INFO,
    FEATURE_FRAME_OFFSET,
    FEATURE_FRAME_REGISTER,
    FEATURE_SAVE_METHOD,
    FEATURE_MACHINE_FRAME,
    FEATURE_VERSION_2,
    FEATURE_NO_PADDING,
    FEATURE_ENDING,
    FEATURE_SHAPE,
    PLAIN_FEATURE_COUNT,
    /* These put a simpler feature in place of another. */
    FEATURE_B_KEY = PLAIN_FEATURE_COUNT,
    FEATURE_SHAPE_BEYOND_SP,
    FEATURE_SHAPE_BEYOND_ALLOCA,
    FEATURE_TABLES_BEYOND_NONE,
    FEATURE_COUNT,
};

/** An ordinary function takes its place, which calls those that the text named. */
static void drop_hand_written(struct candidate *candidate, struct function *function)
{
    struct function old = *function;
    if (!is_hand_written(function))
        return;
    *function = (struct function){.name = old.name, .module = old.module, .segment = old.segment};
    for (size_t i = 0; i < candidate->scenario.program.function_count; i++)
        if (&candidate->functions[i] != function &&
            assembly_mentions(&old, candidate->functions[i].name.text))
            append_call(candidate, function, candidate->functions[i].name);
}

static void drop_ending(struct candidate *candidate, struct function *function)
{
    struct name callee = function->tail_call.text ? function->tail_call : function->noreturn_call;
    function->tail_call.text = function->noreturn_call.text = NULL;
    function->windows.lacks_padding = false;
    if (callee.text)
        append_call(candidate, function, callee);
}

static void remove_win64_feature(struct win64_frame *keys, enum feature feature)
{
    if (feature == FEATURE_FRAME_OFFSET || feature == FEATURE_FRAME_REGISTER)
        keys->frame_offset = 0;
    if (feature == FEATURE_FRAME_REGISTER)
        keys->frame_register.text = NULL;
    if (feature == FEATURE_SAVE_METHOD)
        keys->save_by = SAVE_BY_PUSH;
    if (feature == FEATURE_MACHINE_FRAME)
        keys->machine_frame = MACHINE_FRAME_NONE;
    keys->is_version_2 &= feature != FEATURE_VERSION_2;
    keys->lacks_padding &= feature != FEATURE_NO_PADDING;
}

static void remove_feature(struct candidate *candidate, struct function *function,
                           enum feature feature)
{
    switch (feature) {
    case FEATURE_HAND_WRITTEN:
        drop_hand_written(candidate, function);
        break;
    case FEATURE_MODULE:
        function->module.text = NULL;
        break;
    case FEATURE_SEGMENT:
        function->segment = 0;
        break;
    case FEATURE_STACK:
        function->stack.text = NULL;
        break;
    case FEATURE_RECURSION:
        function->recurse = 0;
        break;
    case FEATURE_SIZE:
        function->size = 0;
        break;
    case FEATURE_SAVES:
        function->save_count = 0;
        function->save_names = NULL;
        break;
    case FEATURE_RECORD:
        function->record = RECORD_BOTTOM;
        break;
    case FEATURE_SIGN:
        function->sign = SIGN_NONE;
        break;
    case FEATURE_UNWIND_INFO:
        // The rules that go with machine code are part of it.
        if (!is_hand_written(function) || function->unwind_info == UNWIND_INFO_NONE)
            function->unwind_info = UNWIND_INFO_FULL;
        break;
    case FEATURE_ENDING:
        drop_ending(candidate, function);
        break;
    case FEATURE_SHAPE:
        function->shape = SHAPE_FP;
        drop_runtime(function);
        break;
    case FEATURE_B_KEY:
        function->sign = function->sign == SIGN_KEY_B ? SIGN_KEY_A : function->sign;
        break;
    case FEATURE_SHAPE_BEYOND_SP:
        function->shape = function->shape > SHAPE_SP ? SHAPE_SP : function->shape;
        break;
    case FEATURE_SHAPE_BEYOND_ALLOCA:
        function->shape = function->shape > SHAPE_ALLOCA ? SHAPE_ALLOCA : function->shape;
        break;
    case FEATURE_TABLES_BEYOND_NONE:
        if (function->unwind_info != UNWIND_INFO_FULL)
            function->unwind_info = UNWIND_INFO_NONE;
        break;
    default:
        remove_win64_feature(&function->windows, feature);
    }
}

/** First every function, then all but the culprit. */
bool make_all_plain(struct candidate *candidate, size_t n)
{
    const struct program *program = &candidate->scenario.program;
    size_t spared = n ? function_in(program, candidate->probed->culprit) : SIZE_MAX;
    for (size_t i = 0; i < program->function_count; i++)
        for (enum feature feature = 0; i != spared && feature < PLAIN_FEATURE_COUNT; feature++)
            remove_feature(candidate, &candidate->functions[i], feature);
    return n < 2;
}

bool drop_feature_everywhere(struct candidate *candidate, size_t n)
{
    if (n >= PLAIN_FEATURE_COUNT)
        return false;
    for (size_t i = 0; i < candidate->scenario.program.function_count; i++)
        remove_feature(candidate, &candidate->functions[i], (enum feature)n);
    return true;
}

bool drop_feature(struct candidate *candidate, size_t n)
{
    if (n / FEATURE_COUNT >= candidate->scenario.program.function_count)
        return false;
    remove_feature(candidate, &candidate->functions[n / FEATURE_COUNT],
                   (enum feature)(n % FEATURE_COUNT));
    return true;
}

static void lower(uint32_t *number, uint32_t to)
{
    *number = to < *number ? to : *number;
}

static void shrink_saves(struct function *function, size_t step)
{
    if (step == 0 && function->save_count > 0) {
        function->save_count = 1;
        function->save_names = NULL;
    } else if (step == 1 && function->save_count > 0) {
        function->save_count--;
    } else if (step == 2 && function->save_count > 1 && function->save_names) {
        function->save_count--;
        function->save_names++;
    }
}

/** Round numbers come first, so that two cases of one fault tend to end at the same one. */
bool shrink_number(struct candidate *candidate, size_t n)
{
    static const uint32_t sizes[] = {8, 256, PROBE_INTERVAL, 4 * PROBE_INTERVAL, 1 << 16};
    enum {
        HALVE_SIZE = COUNT_OF(sizes),
        RECURSE_ONCE,
        HALVE_RECURSION,
        RECURSE_LESS,
        SECOND_SEGMENT,
        FEWER_SAVES,
        STEP_COUNT = FEWER_SAVES + 3,
    };
    if (n / STEP_COUNT >= candidate->scenario.program.function_count)
        return false;
    struct function *function = &candidate->functions[n / STEP_COUNT];
    size_t step = n % STEP_COUNT;
    if (step < HALVE_SIZE)
        lower(&function->size, sizes[step]);
    else if (step == HALVE_SIZE && function->size > sizes[0])
        function->size = UINT32_C(1) << (31 - __builtin_clz(function->size - 1));
    else if (step == RECURSE_ONCE)
        lower(&function->recurse, 1);
    else if (step == HALVE_RECURSION)
        function->recurse /= 2;
    else if (step == RECURSE_LESS)
        function->recurse -= 1 + function->recurse / 16 - (function->recurse == 0);
    else if (step == SECOND_SEGMENT)
        lower(&function->segment, 1);
    else if (step >= FEWER_SAVES)
        shrink_saves(function, step - FEWER_SAVES);
    return true;
}

/** Where only the depth matters, a copy of the function takes the place of one level. */
bool unroll_recursion(struct candidate *candidate, size_t n)
{
    struct program *program = &candidate->scenario.program;
    size_t count = program->function_count;
    if (n >= count)
        return false;
    if (candidate->functions[n].recurse == 0 || candidate->functions[n].recurse > UNROLL_LIMIT ||
        !was_generated(&candidate->scenario))
        return true;
    struct name name = {0};
    for (size_t number = 1; !name.text || function_in(program, name.text) != SIZE_MAX; number++)
        name.text = arena_format(candidate->arena, "f%zu", number);
    struct function *functions = arena_allocate(candidate->arena, count + 1, sizeof *functions);
    memcpy(functions, candidate->functions, count * sizeof *functions);
    functions[count] = functions[n];
    functions[count].name = name;
    functions[count].recurse--;
    functions[n].recurse = 0;
    functions[n].stack.text = NULL;
    set_actions(candidate, &functions[n], (struct actions){&(struct action){ACTION_CALL, name}, 1});
    if (candidate->scenario.stop_count == 1 &&
        function_in(program, candidate->scenario.stops->text) == n)
        candidate->scenario.stops =
            stop_from_text(candidate, arena_format(candidate->arena, "%s.body", name.text));
    program->functions = candidate->functions = functions;
    program->function_count++;
    return true;
}
