#include "emulated/ports/x86_64/win64_decoys.h"

#include "emulated/ports/x86_64/win64_layout.h"
#include "emulated/ports/x86_64/win64_mnemonics.h"

enum {
    TABLE = X86_64_R10
};

static void add_prefixes_of_endings(struct code *code)
{
    static const uint8_t instructions[] = {
        0x48, 0xff, 0xc0,       // inc rax
        0xf3, 0x90,             // pause
        0xf2, 0x0f, 0x10, 0xc0, // movsd xmm0, xmm0
        0x48, 0xff, 0xc8,       // dec rax
    };
    bytes_add(&code->text, instructions, sizeof instructions);
}

/** A near jump forward, a short one back, and a near one again. */
static void add_direct_jumps(struct code *code)
{
    struct label ahead = code_new_label(code);
    struct label done = code_new_label(code);
    jmp(code, ahead);
    uint64_t behind = code_address(code);
    jmp(code, done);
    code_place(code, ahead);
    jump_to(code, behind);
    code_place(code, done);
}

/** What begins an epilog, but goes on to a jump that stays in the function. */
static void add_false_starts(struct code *code, const struct frame *frame)
{
    op_constant(code, ADD, RSP, 0);
    jump_to_next(code);
    if (!frame->frame_register)
        return;
    push(code, X86_64_RAX);
    pop(code, X86_64_RAX);
    jump_to_next(code);
}

/** Without REX.W, as for a switch. Only a jump with mod 00 could end an epilog. */
static void add_indirect_jumps(struct code *code)
{
    static const uint32_t registers[] = {X86_64_RAX, SCRATCH};
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        uint64_t pointer = mov_pointer(code, registers[i]);
        op_constant(code, ADD, RSP, 0);
        jump_through(code, 0, MOD_REGISTER, registers[i]);
        aim_pointer(code, pointer);
    }
    uint64_t pointer = mov_pointer(code, X86_64_RAX);
    mov_constant(code, X86_64_RAX, pointer - WORD_SIZE);
    op_constant(code, ADD, RSP, 0);
    jump_through(code, 0, MOD_DISP8, X86_64_RAX);
    put_signed(code, WORD_SIZE);
    aim_pointer(code, pointer);
}

/** Each is one field away from a release or a pop. rax and r11 hold rsp. */
enum near_miss {
    ADD_TO_RAX,
    ADD_TO_R12,
    CMP_WITH_RSP,
    LEA_FROM_RSP,
    LEA_FROM_RAX,
    LEA_FROM_R11,
    LEA_TO_RAX,
    WIDE_LEA_TO_RAX,
    /** Its last byte has the register of `pop rbx`. */
    MOV_TO_AL,
    /** Its displacement is the opcode of `ret`. */
    LEA_ENDING_IN_RET,
    /** As long as a pop. */
    NOP,
    NEAR_MISS_COUNT,
};

static void add_near_miss(struct code *code, const struct frame *frame, enum near_miss kind)
{
    if (kind == ADD_TO_RAX || kind == ADD_TO_R12)
        op_constant(code, ADD, kind == ADD_TO_RAX ? X86_64_RAX : X86_64_R12, 0);
    else if (kind == CMP_WITH_RSP)
        op_constant(code, CMP, RSP, 0);
    else if (kind == LEA_TO_RAX || kind == WIDE_LEA_TO_RAX)
        lea_with_displacement(code, X86_64_RAX, win64_anchor(frame), 0, kind == WIDE_LEA_TO_RAX);
    else if (kind == MOV_TO_AL)
        bytes_add(&code->text, "\xb0\x13", 2);
    else if (kind == LEA_ENDING_IN_RET)
        lea_with_displacement(code, X86_64_RAX, X86_64_RAX, (int8_t)0xc3, false);
    else if (kind == NOP)
        bytes_add(&code->text, "\x90", 1);
    else if (kind == LEA_FROM_RSP)
        lea_with_displacement(code, RSP, RSP, 0, false);
    else
        lea_with_displacement(code, RSP, kind == LEA_FROM_RAX ? X86_64_RAX : SCRATCH, 0, false);
}

/** The jump would end an epilog, if what comes before it were one. */
static void add_memory_switches(struct code *code, const struct frame *frame)
{
    for (enum near_miss kind = 0; kind < NEAR_MISS_COUNT; kind++) {
        uint64_t pointer = mov_pointer(code, TABLE);
        mov_constant(code, TABLE, pointer);
        mov(code, X86_64_RAX, RSP);
        mov(code, SCRATCH, RSP);
        add_near_miss(code, frame, kind);
        jump_through(code, 0, MOD_MEMORY, TABLE);
        aim_pointer(code, pointer);
    }
}

void win64_add_decoys(struct code *code, const struct frame *frame)
{
    if (HAS_WORD(frame, FALSE_EPILOGS)) {
        add_prefixes_of_endings(code);
        add_direct_jumps(code);
        add_false_starts(code, frame);
        add_indirect_jumps(code);
    }
    if (HAS_WORD(frame, MEMORY_SWITCH))
        add_memory_switches(code, frame);
}
