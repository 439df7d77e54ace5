/* Any bytes as a linked PE file. */
#include "module.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct module module;
    struct error error;
    if (pe_container.read(&module, &arena, "input", bytes, size, 0, &error))
        check_module(&module);
    arena_deinit(&arena);
    return 0;
}
