/*
 * What an architecture supplies so that programs can be built for it. A frame is first laid out
 * as data, then emitted in pieces; emit.c puts the pieces in order.
 *
 * Each architecture sets aside two caller-saved registers, which calls leave alone:
 *  - DEPTH counts a function's calls to itself, in units of DEPTH_STEP. It is zero at every other
 *    call, so a recursion needs no memory and no help from its caller.
 *  - EXIT_MARK holds the stack pointer of a call that must not return, if the function that ends
 *    that call's chain also has callers to which it must.
 *
 * Signals and hand-written code leave anything in DEPTH. In a program that has them, a call to
 * oneself also sets a third register, DEPTH_MARK, to the callee's first stack pointer plus one. A
 * function that recurses begins by zeroing DEPTH unless it finds that value.
 */
#pragma once

#include "emulated/synth/code.h"
#include "emulated/synth/program.h"
#include "emulated/synth/relocation.h"

enum {
    /** For ports and runtimes of 64 bits. Shared code asks the architecture. */
    WORD_SIZE = 8,
    /** Enough for any architecture. */
    STACK_ALIGNMENT = 16,
    REALIGNMENT = 64,
    /** A frame touches the stack at least this often as it grows. */
    PROBE_INTERVAL = 4096,
    /** More probes than this are made by a loop. */
    UNROLLED_PROBE_LIMIT = 3,
    /** `alloca` takes STACK_ALIGNMENT bytes, plus the stack pointer's own bits under this mask. */
    ALLOCA_MASK = 0x70,
    /** Leaves the low byte of a frame's value for a register number. */
    DEPTH_STEP = 0x100,
    BRANCH_REACH = 1 << 20,
    SLOT_LIMIT = CALLEE_SAVED_LIMIT + 2,
};

enum ending {
    ENDING_RETURN,
    ENDING_TAIL_CALL,
    ENDING_NORETURN_CALL,
    /** Only calls that must not return reach it: it has no epilogue. */
    ENDING_EXIT,
    /** Both kinds of call reach it: it exits if its caller's stack pointer is in EXIT_MARK. */
    ENDING_RETURN_OR_EXIT,
};

/** Where the prologue stores a register. */
struct slot {
    uint32_t reg;
    uint32_t depth;
};

/** Depths count down from the CFA, or the aligned address if a frame aligns before it saves. */
struct frame {
    const struct function *function;
    enum ending ending;
    /** That of its first instruction. */
    uint64_t mode;
    /** Where a tail call or a never-returning call goes. */
    struct label target;
    /** The body puts this + DEPTH in its locals, and adds the register's number for a register. */
    uint64_t value;
    /** What `saves` asks for, in the order of the architecture's `callee_saved`. */
    uint32_t saves[CALLEE_SAVED_LIMIT];
    size_t save_count;
    /** It recurses, and uses DEPTH_MARK. */
    bool checks_depth;
    /** It is hand-written, or calls what leads to such a function. */
    bool reaches_hand_written_code;
    /** In bits, for a scalable frame. */
    uint32_t vector_length;
    /** In a PE module: its frame register, or 0 for none. */
    uint32_t frame_register;
    /** There too: the callee-saved registers that its calls may change, by index. It saves them. */
    uint32_t owed_saves;
    /** And the words of its `win64_dialect` that it can be given. */
    uint64_t win64_dialect;
    /** The instructions of its FDE, if the user gave them. */
    const struct variant *given_rules;
    /** For OUTLINED_SAVES. */
    struct label save_routine;
    struct label restore_routine;

    // The rest is for `lay_out` to fill.

    /** In the order in which they are stored. */
    struct slot slots[SLOT_LIMIT];
    size_t slot_count;
    /** The stack pointer's depth once the registers are stored, and after the prologue. */
    uint32_t save_depth;
    uint32_t depth;
    /** How far the locals lie above the top of the stack after the prologue. */
    uint32_t locals_offset;
    /** What a scalable frame takes beyond `depth`. */
    uint32_t scalable_size;
};

static inline bool shape_has_frame_pointer(enum frame_shape shape)
{
    return shape != SHAPE_SP && shape != SHAPE_LEAF && shape != SHAPE_WIN64;
}

static inline void frame_add_slot(struct frame *frame, uint32_t reg, uint32_t depth)
{
    frame->slots[frame->slot_count++] = (struct slot){reg, depth};
}

static inline uint32_t depth_limit(const struct frame *frame)
{
    return frame->function->recurse * DEPTH_STEP;
}

struct register_alias {
    const char *name;
    uint32_t reg;
};

/** For calls that link through the architecture's `second_link_register`. */
struct arch_millicode {
    void (*call)(struct code *code, struct label target);
    void (*leave)(struct code *code);
    /** The whole of a frame's `save_routine`, and of its `restore_routine`. */
    void (*save)(struct code *code, const struct frame *frame);
    void (*restore)(struct code *code, const struct frame *frame);
};

struct plt_entry {
    struct label target;
    /** The address of its word in the GOT. */
    uint64_t slot;
    /* For a lazy entry: its number, the PLT's header, and where its slot leads, which it places. */
    uint32_t number;
    struct label header;
    struct label unbound;
};

/** What code needs for a `struct code_shape`. */
struct arch_code_shapes {
    /** Caller-saved, and not in use between the pieces of `struct arch_frames`. */
    uint32_t scratch;
    /** How far above the top of the stack `push` puts the first word. */
    uint32_t argument_offset;

    /** An instruction of `nop_size` bytes. */
    void (*nop)(struct code *code);
    uint32_t nop_size;
    /** A jump of less than BRANCH_REACH. */
    void (*branch)(struct code *code, struct label target);
    /** `to` is `from` + `amount`. `amount` is 0 unless `to` is `scratch`. */
    void (*add)(struct code *code, uint32_t to, uint32_t from, uint32_t amount);
    /** Lowers the stack pointer by pushed_size(), and stores `scratch` there `count` times. */
    void (*push)(struct code *code, uint32_t count);
    void (*raise_sp)(struct code *code, uint32_t amount);
    void (*plt_entry)(struct code *code, struct plt_entry entry);

    /**
     * These two are NULL unless the linker writes rules for the PLT, whose entries are then lazy.
     * At `got` lie the address of a table of the entries' targets, and then that of the resolver.
     */
    void (*plt_header)(struct code *code, uint64_t got);
    void (*resolver)(struct code *code);
    /** NULL if there is no second link register. */
    const struct arch_millicode *millicode;
};

static inline uint32_t pushed_size(const struct arch *arch, uint32_t count)
{
    return (uint32_t)round_up(count, 2) * arch->word_size;
}

/** All but the last two members are required. Each emitter states its code's unwind rules. */
struct arch_frames {
    /** Every instruction's size is a multiple of this. */
    uint32_t code_alignment;
    /** Only with a `mode_mask`: the same in mode 0, and the frame pointer in the other mode. */
    uint32_t first_mode_alignment;
    uint32_t second_fp_register;
    /** The column of the unwind table that holds the return address. */
    uint32_t return_column;
    /** The CFA less the stack pointer register, at a function's first instruction. */
    uint32_t entry_cfa_offset;
    /** More names that `saves` accepts, ending in a NULL name. */
    const struct register_alias *aliases;
    /** The number of the system call exit_group. */
    uint32_t exit_call;
    /** Whether it can build `sign`, and `frame: scalable`. */
    bool signs;
    bool scales;
    const struct arch_assembly *assembly;
    const struct arch_code_shapes *code_shapes;

    /** Fills the second half of `frame` from the first. It may drop saves that it cannot make. */
    void (*lay_out)(struct frame *frame);

    /** The opening of `_start`: zeroes the frame pointer, the link register and DEPTH. */
    void (*start)(struct code *code);
    /** Comes before the prologue of a frame that `checks_depth`. */
    void (*check_depth)(struct code *code);
    void (*prologue)(struct code *code, const struct frame *frame);
    /** Gives registers and locals their values, then makes the `alloca`. Never emits nothing. */
    void (*fill)(struct code *code, const struct frame *frame);
    /**
     * If DEPTH is below the function's limit, steps it, calls `self` and goes to `done`. Otherwise
     * zeroes it and falls through.
     */
    void (*recurse)(struct code *code, const struct frame *frame, struct label self,
                    struct label done);
    /** For these two, and for a tail call, the target may be far. */
    void (*call)(struct code *code, struct label target);
    void (*jump)(struct code *code, struct label target);
    /** Moves the stack pointer to the stack that ends at `top`, and keeps the old one there. */
    void (*enter_stack)(struct code *code, const struct frame *frame, uint64_t top);
    /** Moves it back. This one states no rule: its caller reinstates the CFA's. */
    void (*leave_stack)(struct code *code);
    /** Sets EXIT_MARK for the call that comes next. */
    void (*mark_exit)(struct code *code);
    void (*system_call)(struct code *code, uint32_t number, uint32_t argument);
    /** Undoes the prologue and leaves, for the endings that return or make a tail call. */
    void (*epilogue)(struct code *code, const struct frame *frame);

    /** Makes a call or branch go to `distance` bytes from its own first byte, plus a mode. */
    void (*link)(uint8_t *instruction, int64_t distance);
    /** Puts `address` in the instructions that reach a far label. */
    void (*link_far)(uint8_t *instructions, uint64_t address);

    /** What follows a call that never returns. */
    void (*pad)(struct code *code, const struct frame *frame);
    /** The routine at code_probe_label(), for prologues that call one. */
    void (*probe)(struct code *code);
};

static inline uint32_t code_alignment_of(const struct arch *arch, uint64_t mode)
{
    return arch->mode_mask && !mode ? arch->frames->first_mode_alignment
                                    : arch->frames->code_alignment;
}
