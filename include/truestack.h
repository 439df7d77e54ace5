/*
 * The interface between truestack and an unwinder under test.
 *
 * An unwinder is a shared library that exports truestack_describe(). At each stop truestack calls
 * its walk(), which reads the guest's registers and memory and reports frames, innermost first.
 *
 * A struct that begins with `size` may grow at its end. Whoever fills or copies one sets `size` to
 * its sizeof, and members past that size count as zero. All calls come from one thread.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef TRUESTACK_H
#define TRUESTACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /** Goes in truestack_unwinder.api_version. It changes only if old plug-ins cannot work. */
    TRUESTACK_API_VERSION = 1,
    /** Stands for a register that an architecture lacks. */
    TRUESTACK_NO_REGISTER = 0xffff,
    /** The bytecode index of a method that has none, or has not begun. */
    TRUESTACK_NO_BCI = -1,
};

/** A register and its value. Numbers are those of the architecture's DWARF ABI. */
struct truestack_register {
    uint64_t number;
    uint64_t low;
    /** Bits 64 to 127; zero in narrower registers. */
    uint64_t high;
};

/** The guest's architecture. It stays valid and the same from open() to close(). */
struct truestack_target {
    size_t size;
    /** "x86_64", "aarch64", "sparcv9", "riscv64" or "arm". Later versions may add more. */
    const char *arch;
    bool big_endian;
    uint32_t sp_register;
    uint32_t fp_register;
    /** Where a call leaves its return address; TRUESTACK_NO_REGISTER if it is pushed. */
    uint32_t link_register;
    /** Added to the sp or fp register to get an address: 2047 on SPARC v9, else 0. */
    uint64_t stack_bias;
    /** Added to a saved return address to get the resume address: 8 on SPARC, else 0. */
    uint64_t return_offset;
    /** The registers that are judged in callers' frames, the sp apart. With a PE module they
        include those of the Windows ABI, and all 128 bits of xmm6 to xmm15 count. */
    const uint32_t *callee_saved;
    size_t callee_saved_count;
    /** Added to the fp register to get the address of the frame record, which holds the caller's
        fp and then the return address: -16 on RISC-V, -4 in gcc's ARM code, else 0. SPARC has
       windows instead. */
    int64_t record_offset;
    /** Of a pointer and of a general register: 4 on ARM, else 8. */
    uint32_t word_size;
    /** The bit of a code pointer that says "Thumb" on ARM, else 0. A reported pc may have it. */
    uint64_t mode_mask;
};

/** A section or a symbol of a module. */
struct truestack_span {
    /** In the guest, with the load bias added. 0 for a section that is not loaded. */
    uint64_t address;
    uint64_t length;
    /** A section's contents, uncompressed. NULL for a symbol or a section with no contents. */
    const uint8_t *bytes;
};

/** A program or library in the guest. Valid until module_unloaded() or close() returns. */
struct truestack_module {
    size_t size;
    const char *name;
    /** A file with the module's contents, which child processes can open too. */
    const char *path;
    /** The guest addresses it spans; `end` is exclusive. */
    uint64_t start;
    uint64_t end;
    /** Added to an address in the file to get one in the guest. */
    uint64_t load_bias;
    const uint8_t *build_id;
    size_t build_id_size;
    /** The whole file. */
    const uint8_t *file;
    size_t file_size;
    /**
     * These return false if there is none of that name. Sections are found by their plain names
     * however they are compressed. So are the .eh_frame_hdr and .eh_frame that PT_GNU_EH_FRAME
     * leads to in a file with no section headers, and the .debug_frame at `debug_path`.
     */
    bool (*find_section)(const struct truestack_module *module, const char *name,
                         struct truestack_span *section);
    bool (*find_symbol)(const struct truestack_module *module, const char *name,
                        struct truestack_span *symbol);
    /** The separate debug file that holds its .debug_frame, or NULL. */
    const char *debug_path;
};

enum truestack_access {
    TRUESTACK_READABLE = 1,
    TRUESTACK_WRITABLE = 2,
    TRUESTACK_EXECUTABLE = 4,
};

/** A range of guest memory, as a line of /proc/self/maps gives it. */
struct truestack_mapping {
    uint64_t start;
    uint64_t end;
    /** A set of truestack_access. */
    uint64_t access;
    /** A module's name, a word in brackets such as "[stack]", or "". */
    const char *name;
};

/** Windows x64: a loaded module's RUNTIME_FUNCTION array, or one given to RtlAddFunctionTable(). */
struct truestack_function_table {
    /** The code that it is for. Its offsets count from `start`. */
    uint64_t start;
    uint64_t end;
    /** Where the entries are in the guest. */
    uint64_t address;
    uint64_t count;
};

enum truestack_frame_flag {
    /** Found by a heuristic. A wrong guess makes the verdict `gave_up` rather than `wrong`. */
    TRUESTACK_FRAME_GUESS = 1,
};

/** One frame of an answer. */
struct truestack_frame {
    size_t size;
    /** Exact in frame 0 and in a frame that a signal interrupted; else see pc_convention. */
    uint64_t pc;
    /** The stack pointer as it stood before the frame's call. 0 if unknown. */
    uint64_t sp;
    /** A set of truestack_frame_flag. */
    uint32_t flags;
    /** The registers it recovered, in any order. A callee-saved one left out counts as lost. */
    const struct truestack_register *registers;
    size_t register_count;
    /** Any number that stays the same while the frame lives, and that its neighbours lack. */
    uint64_t identity;
    /** A quicker way to give registers of 64 bits: an element for each of the target's
        `callee_saved`, of which element i counts if bit i of `callee_saved_known` is set. */
    const uint64_t *callee_saved;
    uint64_t callee_saved_known;
};

enum truestack_kind {
    /** Code of no managed runtime, such as C. */
    TRUESTACK_NATIVE = 1,
    TRUESTACK_INTERPRETED = 2,
    TRUESTACK_COMPILED = 4,
    /** A runtime's frame for a method that is written in native code. */
    TRUESTACK_NATIVE_METHOD = 8,
    /** A runtime's own glue: entry frames, adapters, traps. */
    TRUESTACK_STUB = 16,
    /** Marked by its runtime to be left out of stack traces. */
    TRUESTACK_INVISIBLE = 32,
};

/** A method that runs in a frame. A frame holds several where calls were inlined. */
struct truestack_logical_frame {
    size_t size;
    const char *method;
    /** The bytecode that is running or calling. In native code, the source line. */
    int32_t bci;
    /** A truestack_kind. */
    uint32_t kind;
    /** Such as "c2". NULL unless the kind is TRUESTACK_COMPILED. */
    const char *compiler;
    /** TRUESTACK_FRAME_GUESS marks all the methods of its physical frame as a guess. */
    uint32_t flags;
};

struct truestack_local {
    size_t size;
    /** Its number in its method. A long or a double takes two, and has the first. */
    uint32_t slot;
    /** 'I', 'J', 'F', 'D' or 'L', as in a JVM descriptor. 0 if unknown. */
    char type;
    bool is_reference;
    /** If false, `type`, `is_reference` and `value` are not judged. */
    bool is_live;
    /** NULL if unknown. */
    const char *name;
    /** Its bits. Of an int or a float, only the low 32 count. */
    uint64_t value;
};

/** A word of a frame, and what it is for. */
struct truestack_slot {
    size_t size;
    /** With no stack bias. */
    uint64_t address;
    /** In its runtime's words, such as "interpreter_frame_bcp" or "local 0". */
    const char *label;
};

enum truestack_ending {
    /** The unwinder cannot tell whether it reached the outermost frame. */
    TRUESTACK_UNSTATED = 0,
    TRUESTACK_COMPLETE = 1,
    TRUESTACK_GAVE_UP = 2,
};

/** One stop of the guest. It and all that it points to are valid only during walk(). */
struct truestack_walk {
    size_t size;
    const struct truestack_target *target;
    /** The instruction that is about to run. */
    uint64_t pc;
    /** The stack pointer register: on SPARC v9, biased. */
    uint64_t sp;
    /** The bounds of the stack in use. After an overflow, or under damage, sp may be outside. */
    uint64_t stack_start;
    uint64_t stack_end;
    const struct truestack_module *const *modules;
    size_t module_count;
    /** In order of address. */
    const struct truestack_mapping *mappings;
    size_t mapping_count;

    /** Copies guest bytes. Returns false if any of them cannot be read. */
    bool (*read)(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length);
    /** Reads `word_size` bytes in the guest's byte order. */
    bool (*read_word)(struct truestack_walk *walk, uint64_t address, uint64_t *word);
    /** Gives a register of frame 0. Returns false if it is unknown. */
    bool (*read_register)(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value);
    /**
     * Gives state that has no DWARF number: "thread_pointer", "npc" (SPARC), "signing_mask"
     * (AArch64: the bits of a code address that hold its signature) or "mode" (ARM: 1 if `pc` is in
     * Thumb code, else 0). False if there is none.
     */
    bool (*read_extra)(struct truestack_walk *walk, const char *name, uint64_t *value);
    /**
     * SPARC: if the register window whose sp register is `sp` has not been spilled, so that its
     * save area is stale, gives %l0-%l7 and %i0-%i7 and returns true.
     */
    bool (*read_window)(struct truestack_walk *walk, uint64_t sp, uint64_t registers[16]);

    /** Adds a frame to the answer, copying it. False means a limit is passed: return now. */
    bool (*report)(struct truestack_walk *walk, const struct truestack_frame *frame);
    /** Notes why the walk cannot go on, copying `reason`. Returns TRUESTACK_GAVE_UP. */
    enum truestack_ending (*give_up)(struct truestack_walk *walk, const char *reason);
    /** As report(): adds a method to the last frame, innermost first, or a local to that method. */
    bool (*report_logical)(struct truestack_walk *walk,
                           const struct truestack_logical_frame *frame);
    bool (*report_local)(struct truestack_walk *walk, const struct truestack_local *local);
    /** As give_up(), when a limit of its own leaves `count` physical frames unreported. */
    enum truestack_ending (*leave_out)(struct truestack_walk *walk, uint64_t count);
    /** Ends this process with a `crash`. `reason` follows "It", as in "exited with status 1". */
    void (*die)(struct truestack_walk *walk, const char *reason);
    const struct truestack_function_table *function_tables;
    size_t function_table_count;
    /** With TRUESTACK_MAPPED_MEMORY, a ucontext_t with the pc and the general registers. */
    void *ucontext;
    /** As die(), for a crash that the unwinder has survived: return this, and it stays open. */
    enum truestack_ending (*crash)(struct truestack_walk *walk, const char *reason);
    /** Frame 0's, as a frame has them. If NULL, some may be unknown: use read_register(). */
    const uint64_t *callee_saved;
    /** As report(): adds a slot to the last frame. */
    bool (*report_slot)(struct truestack_walk *walk, const struct truestack_slot *slot);
    /**
     * For an adapter that sends data ahead to an unwinder in another process. They give what read()
     * and read_register() would, or fail if that is not certain. They do not count as reads, so
     * make the real call for whatever the unwinder then uses.
     */
    bool (*peek)(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length);
    bool (*peek_register)(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value);
};

/** Unwind tables. A fault is blamed on tables only if the unwinder declares that it reads them. */
enum truestack_metadata {
    TRUESTACK_READS_EH_FRAME = 1,
    TRUESTACK_READS_DEBUG_FRAME = 2,
    /** Needed for a guest with a PE module. If it is the only one declared, a guest with an ELF
        module is `unsupported`. */
    TRUESTACK_READS_WINDOWS_TABLES = 4,
    /** DWARF's description of inlined calls. With it, logical frames in native code are judged. */
    TRUESTACK_READS_DEBUG_INFO = 8,
    /** It reads .debug_frame also where that is compressed with zstd, and where it is in the file
        at `debug_path`. Both are so if it uses find_section(). */
    TRUESTACK_READS_ZSTD = 16,
    TRUESTACK_READS_DEBUG_FILES = 32,
    /** The .eh_frame of generated code, which is no module. The guest lists it at
        __jit_debug_descriptor. Without this, stops that have such code are left out. */
    TRUESTACK_READS_REGISTERED_DWARF = 64,
    /** .sframe. Scenarios then have it, in the newest version that `without` does not name. */
    TRUESTACK_READS_SFRAME = 128,
    /** .ARM.exidx and .ARM.extab. */
    TRUESTACK_READS_EHABI = 256,
};

/** What frames hold besides a pc. What is not declared is not judged. */
enum truestack_reports {
    TRUESTACK_REPORTS_SP = 1,
    TRUESTACK_REPORTS_REGISTERS = 2,
    TRUESTACK_REPORTS_LOGICAL_FRAMES = 4,
    TRUESTACK_REPORTS_LOCALS = 8,
    TRUESTACK_REPORTS_IDENTITY = 16,
    /**
     * In place of all those and of pcs: it calls only report_logical(), for each method of a
     * runtime, innermost first. Native frames and stubs are hidden. A kind of 0 is not judged, a
     * guess is of one method, and leave_out() counts methods.
     */
    TRUESTACK_REPORTS_METHODS_ALONE = 32,
    /** With methods alone, their `bci` is judged too. In logical frames it always is. */
    TRUESTACK_REPORTS_BCI = 64,
    TRUESTACK_REPORTS_SLOTS = 128,
};

/** The pc of a frame that is waiting for a call to return. */
enum truestack_pc_convention {
    /** Where it will resume: on SPARC, the call's address + 8. */
    TRUESTACK_PC_RESUME = 0,
    /** The address of the call instruction. */
    TRUESTACK_PC_CALL_SITE = 1,
    TRUESTACK_PC_RESUME_MINUS_1 = 2,
};

enum truestack_habit {
    /** Reports sp with the stack bias added, not as the register holds it. */
    TRUESTACK_UNBIASED_SP = 1,
    /** Leaves the signal trampoline's frame out of its answers. */
    TRUESTACK_HIDES_TRAMPOLINES = 2,
    /** In the field it dereferences addresses unchecked, so a read that fails is a `crash`. */
    TRUESTACK_UNCHECKED_READS = 4,
    /**
     * It follows raw pointers, on the host's architecture only. From module_loaded() on, the guest
     * is mapped at its own addresses, and walk() runs on the guest's stack, below the red zone.
     */
    TRUESTACK_MAPPED_MEMORY = 8,
    /** It recovers every callee-saved register that its tables do, so `fuzz` expects `full`. */
    TRUESTACK_LOSES_NO_REGISTERS = 16,
};

/** An unwinder. Only `size`, `api_version`, `name` and `walk` are required. */
struct truestack_unwinder {
    size_t size;
    uint32_t api_version;
    const char *name;
    /** One line for `truestack list`. */
    const char *about;
    /** The version of the library under test. */
    const char *version;
    /** The architectures it walks, separated by spaces, or "all". NULL means all of 64 bits. */
    const char *arches;
    /** Tags of the shapes and features that it leaves out on purpose, separated by spaces. */
    const char *without;
    /** Option strings for `truestack list` to show, separated by spaces. */
    const char *variants;
    /** A set of truestack_metadata. */
    uint32_t reads;
    /** A set of truestack_reports. */
    uint32_t reports;
    /** A truestack_pc_convention. */
    uint32_t pc_convention;
    /** A set of truestack_habit. */
    uint32_t habits;

    /**
     * Starts a series of walks and sets `*state`, which the other members receive. Returns NULL,
     * or why it cannot start. Caches live until close(). Each series has a process of its own.
     */
    const char *(*open)(const struct truestack_target *target, const char *options, void **state);
    void (*close)(void *state);
    /** Called before the first walk that sees the module. */
    void (*module_loaded)(void *state, const struct truestack_module *module);
    /** Called before the first walk that no longer sees it. Not called before close(). */
    void (*module_unloaded)(void *state, const struct truestack_module *module);
    /** Reports the frames at one stop, frame 0 included, and says how the walk ended. */
    enum truestack_ending (*walk)(void *state, struct truestack_walk *walk);

    /** The managed runtimes whose tables it reads, separated by spaces, such as "hotspot". */
    const char *runtimes;
    /** A set of truestack_kind: the frames that it leaves out of its answers, frame 0 included. */
    uint32_t hides;
    /** If set, why it cannot be used at all, such as a program that is not installed. */
    const char *refusal;
};

/**
 * The one symbol that a plug-in exports. `options` is what follows the colon in
 * `-u ./mine.so:options`, or "". Returns NULL to refuse them. The result must stay valid.
 */
#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
const struct truestack_unwinder *
truestack_describe(const char *options);

#ifdef __cplusplus
}
#endif

#endif
