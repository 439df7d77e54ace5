#include "emulated/linux/process_files.h"

#include "emulated/engine/address_space.h"
#include "emulated/linux/files/lookup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NUMBER_NAME_SIZE = 24
};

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

static void write_maps(void *context, const struct inode *node, struct text *text)
{
    (void)node;
    struct process *process = context;
    const struct memory_map *map = process->guest.map;
    for (const struct mapping *mapping = map->mappings; mapping < map->mappings + map->count;
         mapping++)
        text_add_mapping(text, process, mapping, path_of_module(process, mapping->module));
}

static void write_command_line(void *context, const struct inode *node, struct text *text)
{
    (void)node;
    struct process *process = context;
    text_add(text, "%s%c", file_system_program_name(&process->files), 0);
    for (const char *const *arg = process->launch.args; arg && *arg; arg++)
        text_add(text, "%s%c", *arg, 0);
}

static void write_memory_summary(void *context, const struct inode *node, struct text *text)
{
    static const char *const names[] = {"MemTotal", "MemFree", "MemAvailable"};
    (void)context, (void)node;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        text_add(text, "%s: %lu kB\n", names[i], GUEST_MEMORY_LIMIT >> 10);
}

static void list_descriptors(void *context, struct inode *folder)
{
    struct process *process = context;
    struct file_system *files = &process->files;
    for (size_t i = 0; i < process->descriptors.slots.count; i++) {
        const struct open_file *file = descriptor_file(&process->descriptors, i);
        char name[NUMBER_NAME_SIZE];
        snprintf(name, sizeof name, "%zu", i);
        const struct folder_entry *entry = folder_entry(folder, name);
        if (file && entry && entry->node && entry->node->peer == file->node)
            continue;
        struct inode *link = file ? inode_create(&files->store, INODE_LINK) : NULL;
        if (link) {
            link->peer = file->node;
            link_set_target(link, inode_path(files, file->node));
        }
        folder_put(&files->store, folder, name, link, true);
    }
}

static void write_thread_name(void *context, const struct inode *node, struct text *text)
{
    const struct task *task = scheduler_find_task(context, node->thread_id);
    if (task)
        text_add(text, "%s\n", task->command);
}

/** This is how pthread_setname_np() names another thread. */
static uint64_t accept_thread_name(void *context, const struct inode *node, const uint8_t *bytes,
                                   size_t size)
{
    struct task *task = scheduler_find_task(context, node->thread_id);
    if (!task)
        return failure(GUEST_ESRCH);
    char name[THREAD_NAME_SIZE] = "";
    memcpy(name, bytes, size < sizeof name ? size : sizeof name - 1);
    scheduler_rename(context, task, name);
    return size;
}

static struct inode *make_thread_folder(struct inode_store *store, uint32_t id)
{
    struct inode *folder = inode_create(store, INODE_FOLDER);
    struct inode *name = inode_create(store, INODE_FILE);
    folder->thread_id = name->thread_id = id;
    name->hooks =
        (struct kernel_hooks){.generate = write_thread_name, .accept = accept_thread_name};
    folder_put(store, folder, "comm", name, true);
    return folder;
}

static void list_threads(void *context, struct inode *folder)
{
    struct process *process = context;
    struct inode_store *store = &process->files.store;
    for (size_t i = 0; i < folder->entries.count; i++) {
        const struct folder_entry *entry = &folder->entries.items[i];
        if (entry->node && !scheduler_find_task(process, entry->node->thread_id))
            folder_put(store, folder, entry->name, NULL, false);
    }
    for (size_t i = 0; i < process->scheduler.tasks.count; i++) {
        uint32_t id = process->scheduler.tasks.items[i]->identity->id;
        char name[NUMBER_NAME_SIZE];
        snprintf(name, sizeof name, "%u", id);
        if (!folder_entry(folder, name))
            folder_put(store, folder, name, make_thread_folder(store, id), true);
    }
}

static const struct kernel_file kernel_files[] = {
    {"/proc/1000/fd", .hooks.refresh = list_descriptors},
    {"/proc/1000/task", .hooks.refresh = list_threads},
    {"/proc/1000/maps", .hooks.generate = write_maps},
    {"/proc/1000/cmdline", .hooks.generate = write_command_line},
    {"/proc/meminfo", .hooks.generate = write_memory_summary},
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
