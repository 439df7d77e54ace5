/* What a scenario keeps of a core file: the value of `core`. docs/cores.md describes it. */
#pragma once

#include "emulated/core/core_file.h"
#include "emulated/image/source_note.h"
#include "emulated/synth/key.h"
#include "harness/scenario/value.h"

enum {
    CAPTURE_VERSION = 1,
    /** Walks of a core whose outermost frame is not known end here. */
    CAPTURE_FRAME_LIMIT = 2000,
    CAPTURE_MODULE_LIMIT = 900,
    CAPTURE_STAND_IN_LIMIT = 1 << 20,
};

static inline uint64_t first_stand_in(const struct arch *arch)
{
    return arch->word_size == sizeof(uint64_t) ? 0xdadadada00000000 : 0xdad00000;
}

struct capture_module {
    const char *name;
    /** Already joined to the scenario's folder. */
    struct name path;
    /** The same for the separate file that has its .debug_frame. The text may be NULL. */
    struct name debug_path;
    uint64_t load_bias;
    /** In hex, or NULL. */
    const char *build_id;
    /** If it is in memory already, `path` is not read. */
    const struct module *loaded;
    /** Where an import found it, or NULL. It is no part of the file. */
    const char *source_path;
};

struct capture_mapping {
    uint64_t start;
    uint64_t end;
    /** A set of enum access. */
    unsigned access;
};

struct capture_run {
    uint64_t start;
    uint64_t end;
    /** NULL for zeroes. */
    const uint8_t *bytes;
};

/** How a frame was found from the one before it. */
enum frame_evidence {
    FOUND_UNSAID,
    FOUND_BY_TABLES,
    FOUND_BY_FRAME_POINTER,
    /** Its callee had no frame, so the return address was where the call had left it. */
    FOUND_BY_LEAF,
    FOUND_BY_UNWINDER,
};

/** From FOUND_BY_TABLES on. */
extern const char *const frame_evidence_names[];

/** Masks have bit i, and arrays element i, for arch->callee_saved[i]. */
struct capture_frame {
    /** Where it will resume, unless it is frame 0 or a signal interrupted it. */
    uint64_t pc;
    /** 0 if it is not known. */
    uint64_t sp;
    enum frame_evidence found_by;
    bool is_interrupted;
    uint32_t known;
    uint64_t registers[CALLEE_SAVED_LIMIT];
    /** Its logical frames, innermost first and without locals. If there are none, any will do. */
    const struct logical_frame *methods;
    size_t method_count;
    enum frame_kind kind;
    const char *compiler;
    /** The unwinders that gave those. */
    const struct name *methods_by;
    size_t methods_by_count;
    /** For people to read. May be NULL. */
    const char *function;
    /** Who vouches for it: these unwinders, or a person. */
    const struct name *agreed_by;
    size_t agreed_count;
    const char *stated_by;
};

/** What lies beyond the last frame. */
enum capture_end {
    END_ROOT,
    END_UNKNOWN,
    END_DISPUTED,
};

extern const char *const capture_end_names[];

/** Mappings and runs are each in order of address, and apart. */
struct capture {
    struct place place;
    const struct arch *arch;
    /** Only for the command that imports it again. Already joined to the scenario's folder. */
    const char *core_path;
    /** From 1. */
    uint32_t thread_number;
    /** A general register that it lacks was dropped. Any other is unknown. */
    struct core_thread thread;
    /** The unwinders that ask for dropped registers, but were seen to do the same with zeroes. */
    const struct name *zeroed_for;
    size_t zeroed_for_count;
    const struct capture_frame *frames;
    size_t frame_count;
    enum capture_end end;
    const struct capture_module *modules;
    size_t module_count;
    const struct capture_mapping *mappings;
    size_t mapping_count;
    /** Readable bytes outside these and the modules' read-only segments were dropped. */
    const struct capture_run *runs;
    size_t run_count;
    /** This many words from first_stand_in() up stand in for data, in memory and in registers. */
    uint32_t stand_in_count;
    /** May be NULL. It is no part of the file. */
    struct capture_watcher *watcher;
};

extern const struct key capture_keys[];

bool read_capture(struct reader *reader, const struct node *value, const struct arch *arch,
                  struct capture *capture);

/** An address inside the instruction that a frame is at, or is waiting in. */
static inline uint64_t capture_code_address(const struct capture *capture, size_t index)
{
    return capture->frames[index].pc - (index > 0 && !capture->frames[index].is_interrupted);
}

/** Whether the unwinder that declares this name is among `zeroed_for`. */
bool capture_zeroes_for(const struct capture *capture, const char *unwinder);

/** NULL if there is none at `address`. */
const struct capture_mapping *capture_mapping_at(const struct capture *capture, uint64_t address);

/** "r-x", for a set of enum access. */
extern const char *const access_names[];
