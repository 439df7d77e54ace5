#include "emulated/synth/plt.h"

struct label plt_way_to(struct unit *unit, size_t function)
{
    if (!unit->plan->program->functions[function].code_shape.is_behind_plt ||
        unit->elf.place.is_win64)
        return (struct label){function};
    for (size_t i = 0; i < unit->imports.count; i++)
        if (unit->imports.items[i].function == function)
            return unit->imports.items[i].entry;
    struct plt_import import = {function, code_new_label(&unit->code), code_new_label(&unit->code)};
    code_expect_mode(&unit->code, import.entry, 0);
    *VECTOR_ADD(&unit->imports) = import;
    return import.entry;
}

/** Nothing writes to a lazy slot, so each call takes the long way, as with LD_BIND_NOT. */
static void add_lazy_slots(struct unit *unit, uint64_t targets, struct label resolver)
{
    bytes_add_word(&unit->code.text, unit->code.arch->word_size, targets);
    code_add_address(&unit->code, resolver);
    for (size_t i = 0; i < unit->imports.count; i++)
        code_add_address(&unit->code, unit->imports.items[i].unbound);
}

static void add_entries(struct unit *unit, uint64_t got, uint64_t slots)
{
    struct code *code = &unit->code;
    const struct arch_code_shapes *shapes = code->arch->frames->code_shapes;
    struct routine routine =
        routine_begin(code, PLT_NAME, shapes->plt_header ? UNWIND_INFO_FULL : UNWIND_INFO_NONE);
    routine.tag = PLT_TAG;
    struct label header = code_new_label(code);
    code_place(code, header);
    if (shapes->plt_header)
        shapes->plt_header(code, got);
    for (uint32_t i = 0; i < unit->imports.count; i++) {
        const struct plt_import *import = &unit->imports.items[i];
        code_place(code, import->entry);
        shapes->plt_entry(code, (struct plt_entry){{import->function},
                                                   slots + (uint64_t)i * code->arch->word_size,
                                                   i,
                                                   header,
                                                   import->unbound});
    }
    unit_add_routine(unit, routine_end(code, routine));
}

static void add_resolver(struct unit *unit, struct label label)
{
    struct code *code = &unit->code;
    struct routine routine = routine_begin(code, RESOLVER_NAME, UNWIND_INFO_FULL);
    routine.tag = PLT_TAG;
    code_place(code, label);
    code->arch->frames->code_shapes->resolver(code);
    unit_add_routine(unit, routine_end(code, routine));
}

void plt_write(struct unit *unit)
{
    if (unit->imports.count == 0)
        return;
    struct code *code = &unit->code;
    bool is_lazy = code->arch->frames->code_shapes->resolver != NULL;
    struct label resolver = code_new_label(code);

    elf_begin_section(&unit->elf, SECTION_GOT, NULL);
    uint64_t targets = code_address(code);
    for (size_t i = 0; i < unit->imports.count; i++)
        code_add_address(code, (struct label){unit->imports.items[i].function});
    uint64_t got = code_address(code);
    if (is_lazy)
        add_lazy_slots(unit, targets, resolver);
    uint64_t slots = code_address(code) - unit->imports.count * code->arch->word_size;
    elf_end_section(&unit->elf);

    elf_begin_section(&unit->elf, SECTION_TEXT, ".plt");
    add_entries(unit, got, slots);
    if (is_lazy)
        add_resolver(unit, resolver);
    elf_end_section(&unit->elf);
}
