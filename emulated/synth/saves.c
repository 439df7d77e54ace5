#include "emulated/synth/saves.h"

#include "support/suggest.h"

#include <strings.h>

uint32_t frame_pointer_of(const struct arch *arch, uint64_t mode)
{
    return mode ? arch->frames->second_fp_register : arch->fp_register;
}

static uint32_t register_named(const struct arch *arch, const char *name)
{
    for (const struct register_alias *alias = arch->frames->aliases; alias->name; alias++)
        if (strcasecmp(name + (*name == '%'), alias->name) == 0)
            return alias->reg;
    return arch_register_by_name(arch, name);
}

/** The link register counts: every frame that needs to keeps it, so naming it is harmless. */
static bool can_save(const struct arch *arch, uint32_t reg)
{
    for (size_t i = 0; i < arch_whole_count(arch); i++)
        if (arch->callee_saved[i] == reg)
            return true;
    return reg != NO_REGISTER && reg == arch->link_register;
}

static bool check_name(const struct name *name, bool is_win64, struct error *error)
{
    bool exists = false;
    bool needs_win64 = false;
    for (const struct arch *const *arch = arches; *arch; arch++) {
        uint32_t reg = register_named(*arch, name->text);
        if (can_save(*arch, reg))
            return true;
        exists |= reg != NO_REGISTER;
        needs_win64 |= (*arch)->win64 && can_save((*arch)->win64, reg);
    }
    if (needs_win64)
        return is_win64 ||
               FAIL_AT(error, name->place,
                       "'%s' is not a callee-saved register, except with 'frame: win64'",
                       name->text);
    if (exists)
        return FAIL_AT(error, name->place, "'%s' is not a callee-saved register", name->text);

    struct suggestion suggestion = {.typed = name->text};
    for (const struct arch *const *arch = arches; *arch; arch++) {
        for (size_t i = 0; i < (*arch)->callee_saved_count; i++)
            suggestion_offer(&suggestion, (*arch)->registers[(*arch)->callee_saved[i]].name);
        for (const struct register_alias *alias = (*arch)->frames->aliases; alias->name; alias++)
            suggestion_offer(&suggestion, alias->name);
    }
    return FAIL_AT(error, name->place, "no architecture has a callee-saved register '%s'%s",
                   name->text, suggestion_text(&suggestion));
}

static bool check_repeats(const struct function *function, const struct arch *arch,
                          struct error *error)
{
    bool named[REGISTER_LIMIT] = {false};
    for (size_t i = 0; i < function->save_count; i++) {
        const struct name *name = &function->save_names[i];
        uint32_t reg = register_named(arch, name->text);
        if (reg == NO_REGISTER)
            continue;
        if (named[reg])
            return FAIL_AT(error, name->place, "'%s' saves %s twice", function->name.text,
                           arch->registers[reg].name);
        named[reg] = true;
    }
    return true;
}

bool saves_check(const struct function *function, bool is_win64, struct error *error)
{
    if (!function->save_names)
        return true;
    for (size_t i = 0; i < function->save_count; i++)
        if (!check_name(&function->save_names[i], is_win64, error))
            return false;
    for (const struct arch *const *arch = arches; *arch; arch++)
        if (!check_repeats(function, *arch, error))
            return false;
    return true;
}

bool saves_choose(struct frame *frame, const struct arch *arch, struct error *error)
{
    const struct function *function = frame->function;
    bool named[REGISTER_LIMIT] = {false};
    for (size_t i = 0; function->save_names && i < function->save_count; i++) {
        const struct name *name = &function->save_names[i];
        uint32_t reg = register_named(arch, name->text);
        if (!can_save(arch, reg))
            return FAIL_UNSUPPORTED(error, name->place, "%s has no callee-saved register '%s'",
                                    arch->name, name->text);
        named[reg] = true;
    }
    for (size_t i = 0; i < arch_whole_count(arch); i++) {
        uint32_t reg = arch->callee_saved[i];
        bool wanted = function->save_names ? named[reg] : frame->save_count < function->save_count;
        bool taken = frame->frame_register ? reg == frame->frame_register
                                           : reg == frame_pointer_of(arch, frame->mode) &&
                                                 shape_has_frame_pointer(function->shape);
        if (wanted && !taken)
            frame->saves[frame->save_count++] = reg;
    }
    return true;
}
