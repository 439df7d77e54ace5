/* Other encodings of the formats that an unwinder reads besides DWARF. */
#include "emulated/synth/dialect.h"
#include "emulated/synth/placement.h"
#include "emulated/synth/table_writer.h"
#include "fuzz/generate/draft.h"
#include "support/random.h"

#include <string.h>

/** The encodings that the unwinder and the user take. */
static uint64_t allowed_words(const struct fuzz_rules *rules, const struct table_writer *writer)
{
    uint64_t allowed = 0;
    for (size_t i = 1; writer->words[i]; i++)
        allowed |= (uint64_t)rules_allow(rules, writer->words[i]) << i;
    return rules_allow(rules, RARE_DIALECT_TAG) ? allowed : allowed & ~writer->rare_words;
}

/** Any one of the words, if there are any. */
static uint64_t one_of(uint64_t words, uint64_t *random)
{
    for (uint64_t skip = words ? next_random(random) % (unsigned)__builtin_popcountll(words) : 0;
         skip > 0; skip--)
        words &= words - 1;
    return words & -words;
}

/** A quarter of the words, on average. */
static uint64_t some_of(uint64_t words, uint64_t *random)
{
    words &= next_random(random);
    return words & next_random(random);
}

/** Their bytes are DWARF's, and in a module with none would be taken for another format's. */
static bool has_given_rules(const struct draft *draft, size_t module)
{
    for (size_t i = 0; i < draft->count; i++) {
        const struct function *function = &draft->members[i].function;
        const char *name = function->module.text ? function->module.text : MAIN_MODULE_NAME;
        if (function->unwind_info == UNWIND_INFO_BYTES &&
            strcmp(name, draft->modules[module].name.text) == 0)
            return true;
    }
    return false;
}

static void choose_words(struct draft *draft, const struct table_writer *writer, uint64_t random)
{
    uint64_t allowed = allowed_words(draft->rules, writer);
    uint64_t encodings = one_in(2, draft->genes.dialects) ? allowed & ~writer->versions : 0;
    // An unwinder that reads both would never turn from DWARF to the format that real code has.
    uint64_t dwarf = writer->is_usual && next_random(&random) % 2 ? 0 : DWARF_WORD;
    draft_describe_main_module(draft);
    for (size_t i = 0; i < draft->scenario->program.module_count; i++) {
        uint64_t words = 1 | one_of(allowed & writer->versions, &random);
        words |= some_of(encodings, &random);
        if (!draft->modules[i].is_anonymous && draft->modules[i].format != MODULE_PE)
            draft->modules[i].tables |=
                (has_given_rules(draft, i) ? DWARF_WORD : dwarf) | table_set_of(writer, words);
    }
}

static bool is_read(const struct fuzz_rules *rules, const struct table_writer *writer)
{
    return rules->declares->reads & writer->reads && writer->suits(rules->arch);
}

void draft_add_table_formats(struct draft *draft)
{
    const struct fuzz_rules *rules = draft->rules;
    uint64_t seed = (uint64_t)draft->genes.dialects * GENE_VALUES + draft->genes.dialect_words;
    for (const struct table_writer *const *writer = table_writers + 1; *writer; writer++)
        if (is_read(rules, *writer))
            choose_words(draft, *writer, seed);
}

const struct table_writer *corruptible_format(const struct fuzz_rules *rules)
{
    const struct table_writer *const *writer = table_writers + 1;
    while (*writer && !((*writer)->corrupt && is_read(rules, *writer)))
        writer++;
    return *writer;
}

bool draft_corrupt_other_format(struct draft *draft, const struct function *function,
                                struct bytes *entry)
{
    const struct table_writer *writer = corruptible_format(draft->rules);
    if (!writer || (draft->rules->declares->reads & dwarf_writer.reads && draft->genes.formats % 2))
        return false;
    struct program *program = &draft->scenario->program;
    draft->modules[module_index(program, &function->module)].tables &= ~(uint64_t)DWARF_WORD;
    program->modules =
        arena_copy(draft->arena, draft->modules, program->module_count * sizeof *draft->modules);
    writer->corrupt(entry, draft->rules->arch,
                    draft->genes.damage + DAMAGE_INPUT_SIZE - CORRUPTION_GENE_COUNT);
    return true;
}
