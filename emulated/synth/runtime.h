/*
 * What the harness must know about one managed runtime.
 *
 * To add one:
 *  1. Make a folder in emulated/runtimes and fill a `struct runtime`, at first with three shapes: a
 *     method, the way in from native code, and the way out.
 *  2. Fill a `struct runtime_port` for an architecture, in a file named after it. runtime_builder.h
 * has the tools. `truestack show` now prints the true logical frames, and has checked their locals.
 *  3. Add the runtime to the list in runtimes.c. The scenario reader and writer, tags, the fuzzer
 *     and the reducer now know its shapes and keys.
 *  4. Write its reference walker, as a plug-in that names it in `runtimes`. It must be exact at
 *     every call, and elsewhere give up only at positions that say the tables lack something.
 */
#pragma once

#include "emulated/image/source_note.h"
#include "emulated/synth/program.h"

struct arena;
struct extra_stack;
struct image;
struct plan;
struct snapshot;
struct text;
struct true_frame;
struct truth;
struct runtime_builder;

/** The keys that a shape takes, besides `calls` and `method`. */
enum shape_key {
    TAKES_BCI = 1,
    TAKES_INLINED = 2,
    TAKES_LOCALS = 4,
    /** Locals with `register: true`. */
    TAKES_REGISTER_LOCALS = 8,
    TAKES_SIZE = 16,
    TAKES_SAVES = 32,
    TAKES_RECURSE = 64,
    /** `asm` or `bytes`, for builder_add_given_code(). */
    TAKES_CODE = 128,
    TAKES_BLOB = 256,
    /** In place of `calls`. */
    TAKES_TAIL_CALL = 512,
};

/** A kind of function. Unless it takes `tail_call`, it makes only ordinary calls and returns. */
struct runtime_shape {
    /** "RUNTIME.SHAPE". It is the value of `frame`, and a tag. */
    const char *name;
    const struct runtime *runtime;
    enum frame_kind kind;
    /** For KIND_COMPILED. */
    const char *compiler;
    /** A set of enum shape_key. */
    unsigned takes;
    /** Its callers, and its callees, follow the native convention rather than the runtime's. */
    bool is_called_natively;
    bool calls_natively;
    /** No frame of the runtime may be among its callers. */
    bool is_root;
    /** Some callers enter it past its first instruction. */
    bool has_second_entry;
    /** An index into the runtime's modules. */
    uint16_t module;
    /** Its share among the runtime's shapes in the fuzzer; 0 keeps it out. */
    uint16_t weight;
    /** If not 0, it needs to run on the first stack, and that to have at most this many bytes. */
    uint32_t stack_limit;
};

/** A key under a function's `with`. Its value is a number, and 0 if it is not given. */
struct runtime_key {
    const char *name;
    /** The names of the numbers from 0, ending in NULL. If this is NULL, a number up to `limit`. */
    const char *const *words;
    uint32_t limit;
    /** Bit i is set if shape i takes it. */
    uint32_t shapes;
    /** What it means, for the manual and the schema. */
    const char *help;
};

/** Machine code that the fuzzer may give a function of one shape. */
struct code_sample {
    const struct runtime_shape *shape;
    const char *bytes;
    size_t size;
};

/** How to build a runtime's modules for one architecture. Both hooks run for each, in order. */
struct runtime_port {
    const struct arch *arch;
    /** Writes the module's .text: every function whose shape is in it, and whatever else. */
    void (*emit_code)(struct runtime_builder *builder, uint32_t module);
    /** Writes the module's .data, which the guest may change. */
    void (*emit_data)(struct runtime_builder *builder, uint32_t module);
    /** Bit i is set if shape i does not exist here. */
    uint32_t absent_shapes;
    /** Ends in an entry of zeroes. May be NULL. */
    const struct code_sample *samples;
};

struct described_slot {
    uint64_t address;
    const char *label;
};

/** The words of one frame that have labels. No two have the same. */
struct described_frame {
    const struct described_slot *slots;
    size_t count;
    /** A walker must give these and no others. If false, only what it gives of these is judged. */
    bool is_complete;
};

/** A frame of the truth, or of an unwinder's answer. */
struct listed_frame {
    uint64_t pc;
    /** An address in the instruction that it is at, or is waiting in. */
    uint64_t code;
    /* These three are NULL if there is none. The true frame has the same number and pc. */
    const struct module *module;
    const char *function;
    const struct true_frame *truth;
    /** An unwind table has an entry for `pc`. */
    bool has_table_entry;
    /** The unwinder left it out on purpose. */
    bool is_hidden;

    /* Only of an answer: what it gave, or zeroes. */
    /** As the register has it. */
    uint64_t sp;
    /** That of its methods or, if it has none, that of the code at its pc. */
    enum frame_kind kind;
    const char *compiler;
    /** Innermost first. A local that is no reference, and has no stated type, is an int. */
    const struct logical_frame *methods;
    size_t method_count;
    struct described_frame described;
};

struct frame_list {
    const struct snapshot *snapshot;
    const struct listed_frame *frames;
    size_t count;
    /** Why the unwinder gave up, or NULL. */
    const char *reason;
};

/** A value of `show --format`. It takes the place of a built-in one with the same name. */
struct runtime_format {
    const char *name;
    /** Its text is all that is printed. If it fails, the text so far comes before the error. */
    bool (*print)(struct text *text, const struct snapshot *snapshot, const struct truth *truth,
                  struct error *error);
    /** In place of `print`, for a format that suits any guest, and unwinders' answers too. */
    void (*list)(struct text *text, const struct frame_list *list);
    /** Beside `print`, for an unwinder's answer. */
    void (*list_answer)(struct text *text, const struct frame_list *list);
};

/** Each list ends in an entry of zeroes. */
struct runtime {
    const char *name;
    /** The built-in unwinder that is the reference for its scenarios. */
    const char *reference;
    /** At most 32. */
    const struct runtime_shape *shapes;
    /** Put between a function and a callee that follows the other convention. Required. */
    const struct runtime_shape *way_in;
    const struct runtime_shape *way_out;
    /** Replaces `way_in` where none of its frames is on the stack yet. May be NULL. */
    const struct runtime_shape *first_way_in;
    /** They follow the program's own. Give a name and, if need be, is_anonymous, base and bias. */
    const struct module_description *modules;
    /** At most RUNTIME_KEY_LIMIT. Key i is stored in a function's `options[i]`. May be NULL. */
    const struct runtime_key *keys;
    const struct runtime_port *ports;
    /** May be NULL. */
    const struct runtime_format *formats;
    /** Bytes of zeroed state that the hooks share, as `builder->state`. */
    size_t state_size;
    /** Refuses what the facts above do not. The fuzzer asks it too. May be NULL. */
    bool (*check)(const struct function *function, struct error *error);
    /** The slots of true frame `index` that walkers may describe. May be NULL. */
    struct described_frame (*describe)(const struct snapshot *snapshot, const struct truth *truth,
                                       size_t index, struct arena *arena);
    /** Fills `stack` if the program needs one beside those in `image`, for data. May be NULL. */
    bool (*place_side_stack)(const struct plan *plan, struct image *image,
                             struct extra_stack *stack, struct error *error);
};

/** Ends in NULL. */
extern const struct runtime *const runtimes[];

/** In any letter case. NULL if there is none. */
const struct runtime_shape *runtime_shape_by_name(const char *name);
/** NULL if the runtime does not exist there. */
const struct runtime_port *runtime_port_for(const struct runtime *runtime, const struct arch *arch);
/** That of `runtime`, which may be NULL, or any runtime's that has `list`. NULL if there is none.
 */
const struct runtime_format *runtime_format_by_name(const struct runtime *runtime,
                                                    const char *name);
/** The runtime of the first function that has one, or NULL. */
const struct runtime *runtime_of_program(const struct program *program);

/** The shape's bit, in a key's `shapes` and a port's `absent_shapes`. */
static inline uint32_t runtime_shape_bit(const struct runtime_shape *shape)
{
    return 1U << (shape - shape->runtime->shapes);
}

/** The largest value of a key. */
uint32_t runtime_key_limit(const struct runtime_key *key);
