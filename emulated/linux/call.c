#include "emulated/linux/call.h"

#include "emulated/arch/linking.h"

bool process_call(struct process *process, const struct function_call *call, uint64_t *result,
                  struct error *error)
{
    struct machine *machine = &process->machine;
    const struct arch_linking *linking = machine->arch->linking;
    memset(machine->cpu_state, 0, machine->arch->cpu->state_size);
    machine->registers = *call->registers;
    machine->instruction_limit = machine->instruction_count + call->instruction_limit;
    if (!signal_deliver(process, &call->signal, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(call->arguments); i++)
        machine_set_register(machine, linking->arguments[i], call->arguments[i]);
    process_set_thread_pointer(process);
    if (process_run(process, error) == PROCESS_EXITED)
        return FAIL(error, "the guest exited");
    if (machine->pause != PAUSE_FAULT || machine->fault.kind != FAULT_FETCH ||
        machine->fault.address != call->signal.trampoline)
        return false;
    *result = machine_register(machine, linking->result_register);
    return true;
}
