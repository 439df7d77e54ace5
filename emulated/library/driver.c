#include "emulated/library/driver.h"

#include "emulated/engine/address_space.h"
#include "emulated/library/preload.h"
#include "emulated/linux/process_files.h"
#include "support/endian.h"
#include "support/file.h"

#include <unistd.h>

/** Where the guest finds what the linker has made of an object or an archive. */
#define LINKED_PATH "/guest/linked/unwinder.so"

enum {
    STACK_SIZE = 256 << 10,
    /** Linux leaves more above a frame than ours has, and whoever copies a ucontext_t reads it. */
    ROOM_ABOVE_FRAME = 8 << 10,
    START_INSTRUCTION_LIMIT = 200000000,
    /** Registers with higher DWARF numbers are not integers, and need other functions. */
    INTEGER_REGISTER_LIMIT = 32,
};

struct layout driver_layout_of(const struct arch *arch)
{
    return (struct layout){
        .pie_bias = driver_address(arch->word_size, DRIVER_START),
        .interpreter_bias = driver_address(arch->word_size, DRIVER_INTERPRETER),
        .vdso_address = driver_address(arch->word_size, DRIVER_VDSO),
        .mmap_base = driver_address(arch->word_size, DRIVER_MAPPINGS),
        .stack_end = driver_address(arch->word_size, DRIVER_STACK_END),
    };
}

void driver_store(struct driver *driver, size_t offset, uint64_t word)
{
    store_word(driver->exchange + offset, sizeof word, driver->image.arch->big_endian, word);
}

static struct launch plan_launch(struct driver *driver)
{
    struct arena *arena = &driver->image.arena;
    struct preload preload = preload_plan(&driver->image, driver->library.path);
    driver->preload = driver->library.is_linked ? LINKED_PATH : preload.path;
    // As in a program that is linked with it, libgcc comes before glibc.
    const char *before = linkage_is_glibc(&driver->library.linkage) ? "libgcc_s.so.1:" : "";
    preload_set_environment(&preload, arena, arena_format(arena, "%s%s", before, driver->preload),
                            "");
    return preload.launch;
}

static uint8_t *map_data(struct driver *driver, enum driver_place place, uint64_t size)
{
    uint64_t start = driver_place(driver, place);
    struct engine *engine = &driver->process.engine;
    return address_space_map(engine,
                             (struct mapping){start, page_align_up(engine->arch, start + size),
                                              ACCESS_READ | ACCESS_WRITE, .name = ""});
}

static bool refuse_library(const struct driver *driver, struct error *error)
{
    const char *words = driver->process.descriptors.first_words;
    const char *cause = strstr(words, "undefined symbol");
    cause = cause ? cause : strstr(words, ": ") ? strstr(words, ": ") + 2 : words;
    (void)FAIL(error, "cannot load %s: %s", driver->library.path, *cause ? cause : error->message);
    explain_denials(&driver->process, error);
    return false;
}

static bool run_loader(struct driver *driver, struct error *error)
{
    struct process *process = &driver->process;
    const struct linkage *linkage = &driver->library.linkage;
    struct launch launch = plan_launch(driver);
    driver->image.layout.stack_size = STACK_SIZE;
    if (!process_init(process, &driver->image, &launch, error) ||
        !bulk_init(&driver->bulk, &process->engine, error))
        return false;
    driver->exchange = map_data(driver, DRIVER_EXCHANGE, sizeof(struct driver_exchange));
    if (!driver->exchange || !map_data(driver, DRIVER_SIGNAL_STACK, STACK_SIZE + ROOM_ABOVE_FRAME))
        return FAIL(error, "there is no room for its stack");
    file_system_lend(&process->files, LINKED_PATH, linkage->file, linkage->file_size);
    DRIVER_SET(driver, needs_first_call, linkage_is_glibc(linkage));
    process->engine.instruction_limit = START_INSTRUCTION_LIMIT;
    return process_run_to(process, driver_place(driver, DRIVER_EXIT), error) ||
           refuse_library(driver, error);
}

static bool tell_functions(struct driver *driver, struct error *error)
{
    const struct module *module = driver->image.modules;
    const struct module *end = module + driver->image.module_count;
    while (module < end &&
           !(module->guest_path && strcmp(module->guest_path, driver->preload) == 0))
        module++;
    if (module == end) {
        (void)FAIL(error, "the loader left it out");
        return refuse_library(driver, error);
    }
    const struct entry_point *entry = &driver->entry;
    size_t count = 0;
    driver->is_libgcc = linkage_is_glibc(&driver->library.linkage) ||
                        module_symbols(module, "__frame_state_for", &count);
    DRIVER_SET(driver, interface, entry->interface);
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (entry->functions[i])
            DRIVER_SET(driver, functions[i], module->load_bias + entry->functions[i]->value);
    return true;
}

uint32_t driver_unasked_registers(const struct arch *arch)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        mask |= (uint32_t)(arch->callee_saved[i] >= INTEGER_REGISTER_LIMIT) << i;
    return mask;
}

static void tell_registers(struct driver *driver)
{
    const struct arch *arch = driver->image.arch;
    driver->frame_size = 1;
    if (!entry_point_gives_registers(&driver->entry))
        return;
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        if (driver_unasked_registers(arch) >> i & 1)
            continue;
        DRIVER_SET(driver, registers[driver->register_count], arch->callee_saved[i]);
        driver->registers[driver->register_count++] = arch->callee_saved[i];
    }
    driver->frame_size = FRAME_REGISTERS + driver->register_count;
    DRIVER_SET(driver, register_count, driver->register_count);
    DRIVER_SET(driver, pc_register, (uint64_t)driver->entry.pc_register);
    DRIVER_SET(driver, sp_register, (uint64_t)driver->entry.sp_register);
}

/** The trampoline is the one that the C library gave to the kernel, or else the vDSO's. */
static void plan_call(struct driver *driver)
{
    struct process *process = &driver->process;
    const struct signal_action *action = &process->actions[GUEST_SIGPROF - 1];
    uint64_t stack = driver_place(driver, DRIVER_SIGNAL_STACK);
    process->task->signals.stack = (struct extra_stack){"", stack, stack + STACK_SIZE};
    driver->call = (struct function_call){
        .signal = {GUEST_SIGPROF, action->handler, action->trampoline,
                   .stack = process->task->signals.stack, .is_plain = action->trampoline},
        .thread_pointer = engine_thread_pointer(&process->engine),
        .exit_address = driver_place(driver, DRIVER_EXIT),
    };
}

/** A worker's standard error is kept only by `show`. The limit on output is not for all walks
 * together. */
static void pass_on_output(void *context, uint64_t position, const void *bytes, size_t size)
{
    (void)position;
    struct process *process = context;
    process->files.store.written_bytes -= size;
    write_fully(STDERR_FILENO, bytes, size);
}

bool driver_init(struct driver *driver, const struct driver_source *source, struct error *error)
{
    const struct linkage *linkage = &driver->library.linkage;
    if (!library_open_shared(&driver->library, source->library, error) ||
        !entry_point_find(&driver->entry, linkage, source->library, source->function, error))
        return false;
    struct layout layout = driver_layout_of(linkage->arch);
    if (!image_load_at(&driver->image, source->program, &layout, error))
        return false;
    if (linkage->arch != driver->image.arch)
        return FAIL(error, "%s is not for %s", source->library, driver->image.arch->name);
    if (!run_loader(driver, error) || !tell_functions(driver, error))
        return false;
    tell_registers(driver);
    plan_call(driver);
    driver->process.launch.write_output = pass_on_output;
    driver->process.launch.output_context = &driver->process;
    checkpoint_init(&driver->checkpoint, &driver->process, layout.pie_bias, layout.stack_end);
    return true;
}

void driver_deinit(struct driver *driver)
{
    checkpoint_deinit(&driver->checkpoint);
    bulk_deinit(&driver->bulk);
    if (driver->process.image)
        process_deinit(&driver->process);
    image_deinit(&driver->image);
    library_deinit(&driver->library);
}
