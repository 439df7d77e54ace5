#include "emulated/synth/synthesise.h"

#include "emulated/synth/jit.h"
#include "emulated/synth/link.h"
#include "emulated/synth/lowering.h"
#include "emulated/synth/notes.h"
#include "emulated/synth/runtime_builder.h"

static void size_stack(struct image *image, const struct plan *plan)
{
    if (plan->program->stack_size)
        image->layout.stack_size = plan->program->stack_size;
    else if (plan->stack_size > image->layout.stack_size)
        image->layout.stack_size = round_up(plan->stack_size, image->arch->page_size);
}

static bool lay_out_units(struct unit *units, const struct plan *plan, const struct layout *layout,
                          struct arena *arena, struct error *error)
{
    size_t room = CODE_SIZE_LIMIT;
    for (size_t i = 0; i < module_count(plan->program); i++) {
        if (!unit_init(&units[i], plan, i, place_module(plan->program, plan->arch, i, layout), room,
                       arena, error) ||
            !placement_check_room(plan->arch, plan->program, i, units[i].elf.place,
                                  units[i].code.text.size, error))
            return false;
        room -= units[i].code.text.size < room ? units[i].code.text.size : room;
    }
    return true;
}

/** A runtime's modules may refer to what lies further on, so they take several passes. */
static bool settle_units(struct unit *units, const struct plan *plan, const struct layout *layout,
                         struct arena *arena, struct error *error)
{
    bool is_settled = false;
    while (lay_out_units(units, plan, layout, arena, error) &&
           builder_end_pass(plan->builder, units, &is_settled, error) && !is_settled) {
        for (size_t i = 0; i < module_count(plan->program); i++) {
            unit_deinit(&units[i]);
            units[i] = (struct unit){0};
        }
    }
    return is_settled;
}

static bool add_modules(struct image *image, const struct program *program, struct unit *units,
                        struct error *error)
{
    for (size_t i = 0; i < module_count(program); i++) {
        const struct module_description *description = module_description(program, i);
        const struct bytes *file = &units[i].code.text;
        struct module module;
        elf_seal(&units[i].elf);
        struct module_place place = units[i].elf.place;
        if (!(place.is_win64 ? &pe_container : &elf_container)
                 ->read(&module, &image->arena, description->name.text,
                        arena_copy(&image->arena, file->data, file->size), file->size,
                        place.bias + (place.is_win64 ? place.base : 0), error)) {
            error->kind = ERROR_HARNESS;
            return false;
        }
        module.is_anonymous = description->is_anonymous;
        module.is_registered = description->is_registered;
        module.starts_unloaded = description->starts_unloaded;
        if (module_registers_dwarf(description))
            jit_add_entry(image, &module);
        if (!image_add_module(image, &module, error))
            return false;
    }
    notes_add(image, units);
    return placement_check_image(image, program, error);
}

static bool build(const struct program *program, const struct layout *layout, struct image *image,
                  struct error *error)
{
    struct arena scratch = {0};
    struct unit *units = arena_allocate(&scratch, module_count(program), sizeof *units);
    struct plan plan;
    struct runtime_builder builder = {0};
    bool ok = plan_build(&plan, program, image->arch, &scratch, error);
    if (ok) {
        builder_init(&builder, &plan, &image->arena);
        builder.layout = &image->layout;
        image->vector_length = plan.vector_length;
        size_stack(image, &plan);
        place_stacks(image, program);
        plan.stacks = image->stacks;
        ok = builder_add_side_stack(&builder, image, error) &&
             settle_units(units, &plan, layout, &scratch, error) &&
             link_units(units, &plan, error) && add_modules(image, program, units, error);
    }
    for (size_t i = 0; i < module_count(program); i++)
        unit_deinit(&units[i]);
    image->runtime = builder.runtime;
    image->first_runtime_module = builder.first_module;
    builder_deinit(&builder);
    arena_deinit(&scratch);
    return ok;
}

bool synthesise(const struct program *program, const struct arch *arch, const struct layout *layout,
                struct image *image, struct error *error)
{
    *image = (struct image){.arch = arch, .layout = *layout, .is_synthesised = true};
    struct program lowered = *program;
    return runtime_lower(&lowered, arch, &image->arena, error) &&
           build(&lowered, layout, image, error);
}
