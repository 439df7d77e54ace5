#include "emulated/library/process_copy.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/engine/address_space.h"
#include "emulated/library/driver.h"

enum {
    /** A process must start with a stack, though no handler runs on it. */
    STACK_SIZE = 16 << 10
};

static uint64_t place_in(const struct process *process, enum driver_place place)
{
    return driver_address(process->engine.arch->word_size, place);
}

/** The kernel writes a signal's frame with no instruction, so the mirror must be told. */
static bool keep_frame(void *mirror, const struct signal_frame *frame,
                       const struct registers *interrupted, uint64_t handler)
{
    (void)interrupted, (void)handler;
    mirror_write(mirror, frame->base, frame->bytes, frame->size);
    return true;
}

bool process_copy_init(struct process_copy *copy, const struct image *walked, size_t results_size,
                       struct error *error)
{
    struct process *process = &copy->process;
    struct engine *engine = &process->engine;
    copy->image = (struct image){.arch = walked->arch, .layout = driver_layout_of(walked->arch)};
    copy->image.layout.stack_size = STACK_SIZE;
    for (size_t i = 0; i < walked->module_count; i++) {
        struct module module = walked->modules[i];
        module.starts_unloaded = true;
        module.has_interpreter = false;
        if (!image_add_module(&copy->image, &module, error))
            return false;
    }
    if (!process_init(process, &copy->image, NULL, error))
        return false;
    process->watcher.entered = keep_frame;
    engine->observer = &copy->mirror;
    uint64_t start = place_in(process, DRIVER_FRAMES);
    uint64_t end = page_align_up(engine->arch, start + results_size);
    copy->results = address_space_map(
        engine, (struct mapping){start, end, ACCESS_READ | ACCESS_WRITE, .name = ""});
    copy->mirror.engine = engine;
    copy->mirror.own_start = place_in(process, DRIVER_START);
    copy->mirror.own_end = place_in(process, DRIVER_END);
    copy->mirror.runs_modules = true;
    return (copy->results || FAIL(error, "there is no room for its results")) &&
           mirror_init(&copy->mirror, error);
}

void process_copy_deinit(struct process_copy *copy)
{
    mirror_deinit(&copy->mirror);
    if (copy->process.image)
        process_deinit(&copy->process);
    image_deinit(&copy->image);
}

/** A fault that turns out to be fatal is the one that the error tells of. */
static bool run_through_faults(struct process *process, struct error *error)
{
    const struct engine *engine = &process->engine;
    while (signal_takes_fault(process)) {
        struct error later;
        uint64_t pc = engine->thread->site->pc;
        if (!signal_raise(process, GUEST_SIGSEGV, pc, pc + engine->arch->instruction_size, &later))
            return false;
        if (process_run_to(process, place_in(process, DRIVER_EXIT), &later))
            return true;
        if (engine->pause != PAUSE_FAULT ||
            engine->fault.address != place_in(process, DRIVER_FATAL_EXIT))
            *error = later;
    }
    return false;
}

enum handler_end process_copy_call(struct process_copy *copy, const struct handler_call *call,
                                   struct error *error)
{
    struct process *process = &copy->process;
    if (copy->map_serial != call->map->serial) {
        copy->map_serial = 0;
        if (!mirror_show(&copy->mirror, call->map, error))
            return HANDLER_DIED;
        copy->map_serial = call->map->serial;
    }
    mirror_forget_writes(&copy->mirror);
    process->task->signals.blocked = 0;
    process->actions[GUEST_SIGSEGV - 1].handler = call->fault_handler;
    uint64_t exit_address = place_in(process, DRIVER_EXIT);
    struct function_call entry = {
        .signal = {GUEST_SIGPROF, call->handler, exit_address, .pc = call->pc, .npc = call->npc},
        .registers = call->registers,
        .thread_pointer = call->thread_pointer,
        .exit_address = exit_address,
        .instruction_limit = call->instruction_limit,
    };
    if (process_call(process, &entry, error) || run_through_faults(process, error))
        return HANDLER_RETURNED;
    return process->engine.pause == PAUSE_INSTRUCTION_LIMIT ? HANDLER_PASSED_INSTRUCTION_LIMIT
                                                            : HANDLER_DIED;
}
