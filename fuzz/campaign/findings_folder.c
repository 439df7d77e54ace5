#include "fuzz/campaign/findings_folder.h"

#include "fuzz/campaign/quick_reduce.h"
#include "harness/scenario/writer.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/random.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NAME_LENGTH_LIMIT = 80,
    /** How often a symptom is reduced to an earlier cause before that is expected of it. */
    REPEAT_LIMIT = 2,
    /** From then on, one in so many is reduced, and later fewer. */
    REPEAT_STRIDE = 32,
};

struct met_cause {
    const char *cause;
    const struct arch *arch;
};

/** Of the failures with one signature, or one symptom, on one architecture. */
struct history {
    /** What they were reduced to, as lines. */
    const char *causes;
    /** How many lacked a feature of each cause before them. */
    uint64_t unexplained;
    /** How many were reduced to one of the causes before them, and how many more were expected to
     * be. */
    uint64_t repeats;
    uint64_t expected_repeats;
};

bool findings_folder_create(struct findings_folder *folder, struct error *error)
{
    bool ok = (make_folders(folder->path) &&
               access(arena_format(&folder->arena, "%s/.", folder->path), W_OK) == 0) ||
              FAIL_AT(error, (struct place){.file = folder->path},
                      "cannot write to this folder: %s", strerror(errno));
    arena_deinit(&folder->arena);
    return ok;
}

void findings_folder_deinit(struct findings_folder *folder)
{
    free(folder->causes.items);
    map_deinit(&folder->histories);
    case_list_deinit(&folder->faults);
    arena_deinit(&folder->arena);
}

/** The same fault gets the same name in every run, so a folder can be used again. */
static const char *path_for(struct findings_folder *folder, const char *words, const char *identity,
                            const char *extension)
{
    uint64_t hash = 0;
    for (; *identity; identity++)
        hash = mix_bits(hash ^ (uint8_t)*identity);
    char name[NAME_LENGTH_LIMIT + 1] = "";
    for (size_t length = 0; *words && length < NAME_LENGTH_LIMIT; words++)
        if (isalnum((unsigned char)*words) || (length > 0 && name[length - 1] != '-'))
            name[length++] = (char)(isalnum((unsigned char)*words) ? *words : '-');
    return arena_format(&folder->arena, "%s/%s-%08lx.%s", folder->path, name, hash >> 32,
                        extension);
}

/** A file that is there already may have been edited, so it stays. */
static bool write_if_absent(const char *path, const struct text *text, struct error *error)
{
    return access(path, F_OK) == 0 || file_write(path, text->bytes, text->length, error);
}

static bool was_met(const struct findings_folder *folder, const char *cause,
                    const struct arch *arch)
{
    for (size_t i = 0; i < folder->causes.count; i++) {
        struct met_cause met = folder->causes.items[i];
        if ((!folder->baseline || met.arch == arch) && cause_includes(cause, met.cause))
            return true;
    }
    return false;
}

/** Notes the cause. True the first time, unless the baseline has it. */
static bool is_new(struct findings_folder *folder, const struct reduction *reduction,
                   const struct arch *arch)
{
    if (was_met(folder, reduction->cause, arch))
        return false;
    *VECTOR_ADD(&folder->causes) =
        (struct met_cause){arena_string(&folder->arena, reduction->cause), arch};
    bool is_known = folder->baseline && fault_is_known(folder->baseline, folder->settings, arch,
                                                       reduction->kind, reduction->cause);
    folder->known_count += is_known;
    return !is_known;
}

static bool write_reduction(struct findings_folder *folder, const struct reduction *reduction,
                            const struct arch *arch, struct error *error)
{
    const char *cause = reduction->cause;
    const char *name =
        folder->baseline ? arena_format(&folder->arena, "%s %s", arch->name, cause) : cause;
    const char *path = path_for(folder, name, name, "yaml");
    if (!write_if_absent(path, &reduction->yaml, error))
        return false;
    folder->count++;
    list_fault(&folder->faults, folder->settings, arch, reduction);
    folder->written(folder->context, path, reduction->kind);
    return true;
}

/**
 * A fault that most programs have is what any failure with its symptom can be reduced to. So in a
 * baseline it accounts only for the sites at which it was recorded.
 */
static bool add_common_fault(struct findings_folder *folder, struct reduction *reduction,
                             const struct scenario *scenario, const struct arch *arch,
                             const char *site, struct error *error)
{
    reduction->cause = arena_format(&reduction->arena, "%s %s", reduction->cause, site);
    if (!is_new(folder, reduction, arch))
        return true;
    // The file should show what is new, which the first reduction may have dropped.
    struct symptom symptom = reduction->symptom;
    symptom.site = site;
    struct reduction closer;
    struct error ignored;
    bool is_closer = quick_reduce(&closer, scenario, arch, folder->settings, symptom,
                                  folder->deadline, &ignored);
    closer.cause = reduction->cause;
    bool ok = write_reduction(folder, is_closer ? &closer : reduction, arch, error);
    reduction_deinit(&closer);
    return ok;
}

static bool add_reduction(struct findings_folder *folder, struct reduction *reduction,
                          const struct scenario *scenario, const struct arch *arch,
                          const struct suspect *suspect, struct error *error)
{
    if (folder->baseline && suspect && reduction->is_common)
        return add_common_fault(folder, reduction, scenario, arch, suspect->site.word, error);
    return !is_new(folder, reduction, arch) || write_reduction(folder, reduction, arch, error);
}

static struct history *history_of(struct findings_folder *folder, const struct arch *arch,
                                  uint64_t signature)
{
    uint64_t key = mix_string(signature, arch->name);
    struct history *history = map_get(&folder->histories, key);
    if (!history) {
        history = arena_copy(&folder->arena, &(struct history){.causes = ""}, sizeof *history);
        map_put(&folder->histories, key, history);
    }
    return history;
}

static struct history *history_of_symptom(struct findings_folder *folder, const struct arch *arch,
                                          struct finding_kind kind)
{
    uint64_t symptom =
        ((uint64_t)kind.diagnosis * VERDICT_COUNT + kind.verdict) * BLAME_COUNT + kind.blame;
    return history_of(folder, arch, mix_bits(mix_bits(symptom) ^ kind.distance));
}

static void note_cause(struct findings_folder *folder, struct history *history, const char *cause)
{
    const char *line = arena_format(&folder->arena, "%s\n", cause);
    if (strstr(history->causes, line))
        history->repeats++;
    else
        history->causes = arena_format(&folder->arena, "%s%s", history->causes, line);
}

static bool keep(struct findings_folder *folder, const struct scenario *scenario, const char *kind,
                 struct error *error)
{
    struct text yaml = {0};
    bool ok = scenario_write(&yaml, scenario, error) &&
              write_if_absent(path_for(folder, kind, text_string(&yaml), "txt"), &yaml, error);
    text_deinit(&yaml);
    return ok;
}

bool findings_folder_keep_unconfirmed(struct findings_folder *folder,
                                      const struct scenario *scenario, struct error *error)
{
    folder->unconfirmed++;
    return keep(folder, scenario, "unconfirmed", error);
}

bool findings_folder_keep_error(struct findings_folder *folder, const struct scenario *scenario,
                                const struct error *reason, struct error *error)
{
    if (keep(folder, scenario, "error", error))
        *error = *reason;
    return false;
}

struct finding_kind kind_of_failure(const struct suspect *suspect, int death)
{
    if (suspect)
        return suspect_kind(suspect);
    return (struct finding_kind){death ? VERDICT_CRASH : VERDICT_HANG,
                                 death ? DIAGNOSIS_DIED : DIAGNOSIS_RUNAWAY,
                                 .blame = BLAME_UNWINDER};
}

bool findings_folder_expects_repeat(struct findings_folder *folder, const struct scenario *scenario,
                                    const struct arch *arch, const struct suspect *suspect)
{
    struct history *history = history_of_symptom(folder, arch, kind_of_failure(suspect, 0));
    // With a baseline, an old cause at a new site is a new fault.
    return !folder->baseline && history->repeats >= REPEAT_LIMIT &&
           count_possible_causes(scenario, history->causes) > 0 &&
           (++history->expected_repeats % REPEAT_STRIDE != 0 ||
            !is_worth_examining(history->expected_repeats / REPEAT_STRIDE));
}

static bool has_met_kind(const struct findings_folder *folder, const char *cause)
{
    for (size_t i = 0; i < folder->causes.count; i++)
        if (strncmp(folder->causes.items[i].cause, cause, strcspn(cause, ":") + 1) == 0)
            return true;
    return false;
}

/**
 * Reducing can bring out a feature that the scenario lacked, such as a smaller size. A known fault
 * must never fail a run, so with a baseline only the symptom counts.
 */
static bool may_be_old(const struct findings_folder *folder, const struct scenario *scenario,
                       const struct arch *arch, struct finding_kind kind)
{
    struct arena arena = {0};
    const char *const causes[] = {widest_cause(&arena, scenario, kind, false),
                                  widest_cause(&arena, scenario, kind, true)};
    bool may =
        folder->baseline && fault_is_known(folder->baseline, folder->settings, arch, kind, NULL);
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        may |=
            folder->baseline ? has_met_kind(folder, causes[i]) : was_met(folder, causes[i], arch);
    arena_deinit(&arena);
    return may;
}

/** `best` is what the reducer had got to, and may be empty. */
static bool add_unreduced(struct findings_folder *folder, const struct scenario *scenario,
                          const struct arch *arch, struct finding_kind kind, struct text *best,
                          struct error *error)
{
    if (may_be_old(folder, scenario, arch, kind)) {
        folder->unexamined++;
        return true;
    }
    // With no features, it stands for all later failures with this kind of symptom.
    char *cause = arena_string(&folder->arena, widest_cause(&folder->arena, scenario, kind, false));
    strchr(cause, ':')[1] = '\0';
    *VECTOR_ADD(&folder->causes) = (struct met_cause){cause, arch};
    if (best->length == 0 && !scenario_write(best, scenario, error))
        return false;
    const char *path = path_for(
        folder, arena_format(&folder->arena, "unreduced %s", diagnosis_names[kind.diagnosis]),
        text_string(best), "yaml");
    if (!write_if_absent(path, best, error))
        return false;
    folder->count++;
    folder->unreduced++;
    folder->written(folder->context, path, kind);
    return true;
}

bool findings_folder_add_worse(struct findings_folder *folder, const struct scenario *scenario,
                               struct finding_kind kind, struct error *error)
{
    struct text yaml = {0};
    bool ok = scenario_write(&yaml, scenario, error);
    const char *path = path_for(folder, "worse", text_string(&yaml), "yaml");
    ok = ok && write_if_absent(path, &yaml, error);
    text_deinit(&yaml);
    if (ok) {
        folder->count++;
        folder->written(folder->context, path, kind);
    }
    return ok;
}

bool findings_folder_add(struct findings_folder *folder, const struct scenario *scenario,
                         const struct arch *arch, const struct suspect *suspect, int death,
                         struct error *error)
{
    // What the baseline holds plays no part, so a run finds just what its update recorded.
    struct history *history =
        history_of(folder, arch, suspect ? suspect->signature : (uint64_t)death);
    if (folder->baseline && (count_possible_causes(scenario, history->causes) > 0 ||
                             !is_worth_examining(++history->unexplained)))
        return true;
    struct symptom symptoms[] = {{.verdict = verdict_names[VERDICT_CRASH]},
                                 {.verdict = verdict_names[VERDICT_HANG]}};
    struct name_text diagnosis;
    if (suspect) {
        // A case has one finding about the root, with the worst of its verdicts.
        diagnosis = diagnosis_text(suspect->diagnosis, suspect->distance);
        symptoms[0] = (struct symptom){
            concerns_the_root(suspect->diagnosis) ? NULL : verdict_names[suspect->verdict],
            diagnosis.text, .blame = blame_names[suspect->blame]};
    }
    // No unwinder can be exact without a table, and the file must pass once the fault is mended.
    struct scenario failing = *scenario;
    if (suspect && suspect->blame == BLAME_MISSING && suspect->verdict == VERDICT_WRONG)
        failing.level = LEVEL_HONEST;
    for (size_t i = 0; i < (suspect ? 1 : COUNT_OF(symptoms)); i++) {
        struct reduction reduction;
        struct error reason;
        // With a baseline, the same few faults are reduced again and again.
        bool is_confirmed = (folder->baseline && suspect ? quick_reduce : reduce)(
            &reduction, &failing, arch, folder->settings, symptoms[i], folder->deadline, &reason);
        if (reduction.is_unfinished) {
            bool ok = add_unreduced(folder, &failing, arch, kind_of_failure(suspect, death),
                                    &reduction.yaml, error);
            reduction_deinit(&reduction);
            return ok;
        }
        bool is_absent = reduction.has_no_finding;
        if (is_confirmed) {
            note_cause(folder, history, reduction.cause);
            note_cause(folder, history_of_symptom(folder, arch, kind_of_failure(suspect, death)),
                       reduction.cause);
        }
        bool ok = is_confirmed && add_reduction(folder, &reduction, &failing, arch, suspect, error);
        reduction_deinit(&reduction);
        if (!is_absent)
            return is_confirmed ? ok : findings_folder_keep_error(folder, scenario, &reason, error);
    }
    return findings_folder_keep_unconfirmed(folder, scenario, error);
}
