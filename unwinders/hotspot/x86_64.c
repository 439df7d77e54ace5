/* HotSpot's frames on x86_64. */
#include "hotspot/instruction.h"
#include "hotspot/senders.h"

enum {
    RDX = 1,
    RBX = 3,
    RBP = 6,
    RSP = 7,
    R12 = 12,
    R13 = 13,
    R14 = 14,
    R15 = 15,
    REGISTER_COUNT = 16,
    RBP_ENCODING = 5,

    /* An interpreter frame, in words from rbp. */
    LOCALS = -7,
    MONITOR_TOP = -9,

    /* The call stub's frame, likewise. */
    PARAMETER_COUNT = 2,
    CALL_WRAPPER = -6,
    LOWEST_FIXED_SLOT = -12,

    CALL_SIZE = 5,
    STACK_ALIGNMENT = 16,
};

/** A call to just beyond the jump that follows it. */
static const uint64_t call_over_jump = 0x00000005e8;

static const struct hs_conventions conventions = {
    .instructions = &hs_x86_64_instructions,
    .register_count = REGISTER_COUNT,
    .preserved = 1 << RBX | 1 << RBP | 1 << RSP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15,
    .pushed_by_call = HS_WORD,
    .thread = R15,
    .sender_sp = R13,
    .exception_pc = RDX,
    .handler_registers = 1 << RBX,
    .locals_slot = LOCALS,
    .last_made_slot = MONITOR_TOP,
};

/** On its way to compiled code, a call from these two has had its sp aligned. */
static void unextend(struct hs_walk *walk, struct hs_frame *frame)
{
    uint64_t sp = 0;
    if (frame->code == HS_INTERPRETER && frame->codelet.role == HS_RETURN_ENTRY) {
        sp = hs_stack_pointer_in(walk, hs_register(walk, frame, RBP), HS_LAST_SP_SLOT);
    } else if (hs_is_entry_frame(walk, frame)) {
        uint64_t fp = hs_register(walk, frame, RBP);
        uint64_t parameters = (uint32_t)hs_slot(walk, fp, PARAMETER_COUNT);
        sp = fp - (uint64_t)-LOWEST_FIXED_SLOT * HS_WORD - parameters * HS_WORD;
    }
    if (sp)
        unwind_frame_set(&frame->state, RSP, sp);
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
    // The anchor's own pc, if it has one, is only somewhere near the call. The interpreter calls
    // from a subroutine, whose return address the anchor leaves out, and aligns the stack there.
    if (fp && hs_read(&walk->guest, hs_slot(walk, sp, -1) - CALL_SIZE, CALL_SIZE) == call_over_jump)
        sp = (sp - HS_WORD) & -(uint64_t)STACK_ALIGNMENT;
    hs_resume_at(walk, java, hs_slot(walk, sp, -1), sp);
    if (fp)
        unwind_frame_set(java, RBP, fp);
}

const struct hs_arch hs_x86_64 = {
    .name = "x86_64",
    .bcp_register = R13,
    .quiet_deopt_bytes = 1,
    .kept = {1, RBP_ENCODING, RBP},
    .conventions = &conventions,
    .read_activation = hs_read_activation,
    .leave = hs_leave_generated,
    .unextend = unextend,
    .call_wrapper = call_wrapper,
    .follow_anchor = follow_anchor,
};
