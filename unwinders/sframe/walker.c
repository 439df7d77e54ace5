#include "sframe/walker.h"

#include "cfi/circles.h"
#include "support/arena.h"
#include "support/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct loaded_module {
    const struct truestack_module *module;
    void *table;
};

struct walker {
    const struct sframe_abi *abi;
    const struct sframe_reader *reader;
    /** The fp's index among the target's callee-saved registers. */
    size_t fp_place;
    VECTOR(struct loaded_module) modules;
    /** The rows that have been found, which lie in `arena`. */
    struct map row_by_pc;
    struct arena arena;
    struct detours detours;
};

/** All that SFrame follows from one frame to the next. */
struct frame {
    uint64_t pc;
    uint64_t sp;
    uint64_t fp;
    bool knows_fp;
    /** Its pc is exact. */
    bool is_interrupted;
    /** Only frame 0 has other registers. */
    bool is_first;
};

const char *sframe_walker_open(const struct truestack_target *target,
                               const struct sframe_reader *reader, void **state)
{
    const struct sframe_abi *abi = sframe_abi_find(target->arch);
    if (!abi)
        return "SFrame does not describe this architecture";
    struct walker *walker = allocate(1, sizeof *walker);
    *walker = (struct walker){abi, .reader = reader};
    while (target->callee_saved[walker->fp_place] != abi->fp_register)
        walker->fp_place++;
    *state = walker;
    return NULL;
}

static void load_module(void *state, const struct truestack_module *module)
{
    struct walker *walker = state;
    void *table = walker->reader->open(walker->abi, cfi_section_of(module, ".sframe"));
    *VECTOR_ADD(&walker->modules) = (struct loaded_module){module, table};
}

static void forget_rows(struct walker *walker)
{
    map_deinit(&walker->row_by_pc);
    arena_deinit(&walker->arena);
}

static void unload_module(void *state, const struct truestack_module *module)
{
    struct walker *walker = state;
    forget_rows(walker);
    for (size_t i = 0; i < walker->modules.count; i++) {
        if (walker->modules.items[i].module == module) {
            walker->reader->close(walker->modules.items[i].table);
            walker->modules.items[i] = walker->modules.items[--walker->modules.count];
            return;
        }
    }
}

static void close_walker(void *state)
{
    struct walker *walker = state;
    for (size_t i = 0; i < walker->modules.count; i++)
        walker->reader->close(walker->modules.items[i].table);
    forget_rows(walker);
    free(walker->modules.items);
    free(walker->detours.ends.items);
    free(walker);
}

static enum cfi_lookup find_row(struct walker *walker, uint64_t pc, const struct sframe_row **row)
{
    *row = map_get(&walker->row_by_pc, pc);
    if (*row)
        return CFI_FOUND;
    struct sframe_row found;
    enum cfi_lookup lookup = CFI_NO_FDE;
    for (size_t i = 0; i < walker->modules.count; i++) {
        const struct loaded_module *loaded = &walker->modules.items[i];
        if (pc >= loaded->module->start && pc < loaded->module->end)
            lookup = walker->reader->find_row(loaded->table, pc, &found);
    }
    if (lookup == CFI_FOUND) {
        void *kept = arena_copy(&walker->arena, &found, sizeof found);
        map_put(&walker->row_by_pc, pc, kept);
        *row = kept;
    }
    return lookup;
}

/** A step from one frame, while it is being worked out. */
struct step {
    const struct sframe_abi *abi;
    struct truestack_walk *host;
    const struct frame *frame;
    uint64_t cfa;
    /** The last rule's base plus its offset, and what is wrong if it could not be followed. */
    uint64_t address;
    const char *fault;
};

static bool find_base(const struct step *step, uint32_t base, uint64_t *value)
{
    const struct frame *frame = step->frame;
    struct truestack_register other;
    if (base == SFRAME_CFA)
        *value = step->cfa;
    else if (base == step->abi->sp_register)
        *value = frame->sp;
    else if (base == step->abi->fp_register && frame->knows_fp)
        *value = frame->fp;
    else if (frame->is_first && step->host->read_register(step->host, base, &other))
        *value = other.low;
    else
        return false;
    return true;
}

static inline bool follow(struct step *step, const struct sframe_rule *rule, uint64_t *value)
{
    step->fault = "needs a register that is unknown";
    if (!find_base(step, rule->base, &step->address))
        return false;
    *value = step->address += (uint64_t)rule->offset;
    step->fault = "leads to memory that cannot be read";
    return !rule->is_stored || step->host->read_word(step->host, step->address, value);
}

static uint64_t lookup_pc_of(const struct frame *frame)
{
    return frame->pc - !frame->is_interrupted;
}

/** Moves `frame` to its caller and returns NULL, or says what is wrong with the row. */
static const char *step_out(struct walker *walker, struct truestack_walk *host,
                            const struct sframe_row *row, struct frame *frame)
{
    struct step step = {walker->abi, host, .frame = frame};
    struct frame caller = {.is_interrupted = row->is_signal_frame};
    if (!follow(&step, &row->cfa, &step.cfa) || !follow(&step, &row->return_address, &caller.pc))
        return step.fault;
    bool climbs =
        row->return_address.is_stored && step.address >= frame->sp && step.address < step.cfa;
    uint64_t signing_mask = 0;
    if (row->is_signed && host->read_extra(host, "signing_mask", &signing_mask))
        caller.pc &= ~signing_mask;
    caller.sp = step.cfa;
    caller.knows_fp = follow(&step, &row->fp, &caller.fp);
    if (caller.pc == 0 && !caller.is_interrupted)
        return "gives a return address of 0";
    if (!climbs && !detours_add_position(&walker->detours,
                                         (struct position){lookup_pc_of(&caller), caller.sp}))
        return "leads round in a circle";
    *frame = caller;
    return NULL;
}

static enum truestack_ending give_up(struct truestack_walk *host, uint64_t pc, const char *fault)
{
    char reason[128];
    snprintf(reason, sizeof reason, "the SFrame row for 0x%" PRIx64 " %s", pc, fault);
    return host->give_up(host, reason);
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    struct walker *walker = state;
    struct truestack_register fp = {0};
    bool knows_fp = host->read_register(host, walker->abi->fp_register, &fp);
    struct frame frame = {host->pc, host->sp, fp.low, knows_fp, true, true};
    walker->detours.ends.count = 0;
    // The others are never known, and so never read.
    uint64_t callee_saved[UNWIND_REGISTER_LIMIT];
    struct truestack_frame answer = {.size = sizeof answer, .callee_saved = callee_saved};
    for (;;) {
        answer.pc = frame.pc;
        answer.sp = frame.sp;
        answer.callee_saved_known = (uint64_t)frame.knows_fp << walker->fp_place;
        callee_saved[walker->fp_place] = frame.fp;
        if (!host->report(host, &answer))
            return TRUESTACK_UNSTATED;
        const struct sframe_row *row = NULL;
        enum cfi_lookup lookup = find_row(walker, lookup_pc_of(&frame), &row);
        if (lookup != CFI_FOUND)
            return give_up(host, frame.pc, lookup == CFI_NO_FDE ? "is missing" : "is malformed");
        if (row->is_outermost)
            return TRUESTACK_COMPLETE;
        const char *fault = step_out(walker, host, row, &frame);
        if (fault)
            return give_up(host, frame.pc, fault);
    }
}

const struct truestack_unwinder sframe_walker = {
    .size = sizeof sframe_walker,
    .api_version = TRUESTACK_API_VERSION,
    .arches = "x86_64 aarch64",
    .reads = TRUESTACK_READS_SFRAME,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
    .habits = TRUESTACK_LOSES_NO_REGISTERS,
    .close = close_walker,
    .module_loaded = load_module,
    .module_unloaded = unload_module,
    .walk = walk_stack,
};
