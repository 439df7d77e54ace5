#include "emulated/engine/instance.h"
#include "harness/run/loaded_scenario.h"
#include "helpers/generated.h"
#include "helpers/test.h"
#include "support/random.h"

enum {
    PROGRAM_COUNT = 300
};

static void add_states(void *context, struct trace *trace)
{
    uint64_t *hash = context;
    for (size_t i = 0; i < trace->count; i++) {
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        *hash = mix_bits(*hash ^ snapshot.pc);
        for (size_t number = 0; number < REGISTER_LIMIT; number++)
            *hash = mix_bits(*hash ^ snapshot.registers->value[number].low) +
                    snapshot.registers->value[number].high;
        uint64_t top[64] = {0};
        memory_read(snapshot.map, snapshot_sp(&snapshot) + snapshot.arch->stack_bias, top,
                    sizeof top);
        for (size_t word = 0; word < COUNT_OF(top); word++)
            *hash = mix_bits(*hash ^ top[word]);
    }
}

/** Stands for the registers and the top of the stack at every instruction. */
static uint64_t hash_of_run(const struct settings *settings, const struct arch *arch, uint64_t seed)
{
    const struct fuzz_rules rules = {arch, MODE_INTACT, &settings->unwinders.items->declares, ""};
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct error error;
    uint64_t hash = 0;
    generate_from_seed(&scenario, seed, &rules);
    if (!loaded_scenario_init(&loaded, &scenario, arch, settings, &error) ||
        !loaded_scenario_record(&loaded, add_states, &hash, &error))
        fail_test("%s", error.message);
    loaded_scenario_deinit(&loaded);
    scenario_deinit(&scenario);
    return hash;
}

static void a_reused_engine_runs_a_program_as_a_new_one_does(void **state)
{
    const struct settings *settings = settings_for("cfi");
    for (const struct arch *const *arch = arches; *arch; arch++) {
        uint64_t on_new_engines[PROGRAM_COUNT];
        for (uint64_t seed = 0; seed < PROGRAM_COUNT; seed++)
            on_new_engines[seed] = hash_of_run(settings, *arch, seed);
        instances_start_reusing();
        for (uint64_t seed = 0; seed < PROGRAM_COUNT; seed++)
            assert_int_equal(hash_of_run(settings, *arch, seed), on_new_engines[seed]);
        instances_stop_reusing();
    }
}

static void an_architecture_that_is_not_listed_has_its_own_spare(void **state)
{
    const struct arch *listed = arch_by_name("x86_64");
    const struct arch *both[] = {listed, listed->win64};
    struct error error;
    instances_start_reusing();
    for (unsigned round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            struct instance *engine = instance_take(both[i], NULL, &error);
            assert_non_null(engine);
            assert_ptr_equal(engine->arch, both[i]);
            assert_int_equal(engine->earlier_users, round);
            instance_give_back(engine);
        }
    }
    instances_stop_reusing();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reused_engine_runs_a_program_as_a_new_one_does),
        cmocka_unit_test(an_architecture_that_is_not_listed_has_its_own_spare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
