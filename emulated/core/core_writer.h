/* Writes a Linux core file that gdb, lldb and elfutils read. */
#pragma once

#include "emulated/core/core_file.h"
#include "support/bytes.h"

/** Fills an empty `file`, with the first thread of `core`. `program` is the process's name. */
void core_file_write(struct bytes *file, const struct core_file *core, const char *program);
