/*
 * Adapter for gdb. It reads the guest from stub.c, as it would from gdbserver. Inside it,
 * gdb_walker.py takes requests and reports frames as any exec: command does.
 */
#include "gdb/stub.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static struct conversation conversation;
static struct stub stub;

static const char *open_adapter(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)options;
    *state = &conversation;
    const struct gdb_arch *arch = gdb_arch_by_name(target->arch);
    if (!arch)
        return "the adapter does not know this architecture's registers";
    if (!stub_init(&stub, &conversation, arch))
        return arena_format(&conversation.arena,
                            "cannot make a socket for gdb in the temporary folder " P_tmpdir ": %s",
                            strerror(errno));
    char more[128];
    snprintf(more, sizeof more, " socket=%s", stub.path);
    return conversation_open(&conversation, target, more);
}

static void close_adapter(void *state)
{
    conversation_close(state);
    stub_deinit(&stub);
}

/** The build puts it beside this library. */
static void find_script(char path[PATH_MAX])
{
    Dl_info library = {.dli_fname = ""};
    dladdr(&stub, &library);
    const char *slash = strrchr(library.dli_fname, '/');
    snprintf(path, PATH_MAX, "%.*sgdb_walker.py", slash ? (int)(slash + 1 - library.dli_fname) : 0,
             library.dli_fname);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static char refusal[1024];
    char script[PATH_MAX];
    find_script(script);
    const char *program = options[0] ? options : "gdb-multiarch";
    struct truestack_unwinder *unwinder = conversation_begin(
        &conversation, (const char *const[]){program, "-nx", "-batch", "-x", script, NULL});
    unwinder->open = open_adapter;
    unwinder->close = close_adapter;
    if (unwinder->refusal) {
        snprintf(refusal, sizeof refusal,
                 "%s; install gdb-multiarch, or name a gdb that has Python with gdb:PATH",
                 unwinder->refusal);
        unwinder->refusal = refusal;
    }
    return unwinder;
}
