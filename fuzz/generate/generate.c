#include "emulated/arch/samples.h"
#include "fuzz/generate/draft.h"
#include "support/random.h"
#include "support/words.h"

#include <string.h>

const char *const fuzz_mode_names[MODE_COUNT + 1] = {
    [MODE_INTACT] = "intact",
    [MODE_STACKS] = "stacks",
    [MODE_TABLES] = "tables",
};

static bool reads_only_win64_tables(const struct fuzz_rules *rules)
{
    return rules->declares->reads == TRUESTACK_READS_WINDOWS_TABLES;
}

bool rules_allow(const struct fuzz_rules *rules, const char *tag)
{
    // A signal's trampoline is ELF code.
    if (reads_only_win64_tables(rules) && strcmp(tag, "signal") == 0)
        return false;
    return !declaration_leaves_out(rules->declares, tag) &&
           !(rules->without && words_include(rules->without, tag));
}

bool fuzz_mode_applies(const struct fuzz_rules *rules)
{
    const struct declaration *declares = rules->declares;
    if (!declaration_allows(declares, rules->arch))
        return false;
    if (!shape_choose(&(struct draft){.rules = rules},
                      &(struct member){.genes = &(struct function_genes){0}}))
        return false;
    if (reads_only_win64_tables(rules) && !rules_allow_win64(rules))
        return false;
    if (rules->mode == MODE_TABLES)
        return ((declares->reads & TRUESTACK_READS_EH_FRAME) || rules_allow_win64(rules) ||
                corruptible_format(rules)) &&
               rules_allow(rules, "bytes_unwind_info");
    return rules->mode == MODE_INTACT || rules_allow(rules, "damage");
}

static void add_trees(struct draft *draft)
{
    static const uint8_t counts[] = {1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8};
    const struct genes *genes = &draft->genes;
    draft->handler_count = draft_plan_signals(draft);
    draft_add_tree(draft, genes->functions, PICK(counts, genes->function_count));
    for (size_t i = 0; i < draft->handler_count; i++) {
        bool has_callee = i + 1 == draft->handler_count && one_in(3, genes->handler_calls);
        draft_add_tree(draft, &genes->functions[MAIN_TREE_LIMIT + i], has_callee ? 2 : 1);
    }
}

/** Copies what the draft holds into the scenario's own arena. */
static void publish_program(struct draft *draft)
{
    struct program *program = &draft->scenario->program;
    struct arena *arena = draft->arena;
    struct function *functions = arena_allocate(arena, draft->count, sizeof *functions);
    // `main` stays first. Otherwise the order decides whether calls go up or down in memory.
    bool is_reversed = one_in(4, draft->genes.order);
    for (size_t i = 0; i < draft->count; i++) {
        const struct member *member = &draft->members[is_reversed && i ? draft->count - i : i];
        struct function *function = &functions[i];
        *function = member->function;
        function->calls =
            arena_copy(arena, member->calls, function->call_count * sizeof *member->calls);
        function->module_steps =
            arena_copy(arena, member->steps, function->module_step_count * sizeof *member->steps);
    }
    program->functions = functions;
    program->function_count = draft->count;
    program->modules =
        arena_copy(arena, draft->modules, program->module_count * sizeof *draft->modules);
    program->stacks =
        arena_copy(arena, draft->stacks, program->stack_count * sizeof *draft->stacks);
}

void generate(struct scenario *scenario, const uint8_t *bytes, size_t size,
              const struct fuzz_rules *rules)
{
    bool loses_none = (rules->declares->habits & TRUESTACK_LOSES_NO_REGISTERS) &&
                      (rules->declares->reports & TRUESTACK_REPORTS_REGISTERS);
    *scenario = (struct scenario){
        .path = "generated.yaml",
        .arches = {rules->arch},
        .program.names_its_arches = true,
        .level = loses_none ? LEVEL_FULL : LEVEL_EXACT,
    };
    struct draft draft = {.scenario = scenario, .arena = &scenario->arena, .rules = rules};
    if (size > 0)
        memcpy(&draft.genes, bytes, size < sizeof draft.genes ? size : sizeof draft.genes);

    draft.repeat_odds = rules->arch->samples->repeat_odds;
    draft_plan_win64(&draft);
    add_trees(&draft);
    draft_add_win64(&draft);
    draft_lay_out(&draft);
    draft_add_runtime(&draft);
    draft_add_code_shapes(&draft);
    draft_choose_stops(&draft);
    draft_add_dialects(&draft);
    draft_add_table_formats(&draft);
    publish_program(&draft);
    if (rules->mode == MODE_STACKS)
        generate_damage(scenario, draft.arena, draft.genes.damage, DAMAGE_INPUT_SIZE, rules);
    if (rules->mode == MODE_TABLES)
        draft_damage_tables(&draft);
}

void generate_at_random(struct scenario *scenario, uint64_t seed, const struct fuzz_rules *rules)
{
    uint64_t state = mix_bits(seed);
    uint64_t words[GENERATOR_INPUT_SIZE / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = next_random(&state);
    generate(scenario, (const uint8_t *)words, sizeof words, rules);
}
