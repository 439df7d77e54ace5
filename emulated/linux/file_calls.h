/* The system calls on files, and what they have in common. */
#pragma once

#include "emulated/arch/linux_abi.h"
#include "emulated/linux/files/lookup.h"
#include "emulated/linux/handlers.h"

#define GUEST_AT_FDCWD ((uint64_t)-100)

enum {
    GUEST_AT_SYMLINK_NOFOLLOW = 0x100,
    GUEST_AT_EMPTY_PATH = 0x1000,
};

/** Calls a handler with other arguments. Those left out are 0. */
#define CALL_WITH(handler, process, ...)                                                           \
    handler(process, (const uint64_t[SYSCALL_ARGUMENT_COUNT]){__VA_ARGS__})

/* path_calls.c */
syscall_handler sys_openat, sys_open, sys_creat, sys_faccessat2, sys_faccessat, sys_access,
    sys_readlinkat, sys_readlink, sys_getcwd, sys_chdir, sys_fchdir, sys_umask;

/** Fills GUEST_PATH_SIZE bytes. Returns 0 or a failure, as the next two do. */
uint64_t copy_path_in(const struct process *process, uint64_t address, char *path);
/** Follows the guest's path from the folder that a descriptor, or GUEST_AT_FDCWD, stands for. */
uint64_t look_up_at(struct process *process, uint64_t folder, uint64_t path_address, unsigned flags,
                    struct path_end *end);
/** The same with the AT_ flags of a call, for a file that must exist. */
uint64_t find_at(struct process *process, uint64_t folder, uint64_t path_address, uint64_t at_flags,
                 struct inode **node);

/** Gives `node` the name at `end`, or removes the name if it is NULL. */
uint64_t change_name(struct process *process, const struct path_end *end, struct inode *node);

/* name_calls.c */
syscall_handler sys_mkdirat, sys_mkdir, sys_unlinkat, sys_unlink, sys_rmdir, sys_renameat2,
    sys_renameat, sys_rename, sys_symlinkat, sys_symlink, sys_linkat, sys_link;

/* status_calls.c */
syscall_handler sys_fstat, sys_fstatat, sys_stat, sys_lstat, sys_statfs, sys_fstatfs, sys_statfs64,
    sys_fstatfs64, sys_getdents64, sys_fchmod, sys_fchmodat, sys_chmod, sys_fchownat, sys_chown,
    sys_utimensat, sys_xattr;

/* stream_calls.c */
/** As truncate() does. Returns 0 or a failure. */
uint64_t set_file_size(struct process *process, struct inode *node, uint64_t size);
syscall_handler sys_read, sys_readv, sys_pread, sys_preadv, sys_recvfrom, sys_recv, sys_send,
    sys_write, sys_writev, sys_pwrite, sys_pwritev, sys_sendto, sys_lseek, sys_llseek,
    sys_ftruncate, sys_truncate, sys_fallocate;

/* descriptor_calls.c */
syscall_handler sys_close, sys_close_range, sys_dup, sys_dup2, sys_dup3, sys_fcntl, sys_ioctl,
    sys_pipe, sys_pipe2, sys_socket, sys_socketpair, sys_shutdown, sys_eventfd2, sys_memfd_create,
    sys_needs_no_work;

const struct file_numbers *file_numbers_of(const struct process *process);
/** Opens a new file that has no name. `flags` may have O_NONBLOCK and O_CLOEXEC. */
uint64_t open_nameless(struct process *process, enum inode_kind kind, uint64_t flags);

/* poll_calls.c */
syscall_handler sys_poll, sys_ppoll, sys_select, sys_pselect6;

/** Puts the signal mask at that address, unless it is null, in force for a wait. */
uint64_t wait_under_mask(struct process *process, uint64_t address);
/** For a timeout in milliseconds, which is negative for none. */
uint64_t timeout_of_milliseconds(uint64_t milliseconds);
/** Returns `ready` unless it is 0, and then waits. */
uint64_t wait_unless_ready(struct process *process, uint64_t ready, uint64_t timeout);

/* epoll_calls.c */
syscall_handler sys_epoll_create, sys_epoll_create1, sys_epoll_ctl, sys_epoll_wait, sys_epoll_pwait;

bool epoll_is_ready(const struct descriptors *descriptors, const struct inode *epoll);
