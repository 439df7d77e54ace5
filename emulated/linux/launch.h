/* What a process is started with, besides its image. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Zero is valid. Each list ends in NULL, or is NULL. What it points to outlives the process. */
struct launch {
    /** The host's path. If it is NULL, the guest sees no file of the host's system. */
    const char *program;
    /** They follow the program's name. */
    const char *const *args;
    /** Each is NAME=VALUE. */
    const char *const *environment;
    /** The host folder that the guest's working folder stands for, or NULL for our own. */
    const char *folder;
    /** Host files and folders that the guest may read. A relative one starts in `folder`. */
    const char *const *shares;
    /** A host file for standard input, or NULL for an empty pipe. */
    const char *input;
    /** A host folder in which the guest's paths are tried first, or NULL. */
    const char *sysroot;
    /** A file of truestack's own that the guest finds at `path`, unless that is NULL. */
    struct {
        const char *path;
        const uint8_t *bytes;
        size_t size;
    } lent;
    /** Any other is an error. */
    unsigned exit_status;
    /** For the scheduler. */
    uint64_t seed;
    /**
     * Is given standard output and standard error, or is NULL. `position` counts the bytes before
     * these, by which to know those that another pass over the same run has already given.
     */
    void (*write_output)(void *context, uint64_t position, const void *bytes, size_t size);
    void *output_context;
};
