#include "hotspot/methods.h"

#include <string.h>

enum {
    ACC_NATIVE = 0x100,

    /* ConstMethod's flags, which say what follows the bytecodes. */
    HAS_CHECKED_EXCEPTIONS = 0x2,
    HAS_VARIABLES = 0x4,
    HAS_EXCEPTION_TABLE = 0x8,
    HAS_GENERIC_SIGNATURE = 0x10,
    HAS_PARAMETERS = 0x20,
    ANNOTATION_FLAGS = 0x780,
};

struct variable_table {
    uint64_t first;
    uint16_t count;
};

struct hs_method hs_read_method(struct hs_walk *walk, uint64_t address)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t part = hs_word(guest, address + vm->method.constant_part);
    return (struct hs_method){
        .constant_part = part,
        .pool = hs_word(guest, part + vm->const_method.constants),
        .bytecodes = part + vm->const_method.size,
        .code_size = hs_short(guest, part + vm->const_method.code_size),
        .max_locals = hs_short(guest, part + vm->const_method.max_locals),
        .is_native = hs_int(guest, address + vm->method.access_flags) & ACC_NATIVE,
    };
}

/** Returns how many characters it stored before the NUL. */
static size_t read_symbol(struct hs_walk *walk, uint64_t symbol, char *buffer, size_t size)
{
    size_t length = hs_short(&walk->guest, symbol + walk->structs->symbol.length);
    length = length < size ? length : size - 1;
    hs_read_bytes(&walk->guest, symbol + walk->structs->symbol.body, buffer, length);
    buffer[length] = '\0';
    return length;
}

/** The symbol in the constant pool whose index is stored at `index_at`. */
static uint64_t pool_symbol(struct hs_walk *walk, const struct hs_method *method, uint64_t index_at)
{
    return hs_slot(walk, method->pool + walk->structs->pool.size, hs_short(&walk->guest, index_at));
}

void hs_name_method(struct hs_walk *walk, const struct hs_method *method, char name[HS_NAME_SIZE])
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t holder = hs_word(guest, method->pool + vm->pool.holder);
    size_t length =
        read_symbol(walk, hs_word(guest, holder + vm->klass.name), name, HS_NAME_SIZE - 1);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    name[length++] = '.';
    read_symbol(walk, pool_symbol(walk, method, method->constant_part + vm->const_method.name),
                name + length, HS_NAME_SIZE - length);
}

/** The tables are stacked backwards from the end of the ConstMethod, each under its length. */
static struct variable_table find_table(struct hs_walk *walk, const struct hs_method *method)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    unsigned flags = hs_short(guest, method->constant_part + vm->const_method.flags);
    if (!(flags & HAS_VARIABLES))
        return (struct variable_table){0};
    uint64_t words = (uint32_t)hs_int(guest, method->constant_part + vm->const_method.words);
    words -= (uint64_t)__builtin_popcount(flags & ANNOTATION_FLAGS);
    uint64_t end = method->constant_part + words * HS_WORD;
    if (flags & HAS_GENERIC_SIGNATURE)
        end -= sizeof(uint16_t);

    const uint64_t tables[][2] = {{HAS_PARAMETERS, vm->parameter.size},
                                  {HAS_CHECKED_EXCEPTIONS, vm->checked_exception.size},
                                  {HAS_EXCEPTION_TABLE, vm->exception_entry.size},
                                  {HAS_VARIABLES, vm->variable.size}};
    uint16_t count = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (flags & tables[i][0]) {
            count = hs_short(guest, end - sizeof(uint16_t));
            end -= sizeof(uint16_t) + count * tables[i][1];
        }
    }
    return (struct variable_table){end, count};
}

static char type_of_descriptor(char first)
{
    if (first == '[')
        return 'L';
    if (strchr("ZBCS", first))
        return 'I';
    return first;
}

void hs_enter_scope(struct hs_walk *walk, const struct hs_method *method, int32_t bci)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    struct variable_table table = find_table(walk, method);
    walk->vm->variables.count = 0;
    for (uint64_t i = 0; i < table.count && !guest->has_failed; i++) {
        uint64_t entry = table.first + i * vm->variable.size;
        int32_t start = hs_short(guest, entry + vm->variable.start);
        if (bci < start || bci >= start + hs_short(guest, entry + vm->variable.length))
            continue;
        uint16_t slot = hs_short(guest, entry + vm->variable.slot);
        while (walk->vm->variables.count <= slot)
            *VECTOR_ADD(&walk->vm->variables) = 0;
        walk->vm->variables.items[slot] = entry;
    }
}

bool hs_find_variable(struct hs_walk *walk, const struct hs_method *method, uint32_t slot,
                      struct hs_variable *variable)
{
    const struct hs_structs *vm = walk->structs;
    uint64_t entry = slot < walk->vm->variables.count ? walk->vm->variables.items[slot] : 0;
    if (!entry)
        return false;
    char descriptor[2];
    read_symbol(walk, pool_symbol(walk, method, entry + vm->variable.descriptor), descriptor,
                sizeof(descriptor));
    variable->type = type_of_descriptor(descriptor[0]);
    read_symbol(walk, pool_symbol(walk, method, entry + vm->variable.name), variable->name,
                sizeof(variable->name));
    return true;
}
