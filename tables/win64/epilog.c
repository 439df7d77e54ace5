#include "tables/win64/epilog.h"

enum {
    REX = 0x40,
    REX_B = 0x01,
    REX_W = 0x48,
    OP_POP = 0x58,
    OP_ALU_IMM32 = 0x81,
    OP_ALU_IMM8 = 0x83,
    OP_LEA = 0x8d,
    OP_RET_IMM = 0xc2,
    OP_RET = 0xc3,
    OP_JMP = 0xe9,
    OP_JMP_SHORT = 0xeb,
    PREFIX_BND = 0xf2,
    PREFIX_REP = 0xf3,
    OP_GROUP5 = 0xff,
    MODRM_ADD_RSP = 0xc4,
    /** With the base register's low bits added. */
    MODRM_RSP_DISP8 = 0x60,
    MODRM_RSP_DISP32 = 0xa0,
    MODRM_JMP_RIP_RELATIVE = 0x25,
    MODRM_MOD = 0xc0,
    MODRM_OPERATION = 0x38,
    MODRM_JMP = 0x20,
    /** More pops than there are registers make no epilog. */
    POP_LIMIT = 16,
    /** `add rsp, imm32`, and `lea` with such a displacement. */
    LONGEST_RELEASE = 7,
    /** In the first UWOP_EPILOG: one epilog ends where the function does. */
    EPILOG_AT_END = 1,
};

/** Reads no byte that is not needed, because the code may end with its page. */
struct cursor {
    const struct win64_source *source;
    uint64_t address;
    bool failed;
};

static int32_t next_signed(struct cursor *cursor, size_t size)
{
    const struct unwind_memory *memory = cursor->source->memory;
    int32_t value = 0;
    cursor->failed =
        cursor->failed || !memory->read(memory->context, cursor->address, &value, size);
    cursor->address += size;
    return cursor->failed ? 0 : size == 1 ? (int8_t)value : value;
}

static uint8_t next_byte(struct cursor *cursor)
{
    return (uint8_t)next_signed(cursor, 1);
}

struct opcode {
    /** 0 if it has no such prefix. */
    uint8_t rex;
    uint8_t byte;
};

static struct opcode next_opcode(struct cursor *cursor)
{
    uint8_t first = next_byte(cursor);
    return (first & 0xf0) == REX ? (struct opcode){first, next_byte(cursor)}
                                 : (struct opcode){0, first};
}

static uint8_t register_in(struct opcode opcode, uint8_t field)
{
    return (uint8_t)((field & 7) + (opcode.rex & REX_B ? WIN64_R8 : 0));
}

static bool may_release(struct opcode opcode)
{
    return opcode.byte == OP_LEA || opcode.byte == OP_ALU_IMM8 || opcode.byte == OP_ALU_IMM32;
}

static bool is_pop(struct opcode opcode)
{
    return (opcode.byte & ~7) == OP_POP;
}

/** `add rsp, N`, or `lea rsp, [R + N]` where R is the frame register. */
static bool play_release(struct cursor *cursor, struct opcode opcode, const struct win64_info *info,
                         struct win64_undoing *undoing)
{
    uint8_t modrm = next_byte(cursor);
    if (opcode.byte != OP_LEA) {
        if (opcode.rex != REX_W || modrm != MODRM_ADD_RSP)
            return false;
        undoing->sp.offset += next_signed(cursor, opcode.byte == OP_ALU_IMM8 ? 1 : 4);
        return true;
    }
    // The field that would name r12 announces an SIB byte. Until that `lea` has run, the prolog's
    // codes still hold.
    uint8_t reg = register_in(opcode, modrm);
    uint8_t form = modrm & (uint8_t)~7;
    if ((opcode.rex & ~REX_B) != REX_W || !reg || reg != info->frame_register ||
        (modrm & 7) == WIN64_RSP || (form != MODRM_RSP_DISP8 && form != MODRM_RSP_DISP32))
        return false;
    undoing->sp =
        win64_place_of(undoing, reg, next_signed(cursor, form == MODRM_RSP_DISP8 ? 1 : 4));
    return true;
}

/** A jump to another piece of the same function is no tail call, unless it starts it anew. */
static bool jump_leaves(struct cursor *cursor, const struct win64_info *info, size_t size)
{
    const struct win64_source *source = cursor->source;
    uint64_t target = (uint64_t)next_signed(cursor, size);
    target += cursor->address;
    struct win64_entry own = info->entry;
    struct win64_entry other;
    enum cfi_lookup lookup = win64_find_entry(source->table, source->memory, target, &other);
    if (lookup == CFI_NO_FDE)
        return true;
    cursor->failed = cursor->failed || lookup != CFI_FOUND || !win64_find_primary(source, &own) ||
                     !win64_find_primary(source, &other);
    return !cursor->failed &&
           (own.begin != other.begin || target == source->table->base + own.begin);
}

/** Whether the instruction that ends at `pc` undoes the prolog's first change to the sp. */
static bool follows_last_undoing(struct cursor *cursor, const struct win64_info *info, uint64_t pc)
{
    const struct win64_source *source = cursor->source;
    struct win64_entry entry = info->entry;
    struct win64_info primary;
    cursor->failed |=
        !win64_find_primary(source, &entry) || !win64_read_info(source, entry, &primary);
    if (cursor->failed)
        return false;
    struct win64_code first = {.operation = UWOP_EPILOG};
    struct win64_code code;
    for (size_t slot = 0; win64_next_code(&primary, &slot, &code);)
        first = code.operation <= UWOP_ALLOC_SMALL ? code : first;
    uint64_t room = pc - source->table->base - info->entry.begin;
    for (uint64_t length = 1; length <= LONGEST_RELEASE && length <= room; length++) {
        cursor->address = pc - length;
        struct win64_undoing ignored;
        win64_undoing_init(&ignored);
        struct opcode opcode = next_opcode(cursor);
        bool undoes = first.operation == UWOP_PUSH_NONVOL
                          ? is_pop(opcode) && register_in(opcode, opcode.byte) == first.detail
                      : may_release(opcode) ? play_release(cursor, opcode, info, &ignored)
                                            : is_pop(opcode) && first.amount == UNWIND_WORD_SIZE;
        if (undoes && cursor->address == pc)
            return true;
    }
    return false;
}

/**
 * The specification lets any jump through memory with mod 00 end an epilog. Compilers also use such
 * jumps for switch statements, so they mark tail calls with REX.W, which changes nothing in a jump.
 * One with no mark is taken for an ending only after the rest of an epilog.
 */
static bool indirect_jump_leaves(struct cursor *cursor, struct opcode opcode,
                                 const struct win64_info *info, uint64_t pc, bool has_undone)
{
    uint8_t modrm = next_byte(cursor);
    if ((modrm & MODRM_OPERATION) != MODRM_JMP)
        return false;
    return (opcode.rex & REX_W) == REX_W || (!opcode.rex && modrm == MODRM_JMP_RIP_RELATIVE) ||
           (!(modrm & MODRM_MOD) && (has_undone || follows_last_undoing(cursor, info, pc)));
}

/** `pc` is where the reading began, and `has_undone` says that `opcode` is not there. */
static bool is_ending(struct cursor *cursor, struct opcode opcode, const struct win64_info *info,
                      uint64_t pc, bool has_undone)
{
    if (opcode.byte == PREFIX_BND && !opcode.rex)
        opcode = next_opcode(cursor);
    if (opcode.byte == OP_GROUP5)
        return indirect_jump_leaves(cursor, opcode, info, pc, has_undone);
    if (opcode.rex)
        return false;
    if (opcode.byte == OP_JMP || opcode.byte == OP_JMP_SHORT)
        return jump_leaves(cursor, info, opcode.byte == OP_JMP ? 4 : 1);
    return opcode.byte == OP_RET || opcode.byte == OP_RET_IMM ||
           (opcode.byte == PREFIX_REP && next_byte(cursor) == OP_RET);
}

static bool play_code(struct cursor *cursor, const struct win64_info *info,
                      struct win64_undoing *undoing)
{
    uint64_t pc = cursor->address;
    struct opcode opcode = next_opcode(cursor);
    bool has_undone = may_release(opcode) || is_pop(opcode);
    if (may_release(opcode)) {
        if (!play_release(cursor, opcode, info, undoing))
            return false;
        opcode = next_opcode(cursor);
    }
    for (int pops = 0; pops < POP_LIMIT && is_pop(opcode); pops++) {
        win64_pop(undoing, register_in(opcode, opcode.byte));
        opcode = next_opcode(cursor);
    }
    return is_ending(cursor, opcode, info, pc, has_undone);
}

/** Version 2 lists its epilogs, each by its distance from the end. They all have one size. */
static bool find_listed_epilog(const struct win64_info *info, uint64_t before_end,
                               uint64_t *position)
{
    struct win64_code code;
    uint64_t size = 0;
    for (size_t slot = 0; win64_next_code(info, &slot, &code) && code.operation == UWOP_EPILOG;) {
        uint64_t distance = code.prolog_offset | (uint64_t)code.detail << 8;
        if (slot == 1) {
            size = code.prolog_offset;
            distance = code.detail & EPILOG_AT_END ? size : 0;
        }
        *position = distance - before_end;
        if (distance && *position < size)
            return true;
    }
    return false;
}

/** A listed epilog begins after the release, and pops what the prolog pushed. */
static bool play_listed_epilog(const struct win64_source *source, struct win64_entry entry,
                               uint64_t position, struct win64_undoing *undoing)
{
    struct win64_info info;
    if (!win64_find_primary(source, &entry) || !win64_read_info(source, entry, &info))
        return false;
    uint64_t start = 0;
    struct win64_code code;
    for (size_t slot = 0; win64_next_code(&info, &slot, &code);) {
        bool is_push = code.operation == UWOP_PUSH_NONVOL;
        bool is_flags_push =
            start > 0 && code.operation == UWOP_ALLOC_SMALL && code.amount == UNWIND_WORD_SIZE;
        if (code.operation == UWOP_PUSH_MACHFRAME ||
            ((is_push || is_flags_push) && start >= position))
            win64_undo(undoing, &info, code, undoing->sp);
        if (is_push || is_flags_push)
            start += is_push && code.detail >= WIN64_R8 ? 2 : 1;
    }
    return true;
}

enum cfi_lookup win64_play_epilog(const struct win64_source *source, const struct win64_info *info,
                                  uint64_t pc, struct win64_undoing *undoing)
{
    if (info->version == 1) {
        struct cursor cursor = {source, pc, false};
        bool is_epilog = play_code(&cursor, info, undoing);
        return cursor.failed ? CFI_MALFORMED : is_epilog ? CFI_FOUND : CFI_NO_FDE;
    }
    uint64_t position = 0;
    if (!find_listed_epilog(info, source->table->base + info->entry.end - pc, &position))
        return CFI_NO_FDE;
    return play_listed_epilog(source, info->entry, position, undoing) ? CFI_FOUND : CFI_MALFORMED;
}
