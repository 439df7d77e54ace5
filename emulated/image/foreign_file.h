/* Names for the files that truestack does not run, so that a refusal can say what it was given. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Words to follow "it is", such as "a minidump". It needs 64 bytes at most. NULL if it is none. */
const char *foreign_file_kind(const void *start, size_t size);

/** The same for a file that is not ELF, with words for any kind. */
const char *kind_in_place_of_elf(const void *start, size_t size);

struct machine_text {
    char text[96];
};

/** "64-bit little-endian PowerPC, machine 21". `identity` is the header's e_ident. */
struct machine_text elf_machine_text(const uint8_t *identity, uint16_t machine);
/** "ARM64, machine 0xaa64". */
struct machine_text pe_machine_text(uint16_t machine);

/** The system that an ELF file's EI_OSABI names, if that is a known one and not Linux; or NULL. */
const char *foreign_system_name(uint8_t abi);
