#include "emulated/synth/jit.h"

#include "support/endian.h"
#include "support/jit_interface.h"

#include <string.h>

bool jit_is_described_in(const struct unit *unit)
{
    const struct program *program = unit->plan->program;
    for (size_t i = 0; unit->index == 0 && i < program->module_count; i++)
        if (module_registers_dwarf(&program->modules[i]))
            return true;
    return false;
}

/** Debuggers take no descriptor without it. */
void jit_add_hook(struct unit *unit)
{
    struct routine routine = routine_begin(&unit->code, JIT_HOOK_NAME, UNWIND_INFO_FULL);
    emit_bare_return(&unit->code);
    unit_add_routine(unit, routine_end(&unit->code, routine));
}

void jit_add_descriptor(struct unit *unit)
{
    struct bytes *file = &unit->code.text;
    size_t word_size = unit->code.arch->word_size;
    size_t size = jit_layout_of(word_size).descriptor_size;
    code_align(&unit->code, word_size);
    size_t end = file->size + size;
    *VECTOR_ADD(&unit->elf.symbols) =
        (struct elf_symbol){JIT_DESCRIPTOR_NAME, code_address(&unit->code), size,
                            elf_open_section(&unit->elf), .is_object = true};
    bytes_add_word(file, sizeof(uint32_t), JIT_VERSION);
    bytes_pad_to(file, end);
}

void jit_add_entry(struct image *image, struct module *module)
{
    const struct arch *arch = image->arch;
    struct jit_layout layout = jit_layout_of(arch->word_size);
    module->jit_entry = place_jit_entry(arch, image->module_count);
    uint8_t *entry =
        image_add_region(image, "", module->jit_entry, layout.entry_size + module->file_size,
                         ACCESS_READ | ACCESS_WRITE);
    store_word(entry + layout.file, arch->word_size, arch->big_endian,
               module->jit_entry + layout.entry_size);
    store_word(entry + layout.file_size, sizeof(uint64_t), arch->big_endian, module->file_size);
    memcpy(entry + layout.entry_size, module->file, module->file_size);
}
