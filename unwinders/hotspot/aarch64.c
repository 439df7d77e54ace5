/*
 * HotSpot's frames on AArch64. The VM's tables describe only complete frames. Everywhere else, the
 * code around the pc is compared with the sequences that JDK 17 generates.
 */
#include "hotspot/excerpt.h"
#include "hotspot/frame.h"

#define WHOLE UINT32_MAX
/** All but a 12-bit constant, a pair's offset, a branch's distance, or an adr's. */
#define BUT_CONSTANT 0xffc003ffU
#define BUT_PAIR_OFFSET 0xffc07fffU
#define BUT_DISTANCE 0xfc000000U
#define BUT_ADR_DISTANCE 0x9f00001fU

#define RET 0xd65f03c0U
#define B 0x14000000U
#define ADR_X8 0x10000008U
#define STR_X8_IN_THREAD 0xf9000388U
#define SUB_SP 0xd10003ffU
#define ADD_SP 0x910003ffU
#define SUB_SP_X8 0xcb2863ffU
#define MOV_SP_FP 0x910003bfU
#define MOV_SP_ESP 0x9100029fU
#define MOV_X13_SP 0x910003edU
/** stp x29, x30, [sp, #n]; the same with [sp, #-16]!; and ldp x29, x30, [sp], #16 */
#define STORE_RECORD 0xa9007bfdU
#define PUSH_RECORD 0xa9bf7bfdU
#define POP_RECORD 0xa8c17bfdU
/** and sp, x20, #-16 */
#define ALIGN_SP_TO_ESP 0x927cee9fU
/** stp d15, d14, [x29, #-208] */
#define CALL_STUB_LAST_SAVE 0x6d333bafU

enum {
    METHOD_REGISTER = 12,
    SENDER_SP_REGISTER = 13,
    X19 = 19,
    ESP = 20,
    BCP_REGISTER = 22,
    FP = 29,
    LR = 30,
    VECTOR_LENGTH = 46,
    D8 = 72,
    REGISTER_COUNT = 31,

    /* An interpreter frame, in words from x29. */
    SENDER_SP = -1,
    METHOD = -3,
    LOCALS = -8,
    BCP = -9,

    /* The call stub's frame, likewise. It saves x19 to x28, then d8 to d15, downwards. */
    CALL_WRAPPER = -8,
    FIRST_SAVE = -9,
    GENERAL_SAVES = 10,
    VECTOR_SAVES = 8,
    CALL_STUB_REACH = 192,

    STEP = HS_INSTRUCTION_SIZE,
    RECORD_SIZE = 2 * HS_WORD,
    /** The most that comes between the end of a frame and its `ret`: a poll of three. */
    TAIL_REACH = 4 * STEP,
    /** The same for an interpreter frame. */
    REMOVAL_REACH = 3 * STEP,
};

static uint64_t constant_of(uint32_t instruction)
{
    return instruction >> 10 & 0xfff;
}

/** x29 and x30 are the caller's. */
static void leave_by_link(struct hs_walk *walk, const struct hs_frame *frame, uint64_t sp,
                          struct unwind_frame *caller)
{
    hs_resume_at(walk, caller, hs_register(walk, frame, LR), sp);
    hs_pass_register(frame, caller, FP);
}

struct depth {
    /** From sp up to the caller's sp. */
    uint64_t bytes;
    bool has_record;
};

/** Whatever else a prologue does, such as banging the stack, leaves sp, x29 and x30 alone. */
static struct depth depth_in_prologue(struct hs_walk *walk, const struct hs_frame *frame,
                                      uint64_t start)
{
    struct hs_excerpt code;
    struct depth depth = {0};
    uint64_t size = frame->blob.frame_size;
    hs_read_excerpt(&walk->guest, &code, start, frame->blob.code_end);
    for (uint64_t at = start; at < frame->state.pc && !(depth.has_record && depth.bytes == size);
         at += STEP) {
        uint32_t instruction = hs_instruction_at(&code, at);
        if (!instruction || instruction == RET) {
            hs_cannot_tell(walk, frame);
            break;
        }
        if ((instruction & BUT_CONSTANT) == SUB_SP)
            depth.bytes += constant_of(instruction);
        else if (instruction == SUB_SP_X8)
            depth.bytes = size;
        else if (instruction == PUSH_RECORD)
            depth = (struct depth){depth.bytes + RECORD_SIZE, true};
        else if ((instruction & BUT_PAIR_OFFSET) == STORE_RECORD)
            depth.has_record = true;
    }
    return depth;
}

/** adr x8, the poll; str x8, [x28 + saved exception pc]; b to the SafepointBlob */
static bool is_in_poll_slow_path(const struct hs_excerpt *code, uint64_t pc)
{
    for (uint64_t back = 0; back <= 2; back++) {
        uint64_t start = pc - back * STEP;
        if ((hs_instruction_at(code, start) & BUT_ADR_DISTANCE) == ADR_X8 &&
            (hs_instruction_at(code, start + STEP) & BUT_CONSTANT) == STR_X8_IN_THREAD &&
            (hs_instruction_at(code, start + STEP + STEP) & BUT_DISTANCE) == B)
            return true;
    }
    return false;
}

static struct depth depth_past_prologue(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct hs_blob *blob = &frame->blob;
    struct hs_excerpt code;
    uint64_t pc = frame->state.pc;
    hs_read_excerpt(&walk->guest, &code,
                    pc - blob->code_begin > TAIL_REACH ? pc - TAIL_REACH : blob->code_begin,
                    blob->code_end - pc > TAIL_REACH ? pc + TAIL_REACH : blob->code_end);
    if (hs_instruction_at(&code, pc) == POP_RECORD)
        return (struct depth){RECORD_SIZE, true};
    if (is_in_poll_slow_path(&code, pc))
        return (struct depth){0};
    for (uint64_t at = pc - STEP; hs_excerpt_has(&code, at, STEP); at -= STEP) {
        uint32_t instruction = hs_instruction_at(&code, at);
        if (instruction == RET || (instruction & BUT_DISTANCE) == B)
            break;
        if (instruction == POP_RECORD || ((instruction & BUT_CONSTANT) == ADD_SP &&
                                          constant_of(instruction) == blob->frame_size))
            return (struct depth){0};
    }
    return (struct depth){blob->frame_size, true};
}

static void leave_sized(struct hs_walk *walk, const struct hs_frame *frame,
                        struct unwind_frame *caller)
{
    struct depth depth = {frame->blob.frame_size, true};
    if (depth.bytes == 0)
        hs_cannot_tell(walk, frame);
    if (frame->state.interrupted && !frame->original_pc) {
        uint64_t prologue = hs_prologue_of(walk, frame);
        if (prologue)
            depth = depth_in_prologue(walk, frame, prologue);
        if (depth.bytes == frame->blob.frame_size && depth.has_record)
            depth = depth_past_prologue(walk, frame);
    }
    uint64_t sp = hs_sp(walk, frame) + depth.bytes;
    if (depth.has_record)
        hs_leave_by_record(walk, sp - RECORD_SIZE, sp, caller);
    else
        leave_by_link(walk, frame, sp, caller);
}

/** The life of an interpreter frame, in order. */
enum stage {
    /** The sender's sp is in x13, the method in x12. */
    ENTERED,
    /** x29 points to the frame. */
    LINKED,
    COMPLETE,
    /** The sender's sp is in x20, and the record on top of the stack. */
    LEAVING,
    LEFT,
};

/** mov sp, x29; ldp x29, x30; sp from x20; and `ret`, or a load and a jump to compiled code. */
static enum stage stage_in_removal(struct hs_walk *walk, const struct hs_frame *frame)
{
    struct hs_excerpt code;
    uint64_t pc = frame->state.pc;
    hs_read_excerpt(&walk->guest, &code, pc - REMOVAL_REACH - STEP, pc + STEP + STEP);
    uint64_t pop = hs_find_instruction(&code, pc - REMOVAL_REACH, POP_RECORD, WHOLE);
    if (pop > pc || hs_find_instruction(&code, pop, RET, WHOLE) < pc)
        return COMPLETE;
    uint32_t next = hs_instruction_at(&code, pop + STEP);
    if (hs_instruction_at(&code, pop - STEP) != MOV_SP_FP ||
        (next != ALIGN_SP_TO_ESP && next != MOV_SP_ESP))
        hs_cannot_tell(walk, frame);
    return pc == pop ? LEAVING : LEFT;
}

static enum stage interpreter_stage(struct hs_walk *walk, const struct hs_frame *frame)
{
    struct hs_excerpt code;
    uint64_t pc = frame->state.pc;
    if (frame->codelet.role == HS_IRREGULAR)
        hs_cannot_tell(walk, frame);
    if (!frame->state.interrupted)
        return COMPLETE;
    if (frame->codelet.role == HS_METHOD_ENTRY) {
        // The record is stored, then x29 is set, then the sender's sp is stored.
        hs_read_excerpt(&walk->guest, &code, frame->codelet.begin, frame->codelet.end);
        uint64_t store = hs_find_instruction(&code, code.start, STORE_RECORD, BUT_PAIR_OFFSET);
        if (store == UINT64_MAX)
            hs_cannot_tell(walk, frame); // An intrinsic, which makes no frame.
        else if (pc <= store + STEP + STEP)
            return pc <= store + STEP ? ENTERED : LINKED;
    }
    return stage_in_removal(walk, frame);
}

static struct hs_activation read_activation(struct hs_walk *walk, const struct hs_frame *frame)
{
    enum stage stage = interpreter_stage(walk, frame);
    if (stage < COMPLETE)
        return (struct hs_activation){.method = hs_register(walk, frame, METHOD_REGISTER)};
    if (stage > COMPLETE)
        return (struct hs_activation){0};
    uint64_t fp = hs_register(walk, frame, FP);
    return (struct hs_activation){hs_slot(walk, fp, METHOD), hs_slot(walk, fp, BCP),
                                  hs_slot(walk, fp, LOCALS)};
}

static void leave_interpreter(struct hs_walk *walk, const struct hs_frame *frame,
                              struct unwind_frame *caller)
{
    enum stage stage = interpreter_stage(walk, frame);
    uint64_t sp = stage == COMPLETE
                      ? hs_slot(walk, hs_register(walk, frame, FP), SENDER_SP)
                      : hs_register(walk, frame, stage < COMPLETE ? SENDER_SP_REGISTER : ESP);
    if (stage == ENTERED || stage == LEFT)
        leave_by_link(walk, frame, sp, caller);
    else
        hs_leave_by_record(walk, hs_register(walk, frame, FP), sp, caller);
}

/** One blob holds the i2c adapter and, after it, the c2i adapter, which lowers sp. */
static void leave_adapter(struct hs_walk *walk, const struct hs_frame *frame,
                          struct unwind_frame *caller)
{
    struct hs_excerpt code;
    uint64_t pc = frame->state.pc;
    hs_read_excerpt(&walk->guest, &code, frame->blob.code_begin, frame->blob.code_end);
    uint64_t extension = hs_find_instruction(&code, code.start, MOV_X13_SP, WHOLE);
    // Before it adapts, c2i may call the VM to patch its caller.
    uint64_t patching = hs_find_instruction(&code, code.start, PUSH_RECORD, WHOLE);
    if (extension == UINT64_MAX || (pc > patching && pc < extension))
        hs_cannot_tell(walk, frame);
    leave_by_link(
        walk, frame,
        pc > extension ? hs_register(walk, frame, SENDER_SP_REGISTER) : hs_sp(walk, frame), caller);
}

static void restore_saves(struct hs_walk *walk, uint64_t fp, struct unwind_frame *caller)
{
    for (int i = 0; i < GENERAL_SAVES + VECTOR_SAVES; i++) {
        int number = i < GENERAL_SAVES ? X19 + i : D8 + i - GENERAL_SAVES;
        unwind_frame_set(caller, (uint32_t)number, hs_slot(walk, fp, FIRST_SAVE - i));
    }
}

static void leave_call_stub(struct hs_walk *walk, const struct hs_frame *frame,
                            struct unwind_frame *caller)
{
    const struct hs_blob *blob = &frame->blob;
    uint64_t pc = frame->state.pc;
    uint64_t sp = hs_sp(walk, frame);
    uint64_t call = hs_word(&walk->guest, walk->structs->statics.call_stub_return);
    struct hs_excerpt code;
    hs_read_excerpt(
        &walk->guest, &code,
        call - blob->code_begin > CALL_STUB_REACH ? call - CALL_STUB_REACH : blob->code_begin,
        blob->code_end - call > CALL_STUB_REACH ? call + CALL_STUB_REACH : blob->code_end);
    uint64_t entry = hs_find_instruction(&code, code.start, PUSH_RECORD, WHOLE);
    uint64_t last_save = hs_find_instruction(&code, entry, CALL_STUB_LAST_SAVE, WHOLE);
    uint64_t pop = hs_find_instruction(&code, call, POP_RECORD, WHOLE);
    if (last_save > call || pop == UINT64_MAX || pc < entry || pc > pop + STEP) {
        hs_cannot_tell(walk, frame);
    } else if (pc == entry || pc > pop) {
        leave_by_link(walk, frame, sp, caller);
    } else if (pc == entry + STEP || pc == pop) {
        hs_leave_by_record(walk, sp, sp + RECORD_SIZE, caller);
    } else {
        uint64_t fp = hs_register(walk, frame, FP);
        hs_leave_by_record(walk, fp, fp + RECORD_SIZE, caller);
        if (pc > last_save)
            restore_saves(walk, fp, caller);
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
        leave_by_link(walk, frame, hs_sp(walk, frame), caller);
        break;
    default:
        leave_sized(walk, frame, caller);
    }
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
    .quiet_deopt_bytes = 2 * STEP,
    .register_count = REGISTER_COUNT,
    .read_activation = read_activation,
    .leave = leave,
    .call_wrapper = call_wrapper,
    .follow_anchor = follow_anchor,
};
