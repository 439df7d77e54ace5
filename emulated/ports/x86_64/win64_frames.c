/* Frames for x86_64 under Windows: their bodies, and the routines that every program has. */
#include "emulated/ports/x86_64/win64_decoys.h"
#include "emulated/ports/x86_64/win64_epilogs.h"
#include "emulated/ports/x86_64/win64_layout.h"
#include "emulated/ports/x86_64/win64_mnemonics.h"
#include "emulated/ports/x86_64/win64_prologs.h"

enum {
    PROBE_CURSOR = X86_64_R10,
};

static void check_depth(struct code *code)
{
    seh_proc(&code->seh, code_address(code), SEH_NO_LIMIT);
    x86_64_frames.check_depth(code);
}

/** Touches each page of the next rax bytes of stack. It is a leaf. */
static void probe(struct code *code)
{
    struct label again = code_new_label(code);
    mov(code, PROBE_CURSOR, RSP);
    mov(code, SCRATCH, RSP);
    op(code, SUB, SCRATCH, X86_64_RAX);
    op_constant(code, ADD, SCRATCH, PROBE_INTERVAL);
    code_place(code, again);
    op_constant(code, SUB, PROBE_CURSOR, PROBE_INTERVAL);
    touch(code, PROBE_CURSOR);
    op(code, CMP, PROBE_CURSOR, SCRATCH);
    jump_if(code, ABOVE_OR_EQUAL, again);
    ret(code);
}

static void start(struct code *code)
{
    seh_proc(&code->seh, code_address(code), SEH_NO_LIMIT);
    win64_allocate_stack(code, HOME_AREA_SIZE + WORD_SIZE);
    seh_endprologue(&code->seh, code_address(code));
    x86_64_frames.start(code);
}

static void fill(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    win64_add_decoys(code, frame);
    mov_constant(code, VALUE, frame->value);
    if (function->recurse)
        op(code, ADD, VALUE, DEPTH);
    for (size_t i = 0; i < frame->save_count; i++) {
        uint32_t reg = frame->saves[i];
        lea(code, reg < X86_64_XMM0 ? reg : SCRATCH, VALUE, reg);
        if (reg >= X86_64_XMM0)
            fill_vector(code, reg, SCRATCH);
    }
    if (function->size)
        store(code, RSP, frame->locals_offset, VALUE);
    if (function->shape == SHAPE_REALIGN)
        op_constant(code, AND, RSP, -REALIGNMENT);
    if (function->shape == SHAPE_ALLOCA ||
        (function->shape == SHAPE_WIN64 && frame->frame_register)) {
        mov(code, SCRATCH, RSP);
        op_constant(code, AND, SCRATCH, ALLOCA_MASK);
        op_constant(code, ADD, SCRATCH, STACK_ALIGNMENT);
        op(code, SUB, RSP, SCRATCH);
        store(code, RSP, frame->locals_offset, VALUE);
    }
}

/** The frame register leads back, so the tables need nothing more. */
static void enter_stack(struct code *code, const struct frame *frame, uint64_t top)
{
    (void)frame;
    mov_constant(code, SCRATCH, top - STACK_ALIGNMENT - HOME_AREA_SIZE);
    store(code, SCRATCH, HOME_AREA_SIZE, RSP);
    mov(code, RSP, SCRATCH);
}

static void leave_stack(struct code *code)
{
    load(code, RSP, RSP, HOME_AREA_SIZE);
}

/** Windows looks up a return address as it is, so it must lie inside the function. */
static void pad(struct code *code, const struct frame *frame)
{
    if (!frame->function->win64.lacks_padding)
        put_byte(code, OP_INT3);
}

const struct arch_frames x86_64_win64_frames = {
    .code_alignment = 1,
    .return_column = X86_64_RIP,
    .entry_cfa_offset = WORD_SIZE,
    .aliases = (const struct register_alias[]){{"fp", X86_64_RBP}, {NULL, 0}},
    .exit_call = X86_64_EXIT_GROUP,
    .assembly = &x86_64_assembly,
    .code_shapes = &x86_64_code_shapes,
    .lay_out = win64_lay_out,
    .start = start,
    .check_depth = check_depth,
    .prologue = win64_prologue,
    .fill = fill,
    .recurse = x86_64_recurse,
    .call = x86_64_call,
    .jump = x86_64_jump,
    .enter_stack = enter_stack,
    .leave_stack = leave_stack,
    .mark_exit = x86_64_mark_exit,
    .system_call = x86_64_system_call,
    .epilogue = win64_epilogue,
    .link = link_branch,
    .link_far = link_address,
    .pad = pad,
    .probe = probe,
};
