/* Any bytes as a program for the unwinder under test. A wrong answer aborts. */
#include "target.h"

#include "fuzz/afl/input.h"
#include "fuzz/afl/state.h"
#include "harness/built_in/unwinder_find.h"
#include "support/random.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

static struct arena arena;
static struct settings settings = {.instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
                                   .level = LEVEL_COUNT};
static struct campaign campaign = {.settings = &settings};
static struct afl_decoder decoder;
static struct trial trial;
/** Has no path unless `truestack fuzz` started this. */
static struct afl_state state;
static bool is_trying;

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static bool choose_rules(struct error *error)
{
    const char *arch_names = variable(AFL_ARCHES_VARIABLE, "");
    const char *mode_names = variable(AFL_MODES_VARIABLE, "");
    size_t count = 0;
    for (const struct arch *const *arch = arches; *arch; arch++)
        if (words_include(arch_names, (*arch)->name))
            settings.arches[count++] = *arch;
    if (*arch_names && count == 0)
        return FAIL(error, AFL_ARCHES_VARIABLE " names no architecture");
    unsigned modes = 0;
    for (unsigned mode = 0; mode < MODE_COUNT; mode++)
        if (!*mode_names || words_include(mode_names, fuzz_mode_names[mode]))
            modes |= 1U << mode;
    text_add(&settings.without, "%s", variable(AFL_WITHOUT_VARIABLE, ""));
    return campaign_choose_rules(&campaign, modes, error);
}

static bool set_up(struct error *error)
{
    const char *label = getenv(AFL_UNWINDER_VARIABLE);
    const char *state_path = getenv(AFL_STATE_VARIABLE);
    campaign.known_causes = getenv(AFL_KNOWN_VARIABLE);
    if (!label)
        return FAIL(error, "set " AFL_UNWINDER_VARIABLE " to the path of a plug-in");
    struct unwinder *unwinder = VECTOR_ADD(&settings.unwinders);
    return unwinder_find(unwinder, &arena, label, error) && unwinder_describe(unwinder, error) &&
           trial_init(&trial, &settings, error) && choose_rules(error) &&
           afl_decoder_init(&decoder, &campaign, error) &&
           (!state_path || afl_state_open(&state, state_path, error));
}

/** Between inputs the fork server's child is stopped, and would never notice that it is alone. */
static void die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/** To a fuzzer, an unwinder that calls exit() has not crashed. */
static void abort_if_trying(void)
{
    if (is_trying)
        abort();
}

// NOLINTNEXTLINE(readability-non-const-parameter): the engines fix the signature.
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    struct error error;
    if (!set_up(&error)) {
        fprintf(stderr, "%s: error: %s\n", **argv, error.message);
        exit(EXIT_FAILURE);
    }
    die_with_parent();
    pthread_atfork(NULL, NULL, die_with_parent);
    atexit(abort_if_trying);
    return 0;
}

/**
 * A new fault may look like a known one. So with a baseline, a wrong answer is of another kind on
 * another architecture, and in a program that can have fewer of the known causes.
 */
static uint64_t variety_of(const uint8_t *bytes, size_t size)
{
    if (!campaign.known_causes || trial.suspect_count == 0)
        return 0;
    struct scenario scenario;
    const struct arch *arch = afl_input_scenario(&decoder, bytes, size, &scenario);
    size_t count = count_possible_causes(&scenario, campaign.known_causes);
    scenario_deinit(&scenario);
    return mix_string(mix_bits(count), arch->name);
}

/** In a campaign each kind of wrong answer aborts only once, so that it hides nothing behind it. */
static const struct suspect *new_suspect(const uint8_t *bytes, size_t size)
{
    const struct suspect *found = NULL;
    uint64_t variety = variety_of(bytes, size);
    for (size_t i = 0; i < trial.suspect_count; i++)
        if (!state.path ||
            afl_state_claim(&state, trial.suspects[i].signature ^ variety, bytes, size))
            found = &trial.suspects[i];
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < AFL_INPUT_LEAST)
        return 0;
    if (state.path)
        state.tally->runs++;
    struct error error;
    is_trying = true;
    if (!afl_input_try(&decoder, bytes, size, &trial, &error)) {
        fprintf(stderr, "error: %s\n", error.message);
        abort();
    }
    is_trying = false;
    if (state.path) {
        state.tally->stops += trial.counts.stops;
        state.tally->past_frame_0 += trial.counts.past_frame_0;
    }
    const struct suspect *suspect = new_suspect(bytes, size);
    if (suspect) {
        fprintf(stderr, "%s: %s\n", verdict_names[suspect->verdict],
                diagnosis_text(suspect->diagnosis, suspect->distance).text);
        abort();
    }
    return 0;
}
