#include "emulated/library/in_guest_walker.h"

#include "emulated/arch/linking.h"
#include "emulated/engine/address_space.h"
#include "emulated/image/dynamic_section.h"
#include "emulated/library/mirror.h"
#include "emulated/library/native_walks.h"
#include "emulated/library/snapshot_modules.h"
#include "support/endian.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /** More than any CPU has. */
    SPILLED_WINDOW_LIMIT = 32,
    NAMED_FRAME_LIMIT = 8,
};

/** All that goes when the process must be started again. */
struct running {
    /** First, so that the generator of /proc/self/maps can get from the process to the rest. */
    struct driver driver;
    struct mirror mirror;
    struct snapshot_modules modules;
    struct native_walks native;
    uint8_t *frames;
    size_t frames_size;
    /** Of the guest's map that is mirrored, or 0. */
    uint64_t map_serial;
};

struct in_guest_walker {
    struct arena arena;
    struct driver_source source;
    /** NULL if it could not be started again. */
    struct running *running;
    /** A crash may have left a lock held or a cache half made. */
    bool must_reset;

    const struct in_guest_walk *walk;
    bool was_native;
    bool read_has_failed;
    const uint8_t *frames;
    /** How many frames it has stored, and how many of those are its own. */
    size_t stored_count;
    size_t own_count;
    /** The last that were named, which are nearly always the same. */
    uint64_t named_pcs[NAMED_FRAME_LIMIT];
    struct text names;
};

static const struct arch *arch_of(const struct in_guest_walker *walker)
{
    return walker->running->driver.image.arch;
}

static size_t offset_of_word(const struct in_guest_walker *walker, size_t index, size_t word)
{
    return (index * walker->running->driver.frame_size + word) * arch_of(walker)->word_size;
}

static inline uint64_t stored_word(const struct in_guest_walker *walker, size_t index, size_t word)
{
    return load_word(walker->frames + offset_of_word(walker, index, word),
                     arch_of(walker)->word_size, arch_of(walker)->big_endian);
}

static void count_own_frames(struct in_guest_walker *walker)
{
    while (walker->own_count < walker->stored_count &&
           is_in_driver(&walker->running->driver, stored_word(walker, walker->own_count, FRAME_PC)))
        walker->own_count++;
}

static void count_stored_frames(struct in_guest_walker *walker)
{
    while (walker->stored_count < walker->walk->frame_limit &&
           stored_word(walker, walker->stored_count, FRAME_PC) !=
               (DRIVER_NOT_STORED & arch_word_mask(arch_of(walker))))
        walker->stored_count++;
    count_own_frames(walker);
}

size_t in_guest_walker_frame_count(const struct in_guest_walker *walker)
{
    return walker->stored_count - walker->own_count;
}

void in_guest_walker_frame(const struct in_guest_walker *walker, size_t index,
                           struct in_guest_frame *frame)
{
    const struct driver *driver = &walker->running->driver;
    const uint8_t *bytes = walker->frames + offset_of_word(walker, walker->own_count + index, 0);
    size_t size = arch_of(walker)->word_size;
    bool big_endian = arch_of(walker)->big_endian;
    frame->pc = load_word(bytes + FRAME_PC * size, size, big_endian);
    frame->sp = frame->register_count = 0;
    if (!driver->register_count)
        return;
    frame->sp = load_word(bytes + FRAME_SP * size, size, big_endian);
    uint64_t known = load_word(bytes + FRAME_KNOWN * size, size, big_endian);
    size_t count = 0;
    for (size_t i = 0; i < driver->register_count; i++) {
        frame->numbers[count] = driver->registers[i];
        frame->values[count] = load_word(bytes + (FRAME_REGISTERS + i) * size, size, big_endian);
        count += known >> i & 1;
    }
    frame->register_count = count;
}

const char *in_guest_walker_dropped(struct in_guest_walker *walker)
{
    uint64_t pcs[NAMED_FRAME_LIMIT] = {0};
    for (size_t i = 0; i < walker->own_count && i < NAMED_FRAME_LIMIT; i++)
        pcs[i] = stored_word(walker, i, FRAME_PC) & ~arch_of(walker)->mode_mask;
    if (memcmp(pcs, walker->named_pcs, sizeof pcs) != 0) {
        memcpy(walker->named_pcs, pcs, sizeof pcs);
        text_deinit(&walker->names);
        walker->names = (struct text){0};
        for (size_t i = 0; i < NAMED_FRAME_LIMIT && pcs[i]; i++)
            text_add(&walker->names, "%s%s", i ? ", " : "",
                     pcs[i] == pc_of_pointer(arch_of(walker),
                                             walker->running->driver.call.signal.trampoline)
                         ? "sigreturn"
                         : image_describe(&walker->running->driver.image, pcs[i]).text);
    }
    return text_string(&walker->names);
}

static bool read_guest(void *context, uint64_t address, void *buffer, size_t size, bool is_probe)
{
    struct in_guest_walker *walker = context;
    const struct in_guest_walk *walk = walker->walk;
    count_stored_frames(walker);
    bool ok = walk->read(walk->context, address, buffer, size, is_probe,
                         in_guest_walker_frame_count(walker));
    walker->read_has_failed = !ok && !is_probe;
    return ok;
}

static void write_maps(void *process, const struct inode *node, struct text *text)
{
    (void)node;
    struct running *running = process;
    text_add_joint_maps(text, &running->modules, &running->driver);
}

static void stop(struct in_guest_walker *walker)
{
    struct running *running = walker->running;
    if (!running)
        return;
    native_walks_stop(&running->native);
    mirror_deinit(&running->mirror);
    snapshot_modules_deinit(&running->modules);
    driver_deinit(&running->driver);
    free(running);
    walker->running = NULL;
}

static bool start_mirror(struct in_guest_walker *walker, struct error *error)
{
    struct driver *driver = &walker->running->driver;
    walker->running->mirror = (struct mirror){.engine = &driver->process.engine,
                                              .own_start = driver_place(driver, DRIVER_START),
                                              .own_end = driver_place(driver, DRIVER_END),
                                              .read = read_guest,
                                              .context = walker};
    return mirror_init(&walker->running->mirror, error);
}

static bool start(struct in_guest_walker *walker, struct error *error)
{
    struct running *running = walker->running = allocate(1, sizeof *running);
    struct process *process = &running->driver.process;
    if (!driver_init(&running->driver, &walker->source, error) || !start_mirror(walker, error)) {
        stop(walker);
        return false;
    }
    running->native.driver = &running->driver;
    running->native.program = walker->source.sandbox;
    struct inode *maps = file_system_find(&process->files, "/proc/self/maps");
    if (maps)
        maps->hooks.generate = write_maps;
    return true;
}

struct in_guest_walker *in_guest_walker_create(const struct driver_source *source,
                                               struct error *error)
{
    struct in_guest_walker *walker = allocate(1, sizeof *walker);
    struct arena *arena = &walker->arena;
    walker->source = (struct driver_source){
        arena_string(arena, source->program), arena_string(arena, source->library),
        source->function ? arena_string(arena, source->function) : NULL,
        source->sandbox ? arena_string(arena, source->sandbox) : NULL};
    if (start(walker, error))
        return walker;
    in_guest_walker_destroy(walker);
    return NULL;
}

void in_guest_walker_destroy(struct in_guest_walker *walker)
{
    stop(walker);
    text_deinit(&walker->names);
    arena_deinit(&walker->arena);
    free(walker);
}

void in_guest_walker_forget(struct in_guest_walker *walker)
{
    if (!walker->running)
        return;
    native_walks_stop(&walker->running->native);
    snapshot_modules_hide(&walker->running->modules);
    walker->running->map_serial = 0;
    walker->must_reset = true;
}

static bool reset(struct in_guest_walker *walker, struct error *error)
{
    struct running *running = walker->running;
    if (running && checkpoint_restore(&running->driver.checkpoint, &running->driver.process))
        return true;
    stop(walker);
    return start(walker, error);
}

static bool see_map(struct running *running, const struct in_guest_walk *walk, struct error *error)
{
    running->modules.map = walk->map;
    if (running->map_serial == walk->map->serial)
        return true;
    snapshot_modules_show(&running->modules, &running->driver, walk->image, walk->map);
    bool ok = mirror_show(&running->mirror, walk->map, error);
    running->map_serial = ok ? walk->map->serial : 0;
    return ok;
}

static bool prepare_frames(struct in_guest_walker *walker, struct error *error)
{
    struct running *running = walker->running;
    struct engine *engine = &running->driver.process.engine;
    size_t limit = walker->walk->frame_limit;
    size_t size = limit * running->driver.frame_size * engine->arch->word_size;
    if (size > running->frames_size) {
        uint64_t start = driver_place(&running->driver, DRIVER_FRAMES);
        uint64_t end = page_align_up(engine->arch, start + 2 * size);
        if (end > driver_place(&running->driver, DRIVER_FDES))
            return FAIL(error, "there is no room for its frames");
        address_space_unmap(engine, start, end);
        running->frames = address_space_map(
            engine, (struct mapping){start, end, ACCESS_READ | ACCESS_WRITE, .name = ""});
        running->frames_size = running->frames ? end - start : 0;
        if (!running->frames)
            return FAIL(error, "there is no room for its frames");
    }
    for (size_t i = 0; i < limit; i++)
        store_word(running->frames + offset_of_word(walker, i, FRAME_PC), engine->arch->word_size,
                   engine->arch->big_endian, DRIVER_NOT_STORED);
    DRIVER_SET(&running->driver, frame_limit, limit);
    walker->frames = running->frames;
    return true;
}

/** A window's sp is the fp of the next younger one, which is the last register but one. */
static void spill_windows(struct in_guest_walker *walker)
{
    const struct in_guest_walk *walk = walker->walk;
    const struct arch *arch = arch_of(walker);
    uint64_t sp = walk->registers->value[arch->sp_register].low;
    uint64_t window[WINDOW_SIZE];
    for (size_t i = 0; i < SPILLED_WINDOW_LIMIT && walk->read_window(walk->context, sp, window);
         i++) {
        uint64_t save_area = sp + arch->stack_bias;
        sp = window[WINDOW_SIZE - 2];
        for (size_t j = 0; j < WINDOW_SIZE; j++)
            store_word(&window[j], arch->word_size, arch->big_endian, window[j]);
        if (!is_in_driver(&walker->running->driver, save_area))
            mirror_write(&walker->running->mirror, save_area, window, sizeof window);
    }
}

static enum in_guest_end end_of_return(struct in_guest_walker *walker)
{
    const struct engine *engine = &walker->running->driver.process.engine;
    int32_t result = (int32_t)engine_register(engine, engine->arch->linking->arguments[0]);
    if (result < 0)
        return IN_GUEST_GAVE_UP;
    size_t limit = walker->walk->frame_limit;
    walker->stored_count = (size_t)result < limit ? (size_t)result : limit;
    walker->own_count = 0;
    count_own_frames(walker);
    return walker->stored_count == limit ? IN_GUEST_PASSED_FRAME_LIMIT : IN_GUEST_RETURNED;
}

static enum in_guest_end end_of_failure(struct in_guest_walker *walker)
{
    const struct engine *engine = &walker->running->driver.process.engine;
    uint64_t address = engine->fault.address;
    uint8_t byte = 0;
    // Where nothing is mirrored Unicorn faults before any hook, but the owner must hear of it too.
    if (!walker->read_has_failed && engine->pause == PAUSE_FAULT &&
        engine->fault.kind == FAULT_READ && !is_in_driver(&walker->running->driver, address))
        read_guest(walker, address, &byte, sizeof byte, false);
    walker->must_reset = true;
    return walker->read_has_failed                    ? IN_GUEST_READ_FAILED
           : engine->pause == PAUSE_INSTRUCTION_LIMIT ? IN_GUEST_PASSED_INSTRUCTION_LIMIT
                                                      : IN_GUEST_DIED;
}

/** Under EHABI a step may call the frame's personality routine, which is the snapshot's code. */
static bool run_through_personalities(struct in_guest_walker *walker, struct error *error)
{
    struct driver *driver = &walker->running->driver;
    struct engine *engine = &driver->process.engine;
    uint64_t stand_in = load_word(driver->exchange + offsetof(struct driver_exchange, personality),
                                  sizeof stand_in, engine->arch->big_endian);
    size_t size = 0;
    while (stand_in && engine->pause == PAUSE_FAULT && engine->fault.kind == FAULT_FETCH &&
           memory_span(walker->walk->map, engine->fault.address, ACCESS_EXECUTE, &size)) {
        engine_jump(engine, stand_in, 0);
        if (process_run_to(&driver->process, driver->call.exit_address, error))
            return true;
    }
    return false;
}

struct address_text in_guest_walker_crash_site(const struct in_guest_walker *walker)
{
    const struct driver *driver = walker->running ? &walker->running->driver : NULL;
    const struct site *site = driver ? driver->process.engine.thread->site : NULL;
    struct address_text place = {""};
    if (!site || !walker->must_reset)
        return place;
    const struct module *module = site->module;
    const char *soname = module ? module_soname(module) : NULL;
    if (!soname || module_function_at(module, site->pc))
        return image_describe(&driver->image, site->pc);
    snprintf(place.text, sizeof place.text, "0x%lx (%.100s)", site->pc - module->load_bias, soname);
    return place;
}

static bool prepare(struct in_guest_walker *walker, struct error *error)
{
    const struct in_guest_walk *walk = walker->walk;
    // __deregister_frame() would read tables that are gone by now.
    bool is_afresh =
        walker->must_reset || walk->starts_afresh || !walker->running ||
        (walker->running->map_serial != walk->map->serial && image_registers_frames(walk->image));
    if (is_afresh && !reset(walker, error))
        return false;
    walker->must_reset = false;
    struct running *running = walker->running;
    if (!prepare_frames(walker, error) || !see_map(running, walk, error))
        return false;
    if (is_afresh)
        snapshot_modules_list_frames(&running->modules, &running->driver);
    return true;
}

static enum in_guest_end emulate(struct in_guest_walker *walker, struct error *error)
{
    const struct in_guest_walk *walk = walker->walk;
    struct running *running = walker->running;
    DRIVER_SET(&running->driver, is_native, false);
    mirror_forget_writes(&running->mirror);
    spill_windows(walker);
    struct function_call call = running->driver.call;
    call.signal.pc = walk->pc;
    call.signal.npc = walk->npc;
    call.mode = walk->mode;
    call.registers = walk->registers;
    call.instruction_limit = walk->instruction_limit;
    bool has_returned = process_call(&running->driver.process, &call, error) ||
                        run_through_personalities(walker, error);
    count_stored_frames(walker);
    return has_returned ? end_of_return(walker) : end_of_failure(walker);
}

static enum in_guest_end end_of_native(struct in_guest_walker *walker, struct native_result result)
{
    walker->was_native = true;
    walker->frames = result.frames;
    walker->stored_count = result.frame_count;
    count_own_frames(walker);
    return result.status < 0 ? IN_GUEST_GAVE_UP : IN_GUEST_RETURNED;
}

static void begin(struct in_guest_walker *walker, const struct in_guest_walk *walk)
{
    walker->walk = walk;
    walker->was_native = walker->read_has_failed = false;
    walker->stored_count = walker->own_count = 0;
}

enum in_guest_end in_guest_walker_walk(struct in_guest_walker *walker,
                                       const struct in_guest_walk *walk, struct error *error)
{
    struct native_result result;
    begin(walker, walk);
    if (walker->running && native_walks_take(&walker->running->native, walk, &result))
        return end_of_native(walker, result);
    if (walker->running)
        native_walks_settle(&walker->running->native);
    if (!prepare(walker, error))
        return IN_GUEST_DIED;
    return native_walks_begin(&walker->running->native, walk, &result)
               ? end_of_native(walker, result)
               : emulate(walker, error);
}

void in_guest_walker_repeat(struct in_guest_walker *walker, const struct in_guest_walk *walk)
{
    struct error error;
    if (!walker->was_native)
        return;
    begin(walker, walk);
    native_walks_take_back(&walker->running->native);
    if (prepare(walker, &error))
        emulate(walker, &error);
}
