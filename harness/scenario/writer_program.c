#include "harness/scenario/writer_program.h"

#include "emulated/runtimes/runtime.h"
#include "emulated/synth/synthesise.h"
#include "harness/scenario/methods.h"
#include "harness/scenario/win64.h"

void write_names(struct emitter *emitter, const char *key, const struct name *names, size_t count)
{
    if (count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, count, STYLE_FLOW);
    for (size_t i = 0; i < count; i++)
        emit_text(emitter, names[i].text);
    emit_several_end(emitter, count);
}

static void write_assembly(struct emitter *emitter, const struct variant *variant)
{
    emit_text(emitter, variant->text);
}

static void write_hex(struct emitter *emitter, const struct variant *variant)
{
    struct text hex = {0};
    for (size_t i = 0; i < variant->size; i++)
        text_add(&hex, "%s%02x", i ? " " : "", (uint8_t)variant->text[i]);
    emit_text(emitter, text_string(&hex));
    text_deinit(&hex);
}

static void write_variants(struct emitter *emitter, const char *key, struct variants variants,
                           void (*write)(struct emitter *emitter, const struct variant *variant))
{
    if (variants.count == 0)
        return;
    emit_text(emitter, key);
    if (!variants.items->arch) {
        write(emitter, variants.items);
        return;
    }
    emit_mapping(emitter, write == write_hex ? STYLE_FLOW : STYLE_BLOCK);
    for (size_t i = 0; i < variants.count; i++) {
        emit_text(emitter, variants.items[i].arch->name);
        write(emitter, &variants.items[i]);
    }
    emit_mapping_end(emitter);
}

static void write_calls(struct emitter *emitter, const struct function *function)
{
    if (function->module_step_count == 0) {
        write_names(emitter, "calls", function->calls, function->call_count);
        return;
    }
    emit_text(emitter, "calls");
    emit_list(emitter, STYLE_FLOW);
    const struct module_step *step = function->module_steps;
    const struct module_step *end = step + function->module_step_count;
    for (size_t call = 0; call <= function->call_count; call++) {
        for (; step < end && step->calls_before == call; step++) {
            emit_mapping(emitter, STYLE_FLOW);
            emit_entry(emitter, step->is_load ? "load" : "unload", step->module.text);
            emit_mapping_end(emitter);
        }
        if (call < function->call_count)
            emit_text(emitter, function->calls[call].text);
    }
    emit_list_end(emitter);
}

static void write_frame(struct emitter *emitter, const struct function *function)
{
    static const char *const keys[] = {[SIGN_KEY_A] = "true", [SIGN_KEY_B] = "b"};
    emit_entry(emitter, "frame",
               function->managed             ? function->managed->name
               : function->shape == SHAPE_FP ? NULL
                                             : function_tags[function->shape]);
    write_source_keys(emitter, function);
    emit_number_entry(emitter, "size", function->size);
    if (function->save_names)
        write_names(emitter, "saves", function->save_names, function->save_count);
    else
        emit_number_entry(emitter, "saves", function->save_count);
    emit_entry(emitter, "record", function->record == RECORD_TOP ? "top" : NULL);
    emit_entry(emitter, "sign", keys[function->sign]);
    write_win64_frame(emitter, &function->windows);
    emit_number_entry(emitter, "recurse", function->recurse);
    emit_entry(emitter, "stack", function->stack.text);
    write_calls(emitter, function);
    emit_entry(emitter, "tail_call", function->tail_call.text);
    emit_entry(emitter, "noreturn_call", function->noreturn_call.text);
}

static void write_unwind_info(struct emitter *emitter, const struct function *function)
{
    static const char *const words[] = {[UNWIND_INFO_BODY] = "body", [UNWIND_INFO_NONE] = "none"};
    if (function->unwind_info != UNWIND_INFO_BYTES) {
        emit_entry(emitter, "unwind_info", words[function->unwind_info]);
        return;
    }
    emit_text(emitter, "unwind_info");
    emit_mapping(emitter, STYLE_FLOW);
    write_variants(emitter, "bytes", function->rules, write_hex);
    emit_mapping_end(emitter);
}

static void write_function(struct emitter *emitter, const struct function *function)
{
    emit_text(emitter, function->name.text);
    emit_mapping(emitter, function->assembly.count ? STYLE_BLOCK : STYLE_FLOW);
    emit_entry(emitter, "module", function->module.text);
    emit_number_entry(emitter, "segment", function->segment ? function->segment + 1 : 0);
    if (!is_hand_written(function))
        write_frame(emitter, function);
    write_variants(emitter, "bytes", function->machine_code, write_hex);
    write_unwind_info(emitter, function);
    write_variants(emitter, "asm", function->assembly, write_assembly);
    emit_mapping_end(emitter);
}

static void write_modules(struct emitter *emitter, const struct program *program)
{
    if (program->module_count == 0)
        return;
    size_t first =
        program->modules->base || program->modules->bias || program->modules->format ? 0 : 1;
    if (first == program->module_count)
        return;
    emit_text(emitter, "modules");
    emit_mapping(emitter, program->module_count - first > 2 ? STYLE_BLOCK : STYLE_FLOW);
    for (size_t i = first; i < program->module_count; i++) {
        const struct module_description *module = &program->modules[i];
        emit_text(emitter, module->name.text);
        emit_mapping(emitter, STYLE_FLOW);
        emit_address_entry(emitter, "base", module->base);
        emit_address_entry(emitter, "bias", module->bias);
        emit_entry(emitter, "loaded", module->starts_unloaded ? "false" : NULL);
        emit_entry(emitter, "at", module->at.text);
        emit_entry(emitter, "anonymous", module->is_anonymous ? "true" : NULL);
        write_win64_module(emitter, module);
        emit_mapping_end(emitter);
    }
    emit_mapping_end(emitter);
}

static void write_stacks(struct emitter *emitter, const struct program *program)
{
    if (program->stack_count == 0)
        return;
    emit_text(emitter, "stacks");
    emit_mapping(emitter, program->stack_count > 2 ? STYLE_BLOCK : STYLE_FLOW);
    for (size_t i = 0; i < program->stack_count; i++) {
        const struct stack_description *stack = &program->stacks[i];
        emit_text(emitter, stack->name.text);
        emit_mapping(emitter, STYLE_FLOW);
        emit_number_entry(emitter, "size", stack->size);
        emit_entry(emitter, "place", stack->is_above ? "above" : NULL);
        emit_mapping_end(emitter);
    }
    emit_mapping_end(emitter);
}

void write_program(struct emitter *emitter, const struct program *program)
{
    if (program->function_count == 0)
        return;
    emit_number_entry(emitter, "vector_length", program->vector_length);
    write_modules(emitter, program);
    write_stacks(emitter, program);
    emit_text(emitter, "functions");
    emit_mapping(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < program->function_count; i++)
        write_function(emitter, &program->functions[i]);
    emit_mapping_end(emitter);
}
