#include "win64/walker.h"

#include "support/alloc.h"

#include <stdlib.h>
#include <string.h>

struct win64_walker {
    /** First, so that a hook can get from it to the walker. */
    struct cfi_walk walk;
    struct cfi_walker *dwarf;
    struct win64_hooks hooks;
    /** The row of the step in hand, if `is_win64_step`. */
    struct win64_row row;
    bool is_win64_step;
    /** A runtime's walker may open it for any architecture. */
    bool is_x86_64;
    /** Those of the last answer. */
    uint64_t callee_saved[UNWIND_REGISTER_LIMIT];
};

static bool read_memory(void *context, uint64_t address, void *buffer, size_t length)
{
    struct truestack_walk *host = context;
    return host->read(host, address, buffer, length);
}

static enum cfi_lookup find_row(struct cfi_walk *walk, const struct cfi_row **row)
{
    struct win64_walker *walker = (struct win64_walker *)walk;
    const struct win64_hooks *hooks = &walker->hooks;
    uint64_t pc = unwind_lookup_pc(walk->frame);
    size_t count = walk->host->function_table_count;
    const struct truestack_function_table *tables =
        hooks->list_tables ? hooks->list_tables(walk->host, &count) : walk->host->function_tables;
    for (size_t i = 0; i < count; i++) {
        if (pc < tables[i].start || pc >= tables[i].end)
            continue;
        const struct win64_table table = {tables[i].start, tables[i].address, tables[i].count};
        const struct unwind_memory memory = {.context = walk->host, .read = read_memory};
        enum cfi_lookup lookup = (hooks->find_row ? hooks->find_row : win64_frame_row)(
            &table, &memory, walk->frame->pc, walk->frame->interrupted, &walker->row);
        walker->is_win64_step = lookup == CFI_FOUND;
        *row = &walker->row.row;
        return lookup;
    }
    return cfi_walk_row(walk, pc, row);
}

/** The number under which a frame holds the register's upper half, or 0. */
static uint32_t upper_half(const struct cfi_walk *walk, uint64_t number)
{
    return ((const struct win64_walker *)walk)->is_x86_64 &&
                   number - WIN64_XMM6 < WIN64_SAVED_VECTOR_COUNT
               ? (uint32_t)(WIN64_XMM6_HIGH + number - WIN64_XMM6)
               : 0;
}

static void fetch_callee_saved(struct cfi_walk *walk)
{
    const struct truestack_target *target = walk->host->target;
    struct truestack_register value;
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        uint32_t number = target->callee_saved[i];
        bool is_known = unwind_set_has(&walk->frame->known, number) && !upper_half(walk, number);
        if (is_known || !walk->host->read_register(walk->host, number, &value))
            continue;
        unwind_frame_set(walk->frame, number, value.low);
        if (upper_half(walk, number))
            unwind_frame_set(walk->frame, upper_half(walk, number), value.high);
    }
}

struct cfi_walk *win64_walk_begin(void *state, struct truestack_walk *host,
                                  struct unwind_frame *frame)
{
    struct win64_walker *walker = state;
    cfi_walk_begin(&walker->walk, walker->dwarf, host, frame);
    fetch_callee_saved(&walker->walk);
    return &walker->walk;
}

struct truestack_frame win64_walk_answer(struct cfi_walk *walk,
                                         struct truestack_register registers[UNWIND_REGISTER_LIMIT])
{
    struct win64_walker *walker = (struct win64_walker *)walk;
    const struct truestack_target *target = walk->host->target;
    const struct unwind_frame *frame = walk->frame;
    uint64_t known = 0;
    size_t count = 0;
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        uint32_t number = target->callee_saved[i];
        uint32_t upper = upper_half(walk, number);
        if (!unwind_set_has(&frame->known, number))
            continue;
        walker->callee_saved[i] = frame->registers[number];
        known |= (uint64_t)!upper << i;
        if (upper && unwind_set_has(&frame->known, upper))
            registers[count++] = (struct truestack_register){number, frame->registers[number],
                                                             frame->registers[upper]};
    }
    return (struct truestack_frame){.size = sizeof(struct truestack_frame),
                                    .pc = frame->pc,
                                    .sp = frame->registers[target->sp_register],
                                    .registers = registers,
                                    .register_count = count,
                                    .callee_saved = walker->callee_saved,
                                    .callee_saved_known = known};
}

static bool report(struct cfi_walk *walk, bool is_guess)
{
    struct truestack_register registers[UNWIND_REGISTER_LIMIT];
    struct truestack_frame answer = win64_walk_answer(walk, registers);
    answer.flags = is_guess ? TRUESTACK_FRAME_GUESS : 0;
    return walk->host->report(walk->host, &answer);
}

static bool is_code(const struct truestack_walk *host, uint64_t address)
{
    for (size_t i = 0; i < host->mapping_count; i++)
        if (address >= host->mappings[i].start && address < host->mappings[i].end)
            return host->mappings[i].access & TRUESTACK_EXECUTABLE;
    return false;
}

enum truestack_ending win64_walk_step(struct cfi_walk *walk, struct unwind_frame *caller,
                                      bool *is_guess)
{
    struct win64_walker *walker = (struct win64_walker *)walk;
    walker->is_win64_step = false;
    caller->pc = UINT64_MAX;
    enum truestack_ending ending = cfi_walk_step(walk, caller);
    if (!walker->is_win64_step)
        return ending;
    // On Windows that is how every thread's root is marked.
    if (ending == TRUESTACK_GAVE_UP && caller->pc == 0 && !walker->row.row.is_implied)
        return TRUESTACK_COMPLETE;
    if (ending != TRUESTACK_UNSTATED || !walker->row.row.is_implied)
        return ending;
    // Only a leaf may lack an entry, and a frame that waits for a call is no leaf.
    *is_guess |= !walk->frame->interrupted;
    return is_code(walk->host, unwind_lookup_pc(caller))
               ? TRUESTACK_UNSTATED
               : walk->host->give_up(walk->host, "no entry covers the pc, and it is not in a leaf");
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    struct unwind_frame frames[2];
    struct cfi_walk *walk = win64_walk_begin(state, host, &frames[0]);
    for (bool is_guess = false; report(walk, is_guess); walk->depth++) {
        struct unwind_frame *caller = &frames[walk->frame == &frames[0]];
        enum truestack_ending ending = win64_walk_step(walk, caller, &is_guess);
        if (ending != TRUESTACK_UNSTATED)
            return ending;
        walk->frame = caller;
    }
    return TRUESTACK_UNSTATED;
}

const char *win64_walker_open(const struct truestack_target *target,
                              const struct win64_hooks *hooks, void **state)
{
    void *dwarf = NULL;
    const char *refusal = cfi_walker_open(
        target, &(struct cfi_hooks){.find_row = find_row, .is_going_round = hooks->is_going_round},
        &dwarf);
    if (refusal)
        return refusal;
    struct win64_walker *walker = allocate(1, sizeof *walker);
    walker->dwarf = dwarf;
    walker->hooks = *hooks;
    walker->is_x86_64 = strcmp(target->arch, "x86_64") == 0;
    *state = walker;
    return NULL;
}

static const char *open_reference(const struct truestack_target *target, const char *options,
                                  void **state)
{
    (void)options;
    return win64_walker_open(target, &(struct win64_hooks){0}, state);
}

static void close_walker(void *state)
{
    cfi_unwinder.close(((struct win64_walker *)state)->dwarf);
    free(state);
}

static void load_module(void *state, const struct truestack_module *module)
{
    cfi_unwinder.module_loaded(((struct win64_walker *)state)->dwarf, module);
}

static void unload_module(void *state, const struct truestack_module *module)
{
    cfi_unwinder.module_unloaded(((struct win64_walker *)state)->dwarf, module);
}

const struct truestack_unwinder win64_unwinder = {
    .size = sizeof(win64_unwinder),
    .api_version = TRUESTACK_API_VERSION,
    .name = "win64",
    .about = "the reference for Windows x64: follows .pdata and .xdata, and DWARF in ELF modules",
    .arches = "x86_64",
    .reads = TRUESTACK_READS_WINDOWS_TABLES | CFI_WALKER_READS,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
    .habits = TRUESTACK_LOSES_NO_REGISTERS,
    .open = open_reference,
    .close = close_walker,
    .module_loaded = load_module,
    .module_unloaded = unload_module,
    .walk = walk_stack,
};
