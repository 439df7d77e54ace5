/* Moves that make functions plainer. */
#include "emulated/synth/frames.h"
#include "emulated/synth/key.h"
#include "fuzz/reduce/candidate.h"

#include <string.h>

enum {
    UNROLL_LIMIT = 3,
};

/** An ordinary function takes its place, which calls those that the text named. */
static void drop_hand_written(struct candidate *candidate, struct function *function)
{
    struct function old = *function;
    if (function->managed)
        function->assembly.count = function->machine_code.count = 0;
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
    function->win64.lacks_padding = false;
    if (callee.text)
        append_call(candidate, function, callee);
}

static void drop_shape(struct function *function)
{
    function->shape = SHAPE_FP;
    drop_runtime(function);
}

/** Keys that are tried first, in this order. Where a reduction ends depends on it. */
static const char *const first_keys[] = {"module",      "segment",      "stack",         "recurse",
                                         "size",        "saves",        "record",        "sign",
                                         "unwind_info", "frame_offset", "frame_register"};

/** Counts through `first_keys`, then all others that hold one value. NULL after the last. */
static const struct key *plain_key(size_t n)
{
    if (n < COUNT_OF(first_keys))
        return key_named(function_keys, first_keys[n]);
    n -= COUNT_OF(first_keys);
    for (const struct key *key = function_keys; key->name; key++) {
        bool is_first = false;
        for (size_t i = 0; i < COUNT_OF(first_keys); i++)
            is_first |= strcmp(key->name, first_keys[i]) == 0;
        if (!is_first && key->field.size && key->form == FORM_ONE && n-- == 0)
            return key;
    }
    return NULL;
}

static void reset_key(struct function *function, const struct key *key)
{
    // The rules that go with machine code are part of it.
    if (strcmp(key->name, "unwind_info") == 0 && is_hand_written(function) &&
        function->unwind_info != UNWIND_INFO_NONE)
        return;
    key_reset(key, function);
    if (strcmp(key->name, "frame_register") == 0)
        function->win64.frame_offset = 0;
}

/** The features are hand-written code, each plain key, the ending and the shape. */
static size_t feature_count(void)
{
    size_t keys = 0;
    while (plain_key(keys))
        keys++;
    return 1 + keys + 2;
}

static void remove_feature(struct candidate *candidate, struct function *function, size_t feature)
{
    if (feature == 0)
        drop_hand_written(candidate, function);
    else if (plain_key(feature - 1))
        reset_key(function, plain_key(feature - 1));
    else if (feature + 1 < feature_count())
        drop_ending(candidate, function);
    else
        drop_shape(function);
}

/** These put a simpler feature in place of another. */
enum substitute {
    SUBSTITUTE_A_KEY,
    SUBSTITUTE_SP,
    SUBSTITUTE_ALLOCA,
    SUBSTITUTE_NO_TABLES,
    SUBSTITUTE_COUNT,
};

static void substitute(struct function *function, enum substitute which)
{
    if (which == SUBSTITUTE_A_KEY && function->sign == SIGN_KEY_B)
        function->sign = SIGN_KEY_A;
    else if (which == SUBSTITUTE_SP && function->shape > SHAPE_SP)
        function->shape = SHAPE_SP;
    else if (which == SUBSTITUTE_ALLOCA && function->shape > SHAPE_ALLOCA)
        function->shape = SHAPE_ALLOCA;
    else if (which == SUBSTITUTE_NO_TABLES && function->unwind_info != UNWIND_INFO_FULL)
        function->unwind_info = UNWIND_INFO_NONE;
}

/** First every function, then all but the culprit. */
bool make_all_plain(struct candidate *candidate, size_t n)
{
    const struct program *program = &candidate->scenario.program;
    size_t spared = n ? function_in(program, candidate->probed->culprit) : SIZE_MAX;
    size_t count = feature_count();
    for (size_t i = 0; i < program->function_count; i++)
        for (size_t feature = 0; i != spared && feature < count; feature++)
            remove_feature(candidate, &candidate->functions[i], feature);
    return n < 2;
}

bool drop_feature_everywhere(struct candidate *candidate, size_t n)
{
    if (n >= feature_count())
        return false;
    for (size_t i = 0; i < candidate->scenario.program.function_count; i++)
        remove_feature(candidate, &candidate->functions[i], n);
    return true;
}

bool drop_feature(struct candidate *candidate, size_t n)
{
    size_t count = feature_count();
    size_t step = n % (count + SUBSTITUTE_COUNT);
    size_t index = n / (count + SUBSTITUTE_COUNT);
    if (index >= candidate->scenario.program.function_count)
        return false;
    if (step < count)
        remove_feature(candidate, &candidate->functions[index], step);
    else
        substitute(&candidate->functions[index], (enum substitute)(step - count));
    return true;
}

static void lower(uint32_t *number, uint32_t to)
{
    *number = to < *number ? to : *number;
}

/** To the next lower power of two, unless it is down to `least`. */
static void halve_to_power(uint32_t *number, uint32_t least)
{
    if (*number > least)
        *number = UINT32_C(1) << (31 - __builtin_clz(*number - 1));
}

static void keep_one_of_each(struct code_shape *shape)
{
    lower(&shape->extra_epilogues, 1);
    lower(&shape->arguments, 1);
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
        ONE_OF_EACH,
        HALVE_NEIGHBOURS,
        HALVE_UNUSED_CODE,
        FEWER_SAVES,
        STEP_COUNT = FEWER_SAVES + 3,
    };
    if (n / STEP_COUNT >= candidate->scenario.program.function_count)
        return false;
    struct function *function = &candidate->functions[n / STEP_COUNT];
    size_t step = n % STEP_COUNT;
    if (step < HALVE_SIZE)
        lower(&function->size, sizes[step]);
    else if (step == HALVE_SIZE)
        halve_to_power(&function->size, sizes[0]);
    else if (step == RECURSE_ONCE)
        lower(&function->recurse, 1);
    else if (step == HALVE_RECURSION)
        function->recurse /= 2;
    else if (step == RECURSE_LESS)
        function->recurse -= 1 + function->recurse / 16 - (function->recurse == 0);
    else if (step == SECOND_SEGMENT)
        lower(&function->segment, 1);
    else if (step == ONE_OF_EACH)
        keep_one_of_each(&function->code_shape);
    else if (step == HALVE_NEIGHBOURS)
        function->code_shape.neighbours /= 2;
    else if (step == HALVE_UNUSED_CODE)
        halve_to_power(&function->code_shape.unused_code, 1);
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
