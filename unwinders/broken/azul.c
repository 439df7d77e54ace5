/* Defects in walking Azul's frames. The first three are in the original. */
#include "azul/methods.h"
#include "broken/family.h"

enum defect {
    AZUL_TAKES_NULL_FOR_PRIMITIVE,
    AZUL_NUMBERS_SECOND_SLOT,
    AZUL_CLASSIFIES_RAW_SLOT,
    AZUL_TAKES_NEGATIVE_FOR_REFERENCE,
    AZUL_INCLUDES_RANGE_END,
    AZUL_NUMBERS_AS_DWARF,
    AZUL_SIZES_EPILOGUE,
    AZUL_STOPS_AT_ENTRY,
    DEFECT_COUNT,
};

static bool take_null_for_primitive(struct managed_visit *visit, struct truestack_local local,
                                    bool is_wide)
{
    return local.value ? azul_report_tagged(visit, local, is_wide)
                       : managed_report_local(visit, local);
}

static bool number_second_slot(struct managed_visit *visit, struct truestack_local local,
                               bool is_wide)
{
    local.slot += is_wide;
    return azul_report_tagged(visit, local, is_wide);
}

static bool classify_raw_slot(struct managed_visit *visit, struct truestack_local local,
                              bool is_wide)
{
    (void)is_wide;
    return azul_report_tagged(visit, local, false);
}

static bool take_negative_for_reference(struct managed_visit *visit, struct truestack_local local,
                                        bool is_wide)
{
    if (is_wide || local.value >> 32 != UINT32_MAX)
        return azul_report_tagged(visit, local, is_wide);
    local.is_reference = true;
    return managed_report_local(visit, local);
}

static bool include_range_end(uint64_t bci, uint64_t start, uint64_t length)
{
    return managed_is_in_scope(bci, start, length + 1);
}

static bool number_as_dwarf(const void *context, uint32_t location, uint64_t *word)
{
    const struct azul_cursor *cursor = context;
    if (location < AZUL_REGISTER_COUNT && cursor->frame.has_saved_registers)
        location = azul_dwarf_numbers[location];
    return azul_read_location(cursor, location, word);
}

static void size_epilogue(struct azul_frame *frame, uint8_t opcode)
{
    struct azul_frame in_body = *frame;
    azul_steps.measure(&in_body, 0);
    azul_steps.measure(frame, opcode);
    frame->size = in_body.size;
}

static bool stop_at_entry(struct azul_cursor *cursor)
{
    cursor->is_done = cursor->frame.routine.kind == AZUL_ENTRY;
    return cursor->is_done || azul_steps.advance(cursor);
}

static struct azul_steps steps_with(enum defect defect)
{
    struct azul_steps steps = azul_steps;
    switch (defect) {
    case AZUL_TAKES_NULL_FOR_PRIMITIVE:
        steps.report_tagged = take_null_for_primitive;
        break;
    case AZUL_NUMBERS_SECOND_SLOT:
        steps.report_tagged = number_second_slot;
        break;
    case AZUL_CLASSIFIES_RAW_SLOT:
        steps.report_tagged = classify_raw_slot;
        break;
    case AZUL_TAKES_NEGATIVE_FOR_REFERENCE:
        steps.report_tagged = take_negative_for_reference;
        break;
    case AZUL_INCLUDES_RANGE_END:
        steps.is_in_scope = include_range_end;
        break;
    case AZUL_NUMBERS_AS_DWARF:
        steps.read_location = number_as_dwarf;
        break;
    case AZUL_SIZES_EPILOGUE:
        steps.measure = size_epilogue;
        break;
    case AZUL_STOPS_AT_ENTRY:
        steps.advance = stop_at_entry;
        break;
    default:
        break;
    }
    return steps;
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    static struct azul_steps variants[DEFECT_COUNT];
    enum defect defect = (enum defect)number;
    variants[defect] = steps_with(defect);
    return azul_walker_open(target, &variants[defect], MANAGED_NO_LIMIT, state);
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
