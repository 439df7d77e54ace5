#include "emulated/synth/hand_written.h"

#include "emulated/arch/instruction.h"
#include "emulated/synth/asm_text.h"
#include "emulated/synth/assembler.h"
#include "emulated/synth/call_graph.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/runtime.h"
#include "emulated/synth/seh_text.h"

static bool check_other_keys(const struct function *function, struct error *error)
{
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
    return true;
}

/** An assembler would silently make no entry. */
static bool check_entries_end(const struct variant *source, struct error *error)
{
    const char *open = NULL;
    struct asm_word word;
    for (const char *cursor = source->text; asm_text_next_directive(&cursor, &word);)
        if (asm_word_is(word, ASM_EHABI_DIRECTIVE) || asm_word_is(word, ".fnend"))
            open = asm_word_is(word, ".fnend") ? NULL : word.start;
    return !open ||
           FAIL_AT(error, asm_text_place_of(source, open), "this '.fnstart' has no '.fnend'");
}

bool hand_written_check(const struct function *function, struct error *error)
{
    if (is_hand_written(function) && !check_other_keys(function, error))
        return false;
    for (size_t i = 0; i < function->assembly.count; i++)
        if (!asm_text_check(&function->assembly.items[i], error) ||
            !check_entries_end(&function->assembly.items[i], error))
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
                       const struct arch *arch, uint64_t mode, struct arena *arena,
                       struct error *error)
{
    const struct variant *source = object->source;
    bool is_meant = source->arch || program->names_its_arches;
    uint32_t unit = code_alignment_of(arch, mode);
    // Bytes for no stated architecture are most likely x86's, unless they are whole words.
    if (!is_meant && !mode && unit > 1)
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
                                            .alignment = 1,
                                            .mode = mode};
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
        if (assemble(&assembly, source, *arch, 0, arena, &other)) {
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

/** Where calls push, the byte before a branch's displacement tells a call from a jump. */
static bool jumps_out(const struct object_relocation *relocation, const struct arch *arch)
{
    enum {
        OPCODE_SIZE = 1
    };
    const struct object_section *text = relocation->section;
    if (arch->link_register != NO_REGISTER || !(relocation->kind->flags & IS_BRANCH) ||
        !relocation->symbol->is_undefined || !text->bytes || relocation->offset < OPCODE_SIZE)
        return false;
    struct instruction instruction = {0};
    size_t start = relocation->offset - OPCODE_SIZE;
    arch->decoder->decode(text->bytes + start, text->size - start, &instruction);
    return instruction.transfer != TRANSFER_CALL;
}

/** A runtime knows its code only as one stretch, and notes each way out of it. */
static bool check_managed(const struct object *object, const struct function *function,
                          const struct arch *arch, struct error *error)
{
    for (size_t i = 0; i < object->relocation_count; i++)
        if (jumps_out(&object->relocations[i], arch))
            return FAIL_AT(error, object->source->place,
                           "'%s' is a %s frame, so it can jump to '%.80s' only by 'tail_call'",
                           function->name.text, function->managed->name,
                           object->relocations[i].symbol->name);
    for (size_t i = 0; i < object->section_count; i++)
        if (object->sections[i].role == ROLE_FRAGMENT)
            return FAIL_AT(error, object->source->place,
                           "'%s' is a %s frame, so its code must all be in .text",
                           function->name.text, function->managed->name);
    return true;
}

bool hand_written_build(struct object *object, const struct program *program,
                        const struct function *function, const struct arch *arch,
                        struct arena *arena, struct error *error)
{
    uint64_t mode = mode_of(arch, function);
    if (function->machine_code.count)
        return variant_choose(&object->source, &function->machine_code, "bytes", arch, error) &&
               wrap_bytes(object, program, arch, mode, arena, error);
    if (!variant_choose(&object->source, &function->assembly, "asm", arch, error))
        return false;
    struct assembly assembly;
    struct variant translated;
    if (!seh_text_translate(&translated, object->source, arena, error))
        return false;
    if (assemble(&assembly, &translated, arch, mode, arena, error))
        return object_read(object, assembly.file, assembly.size, arch, mode, arena, error) &&
               (!function->managed || check_managed(object, function, arch, error));
    if (assembly.complaint_count && !object->source->arch && !program->names_its_arches && !mode)
        weigh_failure(&translated, arch, assembly.complaint_count, arena, error);
    return false;
}
