/* Other encodings of the same unwind rules. */
#include "emulated/synth/dialect.h"
#include "fuzz/generate/draft.h"
#include "support/random.h"

#include <string.h>

enum {
    WORD_LIMIT = 5,
};

/** The words that the unwinder and the user take, whether chosen or implied. */
static uint64_t allowed_words(const struct fuzz_rules *rules)
{
    bool takes_rare = rules_allow(rules, RARE_DIALECT_TAG);
    uint64_t allowed = 0;
    for (size_t i = 0; dialect_word(i); i++)
        if (rules_allow(rules, dialect_word(i)) &&
            (takes_rare || !dialect_is_rare(UINT64_C(1) << i)))
            allowed |= UINT64_C(1) << i;
    // A module that moves gets the plain one in its place.
    return allowed & DIALECT(PERSONALITY) ? allowed : allowed & ~DIALECT(ALIGNED_PERSONALITY);
}

/** Adds a few words out of `offered` to `dialect`. */
static uint64_t add_words(const struct arch *arch, uint64_t of_module, uint64_t offered,
                          uint64_t dialect, uint64_t random)
{
    for (uint64_t count = 1 + next_random(&random) % WORD_LIMIT; count > 0; count--) {
        enum dialect_word word = (enum dialect_word)(next_random(&random) % DIALECT_WORD_COUNT);
        uint64_t wider = dialect | UINT64_C(1) << word;
        uint64_t added = dialect_combine(arch, of_module, wider) & ~(of_module & DIALECT_INDEXES);
        if (offered >> word & 1 && !(dialect & dialect_rivals(word)) && !(added & ~offered))
            dialect = wider;
    }
    return dialect;
}

static void choose_for_modules(struct draft *draft, uint64_t allowed, uint64_t random)
{
    draft_describe_main_module(draft);
    for (size_t i = 0; i < draft->scenario->program.module_count; i++) {
        uint64_t index = DIALECT(NO_INDEX) << next_random(&random) % 4 & DIALECT_INDEXES & allowed;
        // Each function would have a gap before it.
        uint64_t offered = allowed & ~DIALECT(EARLY_START);
        if (!draft->modules[i].is_anonymous)
            draft->modules[i].dialect = add_words(draft->rules->arch, 0, offered, index, random);
    }
}

void draft_add_dialects(struct draft *draft)
{
    const struct fuzz_rules *rules = draft->rules;
    uint8_t gene = draft->genes.dialects;
    if (!one_in(4, gene) || rules->mode == MODE_TABLES || !rules_allow(rules, DIALECT_TAG) ||
        !(rules->declares->reads & (TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_DEBUG_FRAME)))
        return;
    uint64_t allowed = allowed_words(rules);
    uint64_t seed = (uint64_t)gene * GENE_VALUES + draft->genes.dialect_words;
    if (gene % 4 == 0)
        choose_for_modules(draft, allowed, seed);
    for (size_t i = 0; i < draft->count; i++) {
        struct function *function = &draft->members[i].function;
        if (is_hand_written(function) || function->managed ||
            draft_is_in_pe_module(draft, function))
            continue;
        uint64_t of_module = 0;
        for (size_t j = 0; j < draft->scenario->program.module_count; j++)
            if (function->module.text
                    ? strcmp(function->module.text, draft->modules[j].name.text) == 0
                    : j == 0)
                of_module = draft->modules[j].dialect;
        uint64_t random = mix_bits(seed * MEMBER_LIMIT + i) + draft->members[i].genes->variant;
        function->dialect =
            add_words(rules->arch, of_module, allowed & ~DIALECT_INDEXES, 0, random);
    }
}
