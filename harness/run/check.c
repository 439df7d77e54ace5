#include "harness/run/check.h"

#include "harness/explain/crash_site.h"
#include "harness/explain/explain.h"
#include "harness/host/worker.h"
#include "harness/judge/code_hash.h"
#include "harness/judge/traits.h"
#include "harness/judge/walk_result.h"
#include "harness/names/labels.h"
#include "harness/run/case.h"
#include "harness/run/comparison.h"
#include "harness/run/left_out.h"
#include "harness/run/samples.h"
#include "support/child.h"
#include "support/file.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /** The stops of a long trace have most frames, and so most findings, in common. */
    FINDING_LIMIT = 2 * TRACE_LENGTH,
    /** Far more than an exhaustive edit can add: findings differ in function or in kind. */
    EXTRA_FINDING_LIMIT = 4096,
    PROGRESS_STRIDE = 256,
    /** How many findings of a trace are worth a search for the one earlier stop they need. */
    SEARCH_LIMIT = 32,
    /** For the HTML report, how many other walks of such a finding are tried, and searched for. */
    WALK_TRY_LIMIT = 50,
    WALK_SEARCH_LIMIT = 8,
    /** And how many findings are worth the other unwinders' answers. */
    COMPARISON_LIMIT = 3,
    /** An unwinder that has died at so many pcs of a trace is tried at no more. */
    FATAL_PC_LIMIT = 200,
};

struct checker {
    const struct check *check;
    struct worker worker;
    VECTOR(size_t) steps;
    /** In shared memory. */
    struct tally *tally;
    /** The tally's findings by key. Each process catches up with the tally when it needs it. */
    struct map by_key;
    struct shared_records shared_records;
    /** By the key of a finding, the last record of walks that it gave their verdict. */
    struct map last_walks;
    struct truth spare;
    /** The ordinal of the first stop that the worker was given. */
    size_t first_ordinal;
    /** Where the unwinder died. Once it has died too often, those stops are not walked. */
    struct map fatal_pcs;
    bool avoids_fatal_pcs;
    /** While a replay is tried: what must occur in the last of how many stops. */
    uint64_t wanted_key;
    size_t trial_length;
    /** In shared memory. */
    bool *has_occurred;
};

static size_t finding_limit(const struct check *check)
{
    size_t most = CAUSES_PER_WALK * check->trace->stop_count;
    return (most < FINDING_LIMIT ? most : FINDING_LIMIT) + EXTRA_FINDING_LIMIT;
}

static bool is_left_out(const struct check *check, const struct stop *stop)
{
    return check->leaves_out_all || stop_is_left_out(check->left_out, stop);
}

static bool wants(void *context, const struct stop *stop)
{
    const struct checker *checker = context;
    if (snapshot_is_unknown(&stop->snapshot)) {
        checker->tally->counts.not_judged++;
        return false;
    }
    if (is_left_out(checker->check, stop)) {
        checker->tally->counts.left_out++;
        return false;
    }
    bool is_avoided =
        checker->avoids_fatal_pcs && (checker->fatal_pcs.count >= FATAL_PC_LIMIT ||
                                      map_get(&checker->fatal_pcs, stop->snapshot.pc));
    checker->tally->counts.abandoned += is_avoided;
    return !is_avoided;
}

static bool wants_in_trial(void *context, const struct stop *stop)
{
    const struct checker *checker = context;
    return !snapshot_is_unknown(&stop->snapshot) && !is_left_out(checker->check, stop) &&
           (!checker->avoids_fatal_pcs || stop->ordinal + 1 == checker->trial_length ||
            !map_get(&checker->fatal_pcs, stop->snapshot.pc));
}

static void rule_on(struct checker *checker, const struct stop *stop, const struct answer *answer,
                    struct walk_result *judged)
{
    const struct check *check = checker->check;
    struct judge_input input =
        judge_input_of(&check->loaded->code_index, check->unwinder, stop, answer);
    judge_walk(judged, &input, check->level, &checker->spare);
}

/** Returns false if the finding has failed at this pc before. */
static bool note_pc(struct shared_records *shared_records, const struct finding *finding)
{
    uint64_t pc = finding->function_start + finding->first_offset;
    struct record record = {.key = mix_bits(mix_bits(finding->key) ^ pc),
                            .owner = finding->key,
                            .kind = RECORD_FAILING_PC,
                            .offset = (uint32_t)finding->first_offset};
    if (shared_records_find(shared_records, record.key))
        return false;
    shared_records_add(shared_records, &record, NULL);
    return true;
}

/** What only a finding's first stop in the whole case supplies. */
static void describe_first_stop(const struct check *check, struct finding *finding,
                                const struct judge_input *input, const struct cause *cause)
{
    const struct true_frame *frame = true_frame_at(input, cause->culprit.frame);
    finding->mnemonic_hash = mnemonic_hash_of(input->code_index, input->snapshot, frame);
    if (check->loaded->settings->has_baseline && !concerns_the_root(cause->diagnosis))
        finding->code_hash = code_hash_of(input->code_index, input->snapshot, frame);
    if (finding->is_excused)
        return;
    finding->address = frame_code_address(frame);
    const struct module *module = memory_module_at(input->snapshot->map, finding->address);
    finding->module = module ? (size_t)(module - input->snapshot->image->modules) : SIZE_MAX;
    struct function_id function =
        code_index_function_of(input->code_index, input->snapshot->map, frame);
    finding->label = label_of(&function, finding->address).name;
    finding->crash_site = describe_crash_site(&input->answer->crash_site);
    finding->anchor = explanation_anchor(input, cause);
    struct text text = {0};
    add_function_traits(&text, input, cause);
    snprintf(finding->function_traits, sizeof finding->function_traits, "%s", text_string(&text));
    text_deinit(&text);
    explain(&text, input, cause, finding->anchor);
    snprintf(finding->explanation, sizeof finding->explanation, "%s", text_string(&text));
    text_deinit(&text);
}

/** Returns the key of the finding. */
static uint64_t fold(struct checker *checker, const struct stop *stop,
                     const struct walk_result *judged, const struct cause *cause)
{
    struct tally *tally = checker->tally;
    for (size_t i = checker->by_key.count; i < tally->finding_count; i++)
        map_put(&checker->by_key, tally->findings[i].key, &tally->findings[i]);

    struct finding *finding = &tally->findings[tally->finding_count];
    finding_describe(finding, &judged->input, cause);
    finding->needs_idleness = judged->is_idle;
    finding->is_excused = cause == &judged->excused;
    finding->key ^= (uint64_t)finding->is_excused << 63;
    if (note_pc(&checker->shared_records, finding) && !finding->is_excused)
        finding->traits = traits_of_step(&judged->input, cause);
    struct finding *same = map_get(&checker->by_key, finding->key);
    finding->last_walk = tally->counts.stops;
    if (same) {
        // A function may be on the stack twice.
        finding->stops = same->last_walk != finding->last_walk;
        same->last_walk = finding->last_walk;
        finding_absorb(same, finding);
        return finding->key;
    }
    if (tally->finding_count == finding_limit(checker->check))
        abort();
    finding->ordinal = checker->first_ordinal + stop->ordinal;
    finding->opened_at = checker->first_ordinal + stop->opened_at;
    finding->wrong_frame = cause->difference.frame;
    if (!map_get(checker->check->earlier, finding->key))
        describe_first_stop(checker->check, finding, &judged->input, cause);
    tally->finding_count++;
    return finding->key;
}

static void answered(void *context, const struct stop *stop, const struct answer *answer)
{
    struct checker *checker = context;
    struct walk_result judged;
    rule_on(checker, stop, answer, &judged);
    uint64_t findings[CAUSES_PER_WALK];
    for (size_t i = 0; i < judged.cause_count; i++)
        findings[i] = fold(checker, stop, &judged, &judged.causes[i]);
    if (judged.is_excused) {
        fold(checker, stop, &judged, &judged.excused);
        checker->tally->counts.excused[judged.excused_in]++;
    }
    if (judged.is_outside_body)
        checker->tally->counts.outside_bodies[judged.verdict_outside_body]++;
    size_t ordinal = checker->first_ordinal + stop->ordinal;
    struct sampled_walk walk = {&judged, findings,
                                &checker->check->trace->steps[checker->steps.items[ordinal]],
                                ordinal, checker->first_ordinal + stop->opened_at};
    if (checker->check->loaded->settings->keeps_samples)
        samples_add_walk(&checker->shared_records, checker->check->earlier_records, &walk);
    // After a death this is the check's own process, so the next worker inherits the map.
    if (answer->abort_reason != ABORT_NONE && judged.cause_count > 0)
        map_add_key(&checker->fatal_pcs, stop->snapshot.pc);
    counts_add_walk(&checker->tally->counts, &judged.input, &judged.judgement);
    if (checker->tally->counts.stops % PROGRESS_STRIDE == 0)
        *checker->check->progress += PROGRESS_STRIDE;
}

static void answered_in_trial(void *context, const struct stop *stop, const struct answer *answer)
{
    struct checker *checker = context;
    if (stop->ordinal + 1 < checker->trial_length)
        return;
    struct walk_result judged;
    rule_on(checker, stop, answer, &judged);
    for (size_t i = 0; i < judged.cause_count; i++) {
        struct finding again;
        finding_describe(&again, &judged.input, &judged.causes[i]);
        *checker->has_occurred |= again.key == checker->wanted_key;
    }
}

/** Opens the unwinder afresh, walks these steps, and sees whether the last gives the finding. */
static bool reproduces(struct checker *checker, const struct finding *finding, const size_t *steps,
                       size_t count)
{
    size_t done = 0;
    struct error error;
    struct listener listener = {wants_in_trial, answered_in_trial, checker};
    checker->wanted_key = finding->key;
    checker->trial_length = count;
    *checker->has_occurred = false;
    return worker_walk(&checker->worker, steps, count, &listener, &done, &error) &&
           *checker->has_occurred;
}

/** The latest stop from which walking on reproduces the finding: doubling back, then halving. */
static size_t latest_needed_stop(struct checker *checker, const struct finding *finding)
{
    size_t last = finding->ordinal;
    size_t enough = finding->opened_at;
    size_t too_late = last;
    for (size_t stride = 1; enough + 1 < too_late;) {
        size_t half = (too_late - enough) / 2;
        size_t first = too_late - (stride < half ? stride : half);
        if (reproduces(checker, finding, checker->steps.items + first, last - first + 1)) {
            enough = first;
        } else {
            too_late = first;
            stride *= 2;
        }
    }
    return enough;
}

/** The steps that a replay walks: the last one or two of `pair`, or none if those will not do. */
struct replay {
    size_t pair[2];
    size_t count;
};

/** A fault in a cache needs an earlier walk to show, so a replay is tried before it is given. */
static struct replay find_replay(struct checker *checker, const struct finding *finding,
                                 bool may_search)
{
    struct replay replay = {{0, checker->steps.items[finding->ordinal]}, 0};
    if (finding->ordinal == finding->opened_at ||
        reproduces(checker, finding, &replay.pair[1], 1)) {
        replay.count = 1;
    } else if (may_search) {
        replay.pair[0] = checker->steps.items[latest_needed_stop(checker, finding)];
        replay.count = reproduces(checker, finding, replay.pair, 2) ? 2 : 0;
    }
    return replay;
}

static struct name_text name_step(const struct checker *checker, size_t step)
{
    return selection_name_step(&checker->check->loaded->image, &checker->check->trace->steps[step]);
}

/** The finding as if the first of these walks were its first. */
static struct finding finding_from(const struct finding *finding, const struct record *walks)
{
    struct finding later = *finding;
    later.ordinal = walks->ordinal;
    later.opened_at = walks->opened_at;
    return later;
}

/** A walk may spoil a cache for itself at one instruction, and only for its successors at others.
 */
static bool last_walk_stands_alone(struct checker *checker, const struct finding *finding)
{
    const struct record_index *index = shared_records_index(&checker->shared_records);
    bool is_filled = checker->last_walks.count > 0;
    for (size_t i = 0; i < index->all.count && !is_filled; i++)
        if (index->all.items[i]->kind == RECORD_FAILING_WALKS)
            map_put(&checker->last_walks, samples_first_finding(index->all.items[i]),
                    index->all.items[i]);
    const struct record *walks = map_get(&checker->last_walks, finding->key);
    if (!walks || walks->ordinal == finding->ordinal || finding->verdict == VERDICT_HANG)
        return true;
    struct finding last = finding_from(finding, walks);
    return find_replay(checker, &last, false).count == 1;
}

/** For the HTML report's commands. Most of a finding's walks need the same earlier stop. */
static void find_histories(struct checker *checker, const struct finding *finding)
{
    struct shared_records *records = &checker->shared_records;
    const struct record_index *index = shared_records_index(records);
    struct replay latest = {0};
    size_t searches = 0;
    for (size_t i = 0, tries = 0; i < index->all.count && tries < WALK_TRY_LIMIT; i++) {
        const struct record *walks = index->all.items[i];
        if (walks->kind != RECORD_FAILING_WALKS || samples_first_finding(walks) != finding->key)
            continue;
        tries++;
        struct finding later = finding_from(finding, walks);
        struct replay own = find_replay(checker, &later, false);
        latest.pair[1] = own.pair[1];
        if (own.count == 0 && latest.count > 0 && reproduces(checker, &later, latest.pair, 2))
            own = latest;
        if (own.count == 0 && searches++ < WALK_SEARCH_LIMIT)
            own = latest = find_replay(checker, &later, true);
        if (own.count > 0)
            samples_add_history(records, finding, walks->key,
                                own.count == 2 ? name_step(checker, own.pair[0]).text : "");
    }
}

static void give_replay(struct checker *checker, struct finding *finding, bool may_search)
{
    struct replay replay = find_replay(checker, finding, may_search);
    for (size_t i = 0; i < replay.count; i++)
        finding->replay_stops[i] = name_step(checker, replay.pair[2 - replay.count + i]);
    finding->replay_stop_count = replay.count;
    if (!checker->check->loaded->settings->keeps_samples ||
        (replay.count == 1 && last_walk_stands_alone(checker, finding)))
        return;
    samples_add_history(&checker->shared_records, finding, finding->key, "");
    if (may_search && replay.count > 0 && finding->verdict != VERDICT_HANG)
        find_histories(checker, finding);
}

static bool is_new_and_of_kind(const struct check *check, const struct finding *finding,
                               struct finding_kind kind)
{
    return finding->verdict == kind.verdict && finding->diagnosis == kind.diagnosis &&
           finding->distance == kind.distance && finding->blame == kind.blame &&
           !case_known_entry(check->test, finding);
}

static void find_replays(struct checker *checker)
{
    const struct check *check = checker->check;
    struct tally *tally = checker->tally;
    size_t tried_count = check->earlier->count < SHORT_REPLAY_LIMIT ? SHORT_REPLAY_LIMIT : 0;
    for (size_t i = 0; i < tally->finding_count && i < tried_count; i++) {
        struct finding *finding = &tally->findings[i];
        bool is_void = finding->needs_idleness && tally->counts.past_frame_0 > 0;
        if (is_void || finding->is_excused || map_get(check->earlier, finding->key) ||
            (check->replayed_kind && !is_new_and_of_kind(check, finding, *check->replayed_kind)))
            continue;
        give_replay(checker, finding, i < SEARCH_LIMIT);
        if (check->replayed_kind)
            return;
    }
}

/** A known finding is explained only if its stop was asked for. */
static void compare_answers(struct checker *checker)
{
    const struct check *check = checker->check;
    const struct settings *settings = check->loaded->settings;
    struct tally *tally = checker->tally;
    size_t left = settings->unwinders.count > 1 ? COMPARISON_LIMIT : 0;
    for (size_t i = 0; i < tally->finding_count && left > 0; i++) {
        struct finding *finding = &tally->findings[i];
        if (finding->is_excused ||
            (settings->stops.count == 0 && case_known_entry(check->test, finding)))
            continue;
        left--;
        if (map_get(check->earlier, finding->key))
            continue;
        size_t last = finding->ordinal;
        size_t first = reproduces(checker, finding, &checker->steps.items[last], 1)
                           ? last
                           : finding->opened_at;
        compare_unwinders(check, checker->steps.items + first, last - first + 1, finding);
    }
}

/** A crash in a loop must not hide what follows it, so the other pcs get a second chance. */
static void walk_trace(struct checker *checker)
{
    struct tally *tally = checker->tally;
    struct listener listener = {wants, answered, checker};
    size_t count = checker->steps.count;
    size_t done = 0;
    size_t more = 0;
    bool ok =
        worker_walk(&checker->worker, checker->steps.items, count, &listener, &done, &tally->error);
    // Each pc that hangs would cost the whole limit of time.
    enum abort_reason last = checker->worker.answer->abort_reason;
    if (ok && done < count && last != ABORT_RUNAWAY && last != ABORT_NONE) {
        checker->avoids_fatal_pcs = true;
        checker->first_ordinal = done;
        ok = worker_walk(&checker->worker, checker->steps.items + done, count - done, &listener,
                         &more, &tally->error);
    }
    tally->failed = !ok;
    tally->counts.steps = done + more;
    tally->is_hopeless =
        ok && (done + more < count ||
               (checker->avoids_fatal_pcs && checker->fatal_pcs.count >= FATAL_PC_LIMIT));
}

bool check_trace(const struct check *check, int output)
{
    const struct trace *trace = check->trace;
    size_t room = tally_size(finding_limit(check) + 1);
    struct checker checker = {.check = check,
                              .tally = shared_allocate(room),
                              .has_occurred = shared_allocate(sizeof(bool))};
    struct tally *tally = checker.tally;
    for (size_t i = 0; i < trace->count; i++)
        if (trace->steps[i].is_stop)
            *VECTOR_ADD(&checker.steps) = i;
    shared_records_init(&checker.shared_records, check->loaded->settings->keeps_samples);
    worker_init(&checker.worker, check->unwinder, &check->loaded->view, &check->loaded->damage,
                check->trace);

    walk_trace(&checker);
    if (check->loaded->settings->has_baseline)
        tally->counts.path = mix_bits(check->path_hash ^ tally->counts.steps);
    *check->progress += tally->counts.stops % PROGRESS_STRIDE;

    find_replays(&checker);
    compare_answers(&checker);

    tally->shared_records_size = *checker.shared_records.used;
    bool ok = write_fully(output, tally, tally_size(tally->finding_count)) &&
              write_fully(output, checker.shared_records.bytes, tally->shared_records_size);
    shared_records_deinit(&checker.shared_records);
    worker_deinit(&checker.worker);
    truth_deinit(&checker.spare);
    map_deinit(&checker.by_key);
    map_deinit(&checker.last_walks);
    map_deinit(&checker.fatal_pcs);
    free(checker.steps.items);
    shared_free(checker.has_occurred, sizeof(bool));
    shared_free(tally, room);
    return ok;
}
