#include "fuzz/afl/harvest.h"

#include "fuzz/afl/probe.h"
#include "support/file.h"
#include "support/random.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SAVED_SIZE_LIMIT = 1 << 20,
};

struct saved_input {
    uint8_t *bytes;
    size_t size;
    /** That it does not fail again is worth telling. */
    bool must_fail;
};

void afl_harvest_deinit(struct afl_harvest *harvest)
{
    map_deinit(&harvest->deaths);
    map_deinit(&harvest->signatures);
    map_deinit(&harvest->files);
    free(harvest->inputs.items);
    arena_deinit(&harvest->arena);
}

/** An inode's number alone may be used again. */
static uint64_t identity_of(const struct stat *status)
{
    uint64_t time = mix_bits((uint64_t)status->st_mtim.tv_sec) ^ (uint64_t)status->st_mtim.tv_nsec;
    return mix_bits(time) ^ status->st_ino;
}

static void take_in(struct afl_harvest *harvest, const char *path, bool must_fail)
{
    struct stat status;
    struct error ignored;
    struct saved_input input = {.must_fail = must_fail};
    // A file that afl-fuzz has made but not yet written is left for the next look.
    if (stat(path, &status) == 0 && status.st_size >= AFL_INPUT_LEAST &&
        map_add_key(&harvest->files, identity_of(&status)) &&
        file_read(&harvest->arena, path, SAVED_SIZE_LIMIT, &input.bytes, &input.size, &ignored))
        *VECTOR_ADD(&harvest->inputs) = input;
}

static glob_t find_files(const struct afl_harvest *harvest, const char *wildcard)
{
    struct text pattern = {0};
    for (const char *letter = harvest->state->path; *letter; letter++)
        text_add(&pattern, "%s%c", strchr("*?[\\", *letter) ? "\\" : "", *letter);
    text_add(&pattern, "/%s", wildcard);
    glob_t found = {0};
    glob(text_string(&pattern), 0, NULL, &found);
    text_deinit(&pattern);
    return found;
}

static bool is_stale(struct afl_harvest *harvest, const char *lead)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    struct error ignored;
    if (!file_read(&harvest->arena, lead, SAVED_SIZE_LIMIT, &bytes, &size, &ignored) ||
        size < AFL_INPUT_LEAST)
        return true;
    struct afl_probe probe;
    afl_probe(&probe, harvest->decoder, bytes, size, harvest->folder->deadline);
    uint64_t signature = strtoull(basename(lead), NULL, 16);
    for (size_t i = 0; i < probe.suspect_count; i++)
        if (probe.suspects[i].signature == signature)
            return false;
    return probe.end != PROBE_CUT;
}

void afl_harvest_drop_stale_leads(struct afl_harvest *harvest)
{
    glob_t found = find_files(harvest, "leads/*.lead");
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (is_stale(harvest, found.gl_pathv[i]))
            unlink(found.gl_pathv[i]);
    globfree(&found);
}

static void look_at(struct afl_harvest *harvest, const char *wildcard, bool must_fail)
{
    glob_t found = find_files(harvest, wildcard);
    for (size_t i = 0; i < found.gl_pathc; i++)
        take_in(harvest, found.gl_pathv[i], must_fail);
    globfree(&found);
}

void afl_harvest_look(struct afl_harvest *harvest, bool are_old)
{
    look_at(harvest, "leads/*.lead", true);
    look_at(harvest, "job*/crashes*/id*", !are_old);
    // afl-fuzz times by the clock on the wall, so a busy machine makes hangs that are none.
    look_at(harvest, "job*/hangs*/id*", false);
}

static bool is_rare_death(struct afl_harvest *harvest, const struct afl_probe *probe)
{
    uint64_t *count = map_get(&harvest->deaths, (uint64_t)probe->status);
    if (!count) {
        count = arena_allocate(&harvest->arena, 1, sizeof *count);
        map_put(&harvest->deaths, (uint64_t)probe->status, count);
    }
    return is_worth_examining(++*count);
}

static bool examine(struct afl_harvest *harvest, const struct scenario *scenario,
                    const struct arch *arch, const struct afl_probe *probe, struct error *error)
{
    bool takes_all = harvest->folder->baseline;
    if (probe->end == PROBE_DIED)
        return !(takes_all || is_rare_death(harvest, probe)) ||
               findings_folder_add(harvest->folder, scenario, arch, NULL, probe->status, error);
    if (probe->end == PROBE_FAILED)
        return findings_folder_keep_error(harvest->folder, scenario, &probe->error, error);
    for (size_t i = 0; i < probe->suspect_count; i++)
        if ((takes_all || map_add_key(&harvest->signatures, probe->suspects[i].signature)) &&
            !findings_folder_add(harvest->folder, scenario, arch, &probe->suspects[i], 0, error))
            return false;
    return true;
}

bool afl_harvest_next(struct afl_harvest *harvest, struct error *error)
{
    const struct saved_input *input = &harvest->inputs.items[harvest->examined++];
    struct afl_probe probe;
    struct scenario scenario;
    // What is known to fail does so soon, and must not be lost. The rest stay for the next run.
    afl_probe(&probe, harvest->decoder, input->bytes, input->size,
              input->must_fail ? NULL : harvest->folder->deadline);
    if (probe.end == PROBE_CUT) {
        harvest->folder->unexamined++;
        return true;
    }
    const struct arch *arch =
        afl_input_scenario(harvest->decoder, input->bytes, input->size, &scenario);
    bool has_passed =
        probe.end != PROBE_DIED && probe.end != PROBE_FAILED && probe.suspect_count == 0;
    bool ok = has_passed && input->must_fail
                  ? findings_folder_keep_unconfirmed(harvest->folder, &scenario, error)
                  : examine(harvest, &scenario, arch, &probe, error);
    scenario_deinit(&scenario);
    return ok;
}
