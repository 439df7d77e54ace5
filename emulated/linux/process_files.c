#include "emulated/linux/process_files.h"

#include "emulated/engine/address_space.h"
#include "emulated/linux/files/lookup.h"

#include <limits.h>
#include <stdlib.h>

/** The guest's path to the file of a module, or NULL if it is not known. */
static const char *path_of_module(struct process *process, const struct module *module)
{
    if (module == process->image->modules && process->files.program)
        return inode_path(&process->files, process->files.program);
    return module ? module->guest_path : NULL;
}

void text_add_mapping(struct text *text, struct process *process, const struct mapping *mapping,
                      const char *path)
{
    const struct module *module = mapping->module;
    struct inode *node = path ? file_system_find(&process->files, path) : NULL;
    uint64_t offset = 0;
    for (size_t i = 0; node && i < module->segment_count; i++)
        if ((module->segments[i].address & -module->arch->page_size) <= mapping->start)
            offset =
                module->segments[i].file_offset + (mapping->start - module->segments[i].address);
    if (!node)
        path = module && module == process->image->vdso ? "[vdso]" : mapping->name;
    text_add(text, "%08lx-%08lx %c%c%cp %08lx 00:0%d %lu %s\n", mapping->start, mapping->end,
             mapping->access & ACCESS_READ ? 'r' : '-', mapping->access & ACCESS_WRITE ? 'w' : '-',
             mapping->access & ACCESS_EXECUTE ? 'x' : '-', offset, node != NULL,
             node ? inode_number(&process->files.store, node) : 0, path);
}

static void write_maps(void *context, struct text *text)
{
    struct process *process = context;
    const struct memory_map *map = process->guest.map;
    for (const struct mapping *mapping = map->mappings; mapping < map->mappings + map->count;
         mapping++)
        text_add_mapping(text, process, mapping, path_of_module(process, mapping->module));
}

static void write_command_line(void *context, struct text *text)
{
    struct process *process = context;
    text_add(text, "%s%c", file_system_program_name(&process->files), 0);
    for (const char *const *arg = process->launch.args; arg && *arg; arg++)
        text_add(text, "%s%c", *arg, 0);
}

static void write_memory_summary(void *context, struct text *text)
{
    static const char *const names[] = {"MemTotal", "MemFree", "MemAvailable"};
    (void)context;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        text_add(text, "%s: %lu kB\n", names[i], GUEST_MEMORY_LIMIT >> 10);
}

static const struct kernel_file kernel_files[] = {
    {"/proc/1000/maps", .generate = write_maps},
    {"/proc/1000/cmdline", .generate = write_command_line},
    {"/proc/meminfo", .generate = write_memory_summary},
    {"/sys/devices/system/cpu/online", .text = "0\n"},
    {"/sys/devices/system/cpu/possible", .text = "0\n"},
    {0},
};

bool process_files_init(struct process *process, struct error *error)
{
    struct file_system *files = &process->files;
    const char *path = process->launch.input;
    file_system_init(files, &process->launch);
    files->kernel_files = kernel_files;
    files->kernel_context = process;
    files->descriptors = &process->descriptors;

    char real[PATH_MAX];
    struct host_file input = host_file_at(&files->policy, path ? realpath(path, real) : NULL);
    struct inode *node = S_ISREG(input.mode) ? inode_of_host_file(files, &input) : NULL;
    descriptors_init(&process->descriptors, &files->store, &process->launch, node);
    return !path || (node && inode_bytes(node)) ||
           FAIL(error, "cannot read '%s' as a regular file, for standard input", path);
}

void process_files_deinit(struct process *process)
{
    descriptors_deinit(&process->descriptors);
    file_system_deinit(&process->files);
}

bool check_file_limits(const struct process *process, uint64_t result, struct error *error)
{
    if (result != failure(OPENS_TOO_MANY) && result != failure(WRITES_TOO_MUCH))
        return true;
    struct address_text place =
        image_describe(process->guest.image, process->engine.thread->site->pc);
    return result == failure(OPENS_TOO_MANY)
               ? FAIL(error, "the guest passed the limit of %d open files at %s", DESCRIPTOR_LIMIT,
                      place.text)
               : FAIL(error,
                      "the guest passed the limit of %d MiB of written files and output at %s",
                      WRITTEN_BYTE_LIMIT >> 20, place.text);
}

void explain_denials(const struct process *process, struct error *error)
{
    struct text denials = {0};
    text_add_denials(&denials, &process->files);
    if (denials.length)
        (void)FAIL(error, "%s%s", error->message, denials.bytes);
    text_deinit(&denials);
}
