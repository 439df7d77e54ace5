/* Defects in walking Azul's frames. The first three are in the original. */
#include "azul/walker.h"
#include "broken/family.h"
#include "managed/walker.h"

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    return azul_walker_open(target, (enum azul_defect)number, MANAGED_NO_LIMIT, state);
}

static const struct family_defect defects[] = {
    {"azul-null-is-primitive", "goes by the tag alone, and so takes null for a primitive",
     AZUL_TAKES_NULL_FOR_PRIMITIVE},
    {"azul-second-slot", "numbers and names a long or a double by the second of its slots",
     AZUL_NUMBERS_SECOND_SLOT},
    {"azul-size-in-epilogue", "applies a frame's size at its return instruction",
     AZUL_SIZES_EPILOGUE},
    {"azul-classifies-raw-slot", "reads a tag from the bits of a long or a double",
     AZUL_CLASSIFIES_RAW_SLOT},
    {"azul-negative-is-reference", "takes the upper half of a negative int for a reference's",
     AZUL_TAKES_NEGATIVE_FOR_REFERENCE},
    {"azul-range-end", "keeps a variable in scope at the bytecode that ends its range",
     AZUL_INCLUDES_RANGE_END},
    {"azul-dwarf-numbers", "finds a register in the stub's frame by its DWARF number",
     AZUL_NUMBERS_AS_DWARF},
    {"azul-stops-at-entry", "takes the newest entry frame for the oldest", AZUL_STOPS_AT_ENTRY},
    {0},
};

const struct family azul_family = {&azul_unwinder, open_defect, defects, NULL};
