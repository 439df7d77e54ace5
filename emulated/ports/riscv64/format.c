/* RV64GC instructions as text, since Capstone 4 has no RISC-V. */
#include "emulated/ports/riscv64/riscv64.h"

#include "emulated/arch/linking.h"
#include "support/alloc.h"
#include "support/bits.h"
#include "support/endian.h"
#include "support/text.h"

/**
 * The first form whose bits match is taken, so an alias stands before its instruction. In `text`:
 *
 *   %d %s %t %u   rd, rs1, rs2 and rs3. In upper case, these and the next are floating registers.
 *   %v %x %y      a compressed instruction's register at bit 2; its short ones at bits 2 and 7
 *   %i %o %h %z   the immediate of an I-type, of a store, of a shift and of a CSR instruction
 *   %l %k         that of lui, and of c.lui
 *   %b            the target of a branch or a jump
 *   %f %w %a      the suffix for a precision, for an atomic's width, and for its ordering
 *   %r %c %p %q   a rounding mode, a CSR, and a fence's two sets
 *
 * A compressed immediate is drawn as in the ISA manual: for bits 12 to 2 of the instruction, which
 * bit of the value each is, in hex. It is in {} if unsigned, and in [] if signed.
 */
struct form {
    uint32_t mask;
    uint32_t bits;
    /** NULL for an encoding that is reserved. */
    const char *text;
};

static const struct form compressed_forms[] = {
    {0xffff, 0x0000, "unimp"},
    {0xffe3, 0x0000, NULL},
    {0xe003, 0x0000, "addi %x, sp, {54987623---}"},
    {0xe003, 0x2000, "fld %X, {543---76---}(%y)"},
    {0xe003, 0x4000, "lw %x, {543---26---}(%y)"},
    {0xe003, 0x6000, "ld %x, {543---76---}(%y)"},
    {0xe003, 0xa000, "fsd %X, {543---76---}(%y)"},
    {0xe003, 0xc000, "sw %x, {543---26---}(%y)"},
    {0xe003, 0xe000, "sd %x, {543---76---}(%y)"},
    {0xffff, 0x0001, "nop"},
    {0xe003, 0x0001, "addi %d, %d, [5-----43210]"},
    {0xef83, 0x2001, NULL},
    {0xf07f, 0x2001, "sext.w %d, %d"},
    {0xe003, 0x2001, "addiw %d, %d, [5-----43210]"},
    {0xe003, 0x4001, "li %d, [5-----43210]"},
    {0xf07f, 0x6001, NULL},
    {0xef83, 0x6101, "addi sp, sp, [9-----46875]"},
    {0xe003, 0x6001, "lui %d, %k"},
    {0xec03, 0x8001, "srli %y, %y, {5-----43210}"},
    {0xec03, 0x8401, "srai %y, %y, {5-----43210}"},
    {0xec03, 0x8801, "andi %y, %y, [5-----43210]"},
    {0xfc63, 0x8c01, "sub %y, %y, %x"},
    {0xfc63, 0x8c21, "xor %y, %y, %x"},
    {0xfc63, 0x8c41, "or %y, %y, %x"},
    {0xfc63, 0x8c61, "and %y, %y, %x"},
    {0xfc63, 0x9c01, "subw %y, %y, %x"},
    {0xfc63, 0x9c21, "addw %y, %y, %x"},
    {0xe003, 0xa001, "j %b"},
    {0xe003, 0xc001, "beqz %y, %b"},
    {0xe003, 0xe001, "bnez %y, %b"},
    {0xe003, 0x0002, "slli %d, %d, {5-----43210}"},
    {0xe003, 0x2002, "fld %D, {5-----43876}(sp)"},
    {0xcf83, 0x4002, NULL},
    {0xe003, 0x4002, "lw %d, {5-----43276}(sp)"},
    {0xe003, 0x6002, "ld %d, {5-----43876}(sp)"},
    {0xffff, 0x8002, NULL},
    {0xffff, 0x8082, "ret"},
    {0xf07f, 0x8002, "jr %d"},
    {0xf003, 0x8002, "mv %d, %v"},
    {0xffff, 0x9002, "ebreak"},
    {0xf07f, 0x9002, "jalr %d"},
    {0xf003, 0x9002, "add %d, %d, %v"},
    {0xe003, 0xa002, "fsd %V, {543876-----}(sp)"},
    {0xe003, 0xc002, "sw %v, {543276-----}(sp)"},
    {0xe003, 0xe002, "sd %v, {543876-----}(sp)"},
};

/* The fields that a mask is made of. */
#define OPCODE 0x7fU
#define RD (0x1fU << 7)
#define FUNCT3 (7U << 12)
#define F3 (OPCODE | FUNCT3)
#define RS1 (0x1fU << 15)
#define RS2 (0x1fU << 20)
#define IMMEDIATE (0xfffU << 20)
#define F6 (F3 | 0x3fU << 26)
#define F7 (F3 | 0x7fU << 25)
/** With the bit that tells single precision from double left out. */
#define FLOAT (OPCODE | 0x3fU << 26)
#define FUSED (OPCODE | 1U << 26)
/** With the bits of width and of ordering left out. */
#define ATOMIC (OPCODE | 3U << 13 | 0x1fU << 27)

static const struct form whole_forms[] = {
    {F3, 0x0003, "lb %d, %i(%s)"},
    {F3, 0x1003, "lh %d, %i(%s)"},
    {F3, 0x2003, "lw %d, %i(%s)"},
    {F3, 0x3003, "ld %d, %i(%s)"},
    {F3, 0x4003, "lbu %d, %i(%s)"},
    {F3, 0x5003, "lhu %d, %i(%s)"},
    {F3, 0x6003, "lwu %d, %i(%s)"},
    {F3, 0x2007, "flw %D, %i(%s)"},
    {F3, 0x3007, "fld %D, %i(%s)"},
    {F3, 0x0023, "sb %t, %o(%s)"},
    {F3, 0x1023, "sh %t, %o(%s)"},
    {F3, 0x2023, "sw %t, %o(%s)"},
    {F3, 0x3023, "sd %t, %o(%s)"},
    {F3, 0x2027, "fsw %T, %o(%s)"},
    {F3, 0x3027, "fsd %T, %o(%s)"},

    {UINT32_MAX, 0x0013, "nop"},
    {F3 | RS1, 0x0013, "li %d, %i"},
    {F3 | IMMEDIATE, 0x0013, "mv %d, %s"},
    {F3, 0x0013, "addi %d, %s, %i"},
    {F3, 0x2013, "slti %d, %s, %i"},
    {F3, 0x3013, "sltiu %d, %s, %i"},
    {F3, 0x4013, "xori %d, %s, %i"},
    {F3, 0x6013, "ori %d, %s, %i"},
    {F3, 0x7013, "andi %d, %s, %i"},
    {F6, 0x00001013, "slli %d, %s, %h"},
    {F6, 0x00005013, "srli %d, %s, %h"},
    {F6, 0x40005013, "srai %d, %s, %h"},
    {F3 | IMMEDIATE, 0x001b, "sext.w %d, %s"},
    {F3, 0x001b, "addiw %d, %s, %i"},
    {F7, 0x0000101b, "slliw %d, %s, %h"},
    {F7, 0x0000501b, "srliw %d, %s, %h"},
    {F7, 0x4000501b, "sraiw %d, %s, %h"},
    {OPCODE, OP_LUI, "lui %d, %l"},
    {OPCODE, OP_AUIPC, "auipc %d, %l"},

    {F7, 0x00000033, "add %d, %s, %t"},
    {F7, 0x40000033, "sub %d, %s, %t"},
    {F7, 0x00001033, "sll %d, %s, %t"},
    {F7, 0x00002033, "slt %d, %s, %t"},
    {F7, 0x00003033, "sltu %d, %s, %t"},
    {F7, 0x00004033, "xor %d, %s, %t"},
    {F7, 0x00005033, "srl %d, %s, %t"},
    {F7, 0x40005033, "sra %d, %s, %t"},
    {F7, 0x00006033, "or %d, %s, %t"},
    {F7, 0x00007033, "and %d, %s, %t"},
    {F7, 0x0000003b, "addw %d, %s, %t"},
    {F7, 0x4000003b, "subw %d, %s, %t"},
    {F7, 0x0000103b, "sllw %d, %s, %t"},
    {F7, 0x0000503b, "srlw %d, %s, %t"},
    {F7, 0x4000503b, "sraw %d, %s, %t"},
    {F7, 0x02000033, "mul %d, %s, %t"},
    {F7, 0x02001033, "mulh %d, %s, %t"},
    {F7, 0x02002033, "mulhsu %d, %s, %t"},
    {F7, 0x02003033, "mulhu %d, %s, %t"},
    {F7, 0x02004033, "div %d, %s, %t"},
    {F7, 0x02005033, "divu %d, %s, %t"},
    {F7, 0x02006033, "rem %d, %s, %t"},
    {F7, 0x02007033, "remu %d, %s, %t"},
    {F7, 0x0200003b, "mulw %d, %s, %t"},
    {F7, 0x0200403b, "divw %d, %s, %t"},
    {F7, 0x0200503b, "divuw %d, %s, %t"},
    {F7, 0x0200603b, "remw %d, %s, %t"},
    {F7, 0x0200703b, "remuw %d, %s, %t"},

    {F3 | RS2, 0x0063, "beqz %s, %b"},
    {F3 | RS2, 0x1063, "bnez %s, %b"},
    {F3, 0x0063, "beq %s, %t, %b"},
    {F3, 0x1063, "bne %s, %t, %b"},
    {F3, 0x4063, "blt %s, %t, %b"},
    {F3, 0x5063, "bge %s, %t, %b"},
    {F3, 0x6063, "bltu %s, %t, %b"},
    {F3, 0x7063, "bgeu %s, %t, %b"},
    {OPCODE | RD, OP_JAL, "j %b"},
    {OPCODE, OP_JAL, "jal %d, %b"},
    {UINT32_MAX, 0x8067, "ret"},
    {F3 | RD | IMMEDIATE, OP_JALR, "jr %s"},
    {F3, OP_JALR, "jalr %d, %i(%s)"},

    {UINT32_MAX, 0x00000073, "ecall"},
    {UINT32_MAX, RISCV_EBREAK, "ebreak"},
    {UINT32_MAX, 0xc0001073, "unimp"},
    {UINT32_MAX, 0x0000100f, "fence.i"},
    {UINT32_MAX, 0x8330000f, "fence.tso"},
    {~(0xffU << 20), 0x000f, "fence %p, %q"},
    {F3, 0x1073, "csrrw %d, %c, %s"},
    {F3, 0x2073, "csrrs %d, %c, %s"},
    {F3, 0x3073, "csrrc %d, %c, %s"},
    {F3, 0x5073, "csrrwi %d, %c, %z"},
    {F3, 0x6073, "csrrsi %d, %c, %z"},
    {F3, 0x7073, "csrrci %d, %c, %z"},

    {ATOMIC | RS2, 0x1000202f, "lr%w%a %d, (%s)"},
    {ATOMIC, 0x1800202f, "sc%w%a %d, %t, (%s)"},
    {ATOMIC, 0x0000202f, "amoadd%w%a %d, %t, (%s)"},
    {ATOMIC, 0x0800202f, "amoswap%w%a %d, %t, (%s)"},
    {ATOMIC, 0x2000202f, "amoxor%w%a %d, %t, (%s)"},
    {ATOMIC, 0x4000202f, "amoor%w%a %d, %t, (%s)"},
    {ATOMIC, 0x6000202f, "amoand%w%a %d, %t, (%s)"},
    {ATOMIC, 0x8000202f, "amomin%w%a %d, %t, (%s)"},
    {ATOMIC, 0xa000202f, "amomax%w%a %d, %t, (%s)"},
    {ATOMIC, 0xc000202f, "amominu%w%a %d, %t, (%s)"},
    {ATOMIC, 0xe000202f, "amomaxu%w%a %d, %t, (%s)"},

    {FUSED, OP_FMADD, "fmadd%f %D, %S, %T, %U%r"},
    {FUSED, OP_FMSUB, "fmsub%f %D, %S, %T, %U%r"},
    {FUSED, OP_FNMSUB, "fnmsub%f %D, %S, %T, %U%r"},
    {FUSED, OP_FNMADD, "fnmadd%f %D, %S, %T, %U%r"},
    {FLOAT, 0x00000053, "fadd%f %D, %S, %T%r"},
    {FLOAT, 0x08000053, "fsub%f %D, %S, %T%r"},
    {FLOAT, 0x10000053, "fmul%f %D, %S, %T%r"},
    {FLOAT, 0x18000053, "fdiv%f %D, %S, %T%r"},
    {FLOAT | RS2, 0x58000053, "fsqrt%f %D, %S%r"},
    {FLOAT | FUNCT3, 0x20000053, "fsgnj%f %D, %S, %T"},
    {FLOAT | FUNCT3, 0x20001053, "fsgnjn%f %D, %S, %T"},
    {FLOAT | FUNCT3, 0x20002053, "fsgnjx%f %D, %S, %T"},
    {FLOAT | FUNCT3, 0x28000053, "fmin%f %D, %S, %T"},
    {FLOAT | FUNCT3, 0x28001053, "fmax%f %D, %S, %T"},
    {FLOAT | FUNCT3, 0xa0000053, "fle%f %d, %S, %T"},
    {FLOAT | FUNCT3, 0xa0001053, "flt%f %d, %S, %T"},
    {FLOAT | FUNCT3, 0xa0002053, "feq%f %d, %S, %T"},
    {FLOAT | FUNCT3 | RS2, 0xe0001053, "fclass%f %d, %S"},
    {FLOAT | RS2, 0xc0000053, "fcvt.w%f %d, %S%r"},
    {FLOAT | RS2, 0xc0100053, "fcvt.wu%f %d, %S%r"},
    {FLOAT | RS2, 0xc0200053, "fcvt.l%f %d, %S%r"},
    {FLOAT | RS2, 0xc0300053, "fcvt.lu%f %d, %S%r"},
    // These three are exact, so assemblers take no rounding mode for them.
    {F7 | RS2, 0x42000053, "fcvt.d.s %D, %S"},
    {F7 | RS2, 0xd2000053, "fcvt.d.w %D, %s"},
    {F7 | RS2, 0xd2100053, "fcvt.d.wu %D, %s"},
    {OPCODE | IMMEDIATE, 0x40100053, "fcvt.s.d %D, %S%r"},
    {OPCODE | IMMEDIATE, 0xd0000053, "fcvt.s.w %D, %s%r"},
    {OPCODE | IMMEDIATE, 0xd0100053, "fcvt.s.wu %D, %s%r"},
    {FLOAT | RS2, 0xd0200053, "fcvt%f.l %D, %s%r"},
    {FLOAT | RS2, 0xd0300053, "fcvt%f.lu %D, %s%r"},
    {F7 | RS2, 0xe0000053, "fmv.x.w %d, %S"},
    {F7 | RS2, 0xe2000053, "fmv.x.d %d, %S"},
    {F7 | RS2, 0xf0000053, "fmv.w.x %D, %s"},
    {F7 | RS2, 0xf2000053, "fmv.d.x %D, %s"},
};

enum {
    /** How many bits of a compressed instruction a drawn immediate spans. */
    DRAWN_WIDTH = 11,
    FIRST_SHORT_REGISTER = 8,
};

static void add_drawn(struct text *text, const char *drawing, uint32_t word)
{
    static const char digits[] = "0123456789ab";
    int64_t value = 0;
    for (unsigned i = 0; i < DRAWN_WIDTH; i++) {
        const char *digit = strchr(digits, drawing[1 + i]);
        int64_t bit = digit ? (int64_t)unsigned_bits(word, 12 - i, 1) << (digit - digits) : 0;
        value += i == 0 && *drawing == '[' ? -bit : bit;
    }
    text_add(text, "%ld", value);
}

/** Returns false if `letter` stands for no register. */
static bool add_register(struct text *text, char letter, uint32_t word)
{
    static const char letters[] = "dstuvxyDSTUVXY";
    static const uint8_t first_bits[] = {7, 15, 20, 27, 2, 2, 7};
    const char *found = strchr(letters, letter);
    if (!found)
        return false;
    size_t index = (size_t)(found - letters);
    unsigned first = first_bits[index % COUNT_OF(first_bits)];
    uint32_t number = strchr("xyXY", letter) ? FIRST_SHORT_REGISTER + unsigned_bits(word, first, 3)
                                             : unsigned_bits(word, first, 5);
    number += index < COUNT_OF(first_bits) ? 0 : RISCV_F0;
    text_add(text, "%s", arch_riscv64.registers[number].name);
    return true;
}

static void add_fence_set(struct text *text, uint32_t set)
{
    for (unsigned i = 0; i < 4; i++)
        if (set & 8U >> i)
            text_add(text, "%c", "iorw"[i]);
    text_add(text, "%s", set ? "" : "0");
}

static uint64_t target_of(uint32_t word, uint64_t pc)
{
    uint8_t code[sizeof(uint64_t)];
    store_word(code, sizeof code, false, word);
    return riscv64_linking.direct_target(code, (word & 3) == 3 ? 4 : 2, pc);
}

static void add_operand(struct text *text, char letter, uint32_t word, uint64_t pc)
{
    static const char *const roundings[] = {", rne", ", rtz", ", rdn", ", rup",
                                            ", rmm", ", 5",   ", 6",   ""};
    static const char *const orderings[] = {"", ".rl", ".aq", ".aqrl"};
    switch (letter) {
    case 'i':
        text_add(text, "%ld", (int64_t)signed_bits(word, 20, 12));
        break;
    case 'o':
        text_add(text, "%ld", (int64_t)(signed_bits(word, 25, 7) << 5 | unsigned_bits(word, 7, 5)));
        break;
    case 'h':
    case 'z':
        text_add(text, "%u",
                 letter == 'h' ? unsigned_bits(word, 20, 6) : unsigned_bits(word, 15, 5));
        break;
    case 'l':
    case 'c':
        text_add(text, "0x%x", word >> (letter == 'l' ? 12 : 20));
        break;
    case 'k':
        text_add(text, "0x%lx",
                 (signed_bits(word, 12, 1) << 5 | unsigned_bits(word, 2, 5)) & 0xfffff);
        break;
    case 'b':
        text_add(text, "0x%lx", target_of(word, pc));
        break;
    case 'f':
        text_add(text, unsigned_bits(word, 25, 1) ? ".d" : ".s");
        break;
    case 'w':
        text_add(text, unsigned_bits(word, 12, 1) ? ".d" : ".w");
        break;
    case 'a':
        text_add(text, "%s", orderings[unsigned_bits(word, 25, 2)]);
        break;
    case 'r':
        text_add(text, "%s", roundings[unsigned_bits(word, 12, 3)]);
        break;
    default:
        add_fence_set(text, unsigned_bits(word, letter == 'p' ? 24 : 20, 4));
    }
}

void riscv64_format(struct text *text, uint32_t word, size_t size, uint64_t pc)
{
    const struct form *form = size == 2 ? compressed_forms : whole_forms;
    const struct form *end =
        form + (size == 2 ? COUNT_OF(compressed_forms) : COUNT_OF(whole_forms));
    while (form < end && (word & form->mask) != form->bits)
        form++;
    for (const char *at = form < end ? form->text : NULL; at && *at; at++) {
        if (strchr("{[", *at)) {
            add_drawn(text, at, word);
            at += DRAWN_WIDTH + 1;
        } else if (*at != '%') {
            text_add(text, "%c", *at);
        } else if (!add_register(text, *++at, word)) {
            add_operand(text, *at, word, pc);
        }
    }
}
