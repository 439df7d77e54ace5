/* Loads a plug-in, and checks and copies its descriptor. */
#include "harness/host/unwinder.h"

#include "harness/host/guest_unwinder.h"
#include "harness/host/mapped.h"
#include "harness/host/watchdog.h"
#include "support/child.h"
#include "support/path.h"
#include "support/shortage.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *unwinder_folder(struct arena *arena)
{
    return arena_format(arena, "%s/unwinders", program_folder(arena));
}

/** Refuses what would go unjudged, and adds what is implied. */
static bool settle_reports(struct truestack_unwinder *descriptor, const char *label,
                           struct error *error)
{
    uint32_t reports = descriptor->reports;
    if (reports & TRUESTACK_REPORTS_METHODS_ALONE) {
        descriptor->hides |= TRUESTACK_NATIVE | TRUESTACK_STUB;
        return (reports & ~(uint32_t)TRUESTACK_REPORTS_BCI) == TRUESTACK_REPORTS_METHODS_ALONE ||
               FAIL(error, "the unwinder '%s' declares methods alone, so it may add only the bci",
                    label);
    }
    const char *homeless = reports & TRUESTACK_REPORTS_LOCALS ? "locals"
                           : reports & TRUESTACK_REPORTS_BCI  ? "bcis"
                                                              : NULL;
    return !homeless || (reports & TRUESTACK_REPORTS_LOGICAL_FRAMES) ||
           FAIL(error, "the unwinder '%s' declares %s, but no logical frames to hold them", label,
                homeless);
}

bool unwinder_load(const struct unwinder *unwinder, struct truestack_unwinder *descriptor,
                   struct error *error)
{
    if (unwinder->linked) {
        *descriptor = *unwinder->linked;
        return true;
    }
    if (unwinder->is_guest)
        return guest_unwinder_load(unwinder, descriptor, error);
    void *library = dlopen(unwinder->path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *reason = dlerror();
        return FAIL(error, "cannot load the plug-in: %s%s", reason,
                    strstr(reason, "__asan") ? "; with clang, link it with -shared-libasan" : "");
    }
    void *symbol = dlsym(library, "truestack_describe");
    if (!symbol)
        return FAIL(error, "%s does not export truestack_describe()", unwinder->path);
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    memcpy((void *)&describe, (void *)&symbol, sizeof describe);
    const struct truestack_unwinder *given = describe(unwinder->options);
    if (!given)
        return FAIL(error, "the unwinder '%s' refuses the options '%s' (see `truestack list`)",
                    unwinder->label, unwinder->options);

    *descriptor = (struct truestack_unwinder){0};
    memcpy(descriptor, given, given->size < sizeof *descriptor ? given->size : sizeof *descriptor);
    if (!descriptor->name || !descriptor->walk)
        return FAIL(error, "the descriptor in %s lacks its size, name or walk", unwinder->path);
    if (descriptor->api_version != TRUESTACK_API_VERSION)
        return FAIL(error, "%s is for version %u of truestack.h, and this is version %d",
                    unwinder->path, descriptor->api_version, TRUESTACK_API_VERSION);
    if (descriptor->refusal)
        return FAIL(error, "cannot use the unwinder '%s': %s", unwinder->label,
                    descriptor->refusal);
    if (descriptor->pc_convention > TRUESTACK_PC_RESUME_MINUS_1)
        return FAIL(error, "%s declares an unknown pc_convention", unwinder->path);
    if (!settle_reports(descriptor, unwinder->label, error))
        return false;
    if (descriptor->habits & TRUESTACK_MAPPED_MEMORY)
        mapped_wrap(descriptor);
    return true;
}

void unwinder_prepare(const struct unwinder *unwinder, const struct arch *arch)
{
    if (unwinder->is_guest && !unwinder->linked && unwinder_walks(unwinder, arch))
        guest_unwinder_prepare(unwinder, arch);
}

struct description {
    struct pulse pulse;
    bool is_done;
    bool is_loaded;
    struct error error;
    struct declaration declares;
};

#define COPY_TEXT(member)                                                                          \
    snprintf(declares->member, sizeof declares->member, "%s", given->member ? given->member : "")

static void copy_declaration(struct declaration *declares, const struct truestack_unwinder *given)
{
    COPY_TEXT(name);
    COPY_TEXT(about);
    COPY_TEXT(version);
    COPY_TEXT(arches);
    COPY_TEXT(without);
    COPY_TEXT(variants);
    COPY_TEXT(runtimes);
    declares->hides = given->hides;
    declares->reads = given->reads;
    declares->reports = given->reports;
    declares->pc_convention = given->pc_convention;
    declares->habits = given->habits;
}

/** The host's code can follow only the host's pointers. */
static void confine_to_host(struct unwinder *unwinder)
{
    struct utsname host;
    const struct arch *arch = uname(&host) == 0 ? arch_by_name(host.machine) : NULL;
    const char *name = arch && unwinder_walks(unwinder, arch) ? arch->name : "none";
    snprintf(unwinder->declares.arches, sizeof unwinder->declares.arches, "%s", name);
}

bool unwinder_describe(struct unwinder *unwinder, struct error *error)
{
    struct description *description = shared_allocate(sizeof *description);
    uint64_t time = patience_for_setting_up(&unwinder->patience);
    patience_start(&unwinder->patience);
    pulse_allow(&description->pulse, time);
    pid_t pid = child_fork();
    if (pid == 0) {
        child_isolate(false);
        struct truestack_unwinder descriptor;
        description->is_loaded = unwinder_load(unwinder, &descriptor, &description->error);
        if (description->is_loaded)
            copy_declaration(&description->declares, &descriptor);
        description->is_done = true;
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    bool has_ended = watchdog_wait(pid, &description->pulse, &status);
    bool ok = description->is_done && description->is_loaded;
    unwinder->declares = description->declares;
    if (unwinder->is_guest)
        guest_unwinder_declare_for_ehabi(unwinder);
    if (unwinder->declares.habits & TRUESTACK_MAPPED_MEMORY)
        confine_to_host(unwinder);
    if (!description->is_done)
        (void)FAIL(error, "the unwinder '%s' %s while it was being loaded", unwinder->label,
                   has_ended ? child_death(status).text : watchdog_complaint(time).text);
    else if (!ok)
        *error = description->error;
    if (!ok)
        note_low_limits(error);
    if (has_ended && shortage_of_status(status) != SHORT_OF_NOTHING)
        ok = fail_short_of(error, "loading the unwinder", shortage_of_status(status));
    shared_free(description, sizeof *description);
    return ok;
}
