#include "harness/run/subject.h"

#include "emulated/synth/synthesise.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool subject_read(struct scenario *scenario, const char *path, struct error *error)
{
    char magic[SELFMAG] = "";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_elf = pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
                  memcmp(magic, ELFMAG, SELFMAG) == 0;
    if (descriptor >= 0)
        close(descriptor);
    if (!is_elf)
        return scenario_read(scenario, path, error);
    *scenario = (struct scenario){.path = path, .program_path = {.text = path}};
    return true;
}

static bool make_image(struct subject *subject, const struct arch *arch, struct error *error)
{
    const struct scenario *scenario = subject->scenario;
    if (!scenario->program_path.text)
        return synthesise(&scenario->program, arch, &default_layout, &subject->image, error);
    if (!image_load(&subject->image, scenario->program_path.text, &default_layout, error)) {
        if (scenario->program_path.place.file)
            error_set(error, error->kind, scenario->program_path.place, "%s: %s", error->where,
                      error->message);
        return false;
    }
    arch = subject->image.arch;
    if (!arches_allow(scenario->arches, arch))
        return FAIL_AT(error, scenario->arches_place, "the program is for %s", arch->name);
    return arches_allow(subject->settings->arches, arch) ||
           FAIL_UNSUPPORTED(error, (struct place){0}, "the program is for %s", arch->name);
}

bool subject_init(struct subject *subject, const struct scenario *scenario, const struct arch *arch,
                  const struct settings *settings, struct error *error)
{
    *subject = (struct subject){.scenario = scenario, .settings = settings};
    if (!make_image(subject, arch, error))
        return false;
    atlas_init(&subject->atlas, &subject->image);
    bool is_overridden = settings->stops.count > 0;
    if (!selection_init(&subject->selection, &subject->atlas,
                        is_overridden ? settings->stops.items : scenario->stops,
                        is_overridden ? settings->stops.count : scenario->stop_count, error))
        return false;
    subject->selection.max_stops = settings->max_stops;
    if (settings->from.text) {
        subject->selection.from = &subject->from;
        if (!selection_init(&subject->from, &subject->atlas, &settings->from, 1, error))
            return false;
    }
    return guest_view_init(&subject->view, &subject->image, error);
}

void subject_deinit(struct subject *subject)
{
    guest_view_deinit(&subject->view);
    selection_deinit(&subject->from);
    selection_deinit(&subject->selection);
    atlas_deinit(&subject->atlas);
    image_deinit(&subject->image);
}

static enum choice choose(void *context, const struct site *site)
{
    struct subject *subject = context;
    return selection_choose(&subject->selection, site);
}

static void pass_on(void *context, struct trace *trace)
{
    struct subject *subject = context;
    subject->consume(subject->context, trace);
}

bool subject_record(struct subject *subject, void (*consume)(void *context, struct trace *trace),
                    void *context, struct error *error)
{
    const struct scenario *scenario = subject->scenario;
    const char **args = allocate(scenario->arg_count + 1, sizeof *args);
    for (size_t i = 0; i < scenario->arg_count; i++)
        args[i] = scenario->args[i].text;
    subject->consume = consume;
    subject->context = context;
    struct recording recording = {
        .image = &subject->image,
        .args = args,
        .instruction_limit = subject->settings->instruction_limit,
        .is_bounded = selection_is_bounded(&subject->selection),
        .choose = choose,
        .consume = pass_on,
        .context = subject,
    };
    bool ok = record(&recording, error) && selection_check_reached(&subject->selection, error);
    free((void *)args);
    return ok;
}
