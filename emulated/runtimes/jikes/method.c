#include "emulated/runtimes/jikes/method.h"

static struct value_location from_fp(int64_t offset)
{
    return (struct value_location){.base = AT_CALLER_SP, .offset = FP_FROM_CALLER + offset};
}

int64_t jikes_local_offset(const struct method *method, uint32_t slot, enum local_type type)
{
    // A long or a double has its value in the second of its two slots.
    return (method->shape == JIKES_BRIDGE ? JIKES_BRIDGE_LOCALS : JIKES_BASELINE_LOCALS) -
           (int64_t)(slot + local_type_is_wide(type)) * WORD_SIZE;
}

void jikes_mark(const struct method *method, size_t depth, int32_t bci, bool is_mapped)
{
    static const struct noted_slot header[] = {
        {.name = "link", .where = {.base = AT_CALLER_SP, .offset = FP_FROM_CALLER}},
        {.name = "method_id",
         .where = {.base = AT_CALLER_SP, .offset = FP_FROM_CALLER + JIKES_METHOD_ID}},
    };
    struct logical_frame *frames =
        scopes_to_frames(method->function, depth, bci, method->has_locals, method->builder->arena);
    for (struct noted_local *local = frames->locals;
         local && local < frames->locals + frames->local_count; local++)
        if (local->is_live)
            local->where = from_fp(jikes_local_offset(method, local->slot, local->type));
    builder_mark(method->builder, (struct code_position){
                                      .frames = frames,
                                      .frame_count = depth,
                                      .slots = header,
                                      .slot_count = method->header_words,
                                      .lacks_scopes = !is_mapped,
                                  });
}

void jikes_mark_header(struct method *method, size_t words, int32_t bci)
{
    method->header_words = words;
    jikes_mark(method, 1, bci, true);
}

void jikes_add_point(const struct method *method, int32_t bci)
{
    struct jikes_code *record = method->record;
    record->points[record->point_count++] =
        (struct jikes_point){(uint32_t)(code_address(method->code) - record->start), bci};
}

void jikes_begin_bytecode(const struct method *method, int32_t bci)
{
    if (has_bytecode_map(method)) {
        jikes_add_point(method, bci);
        jikes_mark(method, 1, bci, true);
    } else if (method->shape == JIKES_OPT) {
        jikes_mark(method, method->function->scope_count, bci, false);
    }
}
