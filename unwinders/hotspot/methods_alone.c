#include "hotspot/methods_alone.h"

#include "hotspot/logical.h"
#include "hotspot/walker.h"

/** Where the interpreter is between two frames, the reference names the blob, which is no method.
 */
static bool report_methods(struct hs_walk *walk, const struct hs_frame *frame)
{
    return (frame->code == HS_INTERPRETER && !walk->arch->read_activation(walk, frame).method) ||
           hs_report_methods(walk, frame);
}

static const char *open_walker(const struct truestack_target *target, const char *options,
                               void **state)
{
    (void)options;
    return hs_walker_open(target, &(struct hs_hooks){.report_methods = report_methods}, true,
                          state);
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
