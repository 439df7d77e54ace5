#include "harness/run/named_frames.h"

enum {
    SHOWN_FRAME_LIMIT = 32
};

static bool is_in_force(const struct loaded_scenario *loaded)
{
    return loaded->scenario->frame_count > 0 && loaded->settings->stops.count == 0;
}

void named_frames_deinit(struct named_frames *frames)
{
    text_deinit(&frames->mismatch);
}

static struct name_text name_of(struct loaded_scenario *loaded, const struct snapshot *snapshot,
                                const struct truth *truth, size_t index)
{
    struct function_id function = code_index_function_of(&loaded->code_index, snapshot->map,
                                                         truth->frames.items[index].frame);
    return function_name(&function);
}

static void check_stop(struct named_frames *frames, const struct step *step,
                       const struct snapshot *snapshot, const struct truth *truth)
{
    struct loaded_scenario *loaded = frames->loaded;
    const struct scenario *scenario = loaded->scenario;
    bool is_match = truth->frames.count == scenario->frame_count;
    for (size_t i = 0; is_match && i < truth->frames.count; i++)
        is_match = strncmp(name_of(loaded, snapshot, truth, i).text, scenario->frames[i].text,
                           NAME_SIZE - 1) == 0;
    frames->has_matched |= is_match;
    if (is_match || frames->mismatch.length > 0)
        return;
    text_add(&frames->mismatch, "the true frames at %s are not those expected, but [",
             selection_name_step(&loaded->image, step).text);
    for (size_t i = 0; i < truth->frames.count && i <= SHOWN_FRAME_LIMIT; i++)
        text_add(&frames->mismatch, "%s%s", i ? ", " : "",
                 i < SHOWN_FRAME_LIMIT ? name_of(loaded, snapshot, truth, i).text : "...");
    text_add(&frames->mismatch, "]");
}

void named_frames_check(struct named_frames *frames, struct trace *trace)
{
    struct truth truth = {0};
    for (size_t i = 0; is_in_force(frames->loaded) && i < trace->count; i++) {
        if (!trace->steps[i].is_stop)
            continue;
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        truth_collect(&truth, &snapshot, CHAIN_OF_CALLS);
        check_stop(frames, &trace->steps[i], &snapshot, &truth);
    }
    truth_deinit(&truth);
}

const char *named_frames_fault(struct named_frames *frames)
{
    const struct loaded_scenario *loaded = frames->loaded;
    if (!is_in_force(loaded))
        return NULL;
    if (loaded->scenario->stop_count > 0)
        return frames->mismatch.bytes;
    bool saw_all = !loaded->selection.was_cut && !loaded->settings->from.text &&
                   loaded->settings->modules.count == 0;
    return saw_all && !frames->has_matched ? "the expected frames are true at no stop" : NULL;
}
