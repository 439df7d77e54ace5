/* Turns modules into PE files, for an unwinder that reads Windows's tables. */
#include "emulated/synth/dialect.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/win64_dialect.h"
#include "fuzz/generate/draft.h"
#include "support/random.h"

#include <string.h>

enum {
    /** A machine frame, vectors, a home area and the largest frame offset. */
    WIN64_FRAME_OVERHEAD = 512,
    /** From here up, the gene for libraries asks for some. */
    SOME_LIBRARIES = GENE_VALUES - GENE_VALUES / LIBRARY_ODDS,
    DRAWN_SAVE_LIMIT = 5,
    DRAWN_WORD_LIMIT = 8,
};

bool rules_allow_win64(const struct fuzz_rules *rules)
{
    return (rules->declares->reads & TRUESTACK_READS_WINDOWS_TABLES) && rules->arch->win64 &&
           rules_allow(rules, "win64");
}

/** Mixed stacks and function tables that come and go need libraries, so these have more of them. */
void draft_plan_win64(struct draft *draft)
{
    struct genes *genes = &draft->genes;
    if (rules_allow_win64(draft->rules) && one_in(3, genes->formats))
        genes->libraries =
            (uint8_t)(SOME_LIBRARIES + genes->libraries % (GENE_VALUES - SOME_LIBRARIES));
}

/** True once in `odds` times, if the tag is not left out. */
static bool chance(const struct draft *draft, uint64_t *random, unsigned odds, const char *tag)
{
    return next_random(random) % odds == 0 && rules_allow(draft->rules, tag);
}

static void choose_saves(struct draft *draft, struct function *function, uint64_t *random)
{
    const struct arch *arch = draft->rules->arch->win64;
    struct name *names = arena_allocate(draft->arena, DRAWN_SAVE_LIMIT, sizeof *names);
    size_t count = arch_whole_count(arch);
    function->save_names = names;
    function->save_count = 0;
    for (size_t i = next_random(random) % count;
         i < count && function->save_count < DRAWN_SAVE_LIMIT;
         i += 1 + next_random(random) % (count / 2))
        names[function->save_count++].text = arch->registers[arch->callee_saved[i]].name;
}

static void choose_frame_register(struct draft *draft, struct member *member, uint64_t *random)
{
    struct function *function = &member->function;
    // System calls, and calls to ELF code, may change those that only Windows preserves.
    const struct arch *arch = draft->rules->arch->win64;
    bool may_call_elf =
        draft->scenario->program.module_count > 1 || draft->rules->declares->runtimes[0] != '\0';
    size_t count = may_call_elf || member->is_under_noreturn_call
                       ? draft->rules->arch->callee_saved_count
                       : arch_whole_count(arch) - arch->wide_count;
    function->shape = SHAPE_WIN64;
    function->win64.frame_register.text =
        arch->registers[arch->callee_saved[next_random(random) % count]].name;
    function->win64.frame_offset =
        (uint32_t)(next_random(random) % (SEH_FRAME_OFFSET_LIMIT / SEH_FRAME_OFFSET_UNIT + 1)) *
        SEH_FRAME_OFFSET_UNIT;
}

/** Never `lacks_padding`: Windows's own unwinder is lost in such code. */
static void choose_keys(struct draft *draft, struct member *member, uint64_t *random)
{
    struct function *function = &member->function;
    struct win64_frame *keys = &function->win64;
    if (chance(draft, random, 3, "saves"))
        choose_saves(draft, function, random);
    if (function->shape != SHAPE_LEAF && chance(draft, random, 4, "frame_register"))
        choose_frame_register(draft, member, random);
    if (chance(draft, random, 4, "saves"))
        keys->save_by = chance(draft, random, 2, "chained") ? SAVE_BY_CHAIN : SAVE_BY_MOVE;
    if (!member->is_under_noreturn_call && chance(draft, random, 12, "machine_frame"))
        keys->machine_frame = next_random(random) % 2 ? MACHINE_FRAME_CODE : MACHINE_FRAME_PLAIN;
    else
        keys->is_version_2 = chance(draft, random, 5, "unwind_version_2");
}

/** With the pushes and the home area, these fall on either side of where a code must grow. */
static void choose_edge_size(struct draft *draft, struct member *member, uint64_t *random)
{
    static const uint32_t edges[] = {0x80, 0x8000, 0x40000, 0x80000, FRAME_SIZE_LIMIT};
    struct function *function = &member->function;
    uint32_t edge = PICK(edges, next_random(random));
    bool runs_once = member->tree == 0 && member->visits == 1 && !function->recurse;
    if (edge < PROBE_INTERVAL || (runs_once && rules_allow(draft->rules, "probes")))
        function->size = edge - (uint32_t)(next_random(random) % 8) * WORD_SIZE;
}

static void add_word(const struct draft *draft, struct function *function, uint64_t number)
{
    enum win64_word word = (enum win64_word)number;
    if (rules_allow(draft->rules, win64_dialect_word(word)) &&
        !(function->win64.dialect & win64_dialect_rivals(word)) &&
        (!win64_dialect_is_rare(UINT64_C(1) << word) ||
         rules_allow(draft->rules, RARE_DIALECT_TAG)))
        function->win64.dialect |= UINT64_C(1) << word;
}

static void choose_dialect(const struct draft *draft, struct member *member, uint64_t *random)
{
    struct function *function = &member->function;
    for (uint64_t count = 1 + next_random(random) % DRAWN_WORD_LIMIT; count > 0; count--)
        add_word(draft, function, next_random(random) % WIN64_WORD_SHORT_JUMP);
    if (function->tail_call.text)
        add_word(draft, function,
                 WIN64_WORD_SHORT_JUMP +
                     next_random(random) % (WIN64_WORD_COUNT - WIN64_WORD_SHORT_JUMP));
    if (function->win64.dialect & WIN64_DIALECT(PUSH_RAX) && function->shape == SHAPE_LEAF)
        function->size = WORD_SIZE;
}

static void convert(struct draft *draft, struct member *member)
{
    struct function *function = &member->function;
    uint64_t random = (uint64_t)member->genes->variant << 8 | member->genes->save_set;
    bool is_plain = random == 0;
    bool could_be_empty = function->shape == SHAPE_LEAF && !member->successor &&
                          !member->is_under_noreturn_call && !member->must_call && !is_plain;
    // A lone `ret` looks like an epilog to whatever reads past the end of its neighbour.
    if (is_hand_written(function) || (could_be_empty && chance(draft, &random, 3, "bytes"))) {
        *function = (struct function){.name = function->name,
                                      .module = function->module,
                                      .segment = function->segment,
                                      .machine_code = one_variant(draft->arena, "\xc3", 1)};
        return;
    }
    // No unwinder can tell a function that lacks its entry from a leaf.
    if (function->unwind_info == UNWIND_INFO_NONE)
        function->unwind_info = UNWIND_INFO_FULL;
    bool has_frame_register = function->shape != SHAPE_SP && function->shape != SHAPE_LEAF;
    if (function->shape == SHAPE_SP ||
        (has_frame_register && !rules_allow(draft->rules, "frame_register")))
        function->shape = SHAPE_WIN64;
    if (is_plain)
        return;
    choose_keys(draft, member, &random);
    if (next_random(&random) % 48 == 0)
        choose_edge_size(draft, member, &random);
    if (one_in(2, draft->genes.dialects) && rules_allow(draft->rules, DIALECT_TAG))
        choose_dialect(draft, member, &random);
}

bool draft_is_in_pe_module(const struct draft *draft, const struct function *function)
{
    const char *name = function->module.text ? function->module.text : MAIN_MODULE_NAME;
    for (size_t i = 0; i < draft->scenario->program.module_count; i++)
        if (strcmp(draft->modules[i].name.text, name) == 0)
            return draft->modules[i].format == MODULE_PE;
    return false;
}

void draft_add_win64(struct draft *draft)
{
    if (!rules_allow_win64(draft->rules))
        return;
    draft_describe_main_module(draft);
    draft->extra_frame_size = WIN64_FRAME_OVERHEAD;
    size_t count = draft->scenario->program.module_count;
    uint8_t gene = draft->genes.formats;
    bool mixes =
        count > 1 && gene % 2 && (draft->rules->declares->reads & TRUESTACK_READS_EH_FRAME);
    for (size_t i = 0; i < count; i++) {
        struct module_description *module = &draft->modules[i];
        if (mixes && i == gene / 2U % count)
            continue;
        module->format = MODULE_PE;
        module->is_registered =
            module->is_anonymous && gene % 8 < 6 && rules_allow(draft->rules, "registered");
    }
    for (struct member *member = draft->members; member < draft->members + draft->count; member++)
        if (draft_is_in_pe_module(draft, &member->function))
            convert(draft, member);
}
