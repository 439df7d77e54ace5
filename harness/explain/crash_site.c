#include "harness/explain/crash_site.h"

#include "harness/names/demangle.h"
#include "harness/names/source_lines.h"
#include "support/file_view.h"

struct name_text describe_crash_site(const struct crash_site *site)
{
    if (!site->file[0])
        return site->in_guest;
    const char *library = basename(site->file);
    struct arena arena = {0};
    struct file_view file;
    struct module module;
    struct error ignored;
    bool is_read =
        file_view_open(&file, site->file, &ignored) &&
        module_read_dumped_elf(&module, &arena, library, file.bytes, file.size, 0, &ignored);
    const struct symbol *function = is_read ? module_function_at(&module, site->address) : NULL;
    struct source_lines lines = {0};
    struct name_text line =
        is_read ? source_line_at(&lines, &module, site->address) : (struct name_text){""};
    const char *place = function
                            ? arena_format(&arena, "%s+0x%lx (%s", demangled(function->name).text,
                                           site->address - function->address, library)
                            : arena_format(&arena, "0x%lx (%s", site->address, library);
    struct name_text description =
        printable_name(arena_format(&arena, "%s%s%s)", place, *line.text ? ", " : "", line.text));
    source_lines_deinit(&lines);
    file_view_close(file);
    arena_deinit(&arena);
    return description;
}
