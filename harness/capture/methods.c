#include "harness/capture/methods.h"

#include "harness/host/logical.h"

bool gives_methods(const struct answer *answer, size_t index)
{
    const struct reported_frame *frame = &answer->frames[index];
    const struct reported_logical *logicals = &answer->logicals[frame->first_logical];
    bool is_finished = index + 1 < answer->frame_count ||
                       (answer->ending != TRUESTACK_GAVE_UP && answer->abort_reason == ABORT_NONE);
    for (size_t i = 0; i < frame->logical_count; i++)
        if (logicals[i].is_guess || logicals[i].bci < NO_BCI || !frame_kind_name(logicals[i].kind))
            return false;
    return frame->logical_count > 0 && is_finished;
}

static const char *copy_of(struct arena *arena, const struct answer *answer, uint32_t reference)
{
    return reference ? arena_string(arena, answer_text(answer, reference)) : NULL;
}

static bool says(const struct answer *answer, uint32_t reference, const char *text)
{
    return reference && text ? strcmp(answer_text(answer, reference), text) == 0
                             : !reference && !text;
}

void take_methods(struct capture_frame *frame, struct arena *arena, const struct answer *answer,
                  size_t index)
{
    const struct reported_logical *given = &answer->logicals[answer->frames[index].first_logical];
    size_t count = answer->frames[index].logical_count;
    struct logical_frame *methods = arena_allocate(arena, count, sizeof *methods);
    for (size_t i = 0; i < count; i++)
        methods[i] = (struct logical_frame){.method = copy_of(arena, answer, given[i].method),
                                            .bci = given[i].bci};
    frame->methods = methods;
    frame->method_count = count;
    frame->kind = (enum frame_kind)given->kind;
    frame->compiler = copy_of(arena, answer, given->compiler);
}

bool has_same_methods(const struct capture_frame *frame, const struct answer *answer, size_t index)
{
    const struct reported_logical *given = &answer->logicals[answer->frames[index].first_logical];
    size_t count = answer->frames[index].logical_count;
    bool is_same = count == frame->method_count && given->kind == frame->kind &&
                   says(answer, given->compiler, frame->compiler);
    for (size_t i = 0; is_same && i < count; i++)
        is_same = says(answer, given[i].method, frame->methods[i].method) &&
                  given[i].bci == frame->methods[i].bci;
    return is_same;
}
