#include "helpers/cores.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/** No debugger may ask a server for symbols. */
#define IN_FOLDER "unset DEBUGINFOD_URLS; cd %s && "

const char *exported(const char *format, ...)
{
    static int count;
    struct text arguments = {0};
    va_list list;
    va_start(list, format);
    text_add_list(&arguments, format, list);
    va_end(list);
    const char *folder = scratch_path(formatted("export-%d", ++count));
    struct outcome outcome = run_shell(TRUESTACK " export %s --out %s", arguments.bytes, folder);
    text_deinit(&arguments);
    assert_status(outcome, 0);
    return folder;
}

const char *pcs_after(const char *text, const char *marker)
{
    const char *pcs = "";
    for (const char *at = text; (at = strstr(at, marker)) && (at = strstr(at, "0x"));)
        pcs = formatted("%s%lx ", pcs, strtoul(at, NULL, 16));
    if (!*pcs)
        fail_test("there are no frames in:\n%s", text);
    return pcs;
}

const char *expected_pcs(const char *scenario)
{
    return pcs_after(run_shell("sed -n '/^  frames:/,/^  end:/s/.*pc: /#/p' '%s'", scenario).out,
                     "#");
}

const char *true_pcs(const char *folder)
{
    return pcs_after(read_whole_file(formatted("%s/frames.txt", folder), NULL), "\n#");
}

const char *gdb_pcs(const char *folder)
{
    // A backtrace leaves out some addresses, so each frame is asked for its own.
    return pcs_after(run_shell(IN_FOLDER "gdb-multiarch -nx -batch -x backtrace.gdb "
                                         "-ex 'frame apply all -q p/x $pc' program core",
                               folder)
                         .out,
                     "\n$");
}

const char *eu_stack_pcs(const char *folder)
{
    return pcs_after(run_shell(IN_FOLDER "eu-stack -e program --core core", folder).out, "\n#");
}

const char *lldb_pcs(const char *folder)
{
    return pcs_after(run_shell(IN_FOLDER "lldb -x -b -o bt -c core program", folder).out,
                     "frame #");
}

struct outcome in_folder(const char *folder, const char *commands)
{
    return run_shell("cd %s && PATH=" BUILD_DIR ":$PATH && %s", folder, commands);
}

struct outcome import_in(const char *folder, const char *options)
{
    return in_folder(folder,
                     formatted("truestack import core --exe program --out s.yaml %s", options));
}

struct outcome follow_advice(const char *folder, const char *text, const char *last_word)
{
    const char *command = strstr(text, "truestack import core --update");
    assert_non_null(command);
    size_t length = strcspn(command, "\n");
    while (*last_word && command[length - 1] != ' ')
        length--;
    return in_folder(folder, formatted("%.*s%s", (int)length, command, last_word));
}
