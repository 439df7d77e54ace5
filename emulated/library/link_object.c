/* A relocatable object needs a GOT, a search table and more, which are a linker's to make. */
#include "emulated/library/binding.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/synth/tool.h"
#include "support/elf_class.h"
#include "support/endian.h"

#include <string.h>

enum {
    LINKED_SIZE_LIMIT = 1 << 30,
};

/** Makes each an absolute symbol. Only as a function's does its value tell the linker a mode. */
static bool define_imports(struct library *library, uint8_t *object, struct error *error)
{
    const struct arch *arch = library->linkage.arch;
    size_t size = arch->word_size;
    for (size_t i = 0; i < library->linkage.symbols.count; i++) {
        const struct linkage_symbol *symbol = &library->linkage.symbols.items[i];
        uint64_t address = 0;
        if (!symbol->is_import || symbol->is_thread_local ||
            strcmp(symbol->name, "_GLOBAL_OFFSET_TABLE_") == 0)
            continue;
        if (!bind_import(library, i, &address, error))
            return false;
        if (!address)
            continue;
        uint8_t *entry = object + symbol->entry_offset;
        entry[ELF_OFFSET(size, Sym, st_info)] = ELF32_ST_INFO(STB_GLOBAL, STT_FUNC);
        store_word(entry + ELF_OFFSET(size, Sym, st_shndx), 2, arch->big_endian, SHN_ABS);
        store_word(entry + ELF_OFFSET(size, Sym, st_value), size, arch->big_endian, address);
    }
    return true;
}

/** The last line has the cause; those before it give its context. */
static const char *last_line(char *messages)
{
    size_t length = strlen(messages);
    if (length && messages[length - 1] == '\n')
        messages[length - 1] = '\0';
    const char *start = strrchr(messages, '\n');
    return start ? start + 1 : messages;
}

static bool run_linker(struct library *library, const char **command, struct tool_run *run,
                       struct error *error)
{
    const char *triple = library->linkage.arch->linux_abi->triple;
    struct place place = {.file = library->path};
    command[0] = arena_format(&library->arena, "%s-ld", triple);
    if (!tool_run(run, command, &library->arena, error))
        return false;
    command[0] = "ld";
    if (run->is_missing && tool_is_native(triple) &&
        !tool_run(run, command, &library->arena, error))
        return false;
    if (run->is_missing)
        return FAIL_NOT_INSTALLED(error, place,
                                  "an object file must be linked first, by %s-ld: install %s",
                                  triple, tool_package(&library->arena, triple));
    return run->succeeded ||
           FAIL_AT(error, place, "cannot link it: %.400s",
                   *run->messages ? last_line(run->messages) : "the linker passed its limits");
}

bool link_object(struct library *library, enum link_form form, struct file_view *file,
                 struct error *error)
{
    const char *command[] = {
        NULL,
        "--whole-archive",
        TOOL_INPUT_PATH,
        "-o",
        TOOL_OUTPUT_PATH,
        "--entry=0",
        "--eh-frame-hdr",
        "--build-id",
        "--no-relax", // The code under test stays as it was written.
        "-znoexecstack",
        "-Bsymbolic",
        form == LINK_SHARED ? "-shared"
                            : arena_format(&library->arena, "-Ttext-segment=0x%lx", library->base),
        NULL,
    };
    uint8_t *object =
        arena_copy(&library->arena, library->linkage.file, library->linkage.file_size);
    struct tool_run run = {
        .input = object,
        .input_size = library->linkage.file_size,
        .output_limit = LINKED_SIZE_LIMIT,
    };
    bool ok = (form == LINK_SHARED || define_imports(library, object, error)) &&
              run_linker(library, command, &run, error);
    *file = (struct file_view){run.output, run.output_size};
    return ok;
}
