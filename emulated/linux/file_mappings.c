#include "emulated/linux/file_mappings.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/address_space.h"
#include "emulated/image/mapped_module.h"
#include "emulated/linux/files/file_system.h"

#include <unistd.h>

static struct file_contents open_contents(struct inode *node)
{
    struct file_contents contents = {-1, NULL, node->size};
    if (node->host.path)
        contents.descriptor = host_file_open(&node->host);
    else
        contents.bytes = inode_bytes(node);
    contents.size = contents.descriptor >= 0 || contents.bytes ? contents.size : 0;
    return contents;
}

static void close_contents(const struct file_contents *contents)
{
    if (contents->descriptor >= 0)
        close(contents->descriptor);
}

static struct module_file view_whole(struct process *process, const struct inode *node,
                                     const struct file_contents *contents)
{
    uint8_t *bytes = contents->size ? pages_of_file(contents, 0, contents->size) : NULL;
    return (struct module_file){{bytes, bytes ? contents->size : 0},
                                inode_path(&process->files, node),
                                node->host.path,
                                process->launch.sysroot};
}

/** Leaves `*module` alone if the request is not for the code of an ELF file. */
static bool find_module(struct process *process, const struct file_request *request,
                        const struct file_contents *contents, const struct module **module,
                        struct error *error)
{
    struct module_file file = view_whole(process, request->node, contents);
    uint64_t bias = 0;
    if (load_bias_of_code(process->image->arch, file.view, request->offset, request->wanted.start,
                          &bias))
        return (*module = image_mapped_module(process->image, &file, bias, error)) != NULL;
    file_view_close(file.view);
    return true;
}

/** A loader first takes the whole span, by mapping the file over it or by reserving it. */
static bool claim_span(struct engine *engine, const struct module *module)
{
    uint64_t end = page_align_up(engine->arch, module->end);
    const struct mapping *next = NULL;
    for (uint64_t start = module->start;
         (next = memory_first_in(engine->guest->map, start, end));) {
        struct mapping part = mapping_part(*next, start, end);
        start = part.end;
        bool is_own = part.is_reserved || (part.is_from_file && !strcmp(part.name, module->name));
        if (is_own && part.module != module &&
            !address_space_assign(engine, part.start, part.end, module))
            return false;
    }
    return true;
}

bool map_file(struct process *process, struct file_request request, bool *is_mapped,
              struct error *error)
{
    struct file_contents contents = open_contents(request.node);
    struct mapping *wanted = &request.wanted;
    bool is_code = wanted->access & ACCESS_EXECUTE;
    bool ok = !is_code || find_module(process, &request, &contents, &wanted->module, error);
    wanted->name =
        wanted->module ? wanted->module->name : basename(inode_path(&process->files, request.node));
    *is_mapped = ok &&
                 address_space_map_file(&process->engine, *wanted, &contents, request.offset) &&
                 (!is_code || !wanted->module || claim_span(&process->engine, wanted->module));
    close_contents(&contents);
    return ok;
}

bool is_segment_of(struct process *process, const struct module *module,
                   const struct mapping *mapping, const struct inode *node)
{
    if (!module->guest_path || mapping->end > page_align_up(module->arch, module->end))
        return false;
    if (node)
        return strcmp(inode_path(&process->files, node), module->guest_path) == 0;
    for (size_t i = 0; i < module->segment_count; i++) {
        const struct segment *segment = &module->segments[i];
        uint64_t zeros = (segment->address + segment->file_size) & -module->arch->page_size;
        if (zeros <= mapping->start && mapping->start < segment->address + segment->memory_size)
            return true;
    }
    return false;
}

static const struct module *read_interpreter(struct process *process, struct error *error)
{
    const struct module *program = process->image->modules;
    struct inode *node = file_system_find(&process->files, program->needs);
    if (!node || node->kind != INODE_FILE) {
        (void)FAIL(error,
                   "cannot find the program's interpreter %.200s; name the folder that has the "
                   "libraries for %s with --sysroot",
                   program->needs, program->arch->name);
        return NULL;
    }
    struct file_contents contents = open_contents(node);
    struct module_file file = view_whole(process, node, &contents);
    close_contents(&contents);
    return image_mapped_module(process->image, &file, process->image->layout.interpreter_bias,
                               error);
}

const struct module *load_interpreter(struct process *process, struct error *error)
{
    const struct module *interpreter = read_interpreter(process, error);
    const struct arch *arch = process->image->arch;
    bool ok = interpreter &&
              (interpreter->arch == arch ||
               FAIL(error, "the program is for %s, but its interpreter %s is for %s", arch->name,
                    interpreter->guest_path, interpreter->arch->name)) &&
              address_space_load_module(&process->engine, interpreter, error);
    return ok ? interpreter : NULL;
}

bool explain_failed_load(const struct process *process, struct error *error)
{
    enum {
        /** With which glibc's and musl's both exit. */
        STATUS_NOT_LOADED = 127
    };
    const struct guest *guest = &process->guest;
    const struct module *program = process->image->modules;
    uint32_t status_register = guest->arch->linux_abi->syscall_arguments[0];
    if (!program->has_interpreter || guest_find_site(guest, program->entry) ||
        guest->thread->site->module != memory_module_at(guest->map, guest->entry) ||
        guest_register(guest, status_register) != STATUS_NOT_LOADED)
        return false;
    (void)FAIL(error,
               "the program's loader failed: %s; give its libraries with --sysroot DIR, or with "
               "--share DIR --env LD_LIBRARY_PATH=DIR",
               process->descriptors.first_words);
    return true;
}
