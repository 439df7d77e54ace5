/* A process that runs a command, and sees to it that nothing of the command outlives its caller. */
#pragma once

#include <sys/types.h>

/**
 * Starts a keeper, which runs `argv` with `streams` as its standard input, output and error.
 * When the command ends, or this thread does, or the keeper gets SIGTERM, it kills all that is
 * left of the command. Then it exits, with a status as a shell would give. Returns -1 on failure.
 */
pid_t keeper_start(const char *const *argv, const int streams[3]);
