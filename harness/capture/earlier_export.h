/* Telling the files of an earlier export from those that a user has added or changed since. */
#pragma once

#include "harness/capture/export.h"

/** Ends gdb's commands with a comment that gives a checksum of each file. */
void export_add_checksums(struct export *export);

/** True if the file `name` in `folder` is as an export left it. */
bool export_wrote(struct arena *arena, const char *folder, const char *name);
