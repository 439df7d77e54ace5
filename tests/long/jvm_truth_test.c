/* The truth in real JVMs, against the stack traces that Java itself prints. */
#include "emulated/record/record.h"
#include "emulated/truth/logical.h"
#include "helpers/jvms.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/** Parts of the names of code that must have run: in the same name, where there are two. */
static const char *const expected_code[][2] = {
    {"Interpreter:invokeinterface", ""},
    {"Interpreter:exception_handling", ""},
    {"Interpreter:deoptimization_entry_points", ""},
    {"Exercise.catcher:c1", ""},
    {"Exercise.catcher:c2", ""},
    {"Exercise.loop:c", "-osr"},
    {":wrapper", ""},
    {"I2C_C2I_adapters", ""},
    {"ic_miss", ""},
    {"vtable_chunks", ""},
    {"Interpreter:monitorenter", ""},
    {"Interpreter:method_entry_point", "synchronized"},
    {"ExerciseMonitors.inMethod:c", ""},
    // C1's stub for a lock that is taken, and C2's.
    {"monitorenter", "Runtime"},
    {"complete_monitor_locking", ""},
    {"DeoptimizationBlob", ""},
    {"UncommonTrapBlob", ""},
    {"ExceptionBlob", ""},
    {"SafepointBlob", ""},
    {"StackOverflowError", ""},
};

struct watch {
    struct text output;
    /** The truth at each checkpoint, in the form that the program prints. */
    struct text stacks;
    const struct symbol *last_code;
    bool has_run[COUNT_OF(expected_code)];
    unsigned faults_in_nmethods;
    /** Instructions of an intrinsic's stub, such as arraycopy's, that compiled code has called. */
    uint64_t in_intrinsics;
    /** Instructions with an unknown truth, but for those in or under a deoptimiser. */
    uint64_t lost;
};

static void keep_output(void *context, uint64_t position, const void *bytes, size_t size)
{
    text_add(&((struct watch *)context)->output, "%.*s", (int)size, (const char *)bytes);
}

static void add_methods(struct text *text, const struct source_note *note)
{
    for (size_t i = 0; note && note->position_count && i < note->positions->frame_count; i++)
        text_add(text, " %s", note->positions->frames[i].method);
}

static bool is_at_checkpoint(const struct moment *moment)
{
    const struct origin *origin = &moment->chain->origin;
    return origin->entry == moment->site->pc && origin->source && origin->source->position_count &&
           strcmp(origin->source->positions->frames->method, "Exercise.checkpoint") == 0;
}

static bool is_called_by_compiled_code(const struct chain *chain)
{
    const struct source_note *caller = chain->top ? chain->top->origin.source : NULL;
    return caller && caller->kind == KIND_COMPILED;
}

static void note_code(struct watch *watch, const struct symbol *code)
{
    for (size_t i = 0; code != watch->last_code && i < COUNT_OF(expected_code); i++)
        watch->has_run[i] |=
            strstr(code->name, expected_code[i][0]) && strstr(code->name, expected_code[i][1]);
    watch->last_code = code;
}

/** It chooses no stop, so there is no second pass. */
static enum choice look(void *context, const struct moment *moment)
{
    struct watch *watch = context;
    const struct symbol *code = moment->site->function;
    if (moment->site->module || !code)
        return CHOICE_SKIP;
    note_code(watch, code);
    watch->faults_in_nmethods += moment->is_fault && strstr(code->name, ":c");
    watch->in_intrinsics +=
        strstr(code->name, "StubRoutines") && is_called_by_compiled_code(moment->chain);
    watch->lost += chain_is_unknown(moment->chain) && strchr(code->name, ':');
    if (!is_at_checkpoint(moment))
        return CHOICE_SKIP;
    text_add(&watch->stacks, "stack:");
    for (const struct true_frame *frame = moment->chain->top; frame; frame = frame->caller)
        add_methods(&watch->stacks, frame->origin.source);
    text_add(&watch->stacks, "\n");
    return CHOICE_SKIP;
}

static void the_truth_is_javas_own_stack_trace(void **state)
{
    const struct jvm *jvm = *state;
    const char *folder = compile_java("ExerciseMonitors");
    char *words =
        strdup(EXERCISE_FLAGS
               " -XX:-Inline -XX:CompileCommand=exclude,*::checkpoint -cp . ExerciseMonitors");
    struct outcome native =
        run_shell("cd '%s' && set -f && %s/bin/java %s", folder, jvms->home, words);
    assert_status(native, 0);
    const char *args[32] = {strtok(words, " ")};
    for (size_t i = 1; args[i - 1]; i++)
        args[i] = strtok(NULL, " ");

    struct watch watch = {0};
    struct image image;
    struct error error;
    const char *program = formatted("%s/bin/java", jvm->home);
    const struct recording recording = {
        .image = &image,
        .launch = {program, args, .folder = folder,
                   .shares = (const char *const[]){".", jvm->is_foreign ? NULL : jvm->prefix, NULL},
                   .sysroot = jvm->is_foreign ? jvm->prefix : NULL, .write_output = keep_output,
                   .output_context = &watch},
        .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
        .choose = look,
        .context = &watch,
    };
    if (!image_load(&image, program, &error) || !record(&recording, &error))
        fail_test("JDK %s: %s", jvm->name, error.message);
    assert_string_equal(text_string(&watch.output), native.out);
    // The last line is the sum.
    const char *sum = strrchr(strrchr(native.out, ':'), '.');
    assert_string_equal(text_string(&watch.stacks),
                        formatted("%.*s", (int)(strchr(sum, '\n') + 1 - native.out), native.out));
    const char *missing = "";
    for (size_t i = 0; i < COUNT_OF(expected_code); i++)
        if (!watch.has_run[i])
            missing = formatted("%s %s%s", missing, expected_code[i][0], expected_code[i][1]);
    assert_string_equal(missing, "");
    assert_true(watch.faults_in_nmethods > 0);
    assert_true(watch.in_intrinsics > 0);
    assert_int_equal(watch.lost, 0);
    image_deinit(&image);
    text_deinit(&watch.output);
    text_deinit(&watch.stacks);
    free(words);
}

int main(int argc, char **argv)
{
    return run_for_each_jvm(the_truth_is_javas_own_stack_trace, argv[1]);
}
