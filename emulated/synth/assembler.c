#include "emulated/synth/assembler.h"

#include "emulated/synth/asm_text.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/tool.h"
#include "support/alloc.h"
#include "support/shortage.h"

#include <stdlib.h>
#include <string.h>

enum {
    OUTPUT_LIMIT = 4 << 20,
    ARGUMENT_LIMIT = 12,
};

static bool run_first_installed(const struct arch_assembly *facts, struct tool_run *run,
                                struct arena *arena, struct error *error)
{
    const char *const commands[][ARGUMENT_LIMIT] = {
        {arena_format(arena, "%s-as", facts->triple), "-o", TOOL_OUTPUT_PATH, facts->gnu_options[0],
         facts->gnu_options[1]},
        {tool_is_native(facts->triple) ? "as" : NULL, "-o", TOOL_OUTPUT_PATH, facts->gnu_options[0],
         facts->gnu_options[1]},
        {"clang", arena_format(arena, "--target=%s", facts->triple), "-fintegrated-as", "-fno-pic",
         "-c", "-xassembler", "-", "-o", TOOL_OUTPUT_PATH, facts->clang_options[0],
         facts->clang_options[1]},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!commands[i][0])
            continue;
        if (!tool_run(run, commands[i], arena, error))
            return false;
        if (!run->is_missing)
            break;
    }
    return true;
}

/** Errors read "FILE:LINE: Error: TEXT" from GNU as, and "FILE:LINE:COLUMN: error: TEXT". */
static bool explain(struct assembly *assembly, const struct variant *source,
                    const struct arch *arch, char *messages, struct error *error)
{
    static const char marker[] = ": error: ";
    for (char *line; (line = strsep(&messages, "\n")) != NULL;) {
        const char *found = strcasestr(line, marker);
        if (!found || assembly->complaint_count++)
            continue;
        size_t number = strtoul(strchr(line, ':') + 1, NULL, 10);
        struct place place = number > ASM_PRELUDE_LINES
                                 ? asm_text_place(source, number - ASM_PRELUDE_LINES - 1)
                                 : source->place;
        (void)FAIL_AT(error, place, "the %s assembler says: %.300s", arch->name,
                      found + strlen(marker));
    }
    return assembly->complaint_count > 0;
}

bool assemble(struct assembly *assembly, const struct variant *source, const struct arch *arch,
              uint64_t mode, struct arena *arena, struct error *error)
{
    *assembly = (struct assembly){0};
    const struct arch_assembly *facts = arch->frames->assembly;
    struct text text = {0};
    asm_text_wrap(&text, source, facts->preludes[mode != 0]);
    struct tool_run run = {text.bytes, text.length, .output_limit = OUTPUT_LIMIT};
    bool ok = run_first_installed(facts, &run, arena, error);
    text_deinit(&text);
    assembly->file = run.output;
    assembly->size = run.output_size;
    if (!ok || run.succeeded)
        return ok;
    if (run.is_missing)
        return FAIL_NOT_INSTALLED(error, source->place,
                                  "'asm' for %s needs %s-as or clang: install %s, or choose other "
                                  "architectures with --arch",
                                  arch->name, facts->triple, tool_package(arena, facts->triple));
    if (explain(assembly, source, arch, run.messages, error))
        return false;
    (void)FAIL_AT(error, source->place,
                  "the %s assembler did not finish; its limits are %d seconds, %d MiB of memory "
                  "and %d MiB of output",
                  arch->name, TOOL_CPU_SECONDS_LIMIT, TOOL_MEMORY_LIMIT >> 20, OUTPUT_LIMIT >> 20);
    note_low_limits(error);
    return false;
}
