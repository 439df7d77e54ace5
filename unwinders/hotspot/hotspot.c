/* The reference walker for HotSpot as a plug-in. */
#include "hotspot/methods_alone.h"
#include "hotspot/walker.h"

#include <string.h>

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder java;
    if (options[0] == '\0')
        return &hs_unwinder;
    if (strcmp(options, "methods") == 0) {
        java = hs_methods_alone();
        return &java;
    }
    if (strcmp(options, "java") != 0)
        return NULL;
    java = hs_unwinder;
    java.about = "lists Java frames only, and crosses native code by anchors as the VM does";
    java.variants = NULL;
    java.reports = TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS;
    java.hides = TRUESTACK_NATIVE | TRUESTACK_STUB;
    return &java;
}
