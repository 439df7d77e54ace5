/* A Linux core file, read in place and trusting nothing in it. */
#pragma once

#include "emulated/guest/guest.h"

struct core_thread {
    uint32_t id;
    uint64_t pc;
    uint64_t npc;
    /** See arch.mode_mask. */
    uint64_t mode;
    /** 0 for the architecture's usual one. It depends on the kernel's size of addresses. */
    uint64_t signing_mask;
    struct registers registers;
    bool has_register[REGISTER_LIMIT];
};

struct core_segment {
    uint64_t start;
    uint64_t end;
    /** A set of enum access. */
    unsigned access;
    /** The file holds only the first `size` bytes, which may be none. */
    const uint8_t *bytes;
    uint64_t size;
};

/** An entry of NT_FILE: part of a file that the process had mapped. */
struct mapped_file {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    const char *path;
};

struct core_file {
    struct arena arena;
    const struct arch *arch;
    /** At least one. In a dump by the kernel, the first is the one that took the signal. */
    VECTOR(struct core_thread) threads;
    /** In order of address, and apart. */
    VECTOR(struct core_segment) segments;
    /** qemu-user lists none. */
    VECTOR(struct mapped_file) files;
    /* From the auxiliary vector; 0 if it lacks them. */
    uint64_t entry;
    uint64_t headers_address;
    uint64_t header_count;
    uint64_t vdso_address;
    uint64_t random_address;
};

/**
 * Touches only the headers and the notes. `bytes` must outlive `core`, and errors have `name` as
 * their place. Deinit `core` either way.
 */
bool core_file_read(struct core_file *core, const char *name, const uint8_t *bytes, size_t size,
                    struct error *error);
void core_file_deinit(struct core_file *core);

const struct core_segment *core_segment_at(const struct core_file *core, uint64_t address);

/** The bytes at `address` and how many follow in that segment; NULL if the file lacks them. */
const uint8_t *core_bytes_at(const struct core_file *core, uint64_t address, size_t *available);

bool core_word_at(const struct core_file *core, uint64_t address, uint64_t *word);

/** True if the file holds an ELF header at `address`. */
bool core_has_elf_at(const struct core_file *core, uint64_t address);

/** In hex, the build id of the module whose header is at `address`; NULL if the file lacks it. */
const char *core_build_id_at(const struct core_file *core, struct arena *arena, uint64_t address);
