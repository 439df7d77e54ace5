/* Call frame information written by hand, as strings of hexadecimal bytes. */
#pragma once

#include "tables/dwarf/cfi.h"

enum {
    /** What the FDE of cfi_bytes_function() covers. */
    FUNCTION_START = 0x1000,
    FUNCTION_END = 0x21000,
};

/** Zero is a valid empty one. */
struct cfi_bytes {
    uint8_t bytes[2048];
    size_t size;
    bool big_endian;
    bool is_32_bit;
};

/** Adds bytes such as "0c 07 08". */
void cfi_bytes_add(struct cfi_bytes *section, const char *hex);

/** Adds a 32-bit length, the id, and `body`. Returns the entry's offset. */
size_t cfi_bytes_entry(struct cfi_bytes *section, uint32_t id, const char *body);

/** Adds to a .debug_frame a CIE with this body after its id, and an FDE that uses it. */
void cfi_bytes_fde(struct cfi_bytes *section, const char *cie, struct cfi_range function,
                   const char *instructions);

/** The body of the CIE that compilers write for `arch`, with a code alignment of 1. */
const char *cfi_bytes_usual_cie(const char *arch);

/** A table of one FDE. `cie` may be NULL for the usual one. It lives until the next call. */
struct cfi_table *cfi_bytes_function(const char *arch, const char *cie, const char *instructions);
