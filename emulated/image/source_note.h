/* What the builder knows about a function at the level of its source: methods, locals and slots. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NO_BCI = -1
};

/** The values are those of truestack_kind. */
enum frame_kind {
    KIND_NATIVE = 1,
    KIND_INTERPRETED = 2,
    KIND_COMPILED = 4,
    KIND_NATIVE_METHOD = 8,
    KIND_STUB = 16,
    KIND_INVISIBLE = 32,
};

enum local_type {
    LOCAL_INT,
    LOCAL_LONG,
    LOCAL_FLOAT,
    LOCAL_DOUBLE,
    LOCAL_REFERENCE,
    LOCAL_TYPE_COUNT,
};

/** Ends in NULL. */
extern const char *const local_type_names[LOCAL_TYPE_COUNT + 1];

/** NULL for a number that is no kind. */
const char *frame_kind_name(uint32_t kind);

/** As in a JVM descriptor. */
static inline char local_type_letter(enum local_type type)
{
    return "IJFDL"[type];
}

/** It takes two slots. */
static inline bool local_type_is_wide(enum local_type type)
{
    return type == LOCAL_LONG || type == LOCAL_DOUBLE;
}

/** The bits of a word that a value of this type takes. */
static inline uint64_t local_type_mask(enum local_type type)
{
    return type == LOCAL_INT || type == LOCAL_FLOAT ? UINT32_MAX : UINT64_MAX;
}

enum base {
    /** The value is nowhere in the guest's state: it is dead, or a constant in the tables. */
    NOWHERE,
    IN_REGISTER,
    /* The rest are in memory. The stack bias is added to the two sps. */
    AT_SP,
    /** From the caller's sp as it stood before the call, which no prologue moves. */
    AT_CALLER_SP,
    /** While the frame waits in a call, only a callee-saved register leads anywhere. */
    AT_REGISTER,
    AT_ADDRESS,
};

/** Where a frame keeps a word. An int or a float is the word's low half. */
struct value_location {
    enum base base;
    /** A DWARF number, for IN_REGISTER and AT_REGISTER. */
    uint32_t reg;
    int64_t offset;
    /** What lies there is only a pointer, and the word is `then` bytes from where it points. */
    bool is_indirect;
    int64_t then;
    /** If not 0, the pointer has only these bits. The others are those of its own address. */
    uint64_t pointer_mask;
    /** An int or a float is the word's first four bytes, whatever the byte order. */
    bool is_first_half;
};

struct noted_local {
    uint32_t slot;
    enum local_type type;
    /** NULL if it has none here. */
    const char *name;
    bool is_live;
    /** No table says what it is, so a walker may leave it out. */
    bool is_undescribed;
    uint64_t value;
    /** The recorder checks that a live local's value is there, before every instruction. */
    struct value_location where;
};

struct logical_frame {
    const char *method;
    int32_t bci;
    struct noted_local *locals;
    size_t local_count;
};

/** A word that walkers rely on. Its name is for the slot map and, as `f.NAME`, for `damage`. */
struct noted_slot {
    /** Letters, digits and '_'. */
    const char *name;
    struct value_location where;
    /** The frame has moved its return address here, from where its call put it. */
    bool is_return_address;
};

/** What an instruction does to the chain of calls, where its target and the sp would mislead. */
enum noted_transfer {
    NOTED_NOTHING,
    /** It calls: the link register, or the top of the stack, says where the frame resumes. */
    NOTED_CALL,
    /** It calls with nothing pushed: the position's `link` says where the frame resumes. */
    NOTED_CALL_BY_REGISTER,
    /** It ends the innermost call, wherever it goes and whatever it pops. */
    NOTED_RETURN,
    /** It replaces the running function, as a tail call does. */
    NOTED_TAIL_CALL,
    /** It stays in its frame, though an older one may be waiting to resume where it goes. */
    NOTED_JUMP,
};

/** What holds from one instruction up to the next position. A waiting frame is at its call. */
struct code_position {
    uint64_t start;
    /** Innermost first. If there are none, only the kind of what a walker reports is judged. */
    const struct logical_frame *frames;
    size_t frame_count;
    const struct noted_slot *slots;
    size_t slot_count;
    enum noted_transfer transfer;
    /** A DWARF number. */
    uint32_t link;
    /** If not 0, the frame resumes here after its call, whatever the return address says. */
    uint64_t resume;
    /** While it waits here, its thread's record names it, so no native callee needs a table. */
    bool has_anchor;
    /** The way through the frame needs words of it that `slots` lacks. */
    bool has_unnoted_slots;
    /** The tables cannot tell these logical frames, so a walker may guess or give up. */
    bool lacks_scopes;
    /** Nor can they, or the code, tell the way through this frame. */
    bool lacks_step;
    /** Its one frame is the physical method. What is inlined, and the bci, are not judged. */
    bool knows_only_method;
    /** The frame is being made or taken down, so a walker may leave its method out. */
    bool is_incomplete;
};

struct source_note {
    enum frame_kind kind;
    /** NULL unless the kind is KIND_COMPILED. */
    const char *compiler;
    /** In order of address. */
    const struct code_position *positions;
    size_t position_count;
    /** Hand-written code runs under it, and may overwrite its locals. */
    bool may_be_wrecked;
    /** Whatever its runtime wants to have when it prints its own formats. */
    const void *details;
};

/** `note` may be NULL. Never NULL: where nothing is noted, the position is empty. */
const struct code_position *position_at(const struct source_note *note, uint64_t address);
