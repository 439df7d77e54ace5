/* Runs a process to its end, and explains an end that is not a clean exit. */
#include "emulated/linux/process.h"
#include "emulated/linux/file_mappings.h"

#include "emulated/arch/disassemble.h"
#include "emulated/linux/syscalls.h"

enum {
    /** How far below the stack an access still counts as an overflow of it. */
    OVERFLOW_REACH = 16 << 20,
    /** How far past a null pointer or a buffer an access still counts as one through it. */
    POINTER_REACH = 64 << 10,
};

static struct disassembly current_instruction(const struct engine *engine)
{
    size_t available = 0;
    const uint8_t *code =
        memory_span(engine->guest->map, engine->thread->site->pc, ACCESS_EXECUTE, &available);
    return code ? disassemble(engine->arch, code, available,
                              engine->thread->site->pc | engine->thread->site->mode)
                : (struct disassembly){.text = "?"};
}

/** A called function has only its arguments and its library's variables to go wrong by. */
static void add_advice_for_library(const struct engine *engine, struct error *error)
{
    uint64_t address = engine->fault.address;
    for (const struct region *region = engine->guest->image->regions; region; region = region->next)
        if (address - (region->start + region->size) < POINTER_REACH)
            (void)FAIL(error, "%s, which is past the end of %s", error->message, region->name);
    (void)FAIL(error,
               "%s. Check the arguments%s. If they are right, it may need a variable that a "
               "constructor sets, and none is run",
               error->message,
               address < POINTER_REACH ? ": a pointer is written as buf:64, and one left out is 0"
                                       : "");
}

static enum process_end report_fault(const struct engine *engine, struct error *error)
{
    const struct fault *fault = &engine->fault;
    const struct layout *layout = &engine->guest->image->layout;
    struct address_text place = image_describe(engine->guest->image, engine->thread->site->pc);
    struct disassembly instruction = current_instruction(engine);
    const char *import =
        fault->kind == FAULT_TRAP ? NULL : image_import_at(engine->guest->image, fault->address);
    if (import && fault->kind == FAULT_FETCH) {
        (void)FAIL(error, "the library calls '%.200s', an import that nothing defines", import);
    } else if (import) {
        (void)FAIL(error, "at %s the library uses '%.200s', an import that nothing defines",
                   place.text, import);
    } else if (fault->kind == FAULT_FETCH) {
        (void)FAIL(error, "the guest jumped from %s to 0x%lx, where there is no code",
                   image_describe(engine->guest->image, engine->previous_pc).text, fault->address);
    } else if (fault->kind == FAULT_TRAP) {
        (void)FAIL(error, "cannot run `%s` at %s: it traps, or Unicorn does not have it",
                   instruction.text, place.text);
    } else if (layout->stack_end - fault->address - 1 < layout->stack_size + OVERFLOW_REACH) {
        (void)FAIL(error, "the guest overflowed its stack of %lu KiB at %s",
                   layout->stack_size >> 10, place.text);
        return PROCESS_RAN_AWAY;
    } else {
        (void)FAIL(error, "the guest crashed at %s: `%s` cannot %s 0x%lx", place.text,
                   instruction.text, fault->kind == FAULT_READ ? "read" : "write", fault->address);
        // An unwinder inside the guest is a library too, but nothing observes it.
        if (engine->observe && engine->thread->site->module &&
            engine->thread->site->module->relocated)
            add_advice_for_library(engine, error);
    }
    return PROCESS_FAILED;
}

static bool end_slice(struct process *process, struct error *error)
{
    process_resume_at(process, process->engine.thread->site->pc);
    timers_fire(process);
    if (process->guest.instruction_count >= process->scheduler.slice_end)
        process->task->state = TASK_YIELDING;
    return deliver_pending_signals(process, error);
}

/** Goes on until some thread has instructions to run. Returns false if the run is over. */
static bool schedule(struct process *process, struct error *error)
{
    while (process->task->state != TASK_RUNNABLE)
        if (!scheduler_switch(process, error) ||
            !(process->task->is_in_call ? syscall_perform : deliver_pending_signals)(process,
                                                                                     error))
            return false;
    return true;
}

enum process_end process_run(struct process *process, struct error *error)
{
    struct engine *engine = &process->engine;
    enum pause pause = PAUSE_NONE;
    process->has_exited = false;
    for (;;) {
        scheduler_plan_pause(process);
        pause = engine_run(engine);
        if (pause != PAUSE_SYSCALL && pause != PAUSE_SLICE)
            break;
        if (pause == PAUSE_SLICE && process->watcher.paused &&
            !process->watcher.paused(engine->observer))
            return PROCESS_HALTED;
        if (!(pause == PAUSE_SLICE ? end_slice : syscall_perform)(process, error) ||
            !schedule(process, error))
            return process->has_exited                   ? PROCESS_EXITED
                   : explain_failed_load(process, error) ? PROCESS_RAN_AWAY
                                                         : PROCESS_FAILED;
    }
    if (pause == PAUSE_ASKED)
        return PROCESS_HALTED;
    if (pause == PAUSE_FAULT)
        return report_fault(engine, error);
    struct address_text place = image_describe(engine->guest->image, engine->thread->site->pc);
    if (pause == PAUSE_REFUSED) {
        (void)FAIL(error, "cannot run `%s` at %s: %s", current_instruction(engine).text, place.text,
                   engine->thread->site->instruction.refusal);
        return PROCESS_FAILED;
    }
    (void)FAIL(error,
               "the guest did not end within the limit of %lu instructions, and was then at %s; "
               "check a part of it with --max-stops, or raise --max-instructions",
               engine->instruction_limit, place.text);
    return PROCESS_RAN_AWAY;
}
