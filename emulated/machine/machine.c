#include "emulated/machine/machine.h"

#include "emulated/machine/address_space.h"
#include "emulated/machine/engine.h"
#include "support/endian.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

enum {
    /** Above any address of a module. */
    MODULE_KEY_SHIFT = 41,
    /** The DWARF numbers of scalar registers are below this. */
    SCALAR_LIMIT = 64,
};

static uint64_t site_key(const struct machine *machine, uint64_t pc)
{
    const struct module *module =
        machine->has_transient_modules ? memory_module_at(machine->map, pc) : NULL;
    return module ? pc ^ (uint64_t)(module - machine->image->modules + 1) << MODULE_KEY_SHIFT : pc;
}

struct site *machine_find_site(const struct machine *machine, uint64_t pc)
{
    return map_get(&machine->sites, site_key(machine, pc));
}

struct site *machine_site(struct machine *machine, uint64_t pc)
{
    struct site *site = machine_find_site(machine, pc);
    if (!site) {
        site = arena_allocate(&machine->arena, 1, sizeof *site);
        site->pc = pc;
        site->module = memory_module_at(machine->map, pc);
        site->function = site->module ? module_function_at(site->module, pc) : NULL;
        map_put(&machine->sites, site_key(machine, pc), site);
    }
    return site;
}

static struct site *decoded_site(struct machine *machine, uint64_t pc)
{
    struct site *site = machine_site(machine, pc);
    if (site->epoch == machine->code_epoch)
        return site;
    site->epoch = machine->code_epoch;
    site->instruction = (struct instruction){0};
    size_t available = 0;
    const uint8_t *code = memory_span(machine->map, pc, ACCESS_EXECUTE, &available);
    if (code)
        machine->arch->cpu->decode(code, available, &site->instruction);
    // Where code can be overwritten, Unicorn may yet run the instruction that was there before.
    if (memory_span(machine->map, pc, ACCESS_WRITE, &available))
        site->instruction.leaves_alone = 0;
    return site;
}

static void read_stale_scalars(struct machine *machine)
{
    int ids[SCALAR_LIMIT];
    uint64_t values[SCALAR_LIMIT];
    void *targets[SCALAR_LIMIT];
    uint64_t stale = machine->scalars & ~machine->fresh_scalars;
    int count = 0;
    for (uint64_t rest = stale; rest; rest &= rest - 1, count++) {
        ids[count] = machine->arch->registers[__builtin_ctzl(rest)].unicorn;
        values[count] = 0;
        targets[count] = &values[count];
    }
    if (count > 0)
        uc_reg_read_batch(machine->engine, ids, targets, count);
    for (int i = 0; i < count; i++, stale &= stale - 1)
        journal_set(&machine->journal, &machine->registers.value[__builtin_ctzl(stale)].low,
                    values[i]);
    machine->fresh_scalars = machine->scalars;
}

static void read_vectors(struct machine *machine)
{
    struct register_batch *batch = &machine->vectors;
    uc_reg_read_batch(machine->engine, batch->ids, batch->targets, batch->count);
    for (int i = 0; i < batch->count; i++) {
        struct register_value *value = &machine->registers.value[batch->numbers[i]];
        journal_set(&machine->journal, &value->low, batch->values[i].low);
        journal_set(&machine->journal, &value->high, batch->values[i].high);
    }
}

static void copy_upper_halves(struct machine *machine)
{
    const struct arch *arch = machine->arch;
    struct register_value *values = machine->registers.value;
    for (size_t i = arch_whole_count(arch); i < arch->callee_saved_count; i++)
        journal_set(&machine->journal, &values[arch->callee_saved[i]].low,
                    values[arch->callee_saved[i - arch->wide_count]].high);
}

void machine_update_registers(struct machine *machine)
{
    if (machine->scalars & ~machine->fresh_scalars)
        read_stale_scalars(machine);
    if (machine->vectors_are_stale) {
        read_vectors(machine);
        copy_upper_halves(machine);
    }
    machine->vectors_are_stale = false;
}

void machine_read_registers(struct machine *machine)
{
    machine->fresh_scalars = 0;
    machine_update_registers(machine);
}

void machine_set_register(struct machine *machine, uint32_t number, uint64_t value)
{
    const struct arch_register *target = &machine->arch->registers[number];
    struct register_value wide = {value, 0};
    uc_reg_write(machine->engine, target->unicorn, &wide);
    machine->fresh_scalars &= number < SCALAR_LIMIT ? ~(1UL << number) : UINT64_MAX;
    machine->vectors_are_stale |= target->is_vector;
}

void machine_copy_out(struct machine *machine, int id, void *bytes, size_t size)
{
    struct register_value wide = {0};
    uc_reg_read(machine->engine, id, &wide);
    memcpy(bytes, &wide, size);
}

void machine_copy_in(struct machine *machine, int id, const void *bytes, size_t size)
{
    struct register_value wide = {0};
    memcpy(&wide, bytes, size);
    uc_reg_write(machine->engine, id, &wide);
    machine->fresh_scalars = 0;
    machine->vectors_are_stale = true;
}

static void pause_for(struct machine *machine, enum pause pause)
{
    machine->pause = pause;
    uc_emu_stop(machine->engine);
}

void machine_jump(struct machine *machine, uint64_t target, unsigned delay)
{
    machine->jump_target = target;
    machine->jump_delay = delay;
    machine->resume_npc = 0;
    if (delay == 0)
        machine->pause = PAUSE_JUMP;
}

void machine_resume(struct machine *machine, uint64_t pc, uint64_t npc)
{
    machine_jump(machine, pc, 0);
    machine->resume_npc = npc == pc + machine->arch->cpu->instruction_size ? 0 : npc;
}

void machine_put_back(struct machine *machine)
{
    machine->site->visits--;
    machine->instruction_count--;
}

void machine_fail(struct machine *machine, enum fault_kind kind, uint64_t address)
{
    machine->fault = (struct fault){.kind = kind, .address = address};
    machine->pause = PAUSE_FAULT;
}

void machine_trap(struct machine *machine, uint32_t trap)
{
    machine_fail(machine, FAULT_TRAP, machine->site ? machine->site->pc : 0);
    machine->fault.trap = trap;
}

void machine_forget_code(struct machine *machine, uint64_t start, uint64_t end)
{
    machine->code_epoch++;
    uc_ctl_remove_cache(machine->engine, start, end);
}

static void complete_instruction(struct machine *machine)
{
    if (machine->must_complete)
        machine->arch->cpu->complete(machine, &machine->site->instruction);
    machine->must_complete = false;
}

/** Shows the next instruction to the observer, and says whether Unicorn may run it. */
static enum pause begin_instruction(struct machine *machine, struct site *site)
{
    const struct instruction *instruction = &site->instruction;
    machine->site = site;
    site->visits++;
    if ((machine->observe && !machine->reads_on_demand) || instruction->assist ||
        instruction->is_syscall)
        machine_update_registers(machine);
    if (machine->observe && !machine->observe(machine->observer))
        return PAUSE_ASKED;
    if (!machine->observe)
        journal_forget(&machine->journal);
    if (instruction->refusal)
        return PAUSE_REFUSED;
    if (instruction->is_syscall)
        return PAUSE_SYSCALL;
    machine->fresh_scalars &= instruction->leaves_alone;
    machine->vectors_are_stale |= instruction->may_write_vectors;
    machine->must_complete = instruction->needs_completing;
    if (instruction->may_spoil_flags)
        uc_reg_read(machine->engine, machine->arch->cpu->flags_register, &machine->flags);
    if (instruction->assist)
        machine->arch->cpu->assist(machine, instruction);
    return machine->pause;
}

static struct machine *user_of(const struct engine *engine)
{
    return engine->user;
}

static void on_code(uc_engine *engine, uint64_t pc, uint32_t size, void *context)
{
    (void)size;
    struct machine *machine = user_of(context);
    if (machine->stub_end && pc == machine->stub_end)
        uc_emu_stop(engine);
    if (machine->stub_end || machine->pause != PAUSE_NONE)
        return;
    complete_instruction(machine);
    if (machine->jump_delay && --machine->jump_delay == 0) {
        pause_for(machine, PAUSE_JUMP);
        return;
    }
    if (machine->site && machine->site->pc == pc && machine->site->instruction.repeats)
        return;
    if (pc - STUB_ADDRESS < STUB_PAGE_SIZE) {
        machine_fail(machine, FAULT_FETCH, pc);
        uc_emu_stop(engine);
        return;
    }
    // A change of the code, or of the module at an address, begins a new epoch.
    struct site **recent =
        &machine->lease->recent_sites[(pc ^ pc / RECENT_SITE_COUNT) % RECENT_SITE_COUNT];
    if (!*recent || (*recent)->pc != pc || (*recent)->epoch != machine->code_epoch)
        *recent = decoded_site(machine, pc);
    struct site *site = *recent;
    enum pause pause = machine->instruction_count++ == machine->instruction_limit
                           ? PAUSE_INSTRUCTION_LIMIT
                           : begin_instruction(machine, site);
    if (pause != PAUSE_NONE)
        pause_for(machine, pause);
}

static void on_write(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                     void *context)
{
    (void)engine, (void)type;
    struct machine *machine = user_of(context);
    const struct mapping *mapping = memory_find(machine->map, address);
    if (!mapping || !(mapping->access & ACCESS_WRITE))
        return;
    // A string instruction that stores bytes needs each word noted only once.
    const struct journal *journal = &machine->journal;
    const uint8_t *word = mapping->bytes + ((address & ~7UL) - mapping->start);
    bool is_noted = size == 1 && machine->site->instruction.repeats && journal->changes.count &&
                    journal->changes.items[journal->changes.count - 1].word == word &&
                    machine->written_during == machine->instruction_count;
    machine->written_during = machine->instruction_count;
    if (machine->observe && !is_noted)
        memory_note_write(machine->map, &machine->journal, address, (size_t)size);
    if (mapping->access & ACCESS_EXECUTE)
        machine->code_epoch++;
    if (mapping->rewritten && address + (uint64_t)size <= mapping->end)
        store_word(mapping->bytes + (address - mapping->start), (size_t)size,
                   machine->arch->big_endian, (uint64_t)value);
}

static bool on_bad_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                          int64_t value, void *context)
{
    (void)engine, (void)size, (void)value;
    struct machine *machine = user_of(context);
    bool is_write = type == UC_MEM_WRITE_UNMAPPED || type == UC_MEM_WRITE_PROT;
    bool is_fetch = type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT;
    if (machine->pause == PAUSE_NONE)
        machine_fail(machine,
                     is_fetch   ? FAULT_FETCH
                     : is_write ? FAULT_WRITE
                                : FAULT_READ,
                     address);
    return false;
}

static void on_trap(uc_engine *engine, uint32_t number, void *context)
{
    struct machine *machine = user_of(context);
    if (machine->pause == PAUSE_NONE)
        machine_trap(machine, number);
    uc_emu_stop(engine);
}

/** Unicorn announces no instruction at an address with no code, but the stack there is real. */
static enum pause arrive_at_no_code(struct machine *machine)
{
    complete_instruction(machine);
    if (machine->jump_delay == 1)
        return PAUSE_JUMP;
    machine->previous_pc = machine->site ? machine->site->pc : 0;
    machine->site = decoded_site(machine, machine->fault.address);
    machine->site->visits++;
    machine_read_registers(machine);
    return !machine->observe || machine->observe(machine->observer) ? PAUSE_FAULT : PAUSE_ASKED;
}

enum pause machine_run(struct machine *machine)
{
    machine->fresh_scalars = 0;
    do {
        machine->pause = PAUSE_NONE;
        machine->fault.kind = FAULT_NONE;
        machine->must_complete = false;
        uint64_t start = machine->jump_target;
        machine->jump_delay = 0;
        if (machine->resume_npc)
            machine_jump(machine, machine->resume_npc, AFTER_DELAY_SLOT);
        engine_run(machine->lease, start);
        if (machine->pause == PAUSE_NONE)
            machine_trap(machine, TRAP_UNDEFINED);
        if (machine->pause == PAUSE_FAULT && machine->fault.kind != FAULT_FETCH && machine->site &&
            machine->site->instruction.may_spoil_flags)
            uc_reg_write(machine->engine, machine->arch->cpu->flags_register, &machine->flags);
        if (machine->fault.kind == FAULT_TRAP && machine->arch->cpu->explain_trap)
            machine->arch->cpu->explain_trap(machine);
        if (machine->fault.kind == FAULT_FETCH)
            machine->pause = arrive_at_no_code(machine);
    } while (machine->pause == PAUSE_JUMP);
    return machine->pause;
}

bool machine_run_stub(struct machine *machine, const uint32_t *words, size_t count)
{
    uint8_t code[STUB_SIZE_LIMIT];
    for (size_t i = 0; i < count; i++)
        store_word(code + 4 * i, 4, machine->arch->big_endian, words[i]);
    uint64_t address = engine_load_stub(machine->lease, code, 4 * count);
    machine->stub_end = address + 4 * count;
    bool ok = address && uc_emu_start(machine->engine, address, 0, 0, 0) == UC_ERR_OK;
    machine->stub_end = 0;
    return ok;
}

static void plan_reads(struct machine *machine)
{
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        const struct arch_register *source = &machine->arch->registers[number];
        if (!source->unicorn)
            continue;
        if (!source->is_vector && number < SCALAR_LIMIT) {
            machine->scalars |= 1UL << number;
            continue;
        }
        struct register_batch *batch = &machine->vectors;
        batch->ids[batch->count] = source->unicorn;
        batch->numbers[batch->count] = number;
        batch->targets[batch->count] = &batch->values[batch->count];
        batch->count++;
    }
}

static bool add_hook(struct machine *machine, int type, void (*callback)(void))
{
    // ISO C has no cast from a function pointer to the `void *` that Unicorn takes.
    void *pointer = NULL;
    memcpy(&pointer, &callback, sizeof pointer);
    uc_hook hook = 0;
    return uc_hook_add(machine->engine, &hook, type, pointer, machine->lease, 1, 0) == UC_ERR_OK;
}

static bool add_hooks(struct machine *machine)
{
    return add_hook(machine, UC_HOOK_CODE, (void (*)(void))on_code) &&
           add_hook(machine, UC_HOOK_MEM_WRITE, (void (*)(void))on_write) &&
           add_hook(machine, UC_HOOK_MEM_INVALID, (void (*)(void))on_bad_access) &&
           add_hook(machine, UC_HOOK_INTR, (void (*)(void))on_trap);
}

bool machine_init(struct machine *machine, const struct image *image, struct error *error)
{
    const struct arch_cpu *cpu = image->arch->cpu;
    *machine = (struct machine){
        .arch = image_tracked_arch(image),
        .image = image,
        .map = allocate(1, sizeof *machine->map),
        .cpu_state = allocate(1, cpu->state_size),
        .instruction_limit = UINT64_MAX,
        .code_epoch = 1,
        .vectors_are_stale = true,
    };
    for (size_t i = 0; i < image->module_count; i++)
        machine->has_transient_modules |= image->modules[i].starts_unloaded;
    plan_reads(machine);
    machine->lease = engine_take(image->arch, machine, error);
    if (!machine->lease)
        return false;
    machine->engine = machine->lease->unicorn;
    if (machine->lease->earlier_users == 0 && !add_hooks(machine))
        return FAIL_HARNESS(error, "Unicorn refused a hook");
    return !cpu->prepare || cpu->prepare(machine, error);
}

void machine_retire(struct machine *machine)
{
    if (!machine->lease)
        return;
    if (engine_will_be_kept(machine->lease))
        address_space_detach(machine);
    engine_give_back(machine->lease);
    machine->lease = NULL;
    machine->engine = NULL;
}

void machine_deinit(struct machine *machine)
{
    machine_retire(machine);
    address_space_release(machine);
    journal_deinit(&machine->journal);
    map_deinit(&machine->sites);
    arena_deinit(&machine->arena);
    free(machine->cpu_state);
}
