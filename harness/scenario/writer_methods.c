#include "harness/scenario/methods.h"

#include "emulated/runtimes/runtime.h"

#include <stdio.h>

/** emit_number_entry() leaves out a 0, which here differs from no value. */
static void write_number(struct emitter *emitter, const char *key, uint64_t number, bool in_hex)
{
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, in_hex ? "0x%lx" : "%lu", number);
    emit_entry(emitter, key, text);
}

static void write_local(struct emitter *emitter, const struct local *local)
{
    emit_mapping(emitter, STYLE_FLOW);
    emit_entry(emitter, "name", local->name);
    emit_entry(emitter, "type", local->type == LOCAL_INT ? NULL : local_type_names[local->type]);
    if (local->has_value)
        write_number(emitter, "value", local->value, true);
    emit_entry(emitter, "live", local->is_dead ? "false" : NULL);
    emit_entry(emitter, "in_scope", local->is_out_of_scope ? "false" : NULL);
    emit_entry(emitter, "register", local->is_in_register ? "true" : NULL);
    emit_mapping_end(emitter);
}

static void write_scope(struct emitter *emitter, const struct scope *scope, bool is_managed)
{
    emit_entry(emitter, "method", scope->method);
    if (scope->has_bci)
        write_number(emitter, is_managed ? "bci" : "line", scope->bci, false);
    if (scope->local_count == 0)
        return;
    emit_text(emitter, "locals");
    emit_list(emitter, STYLE_FLOW);
    for (size_t i = 0; i < scope->local_count; i++)
        write_local(emitter, &scope->locals[i]);
    emit_list_end(emitter);
}

static void write_options(struct emitter *emitter, const struct function *function)
{
    const struct runtime_key *keys = function->managed ? function->managed->runtime->keys : NULL;
    bool is_open = false;
    for (size_t i = 0; keys && keys[i].name; i++) {
        if (!function->options[i])
            continue;
        if (!is_open) {
            emit_text(emitter, "with");
            emit_mapping(emitter, STYLE_FLOW);
        }
        is_open = true;
        if (keys[i].words)
            emit_entry(emitter, keys[i].name, keys[i].words[function->options[i]]);
        else
            emit_number_entry(emitter, keys[i].name, function->options[i]);
    }
    if (is_open)
        emit_mapping_end(emitter);
}

void write_source_keys(struct emitter *emitter, const struct function *function)
{
    if (function->scope_count > 0)
        write_scope(emitter, function->scopes, function->managed);
    if (function->scope_count > 1) {
        emit_text(emitter, "inlined");
        emit_list(emitter, STYLE_FLOW);
        for (size_t i = 1; i < function->scope_count; i++) {
            emit_mapping(emitter, STYLE_FLOW);
            write_scope(emitter, &function->scopes[i], function->managed);
            emit_mapping_end(emitter);
        }
        emit_list_end(emitter);
    }
    write_options(emitter, function);
}
