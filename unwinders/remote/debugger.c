#include "remote/debugger.h"

#include "support/path.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct dialect *dialect;
static struct conversation conversation;
static struct stub stub;

static const char *open_adapter(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)options;
    *state = &conversation;
    const struct register_layout *layout = dialect->layouts;
    while (layout->arch && strcmp(layout->arch, target->arch) != 0)
        layout++;
    if (!layout->arch)
        return "the adapter does not know this architecture's registers";
    if (!stub_init(&stub, &conversation, dialect, layout))
        return arena_format(&conversation.arena,
                            "cannot make a socket in the temporary folder %s: %s",
                            temporary_folder(), strerror(errno));
    char more[128];
    snprintf(more, sizeof more, " socket=%s", stub.path);
    return conversation_open(&conversation, target, more);
}

static void close_adapter(void *state)
{
    conversation_close(state);
    stub_deinit(&stub);
}

const char *debugger_script(char path[PATH_MAX], const char *name)
{
    Dl_info library = {.dli_fname = ""};
    dladdr(&stub, &library);
    const char *slash = strrchr(library.dli_fname, '/');
    snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - library.dli_fname) : 0,
             library.dli_fname, name);
    return path;
}

const struct truestack_unwinder *debugger_describe(const struct debugger *debugger,
                                                   const char *const *argv)
{
    dialect = &debugger->dialect;
    struct truestack_unwinder *unwinder = conversation_begin(&conversation, argv);
    unwinder->open = open_adapter;
    unwinder->close = close_adapter;
    if (unwinder->refusal)
        unwinder->refusal =
            arena_format(&conversation.arena, "%s; %s", unwinder->refusal, debugger->advice);
    return unwinder;
}
