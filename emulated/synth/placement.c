#include "emulated/synth/placement.h"

#include "support/bytes.h"
#include "support/suggest.h"

#include <inttypes.h>
#include <string.h>

struct address_plan {
    uint64_t first_library;
    /** Between libraries, and between JIT entries. No module is larger. */
    uint64_t spacing;
    /** Modules begin below this. */
    uint64_t module_limit;
    /** Below the stacks, and below an unwinder that runs in the guest. */
    uint64_t first_jit_entry;
};

static struct address_plan address_plan_of(const struct arch *arch)
{
    // Above 2 GiB, as on Linux, so that an unwinder that extends an address's sign is caught.
    // Thumb's calls reach no farther than this spacing.
    if (arch->word_size < sizeof(uint64_t))
        return (struct address_plan){0x90000000, 16 << 20, 0xb8000000, 0x61000000};
    // Above 4 GiB, so that an unwinder that cuts an address is caught.
    return (struct address_plan){0x6800000000, 256 << 20, MODULE_ADDRESS_LIMIT, 0x7400000000};
}

enum {
    /** Left free below the first stack for its overflow, and above it for a signal stack. */
    CLEARANCE_BELOW = 64 << 20,
    CLEARANCE_ABOVE = 16 << 20,
    STACK_SPACING = 1 << 20,
    DEFAULT_STACK_SIZE = 256 << 10,
};

const struct module_description *module_description(const struct program *program, size_t index)
{
    static const struct module_description plain = {.name.text = MAIN_MODULE_NAME};
    return program->module_count ? &program->modules[index] : &plain;
}

size_t module_index(const struct program *program, const struct name *name)
{
    size_t index = 0;
    while (name->text && index < module_count(program) &&
           strcmp(module_description(program, index)->name.text, name->text) != 0)
        index++;
    return index;
}

size_t stack_index(const struct program *program, const struct name *name)
{
    size_t index = 0;
    while (index < program->stack_count &&
           strcmp(program->stacks[index].name.text, name->text) != 0)
        index++;
    return index;
}

static bool check_module_name(const struct program *program, const struct name *name,
                              struct error *error)
{
    if (module_index(program, name) < module_count(program))
        return true;
    struct suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < module_count(program); i++)
        suggestion_offer(&suggestion, module_description(program, i)->name.text);
    return FAIL_AT(error, name->place, "there is no module '%s' under 'modules'%s", name->text,
                   suggestion_text(&suggestion));
}

static bool check_stack_name(const struct program *program, const struct name *name,
                             struct error *error)
{
    if (!name->text || stack_index(program, name) < program->stack_count)
        return true;
    struct suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < program->stack_count; i++)
        suggestion_offer(&suggestion, program->stacks[i].name.text);
    return FAIL_AT(error, name->place, "there is no stack '%s' under 'stacks'%s", name->text,
                   suggestion_text(&suggestion));
}

static bool check_uses(const struct program *program, const struct function *function,
                       struct error *error)
{
    for (size_t i = 0; i < function->module_step_count; i++) {
        const struct name *name = &function->module_steps[i].module;
        if (!check_module_name(program, name, error))
            return false;
        if (module_index(program, name) == 0)
            return FAIL_AT(error, name->place, "'%s' is always loaded", name->text);
        if (module_index(program, name) == module_index(program, &function->module))
            return FAIL_AT(error, name->place, "'%s' is in '%s', so it cannot load or unload it",
                           function->name.text, name->text);
    }
    return check_module_name(program, &function->module, error) &&
           check_stack_name(program, &function->stack, error);
}

static bool check_module(const struct program *program, size_t index, bool is_used,
                         struct error *error)
{
    const struct module_description *module = &program->modules[index];
    struct name name = module->name;
    if (module_index(program, &name) != index)
        return FAIL_AT(error, name.place, "module '%s' is described twice", name.text);
    if (index == 0 && (module->is_anonymous || module->starts_unloaded))
        return FAIL_AT(error, name.place,
                       "'%s' holds _start, so it is always loaded, and never anonymous", name.text);
    if (index > 0 && !is_used)
        return FAIL_AT(error, name.place, "module '%s' is empty; give a function 'module: %s'",
                       name.text, name.text);
    if (!module->at.text)
        return true;
    if (!check_module_name(program, &module->at, error))
        return false;
    size_t other = module_index(program, &module->at);
    return (other > 0 && other < index) ||
           FAIL_AT(error, module->at.place, "'at' needs a module above this one, other than '%s'",
                   MAIN_MODULE_NAME);
}

bool placement_check(const struct program *program, struct error *error)
{
    if (program->module_count > MODULE_LIMIT || program->stack_count > NAMED_STACK_LIMIT)
        return FAIL(error, "a program has at most %d modules and %d named stacks", MODULE_LIMIT,
                    NAMED_STACK_LIMIT);
    bool is_used[MODULE_LIMIT] = {false};
    for (size_t i = 0; i < program->function_count; i++) {
        if (!check_uses(program, &program->functions[i], error))
            return false;
        is_used[module_index(program, &program->functions[i].module)] = true;
    }
    for (size_t i = 0; i < program->module_count; i++)
        if (!check_module(program, i, is_used[i], error))
            return false;
    for (size_t i = 0; i < program->stack_count; i++) {
        const struct name *name = &program->stacks[i].name;
        if (stack_index(program, name) != i)
            return FAIL_AT(error, name->place, "stack '%s' is described twice", name->text);
    }
    return true;
}

struct module_place place_module(const struct program *program, const struct arch *arch,
                                 size_t index, const struct layout *layout)
{
    const struct module_description *module = module_description(program, index);
    bool is_generated = module_registers_dwarf(module);
    while (module->at.text) {
        index = module_index(program, &module->at);
        module = module_description(program, index);
    }
    if (index == 0 && !module->bias)
        return (struct module_place){.base = module->base ? module->base : layout->module_base};
    struct address_plan addresses = address_plan_of(arch);
    uint64_t bias =
        module->bias ? module->bias : addresses.first_library + (index - 1) * addresses.spacing;
    // Nothing tells a debugger of a bias for such code.
    if (is_generated)
        return (struct module_place){.base = module->base + bias};
    return (struct module_place){
        .base = module->base, .bias = bias, .is_position_independent = true};
}

uint64_t place_jit_entry(const struct arch *arch, size_t index)
{
    return address_plan_of(arch).first_jit_entry + index * address_plan_of(arch).spacing;
}

void place_stacks(struct image *image, const struct program *program)
{
    struct extra_stack *stacks =
        arena_allocate(&image->arena, program->stack_count, sizeof *stacks);
    uint64_t low = image->layout.stack_end - round_up(image->layout.stack_size, STACK_SPACING) -
                   CLEARANCE_BELOW;
    uint64_t high = image->layout.stack_end + CLEARANCE_ABOVE;
    for (size_t i = 0; i < program->stack_count; i++) {
        const struct stack_description *stack = &program->stacks[i];
        uint64_t size =
            round_up(stack->size ? stack->size : DEFAULT_STACK_SIZE, image->arch->page_size);
        uint64_t room = round_up(size, STACK_SPACING) + STACK_SPACING;
        uint64_t end = stack->is_above ? high + room : low - STACK_SPACING;
        stacks[i] =
            (struct extra_stack){arena_string(&image->arena, stack->name.text), end - size, end};
        if (stack->is_above)
            high += room;
        else
            low -= room;
    }
    image->stacks = stacks;
    image->stack_count = program->stack_count;
}

bool placement_check_room(const struct arch *arch, const struct program *program, size_t index,
                          struct module_place place, size_t size, struct error *error)
{
    struct address_plan addresses = address_plan_of(arch);
    struct name name = module_description(program, index)->name;
    uint64_t start = place.base + place.bias;
    if (start >= addresses.module_limit && start < MODULE_ADDRESS_LIMIT)
        return FAIL_UNSUPPORTED(error, name.place,
                                "'%s' would begin at 0x%" PRIx64 "; the limit on %s is 0x%" PRIx64,
                                name.text, start, arch->name, addresses.module_limit);
    uint64_t reserved_start = addresses.first_jit_entry - addresses.spacing;
    uint64_t reserved_end = place_jit_entry(arch, MODULE_LIMIT);
    if (start >= reserved_start && start < reserved_end && start < MODULE_ADDRESS_LIMIT)
        return FAIL_UNSUPPORTED(error, name.place,
                                "'%s' would begin at 0x%" PRIx64 "; on %s, 0x%" PRIx64
                                " to 0x%" PRIx64 " are reserved",
                                name.text, start, arch->name, reserved_start, reserved_end);
    if (size + (size_t)CODE_SEGMENT_LIMIT * SEGMENT_GAP > addresses.spacing)
        return FAIL_UNSUPPORTED(error, name.place, "'%s' passes the limit of %" PRIu64 " MiB on %s",
                                name.text, addresses.spacing >> 20, arch->name);
    return true;
}

static bool check_stacks_fit(const struct image *image, const struct program *program,
                             struct error *error)
{
    uint64_t lowest = place_jit_entry(image->arch, module_count(program));
    for (size_t i = 0; i < image->module_count; i++)
        lowest = image->modules[i].end > lowest ? image->modules[i].end : lowest;
    bool fit = image->layout.stack_end - image->layout.stack_size >= lowest;
    for (size_t i = 0; i < image->stack_count; i++)
        fit &=
            image->stacks[i].start >= lowest && image->stacks[i].end <= arch_word_mask(image->arch);
    return fit ||
           FAIL_UNSUPPORTED(error, (struct place){0},
                            "the stacks do not fit in the address space of %s", image->arch->name);
}

bool placement_check_image(const struct image *image, const struct program *program,
                           struct error *error)
{
    for (size_t i = 0; i < program->module_count; i++) {
        const struct module *module = &image->modules[i];
        const struct module_description *description = &program->modules[i];
        struct place place = description->name.place;
        if ((description->base | description->bias) % image->arch->page_size)
            return FAIL_UNSUPPORTED(
                error, place, "'%s' does not begin on a page, which is 0x%" PRIx64 " bytes on %s",
                module->name, image->arch->page_size, image->arch->name);
        if (module->start >= MODULE_ADDRESS_LIMIT)
            return FAIL_AT(error, place,
                           "'%s' would begin at 0x%" PRIx64 "; the limit is 0x%" PRIx64,
                           module->name, module->start, MODULE_ADDRESS_LIMIT);
        for (const struct module *other = image->modules; other < module; other++)
            if (!module->starts_unloaded && !other->starts_unloaded && module->start < other->end &&
                other->start < module->end)
                return FAIL_AT(error, place,
                               "'%s' overlaps '%s'; move it, or give it 'loaded: false'",
                               module->name, other->name);
    }
    return check_stacks_fit(image, program, error);
}
