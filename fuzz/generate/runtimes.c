/* Turns some functions into a runtime's, for an unwinder that reads that runtime's tables. */
#include "emulated/synth/runtime.h"
#include "fuzz/generate/draft.h"
#include "support/random.h"

enum {
    DRAWN_INLINED_LIMIT = 3,
    DRAWN_LOCAL_LIMIT = 4,
    /** More than a runtime's frames and crossings add to one function. */
    STACK_PER_MEMBER = 12 << 10,
};

static bool suits_stacks(const struct draft *draft, const struct runtime_shape *shape)
{
    const struct program *program = &draft->scenario->program;
    return !shape->stack_limit ||
           (program->stack_count == 0 &&
            program->stack_size + draft->count * STACK_PER_MEMBER <= shape->stack_limit);
}

static bool can_have(const struct draft *draft, const struct runtime_shape *shape)
{
    const struct runtime_port *port = runtime_port_for(shape->runtime, draft->rules->arch);
    return port && !(port->absent_shapes & runtime_shape_bit(shape)) && !shape->is_root &&
           rules_allow(draft->rules, shape->name) && suits_stacks(draft, shape);
}

static const struct runtime *choose_runtime(const struct draft *draft)
{
    const struct runtime *chosen = NULL;
    unsigned count = 0;
    for (const struct runtime *const *each = runtimes; *each; each++) {
        const struct runtime *runtime = *each;
        bool is_usable = words_include(draft->rules->declares->runtimes, runtime->name) &&
                         runtime_port_for(runtime, draft->rules->arch) &&
                         rules_allow(draft->rules, runtime->way_in->name) &&
                         rules_allow(draft->rules, runtime->way_out->name);
        if (is_usable && draft->genes.order % ++count == 0)
            chosen = runtime;
    }
    return chosen;
}

static const struct runtime_shape *choose_shape(const struct draft *draft,
                                                const struct runtime *runtime, uint8_t gene)
{
    unsigned total = 0;
    for (const struct runtime_shape *shape = runtime->shapes; shape->name; shape++)
        total += can_have(draft, shape) ? shape->weight : 0;
    unsigned rest = gene * total / GENE_VALUES;
    for (const struct runtime_shape *shape = runtime->shapes; shape->name; shape++) {
        unsigned weight = can_have(draft, shape) ? shape->weight : 0;
        if (rest < weight)
            return shape;
        rest -= weight;
    }
    return NULL;
}

static void draw_locals(struct draft *draft, struct scope *scope, unsigned takes, uint64_t *random)
{
    static const uint64_t edges[] = {0, 1, UINT32_MAX, UINT64_MAX, UINT64_C(0xfffffffe00000000)};
    scope->local_count = next_random(random) % (DRAWN_LOCAL_LIMIT + 1);
    struct local *locals = arena_allocate(draft->arena, scope->local_count, sizeof *locals);
    for (size_t i = 0; i < scope->local_count; i++) {
        struct local *local = &locals[i];
        local->name = next_random(random) % 8 ? arena_format(draft->arena, "v%zu", i) : NULL;
        local->type = (enum local_type)(next_random(random) % LOCAL_TYPE_COUNT);
        local->is_dead = next_random(random) % 8 == 0;
        local->is_out_of_scope = next_random(random) % 8 == 0;
        local->is_in_register = next_random(random) % 4 == 0 && (takes & TAKES_REGISTER_LOCALS);
        local->has_value = next_random(random) % 4 == 0;
        if (local->has_value && local->type != LOCAL_REFERENCE)
            local->value = PICK(edges, next_random(random)) & local_type_mask(local->type);
    }
    scope->locals = locals;
}

static void draw_scopes(struct draft *draft, struct function *function, unsigned takes,
                        uint64_t *random)
{
    static const uint32_t bcis[] = {0, 1, 6, 7, 191, 192, 255, 256, 12480, BCI_LIMIT};
    size_t inlined = takes & TAKES_INLINED && rules_allow(draft->rules, INLINED_TAG)
                         ? next_random(random) % (DRAWN_INLINED_LIMIT + 1)
                         : 0;
    struct scope *scopes = arena_allocate(draft->arena, 1 + inlined, sizeof *scopes);
    for (struct scope *scope = scopes; scope <= scopes + inlined; scope++) {
        scope->has_bci = takes & TAKES_BCI && next_random(random) % 3 == 0;
        scope->bci = scope->has_bci ? PICK(bcis, next_random(random)) : 0;
        if (takes & TAKES_LOCALS)
            draw_locals(draft, scope, takes, random);
    }
    bool says_something = inlined || scopes->has_bci || scopes->local_count;
    function->scopes = says_something ? scopes : NULL;
    function->scope_count = says_something ? 1 + inlined : 0;
}

static void draw_options(struct function *function, uint64_t *random)
{
    const struct runtime_key *keys = function->managed->runtime->keys;
    for (size_t i = 0; keys && keys[i].name; i++)
        if (keys[i].shapes & runtime_shape_bit(function->managed) && next_random(random) % 2)
            function->options[i] =
                (uint32_t)(next_random(random) % (runtime_key_limit(&keys[i]) + UINT64_C(1)));
}

static void draw_code(struct draft *draft, struct function *function, uint64_t *random)
{
    const struct code_sample *sample =
        runtime_port_for(function->managed->runtime, draft->rules->arch)->samples;
    for (; sample && sample->shape; sample++)
        if (sample->shape == function->managed && next_random(random) % 3 == 0 &&
            rules_allow(draft->rules, "bytes"))
            function->machine_code = one_variant(draft->arena, sample->bytes, sample->size);
}

/** Its calls stay as they are: the builder adds the crossings that they need. */
static void convert(struct draft *draft, struct member *member, const struct runtime_shape *shape)
{
    const struct function *old = &member->function;
    // A Windows function may save registers that a runtime's convention does not preserve.
    bool keeps_saves = shape->takes & TAKES_SAVES && !draft_is_in_pe_module(draft, old);
    struct function function = {
        .name = old->name,
        .managed = shape,
        .size = shape->takes & TAKES_SIZE ? old->size : 0,
        .recurse = shape->takes & TAKES_RECURSE ? old->recurse : 0,
        .save_count = keeps_saves ? old->save_count : 0,
        .save_names = keeps_saves ? old->save_names : NULL,
        .calls = member->calls,
        .call_count = old->call_count,
    };
    if (shape->takes & TAKES_TAIL_CALL && old->call_count > 0) {
        if (old->call_count > 1 || !rules_allow(draft->rules, "tail_call"))
            return;
        function.tail_call = member->calls[0];
        function.call_count = 0;
    }
    uint64_t random = (uint64_t)member->genes->variant << 8 | member->genes->save_set;
    if (random) {
        draw_scopes(draft, &function, shape->takes, &random);
        draw_options(&function, &random);
        draw_code(draft, &function, &random);
    }
    struct error error;
    if (!shape->runtime->check || shape->runtime->check(&function, &error))
        member->function = function;
}

static bool may_convert(const struct member *member)
{
    const struct function *function = &member->function;
    return member->tree == 0 && !member->is_under_noreturn_call && !member->successor &&
           !function->module.text && !function->module_step_count && !function->stack.text &&
           !is_hand_written(function);
}

/** In native code, for an unwinder that reads DWARF's account of it. */
static void add_inlining(struct draft *draft)
{
    for (struct member *member = draft->members; member < draft->members + draft->count; member++) {
        struct function *function = &member->function;
        uint64_t random = member->genes->variant;
        if (one_in(2, member->genes->variant) && !is_hand_written(function) &&
            !draft_is_in_pe_module(draft, function) &&
            !(function->module.text &&
              draft->libraries[member->genes->module % LIBRARY_LIMIT]->is_anonymous))
            draw_scopes(draft, function, TAKES_INLINED, &random);
    }
}

void draft_add_runtime(struct draft *draft)
{
    if (draft->rules->declares->reads & TRUESTACK_READS_DEBUG_INFO)
        add_inlining(draft);
    const struct runtime *runtime = choose_runtime(draft);
    if (!runtime || draft->overflows || draft->rules->mode == MODE_TABLES)
        return;
    struct program *program = &draft->scenario->program;
    for (struct member *member = draft->members; member < draft->members + draft->count; member++) {
        const struct runtime_shape *shape = choose_shape(draft, runtime, member->genes->shape);
        if (!shape || !may_convert(member) || one_in(4, member->genes->segment))
            continue;
        convert(draft, member, shape);
        program->stack_size += STACK_PER_MEMBER;
    }
    for (size_t i = 0; i < program->stack_count; i++)
        draft->stacks[i].size = (uint32_t)program->stack_size;
}
