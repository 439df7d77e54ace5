#include "emulated/synth/hand_written.h"

#include "emulated/synth/asm_text.h"
#include "emulated/synth/assembler.h"
#include "emulated/synth/call_graph.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/seh_text.h"

bool hand_written_check(const struct function *function, struct error *error)
{
    if (!is_hand_written(function))
        return true;
    const char *name = function->name.text;
    if (callee_count(function) || function->recurse || function->module_step_count ||
        function->stack.text || function->sign != SIGN_NONE)
        return FAIL_AT(error, function->name.place,
                       "'%s' is hand-written, so it cannot also have keys that describe its code",
                       name);
    if (function->unwind_info == UNWIND_INFO_BODY)
        return FAIL_AT(error, function->name.place,
                       "'%s' is hand-written, so it has no known body for 'unwind_info: body'",
                       name);
    for (size_t i = 0; i < function->assembly.count; i++)
        if (!asm_text_check(&function->assembly.items[i], error))
            return false;
    return true;
}

bool variant_choose(const struct variant **chosen, const struct variants *variants, const char *key,
                    const struct arch *arch, struct error *error)
{
    for (size_t i = 0; i < variants->count; i++) {
        *chosen = &variants->items[i];
        if (!(*chosen)->arch || (*chosen)->arch == arch)
            return true;
    }
    return FAIL_UNSUPPORTED(error, variants->items->place, "'%s' is not given for %s", key,
                            arch->name);
}

static bool wrap_bytes(struct object *object, const struct program *program,
                       const struct arch *arch, struct arena *arena, struct error *error)
{
    const struct variant *source = object->source;
    bool is_meant = source->arch || program->names_its_arches;
    uint32_t unit = arch->frames->code_alignment;
    // Bytes for no stated architecture are most likely x86's, unless they are whole words.
    if (!is_meant && unit > 1)
        unit = sizeof(uint32_t);
    if (source->size % unit) {
        error_set(error, is_meant ? ERROR_INPUT : ERROR_UNSUPPORTED, source->place,
                  "%zu bytes are not whole %s instructions, of %u bytes each", source->size,
                  arch->name, unit);
        return false;
    }
    object->sections = object->text = arena_allocate(arena, 1, sizeof *object->text);
    object->section_count = 1;
    *object->text = (struct object_section){.name = ".text",
                                            .role = ROLE_TEXT,
                                            .bytes = (const uint8_t *)source->text,
                                            .size = source->size,
                                            .alignment = 1};
    return true;
}

/**
 * A text for no stated architecture has failed on `failed`. That is no mistake if it assembles on
 * another. Otherwise it was most likely meant for the one that has the fewest complaints.
 */
static void weigh_failure(const struct variant *source, const struct arch *failed, size_t fewest,
                          struct arena *arena, struct error *error)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct assembly assembly;
        struct error other;
        if (*arch == failed)
            continue;
        if (assemble(&assembly, source, *arch, arena, &other)) {
            (void)FAIL_UNSUPPORTED(error, source->place, "this 'asm' assembles for %s, not for %s",
                                   (*arch)->name, failed->name);
            return;
        }
        if (assembly.complaint_count > 0 && assembly.complaint_count < fewest) {
            fewest = assembly.complaint_count;
            *error = other;
        }
    }
}

bool hand_written_build(struct object *object, const struct program *program,
                        const struct function *function, const struct arch *arch,
                        struct arena *arena, struct error *error)
{
    if (function->machine_code.count)
        return variant_choose(&object->source, &function->machine_code, "bytes", arch, error) &&
               wrap_bytes(object, program, arch, arena, error);
    if (!variant_choose(&object->source, &function->assembly, "asm", arch, error))
        return false;
    struct assembly assembly;
    struct variant translated;
    if (!seh_text_translate(&translated, object->source, arena, error))
        return false;
    if (assemble(&assembly, &translated, arch, arena, error))
        return object_read(object, assembly.file, assembly.size, arch, arena, error);
    if (assembly.complaint_count && !object->source->arch && !program->names_its_arches)
        weigh_failure(&translated, arch, assembly.complaint_count, arena, error);
    return false;
}
