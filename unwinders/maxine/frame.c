#include "maxine/frame.h"

#include <string.h>

#define AARCH64_RET 0xd65f03c0U
/* str xN, [sp, #-16]! and ldr xN, [sp], #16 */
#define AARCH64_PUSH_LR 0xf81f0ffeU
#define AARCH64_PUSH_FP 0xf81f0ffdU
#define AARCH64_POP_LR 0xf84107feU
#define AARCH64_POP_FP 0xf84107fdU
#define AARCH64_BL 0x94000000U
#define AARCH64_BRANCH_MASK 0xfc000000U

enum {
    WORD_SIZE = 8,
    ADAPTER_FP_DEPTH = 16,

    X86_RET_POPPING = 0xc2,
    X86_RET = 0xc3,
    X86_LEAVE = 0xc9,

    AARCH64_PUSH_SIZE = 16,
    /** add sp, sp, #arguments; ret */
    AARCH64_TAIL_SIZE = 8,
};

/** add rsp, 8 */
static const uint8_t x86_drop_word[] = {0x48, 0x83, 0xc4, WORD_SIZE};

static bool saves_fp(const struct managed_routine *routine)
{
    return routine->kind == MAXINE_BASELINE || routine->kind == MAXINE_BASELINE_TO_OPT;
}

/** `link_size` is the stack that a return address takes. */
static bool through(struct maxine_exit *exit, uint64_t return_slot, uint64_t link_size,
                    uint64_t fp_slot)
{
    *exit = (struct maxine_exit){return_slot + link_size, return_slot, fp_slot, false};
    return true;
}

static bool whole_frame(const struct maxine_frame *frame, uint64_t link_size,
                        struct maxine_exit *exit)
{
    const struct managed_routine *routine = &frame->routine;
    if (routine->kind == MAXINE_BASELINE) {
        uint64_t slot = frame->fp + routine->frame_size - routine->locals_size;
        return frame->fp && through(exit, slot, link_size, slot - link_size);
    }
    uint64_t slot = frame->sp + routine->frame_size;
    return through(exit, slot, link_size, saves_fp(routine) ? slot - ADAPTER_FP_DEPTH : 0);
}

static bool interrupted_on_x86_64(struct truestack_walk *host, const struct maxine_frame *frame,
                                  struct maxine_exit *exit)
{
    const struct managed_routine *routine = &frame->routine;
    uint64_t offset = frame->pc - routine->code.address;
    uint64_t rest = routine->code.count - offset;
    uint8_t code[sizeof x86_drop_word] = {0};
    if (!host->read(host, frame->pc, code, rest < sizeof code ? rest : sizeof code))
        return false;
    bool is_early = offset < routine->built_offset;
    if (code[0] == X86_RET || code[0] == X86_RET_POPPING)
        return through(exit, frame->sp, WORD_SIZE, 0);
    if (routine->kind >= MAXINE_BASELINE_TO_OPT) {
        // The address of the method's body lies on top of the return address.
        if (is_early || memcmp(code, x86_drop_word, sizeof code) == 0)
            return through(exit, frame->sp + WORD_SIZE, WORD_SIZE, 0);
    } else if (offset <= routine->prologue_offset) {
        return through(exit, frame->sp, WORD_SIZE, 0);
    } else if (routine->kind == MAXINE_BASELINE && (is_early || code[0] == X86_LEAVE)) {
        // Here rbp is where `enter` puts it.
        return frame->fp && through(exit, frame->fp + WORD_SIZE, WORD_SIZE, frame->fp);
    }
    return whole_frame(frame, WORD_SIZE, exit);
}

static bool interrupted_on_aarch64(struct truestack_walk *host, const struct maxine_frame *frame,
                                   struct maxine_exit *exit)
{
    const struct managed_routine *routine = &frame->routine;
    uint64_t offset = frame->pc - routine->code.address;
    uint32_t code = 0;
    if (!host->read(host, frame->pc, &code, sizeof code))
        return false;
    bool is_early = offset < routine->built_offset;
    bool is_returning = code == AARCH64_RET;
    bool is_entering =
        offset < routine->prologue_offset && (code & AARCH64_BRANCH_MASK) != AARCH64_BL;
    bool pops_arguments = saves_fp(routine) && offset == routine->code.count - AARCH64_TAIL_SIZE;
    if (is_returning || is_entering || pops_arguments || code == AARCH64_PUSH_LR) {
        *exit = (struct maxine_exit){
            .caller_sp =
                frame->sp - (is_returning && saves_fp(routine) ? routine->arguments_size : 0),
        };
        return true;
    }
    if (offset < routine->prologue_offset || code == AARCH64_PUSH_FP || code == AARCH64_POP_LR ||
        (is_early && !saves_fp(routine)))
        return through(exit, frame->sp, AARCH64_PUSH_SIZE, 0);
    if (is_early || code == AARCH64_POP_FP)
        return through(exit, frame->sp + AARCH64_PUSH_SIZE, AARCH64_PUSH_SIZE, frame->sp);
    return whole_frame(frame, AARCH64_PUSH_SIZE, exit);
}

uint64_t maxine_lowest_slot(const struct truestack_walk *host, const struct maxine_frame *frame)
{
    const struct managed_routine *routine = &frame->routine;
    if (host->target->stack_bias)
        return frame->fp + host->target->stack_bias - routine->frame_size;
    return routine->kind == MAXINE_BASELINE ? frame->fp - routine->locals_size : frame->sp;
}

/** Every return has the `restore` in its delay slot, so only entries and prologues lack a window.
 */
static bool on_sparcv9(const struct maxine_frame *frame, struct maxine_exit *exit)
{
    bool has_window = frame->pc - frame->routine.code.address >= frame->routine.built_offset;
    *exit = (struct maxine_exit){has_window ? frame->fp : frame->sp, .has_window = has_window};
    return exit->caller_sp != 0;
}

bool maxine_find_exit(struct truestack_walk *host, const struct maxine_frame *frame,
                      struct maxine_exit *exit)
{
    if (host->target->stack_bias)
        return on_sparcv9(frame, exit);
    bool is_x86_64 = host->target->link_register == TRUESTACK_NO_REGISTER;
    if (!frame->is_interrupted)
        return whole_frame(frame, is_x86_64 ? WORD_SIZE : AARCH64_PUSH_SIZE, exit);
    return (is_x86_64 ? interrupted_on_x86_64 : interrupted_on_aarch64)(host, frame, exit);
}
