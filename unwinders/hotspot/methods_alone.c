#include "hotspot/methods_alone.h"

#include "hotspot/walker.h"

static const char *open_walker(const struct truestack_target *target, const char *options,
                               void **state)
{
    (void)options;
    return hs_walker_open(target, &(struct hs_hooks){0}, true, state);
}

struct truestack_unwinder hs_methods_alone(void)
{
    struct truestack_unwinder unwinder = hs_unwinder;
    unwinder.about = "lists Java methods and their bcis, and no frames, as a profiler does";
    unwinder.variants = NULL;
    unwinder.reports = TRUESTACK_REPORTS_METHODS_ALONE | TRUESTACK_REPORTS_BCI;
    unwinder.open = open_walker;
    return unwinder;
}
