/* The reference walker for HotSpot as a plug-in. */
#include "hotspot/methods_alone.h"
#include "hotspot/slots.h"
#include "hotspot/walker.h"

#include <string.h>

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder variant;
    if (options[0] == '\0')
        return &hs_unwinder;
    if (strcmp(options, "methods") == 0) {
        variant = hs_methods_alone();
        return &variant;
    }
    if (strcmp(options, "slots") == 0) {
        variant = hs_with_slots();
        return &variant;
    }
    if (strcmp(options, "java") != 0)
        return NULL;
    variant = hs_unwinder;
    variant.about = "lists Java frames only, and crosses native code by anchors as the VM does";
    variant.variants = NULL;
    variant.reports = TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS;
    variant.hides = TRUESTACK_NATIVE | TRUESTACK_STUB;
    return &variant;
}
