#include "fuzz/campaign/trial.h"

#include "emulated/engine/instance.h"
#include "harness/host/host_map.h"
#include "harness/host/walk_loop.h"
#include "harness/judge/walk_result.h"
#include "harness/run/left_out.h"
#include "support/child.h"
#include "support/random.h"

#include <malloc.h>
#include <stdio.h>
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

static const struct function_note *culprit_note(const struct judge_input *input,
                                                const struct cause *cause)
{
    return snapshot_note_at(input->snapshot,
                            frame_code_address(true_frame_at(input, cause->culprit.frame)));
}

static bool is_excused(enum level level, const struct judge_input *input, const struct cause *cause)
{
    enum blame blame = cause->culprit.blame;
    if (blame == BLAME_UNWINDER)
        return false;
    const struct function_note *note = culprit_note(input, cause);
    if (note && note->tables_are_right)
        return cause->diagnosis == DIAGNOSIS_REGISTER_LOST && blame == BLAME_MISSING;
    return cause->verdict <= excused_verdict(level, input, blame);
}

static void add_suspect(struct trial *trial, const struct walk_result *judged,
                        const struct cause *cause)
{
    const struct true_frame *frame = true_frame_at(&judged->input, cause->culprit.frame);
    const struct function_note *note = culprit_note(&judged->input, cause);
    struct step_site site = site_of(note, frame->pc, !frame->interrupted);
    uint64_t signature = mix_string(mix_bits(cause_kind(cause)), site.word);
    for (size_t i = 0; i < trial->suspect_count; i++)
        if (trial->suspects[i].signature == signature)
            return;
    if (trial->suspect_count == SUSPECT_LIMIT)
        return;
    struct suspect *suspect = &trial->suspects[trial->suspect_count];
    *suspect = (struct suspect){cause->verdict,
                                cause->diagnosis,
                                cause->distance,
                                cause->culprit.blame,
                                judged->is_idle,
                                signature,
                                site,
                                ""};
    snprintf(suspect->function, sizeof suspect->function, "%s", note ? note->name : "");
    trial->suspect_count++;
    if (trial->is_enough && !trial->has_enough && !judged->is_idle)
        trial->has_enough = trial->is_enough(trial->context, suspect);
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

/** A frame that is not right weighs more than all of its registers. */
static uint64_t weight_of(const struct judge_input *input, const struct cause *cause)
{
    size_t frame_count = input->truth->frames.count;
    size_t right = cause->difference.frame < frame_count ? cause->difference.frame : frame_count;
    return (frame_count - right) * (input->snapshot->arch->callee_saved_count + VERDICT_COUNT) +
           cause->verdict;
}

static void take_causes(struct trial *trial, enum level level, const struct walk_result *judged)
{
    uint64_t worst = 0;
    uint64_t lost = 0;
    for (const struct cause *cause = judged->causes; cause < judged->causes + judged->cause_count;
         cause++) {
        if (is_excused(level, &judged->input, cause))
            continue;
        bool is_loss = cause->diagnosis == DIAGNOSIS_REGISTER_LOST;
        if (is_loss)
            lost = judged->judgement.registers.lost;
        else if (!judged->is_idle && weight_of(&judged->input, cause) > worst)
            worst = weight_of(&judged->input, cause);
        if (!is_loss || level == LEVEL_FULL)
            add_suspect(trial, judged, cause);
    }
    trial->shortfall += worst + lost;
}

static bool judge_answer(void *context)
{
    struct visit *visit = context;
    struct trial *trial = visit->trial;
    struct walk_result judged;
    struct judge_input input = judge_input_of(
        &visit->loaded->code_index, trial->settings->unwinders.items, &visit->stop, trial->answer);
    bool counts_losses = trial->counts_losses && visit->level == LEVEL_EXACT &&
                         (input.declares->reports & TRUESTACK_REPORTS_REGISTERS);
    judge_walk(&judged, &input, counts_losses ? LEVEL_FULL : visit->level, &trial->spare);
    counts_add_walk(&trial->counts, &judged.input, &judged.judgement);
    // Under damage, a few walks that give up at once say little.
    if (!(judged.is_idle && (input.damage || trial->counts.past_frame_0 > 0)))
        take_causes(trial, visit->level, &judged);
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
    const struct visit *visit = context;
    host_map_forget();
    for (size_t i = 0; i < trace->count && !visit->trial->has_enough; i++)
        if (trace->steps[i].is_stop)
            walk_step(context, trace, i);
}

void trial_clear_results(struct trial *trial)
{
    trial->counts = (struct counts){0};
    trial->shortfall = 0;
    trial->has_enough = false;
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
        trial->stop_count = loaded.selection.chosen;
        trial->was_cut = loaded.selection.was_cut;
        session_close(&session);
        free(visit.left_out);
    }
    if (trial->counts.past_frame_0 > 0)
        trial_drop_idle_suspects(trial);
    // Those that need idleness have not been counted yet.
    if (trial->suspect_count > 0 && trial->shortfall == 0)
        trial->shortfall = 1;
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
