/* The state in which a process starts. */
#include "emulated/linux/jit_list.h"
#include "emulated/linux/process.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/address_space.h"
#include "emulated/guest/filler.h"
#include "emulated/linux/file_mappings.h"
#include "emulated/linux/process_files.h"
#include "support/endian.h"
#include "support/random.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    KEPT_FILLER_SIZE = 2 << 20
};

struct stack {
    uint8_t *bytes;
    uint64_t start;
    uint64_t top;
};

static uint64_t push_bytes(struct stack *stack, const void *bytes, size_t size)
{
    stack->top -= size;
    memcpy(stack->bytes + (stack->top - stack->start), bytes, size);
    return stack->top;
}

typedef VECTOR(uint64_t) word_list;

static void add_auxiliary(word_list *words, uint64_t type, uint64_t value)
{
    *VECTOR_ADD(words) = type;
    *VECTOR_ADD(words) = value;
}

static void add_auxiliaries_for_libc(word_list *words, struct stack *stack,
                                     const struct arch_linux *abi, uint64_t interpreter_bias)
{
    add_auxiliary(words, AT_HWCAP, abi->hardware_capabilities);
    add_auxiliary(words, AT_CLKTCK, TICKS_PER_SECOND);
    add_auxiliary(words, AT_BASE, interpreter_bias);
    add_auxiliary(words, AT_FLAGS, 0);
    add_auxiliary(words, AT_UID, GUEST_UID);
    add_auxiliary(words, AT_EUID, GUEST_UID);
    add_auxiliary(words, AT_GID, GUEST_UID);
    add_auxiliary(words, AT_EGID, GUEST_UID);
    add_auxiliary(words, AT_EXECFN, words->items[1]);
    uint64_t platform =
        abi->platform ? push_bytes(stack, abi->platform, strlen(abi->platform) + 1) : 0;
    add_auxiliary(words, platform ? AT_PLATFORM : AT_IGNORE, platform);
}

static void push_strings(word_list *words, struct stack *stack, const char *const *strings)
{
    for (; strings && *strings; strings++)
        *VECTOR_ADD(words) = push_bytes(stack, *strings, strlen(*strings) + 1);
    *VECTOR_ADD(words) = 0;
}

/** With their pointers. */
static size_t size_of_strings(const char *const *strings)
{
    size_t size = 0;
    for (; strings && *strings; strings++)
        size += strlen(*strings) + 1 + sizeof(uint64_t);
    return size;
}

/** Lays out argc, argv, the environment and the auxiliary vector. */
static void push_arguments(struct process *process, struct stack *stack,
                           const struct module *interpreter)
{
    const struct arch *arch = process->engine.arch;
    const struct module *program = process->guest.image->modules;
    word_list words = {0};
    const char *name = file_system_program_name(&process->files);
    snprintf(process->task->command, sizeof process->task->command, "%s", basename(name));
    *VECTOR_ADD(&words) = 0;
    *VECTOR_ADD(&words) = push_bytes(stack, name, strlen(name) + 1);
    push_strings(&words, stack, process->launch.args);
    words.items[0] = words.count - 2;
    push_strings(&words, stack, process->launch.environment);

    const uint64_t random[] = {mix_bits(1), mix_bits(2)};
    add_auxiliary(&words, AT_PHDR, program->headers_address);
    add_auxiliary(&words, AT_PHNUM, program->header_count);
    add_auxiliary(&words, AT_PHENT,
                  arch->word_size == sizeof(Elf64_Addr) ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr));
    add_auxiliary(&words, AT_PAGESZ, arch->page_size);
    add_auxiliary(&words, AT_ENTRY, module_pointer_to(program, program->entry));
    add_auxiliary(&words, AT_RANDOM, push_bytes(stack, random, sizeof random));
    add_auxiliary(&words, AT_SECURE, 0);
    // Scenarios name addresses on the stack, so the first sp of their programs must never move.
    if (!process->guest.image->is_synthesised)
        add_auxiliaries_for_libc(&words, stack, arch->linux_abi,
                                 interpreter ? interpreter->load_bias : 0);
    if (process->guest.image->vdso)
        add_auxiliary(&words, AT_SYSINFO_EHDR, process->guest.image->vdso->start);
    add_auxiliary(&words, AT_NULL, 0);

    stack->top = (stack->top - arch->word_size * words.count) & ~15UL;
    for (size_t i = 0; i < words.count; i++)
        store_word(stack->bytes + (stack->top - stack->start) + arch->word_size * i,
                   arch->word_size, arch->big_endian, words.items[i]);
    free(words.items);
}

static void compute_filler(uint8_t *bytes, uint64_t start, uint64_t end, const struct arch *arch)
{
    for (uint64_t address = start; address < end; address += sizeof(uint64_t)) {
        uint64_t word = filler_word(arch, FILLER_STACK, address);
        if (arch->word_size == sizeof(uint32_t))
            word |= filler_word(arch, FILLER_STACK, address + arch->word_size) << 32;
        store_word(bytes + (address - start), sizeof word, arch->big_endian, word);
    }
}

/** Nearly every stack ends at the same address, so a process with many keeps the filler. */
static void fill_stack(uint8_t *bytes, uint64_t start, uint64_t end, const struct arch *arch)
{
    static struct kept_filler {
        uint64_t size;
        uint8_t bytes[KEPT_FILLER_SIZE];
    } by_word[2][2];
    static size_t stack_count;

    struct kept_filler *kept = &by_word[arch->word_size == sizeof(uint64_t)][arch->big_endian];
    uint64_t size = end - start < KEPT_FILLER_SIZE ? end - start : KEPT_FILLER_SIZE;
    if (end != default_layout_of(arch)->stack_end || stack_count++ == 0)
        size = 0;
    uint8_t *top = kept->bytes + KEPT_FILLER_SIZE - size;
    if (size > kept->size) {
        compute_filler(top, end - size, end - kept->size, arch);
        kept->size = size;
    }
    compute_filler(bytes, start, end - size, arch);
    memcpy(bytes + (end - size - start), top, size);
}

/** Returns its bytes, which hold filler, or NULL. A page that allows no access lies below it. */
static uint8_t *map_stack(struct engine *engine, const char *name, uint64_t start, uint64_t end,
                          struct error *error)
{
    const struct arch *arch = engine->arch;
    uint8_t *bytes = address_space_map(
        engine, (struct mapping){start, end, ACCESS_READ | ACCESS_WRITE, .name = name});
    if (!bytes || !address_space_map(engine, (struct mapping){start - arch->page_size, start,
                                                              .name = "[guard]"})) {
        (void)FAIL(error, "cannot map a stack of %lu bytes below 0x%lx", end - start, end);
        return NULL;
    }
    pages_expect_full(bytes, end - start);
    fill_stack(bytes, start, end, arch);
    return bytes;
}

/** Windows calls an entry point as a function, and a return address of zero ends every walk. */
static void push_win64_call(struct stack *stack)
{
    enum {
        HOME_AREA_SIZE = 32
    };
    const uint64_t nowhere = 0;
    stack->top -= HOME_AREA_SIZE;
    push_bytes(stack, &nowhere, sizeof nowhere);
}

/** `interpreter` may be NULL. */
static bool make_stack(struct process *process, const struct module *interpreter,
                       struct error *error)
{
    struct engine *engine = &process->engine;
    const struct arch *arch = engine->arch;
    const struct layout *layout = &engine->guest->image->layout;
    uint64_t size = page_align_up(arch, layout->stack_size);
    if (size_of_strings(process->launch.args) + size_of_strings(process->launch.environment) >
        size / 4)
        return FAIL(error, "the arguments take more than a quarter of the stack");

    struct stack stack = {.start = layout->stack_end - size, .top = layout->stack_end};
    stack.bytes = map_stack(engine, "[stack]", stack.start, stack.top, error);
    if (!stack.bytes)
        return false;
    if (engine->guest->image->modules->container == &pe_container)
        push_win64_call(&stack);
    else
        push_arguments(process, &stack, interpreter);
    engine_set_register(engine, arch->sp_register,
                        stack.top - arch->linux_abi->entry_frame_size - arch->stack_bias);
    return true;
}

/** Distinct values show a wrong slot where zeros would hide it. */
static void seed_registers(struct engine *engine)
{
    const struct arch *arch = engine->arch;
    size_t count = arch_whole_count(arch);
    for (size_t i = 0; i < count; i++) {
        if (arch->linux_abi->unseeded >> i & 1 && !engine->guest->image->is_synthesised)
            continue;
        struct register_value value = {filler_word(arch, FILLER_REGISTER, i + 1), 0};
        if (arch_register_size(arch, arch->callee_saved[i]) > arch->word_size)
            value.low |= filler_word(arch, FILLER_REGISTER, i + 1 + count) << 32;
        if (i + arch->wide_count >= count)
            value.high = filler_word(arch, FILLER_REGISTER, i + 1 + arch->wide_count);
        engine_copy_in(engine, arch->port->register_id(arch->callee_saved[i]), &value,
                       sizeof value);
    }
}

static bool map_regions(struct engine *engine, struct error *error)
{
    for (const struct region *region = engine->guest->image->regions; region;
         region = region->next) {
        uint64_t end = page_align_up(engine->arch, region->start + region->size);
        uint8_t *bytes = address_space_map(
            engine, (struct mapping){region->start, end, region->access, .name = region->name,
                                     .module = region->module});
        if (!bytes)
            return FAIL(error, "cannot map %s at 0x%lx", region->name, region->start);
        memcpy(bytes, region->bytes, region->size);
    }
    return true;
}

bool process_init(struct process *process, struct image *image, const struct launch *launch,
                  struct error *error)
{
    const struct module *program = image->modules;
    uint64_t heap = page_align_up(image->arch, program->end) + image->arch->page_size;
    *process = (struct process){
        .heap_start = heap,
        .heap_break = heap,
        .heap_end = heap,
        .image = image,
        .launch = launch ? *launch : (struct launch){0},
    };
    struct engine *engine = &process->engine;
    guest_init(&process->guest, image);
    scheduler_init(process, process->launch.seed);
    if (!engine_init(engine, &process->guest, error) || !process_files_init(process, error))
        return false;
    if (launch && launch->lent.path)
        file_system_lend(&process->files, launch->lent.path, launch->lent.bytes, launch->lent.size);
    for (size_t i = 0; i < image->module_count; i++)
        if (!image->modules[i].starts_unloaded &&
            !address_space_load_module(engine, &image->modules[i], error))
            return false;
    for (const struct extra_stack *stack = image->stacks;
         stack && stack < image->stacks + image->stack_count; stack++)
        if (!map_stack(engine, arena_format(&engine->guest->arena, "[stack:%s]", stack->name),
                       stack->start, stack->end, error))
            return false;
    if (!map_regions(engine, error))
        return false;
    jit_list_update(&process->guest);
    const struct module *interpreter =
        program->has_interpreter ? load_interpreter(process, error) : NULL;
    if (program->has_interpreter && !interpreter)
        return false;
    seed_registers(engine);
    if (image->thread_pointer)
        engine_set_thread_pointer(engine, image->thread_pointer);
    process->guest.entry = (interpreter ? interpreter : program)->entry;
    engine_jump(engine,
                module_pointer_to(interpreter ? interpreter : program, process->guest.entry), 0);
    return make_stack(process, interpreter, error);
}

void process_deinit(struct process *process)
{
    scheduler_deinit(&process->scheduler);
    free(process->timers.items);
    free(process->shared_mappings.items);
    engine_deinit(&process->engine);
    guest_deinit(&process->guest);
    process_files_deinit(process);
}
