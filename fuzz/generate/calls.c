/* Who calls whom. */
#include "fuzz/generate/draft.h"

enum link {
    LINK_CALL,
    LINK_TAIL_CALL,
    LINK_NORETURN_CALL,
};

enum {
    /** The most calls to one function in one run of its tree. */
    VISIT_LIMIT = 6,
};

static enum link choose_link(const struct draft *draft, const struct member *member)
{
    uint8_t gene = member->genes->link;
    // The run must last until the stack overflows, and until every signal has landed.
    bool may_end = !draft->overflows && (member->tree == 0 || member->tree == draft->handler_count);
    if (one_in(12, gene) && may_end && rules_allow(draft->rules, "noreturn_call"))
        return LINK_NORETURN_CALL;
    return one_in(4, gene) && rules_allow(draft->rules, "tail_call") ? LINK_TAIL_CALL : LINK_CALL;
}

static bool can_link(const struct member *caller, enum link link)
{
    if (link != LINK_CALL && caller->successor)
        return false;
    return link == LINK_TAIL_CALL ? caller->shape->can_tail_call : caller->shape->can_call;
}

/** Searches back from an earlier member of the tree, most often from the one just before. */
static struct member *find_caller(const struct draft *draft, struct member *member, uint8_t gene,
                                  enum link link)
{
    struct member *root = draft->roots[member->tree];
    size_t earlier = (size_t)(member - root);
    size_t skipped = one_in(2, gene) ? gene % earlier : 0;
    for (size_t i = 0; i < earlier; i++) {
        struct member *caller = member - 1 - (skipped + i) % earlier;
        if (can_link(caller, link))
            return caller;
    }
    return NULL;
}

static void add_link(struct member *caller, struct member *member, enum link link)
{
    struct function *function = &caller->function;
    if (link == LINK_CALL) {
        caller->callees[function->call_count] = member;
        caller->calls[function->call_count++] = member->function.name;
    } else {
        caller->successor = member;
        *(link == LINK_TAIL_CALL ? &function->tail_call : &function->noreturn_call) =
            member->function.name;
    }
    member->sole_caller = link == LINK_CALL && member->visits == 0 ? caller : NULL;
    member->visits += caller->visits * (link == LINK_TAIL_CALL ? function->recurse + 1 : 1);
    member->is_under_noreturn_call |= link == LINK_NORETURN_CALL || caller->is_under_noreturn_call;
    member->is_under_load |= caller->is_under_load;
}

static void link_member(struct draft *draft, struct member *member)
{
    const struct function_genes *genes = member->genes;
    enum link link = choose_link(draft, member);
    struct member *caller = find_caller(draft, member, genes->caller, link);
    if (!caller) {
        link = LINK_CALL;
        caller = find_caller(draft, member, genes->caller, link);
    }
    add_link(caller, member, link);

    struct member *second = find_caller(draft, member, genes->second_caller, LINK_CALL);
    if (one_in(draft->repeat_odds, genes->second_caller) &&
        member->visits + second->visits <= VISIT_LIMIT)
        add_link(second, member, LINK_CALL);
}

/** Marks what a call to `member` runs. Returns false if that ends the run. */
// NOLINTNEXTLINE(misc-no-recursion): at most MEMBER_LIMIT deep.
static bool mark_reached(struct member *member)
{
    member->is_reached = true;
    for (size_t i = 0; i < member->function.call_count; i++)
        if (!mark_reached(member->callees[i]))
            return false;
    return !member->successor ||
           (mark_reached(member->successor) && !member->function.noreturn_call.text);
}

void draft_add_tree(struct draft *draft, const struct function_genes *genes, size_t count)
{
    size_t tree = 0;
    while (draft->roots[tree])
        tree++;
    struct member *root = &draft->members[draft->count];
    draft->roots[tree] = root;
    if (!shape_choose(draft, &(struct member){.genes = genes, .must_call = true}))
        count = 1;
    for (struct member *member = root; member < root + count; member++, genes++) {
        size_t number = (size_t)(genes - draft->genes.functions);
        member->genes = genes;
        member->tree = tree;
        member->function.name.text = number ? arena_format(draft->arena, "f%zu", number) : "main";
        if (member == root) {
            member->visits = 1;
            member->must_call = count > 1 || (draft->overflows && tree == 0);
        } else {
            link_member(draft, member);
        }
        member->shape = shape_choose(draft, member);
        member->shape->fill(draft, member);
        draft_place(draft, member);
        draft->count++;
    }
    mark_reached(root);
}

struct member *draft_pick_reached(struct draft *draft, size_t tree, uint8_t gene)
{
    struct member *root = draft->roots[tree];
    size_t count = 1;
    while (root + count < draft->members + draft->count && root[count].tree == tree)
        count++;
    struct member *member = root + count - 1 - gene % count;
    while (!member->is_reached)
        member--;
    return member;
}
