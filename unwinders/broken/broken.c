/* The plug-in `broken`: picks a defect by name and puts it into the reference walker. */
#include "broken/defect.h"

#include "broken/family.h"
#include "broken/win64.h"
#include "support/arena.h"
#include "support/text.h"

#include <string.h>

/** A misbehaving walker acts on stacks of this many frames, unless its name has the suffix. */
enum {
    PROVOKING_FRAME_COUNT = 3
};
static const char always_suffix[] = "-always";

/** Holds the descriptors, which must stay valid. */
static struct arena descriptors;

/** What open() chose. A series of walks has a process of its own. */
static const struct misbehaviour *chosen;
static bool acts_always;

static const struct mistake *const mistake_lists[] = {
    step_mistakes, cache_mistakes, signal_mistakes, cycle_mistakes, lookup_mistakes, NULL};

static const struct mistake *find_mistake(const char *name)
{
    for (const struct mistake *const *list = mistake_lists; *list; list++) {
        for (const struct mistake *mistake = *list; mistake->name; mistake++) {
            if (strcmp(mistake->name, name) == 0)
                return mistake;
        }
    }
    return NULL;
}

static const struct misbehaviour *find_misbehaviour(const char *name, bool *always)
{
    for (const struct misbehaviour *entry = misbehaviours; entry->name; entry++) {
        size_t length = strlen(entry->name);
        if (strncmp(entry->name, name, length) != 0)
            continue;
        *always = strcmp(name + length, always_suffix) == 0;
        if (*always || name[length] == '\0')
            return entry;
    }
    return NULL;
}

static enum truestack_ending misbehave(struct cfi_walk *walk, enum truestack_ending ending)
{
    if (acts_always || walk->depth + 1 == PROVOKING_FRAME_COUNT)
        chosen->act(walk);
    return ending;
}

static const char *open_variant(const struct truestack_target *target, const char *options,
                                void **state)
{
    mistakes_forget();
    const struct mistake *mistake = find_mistake(options);
    if (mistake)
        return cfi_walker_open(target, &mistake->hooks, state);
    chosen = find_misbehaviour(options, &acts_always);
    if (chosen)
        return cfi_walker_open(target, &(struct cfi_hooks){.finish = misbehave}, state);
    return "name a defect, as in broken:pc-off-by-one; `truestack list` shows them";
}

static void unload_module(void *state, const struct truestack_module *module)
{
    mistakes_forget();
    cfi_unwinder.module_unloaded(state, module);
}

static const char *list_variants(void)
{
    struct text names = {0};
    for (const struct mistake *const *list = mistake_lists; *list; list++) {
        for (const struct mistake *mistake = *list; mistake->name; mistake++)
            text_add(&names, "%s%s", names.length ? " " : "", mistake->name);
    }
    for (const struct misbehaviour *entry = misbehaviours; entry->name; entry++)
        text_add(&names, " %s %s%s", entry->name, entry->name, always_suffix);
    win64_mistakes_list(&names);
    family_list(&names);
    return arena_take_text(&descriptors, &names);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    struct truestack_unwinder unwinder = cfi_unwinder;
    unwinder.name = "broken";
    unwinder.open = open_variant;
    unwinder.module_unloaded = unload_module;

    bool always = false;
    const struct mistake *mistake = find_mistake(options);
    const struct misbehaviour *misbehaviour = find_misbehaviour(options, &always);
    if (mistake) {
        unwinder.about = mistake->about;
        unwinder.arches = mistake->arches ? mistake->arches : unwinder.arches;
        unwinder.pc_convention = mistake->pc_convention;
        unwinder.habits = mistake->habits;
        unwinder.reports &= ~mistake->omits;
    } else if (misbehaviour) {
        unwinder.about = arena_format(&descriptors, "%s, %s", misbehaviour->about,
                                      always ? "at every stop" : "on a stack of three frames");
        unwinder.habits = misbehaviour->habits;
    } else if (options[0] == '\0') {
        unwinder.about = "the reference with one defect each, to show that the harness can fail";
        unwinder.variants = list_variants();
    } else if (!win64_mistake_describe(options, &unwinder) &&
               !family_describe(options, &unwinder)) {
        return NULL;
    }
    return arena_copy(&descriptors, &unwinder, sizeof(unwinder));
}
