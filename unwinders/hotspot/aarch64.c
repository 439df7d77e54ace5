/* HotSpot's frames on AArch64. */
#include "hotspot/instruction.h"
#include "hotspot/senders.h"

enum {
    X1 = 1,
    X3 = 3,
    X13 = 13,
    X19 = 19,
    BCP_REGISTER = 22,
    X28 = 28,
    FP = 29,
    LR = 30,
    VECTOR_LENGTH = 46,
    INSTRUCTION_SIZE = 4,

    /* In words from x29, in an interpreter frame and in the call stub's. */
    LOCALS = -8,
    CALL_WRAPPER = -8,
};

static const struct hs_conventions conventions = {
    .instructions = &hs_aarch64_instructions,
    .register_count = HS_SCRATCH,
    .preserved = UINT64_MAX << X19 & ~(UINT64_C(1) << LR),
    .thread = X28,
    .sender_sp = X13,
    .link = LR,
    .exception_pc = X3,
    .handler_registers = 1 << X1 | 1 << X19,
    .locals_slot = LOCALS,
    .last_made_slot = HS_SENDER_SP_SLOT,
};

static void leave(struct hs_walk *walk, const struct hs_frame *frame, struct unwind_frame *caller)
{
    hs_leave_generated(walk, frame, caller);
    hs_pass_register(frame, caller, VECTOR_LENGTH);
}

static uint64_t call_wrapper(struct hs_walk *walk, const struct hs_frame *frame)
{
    return hs_slot(walk, hs_register(walk, frame, FP), CALL_WRAPPER);
}

static void follow_anchor(struct hs_walk *walk, const struct hs_frame *frame, uint64_t anchor,
                          struct unwind_frame *java)
{
    const struct hs_structs *vm = walk->structs;
    uint64_t sp = hs_word(&walk->guest, anchor + vm->anchor.sp);
    uint64_t pc = hs_word(&walk->guest, anchor + vm->anchor.pc);
    uint64_t fp = hs_word(&walk->guest, anchor + vm->anchor.fp);
    hs_resume_at(walk, java, pc ? pc : hs_slot(walk, sp, -1), sp);
    if (fp)
        unwind_frame_set(java, FP, fp);
    hs_pass_register(frame, java, VECTOR_LENGTH);
}

const struct hs_arch hs_aarch64 = {
    .name = "aarch64",
    .bcp_register = BCP_REGISTER,
    .quiet_deopt_bytes = 2 * INSTRUCTION_SIZE,
    .kept = {1, FP, FP},
    .conventions = &conventions,
    .read_activation = hs_read_activation,
    .leave = leave,
    .call_wrapper = call_wrapper,
    .follow_anchor = follow_anchor,
};
