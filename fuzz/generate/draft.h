/*
 * A scenario in the making. Its functions form trees: one under `main`, and one under each signal
 * handler. Calls go only from earlier members to later ones, so there is no cycle.
 */
#pragma once

#include "fuzz/generate/genes.h"
#include "support/bytes.h"

enum {
    /** Each other member calls it at most twice. */
    CALL_LIMIT = 2 * MEMBER_LIMIT,
    DRAFT_STACK_LIMIT = 2,
    /** Against a program's having libraries. */
    LIBRARY_ODDS = 6,
};

struct member {
    struct function function;
    const struct function_genes *genes;
    const struct shape *shape;
    /** 0 under `main`, or N under the Nth handler. */
    size_t tree;
    /** It is the root of a tree that has other members. */
    bool must_call;
    /** Its only caller, if an ordinary call is the only way to it. Else NULL. */
    struct member *sole_caller;
    /** How often it can be called in one run of its tree, not counting recursion. */
    unsigned visits;
    bool is_under_noreturn_call;
    /** It, or a function that leads to it, is in a module that is loaded for the call. */
    bool is_under_load;
    /** No never-returning call ends the run before it is called. */
    bool is_reached;

    struct member *callees[CALL_LIMIT];
    /** The target of its tail call or never-returning call. */
    struct member *successor;
    struct name calls[CALL_LIMIT];
    struct module_step steps[2 * CALL_LIMIT];
};

struct draft {
    struct scenario *scenario;
    struct arena *arena;
    const struct fuzz_rules *rules;
    struct genes genes;
    /** The odds against whatever runs a function several times. */
    unsigned repeat_odds;
    struct member members[MEMBER_LIMIT];
    size_t count;
    struct member *roots[HANDLER_LIMIT + 1];
    size_t handler_count;
    bool overflows;
    /** If the stack gets very deep, the function that is called there. It has the only stop. */
    const struct member *deepest;
    /** What any frame may take beyond the usual. */
    uint32_t extra_frame_size;

    struct module_description modules[LIBRARY_LIMIT + 1];
    /** For each library of the genes, its description once a function is in it. */
    const struct module_description *libraries[LIBRARY_LIMIT];
    struct stack_description stacks[DRAFT_STACK_LIMIT];
};

/** A kind of function. A new one joins the generator as an entry of the table in shapes.c. */
struct shape {
    const char *tag;
    /** Its share of all functions, where every shape can be used. */
    unsigned weight;
    enum frame_shape frame;
    bool can_call;
    bool can_tail_call;
    /** Whether this member can have it, here. NULL means always. */
    bool (*fits)(const struct draft *draft, const struct member *member);
    /** Fills in the member's function, but for its name, its calls and its place. */
    void (*fill)(struct draft *draft, struct member *member);
};

/** False if the unwinder or the user leaves out `tag`. */
bool rules_allow(const struct fuzz_rules *rules, const char *tag);

/** NULL if the rules allow none that suits the member. */
const struct shape *shape_choose(const struct draft *draft, const struct member *member);

/** The shape `bytes`: ready-made machine code. */
bool snippet_fits(const struct draft *draft, const struct member *member);
void snippet_fill(struct draft *draft, struct member *member);

/** Adds a tree of up to `count` members, from consecutive genes. */
void draft_add_tree(struct draft *draft, const struct function_genes *genes, size_t count);
/** One of the tree's members that run. */
struct member *draft_pick_reached(struct draft *draft, size_t tree, uint8_t gene);

/** Chooses a new member's module and segment. */
void draft_place(struct draft *draft, struct member *member);
/** Gives the program a list of modules, if it has none yet. */
void draft_describe_main_module(struct draft *draft);
/** Once all members are there: loads, unloads, stack switches and the sizes of stacks. */
void draft_lay_out(struct draft *draft);

/** After that: gives some members the shapes of a runtime, if the unwinder reads one's tables. */
void draft_add_runtime(struct draft *draft);

/** After that: gives native functions in ELF modules the shapes of compiled code. */
void draft_add_code_shapes(struct draft *draft);

/** After that: chooses how the DWARF rules of modules and functions are encoded. */
void draft_add_dialects(struct draft *draft);

/** The same for the other formats that the unwinder reads. */
void draft_add_table_formats(struct draft *draft);
/** One of those whose entries can be corrupted, or NULL. */
const struct table_writer *corruptible_format(const struct fuzz_rules *rules);
/** If it is such a format's turn, leaves the function's module with no other and adds an entry. */
bool draft_corrupt_other_format(struct draft *draft, const struct function *function,
                                struct bytes *entry);

/** Whether the unwinder is to be given PE modules. If so, the two after this do something. */
bool rules_allow_win64(const struct fuzz_rules *rules);
/** Before there is any member, and before draft_lay_out(). */
void draft_plan_win64(struct draft *draft);
void draft_add_win64(struct draft *draft);
bool draft_is_in_pe_module(const struct draft *draft, const struct function *function);
/** Adds an UNWIND_INFO, made from DAMAGE_INPUT_SIZE bytes. */
void corrupt_unwind_info(struct bytes *info, const uint8_t *damage);

/** How many signals nest. Also decides whether the stack overflows. */
size_t draft_plan_signals(struct draft *draft);
/** Says where signals land and where the stops are. */
void draft_choose_stops(struct draft *draft);

/** Gives corrupt unwind rules to a function that is on the stack at the stops. */
void draft_damage_tables(struct draft *draft);

/** Functions that are all on the stack at some stop of a generated scenario, innermost first. */
struct live_functions {
    const struct function *items[MEMBER_LIMIT];
    size_t count;
};
struct live_functions live_functions_of(const struct scenario *scenario);

/** An extreme number of 64 bits, as its like in the architecture's word. */
static inline uint64_t narrow_number(const struct arch *arch, uint64_t number)
{
    uint64_t mask = arch_word_mask(arch);
    return (number & mask >> 1) | (number >> 63 ? mask - (mask >> 1) : 0);
}

static inline struct variants one_variant(struct arena *arena, const void *bytes, size_t size)
{
    struct variant variant = {.text = arena_copy(arena, bytes, size), .size = size};
    return (struct variants){arena_copy(arena, &variant, sizeof variant), 1};
}
