/*
 * A yardstick: `read-registers PROGRAM N` runs N instructions of a program in bare Unicorn, and
 * reads the general registers before each. For SPARC, build the program with -mflat.
 */
#include "emulated/engine/port.h"
#include "emulated/image/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum {
    /** The program and its stack both lie below this. */
    MEMORY_SIZE = 16 << 20,
    STACK_TOP = MEMORY_SIZE - 4096,
};

struct reader {
    unsigned long left;
    int count;
    int ids[REGISTER_LIMIT];
    uint64_t values[REGISTER_LIMIT];
    void *targets[REGISTER_LIMIT];
};

static void on_code(uc_engine *engine, uint64_t pc, uint32_t size, void *context)
{
    (void)pc, (void)size;
    struct reader *reader = context;
    uc_reg_read_batch(engine, reader->ids, reader->targets, reader->count);
    if (reader->left == 0 || --reader->left == 0)
        uc_emu_stop(engine);
}

static bool load(uc_engine *engine, const struct module *program)
{
    const struct arch *arch = program->arch;
    uint64_t sp = STACK_TOP - arch->stack_bias;
    bool ok = uc_mem_map(engine, 0, MEMORY_SIZE, UC_PROT_ALL) == UC_ERR_OK &&
              uc_reg_write(engine, arch->port->register_id(arch->sp_register), &sp) == UC_ERR_OK;
    for (size_t i = 0; ok && i < program->segment_count; i++) {
        const struct segment *segment = &program->segments[i];
        ok = uc_mem_write(engine, segment->address, program->file + segment->file_offset,
                          segment->file_size) == UC_ERR_OK;
    }
    return ok;
}

static bool run(const struct module *program, struct reader *reader)
{
    const struct arch *arch = program->arch;
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        if (!arch_register_varies(arch, number) || arch->registers[number].is_vector)
            continue;
        reader->ids[reader->count] = arch->port->register_id(number);
        reader->targets[reader->count] = &reader->values[reader->count];
        reader->count++;
    }
    uc_engine *engine = NULL;
    if (uc_open((uc_arch)arch->port->unicorn_arch, (uc_mode)arch->port->unicorn_mode, &engine))
        return false;
    // ISO C has no cast from a function pointer to the `void *` that Unicorn takes.
    uc_cb_hookcode_t callback = on_code;
    void *pointer = NULL;
    memcpy(&pointer, &callback, sizeof pointer);
    uc_hook hook = 0;
    bool ok = load(engine, program) &&
              uc_hook_add(engine, &hook, UC_HOOK_CODE, pointer, reader, 1, 0) == UC_ERR_OK &&
              uc_emu_start(engine, module_pointer_to(program, program->entry), MEMORY_SIZE, 0, 0) ==
                  UC_ERR_OK;
    uc_close(engine);
    return ok && reader->left == 0;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: read-registers PROGRAM N\n", stderr);
        return EXIT_FAILURE;
    }
    struct image image;
    struct error error = {.message = "Unicorn did not run that many instructions"};
    struct reader reader = {.left = strtoul(argv[2], NULL, 10)};
    bool ok = image_load(&image, argv[1], &error) && run(image.modules, &reader);
    if (!ok)
        fprintf(stderr, "read-registers: error: %s\n", error.message);
    image_deinit(&image);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
