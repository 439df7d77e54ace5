#include "emulated/linux/signals.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/engine/address_space.h"
#include "support/endian.h"

enum {
    HANDLER_DEFAULT = 0,
    HANDLER_IGNORE = 1,
};

/** The vDSO's, or else one on a page of its own with no table. Returns 0 if there is no room. */
static uint64_t kernel_trampoline(struct process *process)
{
    struct engine *engine = &process->engine;
    const struct arch_signals *layout = engine->arch->signals;
    const struct module *vdso = engine->guest->image->vdso;
    size_t count = 0;
    const struct symbol *symbol = vdso ? module_symbols(vdso, layout->linux_name, &count) : NULL;
    if (symbol)
        return symbol->address;
    uint64_t start = engine->guest->image->layout.mmap_base - 2 * engine->arch->page_size;
    if (!memory_find(engine->guest->map, start)) {
        struct mapping page = {start, start + engine->arch->page_size, ACCESS_READ | ACCESS_EXECUTE,
                               .name = "[vdso]"};
        uint8_t *bytes = address_space_map(engine, page);
        if (!bytes)
            return 0;
        memcpy(bytes, layout->code, layout->code_size);
    }
    return start + layout->nop_size;
}

static void put(const struct arch *arch, struct signal_frame *frame, uint64_t offset, uint64_t word)
{
    store_word(frame->bytes + offset, arch->word_size, arch->big_endian, word);
}

static uint64_t get(const struct arch *arch, const struct signal_frame *frame, uint64_t offset)
{
    return load_word(frame->bytes + offset, arch->word_size, arch->big_endian);
}

bool is_on_stack(const struct engine *engine, const struct extra_stack *stack)
{
    uint64_t sp = engine_register(engine, engine->arch->sp_register) + engine->arch->stack_bias;
    return sp > stack->start && sp <= stack->end;
}

uint64_t blockable(const struct arch *arch, uint64_t set)
{
    return set & ~(SIGNAL_BIT(GUEST_SIGKILL) | SIGNAL_BIT(arch->signals->numbers->stop_signal));
}

static const struct trap_signal *trap_signal_of(const struct engine *engine)
{
    const struct trap_signal *row = engine->arch->signals->traps;
    while (row->trap != TRAP_UNDEFINED && row->trap != engine->fault.trap)
        row++;
    return row;
}

static struct signal_info describe_fault(const struct engine *engine)
{
    uint64_t address = engine->fault.address;
    if (engine->fault.kind == FAULT_TRAP) {
        const struct trap_signal *row = trap_signal_of(engine);
        return (struct signal_info){
            row->number, row->code, {row->code == CODE_KERNEL ? 0 : address}};
    }
    if (!is_canonical(engine->arch->signals, address))
        return (struct signal_info){GUEST_SIGSEGV, .code = CODE_KERNEL};
    return (struct signal_info){GUEST_SIGSEGV,
                                memory_find(engine->guest->map, address) ? CODE_FORBIDDEN
                                                                         : CODE_UNMAPPED,
                                {address}};
}

static void fill_frame(const struct process *process, const struct signal_delivery *delivery,
                       struct signal_frame *frame)
{
    const struct engine *engine = &process->engine;
    const struct arch *arch = engine->arch;
    const struct arch_signals *layout = arch->signals;
    for (const struct saved_run *run = layout->saved; run->count; run++) {
        size_t size = arch_register_size(arch, run->first);
        for (uint32_t i = 0; i < run->count; i++)
            store_word(frame->bytes + run->offset + size * i, size, arch->big_endian,
                       engine_register(engine, run->first + i));
    }
    const struct signal_state *signals = &process->task->signals;
    put(arch, frame, layout->pc_offset, frame->pc);
    store_word(frame->bytes + layout->mask_offset, sizeof signals->blocked, arch->big_endian,
               signals->has_saved_mask ? signals->saved_mask : signals->blocked);
    const struct extra_stack *stack = delivery->stack.end ? &delivery->stack : &signals->stack;
    put(arch, frame, layout->alternate_stack_offset, stack->start);
    store_word(frame->bytes + layout->alternate_stack_offset + arch->word_size, 4, arch->big_endian,
               !stack->end                                                  ? STACK_DISABLED
               : signals->stack_disarms && stack->end == signals->stack.end ? STACK_DISARMS
                                                                            : 0);
    put(arch, frame, layout->alternate_stack_offset + 2UL * arch->word_size,
        stack->end - stack->start);
    struct signal_info info = delivery->info ? *delivery->info
                              : frame->is_fault
                                  ? describe_fault(engine)
                                  : (struct signal_info){.number = (uint32_t)delivery->number};
    signal_info_store(arch, &info, frame->bytes + layout->info_offset);
    if (frame->is_fault && engine->fault.kind != FAULT_TRAP && layout->fault_address_offset)
        put(arch, frame, layout->fault_address_offset, info.details[0]);
}

bool signal_deliver(struct process *process, const struct signal_delivery *delivery,
                    struct error *error)
{
    struct engine *engine = &process->engine;
    const struct arch *arch = engine->arch;
    const struct arch_signals *layout = arch->signals;
    const struct registers interrupted = engine->thread->registers;
    uint64_t sp = engine_register(engine, arch->sp_register) + arch->stack_bias;
    bool switches = delivery->stack.end && !is_on_stack(engine, &delivery->stack);
    struct signal_frame frame = {
        .sp_offset = delivery->is_plain ? layout->plain_sp_offset : 0,
        .number = delivery->number,
        .handler = delivery->handler,
        .trampoline = delivery->trampoline ? delivery->trampoline : kernel_trampoline(process),
        .pc = delivery->pc,
        .npc = delivery->npc,
        .is_fault = engine->pause == PAUSE_FAULT && delivery->number == signal_for_fault(engine),
    };
    if (frame.is_fault && engine->fault.kind == FAULT_TRAP && trap_signal_of(engine)->completes)
        frame.pc += engine->thread->site->instruction.size;
    // An instruction that faulted may have left its mark on a register.
    for (const struct saved_run *run = layout->saved; run->count; run++)
        for (uint32_t number = run->first; number < run->first + run->count; number++)
            engine_set_register(engine, number, engine_register(engine, number));
    fill_frame(process, delivery, &frame);
    layout->enter(engine, switches ? delivery->stack.end : sp - arch->red_zone, &frame);
    if (!memory_write(engine->guest->map, &engine->guest->journal, frame.base + frame.sp_offset,
                      frame.bytes + frame.sp_offset, frame.size - frame.sp_offset))
        return FAIL(error,
                    "there is no room on the stack for the signal that lands at %s; give the "
                    "handler a stack of its own",
                    image_describe(engine->guest->image, delivery->pc).text);

    engine_set_register(engine, arch->sp_register, frame.base + frame.sp_offset - arch->stack_bias);
    engine_set_register(engine, layout->argument_registers[0], delivery->number);
    engine_set_register(engine, layout->argument_registers[1], frame.base + layout->info_offset);
    engine_set_register(engine, layout->argument_registers[2], frame.base + layout->context_offset);
    engine_read_registers(engine);
    engine_jump(engine, delivery->handler, 0);
    return !process->watcher.entered ||
           process->watcher.entered(engine->observer, &frame, &interrupted, delivery->handler);
}

static void rearm_stack(struct process *process, const struct signal_frame *frame)
{
    const struct arch *arch = process->engine.arch;
    uint32_t offset = arch->signals->alternate_stack_offset;
    if (load_word(frame->bytes + offset + arch->word_size, 4, arch->big_endian) != STACK_DISARMS)
        return;
    uint64_t start = get(arch, frame, offset);
    process->task->signals.stack =
        (struct extra_stack){"", start, start + get(arch, frame, offset + 2UL * arch->word_size)};
    process->task->signals.stack_disarms = true;
}

bool signal_return(struct process *process, bool is_plain, struct error *error)
{
    struct engine *engine = &process->engine;
    const struct arch *arch = engine->arch;
    const struct arch_signals *layout = arch->signals;
    uint64_t absent = is_plain ? layout->plain_sp_offset : 0;
    struct signal_frame frame = {
        .base = engine_register(engine, arch->sp_register) + arch->stack_bias -
                layout->trampoline_sp_offset - absent,
    };
    if (!memory_read(engine->guest->map, frame.base + absent, frame.bytes + absent,
                     layout->frame_size - absent))
        return FAIL(error, "there is no signal frame for the return at %s",
                    image_describe(engine->guest->image, engine->thread->site->pc).text);
    frame.pc = get(arch, &frame, layout->pc_offset);
    layout->leave(engine, &frame);
    for (const struct saved_run *run = layout->saved; run->count; run++) {
        size_t size = arch_register_size(arch, run->first);
        for (uint32_t i = 0; i < run->count; i++)
            engine_set_register(
                engine, run->first + i,
                load_word(frame.bytes + run->offset + size * i, size, arch->big_endian));
    }
    process->task->signals.blocked = blockable(
        arch, load_word(frame.bytes + layout->mask_offset, sizeof(uint64_t), arch->big_endian));
    rearm_stack(process, &frame);
    engine_read_registers(engine);
    engine_resume(engine, frame.pc, frame.npc);
    process->task->resume_pc = frame.pc;
    process->task->resume_npc = frame.npc;
    return !process->watcher.left || process->watcher.left(engine->observer, &frame);
}

bool signal_is_handled(const struct process *process, uint64_t number)
{
    return process->actions[number - 1].handler > HANDLER_IGNORE &&
           !(process->task->signals.blocked & SIGNAL_BIT(number));
}

bool signal_is_ignored(const struct process *process, uint64_t number)
{
    uint64_t handler = process->actions[number - 1].handler;
    return handler == HANDLER_IGNORE ||
           (handler == HANDLER_DEFAULT &&
            (process->engine.arch->signals->numbers->ignored_by_default & SIGNAL_BIT(number)));
}

/** `delivery` lacks what the guest's action decides. */
static bool run_action(struct process *process, struct signal_delivery delivery,
                       struct error *error)
{
    const struct arch_signals *layout = process->engine.arch->signals;
    struct signal_state *signals = &process->task->signals;
    struct signal_action *action = &process->actions[delivery.number - 1];
    delivery.handler = action->handler;
    process->task->resume_pc = action->handler & ~process->engine.arch->mode_mask;
    delivery.is_plain = action->trampoline && !(action->flags & layout->numbers->info_flag);
    process->task->resume_npc = action->handler + process->engine.arch->instruction_size;
    delivery.trampoline = action->trampoline;
    if (action->flags & layout->numbers->on_stack_flag)
        delivery.stack = signals->stack;
    if (!signal_deliver(process, &delivery, error))
        return false;
    signals->has_saved_mask = false;
    signals->blocked |=
        action->mask |
        (action->flags & layout->numbers->no_defer_flag ? 0 : SIGNAL_BIT(delivery.number));
    if (action->flags & layout->numbers->reset_flag)
        action->handler = HANDLER_DEFAULT;
    if (signals->stack_disarms)
        signals->stack = (struct extra_stack){0};
    signals->stack_disarms = false;
    return true;
}

bool signal_raise(struct process *process, uint64_t number, uint64_t pc, uint64_t npc,
                  struct error *error)
{
    return run_action(process, (struct signal_delivery){number, .pc = pc, .npc = npc}, error);
}

bool signal_raise_pending(struct process *process, const struct signal_info *info,
                          struct error *error)
{
    struct signal_delivery delivery = {info->number, .pc = process->task->resume_pc,
                                       .npc = process->task->resume_npc, .info = info};
    engine_read_registers(&process->engine);
    return run_action(process, delivery, error);
}

uint64_t signal_for_fault(const struct engine *engine)
{
    return describe_fault(engine).number;
}

bool signal_handles_faults(const struct process *process)
{
    bool handles = process->actions[GUEST_SIGSEGV - 1].handler > HANDLER_IGNORE;
    const struct trap_signal *row = process->engine.arch->signals->traps;
    do
        handles |= process->actions[row->number - 1].handler > HANDLER_IGNORE;
    while (row++->trap != TRAP_UNDEFINED);
    return handles;
}

bool signal_takes_fault(const struct process *process)
{
    return process->engine.pause == PAUSE_FAULT &&
           signal_is_handled(process, signal_for_fault(&process->engine));
}
