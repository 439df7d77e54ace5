#include "emulated/linux/call.h"

bool process_begin_call(struct process *process, const struct function_call *call,
                        struct error *error)
{
    struct engine *engine = &process->engine;
    memset(engine->thread->cpu_state, 0, engine->arch->port->state_size);
    process->task->state = TASK_RUNNABLE;
    process->task->is_in_call = false;
    engine->thread->registers = *call->registers;
    if (engine->arch->port->set_mode)
        engine->arch->port->set_mode(engine, call->mode);
    engine->instruction_limit = engine->guest->instruction_count + call->instruction_limit;
    if (!signal_deliver(process, &call->signal, error))
        return false;
    if (call->thread_pointer)
        engine_set_thread_pointer(engine, call->thread_pointer);
    return true;
}

bool process_call(struct process *process, const struct function_call *call, struct error *error)
{
    return process_begin_call(process, call, error) &&
           process_run_to(process, call->exit_address, error);
}

bool process_run_to(struct process *process, uint64_t address, struct error *error)
{
    const struct engine *engine = &process->engine;
    if (process_run(process, error) == PROCESS_EXITED)
        return FAIL(error, "the guest exited");
    return engine->pause == PAUSE_FAULT && engine->fault.kind == FAULT_FETCH &&
           engine->fault.address == address;
}
