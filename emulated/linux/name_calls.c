/* Making, moving and removing names. All of it happens in memory. */
#include "emulated/linux/file_calls.h"

#include <stdlib.h>

enum {
    GUEST_AT_REMOVEDIR = 0x200,
    GUEST_AT_SYMLINK_FOLLOW = 0x400,
    GUEST_RENAME_NOREPLACE = 1,
};

static uint64_t look_up_new(struct process *process, uint64_t folder, uint64_t path_address,
                            struct path_end *end)
{
    uint64_t result = look_up_at(process, folder, path_address, LOOKUP_CREATE, end);
    return !result && end->node ? failure(GUEST_EEXIST) : result;
}

uint64_t sys_mkdirat(struct process *process, const uint64_t *args)
{
    struct path_end end;
    uint64_t result = look_up_new(process, args[0], args[1], &end);
    if (result)
        return result;
    struct inode *folder = inode_create(&process->files.store, INODE_FOLDER);
    folder->permissions = args[2] & 01777 & ~process->files.umask;
    return change_name(process, &end, folder);
}

uint64_t sys_mkdir(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_mkdirat, process, GUEST_AT_FDCWD, args[0], args[1]);
}

uint64_t sys_symlinkat(struct process *process, const uint64_t *args)
{
    char target[GUEST_PATH_SIZE];
    struct path_end end;
    uint64_t result = copy_path_in(process, args[0], target);
    if (!result)
        result = *target ? look_up_new(process, args[1], args[2], &end) : failure(GUEST_ENOENT);
    if (!result)
        result = inode_store_charge(&process->files.store, strlen(target));
    if (result)
        return result;
    struct inode *link = inode_create(&process->files.store, INODE_LINK);
    link_set_target(link, arena_string(&process->files.store.arena, target));
    return change_name(process, &end, link);
}

uint64_t sys_symlink(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_symlinkat, process, args[0], GUEST_AT_FDCWD, args[1]);
}

uint64_t sys_linkat(struct process *process, const uint64_t *args)
{
    struct inode *node = NULL;
    struct path_end end;
    uint64_t result =
        find_at(process, args[0], args[1],
                args[4] & GUEST_AT_SYMLINK_FOLLOW ? 0 : GUEST_AT_SYMLINK_NOFOLLOW, &node);
    if (!result)
        result = look_up_new(process, args[2], args[3], &end);
    if (result)
        return result;
    return node->kind == INODE_FOLDER ? failure(GUEST_EPERM) : change_name(process, &end, node);
}

uint64_t sys_link(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_linkat, process, GUEST_AT_FDCWD, args[0], GUEST_AT_FDCWD, args[1]);
}

/** Says whether what is at `end` can go, for a call that is about a folder or is not. */
static uint64_t check_removable(struct process *process, const struct path_end *end, bool is_folder)
{
    if (is_folder != (end->node->kind == INODE_FOLDER))
        return failure(is_folder ? GUEST_ENOTDIR : GUEST_EISDIR);
    if (!end->folder)
        return failure(GUEST_EINVAL);
    folder_entries entries = {0};
    folder_list(&process->files, end->node, &entries);
    free(entries.items);
    return entries.count ? failure(GUEST_ENOTEMPTY) : 0;
}

uint64_t sys_unlinkat(struct process *process, const uint64_t *args)
{
    struct path_end end;
    uint64_t result = look_up_at(process, args[0], args[1], 0, &end);
    if (!result)
        result = check_removable(process, &end, args[2] & GUEST_AT_REMOVEDIR);
    return result ? result : change_name(process, &end, NULL);
}

uint64_t sys_unlink(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_unlinkat, process, GUEST_AT_FDCWD, args[0]);
}

uint64_t sys_rmdir(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_unlinkat, process, GUEST_AT_FDCWD, args[0], GUEST_AT_REMOVEDIR);
}

static bool is_within(const struct inode *node, const struct inode *folder)
{
    while (node && node != folder)
        node = node->parent;
    return node;
}

static uint64_t move(struct process *process, const struct path_end *from,
                     const struct path_end *to)
{
    if (!from->folder || !to->folder)
        return failure(GUEST_EBUSY);
    if (from->node == to->node)
        return 0;
    if (is_within(to->folder, from->node))
        return failure(GUEST_EINVAL);
    uint64_t result = to->node ? check_removable(process, to, from->node->kind == INODE_FOLDER) : 0;
    if (!result)
        result = change_name(process, to, from->node);
    return result ? result : change_name(process, from, NULL);
}

uint64_t sys_renameat2(struct process *process, const uint64_t *args)
{
    struct path_end from;
    struct path_end to;
    if ((uint32_t)args[4] > GUEST_RENAME_NOREPLACE)
        return failure(GUEST_EINVAL);
    uint64_t result = look_up_at(process, args[0], args[1], 0, &from);
    if (!result)
        result = (uint32_t)args[4] ? look_up_new(process, args[2], args[3], &to)
                                   : look_up_at(process, args[2], args[3], LOOKUP_CREATE, &to);
    return result ? result : move(process, &from, &to);
}

uint64_t sys_renameat(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_renameat2, process, args[0], args[1], args[2], args[3]);
}

uint64_t sys_rename(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_renameat2, process, GUEST_AT_FDCWD, args[0], GUEST_AT_FDCWD, args[1]);
}
