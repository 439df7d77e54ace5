/* The modules and the address space of a stored core. */
#pragma once

#include "harness/scenario/capture.h"

/** Reads the modules, and checks that they are the recorded ones. Deinit `image` either way. */
bool stored_image_load(struct image *image, const struct capture *capture, struct error *error);

/** Is told of all that is read of a capture, also in workers. */
struct capture_watcher {
    /** Of bytes of `run` that no module's file has. It may alter the copy of them at `place`. */
    void (*saw_bytes)(struct capture_watcher *watcher, const struct capture_run *run,
                      uint64_t address, size_t size, uint8_t *place);
    void (*saw_register)(struct capture_watcher *watcher, uint32_t number);
};

struct stored_memory {
    /** First, so that its functions can get from it to the rest. */
    struct pager pager;
    const struct capture *capture;
    struct memory_map *map;
    /** Untouched pages for all readable mappings. Bytes are copied in as they are read. */
    uint8_t *room;
    size_t room_size;
};

/** `memory` must not move afterwards. Deinit it either way. */
bool stored_memory_init(struct stored_memory *memory, const struct capture *capture,
                        const struct image *image, struct error *error);
void stored_memory_deinit(struct stored_memory *memory);

/** Whether `address` lies in one of the module's pages. */
bool module_spans(const struct module *module, uint64_t address);

/** Copies bytes of the capture's runs. Returns false if it lacks some. */
bool capture_read(const struct capture *capture, uint64_t address, uint8_t *bytes, size_t size);
/** 0 if it lacks some of the word. */
uint64_t capture_word_at(const struct capture *capture, uint64_t address);

/** A core has the mode of frame 0 alone, so this goes by symbols. */
const struct arch_decoder *stored_decoder_at(const struct memory_map *map, const struct arch *arch,
                                             uint64_t pc);
