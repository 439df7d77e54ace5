#include "cfi/walker.h"

#include "cfi/generated_code.h"
#include "cfi/shortcut.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct loaded_module {
    const struct truestack_module *module;
    void *table;
};

struct cfi_walker {
    struct unwind_abi abi;
    const struct cfi_reader *reader;
    struct cfi_hooks hooks;
    /** The registers of frame 0 that nearly every row makes do with. */
    struct unwind_set usual_registers;
    VECTOR(struct loaded_module) modules;
    struct generated_code generated;
    struct detours detours;
    /** Hooks must see every step, so a walker that has any takes no shortcuts. */
    bool has_hooks;
    struct shortcuts shortcuts;
};

struct cfi_section cfi_section_of(const struct truestack_module *module, const char *name)
{
    struct truestack_span span;
    if (!module->find_section(module, name, &span) || !span.bytes)
        return (struct cfi_section){0};
    return (struct cfi_section){span.bytes, span.length, span.address};
}

static void *open_dwarf(const struct unwind_abi *abi, const struct truestack_module *module)
{
    struct cfi_sections sections = {
        .eh_frame = cfi_section_of(module, ".eh_frame"),
        .debug_frame = cfi_section_of(module, ".debug_frame"),
        .eh_frame_hdr = cfi_section_of(module, ".eh_frame_hdr"),
        .load_bias = module->load_bias,
        .text_base = cfi_section_of(module, ".text").address,
        .data_base = cfi_section_of(module, ".got").address,
    };
    return cfi_table_create(abi, &sections);
}

static void close_dwarf(void *table)
{
    cfi_table_destroy(table);
}

static enum cfi_lookup find_dwarf_row(void *table, uint64_t pc, const struct cfi_row **row)
{
    return cfi_table_row(table, pc, row);
}

static const struct cfi_reader dwarf_reader = {"FDE", open_dwarf, close_dwarf, find_dwarf_row};

const char *cfi_walker_open(const struct truestack_target *target, const struct cfi_hooks *hooks,
                            void **state)
{
    struct unwind_abi abi = unwind_abi_of((struct unwind_facts){
        target->arch, target->big_endian, target->sp_register, target->link_register,
        target->callee_saved, target->callee_saved_count, target->word_size});
    struct cfi_walker *walker = allocate(1, sizeof(*walker));
    *walker = (struct cfi_walker){abi, &dwarf_reader, *hooks, .usual_registers = abi.preserved};
    walker->has_hooks = memcmp(hooks, &(struct cfi_hooks){0}, sizeof(*hooks)) != 0;
    shortcuts_init(&walker->shortcuts, &walker->abi, target);
    unwind_set_add(&walker->usual_registers, abi.sp_register);
    if (target->link_register != TRUESTACK_NO_REGISTER)
        unwind_set_add(&walker->usual_registers, target->link_register);
    *state = walker;
    return NULL;
}

const char *cfi_walker_open_with(const struct truestack_target *target,
                                 const struct cfi_reader *reader, void **state)
{
    const char *refusal = cfi_walker_open(target, &(struct cfi_hooks){0}, state);
    ((struct cfi_walker *)*state)->reader = reader;
    return refusal;
}

static const char *open_reference(const struct truestack_target *target, const char *options,
                                  void **state)
{
    (void)options;
    return cfi_walker_open(target, &(struct cfi_hooks){0}, state);
}

static void close_walker(void *state)
{
    struct cfi_walker *walker = state;
    for (size_t i = 0; i < walker->modules.count; i++)
        walker->reader->close(walker->modules.items[i].table);
    free(walker->modules.items);
    generated_code_deinit(&walker->generated);
    free(walker->detours.ends.items);
    shortcuts_forget(&walker->shortcuts);
    free(walker);
}

static void load_module(void *state, const struct truestack_module *module)
{
    struct cfi_walker *walker = state;
    *VECTOR_ADD(&walker->modules) =
        (struct loaded_module){module, walker->reader->open(&walker->abi, module)};
    if (walker->reader == &dwarf_reader)
        generated_code_seek_list(&walker->generated, module);
}

static void unload_module(void *state, const struct truestack_module *module)
{
    struct cfi_walker *walker = state;
    shortcuts_forget(&walker->shortcuts);
    if (walker->generated.owner == module)
        generated_code_deinit(&walker->generated);
    for (size_t i = 0; i < walker->modules.count; i++) {
        if (walker->modules.items[i].module == module) {
            walker->reader->close(walker->modules.items[i].table);
            walker->modules.items[i] = walker->modules.items[--walker->modules.count];
            return;
        }
    }
}

enum cfi_lookup cfi_walk_row(const struct cfi_walk *walk, uint64_t pc, const struct cfi_row **row)
{
    for (size_t i = 0; i < walk->walker->modules.count; i++) {
        const struct loaded_module *loaded = &walk->walker->modules.items[i];
        if (pc >= loaded->module->start && pc < loaded->module->end)
            return walk->walker->reader->find_row(loaded->table, pc, row);
    }
    return generated_code_row(&walk->walker->generated, pc, row);
}

static bool read_memory(void *context, uint64_t address, void *buffer, size_t length)
{
    const struct cfi_walk *walk = context;
    struct early_reads *early = &walk->walker->shortcuts.early_reads;
    bool succeeded = false;
    if ((early->next < early->count || early->has_failed) &&
        early_reads_repeat(early, buffer, length, walk->walker->abi.big_endian, &succeeded))
        return succeeded;
    return walk->host->read(walk->host, address, buffer, length);
}

static bool read_window(void *context, uint64_t sp, uint64_t registers[CFI_WINDOW_COUNT])
{
    struct truestack_walk *host = ((const struct cfi_walk *)context)->host;
    return host->read_window(host, sp, registers);
}

static void fetch_registers(struct cfi_walk *walk, struct unwind_set wanted)
{
    struct truestack_walk *host = walk->host;
    struct truestack_register value;
    for (uint32_t number = 0; unwind_set_take(&wanted, &number);)
        if (host->read_register(host, unwind_dwarf_number(&walk->walker->abi, number), &value))
            unwind_frame_set(walk->frame, number, value.low);
}

static void copy_callee_saved(struct cfi_walk *walk)
{
    const uint64_t *values = walk->callee_saved;
    const uint32_t *numbers = walk->walker->shortcuts.numbers;
    struct unwind_frame *frame = walk->frame;
#pragma GCC unroll 4
    for (size_t i = 0, count = walk->host->target->callee_saved_count; i < count; i++)
        frame->registers[numbers[i]] = values[i];
    for (size_t i = 0; i < COUNT_OF(frame->known.words); i++)
        frame->known.words[i] =
            walk->walker->shortcuts.callee_saved.words[i] & walk->walker->usual_registers.words[i];
}

void cfi_walk_begin(struct cfi_walk *walk, struct cfi_walker *walker, struct truestack_walk *host,
                    struct unwind_frame *frame)
{
    if (walker->generated.owner && generated_code_update(&walker->generated, &walker->abi, host))
        shortcuts_forget(&walker->shortcuts);
    walk->walker = walker;
    walk->host = host;
    walk->callee_saved =
        host->size > offsetof(struct truestack_walk, callee_saved) ? host->callee_saved : NULL;
    walk->frame = frame;
    walk->depth = 0;
    frame->pc = walk->host->pc;
    frame->interrupted = true;
    frame->known = (struct unwind_set){0};
    if (walker->abi.sign_state_register == UNWIND_NO_REGISTER ||
        !host->read_extra(host, "signing_mask", &frame->signing_mask))
        frame->signing_mask = 0;
    if (walk->callee_saved)
        copy_callee_saved(walk);
    struct unwind_set rest = walker->usual_registers;
    for (size_t i = 0; i < COUNT_OF(rest.words); i++)
        rest.words[i] &= ~frame->known.words[i];
    fetch_registers(walk, rest);
    unwind_frame_set(frame, walk->walker->abi.sp_register, walk->host->sp);
    walk->walker->detours.ends.count = 0;
}

static struct truestack_frame
describe_frame(const struct cfi_walk *walk,
               struct truestack_register registers[UNWIND_REGISTER_LIMIT])
{
    const struct truestack_target *target = walk->host->target;
    const struct unwind_frame *frame = walk->frame;
    size_t count = 0;
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        uint32_t number = walk->walker->shortcuts.numbers[i];
        if (unwind_set_has(&frame->known, number))
            registers[count++] =
                (struct truestack_register){target->callee_saved[i], frame->registers[number], 0};
    }
    return (struct truestack_frame){.size = sizeof(struct truestack_frame),
                                    .pc = frame->pc,
                                    .sp = frame->registers[walk->walker->abi.sp_register],
                                    .registers = registers,
                                    .register_count = count};
}

static bool report(struct cfi_walk *walk)
{
    struct truestack_register registers[UNWIND_REGISTER_LIMIT];
    struct truestack_frame answer = describe_frame(walk, registers);
    const struct cfi_hooks *hooks = &walk->walker->hooks;
    return hooks->report ? hooks->report(walk, &answer) : walk->host->report(walk->host, &answer);
}

__attribute__((format(printf, 2, 3))) static enum truestack_ending
give_up(const struct cfi_walk *walk, const char *format, ...)
{
    char reason[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof(reason), format, arguments);
    va_end(arguments);
    return walk->host->give_up(walk->host, reason);
}

static enum truestack_ending end_with(const struct cfi_walk *walk, struct cfi_outcome outcome)
{
    switch (outcome.status) {
    case CFI_OUTERMOST:
        return TRUESTACK_COMPLETE;
    case CFI_UNKNOWN_REGISTER:
        return give_up(walk, "the rule needs register %" PRIu64 ", which is unknown",
                       outcome.culprit);
    case CFI_UNREADABLE:
        return give_up(walk, "cannot read 0x%" PRIx64, outcome.culprit);
    default:
        return give_up(walk, "the rule for 0x%" PRIx64 " cannot be applied", walk->frame->pc);
    }
}

static struct cfi_outcome step(struct cfi_walk *walk, const struct cfi_row *row,
                               struct unwind_frame *caller)
{
    const struct unwind_memory memory = {walk, read_memory, read_window};
    const struct cfi_trail *trail = &walk->trail;
    struct cfi_outcome outcome = cfi_step(row, walk->frame, &memory, caller, &walk->trail);
    bool lacks_something = outcome.status == CFI_UNKNOWN_REGISTER || trail->loss.status != CFI_OK;
    if (walk->depth == 0 && lacks_something) {
        fetch_registers(
            walk, (struct unwind_set){{UINT64_MAX, UNWIND_BITS(64, UNWIND_REGISTER_LIMIT - 1)}});
        outcome = cfi_step(row, walk->frame, &memory, caller, &walk->trail);
    }
    if (outcome.status != CFI_OK || unwind_set_has(&caller->known, row->abi->sp_register))
        return outcome;
    // A frame cannot be reported without its sp.
    return unwind_set_has(&trail->lost, row->abi->sp_register)
               ? trail->loss
               : (struct cfi_outcome){CFI_UNKNOWN_REGISTER, row->abi->sp_register};
}

enum truestack_ending cfi_walk_step(struct cfi_walk *walk, struct unwind_frame *caller)
{
    const struct cfi_hooks *hooks = &walk->walker->hooks;
    const struct unwind_frame *frame = walk->frame;
    const struct cfi_row *row;
    enum cfi_lookup lookup = hooks->find_row ? hooks->find_row(walk, &row)
                                             : cfi_walk_row(walk, unwind_lookup_pc(frame), &row);
    if (lookup == CFI_NO_FDE)
        return give_up(walk, "no %s covers 0x%" PRIx64, walk->walker->reader->entry_name,
                       frame->pc);
    if (lookup == CFI_WRONG_INDEX)
        return give_up(walk, "the table's index is wrong for 0x%" PRIx64, frame->pc);
    if (lookup == CFI_MALFORMED)
        return give_up(walk, "the table for 0x%" PRIx64 " is malformed", frame->pc);

    struct cfi_outcome outcome = step(walk, row, caller);
    if (outcome.status != CFI_OK)
        return end_with(walk, outcome);
    if (hooks->stepped)
        hooks->stepped(walk, caller);
    // Some threads' roots are marked so, but a wiped slot looks the same.
    if (!caller->interrupted && caller->pc == row->abi->return_offset)
        return give_up(walk, "the return address is 0");
    if (hooks->is_going_round ? hooks->is_going_round(walk, row, caller)
                              : is_going_round(&walk->walker->detours, walk, row, caller))
        return give_up(walk, "the rules lead round in a circle at 0x%" PRIx64, caller->pc);
    return TRUESTACK_UNSTATED;
}

/** Returns false if the walk is over, and then may set `*ending`. */
static bool report_until_next_step(struct cfi_walk *walk, enum truestack_ending *ending)
{
    struct cfi_walker *walker = walk->walker;
    return !walker->has_hooks && shortcuts_apply(&walker->shortcuts, &walker->abi, walk->frame)
               ? shortcuts_follow(&walker->shortcuts, walk, &walker->detours, ending)
               : report(walk);
}

/** `caller` is room for a second frame; the two take turns. */
static enum truestack_ending follow_tables(struct cfi_walk *walk, struct unwind_frame *caller)
{
    enum truestack_ending ending = TRUESTACK_UNSTATED;
    for (; report_until_next_step(walk, &ending); walk->depth++) {
        ending = cfi_walk_step(walk, caller);
        if (ending != TRUESTACK_UNSTATED)
            return ending;
        struct unwind_frame *spare = walk->frame;
        walk->frame = caller;
        caller = spare;
    }
    return ending;
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    // These are large, and their sets say which parts are valid, so they are not zeroed.
    struct unwind_frame frames[2];
    struct cfi_walk walk;
    cfi_walk_begin(&walk, state, host, &frames[0]);

    enum truestack_ending ending = follow_tables(&walk, &frames[1]);
    const struct cfi_hooks *hooks = &walk.walker->hooks;
    return hooks->finish ? hooks->finish(&walk, ending) : ending;
}

const struct truestack_unwinder cfi_unwinder = {
    .size = sizeof(cfi_unwinder),
    .api_version = TRUESTACK_API_VERSION,
    .name = "cfi",
    .about = "the reference: follows .eh_frame and .debug_frame, and never guesses",
    .arches = "all",
    .reads = CFI_WALKER_READS,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
    .habits = TRUESTACK_LOSES_NO_REGISTERS,
    .open = open_reference,
    .close = close_walker,
    .module_loaded = load_module,
    .module_unloaded = unload_module,
    .walk = walk_stack,
};
