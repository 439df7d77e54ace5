/* Any bytes as the relocatable file that an assembler made of a hand-written function. */
#include "target.h"
#include "touch.h"

#include "emulated/synth/object.h"

#include <stdlib.h>

static void check(const struct object *object)
{
    for (size_t i = 0; i < object->section_count; i++)
        if (object->sections[i].role != ROLE_UNUSED)
            touch(object->sections[i].bytes, object->sections[i].size);
    for (size_t i = 0; i < object->symbol_count; i++)
        touch_string(object->symbols[i].name);
    for (size_t i = 0; i < object->relocation_count; i++) {
        const struct object_relocation *relocation = &object->relocations[i];
        touch_string(relocation->symbol->name);
        if (relocation->offset + relocation->kind->size > relocation->section->size)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char text[] = "call callee\n";
    static const struct variant source = {.text = text, .size = sizeof text - 1};
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct arena arena = {0};
        struct object object = {.source = &source};
        struct error error;
        if (object_read(&object, arena_copy(&arena, bytes, size), size, *arch, 0, &arena, &error))
            check(&object);
        arena_deinit(&arena);
    }
    return 0;
}
