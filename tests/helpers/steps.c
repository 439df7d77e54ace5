#include "helpers/steps.h"

#include "emulated/record/record.h"

struct visitor {
    void (*visit)(void *context, const struct snapshot *);
    void *context;
};

static enum choice choose_all(void *context, const struct moment *moment)
{
    (void)context, (void)moment;
    return CHOICE_STOP;
}

static void visit_trace(void *context, struct trace *trace)
{
    const struct visitor *visitor = context;
    for (size_t i = 0; i < trace->count; i++) {
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        visitor->visit(visitor->context, &snapshot);
    }
}

void for_each_step(const char *program, void (*visit)(void *context, const struct snapshot *),
                   void *context)
{
    struct image image;
    struct error error;
    const struct recording recording = {
        .image = &image,
        .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
        .choose = choose_all,
        .consume = visit_trace,
        .context = &(struct visitor){visit, context},
    };
    bool ok = image_load(&image, program, &error) && record(&recording, &error);
    image_deinit(&image);
    if (!ok)
        fail_test("%s: %s", program, error.message);
}
