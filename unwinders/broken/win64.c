#include "broken/win64.h"

#include "support/alloc.h"

#include <string.h>

/** Bytes of an UNWIND_INFO's header, and what they hold. */
enum {
    FLAGS_BYTE = 0,
    FLAG_CHAININFO = 0x20,
    FRAME_BYTE = 3,
    FRAME_REGISTER = 0x0f,
    RBP = 5,

    REMEMBERED_TABLE_LIMIT = 64,
};

/** Guest memory in which one header reads differently. */
struct misreading {
    const struct unwind_memory *memory;
    uint64_t address;
    void (*alter)(uint8_t *header);
};

static bool misread(void *context, uint64_t address, void *buffer, size_t length)
{
    const struct misreading *misreading = context;
    bool ok = misreading->memory->read(misreading->memory->context, address, buffer, length);
    if (ok && address == misreading->address && length > FRAME_BYTE)
        misreading->alter(buffer);
    return ok;
}

static enum cfi_lookup misread_row(const struct win64_table *table,
                                   const struct unwind_memory *memory, uint64_t pc,
                                   bool interrupted, struct win64_row *row,
                                   void (*alter)(uint8_t *header))
{
    struct win64_entry entry;
    struct misreading misreading = {memory, 0, alter};
    if (win64_find_entry(table, memory, pc - !interrupted, &entry) == CFI_FOUND)
        misreading.address = table->base + entry.info;
    return win64_frame_row(table, &(struct unwind_memory){.context = &misreading, .read = misread},
                           pc, interrupted, row);
}

static void make_rbp(uint8_t *header)
{
    if (header[FRAME_BYTE] & FRAME_REGISTER)
        header[FRAME_BYTE] = (header[FRAME_BYTE] & (uint8_t)~FRAME_REGISTER) | RBP;
}

static void drop_offset(uint8_t *header)
{
    header[FRAME_BYTE] &= FRAME_REGISTER;
}

static void drop_chain(uint8_t *header)
{
    header[FLAGS_BYTE] &= (uint8_t)~FLAG_CHAININFO;
}

static enum cfi_lookup assume_rbp(const struct win64_table *table,
                                  const struct unwind_memory *memory, uint64_t pc, bool interrupted,
                                  struct win64_row *row)
{
    return misread_row(table, memory, pc, interrupted, row, make_rbp);
}

static enum cfi_lookup ignore_offset(const struct win64_table *table,
                                     const struct unwind_memory *memory, uint64_t pc,
                                     bool interrupted, struct win64_row *row)
{
    return misread_row(table, memory, pc, interrupted, row, drop_offset);
}

static enum cfi_lookup ignore_chain(const struct win64_table *table,
                                    const struct unwind_memory *memory, uint64_t pc,
                                    bool interrupted, struct win64_row *row)
{
    return misread_row(table, memory, pc, interrupted, row, drop_chain);
}

/** At the return address it would be harmless. One byte back, it reads the end of the call. */
static enum cfi_lookup match_any_epilog(const struct win64_table *table,
                                        const struct unwind_memory *memory, uint64_t pc,
                                        bool interrupted, struct win64_row *row)
{
    struct win64_entry entry;
    return win64_find_entry(table, memory, pc - !interrupted, &entry) == CFI_FOUND
               ? win64_entry_row(table, memory, entry, pc - !interrupted, true, row)
               : win64_frame_row(table, memory, pc, interrupted, row);
}

/** As Windows does. It goes wrong only in code that lacks the padding which that calls for. */
static enum cfi_lookup look_up_as_it_is(const struct win64_table *table,
                                        const struct unwind_memory *memory, uint64_t pc,
                                        bool interrupted, struct win64_row *row)
{
    (void)interrupted;
    return win64_frame_row(table, memory, pc, true, row);
}

static enum cfi_lookup lose_upper_halves(const struct win64_table *table,
                                         const struct unwind_memory *memory, uint64_t pc,
                                         bool interrupted, struct win64_row *row)
{
    enum cfi_lookup lookup = win64_frame_row(table, memory, pc, interrupted, row);
    while (lookup == CFI_FOUND && row->rules[row->row.rule_count - 1].column >= WIN64_XMM6_HIGH)
        row->row.rule_count--;
    return lookup;
}

static struct {
    bool is_taken;
    size_t count;
    struct truestack_function_table tables[REMEMBERED_TABLE_LIMIT];
} first_list;

static const struct truestack_function_table *list_once(const struct truestack_walk *host,
                                                        size_t *count)
{
    for (size_t i = 0; !first_list.is_taken && i < *count && i < REMEMBERED_TABLE_LIMIT; i++)
        first_list.tables[first_list.count++] = host->function_tables[i];
    first_list.is_taken = true;
    *count = first_list.count;
    return first_list.tables;
}

static bool never(struct cfi_walk *walk, const struct cfi_row *row,
                  const struct unwind_frame *caller)
{
    (void)walk, (void)row, (void)caller;
    return false;
}

static const struct win64_mistake {
    const char *name;
    const char *about;
    struct win64_hooks hooks;
} mistakes[] = {
    {"win64-assumes-rbp", "takes every frame register for rbp", {.find_row = assume_rbp}},
    {"win64-no-frame-offset",
     "takes the frame register for the sp that it was made from",
     {.find_row = ignore_offset}},
    {"win64-ignores-chain", "does not follow a chained entry", {.find_row = ignore_chain}},
    {"win64-epilog-in-caller",
     "looks for an epilog in a caller too, at the last byte of its call",
     {.find_row = match_any_epilog}},
    {"win64-no-minus-1",
     "looks up a return address as it is, like Windows, and so needs padded calls",
     {.find_row = look_up_as_it_is}},
    {"win64-half-vectors",
     "restores only the low 64 bits of xmm6 to xmm15",
     {.find_row = lose_upper_halves}},
    {"win64-stale-modules",
     "lists the modules and function tables only once",
     {.list_tables = list_once}},
    {"win64-no-progress-check", "goes on when a step changes nothing", {.is_going_round = never}},
};

static const struct win64_mistake *find_mistake(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (strcmp(mistakes[i].name, name) == 0)
            return &mistakes[i];
    return NULL;
}

static const char *open_variant(const struct truestack_target *target, const char *options,
                                void **state)
{
    first_list.is_taken = false;
    first_list.count = 0;
    return win64_walker_open(target, &find_mistake(options)->hooks, state);
}

bool win64_mistake_describe(const char *name, struct truestack_unwinder *unwinder)
{
    const struct win64_mistake *mistake = find_mistake(name);
    if (!mistake)
        return false;
    *unwinder = win64_unwinder;
    unwinder->name = "broken";
    unwinder->about = mistake->about;
    unwinder->open = open_variant;
    return true;
}

void win64_mistakes_list(struct text *names)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        text_add(names, " %s", mistakes[i].name);
}
