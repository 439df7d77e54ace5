/* The entry points that AFL++, libFuzzer and replay.c call. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Optional. Runs once, before AFL++ starts its fork server. */
int LLVMFuzzerInitialize(int *argc, char ***argv);

/** Returns 0, or dies. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
