#include "emulated/ports/x86_64/operands.h"

#include "emulated/ports/x86_64/prefixes.h"
#include "emulated/ports/x86_64/x86_64.h"
#include "support/endian.h"

#include <unicorn/unicorn.h>

enum {
    /** As r/m, a SIB byte follows. As an index, there is none. */
    FIELD_RSP = 4,
    /** With a mod of 0, a displacement stands in its place. */
    FIELD_RBP = 5,
    MOD_REGISTER = 3,
};

struct prefixes {
    unsigned rex;
    bool has_short_address;
    /** Unicorn's id for the segment's base, or 0. */
    int segment;
};

static uint32_t dwarf_number(unsigned number)
{
    static const uint32_t first_eight[] = {X86_64_RAX, X86_64_RCX, X86_64_RDX, X86_64_RBX,
                                           X86_64_RSP, X86_64_RBP, X86_64_RSI, X86_64_RDI};
    return number < COUNT_OF(first_eight) ? first_eight[number] : number;
}

static unsigned extended(unsigned field, unsigned extension)
{
    return (field & 7) | (extension ? 8 : 0);
}

/** Returns the address of the opcode's last byte. */
static const uint8_t *read_prefixes(const uint8_t *code, struct operands *operands,
                                    struct prefixes *prefixes)
{
    for (; is_prefix(*code); code++) {
        prefixes->rex = is_rex(*code) ? *code : 0;
        operands->has_size_prefix |= *code == PREFIX_OPERAND_SIZE;
        prefixes->has_short_address |= *code == PREFIX_ADDRESS_SIZE;
        if (*code == PREFIX_FS || *code == PREFIX_GS)
            prefixes->segment = *code == PREFIX_FS ? UC_X86_REG_FS_BASE : UC_X86_REG_GS_BASE;
    }
    if (*code == VEX_THREE_BYTE) {
        prefixes->rex = (code[1] >> 5 ^ 7U) | (code[2] >> 7 ? REX_W : 0);
        operands->vex = (code[2] >> 3 & 15U) ^ 15;
        return code + 3;
    }
    if (*code != 0x0f)
        return code;
    return code + (code[1] == 0x38 || code[1] == 0x3a ? 2 : 1);
}

static uint64_t effective_address(const struct engine *engine, const uint8_t *modrm, unsigned rex)
{
    unsigned mod = *modrm >> 6;
    unsigned base = *modrm & 7;
    const uint8_t *next = modrm + 1;
    uint64_t address = 0;
    if (base == FIELD_RSP) {
        uint8_t sib = *next++;
        unsigned index = extended(sib >> 3, rex & REX_X);
        if (index != FIELD_RSP)
            address = engine_register(engine, dwarf_number(index)) << (sib >> 6);
        base = sib & 7;
    } else if (mod == 0 && base == FIELD_RBP) {
        address = engine->thread->site->pc + engine->thread->site->instruction.size;
    }
    bool has_base = mod != 0 || base != FIELD_RBP;
    if (has_base)
        address += engine_register(engine, dwarf_number(extended(base, rex & REX_B)));
    size_t size = mod == 1 ? 1 : mod == 2 || !has_base ? 4 : 0;
    return size ? address + sign_extend(load_word(next, size, false), 8 * size) : address;
}

struct operands operands_of(struct engine *engine)
{
    size_t available = 0;
    const uint8_t *code =
        memory_span(engine->guest->map, engine->thread->site->pc, ACCESS_EXECUTE, &available);
    struct operands operands = {engine,
                                .immediate = code[engine->thread->site->instruction.size - 1]};
    struct prefixes prefixes = {0};
    const uint8_t *opcode = read_prefixes(code, &operands, &prefixes);
    uint8_t modrm = opcode[1];
    operands.opcode = *opcode;
    operands.size = prefixes.rex & REX_W ? 8 : operands.has_size_prefix ? 2 : 4;
    operands.reg = extended(modrm >> 3, prefixes.rex & REX_R);
    operands.rm = extended(modrm, prefixes.rex & REX_B);
    operands.is_memory = modrm >> 6 != MOD_REGISTER;
    if (operands.is_memory)
        operands.address = low_bits(effective_address(engine, opcode + 1, prefixes.rex),
                                    prefixes.has_short_address ? 32 : 64) +
                           (prefixes.segment ? engine_special(engine, prefixes.segment) : 0);
    return operands;
}

uint64_t operands_register(const struct operands *operands, unsigned number)
{
    return low_bits(engine_register(operands->engine, dwarf_number(number)), 8 * operands->size);
}

void operands_set_register(const struct operands *operands, unsigned number, uint64_t value)
{
    uint64_t old = engine_register(operands->engine, dwarf_number(number));
    uint64_t kept = operands->size == 2 ? old & ~(uint64_t)UINT16_MAX : 0;
    engine_set_register(operands->engine, dwarf_number(number),
                        kept | low_bits(value, 8 * operands->size));
}

bool operands_load(const struct operands *operands, uint64_t *value)
{
    uint8_t bytes[8];
    if (!operands->is_memory)
        *value = operands_register(operands, operands->rm);
    else if (stand_in_load(operands->engine, operands->address, bytes, operands->size))
        *value = load_word(bytes, operands->size, false);
    else
        return false;
    return true;
}

bool operands_store(const struct operands *operands, uint64_t value)
{
    if (!operands->is_memory) {
        operands_set_register(operands, operands->rm, value);
        return true;
    }
    uint8_t bytes[8];
    store_word(bytes, operands->size, false, value);
    return stand_in_store(operands->engine, operands->address, bytes, operands->size);
}

bool operands_load_vector(const struct operands *operands, void *bytes, size_t size)
{
    if (operands->is_memory)
        return stand_in_load(operands->engine, operands->address, bytes, size);
    engine_copy_out(operands->engine, UC_X86_REG_XMM0 + (int)operands->rm, bytes, size);
    return true;
}

void set_status_flags(struct engine *engine, uint64_t flags)
{
    uint64_t kept = engine_special(engine, UC_X86_REG_EFLAGS) & ~(uint64_t)STATUS_FLAGS;
    engine_set_special(engine, UC_X86_REG_EFLAGS, kept | flags);
}

uint64_t flags_of_result(uint64_t result, size_t size)
{
    return (low_bits(result, 8 * size) ? 0 : FLAG_ZERO) |
           (result >> (8 * size - 1) & 1 ? FLAG_SIGN : 0) |
           (__builtin_parity((uint8_t)result) ? 0 : FLAG_PARITY);
}
