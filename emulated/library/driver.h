/* The process in which an unwinder runs: the driver, with the library and its real C library. */
#pragma once

#include "emulated/library/bulk.h"
#include "emulated/library/entry_point.h"
#include "emulated/library/library.h"
#include "emulated/linux/call.h"
#include "emulated/linux/checkpoint.h"

struct driver_source {
    /** Of the driver's program. */
    const char *program;
    /** A shared or relocatable object. */
    const char *library;
    /** As entry_point_find() takes it. */
    const char *function;
    /** Of the sandbox's program, or NULL to emulate every walk. */
    const char *sandbox;
};

struct driver {
    /** First, so that a kernel file's generator can get from it to the driver. */
    struct process process;
    struct image image;
    struct library library;
    struct entry_point entry;
    /** The walk is libgcc's, whatever calls it. */
    bool is_libgcc;
    /** The DWARF numbers of the registers in each frame, and the words that one takes. */
    uint32_t registers[DRIVER_REGISTER_LIMIT];
    size_t register_count;
    size_t frame_size;
    /** The host's view of the struct driver_exchange. */
    uint8_t *exchange;
    /** How to enter its handler, but for what the signal interrupts. */
    struct function_call call;
    /** Of the process when it was ready. */
    struct checkpoint checkpoint;

    /* Private. */
    struct bulk bulk;
    /** The guest's path to the library. */
    const char *preload;
};

static inline uint64_t driver_place(const struct driver *driver, enum driver_place place)
{
    return driver_address(driver->library.linkage.arch->word_size, place);
}

static inline bool is_in_driver(const struct driver *driver, uint64_t address)
{
    return driver_spans(driver->library.linkage.arch->word_size, address);
}

struct layout driver_layout_of(const struct arch *arch);

/** Runs the loader and the constructors. `driver` must be zero, and not move. Deinit it anyway. */
bool driver_init(struct driver *driver, const struct driver_source *source, struct error *error);
void driver_deinit(struct driver *driver);

/** The callee-saved registers that frames lack, as a mask of their indices. */
uint32_t driver_unasked_registers(const struct arch *arch);

void driver_store(struct driver *driver, size_t offset, uint64_t word);
#define DRIVER_SET(driver, member, word)                                                           \
    driver_store(driver, offsetof(struct driver_exchange, member), word)
