#include "helpers/true_chains.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/record/record.h"
#include "helpers/test.h"

#include <stdlib.h>

struct watch {
    uint64_t pc;
    chain_visitor *visit;
    void *context;
};

uint64_t guest_word(const struct true_chain_view *view, uint64_t address)
{
    uint8_t bytes[sizeof(uint64_t)];
    assert_true(memory_read(view->snapshot->map, address, bytes, sizeof bytes));
    return load_word(bytes, sizeof bytes, view->snapshot->arch->big_endian);
}

static enum choice choose(void *context, const struct moment *moment)
{
    const struct watch *watch = context;
    return moment->site->pc == watch->pc ? CHOICE_STOP : CHOICE_SKIP;
}

static void visit_stop(const struct watch *watch, const struct snapshot *snapshot)
{
    struct truth truth = {0};
    truth_collect(&truth, snapshot, CHAIN_OF_CALLS);
    struct plain_frame *frames = calloc(truth.frames.count, sizeof *frames);
    for (size_t i = 0; i < truth.frames.count; i++) {
        const struct true_frame *frame = truth.frames.items[i].frame;
        frames[i] = (struct plain_frame){frame->pc,
                                         frame->sp,
                                         {frame->origin.entry, frame->origin.landing},
                                         frame->interrupted != NULL};
    }
    watch->visit(watch->context, &(struct true_chain_view){frames, truth.frames.count, snapshot});
    free(frames);
    truth_deinit(&truth);
}

static void visit_trace(void *context, struct trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        if (!trace->steps[i].is_stop)
            continue;
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        visit_stop(context, &snapshot);
    }
}

bool for_each_chain_at(const char *program, uint64_t pc, chain_visitor *visit, void *context,
                       struct error *error)
{
    struct image image;
    struct recording recording = {
        .image = &image,
        // With a seed, threads take shorter turns.
        .launch = {.program = program, .seed = 1},
        .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
        .choose = choose,
        .consume = visit_trace,
        .context = &(struct watch){pc, visit, context},
    };
    bool ok = image_load(&image, program, error);
    if (ok)
        recording.launch.sysroot = formatted("/usr/%s", image.arch->linux_abi->triple);
    ok = ok && record(&recording, error);
    image_deinit(&image);
    return ok;
}
