#include "emulated/engine/saved_cpu.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

void cpu_save(struct engine *engine, struct saved_cpu *cpu)
{
    const struct engine_port *port = engine->arch->port;
    if (!cpu->context) {
        cpu->state = allocate(1, port->state_size + port->hidden_size + 1);
        if (uc_context_alloc(engine->unicorn, &cpu->context) != UC_ERR_OK)
            abort();
    }
    engine_read_registers(engine);
    cpu->thread = *engine->thread;
    uc_context_save(engine->unicorn, cpu->context);
    memcpy(cpu->state, engine->thread->cpu_state, port->state_size);
    if (port->save_hidden)
        port->save_hidden(engine, cpu->state + port->state_size);
}

static void copy_words(struct journal *journal, void *target, const void *source, size_t size)
{
    uint64_t *words = target;
    for (size_t i = 0; i < size / sizeof *words; i++)
        journal_set(journal, &words[i], ((const uint64_t *)source)[i]);
}

void cpu_restore(struct engine *engine, const struct saved_cpu *cpu)
{
    const struct engine_port *port = engine->arch->port;
    struct journal *journal = &engine->guest->journal;
    struct thread *thread = engine->thread;
    uc_context_restore(engine->unicorn, cpu->context);
    copy_words(journal, &thread->registers, &cpu->thread.registers, sizeof thread->registers);
    copy_words(journal, thread->cpu_state, cpu->state, port->state_size);
    thread->site = cpu->thread.site;
    if (!port->restore_hidden)
        return;
    port->restore_hidden(engine, cpu->state + port->state_size);
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (arch_register_varies(engine->arch, number))
            uc_reg_write(engine->unicorn, engine->ids[number], &thread->registers.value[number]);
}

void saved_cpu_deinit(struct saved_cpu *cpu)
{
    if (cpu->context)
        uc_context_free(cpu->context);
    free(cpu->state);
}
