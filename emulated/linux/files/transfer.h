/* Reading and writing each kind of file, and knowing when that would wait. */
#pragma once

#include "emulated/linux/files/descriptors.h"

/** The usual values of POLLIN and EPOLLIN, and so on. */
enum readiness {
    READY_TO_READ = 0x1 | 0x40,
    READY_TO_WRITE = 0x4 | 0x100,
    READY_ERROR = 0x8,
    READY_HUNG_UP = 0x10,
    READY_NOT_OPEN = 0x20,
    READY_PEER_SHUT = 0x2000,
};

/*
 * These return a count or a failure, which is EAGAIN where the kernel might wait. Only a regular
 * file has use for `offset`.
 */
uint64_t transfer_in(struct descriptors *descriptors, const struct open_file *file, uint64_t offset,
                     uint8_t *bytes, size_t size);
uint64_t transfer_out(struct descriptors *descriptors, const struct open_file *file,
                      uint64_t offset, const uint8_t *bytes, size_t size);

/** A set of enum readiness. An epoll instance is never ready by this. */
unsigned readiness_of(const struct open_file *file);

/** As FIONREAD. */
uint64_t bytes_to_read(const struct open_file *file);
