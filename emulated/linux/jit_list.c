#include "emulated/linux/jit_list.h"

#include "support/endian.h"
#include "support/jit_interface.h"

static void write_word(struct guest *guest, uint64_t address, uint64_t value)
{
    uint8_t word[sizeof value];
    store_word(word, guest->arch->word_size, guest->arch->big_endian, value);
    memory_write(guest->map, &guest->journal, address, word, guest->arch->word_size);
}

void jit_list_update(struct guest *guest)
{
    const struct image *image = guest->image;
    const struct symbol *descriptor = image_symbol(image, JIT_DESCRIPTOR_NAME);
    if (!descriptor || !image->is_synthesised)
        return;
    struct jit_layout layout = jit_layout_of(guest->arch->word_size);
    uint64_t link = descriptor->address + layout.first_entry;
    uint64_t previous = 0;
    for (size_t i = image->module_count; i-- > 0;) {
        const struct module *module = &image->modules[i];
        if (!module->jit_entry || memory_module_at(guest->map, module->start) != module)
            continue;
        write_word(guest, link, module->jit_entry);
        write_word(guest, module->jit_entry + layout.previous, previous);
        previous = module->jit_entry;
        link = previous + layout.next;
    }
    write_word(guest, link, 0);
}
