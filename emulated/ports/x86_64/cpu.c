/* Decoding and running x86_64 code. */
#include "emulated/ports/x86_64/x86_64.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/ports/x86_64/assists.h"
#include "emulated/ports/x86_64/cpuid.h"
#include "emulated/ports/x86_64/float_status.h"
#include "emulated/ports/x86_64/prefixes.h"
#include "emulated/ports/x86_64/state.h"
#include "support/random.h"
#include "support/text.h"

#include <capstone.h>
#include <unicorn/unicorn.h>

enum {
    REMEMBERED_COUNT = 4096
};

static uint32_t callee_saved_bit(x86_reg reg)
{
    if (reg >= X86_REG_XMM6 && reg <= X86_REG_XMM15)
        return (1U | 1U << WIN64_VECTOR_COUNT) << (WIN64_SAVED_XMM6 + reg - X86_REG_XMM6);
    // In the order of Windows's callee_saved, which begins with ours. Only a whole register can be
    // saved.
    static const x86_reg callee_saved[] = {X86_REG_RBX, X86_REG_RBP, X86_REG_R12, X86_REG_R13,
                                           X86_REG_R14, X86_REG_R15, X86_REG_RSI, X86_REG_RDI};
    for (size_t i = 0; i < COUNT_OF(callee_saved); i++)
        if (callee_saved[i] == reg)
            return 1U << i;
    return 0;
}

static bool is_rsp(const cs_x86_op *operand)
{
    return operand->type == X86_OP_REG && operand->reg == X86_REG_RSP;
}

static void classify(const cs_insn *decoded, struct instruction *instruction)
{
    const cs_x86 *detail = &decoded->detail->x86;
    const cs_x86_op *operands = detail->operands;
    switch (decoded->id) {
    case X86_INS_CALL:
        instruction->transfer = TRANSFER_CALL;
        break;
    case X86_INS_RET:
        instruction->transfer = TRANSFER_RETURN;
        instruction->pops = detail->op_count ? (uint16_t)operands[0].imm : 0;
        break;
    case X86_INS_JMP:
        instruction->transfer =
            operands[0].type == X86_OP_IMM ? TRANSFER_JUMP : TRANSFER_INDIRECT_JUMP;
        break;
    case X86_INS_LOOP:
    case X86_INS_LOOPE:
    case X86_INS_LOOPNE:
        instruction->transfer = TRANSFER_BRANCH;
        break;
    case X86_INS_SYSCALL:
        instruction->is_syscall = true;
        break;
    case X86_INS_MOV:
    case X86_INS_POP:
        instruction->loads_sp = is_rsp(&operands[0]);
        break;
    case X86_INS_XCHG:
        instruction->loads_sp = is_rsp(&operands[0]) || is_rsp(&operands[1]);
        break;
    case X86_INS_LEA:
        instruction->loads_sp = is_rsp(&operands[0]) && operands[1].mem.base != X86_REG_RSP;
        break;
    case X86_INS_LEAVE:
        instruction->loads_sp = true;
        break;
    case X86_INS_ENTER:
        instruction->may_read = callee_saved_bit(X86_REG_RBP);
        break;
    default:
        if (memchr(decoded->detail->groups, X86_GRP_JUMP, decoded->detail->groups_count))
            instruction->transfer = TRANSFER_BRANCH;
        break;
    }
}

/** The general register that `reg` is a part of, as a mask of DWARF numbers; else all of them. */
static uint64_t register_mask(x86_reg reg)
{
    // clang-format off
    static const x86_reg parts[][5] = {
        {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
        {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
        {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
        {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
        {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
        {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
        {X86_REG_RBP, X86_REG_EBP}, {X86_REG_RSP, X86_REG_ESP},
        {X86_REG_R8, X86_REG_R8D}, {X86_REG_R9, X86_REG_R9D},
        {X86_REG_R10, X86_REG_R10D}, {X86_REG_R11, X86_REG_R11D},
        {X86_REG_R12, X86_REG_R12D}, {X86_REG_R13, X86_REG_R13D},
        {X86_REG_R14, X86_REG_R14D}, {X86_REG_R15, X86_REG_R15D},
    };
    // clang-format on
    for (size_t number = 0; number < COUNT_OF(parts); number++)
        for (size_t i = 0; i < COUNT_OF(parts[0]) && parts[number][i]; i++)
            if (parts[number][i] == reg)
                return 1UL << number;
    return reg >= X86_REG_XMM0 && reg <= X86_REG_XMM15 ? 0 : UINT64_MAX;
}

/** A REX prefix that is not the last prefix counts for nothing, but Unicorn obeys it. */
static bool has_misplaced_rex(const cs_insn *decoded)
{
    for (size_t i = 0;
         i + 1 < decoded->size && is_prefix(decoded->bytes[i + 1]) && is_prefix(decoded->bytes[i]);
         i++)
        if (is_rex(decoded->bytes[i]))
            return true;
    return false;
}

/** Capstone's lists of the registers written have gaps, so only common opcodes are vouched for. */
static bool changes_only_first_operand(const cs_insn *decoded)
{
    static const x86_insn ids[] = {
        X86_INS_MOV,    X86_INS_MOVABS, X86_INS_MOVZX,  X86_INS_MOVSX,  X86_INS_MOVSXD,
        X86_INS_LEA,    X86_INS_ADD,    X86_INS_SUB,    X86_INS_AND,    X86_INS_OR,
        X86_INS_XOR,    X86_INS_SHL,    X86_INS_SHR,    X86_INS_SAR,    X86_INS_INC,
        X86_INS_DEC,    X86_INS_NEG,    X86_INS_NOT,    X86_INS_ADC,    X86_INS_SBB,
        X86_INS_ROL,    X86_INS_ROR,    X86_INS_MOVUPS, X86_INS_MOVAPS, X86_INS_MOVDQU,
        X86_INS_MOVDQA, X86_INS_PXOR,
    };
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (ids[i] == decoded->id)
            return true;
    return starts_with(decoded->mnemonic, "cmov") || starts_with(decoded->mnemonic, "set") ||
           (decoded->id == X86_INS_IMUL && decoded->detail->x86.op_count > 1);
}

static uint64_t leaves_alone(const cs_insn *decoded, enum transfer transfer)
{
    const cs_x86_op *first = decoded->detail->x86.operands;
    uint64_t operand =
        decoded->detail->x86.op_count && first->type == X86_OP_REG ? register_mask(first->reg) : 0;
    uint64_t written = 1UL << X86_64_RIP;
    // `loop` and `xbegin` are branches too.
    bool changes_nothing = decoded->mnemonic[0] == 'j' || decoded->id == X86_INS_CMP ||
                           decoded->id == X86_INS_TEST || decoded->id == X86_INS_NOP;
    if (transfer == TRANSFER_CALL || transfer == TRANSFER_RETURN || decoded->id == X86_INS_PUSH)
        written |= register_mask(X86_REG_RSP);
    else if (decoded->id == X86_INS_POP)
        written |= register_mask(X86_REG_RSP) | operand;
    else if (!changes_nothing)
        written |= changes_only_first_operand(decoded) ? operand : UINT64_MAX;
    return has_misplaced_rex(decoded) ? 0 : ~written;
}

static void read_operands(const cs_insn *decoded, struct instruction *instruction)
{
    const cs_x86 *detail = &decoded->detail->x86;
    for (size_t i = 0; i < detail->op_count; i++)
        if (detail->operands[i].type == X86_OP_REG)
            instruction->may_read |= callee_saved_bit(detail->operands[i].reg);
    instruction->may_write_vectors =
        strstr(decoded->op_str, "xmm") || strstr(decoded->mnemonic, "xrstor");
}

/** Returns false if Capstone does not know it. */
static bool decode_anew(const uint8_t *code, size_t size, struct instruction *instruction)
{
    // Opening Capstone costs more than decoding a small program, so the handle is kept.
    static csh handle;
    if (!handle && cs_open(CS_ARCH_X86, CS_MODE_64, &handle) == CS_ERR_OK)
        cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);

    cs_insn *decoded = NULL;
    bool is_known = cs_disasm(handle, code, size, 0, 1, &decoded) == 1;
    if (is_known) {
        instruction->size = (uint8_t)decoded->size;
        classify(decoded, instruction);
        read_operands(decoded, instruction);
        x86_64_choose_assist(decoded, instruction);
        instruction->leaves_alone = leaves_alone(decoded, instruction->transfer);
        cs_free(decoded, 1);
    } else {
        // Capstone lacks only newer opcodes, such as rdssp, and none of them transfers control.
        instruction->size = 1;
        instruction->may_write_vectors = true;
    }
    const char *refusal = x86_64_refusal_by_prefix(code, size);
    if (refusal)
        instruction->refusal = refusal;
    return is_known;
}

/** Capstone is slow, and programs have most of their instructions in common. */
static void decode(const uint8_t *code, size_t size, struct instruction *instruction)
{
    static struct remembered {
        uint8_t code[INSTRUCTION_SIZE_LIMIT];
        struct instruction instruction;
    } memory[REMEMBERED_COUNT];

    // An instruction's length is not known yet, so it is looked for by ever longer prefixes.
    uint64_t hashes[INSTRUCTION_SIZE_LIMIT + 1] = {0};
    for (size_t length = 1; length <= size && length <= INSTRUCTION_SIZE_LIMIT; length++) {
        hashes[length] = mix_bits(hashes[length - 1] + code[length - 1] + 1);
        const struct remembered *place = &memory[hashes[length] % REMEMBERED_COUNT];
        if (place->instruction.size == length && memcmp(place->code, code, length) == 0) {
            *instruction = place->instruction;
            return;
        }
    }
    if (decode_anew(code, size, instruction)) {
        struct remembered *place = &memory[hashes[instruction->size] % REMEMBERED_COUNT];
        memcpy(place->code, code, instruction->size);
        place->instruction = *instruction;
    }
}

static void explain_trap(struct engine *engine)
{
    enum {
        TRAP_FLAG = 0x100
    };
    if (engine_special(engine, UC_X86_REG_EFLAGS) & TRAP_FLAG)
        engine_refuse(engine, "single-stepping by the trap flag is not emulated");
    x86_64_forget_trap(engine);
}

static void finish_syscall(struct engine *engine, uint64_t result)
{
    uint64_t flags = 0;
    uc_reg_read(engine->unicorn, UC_X86_REG_EFLAGS, &flags);
    engine_set_register(engine, X86_64_RAX, result);
    engine_set_register(engine, X86_64_RCX,
                        engine->thread->site->pc + engine->thread->site->instruction.size);
    engine_set_register(engine, X86_64_R11, flags);
}

static void set_thread_pointer(struct engine *engine, uint64_t address)
{
    uc_reg_write(engine->unicorn, UC_X86_REG_FS_BASE, &address);
    journal_set(&engine->guest->journal, &engine->thread->registers.thread_pointer, address);
}

static int register_id(uint32_t number)
{
    static const int scalars[] = {UC_X86_REG_RAX, UC_X86_REG_RDX, UC_X86_REG_RCX, UC_X86_REG_RBX,
                                  UC_X86_REG_RSI, UC_X86_REG_RDI, UC_X86_REG_RBP, UC_X86_REG_RSP,
                                  UC_X86_REG_R8,  UC_X86_REG_R9,  UC_X86_REG_R10, UC_X86_REG_R11,
                                  UC_X86_REG_R12, UC_X86_REG_R13, UC_X86_REG_R14, UC_X86_REG_R15,
                                  UC_X86_REG_RIP};
    return number < COUNT_OF(scalars) ? scalars[number]
                                      : UC_X86_REG_XMM0 + (int)(number - COUNT_OF(scalars));
}

const struct arch_decoder x86_64_decoder = {
    .capstone_arch = CS_ARCH_X86,
    .capstone_mode = CS_MODE_64,
    .decode = decode,
};

const struct arch_linux x86_64_linux = {
    .linux_name = "x86_64",
    .triple = "x86_64-linux-gnu",
    .platform = "x86_64",
    .hardware_capabilities = X86_64_BASIC_FEATURES,
    .syscall_abi = SYSCALL_ABI_X86_64,
    .file_numbers = &usual_file_numbers,
    .syscall_number_register = X86_64_RAX,
    .syscall_arguments = {X86_64_RDI, X86_64_RSI, X86_64_RDX, X86_64_R10, X86_64_R8, X86_64_R9},
};

const struct engine_port x86_64_port = {
    .unicorn_arch = UC_ARCH_X86,
    .unicorn_mode = UC_MODE_64,
    // It has all that cpuid.c claims. Unicorn 2.1's default lacks SSE4, and runs `lzcnt` as `bsr`.
    .unicorn_model = UC_CPU_X86_BROADWELL,
    .flags_register = UC_X86_REG_EFLAGS,
    .register_id = register_id,
    .prepare = x86_64_prepare,
    .assist = x86_64_assist,
    .complete = x86_64_complete,
    .state_size = sizeof(struct float_state),
    .explain_trap = explain_trap,
    .finish_syscall = finish_syscall,
    .set_thread_pointer = set_thread_pointer,
};
