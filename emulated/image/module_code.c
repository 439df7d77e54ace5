#include "emulated/image/module_code.h"

#include "emulated/arch/linking.h"
#include "support/text.h"

enum {
    SHORT_FUNCTION_SIZE = 512
};

const struct section *module_code_section_at(const struct module *module, uint64_t address)
{
    for (const struct section *section = module->sections;
         section < module->sections + module->section_count; section++)
        if (section->is_code && address - section->address < section->size)
            return section;
    return NULL;
}

bool section_is_plt(const struct section *section)
{
    return section && (starts_with(section->name, ".plt") || strcmp(section->name, ".iplt") == 0);
}

struct file_instruction module_instruction_at(const struct module *module, uint64_t pc)
{
    struct file_instruction result = {0};
    uint64_t offset = module_file_offset(module, pc, 1);
    if (offset == UINT64_MAX || !module->arch->linking)
        return result;
    const uint8_t *code = module->file + offset;
    size_t size = module->file_size - offset;
    uint64_t pointer = module_pointer_to(module, pc);
    arch_decoder_of(module->arch, pointer - pc)->decode(code, size, &result.decoded);
    if (result.decoded.size > 0 && size >= 2 * sizeof(uint32_t))
        result.target = module->arch->linking->direct_target(code, result.decoded.size, pointer);
    return result;
}

struct code_range module_code_from(const struct module *module, uint64_t start)
{
    uint64_t furthest = start;
    for (uint64_t pc = start; pc - start < SHORT_FUNCTION_SIZE;) {
        struct file_instruction next = module_instruction_at(module, pc);
        enum transfer transfer = next.decoded.transfer;
        if (next.decoded.size == 0)
            break;
        if (transfer == TRANSFER_BRANCH && next.target > furthest)
            furthest = next.target;
        pc += (uint64_t)next.decoded.size << next.decoded.has_delay_slot;
        if (pc > furthest && transfer != TRANSFER_NONE && transfer != TRANSFER_BRANCH &&
            transfer != TRANSFER_CALL)
            return (struct code_range){start, pc};
    }
    return (struct code_range){start, start};
}

uint64_t image_mode_of(const struct image *image, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < image->module_count; i++) {
        const struct symbol *symbol = module_symbols(&image->modules[i], name, &count);
        if (symbol)
            return module_pointer_to(&image->modules[i], symbol->address) - symbol->address;
    }
    return 0;
}
