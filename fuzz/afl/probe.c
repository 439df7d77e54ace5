#include "fuzz/afl/probe.h"

#include "fuzz/afl/stand_in.h"
#include "support/child.h"

#include <stdlib.h>
#include <unistd.h>

struct shared_probe {
    struct pulse pulse;
    struct afl_probe probe;
};

static void try_input(struct shared_probe *shared, const struct afl_decoder *decoder,
                      const uint8_t *bytes, size_t size)
{
    struct afl_probe *probe = &shared->probe;
    struct trial trial;
    bool ok = trial_init(&trial, decoder->campaign->settings, &probe->error);
    probe->is_instrumented = afl_stand_in_was_used();
    trial.pulse = &shared->pulse;
    ok = ok && afl_input_try(decoder, bytes, size, &trial, &probe->error);
    memcpy(probe->suspects, trial.suspects, sizeof probe->suspects);
    probe->counts = trial.counts;
    probe->suspect_count = trial.suspect_count;
    probe->end = ok ? PROBE_RETURNED : PROBE_FAILED;
}

void afl_probe(struct afl_probe *probe, const struct afl_decoder *decoder, const uint8_t *bytes,
               size_t size, const struct deadline *deadline)
{
    struct shared_probe *shared = shared_allocate(sizeof *shared);
    shared->pulse.deadline = deadline;
    pulse_allow(&shared->pulse, SET_UP_MICROSECONDS);
    pid_t pid = child_fork();
    if (pid == 0) {
        child_isolate(false);
        try_input(shared, decoder, bytes, size);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    bool was_killed = !watchdog_wait(pid, &shared->pulse, &status);
    *probe = shared->probe;
    if (was_killed && probe->end == PROBE_DIED && deadline_has_passed(deadline))
        probe->end = PROBE_CUT;
    probe->status = status;
    shared_free(shared, sizeof *shared);
}
