/* The kinds of function, and the features of a synthesised frame. */
#include "emulated/synth/frames.h"
#include "fuzz/generate/draft.h"

enum {
    /** The most frames of one function in one run of its tree. It bounds the number of stops. */
    FRAME_BUDGET = 12,
};

/** Large frames cost stops and filler, so they are rare, and are made only once in a run. */
static uint32_t choose_size(const struct draft *draft, const struct member *member)
{
    const struct function_genes *genes = member->genes;
    uint32_t detail = genes->size;
    bool may_probe = rules_allow(draft->rules, "probes");
    bool runs_once = member->tree == 0 && member->visits == 1 && !member->function.recurse;
    if (may_probe && runs_once && one_in(GENE_VALUES, genes->size_class))
        return one_in(32, genes->size) ? (uint32_t)FRAME_SIZE_LIMIT >> detail % 4
                                       : 4 * PROBE_INTERVAL + detail * 264;
    if (may_probe && one_in(32, genes->size_class))
        return PROBE_INTERVAL * (1 + genes->size_class % 4U) - 256 + detail * 2;
    if (one_in(8, genes->size_class))
        return detail * 8;
    return one_in(2, genes->size_class) ? detail % 128 : 0;
}

static void name_saves(struct draft *draft, struct member *member)
{
    const struct arch *arch = draft->rules->arch;
    struct name *names = arena_allocate(draft->arena, arch->callee_saved_count, sizeof *names);
    size_t first = member->genes->save_set % arch->callee_saved_count;
    size_t stride = 1 + member->genes->saves % 3U;
    size_t limit = 1 + member->genes->saves / 3U % 4;
    struct function *function = &member->function;
    for (size_t i = first; i < arch->callee_saved_count && function->save_count < limit;
         i += stride)
        names[function->save_count++].text = arch->registers[arch->callee_saved[i]].name;
    function->save_names = names;
}

static void choose_saves(struct draft *draft, struct member *member)
{
    const struct function_genes *genes = member->genes;
    if (!rules_allow(draft->rules, "saves"))
        return;
    if (one_in(32, genes->saves))
        member->function.save_count =
            (uint32_t)(draft->rules->arch->callee_saved_count - genes->save_set % 4U);
    else if (one_in(6, genes->saves))
        name_saves(draft, member);
    else if (one_in(2, genes->saves))
        member->function.save_count = 1 + genes->saves % 3U;
}

static uint32_t choose_recursion(const struct draft *draft, const struct member *member)
{
    uint8_t gene = member->genes->recurse;
    // The deeper ones make more frames than SPARC has windows for.
    uint32_t depth = one_in(128, gene) ? 7 + member->genes->variant % 4U : 1 + gene % 2U;
    if (!one_in(draft->repeat_odds, gene))
        return 0;
    bool fits = member->shape->can_call && member->visits * (depth + 1) <= FRAME_BUDGET;
    return fits && rules_allow(draft->rules, "recurse") ? depth : 0;
}

static enum unwind_info choose_unwind_info(const struct draft *draft, const struct member *member)
{
    uint8_t gene = member->genes->unwind_info;
    if (!one_in(5, draft->genes.weak_tables) || !one_in(3, gene))
        return UNWIND_INFO_FULL;
    if (gene % 2)
        return rules_allow(draft->rules, "no_unwind_info") ? UNWIND_INFO_NONE : UNWIND_INFO_FULL;
    return rules_allow(draft->rules, "body_unwind_info") ? UNWIND_INFO_BODY : UNWIND_INFO_FULL;
}

static void fill_frame(struct draft *draft, struct member *member)
{
    static const enum signing keys[] = {SIGN_NONE, SIGN_KEY_A, SIGN_KEY_B};
    struct function *function = &member->function;
    uint8_t variant = member->genes->variant;
    function->shape = member->shape->frame;
    function->recurse = choose_recursion(draft, member);
    function->size = choose_size(draft, member);
    function->unwind_info = choose_unwind_info(draft, member);
    function->record = one_in(3, variant) ? RECORD_TOP : RECORD_BOTTOM;
    function->is_thumb = draft->rules->arch->mode_mask && draft->genes.modes % 4 != 0 &&
                         (one_in(4, draft->genes.modes) || variant % 2) &&
                         rules_allow(draft->rules, "thumb");
    choose_saves(draft, member);
    if (draft->rules->arch->frames->signs && one_in(3, draft->genes.signing) &&
        rules_allow(draft->rules, "sign"))
        function->sign = PICK(keys, variant);
}

static bool arch_scales(const struct draft *draft, const struct member *member)
{
    (void)member;
    return draft->rules->arch->frames->scales;
}

static void fill_scalable(struct draft *draft, struct member *member)
{
    uint8_t gene = draft->genes.vector_length;
    uint32_t steps = 1 + gene % (uint32_t)(VECTOR_LENGTH_LIMIT / VECTOR_LENGTH_STEP);
    draft->scenario->program.vector_length = one_in(2, gene) ? steps * VECTOR_LENGTH_STEP : 0;
    fill_frame(draft, member);
}

static const struct shape shapes[] = {
    {"fp", 9, SHAPE_FP, true, true, NULL, fill_frame},
    {"sp", 9, SHAPE_SP, true, true, NULL, fill_frame},
    {"leaf", 5, SHAPE_LEAF, false, true, NULL, fill_frame},
    {"alloca", 3, SHAPE_ALLOCA, true, true, NULL, fill_frame},
    {"realign", 2, SHAPE_REALIGN, true, true, NULL, fill_frame},
    {"bytes", 2, SHAPE_FP, false, false, snippet_fits, snippet_fill},
    {"scalable", 2, SHAPE_SCALABLE, true, true, arch_scales, fill_scalable},
};

const struct shape *shape_choose(const struct draft *draft, const struct member *member)
{
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        total += shapes[i].weight;
    size_t drawn = 0;
    for (unsigned rest = member->genes->shape * total / GENE_VALUES; rest >= shapes[drawn].weight;)
        rest -= shapes[drawn++].weight;

    // A shape that cannot be used gives its share to the next.
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const struct shape *shape = &PICK(shapes, drawn + i);
        if (rules_allow(draft->rules, shape->tag) && (shape->can_call || !member->must_call) &&
            (!shape->fits || shape->fits(draft, member)))
            return shape;
    }
    return NULL;
}
