/* Code that a scenario gives or chooses: a blob of its own, or a stretch of a compiled method. */
#include "emulated/runtimes/hotspot/emitter.h"

void hotspot_emit_given_code(struct hotspot_emitter *emitter)
{
    uint32_t intrinsic = hotspot_slow_option(emitter, HOTSPOT_INTRINSIC);
    if (!intrinsic && !has_given_code(emitter->function))
        return;
    // It may move the sp, and with it the place that the notes give for every word of the frame.
    struct hotspot_emitter within = *emitter;
    within.is_undescribed = true;
    within.stored_depth = 0;
    within.slots = NULL;
    within.return_address.base = NOWHERE;
    if (intrinsic) {
        const struct hotspot_bytes *bytes = &emitter->port->slow_paths->intrinsics[intrinsic];
        hotspot_mark_transfer(&within, NOTED_JUMP);
        bytes_add(&emitter->code->text, bytes->start, bytes->size);
    }
    if (has_given_code(emitter->function)) {
        hotspot_mark(&within);
        builder_add_given_code(emitter->builder, emitter->position);
    }
    hotspot_mark(emitter);
}

void hotspot_emit_blob(struct hotspot_emitter *emitter, size_t position)
{
    struct runtime_builder *builder = emitter->builder;
    const struct function *function = builder_function(builder, position);
    bool dispatches = function->tail_call.text;
    const char *usual_name = dispatches ? "vtable chunks" : "StubRoutines (2)";
    hotspot_begin_blob(emitter, function->blob ? function->blob : usual_name, ROLE_BLOB);
    emitter->is_undescribed = true;
    hotspot_begin_function(emitter, position);
    hotspot_emit_given_code(emitter);
    if (dispatches) {
        hotspot_jump_to_method(emitter, builder_callee(builder, position, 0));
    } else {
        hotspot_mark_transfer(emitter, NOTED_RETURN);
        emit_bare_return(emitter->code);
    }
    builder_end_routine(builder);
    emitter->is_undescribed = false;
    hotspot_end_code(emitter, 0);
    hotspot_end_blob(emitter);
}
