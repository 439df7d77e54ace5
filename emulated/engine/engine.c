#include "emulated/engine/engine.h"

#include "emulated/engine/address_space.h"
#include "emulated/engine/instance.h"
#include "support/endian.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

static void read_scalars(struct engine *engine, uint64_t stale)
{
    struct register_batch *batch = &engine->scalar_batch;
    struct journal *journal = &engine->guest->journal;
    struct register_value *values = engine->thread->registers.value;
    int count = 0;
    for (uint64_t rest = stale; rest; rest &= rest - 1, count++)
        batch->ids[count] = engine->ids[__builtin_ctzl(rest)];
    uc_reg_read_batch(engine->unicorn, batch->ids, batch->targets, count);
    journal_reserve(journal, (size_t)count);
    for (int i = 0; i < count; i++, stale &= stale - 1)
        journal_set_in_room(journal, &values[__builtin_ctzl(stale)].low,
                            batch->values[i].low & engine->word_mask);
}

__attribute__((noinline)) static void read_vectors(struct engine *engine)
{
    struct register_batch *batch = &engine->vectors;
    uc_reg_read_batch(engine->unicorn, batch->ids, batch->targets, batch->count);
    for (int i = 0; i < batch->count; i++) {
        struct register_value *value = &engine->thread->registers.value[batch->numbers[i]];
        journal_set(&engine->guest->journal, &value->low, batch->values[i].low);
        journal_set(&engine->guest->journal, &value->high, batch->values[i].high);
    }
    const struct arch *arch = engine->arch;
    struct register_value *values = engine->thread->registers.value;
    for (size_t i = arch_whole_count(arch); i < arch->callee_saved_count; i++)
        journal_set(&engine->guest->journal, &values[arch->callee_saved[i]].low,
                    values[arch->callee_saved[i - arch->wide_count]].high);
}

/** Reads those that may have changed since they were last read. */
static void update_registers(void *context, uint64_t wanted)
{
    struct engine *engine = context;
    uint64_t stale = wanted & engine->stale;
    engine->stale ^= stale;
    if (stale & engine->scalars)
        read_scalars(engine, stale & engine->scalars);
    if (stale & VECTOR_REGISTERS)
        read_vectors(engine);
}

void engine_read_on_demand(struct engine *engine, bool is_on_demand)
{
    if (!is_on_demand)
        update_registers(engine, ALL_REGISTERS);
    engine->at_ease_until = 0;
    engine->thread->read_registers = is_on_demand ? update_registers : NULL;
    engine->thread->context = engine;
}

void engine_read_registers(struct engine *engine)
{
    engine->stale |= engine->scalars;
    update_registers(engine, ALL_REGISTERS);
}

void engine_set_register(struct engine *engine, uint32_t number, uint64_t value)
{
    struct register_value wide = {value, 0};
    uc_reg_write(engine->unicorn, engine->ids[number], &wide);
    engine->stale |= register_mask_of(engine->arch, number);
}

void engine_set_thread_pointer(struct engine *engine, uint64_t address)
{
    if (engine->arch->thread_register != NO_REGISTER)
        engine_set_register(engine, engine->arch->thread_register, address);
    else
        engine->arch->port->set_thread_pointer(engine, address);
}

void engine_copy_out(struct engine *engine, int id, void *bytes, size_t size)
{
    struct register_value wide = {0};
    uc_reg_read(engine->unicorn, id, &wide);
    memcpy(bytes, &wide, size);
}

void engine_copy_in(struct engine *engine, int id, const void *bytes, size_t size)
{
    struct register_value wide = {0};
    memcpy(&wide, bytes, size);
    uc_reg_write(engine->unicorn, id, &wide);
    engine->stale = ALL_REGISTERS;
}

static void pause_for(struct engine *engine, enum pause pause)
{
    engine->pause = pause;
    engine->at_ease_until = 0;
    uc_emu_stop(engine->unicorn);
}

void engine_jump(struct engine *engine, uint64_t target, unsigned delay)
{
    engine->jump_target = target;
    engine->jump_delay = delay;
    engine->resume_npc = 0;
    if (delay == 0)
        engine->pause = PAUSE_JUMP;
}

void engine_resume(struct engine *engine, uint64_t pc, uint64_t npc)
{
    engine_jump(engine, pc, 0);
    engine->resume_npc = npc == pc + engine->arch->instruction_size ? 0 : npc;
}

void engine_put_back(struct engine *engine)
{
    engine->thread->site->visits--;
    engine->guest->instruction_count--;
}

void engine_fail(struct engine *engine, enum fault_kind kind, uint64_t address)
{
    engine->fault = (struct fault){.kind = kind, .address = address};
    engine->pause = PAUSE_FAULT;
    engine->at_ease_until = 0;
}

void engine_trap(struct engine *engine, uint32_t trap)
{
    engine_fail(engine, FAULT_TRAP, engine->thread->site ? engine->thread->site->pc : 0);
    engine->fault.trap = trap;
}

void engine_refuse(struct engine *engine, const char *reason)
{
    engine->thread->site->instruction.refusal = reason;
    engine->thread->site->is_plain = false;
    engine->pause = PAUSE_REFUSED;
}

void engine_forget_code(struct engine *engine, uint64_t start, uint64_t end)
{
    engine->guest->code_epoch++;
    uc_ctl_remove_cache(engine->unicorn, start, end);
}

bool engine_attach_memory(struct engine *engine, uint64_t address)
{
    const struct mapping *mapping = memory_find(engine->guest->map, address);
    if (!regions_lack(&engine->regions, mapping))
        return false;
    regions_attach(&engine->regions, engine->instance, mapping);
    return true;
}

static void complete_instruction(struct engine *engine)
{
    if (engine->must_complete)
        engine->arch->port->complete(engine, &engine->thread->site->instruction);
    engine->must_complete = false;
}

static bool is_skipped(struct engine *engine, const struct site *site)
{
    engine->thread->has_skipped = engine->arch->port->skips(engine, &site->instruction);
    if (engine->thread->has_skipped)
        engine_jump(engine, site->pc + site->instruction.size, 0);
    return engine->thread->has_skipped;
}

/** Shows the next instruction to the observer, and says whether Unicorn may run it. */
static enum pause begin_instruction(struct engine *engine, struct site *site)
{
    const struct instruction *instruction = &site->instruction;
    engine->thread->site = site;
    site->visits++;
    if ((engine->observe && !engine->thread->read_registers) || instruction->assist ||
        instruction->is_syscall)
        update_registers(engine, ALL_REGISTERS);
    if (engine->observe && !engine->observe(engine->observer))
        return PAUSE_ASKED;
    if (!engine->observe)
        journal_forget(&engine->guest->journal);
    if (engine->arch->port->skips && is_skipped(engine, site))
        return PAUSE_JUMP;
    if (instruction->refusal)
        return PAUSE_REFUSED;
    if (instruction->is_syscall)
        return PAUSE_SYSCALL;
    engine->stale |= registers_written_by(instruction);
    engine->must_complete = instruction->needs_completing || engine->completes_every_instruction;
    if (instruction->may_spoil_flags)
        uc_reg_read(engine->unicorn, engine->arch->port->flags_register, &engine->flags);
    if (instruction->assist)
        engine->arch->port->assist(engine, instruction);
    return engine->pause;
}

/** A jump's target begins one of Unicorn's blocks, so the CPU's state there is whole. */
static bool can_end_slice(const struct engine *engine, const struct site *site)
{
    const struct site *last = engine->thread->site;
    return last && site->pc != last->pc + last->instruction.size && !last->instruction.is_syscall &&
           !engine->jump_delay && !site->instruction.repeats;
}

static enum pause end_slice(struct engine *engine, struct site *site)
{
    engine->thread->site = site;
    update_registers(engine, ALL_REGISTERS);
    return PAUSE_SLICE;
}

/** A change of the code, or of the module at an address, begins a new epoch. */
static bool is_current(const struct engine *engine, const struct site *site, uint64_t pc)
{
    return site && site->pc == pc && site->epoch == engine->guest->code_epoch;
}

static struct site *decoded_site(struct engine *engine, uint64_t pc)
{
    const struct engine_port *port = engine->arch->port;
    return guest_decoded_site(engine->guest, pc | (port->mode ? port->mode(engine) : 0));
}

/** It may be of an earlier epoch. NULL if there is none. */
static struct site *known_successor(const struct site *last, uint64_t pc)
{
    if (last->next && last->next->pc == pc)
        return last->next;
    return last->target && last->target->pc == pc ? last->target : NULL;
}

static struct site *site_at(struct engine *engine, uint64_t pc)
{
    struct site *last = engine->thread->site;
    struct site *known = last ? known_successor(last, pc) : NULL;
    if (is_current(engine, known, pc))
        return known;
    struct site **recent =
        &engine->instance->recent_sites[(pc ^ pc / RECENT_SITE_COUNT) % RECENT_SITE_COUNT];
    known = known ? known : *recent;
    // Other code at the same address may be in another mode.
    if (!is_current(engine, known, pc))
        known = known && known->pc == pc && !engine->arch->mode_mask
                    ? guest_renew_site(engine->guest, known)
                    : decoded_site(engine, pc);
    if (last)
        *(pc == last->pc + last->instruction.size ? &last->next : &last->target) = known;
    return *recent = known;
}

static struct engine *user_of(const struct instance *instance)
{
    return instance->user;
}

/** Whether the next instruction, if it `is_plain`, needs nothing but to be observed. */
static bool is_at_ease(const struct engine *engine)
{
    return engine->pause == PAUSE_NONE && !engine->jump_delay && !engine->must_complete &&
           !engine->thread->site->instruction.repeats && !engine->arch->port->skips &&
           !engine->completes_every_instruction &&
           (!engine->observe || engine->thread->read_registers);
}

__attribute__((noinline)) static void on_any_code(struct engine *engine, uint64_t pc)
{
    uc_engine *unicorn = engine->unicorn;
    engine->at_ease_until = 0;
    if (engine->stub_end && pc == engine->stub_end)
        uc_emu_stop(unicorn);
    if (engine->stub_end || engine->pause != PAUSE_NONE)
        return;
    complete_instruction(engine);
    if (engine->pause == PAUSE_REFUSED) {
        uc_emu_stop(unicorn);
        return;
    }
    if (engine->jump_delay && --engine->jump_delay == 0) {
        pause_for(engine, PAUSE_JUMP);
        return;
    }
    if (engine->thread->site && engine->thread->site->pc == pc &&
        engine->thread->site->instruction.repeats)
        return;
    if (pc - engine->stub_page < STUB_PAGE_SIZE) {
        engine_fail(engine, FAULT_FETCH, pc);
        uc_emu_stop(unicorn);
        return;
    }
    struct site *site = site_at(engine, pc);
    enum pause pause =
        engine->guest->instruction_count >= engine->slice_end && can_end_slice(engine, site)
            ? end_slice(engine, site)
        : engine->guest->instruction_count++ == engine->instruction_limit
            ? PAUSE_INSTRUCTION_LIMIT
            : begin_instruction(engine, site);
    if (pause != PAUSE_NONE)
        pause_for(engine, pause);
    if (is_at_ease(engine))
        engine->at_ease_until = engine->slice_end < engine->instruction_limit
                                    ? engine->slice_end
                                    : engine->instruction_limit;
}

/** Does the commonest case of on_any_code() itself. */
static void on_code(uc_engine *unicorn, uint64_t pc, uint32_t size, void *context)
{
    (void)unicorn, (void)size;
    struct engine *engine = user_of(context);
    struct guest *guest = engine->guest;
    struct site *site = guest->instruction_count < engine->at_ease_until
                            ? known_successor(engine->thread->site, pc)
                            : NULL;
    if (site && site->epoch != guest->code_epoch && guest_site_is_unchanged(guest, site))
        site->epoch = guest->code_epoch;
    if (!site || site->epoch != guest->code_epoch || !site->is_plain) {
        on_any_code(engine, pc);
        return;
    }
    guest->instruction_count++;
    engine->thread->site = site;
    site->visits++;
    if (!engine->observe || engine->observe(engine->observer))
        engine->stale |= registers_written_by(&site->instruction);
    else
        pause_for(engine, PAUSE_ASKED);
}

static void on_write(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size,
                     int64_t value, void *context)
{
    (void)unicorn, (void)type, (void)value;
    struct engine *engine = user_of(context);
    // Unicorn would look the second page up before it asks for it, and then lose the store.
    uint64_t last = address + (uint64_t)size - 1;
    if ((address ^ last) >= engine->arch->page_size) {
        engine_attach_memory(engine, address);
        engine_attach_memory(engine, last);
    }
    const struct mapping *mapping = memory_find_near(engine->guest->map, address, &engine->written);
    if (!mapping || !(mapping->access & ACCESS_WRITE))
        return;
    struct journal *journal = &engine->guest->journal;
    uint8_t *word = mapping->bytes + ((address & ~7UL) - mapping->start);
    // A string instruction that stores bytes needs each word noted only once.
    bool is_noted = size == 1 && engine->thread->site->instruction.repeats &&
                    journal->changes.count &&
                    journal->changes.items[journal->changes.count - 1].word == word &&
                    engine->written_during == engine->guest->instruction_count;
    engine->written_during = engine->guest->instruction_count;
    if (engine->observe && address % 8 + (size_t)size > 8) {
        memory_note_write(engine->guest->map, journal, address, (size_t)size);
    } else if (engine->observe && !is_noted) {
        journal_note(journal, word);
        journal->memory_changes++;
    }
    if (mapping->access & ACCESS_EXECUTE)
        engine->guest->code_epoch++;
}

static bool on_bad_access(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size,
                          int64_t value, void *context)
{
    (void)unicorn, (void)size, (void)value;
    struct engine *engine = user_of(context);
    bool is_write = type == UC_MEM_WRITE_UNMAPPED || type == UC_MEM_WRITE_PROT;
    bool is_fetch = type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT;
    if (engine_attach_memory(engine, address) && !is_fetch)
        return true;
    // Unicorn 2.1 looks for the memory before on_write(), which may have attached it since.
    const struct mapping *mapping = memory_find(engine->guest->map, address);
    if (type == UC_MEM_WRITE_UNMAPPED && mapping && mapping->access)
        return true;
    if (engine->pause == PAUSE_NONE)
        engine_fail(engine, is_fetch ? FAULT_FETCH : is_write ? FAULT_WRITE : FAULT_READ, address);
    return false;
}

static void on_trap(uc_engine *unicorn, uint32_t number, void *context)
{
    struct engine *engine = user_of(context);
    if (engine->pause == PAUSE_NONE)
        engine_trap(engine, number);
    uc_emu_stop(unicorn);
}

/** Unicorn announces no instruction at an address with no code, but the stack there is real. */
static enum pause arrive_at_no_code(struct engine *engine)
{
    complete_instruction(engine);
    if (engine->jump_delay == 1)
        return PAUSE_JUMP;
    engine->previous_pc = engine->thread->site ? engine->thread->site->pc : 0;
    engine->thread->site = decoded_site(engine, engine->fault.address);
    engine->thread->site->visits++;
    engine_read_registers(engine);
    return !engine->observe || engine->observe(engine->observer) ? PAUSE_FAULT : PAUSE_ASKED;
}

enum pause engine_run(struct engine *engine)
{
    engine->stale |= engine->scalars;
    do {
        engine->pause = PAUSE_NONE;
        engine->fault.kind = FAULT_NONE;
        engine->must_complete = false;
        uint64_t start = engine->arch->port->begin_run
                             ? engine->arch->port->begin_run(engine, engine->jump_target)
                             : engine->jump_target;
        engine->jump_delay = 0;
        if (engine->resume_npc)
            engine_jump(engine, engine->resume_npc, AFTER_DELAY_SLOT);
        instance_run(engine->instance, start);
        engine->at_ease_until = 0;
        if (engine->pause == PAUSE_NONE)
            engine_trap(engine, TRAP_UNDEFINED);
        if (engine->pause == PAUSE_FAULT && engine->fault.kind != FAULT_FETCH &&
            engine->thread->site && engine->thread->site->instruction.may_spoil_flags)
            uc_reg_write(engine->unicorn, engine->arch->port->flags_register, &engine->flags);
        if (engine->fault.kind == FAULT_TRAP && engine->arch->port->explain_trap)
            engine->arch->port->explain_trap(engine);
        if (engine->fault.kind == FAULT_FETCH)
            engine->pause = arrive_at_no_code(engine);
    } while (engine->pause == PAUSE_JUMP);
    return engine->pause;
}

bool engine_run_stub(struct engine *engine, const uint32_t *words, size_t count)
{
    uint8_t code[STUB_SIZE_LIMIT];
    for (size_t i = 0; i < count; i++)
        store_word(code + 4 * i, 4, engine->arch->big_endian, words[i]);
    uint64_t address = instance_load_stub(engine->instance, code, 4 * count);
    engine->stub_end = address + 4 * count;
    bool ok = address && uc_emu_start(engine->unicorn, address, 0, 0, 0) == UC_ERR_OK;
    engine->stub_end = 0;
    return ok;
}

static void plan_reads(struct engine *engine)
{
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        engine->scalar_batch.targets[number] = &engine->scalar_batch.values[number];
        if (!arch_register_varies(engine->arch, number))
            continue;
        engine->ids[number] = engine->arch->port->register_id(number);
        if (register_mask_of(engine->arch, number) != VECTOR_REGISTERS) {
            engine->scalars |= 1UL << number;
            continue;
        }
        struct register_batch *batch = &engine->vectors;
        batch->ids[batch->count] = engine->ids[number];
        batch->numbers[batch->count] = number;
        batch->targets[batch->count] = &batch->values[batch->count];
        batch->count++;
    }
}

static bool add_hook(struct engine *engine, int type, void (*callback)(void))
{
    // ISO C has no cast from a function pointer to the `void *` that Unicorn takes.
    void *pointer = NULL;
    memcpy(&pointer, &callback, sizeof pointer);
    uc_hook hook = 0;
    return uc_hook_add(engine->unicorn, &hook, type, pointer, engine->instance, 1, 0) == UC_ERR_OK;
}

static bool add_hooks(struct engine *engine)
{
    return add_hook(engine, UC_HOOK_CODE, (void (*)(void))on_code) &&
           add_hook(engine, UC_HOOK_MEM_WRITE, (void (*)(void))on_write) &&
           add_hook(engine, UC_HOOK_MEM_INVALID, (void (*)(void))on_bad_access) &&
           add_hook(engine, UC_HOOK_INTR, (void (*)(void))on_trap);
}

bool engine_init(struct engine *engine, struct guest *guest, struct error *error)
{
    const struct engine_port *port = guest->arch->port;
    *engine = (struct engine){
        .arch = guest->arch,
        .guest = guest,
        .thread = guest->thread,
        .instruction_limit = UINT64_MAX,
        .slice_end = UINT64_MAX,
        .stub_page = stub_address(guest->arch),
        .stale = ALL_REGISTERS,
        .word_mask = arch_word_mask(guest->arch),
    };
    guest->thread->cpu_state = arena_allocate(&guest->arena, 1, port->state_size);
    plan_reads(engine);
    engine->instance = instance_take(guest->image->arch, engine, error);
    if (!engine->instance)
        return false;
    engine->unicorn = engine->instance->unicorn;
    if (engine->instance->earlier_users == 0 && !add_hooks(engine))
        return FAIL_HARNESS(error, "Unicorn refused a hook");
    return !port->prepare || port->prepare(engine, error);
}

void engine_deinit(struct engine *engine)
{
    if (!engine->instance)
        return;
    if (instance_will_be_kept(engine->instance))
        address_space_detach(engine);
    instance_give_back(engine->instance);
    engine->instance = NULL;
    engine->unicorn = NULL;
}
