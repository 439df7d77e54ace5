#include "fuzz/afl/state.h"

#include "support/file.h"
#include "support/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct path {
    char text[PATH_MAX];
};

static struct path path_in(const char *folder, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static bool cannot_use(const char *path, struct error *error)
{
    return FAIL_AT(error, (struct place){.file = path}, "cannot use this folder: %s",
                   strerror(errno));
}

bool afl_state_open(struct afl_state *state, const char *path, struct error *error)
{
    *state = (struct afl_state){.path = path};
    state->descriptor = open(path_in(path, "tally").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (state->descriptor < 0 || ftruncate(state->descriptor, sizeof *state->tally) != 0)
        return cannot_use(path, error);
    void *tally =
        mmap(NULL, sizeof *state->tally, PROT_READ | PROT_WRITE, MAP_SHARED, state->descriptor, 0);
    if (tally == MAP_FAILED)
        return cannot_use(path, error);
    state->tally = tally;
    return true;
}

bool afl_state_create(struct afl_state *state, const char *path, struct error *error)
{
    *state = (struct afl_state){.descriptor = -1};
    if (!make_folders(path_in(path, "seeds").text) || !make_folders(path_in(path, "leads").text))
        return cannot_use(path, error);
    if (!afl_state_open(state, path, error))
        return false;
    if (flock(state->descriptor, LOCK_EX | LOCK_NB) != 0)
        return FAIL_AT(error, (struct place){.file = path}, "another run is using this folder");
    state->tally->runs = state->tally->stops = state->tally->past_frame_0 = 0;
    return true;
}

void afl_state_close(struct afl_state *state)
{
    if (state->tally)
        munmap(state->tally, sizeof *state->tally);
    if (state->descriptor >= 0)
        close(state->descriptor);
    map_deinit(&state->claimed);
}

bool afl_state_claim(struct afl_state *state, uint64_t signature, const uint8_t *bytes, size_t size)
{
    if (!map_add_key(&state->claimed, signature))
        return false;
    struct path lead;
    snprintf(lead.text, sizeof lead.text, "%s/leads/%016lx.lead", state->path, signature);
    if (access(lead.text, F_OK) == 0)
        return false;
    // If this fails, the abort that follows still has afl-fuzz save the input.
    struct error ignored;
    (void)file_write(lead.text, bytes, size, &ignored);
    return true;
}
