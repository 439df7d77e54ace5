/* What is known about files. The guest owns them all, and they lie on one device. */
#include "emulated/linux/file_calls.h"

#include "emulated/linux/files/dates.h"

enum {
    DEVICE = 1,
    BLOCK_SIZE = 4096,
    SECTOR_SIZE = 512,
    GUEST_TMPFS_MAGIC = 0x01021994,
    GUEST_UTIME_NOW = (1 << 30) - 1,
    GUEST_UTIME_OMIT = (1 << 30) - 2,
    /** Of a `struct linux_dirent64`. */
    DIRENT_NAME_OFFSET = 19,
};

static uint64_t give_status(struct process *process, struct inode *node, uint64_t address)
{
    const struct arch *arch = process->engine.arch;
    uint64_t size = node->kind == INODE_FOLDER ? BLOCK_SIZE : node->size;
    uint64_t sectors = round_up(size, BLOCK_SIZE) / SECTOR_SIZE;
    uint32_t links = node->parent ? node->link_count : node->kind != INODE_FILE;
    uint64_t date = inode_date(&process->files, node);
    // Each layout begins with the device and the inode, and is the same from its seventh word on.
    uint64_t words[18] = {DEVICE, inode_number(&process->files.store, node), [6] = size,
                          arch->page_size, sectors};
    for (size_t i = 9; i < 15; i += 2) {
        words[i] = date / SECOND;
        words[i + 1] = date % SECOND;
    }
    enum syscall_abi abi = arch->linux_abi->syscall_abi;
    bool is_generic = abi == SYSCALL_ABI_GENERIC || abi == SYSCALL_ABI_ARM;
    words[2] = is_generic ? word_of_ints(arch, inode_mode(node), links) : links;
    words[3] = word_of_ints(arch, is_generic ? GUEST_UID : inode_mode(node), GUEST_UID);
    words[4] = is_generic ? 0 : word_of_ints(arch, GUEST_UID, 0);
    if (abi != SYSCALL_ABI_ARM)
        return give_wide(&process->engine, address, words, is_generic ? 16 : 18, 0);
    // Its `struct stat64` has short times, and the inode twice.
    words[9] = words[10] = words[11] = word_of_ints(arch, (uint32_t)words[9], (uint32_t)words[10]);
    words[12] = words[1];
    words[1] = word_of_ints(arch, 0, (uint32_t)words[1]);
    return give_wide(&process->engine, address, words, 13, 0);
}

uint64_t sys_fstat(struct process *process, const uint64_t *args)
{
    const struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    return file ? give_status(process, file->node, args[1]) : failure(GUEST_EBADF);
}

uint64_t sys_fstatat(struct process *process, const uint64_t *args)
{
    struct inode *node = NULL;
    uint64_t result = find_at(process, args[0], args[1], args[3], &node);
    return result ? result : give_status(process, node, args[2]);
}

uint64_t sys_stat(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_fstatat, process, GUEST_AT_FDCWD, args[0], args[1]);
}

uint64_t sys_lstat(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_fstatat, process, GUEST_AT_FDCWD, args[0], args[1],
                     GUEST_AT_SYMLINK_NOFOLLOW);
}

static uint64_t give_file_system_status(struct process *process, uint64_t address)
{
    const uint64_t blocks = WRITTEN_BYTE_LIMIT / BLOCK_SIZE;
    const uint64_t free = blocks - process->files.store.written_bytes / BLOCK_SIZE;
    const struct arch *arch = process->engine.arch;
    if (arch->word_size < sizeof(uint64_t)) {
        const uint64_t wide[10] = {
            word_of_ints(arch, GUEST_TMPFS_MAGIC, BLOCK_SIZE),  blocks, free, free, blocks, free, 0,
            word_of_ints(arch, GUEST_NAME_SIZE - 1, BLOCK_SIZE)};
        return give_wide(&process->engine, address, wide, COUNT_OF(wide), 0);
    }
    const uint64_t words[15] = {
        GUEST_TMPFS_MAGIC,   BLOCK_SIZE, blocks, free, free, blocks, free, 0,
        GUEST_NAME_SIZE - 1, BLOCK_SIZE};
    return give_words(&process->engine, address, words, COUNT_OF(words), 0);
}

uint64_t sys_statfs(struct process *process, const uint64_t *args)
{
    uint64_t result = CALL_WITH(sys_access, process, args[0]);
    return result ? result : give_file_system_status(process, args[1]);
}

uint64_t sys_fstatfs(struct process *process, const uint64_t *args)
{
    return descriptor_file(&process->descriptors, args[0])
               ? give_file_system_status(process, args[1])
               : failure(GUEST_EBADF);
}

/* These are also told the structure's size. */

uint64_t sys_statfs64(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_statfs, process, args[0], args[2]);
}

uint64_t sys_fstatfs64(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_fstatfs, process, args[0], args[2]);
}

/** The listing is kept, so that changes to the folder do not move the place in it. */
static void start_listing(struct process *process, struct open_file *file)
{
    struct inode *folder = file->node;
    file->listing.count = 0;
    *VECTOR_ADD(&file->listing) = (struct folder_entry){".", folder, true};
    *VECTOR_ADD(&file->listing) =
        (struct folder_entry){"..", folder->parent ? folder->parent : folder, true};
    folder_list(&process->files, folder, &file->listing);
}

uint64_t sys_getdents64(struct process *process, const uint64_t *args)
{
    struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (!file || file->node->kind != INODE_FOLDER)
        return failure(file ? GUEST_ENOTDIR : GUEST_EBADF);
    if (file->position == 0 || file->listing.count == 0)
        start_listing(process, file);
    struct bytes records = {.big_endian = process->engine.arch->big_endian};
    for (; file->position < file->listing.count; file->position++) {
        const struct folder_entry *entry = &file->listing.items[file->position];
        size_t size = round_up(DIRENT_NAME_OFFSET + strlen(entry->name) + 1, 8);
        size_t end = records.size + size;
        if (end > (uint32_t)args[2])
            break;
        bytes_add_word(&records, 8, inode_number(&process->files.store, entry->node));
        bytes_add_word(&records, 8, file->position + 1);
        bytes_add_word(&records, 2, size);
        bytes_add_word(&records, 1, inode_mode(entry->node) >> 12);
        bytes_add(&records, entry->name, strlen(entry->name));
        bytes_pad_to(&records, end);
    }
    uint64_t result =
        records.size == 0 && file->position < file->listing.count
            ? failure(GUEST_EINVAL)
            : give_bytes(&process->engine, args[1], records.data, records.size, records.size);
    bytes_deinit(&records);
    return result;
}

static uint64_t change_mode(struct process *process, uint64_t folder, uint64_t path_address,
                            uint64_t at_flags, uint64_t mode)
{
    struct inode *node = NULL;
    uint64_t result = find_at(process, folder, path_address, at_flags, &node);
    if (!result)
        node->permissions = mode & 07777;
    return result;
}

uint64_t sys_fchmod(struct process *process, const uint64_t *args)
{
    return change_mode(process, args[0], 0, GUEST_AT_EMPTY_PATH, args[1]);
}

uint64_t sys_fchmodat(struct process *process, const uint64_t *args)
{
    return change_mode(process, args[0], args[1], 0, args[2]);
}

uint64_t sys_chmod(struct process *process, const uint64_t *args)
{
    return change_mode(process, GUEST_AT_FDCWD, args[0], 0, args[1]);
}

uint64_t sys_fchownat(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_faccessat2, process, args[0], args[1], 0, args[4]);
}

uint64_t sys_chown(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_access, process, args[0]);
}

/** A file has one date, which is that of its modification. */
uint64_t sys_utimensat(struct process *process, const uint64_t *args)
{
    struct inode *node = NULL;
    uint64_t times[4] = {[3] = GUEST_UTIME_NOW};
    if (!copy_words_in(&process->engine, args[2], times, COUNT_OF(times)))
        return failure(GUEST_EFAULT);
    uint64_t result =
        find_at(process, args[0], args[1], args[1] ? args[3] : GUEST_AT_EMPTY_PATH, &node);
    if (result || times[3] == GUEST_UTIME_OMIT)
        return result;
    if (times[3] == GUEST_UTIME_NOW)
        inode_touch(&process->files.store, node);
    else
        inode_set_date(node, times[2] * SECOND + times[3]);
    return 0;
}

/** The file system has no extended attributes. `ls -l` would complain of ENOSYS. */
uint64_t sys_xattr(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return failure(GUEST_EOPNOTSUPP);
}
