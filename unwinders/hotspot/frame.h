/* A frame as the HotSpot walker sees it, and what the walker needs for each architecture. */
#pragma once

#include "cfi/walker.h"
#include "hotspot/structs.h"
#include "support/alloc.h"

enum {
    HS_WORD = 8,
    HS_BLOB_NAME_SIZE = 64,
};

enum hs_code {
    /** Outside the code cache. */
    HS_NATIVE,
    HS_INTERPRETER,
    HS_NMETHOD,
    HS_NATIVE_WRAPPER,
    /** StubRoutines, of which only the call stub can be walked. */
    HS_ROUTINES,
    HS_ADAPTER,
    /** Dispatch code that never touches the stack. */
    HS_FRAMELESS,
    HS_HANDLE_ADAPTER,
    HS_RICOCHET,
    /** Any other blob, such as a RuntimeStub. */
    HS_STUB,
};

struct hs_blob {
    uint64_t address;
    uint64_t code_begin;
    uint64_t code_end;
    /** In bytes, with the return address and the saved fp. */
    uint64_t frame_size;
    /** From this pc on the frame has that size. UINT64_MAX for never. */
    uint64_t frame_complete;
    char name[HS_BLOB_NAME_SIZE];
};

enum hs_codelet_role {
    HS_BYTECODE,
    HS_METHOD_ENTRY,
    /** It begins with registers that are still the callee's. */
    HS_RETURN_ENTRY,
    /** It does not keep to the frame's layout. */
    HS_IRREGULAR,
};

/** A piece of the interpreter. */
struct hs_codelet {
    uint64_t begin;
    uint64_t end;
    enum hs_codelet_role role;
};

struct hs_frame {
    /** Its sp is the unextended one. In a deoptimised frame that waits, the pc is the original. */
    struct unwind_frame state;
    enum hs_code code;
    struct hs_blob blob;
    struct hs_codelet codelet;
    /** For a deoptimised frame, where its call was to return. Otherwise 0. */
    uint64_t original_pc;
    bool is_trampoline;
    bool is_guess;
};

/** What runs in an interpreter frame. */
struct hs_activation {
    /** 0 once the interpreter has taken the frame down. */
    uint64_t method;
    /** Both are 0 until the frame is complete. */
    uint64_t saved_bcp;
    uint64_t locals;
};

/** What lasts from one stop to the next. */
struct hs_vm {
    const struct truestack_module *libjvm;
    bool is_read;
    struct hs_structs structs;
    /** In order of address. The interpreter never changes once it is made. */
    VECTOR(struct hs_codelet) codelets;
    /** By slot, the entry in the LocalVariableTable of the method in hand, or 0. */
    VECTOR(uint64_t) variables;
};

struct hs_walk {
    struct hs_guest guest;
    struct hs_vm *vm;
    const struct hs_structs *structs;
    const struct hs_arch *arch;
    /** Steps through native frames, and knows which frame the walk has reached. */
    struct cfi_walk *native;
    bool is_guessing;
    /** The highest address from which a return address was read, or at which a window lay. */
    uint64_t reached;
};

/** Each function reports trouble through the walk's `guest`. */
struct hs_arch {
    const char *name;
    uint32_t bcp_register;
    /** For how many bytes of the deopt handler the frame is still as it was. */
    uint32_t quiet_deopt_bytes;
    /** The DWARF numbers of the general registers, by their encoding. NULL if they are equal. */
    const uint8_t *dwarf_numbers;
    uint32_t register_count;
    /** An anchor does not lead to a pc by itself: that has to be sought in younger frames. */
    bool anchor_is_only_sp;

    struct hs_activation (*read_activation)(struct hs_walk *walk, const struct hs_frame *frame);
    /** Steps out of any frame in the code cache. */
    void (*leave)(struct hs_walk *walk, const struct hs_frame *frame, struct unwind_frame *caller);
    /** Puts right the sp of a waiting frame, which an adapter may have moved. May be NULL. */
    void (*unextend)(struct hs_walk *walk, struct hs_frame *frame);
    /** The JavaCallWrapper of a call stub's frame that waits for Java code. */
    uint64_t (*call_wrapper)(struct hs_walk *walk, const struct hs_frame *frame);
    /** Gives the frame that `anchor` names. `frame` is a younger one. */
    void (*follow_anchor)(struct hs_walk *walk, const struct hs_frame *frame, uint64_t anchor,
                          struct unwind_frame *java);
};

extern const struct hs_arch hs_x86_64;
extern const struct hs_arch hs_aarch64;
extern const struct hs_arch hs_sparcv9;

/** Fails the walk if the register is unknown. */
uint64_t hs_register(struct hs_walk *walk, const struct hs_frame *frame, uint32_t number);
bool hs_find_register(struct hs_walk *walk, const struct hs_frame *frame, uint32_t number,
                      uint64_t *value);

static inline uint64_t hs_sp(const struct hs_walk *walk, const struct hs_frame *frame)
{
    return frame->state.registers[walk->guest.host->target->sp_register];
}

/** Starts `caller` with no other register known: Java code preserves none. */
void hs_resume_at(const struct hs_walk *walk, struct unwind_frame *caller, uint64_t pc,
                  uint64_t sp);
/** Gives `caller` the frame's own value of a register, if that is known. */
void hs_pass_register(const struct hs_frame *frame, struct unwind_frame *caller, uint32_t number);
/** The same for every register that C code expects to be preserved. */
void hs_pass_callee_saved(const struct hs_walk *walk, const struct hs_frame *frame,
                          struct unwind_frame *caller);

/** Reads the word `index` words from `base`. */
static inline uint64_t hs_slot(struct hs_walk *walk, uint64_t base, int index)
{
    return hs_word(&walk->guest, base + (uint64_t)((int64_t)index * HS_WORD));
}

/** Steps by a pair of saved fp and return address, at `record`. */
void hs_leave_by_record(struct hs_walk *walk, uint64_t record, uint64_t sp,
                        struct unwind_frame *caller);

/** Where the prologue that `frame` may be in begins, or 0 if its frame is known to be complete. */
uint64_t hs_prologue_of(struct hs_walk *walk, const struct hs_frame *frame);

/** Fails the walk: the code at the frame's pc is none that this walker knows. */
void hs_cannot_tell(struct hs_walk *walk, const struct hs_frame *frame);
