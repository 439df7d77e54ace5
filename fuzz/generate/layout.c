/* Modules, segments and stacks. */
#include "emulated/synth/frames.h"
#include "fuzz/generate/draft.h"
#include "support/bytes.h"

enum {
    /** More than any frame takes besides its locals and its vectors. */
    FRAME_OVERHEAD = 400,
    VECTORS_SIZE = 2 * VECTOR_LENGTH_LIMIT / 8,
    /** More than the largest signal frame. */
    SIGNAL_OVERHEAD = 6 << 10,
    /** For `_start` and what lies above it. */
    START_OVERHEAD = 1 << 10,
    /** About how many frames it takes to overflow the stack. */
    OVERFLOW_DEPTH = 16,
    /** Modules are placed at multiples of this, which suits every page size. */
    ADDRESS_STEP = 0x10000,
};

/** Each module has a range of its own, so that none overlap. */
static void choose_address(const struct draft *draft, struct module_description *module,
                           size_t slot, uint8_t gene)
{
    uint64_t high = draft->rules->arch->word_size < sizeof high ? 0x18000000 : 0x5500000000;
    uint64_t offset = (uint64_t)(1 + gene / 4U % 8) * ADDRESS_STEP;
    if (gene % 4 != 0)
        module->bias = (gene % 2 ? high : 0x10000000) + (slot << 28) + offset;
    if (gene % 4 == 0 || gene % 4 == 3)
        module->base = offset;
    // Here an absolute address has the bit that would be the sign of four bytes.
    if (slot == 0 && gene % 8 == 4)
        module->base += 0x88000000;
}

void draft_describe_main_module(struct draft *draft)
{
    struct program *program = &draft->scenario->program;
    draft->modules[0].name.text = MAIN_MODULE_NAME;
    program->module_count += program->module_count == 0;
}

static bool libraries_share_address(const struct draft *draft)
{
    return one_in(3 * LIBRARY_ODDS, draft->genes.libraries);
}

static struct module_description imagine_library(const struct draft *draft, size_t slot)
{
    static const char *const names[LIBRARY_LIMIT] = {"lib1", "lib2"};
    const struct module_genes *genes = &draft->genes.modules[slot];
    struct module_description module = {
        .name.text = names[slot],
        .starts_unloaded = libraries_share_address(draft) || genes->kind % 4 == 3,
        .is_anonymous = one_in(6, genes->kind) && draft->rules->mode != MODE_TABLES &&
                        rules_allow(draft->rules, "anonymous") &&
                        rules_allow(draft->rules, "no_unwind_info"),
    };
    if (libraries_share_address(draft) && draft->scenario->program.module_count > 1)
        module.at = draft->modules[1].name;
    else if (one_in(2, genes->address))
        choose_address(draft, &module, slot + 1, genes->address);
    return module;
}

static void choose_module(struct draft *draft, struct member *member)
{
    size_t slot = member->genes->module % LIBRARY_LIMIT;
    struct module_description module = imagine_library(draft, slot);
    // Its caller loads it for the call alone, when nothing else can be at its address.
    bool can_be_loaded = member->sole_caller && member->tree == 0 && !member->is_under_load;
    if ((module.starts_unloaded && !can_be_loaded) ||
        (!module.is_anonymous && !rules_allow(draft->rules, "library")))
        return;
    if (!draft->libraries[slot]) {
        draft_describe_main_module(draft);
        struct module_description *added = &draft->modules[draft->scenario->program.module_count++];
        *added = module;
        draft->libraries[slot] = added;
    }
    member->function.module = module.name;
    member->is_under_load |= module.starts_unloaded;
}

void draft_place(struct draft *draft, struct member *member)
{
    const struct function_genes *genes = member->genes;
    if (one_in(LIBRARY_ODDS, draft->genes.libraries) && genes->module >= GENE_VALUES / 3)
        choose_module(draft, member);
    if (one_in(16, draft->genes.segments) && one_in(2, genes->segment) &&
        rules_allow(draft->rules, "segment"))
        member->function.segment = 1 + genes->segment % 3U;
}

static void add_module_steps(const struct draft *draft, struct member *caller)
{
    struct function *function = &caller->function;
    for (size_t i = 0; i < function->call_count; i++) {
        const struct member *callee = caller->callees[i];
        const struct module_description *module =
            draft->libraries[callee->genes->module % LIBRARY_LIMIT];
        if (!callee->function.module.text || !module->starts_unloaded)
            continue;
        caller->steps[function->module_step_count++] = (struct module_step){i, true, module->name};
        caller->steps[function->module_step_count++] =
            (struct module_step){i + 1, false, module->name};
    }
}

/** Enough for every function and signal at once. */
static uint32_t stack_need(const struct draft *draft)
{
    uint64_t need = START_OVERHEAD + draft->handler_count * SIGNAL_OVERHEAD;
    for (size_t i = 0; i < draft->count; i++) {
        const struct function *function = &draft->members[i].function;
        uint64_t vectors = function->shape == SHAPE_SCALABLE ? VECTORS_SIZE : 0;
        need += (function->recurse + 1) *
                (function->size + vectors + FRAME_OVERHEAD + draft->extra_frame_size);
    }
    return (uint32_t)round_up(need, draft->rules->arch->page_size);
}

/** Each stack serves one function, so no chain comes to it twice. */
static void add_stack_switch(struct draft *draft, struct member *member)
{
    static const char *const names[DRAFT_STACK_LIMIT] = {"stack1", "stack2"};
    struct program *program = &draft->scenario->program;
    struct function *function = &member->function;
    if (!one_in(2, member->genes->stack) || program->stack_count == DRAFT_STACK_LIMIT ||
        (!function->call_count && !function->noreturn_call.text))
        return;
    function->stack.text = names[program->stack_count];
    draft->stacks[program->stack_count++] = (struct stack_description){
        function->stack, (uint32_t)program->stack_size, member->genes->stack % 2};
}

static void make_overflow(struct draft *draft)
{
    struct member *member = draft_pick_reached(draft, 0, draft->genes.focus);
    while (!member->shape->can_call)
        member--;
    struct function *function = &member->function;
    uint32_t stack_size = (uint32_t)draft->scenario->program.stack_size;
    if (function->size < stack_size / OVERFLOW_DEPTH)
        function->size += stack_size / OVERFLOW_DEPTH;
    if (!rules_allow(draft->rules, "probes") && function->size > PROBE_INTERVAL / 2)
        function->size = PROBE_INTERVAL / 2;
    if (function->size > FRAME_SIZE_LIMIT)
        function->size = FRAME_SIZE_LIMIT;
    function->recurse = stack_size / function->size + 2;
}

void draft_lay_out(struct draft *draft)
{
    const struct genes *genes = &draft->genes;
    if (one_in(8, genes->program_address)) {
        draft_describe_main_module(draft);
        choose_address(draft, &draft->modules[0], 0, genes->program_address);
    }
    draft->scenario->program.stack_size = stack_need(draft);
    draft->scenario->windows_are_live = draft->rules->arch->register_windows &&
                                        one_in(6, genes->windows) &&
                                        rules_allow(draft->rules, "live_windows");
    bool switches = one_in(14, genes->stacks) && rules_allow(draft->rules, "stack_switch");
    for (struct member *member = draft->members; member < draft->members + draft->count; member++) {
        add_module_steps(draft, member);
        if (switches)
            add_stack_switch(draft, member);
    }
    if (draft->overflows)
        make_overflow(draft);
}
