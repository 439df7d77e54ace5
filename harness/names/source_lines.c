#include "harness/names/source_lines.h"

#include "emulated/image/debug_file.h"
#include "support/alloc.h"
#include "support/file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdio.h>
#include <stdlib.h>

struct line_table {
    /** Holds a copy of the file, which libelf changes where it uncompresses a section. */
    struct arena arena;
    Elf *elf;
    /** NULL if the module has no lines. */
    Dwarf *dwarf;
};

static void open_table(struct line_table *table, const struct module *module)
{
    uint8_t *bytes = NULL;
    size_t size = module->file_size;
    struct error ignored;
    const char *path =
        module->debug_path ? module->debug_path : module_build_id_path(module, &table->arena, "");
    if (module_section(module, ".debug_line"))
        bytes = arena_copy(&table->arena, module->file, size);
    else if (!path || !file_read(&table->arena, path, MODULE_FILE_LIMIT, &bytes, &size, &ignored))
        return;
    table->elf = elf_memory((char *)bytes, size);
    table->dwarf = table->elf ? dwarf_begin_elf(table->elf, DWARF_C_READ, NULL) : NULL;
}

void source_lines_deinit(struct source_lines *lines)
{
    for (size_t i = 0; i < lines->by_module.capacity; i++) {
        struct line_table *table = lines->by_module.entries[i].value;
        if (!table)
            continue;
        dwarf_end(table->dwarf);
        elf_end(table->elf);
        arena_deinit(&table->arena);
        free(table);
    }
    map_deinit(&lines->by_module);
}

/** clang writes no .debug_aranges, so where that fails each unit is asked. */
static bool find_unit(Dwarf *dwarf, uint64_t address, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, address, unit))
        return true;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

/** Reports must not depend on where the program was built. */
static const char *without_build_folder(Dwarf_Die *unit, const char *file)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return folder && starts_with(file, folder) && file[strlen(folder)] == '/'
               ? file + strlen(folder) + 1
               : file;
}

struct name_text source_line_at(struct source_lines *lines, const struct module *module,
                                uint64_t address)
{
    struct line_table *table = map_get(&lines->by_module, (uintptr_t)module);
    if (!table) {
        table = allocate(1, sizeof *table);
        map_put(&lines->by_module, (uintptr_t)module, table);
        open_table(table, module);
    }
    address -= module->load_bias;
    Dwarf_Die unit;
    Dwarf_Line *line = table->dwarf && find_unit(table->dwarf, address, &unit)
                           ? dwarf_getsrc_die(&unit, address)
                           : NULL;
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    int number = 0;
    struct name_text place = {""};
    if (file && dwarf_lineno(line, &number) == 0 && number > 0)
        snprintf(place.text, sizeof place.text, "%.230s:%d",
                 printable_name(without_build_folder(&unit, file)).text, number);
    return place;
}
