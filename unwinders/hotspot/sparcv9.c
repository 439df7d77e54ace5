/*
 * HotSpot's frames on SPARC v9, as JDK 7 and 8 made them. Frame sizes play no part: all that
 * matters is whether the frame has opened its window, and where it keeps its sender's sp.
 */
#include "hotspot/frame.h"
#include "support/endian.h"

#define WHOLE UINT32_MAX
/** save %sp, anything, %sp */
#define SAVE 0x9de38000U
#define BUT_OPERAND 0xffffc000U
/** mov %sp, %o5 */
#define NOTE_SENDER_SP 0x9a10000eU
/** sub %g4, 8, %l3, which is the last thing that an interpreter frame needs. */
#define SET_LOCALS 0xa6212008U

enum {
    G5_METHOD = 5,
    O5_SAVED_SP = 13,
    O7 = 15,
    L0 = 16,
    L1_BCP = 17,
    L2_METHOD = 18,
    L3_LOCALS = 19,
    I0 = 24,
    I5_SAVED_SP = 29,
    FP = 30,
    I7 = 31,

    BIAS = 2047,
    RETURN_OFFSET = 8,
    INSTRUCTION_SIZE = 4,
    PROLOGUE_LIMIT = 1024,
    /** So many native frames may lie between an anchor and the frame that it is read from. */
    WINDOW_LIMIT = 1 << 16,
};

/** Gives `frame` the window whose sp register is `sp`. */
static void load_window(struct hs_walk *walk, uint64_t sp, struct unwind_frame *frame)
{
    struct truestack_walk *host = walk->guest.host;
    uint64_t window[CFI_WINDOW_COUNT];
    if (!host->read_window(host, sp, window)) {
        hs_read_bytes(&walk->guest, sp + BIAS, window, sizeof(window));
        for (size_t i = 0; i < CFI_WINDOW_COUNT; i++)
            window[i] = load_word(&window[i], HS_WORD, true);
    }
    for (uint32_t i = 0; i < CFI_WINDOW_COUNT; i++)
        unwind_frame_set(frame, L0 + i, window[i]);
}

/** The caller's window is at %fp, which is lower than its own `sp` if its frame was extended. */
static void leave_window(struct hs_walk *walk, const struct hs_frame *frame, uint32_t sp,
                         struct unwind_frame *caller)
{
    uint64_t fp = hs_register(walk, frame, FP);
    hs_resume_at(walk, caller, hs_register(walk, frame, I7) + RETURN_OFFSET,
                 hs_register(walk, frame, sp));
    load_window(walk, fp, caller);
    walk->reached = fp + BIAS;
}

static void leave_without_window(struct hs_walk *walk, const struct hs_frame *frame, uint64_t sp,
                                 struct unwind_frame *caller)
{
    hs_resume_at(walk, caller, hs_register(walk, frame, O7) + RETURN_OFFSET, sp);
    const struct truestack_target *target = walk->guest.host->target;
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        if (!unwind_set_has(&caller->known, target->callee_saved[i]))
            hs_pass_register(frame, caller, target->callee_saved[i]);
    }
}

/** Says whether the pc has passed the first such instruction from `start` on. */
static bool has_passed(struct hs_walk *walk, const struct hs_frame *frame, uint64_t start,
                       uint32_t instruction, uint32_t mask)
{
    uint64_t end = frame->blob.code_end;
    for (uint64_t at = start; at < end && at - start < PROLOGUE_LIMIT; at += INSTRUCTION_SIZE) {
        if (((uint32_t)hs_int(&walk->guest, at) & mask) == instruction)
            return frame->state.pc > at;
    }
    hs_cannot_tell(walk, frame);
    return false;
}

/** Every return is a `ret` with the `restore` in its delay slot, so only prologues lack one. */
static bool has_window(struct hs_walk *walk, const struct hs_frame *frame, uint64_t prologue)
{
    return !frame->state.interrupted || !prologue ||
           has_passed(walk, frame, prologue, SAVE, BUT_OPERAND);
}

static uint64_t interpreter_prologue(const struct hs_frame *frame)
{
    return frame->state.interrupted && frame->codelet.role == HS_METHOD_ENTRY ? frame->codelet.begin
                                                                              : 0;
}

static struct hs_activation read_activation(struct hs_walk *walk, const struct hs_frame *frame)
{
    uint64_t prologue = interpreter_prologue(frame);
    if (prologue && !has_passed(walk, frame, prologue, SET_LOCALS, WHOLE))
        return (struct hs_activation){.method = hs_register(walk, frame, G5_METHOD)};
    return (struct hs_activation){hs_register(walk, frame, L2_METHOD),
                                  hs_register(walk, frame, L1_BCP),
                                  hs_register(walk, frame, L3_LOCALS)};
}

/** For code that is called as the interpreter is: the sender's sp arrives in %o5. */
static void leave_extending(struct hs_walk *walk, const struct hs_frame *frame, uint64_t prologue,
                            struct unwind_frame *caller)
{
    if (has_window(walk, frame, prologue))
        leave_window(walk, frame, I5_SAVED_SP, caller);
    else
        leave_without_window(walk, frame, hs_register(walk, frame, O5_SAVED_SP), caller);
}

static void leave_plain(struct hs_walk *walk, const struct hs_frame *frame, uint64_t prologue,
                        struct unwind_frame *caller)
{
    if (has_window(walk, frame, prologue))
        leave_window(walk, frame, FP, caller);
    else
        leave_without_window(walk, frame, hs_sp(walk, frame), caller);
}

/** Of the stub routines it knows only the call stub, with which their first blob begins. */
static uint64_t call_stub_prologue(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct hs_blob *blob = &frame->blob;
    uint64_t call = hs_word(&walk->guest, walk->structs->statics.call_stub_return);
    if (call - blob->code_begin > blob->code_end - blob->code_begin)
        hs_cannot_tell(walk, frame);
    return blob->code_begin;
}

static void leave(struct hs_walk *walk, const struct hs_frame *frame, struct unwind_frame *caller)
{
    uint64_t begin = frame->blob.code_begin;
    switch (frame->code) {
    case HS_INTERPRETER:
        leave_extending(walk, frame, interpreter_prologue(frame), caller);
        break;
    case HS_HANDLE_ADAPTER:
        leave_extending(walk, frame, begin, caller);
        break;
    case HS_RICOCHET:
        leave_extending(walk, frame, 0, caller);
        break;
    case HS_ROUTINES:
        leave_plain(walk, frame, call_stub_prologue(walk, frame), caller);
        break;
    case HS_ADAPTER:
        leave_without_window(walk, frame,
                             has_passed(walk, frame, begin, NOTE_SENDER_SP, WHOLE)
                                 ? hs_register(walk, frame, O5_SAVED_SP)
                                 : hs_sp(walk, frame),
                             caller);
        break;
    case HS_FRAMELESS:
    case HS_DISPATCHER:
        leave_without_window(walk, frame, hs_sp(walk, frame), caller);
        break;
    default:
        leave_plain(walk, frame, frame->state.pc < frame->blob.frame_complete ? begin : 0, caller);
    }
}

static uint64_t call_wrapper(struct hs_walk *walk, const struct hs_frame *frame)
{
    return hs_register(walk, frame, I0);
}

/** An anchor has only an sp. The pc is the %i7 of the window whose %fp is that. */
static void follow_anchor(struct hs_walk *walk, const struct hs_frame *frame, uint64_t anchor,
                          struct unwind_frame *java)
{
    uint64_t sp = hs_word(&walk->guest, anchor + walk->structs->anchor.sp);
    if (hs_sp(walk, frame) == sp) {
        leave_without_window(walk, frame, sp, java);
        return;
    }
    uint64_t fp = hs_register(walk, frame, FP);
    uint64_t link = hs_register(walk, frame, I7);
    for (size_t i = 0; fp != sp && !walk->guest.has_failed; i++) {
        load_window(walk, fp, java);
        if (java->registers[FP] == fp || i == WINDOW_LIMIT)
            hs_fail(&walk->guest, "no window leads to the anchor's sp");
        fp = java->registers[FP];
        link = java->registers[I7];
    }
    hs_resume_at(walk, java, link + RETURN_OFFSET, sp);
    load_window(walk, sp, java);
}

const struct hs_arch hs_sparcv9 = {
    .name = "sparcv9",
    .bcp_register = L1_BCP,
    .quiet_deopt_bytes = 5 * INSTRUCTION_SIZE,
    .kept = {CFI_WINDOW_COUNT, L0, L0},
    .anchor_is_only_sp = true,
    .read_activation = read_activation,
    .leave = leave,
    .call_wrapper = call_wrapper,
    .follow_anchor = follow_anchor,
};
