#include "emulated/linux/call.h"

#include "emulated/arch/linking.h"

bool process_call(struct process *process, const struct function_call *call, uint64_t *result,
                  struct error *error)
{
    struct engine *engine = &process->engine;
    const struct arch_linking *linking = engine->arch->linking;
    memset(engine->thread->cpu_state, 0, engine->arch->port->state_size);
    process->task->state = TASK_RUNNABLE;
    process->task->is_in_call = false;
    engine->thread->registers = *call->registers;
    engine->instruction_limit = engine->guest->instruction_count + call->instruction_limit;
    if (!signal_deliver(process, &call->signal, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(call->arguments); i++)
        engine_set_register(engine, linking->arguments[i], call->arguments[i]);
    process_set_thread_pointer(process);
    if (process_run(process, error) == PROCESS_EXITED)
        return FAIL(error, "the guest exited");
    if (engine->pause != PAUSE_FAULT || engine->fault.kind != FAULT_FETCH ||
        engine->fault.address != call->signal.trampoline)
        return false;
    *result = engine_register(engine, linking->result_register);
    return true;
}
