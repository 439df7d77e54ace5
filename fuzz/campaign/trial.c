#include "fuzz/campaign/trial.h"

#include "emulated/engine/instance.h"
#include "harness/host/host_map.h"
#include "harness/host/walk_loop.h"
#include "harness/judge/walk_result.h"
#include "harness/run/left_out.h"
#include "support/child.h"
#include "support/random.h"

#include <malloc.h>
#include <stdlib.h>

enum {
    KEPT_HEAP_SIZE = 16 << 20,
};

struct visit {
    struct trial *trial;
    struct loaded_scenario *loaded;
    struct session *session;
    enum level level;
    struct stop stop;
    /** Some tags follow from how a program is built, so the generator cannot avoid them. */
    bool *left_out;
    /** Set once a stop could not be shown to the unwinder. */
    bool has_failed;
    struct error *error;
};

/** Each program frees all that it took. Giving that to the kernel, and merging it late, is slow. */
static void keep_freed_memory(void)
{
    mallopt(M_MXFAST, 0);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_SIZE / 4);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_SIZE);
}

bool trial_init(struct trial *trial, const struct settings *settings, struct error *error)
{
    struct truestack_unwinder descriptor;
    *trial = (struct trial){.settings = settings, .answer = shared_allocate(sizeof *trial->answer)};
    instances_start_reusing();
    keep_freed_memory();
    return unwinder_load(settings->unwinders.items, &descriptor, error);
}

void trial_deinit(struct trial *trial)
{
    shared_free(trial->answer, sizeof *trial->answer);
    truth_deinit(&trial->spare);
    instances_stop_reusing();
}

/** The worst verdict at a step whose table was left out or spoiled on purpose. */
static enum verdict excused_verdict(enum level level, const struct judge_input *input,
                                    enum blame blame)
{
    // A wrong rule misleads a sound unwinder, and so may damage to what a sound heuristic reads.
    if (blame != BLAME_MISSING || input->damage)
        return VERDICT_WRONG;
    return level == LEVEL_HONEST ? VERDICT_GAVE_UP : VERDICT_CUT_SHORT;
}

static void add_suspect(struct trial *trial, enum level level, const struct walk_result *judged,
                        const struct cause *cause)
{
    const struct judge_input *input = &judged->input;
    const struct true_frame *frame = true_frame_at(input, cause->culprit.frame);
    const struct function_note *note = snapshot_note_at(input->snapshot, frame_code_address(frame));
    bool tables_were_weakened =
        cause->culprit.blame != BLAME_UNWINDER && !(note && note->tables_are_right);
    if (tables_were_weakened &&
        cause->verdict <= excused_verdict(level, input, cause->culprit.blame))
        return;
    if (cause->diagnosis == DIAGNOSIS_REGISTER_LOST && cause->culprit.blame == BLAME_MISSING)
        return;
    struct step_site site = site_of(note, frame->pc, !frame->interrupted);
    uint64_t signature = mix_string(mix_bits(cause_kind(cause)), site.word);
    for (size_t i = 0; i < trial->suspect_count; i++)
        if (trial->suspects[i].signature == signature)
            return;
    if (trial->suspect_count == SUSPECT_LIMIT)
        return;
    trial->suspects[trial->suspect_count] = (struct suspect){cause->verdict,
                                                             cause->diagnosis,
                                                             cause->distance,
                                                             cause->culprit.blame,
                                                             judged->is_idle,
                                                             signature,
                                                             site};
    trial->suspect_count++;
}

void trial_drop_idle_suspects(struct trial *trial)
{
    size_t kept = 0;
    for (size_t i = 0; i < trial->suspect_count; i++)
        if (!trial->suspects[i].needs_idleness)
            trial->suspects[kept++] = trial->suspects[i];
    trial->suspect_count = kept;
}

static bool *find_left_out(const struct trial *trial, const struct image *image)
{
    return notes_left_out(trial->settings,
                          unwinder_declaration(trial->settings->unwinders.items, image->arch),
                          image, NULL);
}

static bool wants(void *context)
{
    const struct visit *visit = context;
    return !stop_is_left_out(visit->left_out, &visit->stop);
}

static void begin_walk(void *context)
{
    const struct trial *trial = ((const struct visit *)context)->trial;
    if (trial->pulse)
        pulse_allow(trial->pulse, patience_for_a_walk(&trial->settings->unwinders.items->patience));
}

static bool judge_answer(void *context)
{
    struct visit *visit = context;
    struct trial *trial = visit->trial;
    struct walk_result judged;
    struct judge_input input = judge_input_of(
        &visit->loaded->code_index, trial->settings->unwinders.items, &visit->stop, trial->answer);
    judge_walk(&judged, &input, visit->level, &trial->spare);
    counts_add_walk(&trial->counts, &judged.input, &judged.judgement);
    // Under damage, a few walks that give up at once say little.
    bool is_excused = judged.is_idle && (input.damage || trial->counts.past_frame_0 > 0);
    for (size_t i = 0; i < judged.cause_count && !is_excused; i++)
        add_suspect(trial, visit->level, &judged, &judged.causes[i]);
    return true;
}

static void walk_step(struct visit *visit, struct trace *trace, size_t step)
{
    struct position at = {0};
    struct walk_loop loop = {
        trace,        &visit->loaded->damage, visit->session->descriptor.habits, &step, 1, &at,
        &visit->stop, visit->trial->answer};
    struct walk_hooks hooks = {wants, begin_walk, judge_answer, visit};
    visit->has_failed =
        visit->has_failed || !walk_loop_run(&loop, visit->session, hooks, visit->error);
}

static void consume(void *context, struct trace *trace)
{
    host_map_forget();
    for (size_t i = 0; i < trace->count; i++)
        if (trace->steps[i].is_stop)
            walk_step(context, trace, i);
}

void trial_clear_results(struct trial *trial)
{
    trial->counts = (struct counts){0};
    trial->suspect_count = 0;
}

bool trial_run(struct trial *trial, const struct scenario *scenario, const struct arch *arch,
               struct error *error)
{
    struct loaded_scenario loaded;
    struct session session;
    struct visit visit = {.trial = trial,
                          .loaded = &loaded,
                          .session = &session,
                          .level = scenario->level,
                          .error = error};
    trial_clear_results(trial);
    bool ok = loaded_scenario_init(&loaded, scenario, arch, trial->settings, error) &&
              session_open(&session, trial->settings->unwinders.items, &loaded.view, error);
    if (ok) {
        visit.left_out = find_left_out(trial, &loaded.image);
        ok = loaded_scenario_record(&loaded, consume, &visit, error) && !visit.has_failed;
        session_close(&session);
        free(visit.left_out);
    }
    if (trial->counts.past_frame_0 > 0)
        trial_drop_idle_suspects(trial);
    truth_deinit(&visit.stop.truth);
    loaded_scenario_deinit(&loaded);
    return ok;
}

bool trial_walk(struct trial *trial, struct session *session, struct loaded_scenario *loaded,
                struct trace *trace, size_t step, enum level level, struct error *error)
{
    struct visit visit = {
        .trial = trial, .loaded = loaded, .session = session, .level = level, .error = error};
    trial_clear_results(trial);
    visit.left_out = find_left_out(trial, &loaded->image);
    walk_step(&visit, trace, step);
    free(visit.left_out);
    truth_deinit(&visit.stop.truth);
    return !visit.has_failed;
}
