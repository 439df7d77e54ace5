/* Makes seeds for the binary targets from scenarios and programs: make-seeds FOLDER PATH... */
#include "walkers.h"
#include "win64.h"

#include "emulated/synth/assembler.h"
#include "harness/run/loaded_scenario.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    STACK_COPY_SIZE = 640
};

struct maker {
    struct arena arena;
    const char *folder;
    const char *name;
    const struct arch *arch;
    struct error error;
    /** The input for `walkers`, from the deepest stop so far. */
    struct walkers_header header;
    uint8_t stack[STACK_COPY_SIZE];
    size_t stack_size;
    uint64_t depth;
};

static bool save(struct maker *maker, const char *target, const void *bytes, size_t size)
{
    const char *path = arena_format(&maker->arena, "%s/%s/%s-%s", maker->folder, target,
                                    maker->name, maker->arch->name);
    return file_write(path, bytes, size, &maker->error);
}

static void keep_deepest(void *context, struct trace *trace)
{
    struct maker *maker = context;
    struct walkers_header *header = &maker->header;
    for (size_t i = 0; i < trace->count; i++) {
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        if (!snapshot.top || snapshot.top->depth < maker->depth)
            continue;
        maker->depth = snapshot.top->depth;
        header->pc = snapshot.pc;
        header->stack_address = snapshot_sp(&snapshot) + maker->arch->stack_bias;
        for (size_t n = 0; n < WALKERS_REGISTER_COUNT; n++)
            header->registers[n] = snapshot.registers->value[n].low;
        maker->stack_size = sizeof maker->stack;
        while (maker->stack_size &&
               !memory_read(snapshot.map, header->stack_address, maker->stack, maker->stack_size))
            maker->stack_size -= sizeof(uint64_t);
    }
}

static bool save_walk(struct maker *maker, struct loaded_scenario *loaded, uint8_t arch_index)
{
    const struct section *debug_frame = module_section(loaded->image.modules, ".debug_frame");
    const struct section *table =
        debug_frame ? debug_frame : module_section(loaded->image.modules, ".eh_frame");
    if (!table)
        return true;
    maker->depth = 0;
    maker->header = (struct walkers_header){.arch = arch_index,
                                            .is_debug_frame = debug_frame != NULL,
                                            .table_size = (uint16_t)table->size,
                                            .table_address = table->address,
                                            .signing_mask = maker->arch->signing_mask};
    if (!loaded_scenario_record(loaded, keep_deepest, maker, &maker->error))
        return false;
    size_t stack_offset = sizeof maker->header + table->size;
    uint8_t *input = arena_allocate(&maker->arena, stack_offset + maker->stack_size, 1);
    memcpy(input, &maker->header, sizeof maker->header);
    memcpy(input + sizeof maker->header, table->bytes, table->size);
    memcpy(input + stack_offset, maker->stack, maker->stack_size);
    return save(maker, "walkers", input, stack_offset + maker->stack_size);
}

/** The function table, then the module from its code on, and over its end the stack. */
static bool save_win64_walk(struct maker *maker, struct loaded_scenario *loaded)
{
    const struct module *module = loaded->image.modules;
    const struct section *table = module_section(module, ".pdata");
    maker->depth = 0;
    if (!table || !loaded_scenario_record(loaded, keep_deepest, maker, &maker->error))
        return !table;
    size_t stack_offset = table->address - module->start;
    struct win64_header header = {module->start, module->function_table_count,
                                  .pc = maker->header.pc};
    for (size_t n = 0; n < WIN64_HEADER_REGISTER_COUNT; n++) {
        uint64_t above_sp = maker->header.registers[n] - maker->header.stack_address;
        header.registers[n] = above_sp < STACK_COPY_SIZE ? module->start + stack_offset + above_sp
                                                         : maker->header.registers[n];
    }
    size_t size = sizeof header + stack_offset + maker->stack_size;
    uint8_t *input = arena_allocate(&maker->arena, size, 1);
    memcpy(input, &header, sizeof header);
    memcpy(input + sizeof header, module->file, stack_offset);
    memcpy(input + sizeof header, table->bytes, table->size);
    memcpy(input + sizeof header + stack_offset, maker->stack, maker->stack_size);
    return save(maker, "win64", input, size);
}

/** Of the first hand-written function, if there is one. */
static bool save_object(struct maker *maker, const struct program *program)
{
    for (size_t i = 0; i < program->function_count; i++) {
        const struct variants *texts = &program->functions[i].assembly;
        for (const struct variant *text = texts->items; text < texts->items + texts->count;
             text++) {
            struct assembly assembly;
            if (!text->arch || text->arch == maker->arch)
                return assemble(&assembly, text, maker->arch,
                                mode_of(maker->arch, &program->functions[i]), &maker->arena,
                                &maker->error) &&
                       save(maker, "object", assembly.file, assembly.size);
        }
    }
    return true;
}

static bool make_for(struct maker *maker, const struct scenario *scenario, uint8_t arch_index)
{
    maker->arch = arches[arch_index];
    const struct settings settings = {.arches = {maker->arch},
                                      .instruction_limit = DEFAULT_INSTRUCTION_LIMIT};
    struct loaded_scenario loaded;
    bool ok = loaded_scenario_init(&loaded, scenario, maker->arch, &settings, &maker->error);
    const struct module *module = loaded.image.modules;
    if (ok && module->container == &pe_container)
        ok = save(maker, "pe", module->file, module->file_size) && save_win64_walk(maker, &loaded);
    else if (ok)
        ok = save(maker, "elf", module->file, module->file_size) &&
             save_walk(maker, &loaded, arch_index) && save_object(maker, &scenario->program);
    loaded_scenario_deinit(&loaded);
    return ok || maker->error.kind == ERROR_UNSUPPORTED;
}

int main(int argc, char **argv)
{
    bool ok = true;
    for (int i = 2; i < argc && ok; i++) {
        struct maker maker = {.folder = argv[1]};
        const char *file = basename(argv[i]);
        maker.name = arena_copy(&maker.arena, file, strcspn(file, "."));
        struct scenario scenario;
        ok = read_scenario_or_program(&scenario, argv[i], &maker.error);
        for (uint8_t arch = 0; ok && arches[arch]; arch++)
            ok = !arches_allow(scenario.arches, arches[arch]) || make_for(&maker, &scenario, arch);
        if (!ok)
            fprintf(stderr, "%s: error: %s\n", argv[i], maker.error.message);
        scenario_deinit(&scenario);
        arena_deinit(&maker.arena);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
