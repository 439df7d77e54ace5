#include "emulated/synth/jit.h"

#include "support/endian.h"
#include "support/jit_interface.h"

#include <string.h>

/** Above every module, and below an unwinder that runs in the guest. */
#define FIRST_ENTRY UINT64_C(0x7400000000)

enum {
    ENTRY_SPACING = 1 << 28
};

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
    code_align(&unit->code, WORD_SIZE);
    size_t end = file->size + sizeof(struct jit_descriptor);
    *VECTOR_ADD(&unit->elf.symbols) = (struct elf_symbol){
        JIT_DESCRIPTOR_NAME, code_address(&unit->code), sizeof(struct jit_descriptor),
        elf_open_section(&unit->elf), .is_object = true};
    bytes_add_word(file, sizeof(uint32_t), JIT_VERSION);
    bytes_pad_to(file, end);
}

void jit_add_entry(struct image *image, struct module *module)
{
    bool big_endian = image->arch->big_endian;
    module->jit_entry = FIRST_ENTRY + image->module_count * ENTRY_SPACING;
    uint8_t *entry =
        image_add_region(image, "", module->jit_entry, sizeof(struct jit_entry) + module->file_size,
                         ACCESS_READ | ACCESS_WRITE);
    store_word(entry + offsetof(struct jit_entry, file), WORD_SIZE, big_endian,
               module->jit_entry + sizeof(struct jit_entry));
    store_word(entry + offsetof(struct jit_entry, file_size), WORD_SIZE, big_endian,
               module->file_size);
    memcpy(entry + sizeof(struct jit_entry), module->file, module->file_size);
}
