/* Everything a guest starts with: its modules, and the builder's notes on them. */
#pragma once

#include "emulated/image/generated_code.h"
#include "emulated/image/source_note.h"
#include "support/alloc.h"
#include "support/file_view.h"
#include "support/suggest.h"

/** Where things go in the guest. */
struct layout {
    /** The first byte of a synthesised module. */
    uint64_t module_base;
    /** The load bias of a position-independent program. */
    uint64_t pie_bias;
    uint64_t vdso_address;
    /** The same for a program's interpreter. */
    uint64_t interpreter_bias;
    uint64_t stack_end;
    uint64_t stack_size;
    /** Where the guest's own mappings begin. */
    uint64_t mmap_base;
};

const struct layout *default_layout_of(const struct arch *arch);

/** What the builder knows about a function that it made. */
struct function_note {
    const char *name;
    /** An index into the image's modules. */
    size_t module;
    uint64_t start;
    uint64_t end;
    /** From the end of the prologue to the start of the epilogue. Never empty. */
    uint64_t body_start;
    uint64_t body_end;
    /** Its shape and features, ending in NULL. */
    const char *const *tags;
    /** Its tables are meant to be right at every instruction: blaming them is our own fault. */
    bool tables_are_right;
    /** NULL for native code with nothing inlined. */
    const struct source_note *source;
};

/** A stack besides the first. It is mapped from the start, with filler, over a guard page. */
struct extra_stack {
    const char *name;
    uint64_t start;
    uint64_t end;
};

/** Data that is mapped from the start. */
struct region {
    const struct region *next;
    const char *name;
    uint64_t start;
    uint64_t size;
    /** A set of enum access. */
    unsigned access;
    const uint8_t *bytes;
    /** NULL, or a module that `starts_unloaded` and of which this is a part. */
    const struct module *module;
};

enum {
    IMPORT_SPACING = 4096,
    IMAGE_MODULE_LIMIT = 4096,
};

/** A library's imports that nothing defines. Each has its own addresses, which are not mapped. */
struct imports {
    uint64_t start;
    const char *const *names;
    size_t count;
};

/** System calls of our own, on every architecture. The argument is the index of a module. */
enum {
    SYSCALL_NUMBER_LOAD_MODULE = 4000,
    SYSCALL_NUMBER_UNLOAD_MODULE = 4001,
};

struct image {
    /** Owns all that the image points to. */
    struct arena arena;
    const struct arch *arch;
    struct layout layout;
    /**
     * The first is the program, whose entry point starts the run. They are only ever added, with
     * image_add_module(), and never move, so a module's address or index is its identity.
     */
    struct module *modules;
    size_t module_count;
    /** One of them, or NULL: only a real ELF program has it. */
    const struct module *vdso;
    /** The files of the modules that a guest has mapped. */
    VECTOR(struct file_view) files;
    /** In order of module, then of address. A real program has none. */
    const struct function_note *notes;
    size_t note_count;
    /** The managed runtime that has frames in it, or NULL. */
    const struct runtime *runtime;
    /** Its modules are those from this index on. */
    size_t first_runtime_module;
    /** The name of the real runtime that the guest has loaded so far, or NULL. */
    const char *live_runtime;
    struct generated_code generated;
    const struct extra_stack *stacks;
    size_t stack_count;
    /** The newest is first. */
    struct region *regions;
    struct imports imports;
    /** If not 0, the thread pointer starts with this value. */
    uint64_t thread_pointer;
    /** The length in bits of the vectors that scalable frames are laid out for, or 0. */
    uint32_t vector_length;
    /** Some note has a `source`. */
    bool has_source_notes;
    /** It was made from a scenario's functions, and so has no C library. */
    bool is_synthesised;
};

/** Loads an ELF or PE program, without its interpreter. Deinit `image` either way. */
bool image_load(struct image *image, const char *path, struct error *error);
/** The same, in another layout than its architecture's default. */
bool image_load_at(struct image *image, const char *path, const struct layout *layout,
                   struct error *error);
void image_deinit(struct image *image);

/** Keeps a copy of `module`, as the last. It may be called at any time, during a run too. */
bool image_add_module(struct image *image, const struct module *module, struct error *error);

/** Returns `stack`. */
struct extra_stack image_add_stack(struct image *image, struct extra_stack stack);

size_t image_count_modules(const struct image *image, const struct container *container);
/** Its architecture, with all the registers that any module's convention preserves. */
const struct arch *image_tracked_arch(const struct image *image);

/** The registers that some of its code need not preserve, as in struct convention. */
uint32_t image_unpreserved(const struct image *image);

static inline bool image_is_runtime_module(const struct image *image, const struct module *module)
{
    return image->runtime && module >= image->modules + image->first_runtime_module;
}

/** Whether running it may add modules, as a real program's loader does. */
static inline bool image_may_grow(const struct image *image)
{
    const struct module *last = &image->modules[image->module_count - 1];
    return last->needs || (!image->is_synthesised && image->modules->container == &elf_container);
}

/** `module` may be NULL. */
const struct function_note *image_note_at(const struct image *image, const struct module *module,
                                          uint64_t address);

/** An address for messages: "f+0x4", or with no symbol "libc.so.6+0x2724a" or plain hex. */
struct address_text {
    char text[200];
};
struct address_text image_describe(const struct image *image, uint64_t address);

/** The first symbol of that name in any module, or NULL. */
const struct symbol *image_symbol(const struct image *image, const char *name);
void image_suggest_symbol(const struct image *image, struct suggestion *suggestion);

/** Returns its bytes, which are zero. `start` is on a page, and `name` must outlive the image. */
uint8_t *image_add_region(struct image *image, const char *name, uint64_t start, uint64_t size,
                          unsigned access);

/** The name of the unbound import that has this address, or NULL. */
const char *image_import_at(const struct image *image, uint64_t address);
