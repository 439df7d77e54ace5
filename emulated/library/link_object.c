/* A relocatable object needs a GOT, a search table and more, which are a linker's to make. */
#include "emulated/library/binding.h"

#include "emulated/synth/frames.h"
#include "emulated/synth/tool.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINKED_SIZE_LIMIT = 1 << 30,
};

struct command {
    VECTOR(const char *) words;
};

/** The name goes into an expression of the linker's, where it must stay a name. */
static bool is_plain_name(const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$";
    return !name[strspn(name, letters)];
}

static bool define_imports(struct library *library, struct command *command, struct error *error)
{
    for (size_t i = 0; i < library->linkage.symbols.count; i++) {
        const struct linkage_symbol *symbol = &library->linkage.symbols.items[i];
        uint64_t address = 0;
        if (!symbol->is_import || symbol->is_thread_local || !is_plain_name(symbol->name) ||
            strcmp(symbol->name, "_GLOBAL_OFFSET_TABLE_") == 0)
            continue;
        if (!bind_import(library, i, &address, error))
            return false;
        if (address)
            *VECTOR_ADD(&command->words) =
                arena_format(&library->arena, "--defsym=\"%s\"=0x%lx", symbol->name, address);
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

static bool run_linker(struct library *library, struct command *command, struct tool_run *run,
                       struct error *error)
{
    *VECTOR_ADD(&command->words) = NULL;
    const char *triple = library->linkage.arch->frames->assembly->triple;
    struct place place = {.file = library->path};
    command->words.items[0] = arena_format(&library->arena, "%s-ld", triple);
    if (!tool_run(run, command->words.items, &library->arena, error))
        return false;
    command->words.items[0] = "ld";
    if (run->is_missing && tool_is_native(triple) &&
        !tool_run(run, command->words.items, &library->arena, error))
        return false;
    if (run->is_missing)
        return FAIL_AT(error, place, "an object file must be linked first, by %s-ld: install %s",
                       triple, tool_package(&library->arena, triple));
    return run->succeeded ||
           FAIL_AT(error, place, "cannot link it: %.400s",
                   *run->messages ? last_line(run->messages) : "the linker passed its limits");
}

bool link_object(struct library *library, enum link_form form, struct file_view *file,
                 struct error *error)
{
    const char *const fixed[] = {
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
    };
    struct command command = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        *VECTOR_ADD(&command.words) = fixed[i];
    struct tool_run run = {
        .input = library->linkage.file,
        .input_size = library->linkage.file_size,
        .output_limit = LINKED_SIZE_LIMIT,
    };
    bool ok = (form == LINK_SHARED || define_imports(library, &command, error)) &&
              run_linker(library, &command, &run, error);
    free((void *)command.words.items);
    *file = (struct file_view){run.output, run.output_size};
    return ok;
}
