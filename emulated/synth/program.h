/* A plain description of functions, frames and calls, for any architecture. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/scopes.h"
#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_SIZE_LIMIT = 1 << 20,
    RECURSE_LIMIT = 100000,
    FUNCTION_LIMIT = 100000,
    /** Each one costs a run of the assembler. */
    ASM_FUNCTION_LIMIT = 256,
    EPILOGUE_LIMIT = 8,
    PUSHED_ARGUMENT_LIMIT = 32,
    UNUSED_CODE_LIMIT = 512 << 10,
    /** A function calls at most this many of its neighbours. */
    CALLED_NEIGHBOUR_LIMIT = 32,
    /** A function that recurses this often has DEEP_STACK_TAG. */
    DEEP_RECURSION = 1000,
    MODULE_LIMIT = 32,
    CODE_SEGMENT_LIMIT = 8,
    NAMED_STACK_LIMIT = 16,
    NAMED_STACK_SIZE_LIMIT = 64 << 20,
    /** Lengths of vectors, in bits. */
    VECTOR_LENGTH_STEP = 128,
    VECTOR_LENGTH_DEFAULT = 256,
    VECTOR_LENGTH_LIMIT = 2048,
};

#define MAIN_MODULE_NAME "program"
/* The functions that the builder adds. */
#define START_NAME "_start"
#define TRAMPOLINE_NAME "sigreturn"
#define PLT_NAME "_PROCEDURE_LINKAGE_TABLE_"
#define RESOLVER_NAME "_dl_runtime_resolve"
/* Tags that no key gives by itself. */
#define PLT_TAG "plt"
#define REGISTERED_DWARF_TAG "registered_dwarf"
#define DEEP_STACK_TAG "deep_stack"
/** Modules begin below this, clear of the stacks. */
#define MODULE_ADDRESS_LIMIT UINT64_C(0x7000000000)

/** A name as the user wrote it. `text` is NULL if none was given. */
struct name {
    const char *text;
    struct place place;
};

enum frame_shape {
    SHAPE_FP,
    SHAPE_SP,
    SHAPE_LEAF,
    SHAPE_ALLOCA,
    SHAPE_REALIGN,
    /** Its size depends on the length of the vector registers. */
    SHAPE_SCALABLE,
    /** Found from the stack pointer and a table, in a PE module. */
    SHAPE_WIN64,
    SHAPE_COUNT,
};

enum unwind_info {
    UNWIND_INFO_FULL,
    /** The body's rule covers the prologue and the epilogue too. */
    UNWIND_INFO_BODY,
    UNWIND_INFO_NONE,
    /** The function's `rules`. */
    UNWIND_INFO_BYTES,
};

enum signing {
    SIGN_NONE,
    SIGN_KEY_A,
    SIGN_KEY_B,
};

/** Where AArch64 keeps x29 and x30 in a frame. On ARM it chooses the same compilers' layouts. */
enum record_position {
    /** At the lowest address, as gcc does. */
    RECORD_BOTTOM,
    /** Above the locals, as clang does. */
    RECORD_TOP,
};

/** How a Windows frame saves general registers. */
enum save_method {
    SAVE_BY_PUSH,
    /** Into its allocation. */
    SAVE_BY_MOVE,
    /** The same, but after the prolog, in chained entries. */
    SAVE_BY_CHAIN,
};

enum machine_frame {
    MACHINE_FRAME_NONE,
    MACHINE_FRAME_PLAIN,
    /** With an error code. */
    MACHINE_FRAME_CODE,
};

/** Choices that only a function in a PE module has. Any of them makes its module one. */
struct win64_frame {
    struct name frame_register;
    uint32_t frame_offset;
    enum save_method save_by;
    enum machine_frame machine_frame;
    bool is_version_2;
    /** Nothing follows a call that never returns. */
    bool lacks_padding;
    /** A set of enum win64_word. */
    uint64_t dialect;
};

enum outlining {
    OUTLINED_NOTHING,
    OUTLINED_BODY,
    /** RISC-V's -msave-restore. */
    OUTLINED_SAVES,
};

/** How the caller's stack pointer is found, in the body. */
enum sp_rule {
    SP_IS_CFA,
    SP_SAVED,
    SP_VALUE,
};

/** What compilers and linkers make of a function in an ELF module, whatever its frame. */
struct code_shape {
    uint32_t extra_epilogues;
    bool is_shrink_wrapped;
    bool has_cold_part;
    bool has_landing_pad;
    bool is_behind_plt;
    /** Words that it pushes for each call. */
    uint32_t arguments;
    enum outlining outlined;
    enum sp_rule sp_rule;
    /** In bytes. */
    uint32_t unused_code;
    uint32_t neighbours;
};

/** Assembly text or bytes, for one architecture or for any. */
struct variant {
    /** NULL for any. */
    const struct arch *arch;
    /** A NUL follows it. */
    const char *text;
    size_t size;
    struct place place;
    /** Its lines follow the line of `place` in the user's file, each after `indent` spaces. */
    bool keeps_lines;
    unsigned indent;
};

/** One for any architecture, or one for each of some. Empty if not given. */
struct variants {
    const struct variant *items;
    size_t count;
};

/** A load or an unload, among a function's calls. */
struct module_step {
    size_t calls_before;
    bool is_load;
    struct name module;
};

struct function {
    struct name name;
    enum frame_shape shape;
    /** Which of the module's executable segments it is in, counting from 0. */
    uint32_t segment;
    /** None means the first. */
    struct name module;

    enum signing sign;
    enum record_position record;
    enum unwind_info unwind_info;
    /** Bytes of locals. */
    uint32_t size;
    /** It calls itself this many times before it makes its other calls. */
    uint32_t recurse;
    /** How many callee-saved registers it uses. */
    uint32_t save_count;
    /** Their names, or NULL to leave the choice to the architecture. */
    const struct name *save_names;
    const struct name *calls;
    size_t call_count;
    /** At most one of these is given. */
    struct name tail_call;
    struct name noreturn_call;
    /** In the order in which they happen. */
    const struct module_step *module_steps;
    size_t module_step_count;
    /** The named stack that it makes its calls on. */
    struct name stack;
    struct win64_frame win64;
    struct code_shape code_shape;
    /** It is in the architecture's second instruction set. */
    bool is_thumb;
    /** The scenario says so, since hand-written tables have no dialect to tell by. */
    bool has_rare_tables;

    /** Either of these takes the place of `shape` and all from `sign` on but `unwind_info`. */
    struct variants assembly;
    struct variants machine_code;

    /** The instructions of its FDE, for UNWIND_INFO_BYTES. */
    struct variants rules;
    /** A set of enum dialect_word, which is added to its module's. */
    uint64_t dialect;
    /** A set of table_word(). The formats that it names take the place of its module's. */
    uint64_t tables;

    /** A runtime's shape, which takes the place of `shape`; or NULL. */
    const struct runtime_shape *managed;
    /** Its own method, then each that is inlined into the one before. May be empty. */
    const struct scope *scopes;
    size_t scope_count;
    /** The name that the runtime has for its code, or NULL. */
    const char *blob;
    /** The values of its runtime's keys. */
    uint32_t options[RUNTIME_KEY_LIMIT];
};

/** What its keys ask for. Assembly text may go on to choose otherwise. */
static inline uint64_t mode_of(const struct arch *arch, const struct function *function)
{
    return function->is_thumb ? arch->mode_mask : 0;
}

uint32_t frame_pointer_of(const struct arch *arch, uint64_t mode);

/** It has `asm` or `bytes`. */
static inline bool has_given_code(const struct function *function)
{
    return function->assembly.count || function->machine_code.count;
}

/** Those are all of a native function. A runtime's shape says what becomes of them in its own. */
static inline bool is_hand_written(const struct function *function)
{
    return has_given_code(function) && !function->managed;
}

/** Some of its code lies after the other functions. */
static inline bool has_distant_parts(const struct function *function)
{
    return function->code_shape.has_cold_part || function->code_shape.outlined;
}

enum module_format {
    /** PE if one of its functions needs that. */
    MODULE_AS_NEEDED,
    MODULE_ELF,
    MODULE_PE,
};

struct module_description {
    struct name name;
    /** Its address in its own file, and what loading adds. 0 leaves either to the builder. */
    uint64_t base;
    uint64_t bias;
    /** An earlier module whose base and bias it takes. */
    struct name at;
    bool starts_unloaded;
    bool is_anonymous;
    /** It is anonymous, but has a Windows function table, or DWARF, while it is loaded. */
    bool is_registered;
    enum module_format format;
    /** A set of enum dialect_word. */
    uint64_t dialect;
    /** A set of table_word(); or 0 for DWARF and whatever else is usual, named or wanted. */
    uint64_t tables;
};

static inline bool module_has_tables(const struct module_description *module)
{
    return !module->is_anonymous || module->is_registered;
}

static inline bool module_registers_dwarf(const struct module_description *module)
{
    return module->is_registered && module->format == MODULE_ELF;
}

struct stack_description {
    struct name name;
    /** 0 leaves it to the builder. */
    uint32_t size;
    /** It lies above the first stack. */
    bool is_above;
};

/** The code that signal handlers return to. */
struct trampoline {
    const uint8_t *code;
    size_t code_size;
    /** Handlers return to what follows these bytes of `code`, which has `linux_name` too. */
    size_t nop_size;
    const char *linux_name;
    /** Bytes before it that belong to no function. */
    size_t gap;
    /** The instructions of its FDE, whose CIE marks a signal frame and sets no rule. Or NULL. */
    const uint8_t *rules;
    size_t rules_size;
    uint32_t return_column;
    /** Where another format than DWARF is usual, that describes it even if it has no `rules`. */
    bool has_usual_table;
};

/** `_start` calls the first function. Functions lie in this order, with no padding. */
struct program {
    const struct function *functions;
    size_t function_count;
    /** Functions that signals enter, with any values in the scratch registers. */
    const struct name *handlers;
    size_t handler_count;
    /** If set, the first module ends with this code, as a function called TRAMPOLINE_NAME. */
    const struct trampoline *trampoline;
    /** Bytes of the first stack, exactly; or 0 for as many as the program needs. */
    uint64_t stack_size;
    /** Empty, or all of them. The first is MAIN_MODULE_NAME, and holds `_start`. */
    const struct module_description *modules;
    size_t module_count;
    const struct stack_description *stacks;
    size_t stack_count;
    /** In bits; or 0 for the default. */
    uint32_t vector_length;
    /** The user chose its architectures, so code that does not suit one of them is a mistake. */
    bool names_its_arches;
    /** A set of table_word(): the formats and versions that suit the unwinder under test. */
    uint64_t wanted_tables;
};
