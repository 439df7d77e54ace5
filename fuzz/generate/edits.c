/* Damage to stacks and registers. */
#include "emulated/synth/frames.h"
#include "fuzz/generate/draft.h"

#include <string.h>

enum {
    DRAWN_EDIT_LIMIT = 6,
    /** How many words above a stack pointer an edit may be. */
    SLOT_REACH = 24,
};

struct edit_genes {
    uint8_t kind;
    uint8_t function;
    uint8_t place;
    uint8_t offset;
    uint8_t value_kind;
    uint8_t value_function;
    uint8_t value;
    uint8_t nudge;
};

struct damage_genes {
    uint8_t count;
    struct edit_genes edits[DRAWN_EDIT_LIMIT];
};

_Static_assert(sizeof(struct damage_genes) <= DAMAGE_INPUT_SIZE, "every gene must get a byte");

struct edit_chooser {
    struct arena *arena;
    const struct arch *arch;
    const struct program *program;
    struct live_functions live;
    bool has_cut;
    bool has_every;
};

/** NULL stands for `_start`, which is always there. */
static const struct function *pick_live(const struct edit_chooser *chooser, uint8_t gene)
{
    return chooser->live.count ? chooser->live.items[gene % chooser->live.count] : NULL;
}

/** Throughout its body, its return address is in its frame. */
static bool has_frame(const struct function *function)
{
    return function && !is_hand_written(function) && !function->managed &&
           function->shape != SHAPE_LEAF;
}

static struct term part_of(const struct edit_chooser *chooser, const struct function *function,
                           const char *part, uint64_t offset)
{
    const char *name = function ? function->name.text : START_NAME;
    return (struct term){.name = arena_format(chooser->arena, "%s.%s", name, part),
                         .offset = offset};
}

/** A word of a frame. */
static struct term choose_slot(const struct edit_chooser *chooser, uint8_t function_gene,
                               uint8_t gene, uint8_t offset)
{
    const struct function *function = pick_live(chooser, function_gene);
    // Nothing lies above the first frame on a named stack, and an edit needs memory.
    uint64_t words = chooser->program->stack_count ? 0 : offset % SLOT_REACH;
    if (!has_frame(function) || one_in(4, gene))
        return part_of(chooser, function, "sp", words * chooser->arch->word_size);
    if (gene % 2 && shape_has_frame_pointer(function->shape))
        return part_of(chooser, function, "frame_pointer", 0);
    return part_of(chooser, function, "return_address", 0);
}

static const char *choose_register(const struct edit_chooser *chooser, uint8_t gene)
{
    const struct arch *arch = chooser->arch;
    if (!one_in(2, gene))
        return gene % 2 && arch->link_register != NO_REGISTER ? "lr" : "fp";
    uint32_t number = gene % (uint32_t)REGISTER_LIMIT;
    while (!arch->registers[number].name || number == arch->sp_register)
        number = (number + 1) % REGISTER_LIMIT;
    return arch->registers[number].name;
}

static struct term choose_value(const struct edit_chooser *chooser, const struct edit_genes *genes)
{
    static const uint64_t wild[] = {
        0,         1,          UINT64_MAX,         UINT64_MAX - 7,     UINT64_MAX - 2047,  0x1000,
        INT64_MAX, UINT32_MAX, UINT64_C(1) << 63U, UINT64_C(1) << 47U, 0x4141414141414141,
    };
    static const int nudges[] = {0, 0, 0, 0, 1, -1, 4, 7, 8, -8, 16, -16, 2047, -2047, 4096, -4096};
    const struct program *program = chooser->program;
    const struct function *live = pick_live(chooser, genes->value_function);
    uint64_t nudge = (uint64_t)PICK(nudges, genes->nudge);
    switch (genes->value_kind % 8) {
    case 0:
    case 1:
        return (struct term){.offset = narrow_number(chooser->arch, PICK(wild, genes->value))};
    case 2:
    case 3: {
        // A decoy: an address in, or just past, the code of any function.
        size_t index = genes->value_function % program->function_count;
        uint64_t step = genes->nudge % 8 ? chooser->arch->frames->code_alignment : 1;
        return (struct term){.name = program->functions[index].name.text,
                             .offset = genes->value % 24 * step};
    }
    // Pointers into the stack make cycles and, with a nudge, misaligned frames.
    case 4:
        return part_of(chooser, live, "fp", nudge);
    case 5:
        return part_of(chooser, live, "sp", nudge);
    case 6:
        return choose_slot(chooser, genes->value_function, genes->value, genes->nudge);
    default:
        return (struct term){.name = genes->value % 2 ? "pc" : "sp", .offset = nudge};
    }
}

static struct edit set_word(struct edit_chooser *chooser, const struct edit_genes *genes)
{
    return (struct edit){
        .kind = EDIT_SET,
        .target = choose_slot(chooser, genes->function, genes->place, genes->offset),
        .value = choose_value(chooser, genes),
    };
}

/** The frame's link to its caller leads back to itself. */
static struct edit make_cycle(struct edit_chooser *chooser, const struct edit_genes *genes)
{
    const struct function *function = pick_live(chooser, genes->function);
    if (!has_frame(function) || !shape_has_frame_pointer(function->shape))
        return set_word(chooser, genes);
    return (struct edit){.kind = EDIT_SET,
                         .target = part_of(chooser, function, "frame_pointer", 0),
                         .value = part_of(chooser, function, genes->value % 2 ? "sp" : "fp", 0)};
}

static struct edit set_register(struct edit_chooser *chooser, const struct edit_genes *genes)
{
    const char *names[] = {choose_register(chooser, genes->offset), "sp", "pc"};
    return (struct edit){.kind = EDIT_SET,
                         .target.name = PICK(names, genes->place),
                         .value = choose_value(chooser, genes)};
}

static struct edit make_unreadable(struct edit_chooser *chooser, const struct edit_genes *genes)
{
    const struct function *function = pick_live(chooser, genes->function);
    if (one_in(32, genes->value_kind) && !chooser->has_every) {
        chooser->has_every = true;
        return (struct edit){.kind = EDIT_FAIL_EACH_READ};
    }
    if (genes->value_kind % 4 == 3 && has_frame(function))
        return (struct edit){.kind = EDIT_UNREADABLE, .target.name = function->name.text};
    return (struct edit){
        .kind = EDIT_UNREADABLE,
        .target = choose_slot(chooser, genes->function, genes->place, genes->offset),
        .size = one_in(2, genes->value) ? 1 + genes->nudge : 0,
    };
}

static struct edit make_cut(struct edit_chooser *chooser, const struct edit_genes *genes)
{
    if (chooser->has_cut)
        return set_word(chooser, genes);
    chooser->has_cut = true;
    if (one_in(32, genes->value_kind) && !chooser->has_every) {
        chooser->has_every = true;
        return (struct edit){.kind = EDIT_CUT_EVERYWHERE};
    }
    return (struct edit){.kind = EDIT_CUT, .size = (uint32_t)genes->value << genes->nudge % 4};
}

static struct edit withhold(struct edit_chooser *chooser, const struct edit_genes *genes)
{
    struct name name = {.text = choose_register(chooser, genes->offset)};
    return (struct edit){.kind = EDIT_WITHHOLD,
                         .registers = arena_copy(chooser->arena, &name, sizeof name),
                         .register_count = 1};
}

void generate_damage(struct scenario *scenario, struct arena *arena, const uint8_t *bytes,
                     size_t size, const struct fuzz_rules *rules)
{
    static struct edit (*const makers[])(struct edit_chooser *, const struct edit_genes *) = {
        set_word,     set_word,        set_word,        set_word, make_cycle, make_cycle,
        set_register, make_unreadable, make_unreadable, make_cut, withhold,   set_register,
    };
    static const uint8_t counts[] = {1, 1, 1, 2, 2, 3, 4, DRAWN_EDIT_LIMIT};
    struct damage_genes genes = {0};
    if (size > 0)
        memcpy(&genes, bytes, size < sizeof genes ? size : sizeof genes);
    struct edit_chooser chooser = {.arena = arena,
                                   .arch = rules->arch,
                                   .program = &scenario->program,
                                   .live = live_functions_of(scenario)};
    size_t count = PICK(counts, genes.count);
    struct edit *edits = arena_allocate(arena, count, sizeof *edits);
    for (size_t i = 0; i < count; i++)
        edits[i] = PICK(makers, genes.edits[i].kind)(&chooser, &genes.edits[i]);
    scenario->level = edits_default_level(edits, count);
    scenario->edits = edits;
    scenario->edit_count = count;
}
