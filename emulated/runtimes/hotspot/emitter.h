/* What the files that write HotSpot's code and tables share, and what an architecture supplies. */
#pragma once

#include "emulated/runtimes/hotspot/hotspot.h"
#include "emulated/runtimes/hotspot/jdks.h"
#include "emulated/runtimes/hotspot/layout.h"
#include "emulated/synth/runtime_builder.h"

enum {
    INT_SIZE = 4,
    /** CodeEntryAlignment. */
    CODE_ALIGNMENT = 32,
    /** How far below the sp a prologue bangs. The VM's default is 20 pages. */
    SHADOW_ZONE = 4096,
    /** The saved fp and the return address. */
    RECORD_SIZE = 2 * WORD_SIZE,
    /** The stack arguments of the call stub, under the JavaCallWrapper. */
    STUB_ARGUMENTS_SIZE = 2 * WORD_SIZE,
    /** Room for the handles and the result of a native method, or for what a stub spills. */
    STUB_LOCALS = 48,
};

/** What stands for the oop of a class's mirror. It points to nothing. */
#define HOTSPOT_MIRROR UINT64_C(0x41000000a0)

/** Where the heap begins, if references are compressed. They then count in words. */
#define HOTSPOT_HEAP_BASE UINT64_C(0x3ffffff000)
#define HOTSPOT_HEAP_SHIFT 3

/** What the code cache tells libjvm's tables. */
struct hotspot_state {
    /** For each key, the highest value that any function has. */
    uint32_t options[HOTSPOT_KEY_COUNT];
    const struct hotspot_jdk *jdk;
    /** The length in segments of each block of the heap, in order. */
    uint32_t *block_lengths;
    size_t block_count;
    /** C strings that the code cache points to. */
    const char **strings;
    size_t string_count;
    uint64_t heap_low;
    /** Where the blobs of the program's functions begin. */
    uint64_t heap_middle;
    uint64_t heap_high;
    uint64_t first_codelet;
    uint64_t codelets_end;
    uint32_t codelet_count;
    uint32_t last_compile_id;
};

/** Labels of the code that all functions share. */
struct hotspot_labels {
    struct label c2i;
    struct label safepoint;
    struct label loop_safepoint;
    /** It takes over from a stub or a wrapper that finds an exception pending. */
    struct label exception;
    /** Likewise from C1's stubs, whose frame still stands. */
    struct label c1_exception;
    /** These two take over from a method of C2's, and of C1's, that throws. */
    struct label rethrow;
    struct label unwind;
    /** And these are where their exception handlers go. */
    struct label exception_blob;
    struct label c1_catch;
    struct label deoptimiser;
    /** Leaves that stand for the VM's C code. Each takes and gives an address, as C does. */
    struct label find_handler;
    struct label find_original_pc;
    struct label sine;
};

struct hotspot_emitter {
    struct runtime_builder *builder;
    struct code *code;
    struct hotspot_state *state;
    const struct hotspot_port *port;
    struct hotspot_labels labels;

    /** The blob that is open. Each of its routines starts with a copy. */
    struct hotspot_routine blob;
    /** The routine that is open, and the function that it is, or serves. */
    struct hotspot_routine *routine;
    const struct function *function;
    size_t position;

    /* What holds at the next instruction. hotspot_mark() notes it. */

    /** How many of the function's scopes are running, and where the innermost is. */
    size_t depth;
    int32_t bci;
    /** How many of them have their locals in place, and for each scope, where those are. */
    size_t stored_depth;
    struct value_location *homes[INLINED_LIMIT + 1];
    /** NOWHERE while it is in a register. */
    struct value_location return_address;
    /** They end in an entry with no name. May be NULL. */
    const struct noted_slot *slots;
    /** No table says what the scenario's own code does to the frame. */
    bool is_undescribed;
    /** These are as in a code_position. */
    bool has_anchor;
    bool has_unnoted_slots;
    bool lacks_scopes;
    bool knows_only_method;
    uint32_t link;
    uint64_t resume;
};

struct hotspot_bytes {
    const void *start;
    size_t size;
};

/** One architecture's interpreter frames. */
struct hotspot_interpreter {
    /** The fixed ones. */
    const struct noted_slot *slots;
    /** Local 0. */
    struct value_location first_local;
    /** A frame keeps a copy of the bytecode pointer across calls. */
    bool saves_bcp;
    /** Where a frame's monitors begin, from its fp. */
    int32_t monitors_begin;

    /** It calls hotspot_store_locals() and hotspot_frame_is_whole(). */
    void (*method_entry)(struct hotspot_emitter *emitter);
    /** Makes room for the function's monitors and operands. */
    void (*fill_expression_stack)(struct hotspot_emitter *emitter);
    void (*advance_bcp)(struct code *code, uint32_t distance);
    void (*invoke)(struct hotspot_emitter *emitter, uint64_t method, uint64_t return_entry);
    void (*return_entry)(struct hotspot_emitter *emitter);
    void (*remove_activation)(struct hotspot_emitter *emitter);

    /* NULL where the shapes and keys that need them do not exist. */

    /** It takes the frame down, and goes to the caller's handler. */
    void (*throw_out)(struct hotspot_emitter *emitter);
    /** Makes the open function's call number `call`, with the anchor set. */
    void (*call_vm)(struct hotspot_emitter *emitter, size_t call);
    /** Jumps by the entry for the current bytecode in the table at `table`. */
    void (*dispatch_by_table)(struct hotspot_emitter *emitter, uint64_t table);
    /** Takes the frame down, and goes to the Method's entry for compiled callers. */
    void (*migrate)(struct hotspot_emitter *emitter, uint64_t method);
    /** Before a native method's entry calls C. */
    void (*prepare_native_call)(const struct hotspot_emitter *emitter);
    /** The whole of a method that has no frame. It calls `labels.sine`. */
    void (*math_entry)(struct hotspot_emitter *emitter);
};

/** One architecture's code that passes a call from one convention to another. */
struct hotspot_adapters {
    /** Those that walkers read. */
    const struct noted_slot *call_stub_slots;
    /** How many words of the call stub's frame `--format slots` describes. */
    uint32_t described_call_stub_words;

    /** The wrapper is `wrapper` bytes above the sp, and has the thread and the Method. */
    void (*call_call_stub)(struct hotspot_emitter *emitter, uint32_t wrapper);
    /** Sets "call stub return". */
    void (*call_stub)(struct hotspot_emitter *emitter);
    void (*i2c_adapter)(struct hotspot_emitter *emitter);
    void (*c2i_adapter)(struct hotspot_emitter *emitter);
    /** These two are NULL where there are no ricochet frames. The second sets "bounce". */
    void (*ricochet)(struct hotspot_emitter *emitter);
    void (*bounce)(struct hotspot_emitter *emitter);
};

/**
 * One architecture's code for what is out of the ordinary: exceptions, a safepoint in a loop,
 * deoptimisation and intrinsics. Where it calls a leaf, it returns the address that that returns
 * to.
 */
struct hotspot_slow_paths {
    /** By enum hotspot_intrinsic. */
    const struct hotspot_bytes *intrinsics;
    /** It has the return address when control reaches a handler. */
    uint32_t exception_pc;

    /* A leaf gives its argument, unless one of its cases gives something else. */
    void (*begin_leaf)(struct code *code);
    void (*add_case)(struct code *code, uint64_t argument, uint64_t result);
    /** With no safepoint. */
    void (*call_blob)(struct hotspot_emitter *emitter, struct label target);

    /** Takes down an nmethod's frame, and one that enter() has made. */
    void (*pop_frame)(struct hotspot_emitter *emitter);
    void (*take_down)(struct hotspot_emitter *emitter);
    /** In a frame that enter() has made, gives its return address to `leaf`. */
    uint64_t (*look_up)(struct hotspot_emitter *emitter, struct label leaf);
    /** With the frame taken down, goes where that leaf said. */
    void (*jump_to_result)(struct hotspot_emitter *emitter);
    /** Or, with the frame still there, makes that its return address. */
    void (*return_to_result)(struct hotspot_emitter *emitter);
    /** With no frame, finds the handler for the return address and goes there. */
    void (*forward)(struct hotspot_emitter *emitter);

    /** The whole of the ExceptionBlob's code. */
    uint64_t (*exception_blob)(struct hotspot_emitter *emitter);
    /** Puts the exception's pc where a leaf's result is. */
    void (*take_exception_pc)(struct code *code);

    /** Like poll(), but the SafepointBlob runs in its place. */
    uint64_t (*stop_at_poll)(struct hotspot_emitter *emitter);
    /** The whole of that blob's code. */
    uint64_t (*loop_safepoint)(struct hotspot_emitter *emitter);
    /** A deopt handler that makes itself the return address, and goes to the deoptimiser. */
    void (*unpack)(struct hotspot_emitter *emitter);
};

/** One architecture's instruction sequences. */
struct hotspot_port {
    const struct arch *arch;
    const struct hotspot_interpreter *interpreter;
    const struct hotspot_adapters *adapters;
    /** NULL if it has none. Then the keys that ask for them have no effect. */
    const struct hotspot_slow_paths *slow_paths;
    enum hotspot_jdk_id newest_jdk;
    uint32_t thread_register;
    uint32_t method_register;
    /** Free between sequences, for a value and for an address. */
    uint32_t value_register;
    uint32_t address_register;
    /** The registers that keep a compiled frame's locals across calls, and their encodings. */
    const uint32_t *local_registers;
    const uint32_t *local_encodings;
    size_t local_register_count;
    /** The lowest bytes of a compiled frame, and the highest, are not its own to use. */
    uint32_t reserved_below;
    uint32_t reserved_above;
    /** Its frames are register windows, and its anchors have no fp. */
    bool has_windows;

    /** Its length does not depend on the value, so that the passes settle. */
    void (*set)(struct code *code, uint32_t to, uint64_t value);
    /** `size` is 4 or 8. The stack bias is the caller's business. */
    void (*load)(struct code *code, size_t size, uint32_t to, uint32_t base, int64_t offset);
    void (*store)(struct code *code, size_t size, uint32_t base, int64_t offset, uint32_t from);
    void (*jump)(struct code *code, struct label target);
    void (*trap)(struct code *code);
    /**
     * The register that is the heap's base in the VM, and zero at other calls, counts a method's
     * calls to itself. Below `limit` this steps it; otherwise it goes to `innermost`.
     */
    void (*count_recursion)(struct code *code, uint32_t limit, struct label innermost);
    void (*end_recursion)(struct code *code);

    /* Compiled code, whose frame size is in the emitter's routine. */
    void (*prologue)(struct hotspot_emitter *emitter, bool bangs, bool keeps_fp);
    /** Returns the address of the instruction that reads the polling page. */
    uint64_t (*poll)(struct hotspot_emitter *emitter);
    /** With the poll at its return, and that poll's slow path. */
    void (*epilogue)(struct hotspot_emitter *emitter);
    /** Returns the address at which the call resumes. */
    uint64_t (*call)(struct hotspot_emitter *emitter, struct label target, bool is_to_handle);
    /** Replaces the return address by `handler`, and keeps it at `offset` in the caller's frame. */
    void (*divert_return)(struct hotspot_emitter *emitter, uint32_t offset, uint64_t handler);
    void (*deopt_handler)(struct hotspot_emitter *emitter, uint32_t offset);

    /* Native wrappers and stubs. */
    void (*enter)(struct hotspot_emitter *emitter, bool bangs);
    /** `resume` is where the call that follows returns to. */
    void (*set_anchor)(struct hotspot_emitter *emitter, uint64_t resume);
    /** Puts back what C code may have changed. */
    void (*resume_java)(struct code *code);
    void (*leave)(struct hotspot_emitter *emitter);
};

extern const struct hotspot_port hotspot_x86_64;
extern const struct hotspot_port hotspot_aarch64;
extern const struct hotspot_port hotspot_sparcv9;

/** NULL if there is none. */
const struct hotspot_port *hotspot_port_for(const struct arch *arch);

static inline uint32_t hotspot_stub_frame_size(const struct hotspot_port *port)
{
    return port->reserved_below + STUB_LOCALS + port->reserved_above;
}

/** Its calls, with the one to itself, which comes first. */
static inline size_t hotspot_call_count(const struct function *function)
{
    return function->call_count + (function->recurse > 0);
}

/** The value of a key of the open function that needs the port's `slow_paths`. */
static inline uint32_t hotspot_slow_option(const struct hotspot_emitter *emitter,
                                           enum hotspot_key key)
{
    return emitter->port->slow_paths ? emitter->function->options[key] : 0;
}

/* emitter.c */

/** The position of the function that call number `call` of the open function goes to. */
size_t hotspot_callee(const struct hotspot_emitter *emitter, size_t call);
/** The address of the Method for a scope of function `position`. */
uint64_t hotspot_method(const struct runtime_builder *builder, size_t position, size_t scope);
/** The address that a C string will have in libjvm. */
uint64_t hotspot_string(struct hotspot_emitter *emitter, const char *text);

/** Says whether an nmethod keeps the local as a compressed reference. */
bool hotspot_is_narrow(const struct function *function, const struct local *local);
uint64_t hotspot_stored_value(const struct function *function, const struct local *local);

/** Compiled code reaches these only by way of the c2i adapter. */
bool hotspot_takes_adapter(const struct function *callee);
/** Ends the open routine, as compiled code, with a jump to function `callee`. */
void hotspot_jump_to_method(const struct hotspot_emitter *emitter, size_t callee);

/** Begins function `position`, or a routine that serves the last function or all of them. */
void hotspot_begin_function(struct hotspot_emitter *emitter, size_t position);
void hotspot_begin_routine(struct hotspot_emitter *emitter, const char *name, enum frame_kind kind,
                           enum hotspot_role role);

void hotspot_mark(const struct hotspot_emitter *emitter);
/** The next transfer of control is not what its opcode suggests. */
void hotspot_mark_transfer(const struct hotspot_emitter *emitter, enum noted_transfer transfer);
/** The return address is now `offset` bytes above the sp, or above a register's value. */
void hotspot_mark_return_address(struct hotspot_emitter *emitter, uint32_t base, int64_t offset);
/** It is now in a register. */
void hotspot_mark_return_in_register(struct hotspot_emitter *emitter);

/** From here on the frame is whole, and from here on it no longer is. */
void hotspot_frame_is_whole(struct hotspot_emitter *emitter);
void hotspot_frame_is_unmade(struct hotspot_emitter *emitter);

/* blobs.c */

/** Adds zeroes, and returns their address. Then hotspot_set() fills in fields. */
uint64_t hotspot_reserve(struct code *code, size_t size);
void hotspot_set(struct code *code, uint64_t address, size_t size, uint64_t value);
/** Pads with zeroes until the address is a multiple of `alignment`. */
uint64_t hotspot_align(struct code *code, uint64_t alignment);

/** Sets a field of the open blob, if its JDK has it. */
void hotspot_set_field(const struct hotspot_emitter *emitter, enum hotspot_field_id id,
                       uint64_t value);
/** The same for a field that is either an address, or an offset from `base`, with -1 for 0. */
void hotspot_set_place(const struct hotspot_emitter *emitter, enum hotspot_field_id id,
                       uint64_t address, uint64_t base);

void hotspot_begin_blob(struct hotspot_emitter *emitter, const char *name, enum hotspot_role role);
/** `frame_complete` is an address, or 0 for never. What follows the code is the blob's data. */
void hotspot_end_code(struct hotspot_emitter *emitter, uint64_t frame_complete);
void hotspot_end_blob(struct hotspot_emitter *emitter);

/** The blobs that the program's keys need besides the usual ones. */
void hotspot_emit_slow_paths(struct hotspot_emitter *emitter);

/** A codelet that only traps, as HotSpot's for a bytecode that does not exist. */
void hotspot_emit_error_exits(struct hotspot_emitter *emitter);

/* One for each kind of function. */

void hotspot_emit_interpreted(struct hotspot_emitter *emitter, size_t position);
void hotspot_emit_native_entry(struct hotspot_emitter *emitter, size_t position);
void hotspot_emit_math(struct hotspot_emitter *emitter, size_t position);
void hotspot_emit_compiled(struct hotspot_emitter *emitter, size_t position);
/** A native wrapper or a RuntimeStub. */
void hotspot_emit_way_out(struct hotspot_emitter *emitter, size_t position);
void hotspot_emit_way_in(struct hotspot_emitter *emitter, size_t position);
void hotspot_emit_linker(struct hotspot_emitter *emitter, size_t position);
void hotspot_emit_blob(struct hotspot_emitter *emitter, size_t position);

/** Makes the open function's call number `call`, to C. Returns the address at which it resumes. */
uint64_t hotspot_call_c(struct hotspot_emitter *emitter, size_t call);
/** What that does once the anchor is set, and after the call, when it clears the anchor. */
void hotspot_leave_java(struct hotspot_emitter *emitter);
void hotspot_return_from_c(struct hotspot_emitter *emitter);
/** Sets a field of the thread, by way of the value register. */
void hotspot_set_in_thread(const struct hotspot_emitter *emitter, size_t size, int64_t field,
                           uint64_t value);

/** Adds the open function's intrinsic, and its `asm` or `bytes`, if it has any. */
void hotspot_emit_given_code(struct hotspot_emitter *emitter);

/** Gives the open interpreted function's locals their values. Local 0 is at `base` + `offset`. */
void hotspot_store_locals(const struct hotspot_emitter *emitter, uint32_t base, int64_t offset);

/* The runtime's two hooks, and the parts of the second. */

void hotspot_emit_code(struct runtime_builder *builder, uint32_t module);
void hotspot_emit_data(struct runtime_builder *builder, uint32_t module);
void hotspot_emit_methods(struct runtime_builder *builder);
void hotspot_emit_vm_structs(struct runtime_builder *builder, const struct hotspot_port *port);
