/* Any bytes as a linked ELF file. */
#include "module.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct module module;
    struct error error;
    if (module_read_elf(&module, &arena, "input", bytes, size,
                        default_layout_of(arches[0])->pie_bias, &error))
        check_module(&module);
    arena_deinit(&arena);
    return 0;
}
