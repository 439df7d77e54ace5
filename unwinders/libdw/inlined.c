#include "inlined.h"

#include <dwarf.h>
#include <stdlib.h>

static int32_t call_line(Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    return dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) == 0
               ? (int32_t)line
               : TRUESTACK_NO_BCI;
}

bool report_inlined(struct truestack_walk *walk, Dwfl *dwfl, Dwarf_Addr pc)
{
    Dwfl_Module *module = dwfl_addrmodule(dwfl, pc);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module ? dwfl_module_addrdie(module, pc, &bias) : NULL;
    // Past an inlined function these are the scopes of its definition, so only the first is of use.
    Dwarf_Die *lexical = NULL;
    Dwarf_Die *scopes = NULL;
    int count = unit && dwarf_getscopes(unit, pc - bias, &lexical) > 0
                    ? dwarf_getscopes_die(lexical, &scopes)
                    : 0;
    struct truestack_logical_frame frame = {
        .size = sizeof frame, .bci = TRUESTACK_NO_BCI, .kind = TRUESTACK_NATIVE};
    if (count > 0)
        dwfl_lineinfo(dwfl_module_getsrc(module, pc), NULL, &frame.bci, NULL, NULL, NULL);

    bool ok = true;
    for (int i = 0, tag = 0; ok && i < count && tag != DW_TAG_subprogram; i++) {
        tag = dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
            continue;
        frame.method = dwarf_diename(&scopes[i]);
        ok = walk->report_logical(walk, &frame);
        frame.bci = call_line(&scopes[i]);
    }
    free(lexical);
    free(scopes);
    return ok;
}
