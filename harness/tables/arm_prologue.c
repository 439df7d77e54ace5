#include "harness/tables/arm_prologue.h"

#include "support/alloc.h"
#include "support/endian.h"
#include "support/map.h"
#include "tables/ehabi/constants.h"

#include <capstone.h>
#include <stdlib.h>

enum {
    /** Of the instructions that can run before a frame is built, how many are followed. */
    VISIT_LIMIT = 4096,
    IP = 12,
    /** In a set of registers, bit N is rN, and dN follows them. */
    D0 = 16,
    NOT_IN_SETS = 63,
    /** r4 to r11, lr, and d8 to d15. */
    LOW_PRESERVED = 0x4ff0,
    DOUBLES_PRESERVED = 0xff00,
};

static const uint64_t preserved = LOW_PRESERVED | (uint64_t)DOUBLES_PRESERVED << D0;

struct search {
    const struct module *module;
    struct code_range limits;
    uint32_t fp;
    const struct arch_decoder *decoder;
    csh capstone;
    /** The instruction that was read last, in both forms. */
    cs_insn *last;
    struct instruction decoded;
    VECTOR(uint64_t) pending;
    struct map visited;
    struct arm_prologues found;
};

/** NULL unless they are all within the limits. */
static const uint8_t *bytes_at(const struct search *search, uint64_t address, size_t size)
{
    uint64_t offset = module_file_offset(search->module, address, size);
    return code_range_has(search->limits, address) && offset != UINT64_MAX
               ? search->module->file + offset
               : NULL;
}

/** Moves `*pc` past the instruction. Returns false if there is none. */
static bool read_instruction(struct search *search, uint64_t *pc)
{
    size_t size = bytes_at(search, *pc, sizeof(uint32_t)) ? sizeof(uint32_t) : sizeof(uint16_t);
    const uint8_t *code = bytes_at(search, *pc, size);
    if (!code)
        return false;
    search->decoded = (struct instruction){0};
    search->decoder->decode(code, size, &search->decoded);
    return cs_disasm_iter(search->capstone, &code, &size, pc, search->last);
}

static uint32_t number_of(const cs_arm_op *operand)
{
    int reg = operand->type == ARM_OP_REG ? operand->reg : ARM_REG_INVALID;
    return reg >= ARM_REG_R0 && reg <= ARM_REG_R12   ? (uint32_t)(reg - ARM_REG_R0)
           : reg >= ARM_REG_D0 && reg <= ARM_REG_D31 ? (uint32_t)(reg - ARM_REG_D0) + D0
           : reg == ARM_REG_SP                       ? EHABI_SP
           : reg == ARM_REG_LR                       ? EHABI_LR
                                                     : NOT_IN_SETS;
}

/** What one instruction does to the frame. */
struct effect {
    uint32_t lowers_sp_by;
    /** The preserved registers that it puts on the stack. */
    uint64_t stores;
    /** It changes the sp in some other way. */
    bool ends_prologue;
    bool sets_fp;
    /** With `sets_fp`, if that is from the sp: to how far above it. */
    bool fp_is_from_sp;
    uint32_t fp_offset;
};

static struct effect effect_of_store(const cs_insn *instruction, size_t first, size_t end)
{
    const cs_arm_op *operands = instruction->detail->arm.operands;
    struct effect effect = {0};
    for (size_t i = first; i < end; i++) {
        uint32_t number = number_of(&operands[i]);
        effect.stores |= UINT64_C(1) << number & preserved;
        effect.lowers_sp_by += number >= D0 && number != NOT_IN_SETS ? 8 : 4;
    }
    return effect;
}

static struct effect effect_of_arithmetic(const struct search *search)
{
    const cs_arm *arm = &search->last->detail->arm;
    const cs_arm_op *last = &arm->operands[arm->op_count - 1];
    unsigned id = search->last->id;
    uint32_t to = number_of(arm->operands);
    // Thumb leaves out a source that is the destination too.
    uint32_t from = number_of(&arm->operands[id == ARM_INS_MOV || arm->op_count > 2]);
    uint32_t amount = last->type == ARM_OP_IMM ? (uint32_t)last->imm : 0;
    bool subtracts = id == ARM_INS_SUB || id == ARM_INS_SUBW;
    // A register's value is not known here, so take the least.
    if (to == EHABI_SP && from == EHABI_SP && subtracts)
        return (struct effect){.lowers_sp_by = amount ? amount : EHABI_WORD_SIZE};
    if (to == EHABI_SP)
        return (struct effect){.ends_prologue = true};
    // The APCS goes by way of ip.
    return (struct effect){.sets_fp = to == search->fp && (from == EHABI_SP || from == IP),
                           .fp_is_from_sp = from == EHABI_SP,
                           .fp_offset = subtracts ? -amount : amount};
}

static struct effect effect_of(const struct search *search)
{
    const cs_arm *arm = &search->last->detail->arm;
    const cs_arm_op *last = &arm->operands[arm->op_count ? arm->op_count - 1 : 0];
    struct effect effect = {0};
    switch (search->last->id) {
    case ARM_INS_PUSH:
    case ARM_INS_VPUSH:
        return effect_of_store(search->last, 0, arm->op_count);
    case ARM_INS_STMDB:
        return arm->writeback && number_of(arm->operands) == EHABI_SP
                   ? effect_of_store(search->last, 1, arm->op_count)
                   : effect;
    case ARM_INS_STR:
    case ARM_INS_STRD:
    case ARM_INS_VSTR:
        if (last->type != ARM_OP_MEM || last->mem.base != ARM_REG_SP)
            return effect;
        effect = effect_of_store(search->last, 0, arm->op_count - 1U);
        effect.lowers_sp_by = arm->writeback && last->mem.disp < 0 ? (uint32_t)-last->mem.disp : 0;
        return effect;
    case ARM_INS_MOV:
    case ARM_INS_ADD:
    case ARM_INS_ADDW:
    case ARM_INS_SUB:
    case ARM_INS_SUBW:
        return effect_of_arithmetic(search);
    case ARM_INS_POP:
    case ARM_INS_VPOP:
        return (struct effect){.ends_prologue = true};
    default:
        return effect;
    }
}

/** Whether the last instruction closes a loop that begins after `start`, as one of probes does. */
static bool closes_loop(const struct search *search, uint64_t start)
{
    uint64_t target = (uint32_t)search->last->detail->arm.operands[0].imm;
    return search->decoded.transfer == TRANSFER_BRANCH && search->last->id == ARM_INS_B &&
           target > start && target < search->last->address;
}

/** It begins with the last instruction, has no branch but loops, and has others mixed in. */
static void read_prologue(struct search *search, uint64_t next)
{
    struct arm_prologues *found = &search->found;
    struct code_range range = {search->last->address, next};
    uint64_t saved = 0;
    uint32_t depth = 0;
    uint32_t final_depth = 0;
    bool has_fp = false;
    do {
        struct effect effect = effect_of(search);
        if (closes_loop(search, range.start))
            continue;
        // To push a register again, as for mcount, is to pass it.
        if (search->decoded.transfer != TRANSFER_NONE || effect.ends_prologue ||
            (effect.lowers_sp_by && effect.stores & saved))
            break;
        depth += effect.lowers_sp_by;
        if (effect.sets_fp && !has_fp && effect.fp_is_from_sp && effect.fp_offset <= depth)
            found->fp_depth = depth - effect.fp_offset;
        // Once there is a frame pointer, the room for locals is no concern of the table's.
        if (effect.stores & ~saved || (!has_fp && (effect.lowers_sp_by || effect.sets_fp))) {
            range.end = next;
            final_depth = depth;
        }
        saved |= effect.stores;
        has_fp |= effect.sets_fp;
    } while (read_instruction(search, &next));
    if (found->count == 0 || final_depth < found->depth)
        found->depth = final_depth;
    if (found->count < PROLOGUE_LIMIT)
        found->ranges[found->count++] = range;
}

/** The table of `tbb` or `tbh` ends where the first of its targets begins. */
static void add_short_cases(struct search *search, uint64_t table, size_t size)
{
    uint64_t end = search->limits.end;
    for (uint64_t at = table; at + size <= end && bytes_at(search, at, size); at += size) {
        uint64_t target = table + 2 * load_word(bytes_at(search, at, size), size, false);
        if (target < at + size)
            return;
        *VECTOR_ADD(&search->pending) = target;
        end = target < end ? target : end;
    }
}

/** Other tables follow their jump, or a branch to the default: branches, addresses or distances. */
static void add_long_cases(struct search *search, uint64_t next)
{
    enum {
        ARM_BRANCH_ALWAYS = 0xea
    };
    const uint64_t size = sizeof(uint32_t);
    uint64_t table = (next + size - 1) & -size;
    for (uint64_t at = table; bytes_at(search, at, size); at += size) {
        uint32_t word = (uint32_t)load_word(bytes_at(search, at, size), size, false);
        uint64_t address = word + search->module->load_bias;
        uint64_t target = word >> 24 == ARM_BRANCH_ALWAYS           ? at
                          : code_range_has(search->limits, address) ? address
                                                                    : (uint32_t)(table + word);
        if (target < at || !bytes_at(search, target, 1))
            return;
        *VECTOR_ADD(&search->pending) = target & ~search->module->arch->mode_mask;
    }
}

/** Follows code that has no frame yet, until it builds one or leaves. */
static void follow(struct search *search, uint64_t pc)
{
    while (search->visited.count < VISIT_LIMIT && map_add_key(&search->visited, pc) &&
           read_instruction(search, &pc)) {
        const cs_arm *arm = &search->last->detail->arm;
        unsigned id = search->last->id;
        enum transfer transfer = search->decoded.transfer;
        if (effect_of(search).lowers_sp_by) {
            read_prologue(search, pc);
            return;
        }
        if (id == ARM_INS_TBB || id == ARM_INS_TBH) {
            add_short_cases(search, pc, id == ARM_INS_TBB ? 1 : 2);
            return;
        }
        if (id == ARM_INS_B || id == ARM_INS_CBZ || id == ARM_INS_CBNZ)
            *VECTOR_ADD(&search->pending) = (uint32_t)arm->operands[arm->op_count - 1].imm;
        else if (transfer == TRANSFER_JUMP || transfer == TRANSFER_INDIRECT_JUMP)
            add_long_cases(search, pc);
        bool is_conditional = transfer == TRANSFER_BRANCH || arm->cc != ARM_CC_AL;
        // With its return address not saved, a function can only make a call that does not return.
        if (id == ARM_INS_UDF || (transfer != TRANSFER_NONE && !is_conditional))
            return;
    }
}

struct arm_prologues arm_prologues_of(const struct module *module, uint64_t entry,
                                      struct code_range limits, uint32_t fp)
{
    uint64_t mode = entry & module->arch->mode_mask;
    struct search search = {module, limits, fp, .decoder = arch_decoder_of(module->arch, mode)};
    if (cs_open(CS_ARCH_ARM, (cs_mode)search.decoder->capstone_mode, &search.capstone) != CS_ERR_OK)
        abort();
    cs_option(search.capstone, CS_OPT_DETAIL, CS_OPT_ON);
    search.last = cs_malloc(search.capstone);
    *VECTOR_ADD(&search.pending) = entry - mode;
    while (search.pending.count > 0)
        follow(&search, search.pending.items[--search.pending.count]);
    cs_free(search.last, 1);
    cs_close(&search.capstone);
    free(search.pending.items);
    map_deinit(&search.visited);
    return search.found;
}
