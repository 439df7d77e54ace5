#include "harness/run/comparison.h"

#include "harness/run/answer_set.h"

#include <stdio.h>

enum {
    FRAMES_BEFORE = 2,
    FRAMES_AFTER = 3,
};

void compare_unwinders(const struct check *check, const size_t *steps, size_t count,
                       struct finding *finding)
{
    const struct settings *settings = check->loaded->settings;
    struct answer_set answers = {.loaded = check->loaded, .trace = check->trace};
    for (size_t i = 0; i < settings->unwinders.count && answer_set_is_possible(check->loaded);
         i++) {
        const struct unwinder *unwinder = &settings->unwinders.items[i];
        size_t first = unwinder == check->unwinder ? 0 : count - 1;
        // One that cannot walk here has a case of its own to say so.
        struct error ignored;
        if (loaded_scenario_suits(check->loaded, unwinder, &ignored))
            answer_set_ask(&answers, unwinder, steps + first, count - first, &ignored);
    }
    struct text text = {0};
    size_t frame = finding->wrong_frame;
    if (answers.workers.count > 1)
        answer_set_describe(&text, &answers, steps[count - 1],
                            frame > FRAMES_BEFORE ? frame - FRAMES_BEFORE : 0, frame + FRAMES_AFTER,
                            finding->anchor);
    snprintf(finding->side_by_side, sizeof finding->side_by_side, "%s", text_string(&text));
    text_deinit(&text);
    answer_set_deinit(&answers);
}
