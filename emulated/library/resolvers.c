/* Runs IFUNC resolvers in a process of their own, so that they leave no mark on the real run. */
#include "emulated/library/binding.h"

#include "emulated/arch/linking.h"
#include "emulated/engine/address_space.h"
#include "emulated/linux/call.h"

#include <stdlib.h>

enum {
    RESOLVER_INSTRUCTION_LIMIT = 1000000,
    /** Nothing is mapped here. */
    RETURN_ADDRESS = 0x1000,
};

/**
 * glibc's resolvers look for the CPU's features in variables of the dynamic linker. Zeros there
 * make them choose the code for the plainest CPU, which is what Unicorn can run.
 */
static void map_imports_as_zeros(struct engine *engine)
{
    const struct imports *imports = &engine->guest->image->imports;
    uint64_t end =
        page_align_up(engine->arch, imports->start + (imports->count + 1) * IMPORT_SPACING);
    if (imports->count)
        address_space_map(engine, (struct mapping){imports->start, end, ACCESS_READ, .name = ""});
}

/** A resolver that fails costs only the calls that need it. */
static bool resolve(struct library *library, struct process *process, uint64_t *address,
                    struct error *error)
{
    struct registers registers = process->engine.thread->registers;
    struct function_call call = {
        .signal = {.handler = *address, .trampoline = RETURN_ADDRESS},
        .registers = &registers,
        .thread_pointer = library->image->thread_pointer,
        .exit_address = RETURN_ADDRESS,
        .instruction_limit = RESOLVER_INSTRUCTION_LIMIT,
    };
    struct error failure;
    bool has_returned = process_call(process, &call, &failure);
    *address = engine_register(&process->engine, process->engine.arch->linking->result_register);
    process->engine.thread->registers = registers;
    return has_returned ||
           bind_to_nothing(library,
                           arena_format(&library->arena, "the IFUNC at 0x%lx",
                                        call.signal.handler - library->address_bias),
                           address, error);
}

bool run_resolvers(struct library *library, uint64_t *addresses, size_t count, struct error *error)
{
    if (count == 0)
        return true;
    struct process *process = allocate(1, sizeof *process);
    bool ok = process_init(process, library->image, NULL, error);
    if (ok) {
        map_imports_as_zeros(&process->engine);
        engine_read_registers(&process->engine);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = resolve(library, process, &addresses[i], error);
    process_deinit(process);
    free(process);
    return ok;
}
