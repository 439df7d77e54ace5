/* The dates of files, which say nothing of the host's clock. */
#pragma once

#include "emulated/linux/files/file_system.h"

/** When it was last modified, in nanoseconds since 1970. */
uint64_t inode_date(struct file_system *files, struct inode *node);
