/* tests/unit/instructions_test.c finds what belongs in these tables. */
#include "emulated/ports/x86_64/assists.h"

#include "emulated/ports/x86_64/cpuid.h"
#include "emulated/ports/x86_64/float_status.h"
#include "emulated/ports/x86_64/prefixes.h"
#include "emulated/ports/x86_64/stand_ins.h"
#include "emulated/ports/x86_64/x86_64.h"

#include <capstone.h>
#include <unicorn/unicorn.h>

enum assist {
    ASSIST_NONE,
    ASSIST_TIME_STAMP,
    ASSIST_TIME_STAMP_AND_CPU,
    ASSIST_CPUID,
    ASSIST_NEW_BLOCK,
    ASSIST_PRIVILEGED,
    ASSIST_FLOAT_FLAGS,
    ASSIST_X87_DIVISION,
    /** Plus an index into stand_ins[]. */
    ASSIST_STAND_IN,
    /** Added to any other. Unicorn does not check that an SSE operand is aligned. */
    ASSIST_ALIGNED = 0x1000,
};

enum {
    VEX_MAP_0F38 = 2,
    VEX_MAP_0F3A = 3,
    /** In those two maps, the opcodes from here up are BMI's, on general registers. */
    VEX_FIRST_SCALAR_OPCODE = 0xf0,
    /** A list of Capstone's ids has fewer, and ends with 0. */
    ID_LIMIT = 24,
};

#define IS_AMONG(decoded, ...) is_among((decoded), (const x86_insn[]){__VA_ARGS__, X86_INS_INVALID})

static bool is_among(const cs_insn *decoded, const x86_insn *ids)
{
    for (size_t i = 0; ids[i]; i++)
        if (ids[i] == decoded->id)
            return true;
    return false;
}

static const cs_x86_op *memory_operand(const cs_insn *decoded)
{
    const cs_x86 *detail = &decoded->detail->x86;
    for (size_t i = 0; i < detail->op_count; i++)
        if (detail->operands[i].type == X86_OP_MEM)
            return &detail->operands[i];
    return NULL;
}

static bool names_register(const cs_insn *decoded, x86_reg first, x86_reg last)
{
    const cs_x86 *detail = &decoded->detail->x86;
    for (size_t i = 0; i < detail->op_count; i++)
        if (detail->operands[i].type == X86_OP_REG && detail->operands[i].reg >= first &&
            detail->operands[i].reg <= last)
            return true;
    return false;
}

static bool has_memory(const cs_insn *decoded)
{
    return memory_operand(decoded);
}

static bool is_mmx_with_memory(const cs_insn *decoded)
{
    return has_memory(decoded) && names_register(decoded, X86_REG_MM0, X86_REG_MM7);
}

static bool has_prefix(const cs_insn *decoded, uint8_t prefix)
{
    for (const uint8_t *at = decoded->bytes; is_prefix(*at); at++)
        if (*at == prefix)
            return true;
    return false;
}

static bool is_locked(const cs_insn *decoded)
{
    return has_prefix(decoded, PREFIX_LOCK);
}

static bool has_32_bits(const cs_insn *decoded)
{
    return decoded->detail->x86.operands[0].size == 4;
}

static bool shifts_memory_by_cl(const cs_insn *decoded)
{
    return has_memory(decoded) && names_register(decoded, X86_REG_CL, X86_REG_CL);
}

static bool has_one_register_twice(const cs_insn *decoded)
{
    const cs_x86_op *operands = decoded->detail->x86.operands;
    return !has_memory(decoded) && operands[0].reg == operands[1].reg;
}

static bool is_horizontal(const cs_insn *decoded)
{
    return IS_AMONG(decoded, X86_INS_PHADDW, X86_INS_PHADDD, X86_INS_PHADDSW, X86_INS_PHSUBW,
                    X86_INS_PHSUBD, X86_INS_PHSUBSW) &&
           has_one_register_twice(decoded);
}

/** Capstone's versions name these differently, so they go by their bytes. */
static bool is_fcomi(const cs_insn *decoded)
{
    const uint8_t *end = decoded->bytes + decoded->size;
    return decoded->mnemonic[0] == 'f' && !has_memory(decoded) && decoded->size >= 2 &&
           (end[-2] == 0xdb || end[-2] == 0xdf) && end[-1] >= 0xe8 && end[-1] < 0xf8;
}

/** A row applies if the id is among its own, or it has none; and if its condition, if any, holds.
 */
static const struct {
    stand_in *run;
    bool (*condition)(const cs_insn *decoded);
    x86_insn ids[ID_LIMIT];
} stand_ins[] = {
    {run_cmpxchg, has_32_bits, {X86_INS_CMPXCHG}},
    {run_neg, is_locked, {X86_INS_NEG}},
    {run_bit_scan, has_32_bits, {X86_INS_BSF, X86_INS_BSR}},
    {run_shift, shifts_memory_by_cl, {X86_INS_SHL, X86_INS_SAL, X86_INS_SHR, X86_INS_SAR}},
    {run_double_shift, has_memory, {X86_INS_SHLD, X86_INS_SHRD}},
    {run_popcnt, NULL, {X86_INS_POPCNT}},
    {run_movbe, NULL, {X86_INS_MOVBE}},
    {run_bextr, NULL, {X86_INS_BEXTR}},
    {run_bzhi, NULL, {X86_INS_BZHI}},
    {run_blsi, NULL, {X86_INS_BLSI}},
    {run_pdep, NULL, {X86_INS_PDEP}},
    {run_pext, NULL, {X86_INS_PEXT}},
    {run_rorx, has_memory, {X86_INS_RORX}},
    {run_horizontal, is_horizontal, {0}},
    {run_pclmulqdq, NULL, {X86_INS_PCLMULQDQ}},
    {run_scalar_estimate, NULL, {X86_INS_RCPSS, X86_INS_RSQRTSS}},
    {run_packed_estimate, NULL, {X86_INS_RCPPS, X86_INS_RSQRTPS}},
    {run_round, NULL, {X86_INS_ROUNDSS, X86_INS_ROUNDSD, X86_INS_ROUNDPS, X86_INS_ROUNDPD}},
    {run_cvtps2pd, has_memory, {X86_INS_CVTPS2PD}},
    {run_cvtdq2pd, has_memory, {X86_INS_CVTDQ2PD}},
    {run_dpps, NULL, {X86_INS_DPPS}},
    {run_string_compare,
     NULL,
     {X86_INS_PCMPESTRI, X86_INS_PCMPESTRM, X86_INS_PCMPISTRI, X86_INS_PCMPISTRM}},
    {run_x87_function,
     NULL,
     {X86_INS_F2XM1, X86_INS_FYL2X, X86_INS_FYL2XP1, X86_INS_FPTAN, X86_INS_FPATAN, X86_INS_FXTRACT,
      X86_INS_FPREM, X86_INS_FPREM1, X86_INS_FSCALE, X86_INS_FSIN, X86_INS_FCOS, X86_INS_FSINCOS}},
    {run_fcomi, is_fcomi, {0}},
    {run_fisttp, NULL, {X86_INS_FISTTP}},
    {run_ldmxcsr, NULL, {X86_INS_LDMXCSR}},
    {run_fxrstor, NULL, {X86_INS_FXRSTOR, X86_INS_FXRSTOR64}},
    {run_mmx_unpack, is_mmx_with_memory, {X86_INS_PUNPCKLBW, X86_INS_PUNPCKLWD, X86_INS_PUNPCKLDQ}},
};

/** Unicorn runs the guest in the kernel's ring. */
static bool is_privileged(const cs_insn *decoded)
{
    if (decoded->id == X86_INS_INT) {
        uint8_t vector = decoded->bytes[decoded->size - 1];
        return vector != X86_64_TRAP_BREAKPOINT && vector != X86_64_TRAP_OVERFLOW;
    }
    return IS_AMONG(decoded, X86_INS_IN, X86_INS_INSB, X86_INS_INSW, X86_INS_INSD, X86_INS_OUT,
                    X86_INS_OUTSB, X86_INS_OUTSW, X86_INS_OUTSD, X86_INS_CLI, X86_INS_STI,
                    X86_INS_HLT) ||
           IS_AMONG(decoded, X86_INS_CLTS, X86_INS_INVD, X86_INS_WBINVD, X86_INS_INVLPG,
                    X86_INS_LGDT, X86_INS_LIDT, X86_INS_LLDT, X86_INS_LTR, X86_INS_LMSW,
                    X86_INS_RDMSR, X86_INS_WRMSR, X86_INS_RDPMC, X86_INS_SWAPGS, X86_INS_SYSRET,
                    X86_INS_SYSEXIT, X86_INS_XSETBV) ||
           IS_AMONG(decoded, X86_INS_VMRUN, X86_INS_VMLOAD, X86_INS_VMSAVE, X86_INS_STGI,
                    X86_INS_CLGI, X86_INS_SKINIT, X86_INS_INVLPGA) ||
           names_register(decoded, X86_REG_CR0, X86_REG_DR15) ||
           strcmp(decoded->mnemonic, "wbnoinvd") == 0; // Capstone 4 has no id for it.
}

static bool loads_x87_control(const cs_insn *decoded)
{
    return IS_AMONG(decoded, X86_INS_FLDCW, X86_INS_FLDENV, X86_INS_FRSTOR);
}

static uint32_t assist_of(const cs_insn *decoded)
{
    if (is_privileged(decoded))
        return ASSIST_PRIVILEGED;
    if (IS_AMONG(decoded, X86_INS_RDTSC, X86_INS_RDTSCP))
        return decoded->id == X86_INS_RDTSC ? ASSIST_TIME_STAMP : ASSIST_TIME_STAMP_AND_CPU;
    if (decoded->id == X86_INS_CPUID)
        return ASSIST_CPUID;
    if (loads_x87_control(decoded) ||
        IS_AMONG(decoded, X86_INS_STMXCSR, X86_INS_FXSAVE, X86_INS_FXSAVE64, X86_INS_FNSTSW,
                 X86_INS_FNSTENV, X86_INS_FNSAVE, X86_INS_FNCLEX, X86_INS_FNINIT))
        return ASSIST_FLOAT_FLAGS;
    if (IS_AMONG(decoded, X86_INS_FDIV, X86_INS_FDIVP, X86_INS_FDIVR, X86_INS_FDIVRP, X86_INS_FIDIV,
                 X86_INS_FIDIVR))
        return ASSIST_X87_DIVISION;
    for (uint32_t i = 0; i < COUNT_OF(stand_ins); i++)
        if ((!stand_ins[i].ids[0] || is_among(decoded, stand_ins[i].ids)) &&
            (!stand_ins[i].condition || stand_ins[i].condition(decoded)))
            return ASSIST_STAND_IN + i;
    return ASSIST_NONE;
}

static bool must_be_aligned(const cs_insn *decoded)
{
    const cs_x86_op *operand = memory_operand(decoded);
    // Unicorn lacks SHA altogether. Capstone is wrong about the size of the last four.
    return operand && operand->size == XMM_SIZE &&
           (names_register(decoded, X86_REG_XMM0, X86_REG_XMM15) ||
            names_register(decoded, X86_REG_MM0, X86_REG_MM7)) &&
           !starts_with(decoded->mnemonic, "sha") &&
           !IS_AMONG(decoded, X86_INS_MOVUPS, X86_INS_MOVUPD, X86_INS_MOVDQU, X86_INS_LDDQU,
                     X86_INS_PCMPESTRI, X86_INS_PCMPESTRM, X86_INS_PCMPISTRI, X86_INS_PCMPISTRM,
                     X86_INS_COMISS, X86_INS_COMISD, X86_INS_CVTPS2PD, X86_INS_CVTDQ2PD);
}

static bool loads_segment(const cs_insn *decoded)
{
    static const x86_reg segments[] = {X86_REG_DS, X86_REG_ES, X86_REG_FS, X86_REG_GS, X86_REG_SS};
    const cs_x86_op *target = decoded->detail->x86.operands;
    for (size_t i = 0; i < COUNT_OF(segments); i++)
        if (IS_AMONG(decoded, X86_INS_MOV, X86_INS_POP) && target->type == X86_OP_REG &&
            target->reg == segments[i])
            return true;
    return IS_AMONG(decoded, X86_INS_LSS, X86_INS_LFS, X86_INS_LGS, X86_INS_LCALL, X86_INS_LJMP,
                    X86_INS_RETF, X86_INS_RETFQ, X86_INS_IRET, X86_INS_IRETD, X86_INS_IRETQ);
}

static bool is_misrun(const cs_insn *decoded)
{
    const cs_x86 *detail = &decoded->detail->x86;
    bool is_mmx = names_register(decoded, X86_REG_MM0, X86_REG_MM7);
    const uint8_t *opcode = decoded->bytes;
    while (is_prefix(*opcode))
        opcode++;
    // Unicorn chooses among an opcode's instructions by the first, and a processor by the second.
    bool has_rival_prefixes =
        has_prefix(decoded, PREFIX_OPERAND_SIZE) &&
        (has_prefix(decoded, PREFIX_REPEAT) || has_prefix(decoded, PREFIX_REPEAT_UNTIL)) &&
        (strstr(decoded->op_str, "mm") ||
         IS_AMONG(decoded, X86_INS_ADOX, X86_INS_CVTSS2SI, X86_INS_CVTSD2SI, X86_INS_CVTTSS2SI,
                  X86_INS_CVTTSD2SI));
    bool has_three_opcode_bytes = is_mmx && (opcode[1] == 0x38 || opcode[1] == 0x3a);
    return has_rival_prefixes ||
           IS_AMONG(decoded, X86_INS_FBSTP, X86_INS_EXTRQ, X86_INS_INSERTQ, X86_INS_VMREAD,
                    X86_INS_VMWRITE) ||
           (decoded->id == X86_INS_ENTER &&
            (detail->operands[1].imm != 0 || has_prefix(decoded, PREFIX_OPERAND_SIZE))) ||
           (decoded->id == X86_INS_BSWAP && detail->operands[0].size == 2) ||
           (IS_AMONG(decoded, X86_INS_LAHF, X86_INS_SAHF) && decoded->size > 1) ||
           (IS_AMONG(decoded, X86_INS_CVTPS2PI, X86_INS_CVTTPS2PI) && has_memory(decoded)) ||
           (is_mmx && is_horizontal(decoded)) ||
           (has_three_opcode_bytes && detail->rex & (has_memory(decoded) ? REX_R : REX_R | REX_B));
}

static const char *refusal_of(const cs_insn *decoded)
{
    if (IS_AMONG(decoded, X86_INS_RDRAND, X86_INS_RDSEED))
        return "no two runs would be alike";
    if (decoded->id == X86_INS_SYSENTER ||
        (decoded->id == X86_INS_INT && decoded->bytes[decoded->size - 1] == 0x80))
        return "the 32-bit system calls are not emulated";
    if (loads_segment(decoded) ||
        IS_AMONG(decoded, X86_INS_LAR, X86_INS_LSL, X86_INS_VERR, X86_INS_VERW))
        return "segment descriptors are not emulated";
    return is_misrun(decoded) ? "Unicorn would give a wrong result" : NULL;
}

void x86_64_choose_assist(const cs_insn *decoded, struct instruction *instruction)
{
    instruction->refusal = refusal_of(decoded);
    instruction->assist = assist_of(decoded);
    instruction->needs_completing =
        instruction->assist == ASSIST_X87_DIVISION || loads_x87_control(decoded);
    bool is_string =
        instruction->transfer == TRANSFER_NONE && starts_with(decoded->mnemonic, "rep");
    // When an access misses its TLB, Unicorn 2.1 goes back to an outdated way to compute the flags.
    // Most instructions put that right, unless they fault. These do not, unless they begin a block.
    instruction->repeats =
        !instruction->assist && (is_string || IS_AMONG(decoded, X86_INS_PUSHF, X86_INS_PUSHFQ,
                                                       X86_INS_CMPXCHG8B, X86_INS_CMPXCHG16B));
    if (instruction->repeats)
        instruction->assist = ASSIST_NEW_BLOCK;
    bool only_computes =
        IS_AMONG(decoded, X86_INS_LEA, X86_INS_NOP) ||
        (!has_memory(decoded) && IS_AMONG(decoded, X86_INS_MOV, X86_INS_ADD, X86_INS_SUB,
                                          X86_INS_CMP, X86_INS_TEST, X86_INS_XOR, X86_INS_AND)) ||
        instruction->transfer == TRANSFER_BRANCH;
    instruction->may_spoil_flags = UC_API_MINOR >= 1 && !is_string && !only_computes;
    if (must_be_aligned(decoded))
        instruction->assist |= ASSIST_ALIGNED;
}

/** Unicorn runs some 128-bit VEX forms to a wrong result without any error. */
const char *x86_64_refusal_by_prefix(const uint8_t *code, size_t size)
{
    static const char avx[] = "Unicorn does not emulate AVX; build with -mno-avx";
    while (size > 1 && is_prefix(*code))
        code++, size--;
    if (*code != VEX_THREE_BYTE || size < 4)
        return *code == VEX_TWO_BYTE || *code == EVEX ? avx : NULL;
    unsigned map = code[1] & 0x1f;
    return (map == VEX_MAP_0F38 || map == VEX_MAP_0F3A) && code[3] >= VEX_FIRST_SCALAR_OPCODE ? NULL
                                                                                              : avx;
}

static void assist_with_operands(struct engine *engine, uint32_t assist)
{
    struct operands operands = operands_of(engine);
    uint32_t kind = assist & ~(uint32_t)ASSIST_ALIGNED;
    if (kind != assist && operands.address % XMM_SIZE) {
        engine_trap(engine, X86_64_TRAP_PROTECTION);
    } else if (kind >= ASSIST_STAND_IN) {
        stand_ins[kind - ASSIST_STAND_IN].run(&operands);
        stand_in_finish(engine);
    }
}

void x86_64_assist(struct engine *engine, const struct instruction *instruction)
{
    switch (instruction->assist) {
    case ASSIST_NEW_BLOCK:
        begin_long_string(engine);
        engine_jump(engine, engine->thread->site->pc, 0);
        break;
    case ASSIST_PRIVILEGED:
        engine_trap(engine, X86_64_TRAP_PROTECTION);
        break;
    case ASSIST_FLOAT_FLAGS:
        float_status_gather(engine);
        break;
    case ASSIST_X87_DIVISION:
        float_status_begin_division(engine);
        break;
    case ASSIST_CPUID:
        x86_64_answer_cpuid(engine);
        stand_in_finish(engine);
        break;
    case ASSIST_TIME_STAMP:
    case ASSIST_TIME_STAMP_AND_CPU:
        // Unicorn would give the host's clock, and no two runs would be alike.
        engine_set_register(engine, X86_64_RAX, engine->guest->instruction_count & UINT32_MAX);
        engine_set_register(engine, X86_64_RDX, engine->guest->instruction_count >> 32);
        if (instruction->assist == ASSIST_TIME_STAMP_AND_CPU)
            engine_set_register(engine, X86_64_RCX, 0);
        stand_in_finish(engine);
        break;
    default:
        assist_with_operands(engine, instruction->assist);
        break;
    }
}

void x86_64_complete(struct engine *engine, const struct instruction *instruction)
{
    if (instruction->assist == ASSIST_X87_DIVISION)
        float_status_end_division(engine);
    float_status_refuse_trap(engine);
}
