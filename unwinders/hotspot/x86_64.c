/*
 * HotSpot's frames on x86_64. The VM's tables describe only complete frames. Everywhere else, the
 * code around the pc is compared with the sequences that JDK 17 generates.
 */
#include "hotspot/frame.h"
#include "hotspot/x86_64_code.h"

enum {
    RAX = 0,
    RBX = 3,
    RBP = 6,
    R12 = 12,
    R13 = 13,
    R14 = 14,
    R15 = 15,

    /* An interpreter frame, in words from rbp. */
    SENDER_SP = -1,
    LAST_SP = -2,
    METHOD = -3,
    LOCALS = -7,
    BCP = -8,

    /* The call stub's frame, likewise. */
    PARAMETER_COUNT = 2,
    CALL_WRAPPER = -6,
    FIRST_SAVE = -7,
    LOWEST_FIXED_SLOT = -12,
    /** The call stub has no more code than this on either side of its call. */
    CALL_STUB_REACH = 192,

    RECORD_SIZE = 2 * HS_WORD,
};

static const uint8_t dwarf_numbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};

/** The frame has not saved rbp, or has restored it. The return address is at `slot`. */
static void leave_by_slot(struct hs_walk *walk, const struct hs_frame *frame, uint64_t slot,
                          uint64_t sp, struct unwind_frame *caller)
{
    hs_resume_at(walk, caller, hs_word(&walk->guest, slot), sp);
    hs_pass_register(frame, caller, RBP);
    walk->reached = slot;
}

static void leave_by_register(struct hs_walk *walk, const struct hs_frame *frame, uint32_t number,
                              uint64_t sp, struct unwind_frame *caller)
{
    hs_resume_at(walk, caller, hs_register(walk, frame, number), sp);
    hs_pass_register(frame, caller, RBP);
}

static void leave_at_depth(struct hs_walk *walk, const struct hs_frame *frame,
                           struct x86_depth depth, struct unwind_frame *caller)
{
    uint64_t sp = hs_sp(walk, frame) + depth.bytes;
    if (depth.bytes == 0)
        hs_cannot_tell(walk, frame);
    else if (depth.has_saved_rbp)
        hs_leave_by_record(walk, sp - RECORD_SIZE, sp, caller);
    else
        leave_by_slot(walk, frame, sp - HS_WORD, sp, caller);
}

static void leave_sized(struct hs_walk *walk, const struct hs_frame *frame,
                        struct unwind_frame *caller)
{
    struct x86_depth depth = {frame->blob.frame_size, true};
    if (frame->state.interrupted && !frame->original_pc) {
        uint64_t prologue = hs_prologue_of(walk, frame);
        if (prologue)
            depth = x86_depth_in_prologue(walk, frame, prologue);
        if (depth.bytes == frame->blob.frame_size && depth.has_saved_rbp)
            depth = x86_depth_past_prologue(walk, frame);
    }
    leave_at_depth(walk, frame, depth, caller);
}

static struct hs_activation read_activation(struct hs_walk *walk, const struct hs_frame *frame)
{
    enum x86_stage stage = x86_interpreter_stage(walk, frame).stage;
    if (stage == X86_UNKNOWN)
        hs_cannot_tell(walk, frame);
    if (stage < X86_COMPLETE)
        return (struct hs_activation){.method = hs_register(walk, frame, RBX)};
    if (stage > X86_COMPLETE)
        return (struct hs_activation){0};
    uint64_t fp = hs_register(walk, frame, RBP);
    return (struct hs_activation){hs_slot(walk, fp, METHOD), hs_slot(walk, fp, BCP),
                                  hs_slot(walk, fp, LOCALS)};
}

static void leave_interpreter(struct hs_walk *walk, const struct hs_frame *frame,
                              struct unwind_frame *caller)
{
    struct x86_interpreter_state state = x86_interpreter_stage(walk, frame);
    uint64_t sp = hs_sp(walk, frame);
    uint64_t fp;
    switch (state.stage) {
    case X86_ENTERED:
        leave_by_slot(walk, frame, sp, hs_register(walk, frame, R13), caller);
        break;
    case X86_MAKING_LOCALS:
        leave_by_register(walk, frame, RAX, hs_register(walk, frame, R13), caller);
        break;
    case X86_RBP_PUSHED:
        hs_leave_by_record(walk, sp, hs_register(walk, frame, R13), caller);
        break;
    case X86_FILLING:
    case X86_COMPLETE:
        fp = hs_register(walk, frame, RBP);
        hs_leave_by_record(walk, fp, hs_slot(walk, fp, SENDER_SP), caller);
        break;
    case X86_LEFT:
        leave_by_slot(walk, frame, sp, hs_register(walk, frame, dwarf_numbers[state.sender_sp]),
                      caller);
        break;
    case X86_RETURNING:
        leave_by_register(walk, frame, dwarf_numbers[state.return_address],
                          hs_register(walk, frame, dwarf_numbers[state.sender_sp]), caller);
        break;
    default:
        hs_cannot_tell(walk, frame);
    }
}

/** An adapter moves the return address, by way of rax, as it makes room for arguments. */
static void leave_adapter(struct hs_walk *walk, const struct hs_frame *frame,
                          struct unwind_frame *caller)
{
    uint64_t sp = hs_sp(walk, frame);
    switch (x86_adapter_stage(walk, frame)) {
    case X86_ADAPTER_PLAIN:
        leave_by_slot(walk, frame, sp, sp + HS_WORD, caller);
        break;
    case X86_ADAPTER_POPPED:
        leave_by_register(walk, frame, RAX, sp, caller);
        break;
    case X86_ADAPTER_EXTENDING:
        leave_by_register(walk, frame, RAX, hs_register(walk, frame, R13), caller);
        break;
    case X86_ADAPTER_EXTENDED:
        leave_by_slot(walk, frame, sp, hs_register(walk, frame, R13), caller);
        break;
    default:
        hs_cannot_tell(walk, frame);
    }
}

static void leave_call_stub(struct hs_walk *walk, const struct hs_frame *frame,
                            struct unwind_frame *caller)
{
    static const uint32_t saves[] = {RBX, R12, R13, R14, R15};
    uint64_t call = hs_word(&walk->guest, walk->structs->statics.call_stub_return);
    struct x86_call_stub_state state =
        x86_call_stub_state(walk, frame, call - CALL_STUB_REACH, call, call + CALL_STUB_REACH);
    if (!state.has_frame) {
        leave_at_depth(walk, frame, state.depth, caller);
    } else {
        uint64_t fp = hs_register(walk, frame, RBP);
        hs_leave_by_record(walk, fp, fp + RECORD_SIZE, caller);
        for (int i = 0; state.has_saved && i < (int)COUNT_OF(saves); i++)
            unwind_frame_set(caller, saves[i], hs_slot(walk, fp, FIRST_SAVE - i));
    }
    hs_pass_callee_saved(walk, frame, caller);
}

static void leave(struct hs_walk *walk, const struct hs_frame *frame, struct unwind_frame *caller)
{
    switch (frame->code) {
    case HS_INTERPRETER:
        leave_interpreter(walk, frame, caller);
        break;
    case HS_ROUTINES:
        leave_call_stub(walk, frame, caller);
        break;
    case HS_ADAPTER:
        leave_adapter(walk, frame, caller);
        break;
    case HS_FRAMELESS:
        leave_at_depth(walk, frame, (struct x86_depth){HS_WORD, false}, caller);
        break;
    default:
        leave_sized(walk, frame, caller);
    }
}

/** On its way to compiled code, a call from these two has had its sp aligned. */
static void unextend(struct hs_walk *walk, struct hs_frame *frame)
{
    uint64_t sp = 0;
    if (frame->code == HS_INTERPRETER) {
        sp = hs_slot(walk, hs_register(walk, frame, RBP), LAST_SP);
    } else if (frame->code == HS_ROUTINES &&
               frame->state.pc == hs_word(&walk->guest, walk->structs->statics.call_stub_return)) {
        uint64_t fp = hs_register(walk, frame, RBP);
        uint64_t parameters = (uint32_t)hs_slot(walk, fp, PARAMETER_COUNT);
        sp = fp - (uint64_t)-LOWEST_FIXED_SLOT * HS_WORD - parameters * HS_WORD;
    }
    if (sp)
        unwind_frame_set(&frame->state, walk->guest.host->target->sp_register, sp);
}

static uint64_t call_wrapper(struct hs_walk *walk, const struct hs_frame *frame)
{
    return hs_slot(walk, hs_register(walk, frame, RBP), CALL_WRAPPER);
}

static void follow_anchor(struct hs_walk *walk, const struct hs_frame *frame, uint64_t anchor,
                          struct unwind_frame *java)
{
    (void)frame;
    const struct hs_structs *vm = walk->structs;
    uint64_t sp = hs_word(&walk->guest, anchor + vm->anchor.sp);
    uint64_t fp = hs_word(&walk->guest, anchor + vm->anchor.fp);
    // The anchor's own pc, if it has one, is only somewhere near the call.
    hs_resume_at(walk, java, hs_slot(walk, sp, -1), sp);
    if (fp)
        unwind_frame_set(java, RBP, fp);
}

const struct hs_arch hs_x86_64 = {
    .name = "x86_64",
    .bcp_register = R13,
    .quiet_deopt_bytes = 1,
    .dwarf_numbers = dwarf_numbers,
    .register_count = COUNT_OF(dwarf_numbers),
    .read_activation = read_activation,
    .leave = leave,
    .unextend = unextend,
    .call_wrapper = call_wrapper,
    .follow_anchor = follow_anchor,
};
