/* Small functions that no shape makes, as machine code with the rules that are right for it. */
#include "emulated/arch/samples.h"
#include "emulated/synth/dialect.h"
#include "fuzz/generate/draft.h"

static bool is_allowed(const struct fuzz_rules *rules, const struct snippet *snippet)
{
    return (!snippet->is_rare ||
            (rules_allow(rules, DIALECT_TAG) && rules_allow(rules, RARE_DIALECT_TAG))) &&
           (!snippet->signs || rules_allow(rules, "sign"));
}

bool snippet_fits(const struct draft *draft, const struct member *member)
{
    // Each one returns, and the builder cannot make hand-written code end the run instead.
    return !member->is_under_noreturn_call && draft->rules->arch->samples->snippet_count > 0 &&
           rules_allow(draft->rules, "bytes_unwind_info");
}

void snippet_fill(struct draft *draft, struct member *member)
{
    const struct arch_samples *samples = draft->rules->arch->samples;
    const struct snippet *snippet =
        &samples->snippets[member->genes->variant % samples->snippet_count];
    if (!is_allowed(draft->rules, snippet) || (snippet->excludes_signals && draft->handler_count))
        snippet = samples->snippets;
    struct function *function = &member->function;
    function->machine_code = one_variant(draft->arena, snippet->code.bytes, snippet->code.size);
    function->rules = one_variant(draft->arena, snippet->rules.bytes, snippet->rules.size);
    function->unwind_info = UNWIND_INFO_BYTES;
}
