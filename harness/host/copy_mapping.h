/*
 * Copies a large private mapping of this process at the cost of only its written pages. A JVM maps
 * hundreds of megabytes of files and of zeros, and each worker would otherwise copy them all.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Replaces the mapping at `to` by a writable copy of `from`. Both are whole pages. Returns false if
 * the kernel cannot, as before Linux 5.13; `to` is then still mapped, with any contents.
 */
bool copy_mapping(uint8_t *to, uint8_t *from, size_t size);
