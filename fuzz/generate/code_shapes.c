/* What compilers and linkers make of a function, whatever its frame. */
#include "emulated/synth/dialect.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/key.h"
#include "fuzz/generate/draft.h"

enum feature {
    FEATURE_NONE,
    FEATURE_EPILOGUES,
    FEATURE_SHRINK_WRAP,
    FEATURE_COLD,
    FEATURE_LANDING_PAD,
    FEATURE_ARGUMENTS,
    FEATURE_PLT,
    FEATURE_OUTLINED,
    FEATURE_SP_RULE,
    FEATURE_COUNT,
};

enum {
    /** With more, a frame could outgrow the room that the stack has for it. */
    MOST_ARGUMENTS = 4,
    /** More than any frame of a deep stack takes. */
    DEEP_FRAME_SIZE = 1200,
    /** The deepest stacks then pass 4,096 frames, which is a common limit. */
    DEEP_STEP = 16,
};

static bool takes_code_shape(const struct function *function)
{
    return !is_hand_written(function) && !function->managed;
}

static void drop_what_needs_elf(struct function *function)
{
    for (const struct key *key = function_keys; key->name; key++)
        if (key->is_elf_only)
            key_reset(key, function);
}

/** Its tables have these words of a dialect. */
static bool allows_landing_pad(const struct fuzz_rules *rules)
{
    return rules_allow(rules, DIALECT_TAG) &&
           rules_allow(rules, dialect_word(DIALECT_PERSONALITY)) &&
           rules_allow(rules, dialect_word(DIALECT_LSDA));
}

static bool allows_plt(const struct fuzz_rules *rules)
{
    return rules_allow(rules, PLT_TAG) &&
           (rules->arch->frames->code_shapes->plt_header || rules_allow(rules, "no_unwind_info"));
}

static void add_feature(const struct fuzz_rules *rules, struct function *function,
                        enum feature feature, uint8_t amount)
{
    struct code_shape *shape = &function->code_shape;
    bool has_millicode = rules->arch->frames->code_shapes->millicode != NULL;
    if (feature == FEATURE_EPILOGUES)
        shape->extra_epilogues = 1 + amount % 2U;
    else if (feature == FEATURE_SHRINK_WRAP)
        shape->is_shrink_wrapped = true;
    else if (feature == FEATURE_COLD)
        shape->has_cold_part = true;
    else if (feature == FEATURE_LANDING_PAD)
        shape->has_landing_pad = allows_landing_pad(rules);
    else if (feature == FEATURE_ARGUMENTS && !function->stack.text)
        shape->arguments = 1 + amount / 2U % MOST_ARGUMENTS;
    else if (feature == FEATURE_PLT)
        shape->is_behind_plt = allows_plt(rules);
    else if (feature == FEATURE_OUTLINED)
        shape->outlined = has_millicode && amount / 8 % 2 ? OUTLINED_SAVES : OUTLINED_BODY;
    else if (feature == FEATURE_SP_RULE && !function->stack.text && !function->sign &&
             function->shape <= SHAPE_LEAF)
        shape->sp_rule = amount / 16 % 2 ? SP_VALUE : SP_SAVED;
}

/** These cost much, so a program has at most one, in a function that runs once. */
static void add_extreme(struct draft *draft)
{
    uint8_t gene = draft->genes.extreme;
    struct member *member = draft_pick_reached(draft, 0, draft->genes.focus);
    struct function *function = &member->function;
    uint32_t amount = draft->genes.function_code_shapes[member - draft->members].amount;
    if (!one_in(24, gene) || !takes_code_shape(function) || member->visits > 1 ||
        function->recurse || draft->overflows || draft->handler_count)
        return;
    if (gene % 3 == 0) {
        // Four bytes are needed for an advance of 64 KiB on x86_64, but of 256 KiB on some others.
        function->code_shape.unused_code = (UINT32_C(1) << (16 + amount % 3)) + amount * 4;
    } else if (gene % 3 == 1 && member->shape->can_call) {
        function->code_shape.neighbours = one_in(4, (uint8_t)amount) ? amount * 10 : 1 + amount;
    } else if (gene % 3 == 2 && function->call_count && member->callees[0]->visits == 1 &&
               !member->successor && !function->stack.text && draft->rules->mode == MODE_INTACT &&
               rules_allow(draft->rules, "recurse") && rules_allow(draft->rules, DEEP_STACK_TAG)) {
        function->size %= GENE_VALUES;
        function->recurse = DEEP_RECURSION + amount * DEEP_STEP;
        draft->scenario->program.stack_size +=
            round_up((uint64_t)function->recurse * DEEP_FRAME_SIZE, draft->rules->arch->page_size);
        for (size_t i = 0; i < draft->scenario->program.stack_count; i++)
            draft->stacks[i].size = (uint32_t)draft->scenario->program.stack_size;
        draft->deepest = member->callees[0];
    }
}

/** Debug information and runtimes need modules that unwinders are told of. */
static void register_libraries(struct draft *draft)
{
    const struct fuzz_rules *rules = draft->rules;
    bool can = rules->mode == MODE_INTACT && draft->modules[0].format != MODULE_PE &&
               rules_allow(rules, "anonymous") && rules_allow(rules, REGISTERED_DWARF_TAG);
    for (size_t i = 0; i < draft->count; i++)
        can &= !draft->members[i].function.managed && !draft->members[i].function.scope_count;
    for (size_t i = 1; can && i < draft->scenario->program.module_count; i++) {
        struct module_description *module = &draft->modules[i];
        // The second may stay a library, and so come and go while the first is registered.
        if (module->format != MODULE_PE && !module->is_registered &&
            draft->genes.code_shapes % 4 == 3 && (i == 1 || draft->genes.code_shapes % 8 == 7)) {
            module->is_anonymous = module->is_registered = true;
            module->format = MODULE_ELF;
        }
    }
}

static void drop_what_is_left_out(const struct fuzz_rules *rules, struct function *function)
{
    for (const struct key *key = function_keys; key->name; key++) {
        const char *tag = key->is_native_only ? key_tag(key, function) : NULL;
        if (tag && !rules_allow(rules, tag))
            key_reset(key, function);
    }
}

void draft_add_code_shapes(struct draft *draft)
{
    if (draft->rules->mode == MODE_TABLES)
        return;
    register_libraries(draft);
    add_extreme(draft);
    for (size_t i = 0; i < draft->count; i++) {
        struct function *function = &draft->members[i].function;
        const struct code_shape_genes *genes = &draft->genes.function_code_shapes[i];
        bool has_features = one_in(4, draft->genes.code_shapes) && takes_code_shape(function);
        for (size_t j = 0; has_features && j < COUNT_OF(genes->features); j++)
            add_feature(draft->rules, function, (enum feature)(genes->features[j] % FEATURE_COUNT),
                        genes->amount);
        drop_what_is_left_out(draft->rules, function);
        if (draft_is_in_pe_module(draft, function))
            drop_what_needs_elf(function);
    }
}
