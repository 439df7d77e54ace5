/* An input that takes the short way, through the pool, means the same as its scenario. */
#include "helpers/test.h"

#include "fuzz/afl/input.h"
#include "support/random.h"

enum {
    INPUT_COUNT = 900
};

static void assert_same_results(const struct trial *pooled, const struct trial *replayed)
{
    assert_memory_equal(&pooled->counts, &replayed->counts, sizeof pooled->counts);
    assert_int_equal(pooled->suspect_count, replayed->suspect_count);
    for (size_t i = 0; i < pooled->suspect_count; i++)
        assert_int_equal(pooled->suspects[i].signature, replayed->suspects[i].signature);
}

/** Returns how many suspects there were. */
static size_t compare(const struct afl_decoder *decoder, struct trial *trial, uint64_t seed)
{
    uint8_t bytes[AFL_INPUT_MOST];
    for (size_t at = 0; at < sizeof bytes; at++)
        bytes[at] = (uint8_t)next_random(&seed);
    struct error error;
    if (!afl_input_try(decoder, bytes, sizeof bytes, trial, &error))
        fail_test("%s", error.message);
    const struct trial pooled = *trial;
    assert_true(pooled.counts.stops > 0);

    struct scenario scenario;
    const struct arch *arch = afl_input_scenario(decoder, bytes, sizeof bytes, &scenario);
    if (!trial_run(trial, &scenario, arch, &error))
        fail_test("%s", error.message);
    assert_same_results(&pooled, trial);
    scenario_deinit(&scenario);
    return pooled.suspect_count;
}

static void a_pooled_input_and_its_scenario_give_the_same_results(void **state)
{
    struct unwinder fp = {.label = "fp", .path = BUILD_DIR "/unwinders/fp.so", .options = ""};
    const struct settings settings = {.unwinders = {&fp, 1, 1},
                                      .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
                                      .level = LEVEL_COUNT};
    struct campaign campaign = {.settings = &settings};
    struct afl_decoder decoder;
    struct trial trial;
    struct error error;
    if (!unwinder_describe(&fp, &error) ||
        !campaign_choose_rules(&campaign, 1U << MODE_STACKS, &error) ||
        !afl_decoder_init(&decoder, &campaign, &error) || !trial_init(&trial, &settings, &error))
        fail_test("%s", error.message);
    size_t suspects = 0;
    for (uint64_t i = 0; i < INPUT_COUNT; i++)
        suspects += compare(&decoder, &trial, mix_bits(i));
    assert_true(suspects > 0);
    trial_deinit(&trial);
    afl_decoder_deinit(&decoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pooled_input_and_its_scenario_give_the_same_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
