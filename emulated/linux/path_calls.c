/* Finding and opening files by their paths. */
#include "emulated/linux/file_calls.h"

enum {
    GUEST_O_WRONLY = 1,
    GUEST_O_RDWR = 2,
    GUEST_O_ACCMODE = 3,
    GUEST_X_OK = 1,
    ACCESS_MODES = 7,
};

uint64_t copy_path_in(const struct process *process, uint64_t address, char *path)
{
    for (size_t i = 0; i < GUEST_PATH_SIZE; i++) {
        if (!memory_read(process->guest.map, address + i, &path[i], 1))
            return failure(GUEST_EFAULT);
        if (!path[i])
            return 0;
    }
    return failure(GUEST_ENAMETOOLONG);
}

/** NULL if the descriptor is not open. */
static struct inode *start_at(struct process *process, uint64_t folder)
{
    struct inode *working_folder = file_system_working_folder(&process->files);
    const struct open_file *file = descriptor_file(&process->descriptors, folder);
    return (uint32_t)folder == (uint32_t)GUEST_AT_FDCWD ? working_folder : file ? file->node : NULL;
}

uint64_t look_up_at(struct process *process, uint64_t folder, uint64_t path_address, unsigned flags,
                    struct path_end *end)
{
    char path[GUEST_PATH_SIZE];
    *end = (struct path_end){0};
    uint64_t result = copy_path_in(process, path_address, path);
    if (result)
        return result;
    struct inode *start = start_at(process, folder);
    return start || *path == '/' ? look_up(&process->files, start, path, flags, end)
                                 : failure(GUEST_EBADF);
}

uint64_t find_at(struct process *process, uint64_t folder, uint64_t path_address, uint64_t at_flags,
                 struct inode **node)
{
    char first = 0;
    if (path_address && !memory_read(process->guest.map, path_address, &first, 1))
        return failure(GUEST_EFAULT);
    if (!first && (at_flags & GUEST_AT_EMPTY_PATH)) {
        *node = start_at(process, folder);
        return *node ? 0 : failure(GUEST_EBADF);
    }
    struct path_end end;
    uint64_t result = look_up_at(process, folder, path_address,
                                 at_flags & GUEST_AT_SYMLINK_NOFOLLOW ? 0 : LOOKUP_FOLLOW, &end);
    *node = end.node;
    return result;
}

uint64_t change_name(struct process *process, const struct path_end *end, struct inode *node)
{
    struct inode_store *store = &process->files.store;
    if (!folder_entry(end->folder, end->name) && inode_store_charge(store, NEW_FILE_COST))
        return failure(WRITES_TOO_MUCH);
    folder_put(store, end->folder, end->name, node, true);
    inode_touch(store, end->folder);
    return 0;
}

static uint64_t create_file(struct process *process, struct path_end *end, uint64_t mode)
{
    if (end->must_be_folder)
        return failure(GUEST_EISDIR);
    end->node = inode_create(&process->files.store, INODE_FILE);
    end->node->permissions = mode & 07777 & ~process->files.umask;
    inode_touch(&process->files.store, end->node);
    return change_name(process, end, end->node);
}

static uint64_t generate_contents(struct process *process, struct inode *node)
{
    struct text text = {0};
    node->hooks.generate(process->files.kernel_context, node, &text);
    uint64_t result = inode_resize(&process->files.store, node, text.length);
    if (!result && text.length)
        memcpy(node->contents.data, text.bytes, text.length);
    text_deinit(&text);
    return result;
}

/** Says whether a file that exists can be opened so, and truncates it if asked. */
static uint64_t prepare_to_open(struct process *process, struct inode *node, uint64_t flags)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    if ((flags & numbers->directory) && node->kind != INODE_FOLDER)
        return failure(GUEST_ENOTDIR);
    if (flags & numbers->path)
        return 0;
    if ((flags & numbers->create) && (flags & numbers->exclusive))
        return failure(GUEST_EEXIST);
    if (node->kind == INODE_LINK)
        return failure(GUEST_ELOOP);
    if (node->kind == INODE_FOLDER && (flags & (GUEST_O_ACCMODE | numbers->create)))
        return failure(GUEST_EISDIR);
    if (node->hooks.generate)
        return generate_contents(process, node);
    return node->kind == INODE_FILE && (flags & numbers->truncate) ? set_file_size(process, node, 0)
                                                                   : 0;
}

uint64_t sys_openat(struct process *process, const uint64_t *args)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    uint64_t flags = args[2];
    // Those who ask for O_TMPFILE are ready for file systems that lack it.
    if (flags & numbers->temporary)
        return failure(GUEST_EOPNOTSUPP);
    bool creates = flags & numbers->create;
    bool follows = !(flags & numbers->no_follow) && !(creates && (flags & numbers->exclusive));
    struct path_end end;
    uint64_t result =
        look_up_at(process, args[0], args[1],
                   (creates ? LOOKUP_CREATE : 0) | (follows ? LOOKUP_FOLLOW : 0), &end);
    if (!result)
        result = end.node ? prepare_to_open(process, end.node, flags)
                          : create_file(process, &end, args[3]);
    if (result)
        return result;
    uint64_t access = flags & numbers->path ? GUEST_O_ACCMODE : flags & GUEST_O_ACCMODE;
    struct open_flags kept = {.reads = access == 0 || access == GUEST_O_RDWR,
                              .writes = access == GUEST_O_WRONLY || access == GUEST_O_RDWR,
                              .appends = flags & numbers->append,
                              .is_nonblocking = flags & numbers->nonblocking};
    return descriptor_open(&process->descriptors, end.node, kept, flags & numbers->close_on_exec);
}

uint64_t sys_open(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_openat, process, GUEST_AT_FDCWD, args[0], args[1], args[2]);
}

uint64_t sys_creat(struct process *process, const uint64_t *args)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    return CALL_WITH(sys_open, process, args[0],
                     GUEST_O_WRONLY | numbers->create | numbers->truncate, args[1]);
}

/** The guest may read and write all that it can see. */
uint64_t sys_faccessat2(struct process *process, const uint64_t *args)
{
    struct inode *node = NULL;
    if ((uint32_t)args[2] > ACCESS_MODES)
        return failure(GUEST_EINVAL);
    uint64_t result = find_at(process, args[0], args[1], args[3], &node);
    if (result)
        return result;
    return (args[2] & GUEST_X_OK) && !(node->permissions & 0111) ? failure(GUEST_EACCES) : 0;
}

uint64_t sys_faccessat(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_faccessat2, process, args[0], args[1], args[2]);
}

uint64_t sys_access(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_faccessat2, process, GUEST_AT_FDCWD, args[0], args[1]);
}

uint64_t sys_readlinkat(struct process *process, const uint64_t *args)
{
    struct path_end end;
    uint64_t result = look_up_at(process, args[0], args[1], 0, &end);
    if (result)
        return result;
    if (end.node->kind != INODE_LINK || (int32_t)args[3] <= 0)
        return failure(GUEST_EINVAL);
    size_t size = end.node->size < (uint32_t)args[3] ? end.node->size : (uint32_t)args[3];
    return give_bytes(&process->engine, args[2], end.node->target, size, size);
}

uint64_t sys_readlink(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_readlinkat, process, GUEST_AT_FDCWD, args[0], args[1], args[2]);
}

uint64_t sys_getcwd(struct process *process, const uint64_t *args)
{
    struct text path = {0};
    text_add_inode_path(&path, file_system_working_folder(&process->files));
    size_t size = path.length + 1;
    uint64_t result = size > args[1]
                          ? failure(GUEST_ERANGE)
                          : give_bytes(&process->engine, args[0], path.bytes, size, size);
    text_deinit(&path);
    return result;
}

static uint64_t enter_folder(struct process *process, uint64_t folder, uint64_t path_address,
                             uint64_t at_flags)
{
    struct inode *node = NULL;
    uint64_t result = find_at(process, folder, path_address, at_flags, &node);
    if (result || node->kind != INODE_FOLDER)
        return result ? result : failure(GUEST_ENOTDIR);
    process->files.working_folder = node;
    return 0;
}

uint64_t sys_chdir(struct process *process, const uint64_t *args)
{
    return enter_folder(process, GUEST_AT_FDCWD, args[0], 0);
}

uint64_t sys_fchdir(struct process *process, const uint64_t *args)
{
    return enter_folder(process, args[0], 0, GUEST_AT_EMPTY_PATH);
}

uint64_t sys_umask(struct process *process, const uint64_t *args)
{
    uint32_t old = process->files.umask;
    process->files.umask = args[0] & 0777;
    return old;
}
