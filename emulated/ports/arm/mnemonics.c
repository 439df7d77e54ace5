/* Encodings from the ARMv7-A Architecture Reference Manual, chapter A8. */
#include "emulated/ports/arm/mnemonics.h"

#include "emulated/synth/relocation.h"
#include "support/endian.h"

#include <elf.h>

enum {
    LOW_REGISTERS = 0xff,
    NO_ENCODING = 0xffff,
    /** Of Thumb's `addw` and `subw`. */
    PLAIN_IMMEDIATE_LIMIT = 1 << 12,
    /** How far ahead of an ARM instruction the pc reads. */
    PC_LEAD = 8,
};

static const struct {
    uint32_t arm;
    uint32_t thumb;
} opcodes[] = {[AND] = {0, 0}, [SUB] = {2, 13}, [ADD] = {4, 8}, [BIC] = {14, 1}};

static void narrow(struct code *code, uint32_t instruction)
{
    bytes_add_word(&code->text, 2, instruction);
}

/** A Thumb instruction is written as the manual has it, with its first halfword on the left. */
static void wide(struct code *code, uint32_t arm, uint32_t thumb)
{
    bytes_add_word(&code->text, 4, code->mode ? thumb << 16 | thumb >> 16 : arm);
}

static void short_if_thumb(struct code *code, uint32_t arm, uint32_t thumb)
{
    bytes_add_word(&code->text, code->mode ? 2 : 4, code->mode ? thumb : arm);
}

static bool is_low(const struct code *code, uint32_t reg)
{
    return code->mode && LISTED(reg) & LOW_REGISTERS;
}

static uint32_t rotate_left(uint32_t value, uint32_t count)
{
    return value << count | value >> (-count & 31);
}

/** The twelve bits that stand for a byte and its rotation. */
static uint32_t modified_immediate(const struct code *code, uint32_t value)
{
    for (uint32_t count = 0; count < 32; count++) {
        uint32_t byte = rotate_left(value, count);
        if (byte > UINT8_MAX)
            continue;
        if (count == 0 || (!code->mode && count % 2 == 0))
            return count << 7 | byte;
        if (code->mode && count >= 8 && byte & 0x80)
            return count << 7 | (byte & 0x7f);
    }
    return NO_ENCODING;
}

/** Thumb's fields i, imm3 and imm8. */
static uint32_t spread(uint32_t twelve_bits)
{
    return (twelve_bits & 0x800) << 15 | (twelve_bits & 0x700) << 4 | (twelve_bits & 0xff);
}

static bool is_plain_immediate(const struct code *code, enum operation operation, uint32_t value)
{
    return code->mode && (operation == ADD || operation == SUB) && value < PLAIN_IMMEDIATE_LIMIT;
}

bool arm_is_immediate(const struct code *code, enum operation operation, uint32_t value)
{
    return modified_immediate(code, value) != NO_ENCODING ||
           is_plain_immediate(code, operation, value);
}

void arm_immediate(struct code *code, enum operation operation, uint32_t to, uint32_t from,
                   uint32_t value)
{
    uint32_t bits = modified_immediate(code, value);
    bool counts_words =
        is_plain_immediate(code, operation, value) && from == ARM_SP && !(value % 4);
    if (counts_words && to == ARM_SP && value / 4 <= INT8_MAX)
        narrow(code, (operation == ADD ? 0xb000 : 0xb080) | value / 4);
    else if (counts_words && operation == ADD && is_low(code, to) && value / 4 <= UINT8_MAX)
        narrow(code, 0xa800 | to << 8 | value / 4);
    else if (bits == NO_ENCODING)
        wide(code, 0,
             (operation == ADD ? 0xf2000000 : 0xf2a00000) | from << 16 | to << 8 | spread(value));
    else
        wide(code, 0xe2000000 | opcodes[operation].arm << 21 | from << 16 | to << 12 | bits,
             0xf0000000 | opcodes[operation].thumb << 21 | from << 16 | to << 8 | spread(bits));
}

void arm_operate(struct code *code, enum operation operation, uint32_t to, uint32_t left,
                 uint32_t right)
{
    wide(code, 0xe0000000 | opcodes[operation].arm << 21 | left << 16 | to << 12 | right,
         0xea000000 | opcodes[operation].thumb << 21 | left << 16 | to << 8 | right);
}

/** The operands of a Thumb instruction of two bytes that takes any registers. */
static uint32_t any_two(uint32_t first, uint32_t second)
{
    return (first & 8) << 4 | second << 3 | (first & 7);
}

void arm_mov(struct code *code, uint32_t to, uint32_t from)
{
    short_if_thumb(code, 0xe1a00000 | to << 12 | from, 0x4600 | any_two(to, from));
}

static void move_half(struct code *code, bool is_top, uint32_t to, uint32_t half)
{
    wide(code, (is_top ? 0xe3400000 : 0xe3000000) | half >> 12 << 16 | to << 12 | (half & 0xfff),
         (is_top ? 0xf2c00000 : 0xf2400000) | half >> 12 << 16 | to << 8 | spread(half));
}

void arm_mov_constant(struct code *code, uint32_t to, uint32_t value)
{
    move_half(code, false, to, value & UINT16_MAX);
    if (value > UINT16_MAX)
        move_half(code, true, to, value >> 16);
}

void arm_mov_address(struct code *code, uint32_t to, struct label label)
{
    code_refer_to_address(code, label);
    move_half(code, false, to, 0);
    move_half(code, true, to, 0);
}

void arm_cmp(struct code *code, uint32_t left, uint32_t right)
{
    short_if_thumb(code, 0xe1500000 | left << 16 | right,
                   (is_low(code, left | right) ? 0x4280 : 0x4500) | any_two(left, right));
}

void arm_tst(struct code *code, uint32_t reg, uint32_t mask)
{
    wide(code, 0xe3100000 | reg << 16 | mask, 0xf0100f00 | reg << 16 | mask);
}

static void transfer_word(struct code *code, uint32_t loads, uint32_t reg, uint32_t base,
                          uint32_t offset)
{
    uint32_t operands = loads << 20 | base << 16 | reg << 12 | offset;
    if (is_low(code, reg) && base == ARM_SP && offset / 4 <= UINT8_MAX)
        narrow(code, 0x9000 | loads << 11 | reg << 8 | offset / 4);
    else
        wide(code, 0xe5800000 | operands, 0xf8c00000 | operands);
}

void arm_ldr(struct code *code, uint32_t to, uint32_t base, uint32_t offset)
{
    transfer_word(code, true, to, base, offset);
}

void arm_str(struct code *code, uint32_t from, uint32_t base, uint32_t offset)
{
    transfer_word(code, false, from, base, offset);
}

void arm_push(struct code *code, uint32_t list)
{
    uint32_t only = (uint32_t)__builtin_ctz(list);
    if (code->mode && !(list & ~(LOW_REGISTERS | LISTED(ARM_LR))))
        narrow(code, 0xb400 | list >> ARM_LR << 8 | (list & LOW_REGISTERS));
    else if (list == LISTED(only))
        wide(code, 0xe52d0004 | only << 12, 0xf84d0d04 | only << 12);
    else
        wide(code, 0xe92d0000 | list, 0xe92d0000 | list);
}

void arm_pop(struct code *code, uint32_t list)
{
    uint32_t only = (uint32_t)__builtin_ctz(list);
    if (code->mode && !(list & ~(LOW_REGISTERS | LISTED(ARM_PC))))
        narrow(code, 0xbc00 | list >> ARM_PC << 8 | (list & LOW_REGISTERS));
    else if (list == LISTED(only))
        wide(code, 0xe49d0004 | only << 12, 0xf85d0b04 | only << 12);
    else
        wide(code, 0xe8bd0000 | list, 0xe8bd0000 | list);
}

/** Both instruction sets have the same encoding. Only d0 to d15 are named. */
static void floating(struct code *code, uint32_t instruction)
{
    wide(code, instruction, instruction);
}

void arm_vpush(struct code *code, uint32_t first, uint32_t count)
{
    floating(code, 0xed2d0b00 | (first - ARM_D0) << 12 | 2 * count);
}

void arm_vpop(struct code *code, uint32_t first, uint32_t count)
{
    floating(code, 0xecbd0b00 | (first - ARM_D0) << 12 | 2 * count);
}

void arm_vmov(struct code *code, uint32_t to, uint32_t low, uint32_t high)
{
    floating(code, 0xec400b10 | high << 16 | low << 12 | (to - ARM_D0));
}

void arm_b(struct code *code, struct label target)
{
    code_refer(code, target);
    wide(code, 0xea000000, 0xf000b800);
}

void arm_bl(struct code *code, struct label target)
{
    code_refer(code, target);
    wide(code, 0xeb000000, 0xf000f800);
}

void arm_b_if(struct code *code, enum condition condition, struct label target)
{
    code_refer(code, target);
    short_if_thumb(code, (uint32_t)condition << 28 | 0x0a000000, 0xd000 | condition << 8);
}

void arm_bx(struct code *code, uint32_t target)
{
    short_if_thumb(code, 0xe12fff10 | target, 0x4700 | target << 3);
}

void arm_blx(struct code *code, uint32_t target)
{
    short_if_thumb(code, 0xe12fff30 | target, 0x4780 | target << 3);
}

void arm_nop(struct code *code)
{
    wide(code, 0xe320f000, 0xf3af8000);
}

void arm_svc(struct code *code)
{
    short_if_thumb(code, 0xef000000, 0xdf00);
}

void arm_jump_through(struct code *code, uint64_t slot)
{
    uint32_t distance = (uint32_t)(slot - code_address(code) - PC_LEAD);
    wide(code, 0xe28fc200 | distance >> 28, 0);
    wide(code, 0xe28cc600 | (distance >> 20 & UINT8_MAX), 0);
    wide(code, 0xe28cca00 | (distance >> 12 & UINT8_MAX), 0);
    wide(code, 0xe5bcf000 | (distance & 0xfff), 0);
}

struct conditional arm_begin_if(struct code *code, enum condition condition)
{
    if (code->mode)
        narrow(code, 0xbf00 | condition << 4);
    return (struct conditional){condition, code->text.size};
}

void arm_end_if(struct code *code, struct conditional block)
{
    uint8_t *text = code->text.data;
    uint32_t count = 0;
    for (size_t at = block.start; at < code->text.size; count++) {
        if (!code->mode)
            text[at + 3] = (uint8_t)(block.condition << 4 | (text[at + 3] & 0xf));
        at += code->mode && text[at + 1] < 0xe8 ? 2 : 4;
    }
    // The mask repeats the condition's lowest bit for each further instruction, and ends in a 1.
    uint32_t end = 0x10U >> count;
    if (code->mode)
        text[block.start - 2] |= (uint8_t)(block.condition & 1 ? 0x10 - end : end);
}

static void relocate(uint32_t type, uint8_t *instruction, uint64_t value)
{
    relocation_apply(relocation_kind(&arch_arm, type), &arch_arm, instruction, 0, value);
}

/** Until it is linked, an ARM branch has zeroes where a Thumb branch has its opcode. */
void arm_link(uint8_t *instruction, int64_t distance)
{
    bool is_short = instruction[1] >> 4 == 0xd;
    uint32_t type = !instruction[1] ? R_ARM_CALL : is_short ? R_ARM_THM_PC9 : R_ARM_THM_PC22;
    relocate(type, instruction,
             (uint64_t)(distance + arm_assembly.branch_addends[type != R_ARM_CALL]));
}

void arm_link_address(uint8_t *instructions, uint64_t address)
{
    bool is_thumb = instructions[3] >> 4 != ALWAYS;
    relocate(is_thumb ? R_ARM_THM_MOVW_ABS_NC : R_ARM_MOVW_ABS_NC, instructions, address);
    relocate(is_thumb ? R_ARM_THM_MOVT_ABS : R_ARM_MOVT_ABS, instructions + 4, address);
}
