#include "emulated/image/source_note.h"

const char *const local_type_names[LOCAL_TYPE_COUNT + 1] = {
    [LOCAL_INT] = "int",       [LOCAL_LONG] = "long",           [LOCAL_FLOAT] = "float",
    [LOCAL_DOUBLE] = "double", [LOCAL_REFERENCE] = "reference",
};

const char *frame_kind_name(uint32_t kind)
{
    static const char *const names[KIND_INVISIBLE + 1] = {
        [KIND_NATIVE] = "native",     [KIND_INTERPRETED] = "interpreted",
        [KIND_COMPILED] = "compiled", [KIND_NATIVE_METHOD] = "native method",
        [KIND_STUB] = "stub",         [KIND_INVISIBLE] = "invisible",
    };
    return kind <= KIND_INVISIBLE ? names[kind] : NULL;
}

const struct code_position *position_at(const struct source_note *note, uint64_t address)
{
    static const struct code_position empty = {0};
    size_t low = 0;
    for (size_t high = note ? note->position_count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (note->positions[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &note->positions[low - 1] : &empty;
}
