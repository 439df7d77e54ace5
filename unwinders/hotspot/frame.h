/* A frame as the HotSpot walker sees it, and what the walker needs for each architecture. */
#pragma once

#include "cfi/walker.h"
#include "hotspot/structs.h"
#include "support/alloc.h"

enum {
    HS_WORD = 8,
    HS_BLOB_NAME_SIZE = 64,

    /* In words from an interpreter frame's fp, on x86_64 and AArch64. */
    HS_SENDER_SP_SLOT = -1,
    HS_LAST_SP_SLOT = -2,
    HS_METHOD_SLOT = -3,
};

enum hs_code {
    /** Outside the code cache. */
    HS_NATIVE,
    HS_INTERPRETER,
    HS_NMETHOD,
    HS_NATIVE_WRAPPER,
    /** Code with no frame size that is called as C is, such as the call stub and intrinsics. */
    HS_ROUTINES,
    HS_ADAPTER,
    /** The parts of nmethods that only lead to a callee, and never touch the stack. */
    HS_FRAMELESS,
    /** It finds a call's target and jumps there, as a vtable stub does. */
    HS_DISPATCHER,
    HS_HANDLE_ADAPTER,
    HS_RICOCHET,
    /** It replaces its caller's frame with interpreted ones. */
    HS_DEOPTIMISER,
    HS_SAFEPOINT_HANDLER,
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

/** The addresses of an nmethod's parts. */
struct hs_nmethod {
    /** Its code ends in stubs that lead to its callees, and then in these handlers. */
    uint64_t stubs, exception_handler, deopt_handler, handle_deopt_handler;
    uint64_t oops, metadata, scopes, pc_descs, pc_descs_end;
};

enum hs_codelet_role {
    HS_BYTECODE,
    HS_METHOD_ENTRY,
    /** The entry of a method that runs with no frame, such as Math.sin. */
    HS_INTRINSIC_ENTRY,
    /** It begins with registers that are still the callee's. */
    HS_RETURN_ENTRY,
    /** It may take the frame down: a return, or a branch that goes on in compiled code. */
    HS_REMOVAL,
    HS_EXCEPTION_HANDLING,
    /** A native method's entry calls it. */
    HS_SUBROUTINE,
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
    /** Only for HS_NMETHOD. */
    struct hs_nmethod nmethod;
    /** Its `end` is 0 outside the interpreter. */
    struct hs_codelet codelet;
    /** For a deoptimised frame, where its call was to return. Otherwise 0. */
    uint64_t original_pc;
    /** The VM's tables say that it has its blob's frame size here. */
    bool is_whole;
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
    /** NULL if the architecture has no `conventions`. */
    struct hs_lookahead *lookahead;
    bool is_guessing;
    /** The highest address from which a return address was read, or at which a window lay. */
    uint64_t reached;
};

/** What it takes to look ahead in generated code. Registers are numbered as in instruction.h. */
struct hs_conventions {
    const struct hs_instruction_set *instructions;
    uint32_t register_count;
    /** A bit for each register that C code preserves. */
    uint64_t preserved;
    /** In bytes. If it is 0, a call leaves the return address in `link`. */
    uint8_t pushed_by_call;
    uint8_t link;
    uint8_t thread;
    /** It holds the caller's sp on entry to the interpreter. */
    uint8_t sender_sp;
    /** It holds the return address at a jump to the caller's exception handler. */
    uint8_t exception_pc;
    /** A bit for each register through which that jump is made. */
    uint64_t handler_registers;
    /** In words from an interpreter frame's fp. The bytecode pointer lies under the locals'. */
    int locals_slot;
    int last_made_slot;
};

/** Each function reports trouble through the walk's `guest`. */
struct hs_arch {
    const char *name;
    uint32_t bcp_register;
    /** For how many bytes of the deopt handler the frame is still as it was. */
    uint32_t quiet_deopt_bytes;
    /** The registers that keep a compiled frame's locals across a call. */
    struct {
        uint32_t count;
        /** The first one's encoding, and its DWARF number. */
        uint32_t encoding;
        uint32_t number;
    } kept;
    /** An anchor does not lead to a pc by itself: that has to be sought in younger frames. */
    bool anchor_is_only_sp;
    /** May be NULL. */
    const struct hs_conventions *conventions;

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

/** Reads the word `index` words from `base`. */
static inline uint64_t hs_slot(struct hs_walk *walk, uint64_t base, int index)
{
    return hs_word(&walk->guest, base + (uint64_t)((int64_t)index * HS_WORD));
}

/** An interpreter frame's slot that points into its expression stack, or is 0. */
uint64_t hs_stack_pointer_in(struct hs_walk *walk, uint64_t fp, int index);

/** Says whether it is the call stub's frame, and waits for Java code. */
bool hs_is_entry_frame(struct hs_walk *walk, const struct hs_frame *frame);

/** Steps by a pair of saved fp and return address, at `record`. */
void hs_leave_by_record(struct hs_walk *walk, uint64_t record, uint64_t sp,
                        struct unwind_frame *caller);

/** The end of the writable mapping that holds `address`, or 0. */
uint64_t hs_end_of_stack(const struct truestack_walk *host, uint64_t address);

/** Fails the walk: the code at the frame's pc is none that this walker knows. */
void hs_cannot_tell(struct hs_walk *walk, const struct hs_frame *frame);
