#include "emulated/library/sandbox.h"

#include "support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/** To pass the limit on a file's size would raise a signal. */
static bool is_size_allowed(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= size;
}

static struct sandbox_memory *map_shared(int file)
{
    size_t size = sizeof(struct sandbox_memory);
    void *memory = is_size_allowed(size) && ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    return memory == MAP_FAILED ? NULL : memory;
}

/** A new program, and not a fork, so that it never has anything of ours. */
static bool spawn(pid_t *pid, const char *program, int socket, int file)
{
    char *const arguments[] = {(char[]){"sandbox"}, NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool ok = file != SANDBOX_SOCKET &&
              posix_spawn_file_actions_adddup2(&actions, socket, SANDBOX_SOCKET) == 0 &&
              posix_spawn_file_actions_adddup2(&actions, file, SANDBOX_FILE) == 0 &&
              posix_spawn(pid, program, &actions, NULL, arguments, arguments + 1) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return ok;
}

bool sandbox_start(struct sandbox *sandbox, const char *program, uint64_t thread_pointer)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    int file = memfd_create("sandbox", MFD_CLOEXEC);
    *sandbox = (struct sandbox){.shared = file < 0 ? NULL : map_shared(file), .socket = ends[0]};
    if (sandbox->shared)
        sandbox->shared->thread_pointer = thread_pointer;
    else
        close(ends[0]);
    if (sandbox->shared && !spawn(&sandbox->pid, program, ends[1], file))
        sandbox_stop(sandbox);
    if (file >= 0)
        close(file);
    close(ends[1]);
    return sandbox->shared != NULL;
}

void sandbox_stop(struct sandbox *sandbox)
{
    if (!sandbox->shared)
        return;
    if (sandbox->pid > 0)
        child_kill(sandbox->pid);
    close(sandbox->socket);
    munmap(sandbox->shared, sizeof *sandbox->shared);
    map_deinit(&sandbox->copies);
    free(sandbox->variables.items);
    *sandbox = (struct sandbox){0};
}

bool sandbox_order(struct sandbox *sandbox, enum sandbox_order order)
{
    char byte = 0;
    sandbox->shared->order = order;
    return TEMP_FAILURE_RETRY(send(sandbox->socket, &byte, 1, MSG_NOSIGNAL)) == 1 &&
           TEMP_FAILURE_RETRY(recv(sandbox->socket, &byte, 1, 0)) == 1;
}

bool sandbox_unmap_all(struct sandbox *sandbox)
{
    map_deinit(&sandbox->copies);
    sandbox->variables.count = 0;
    return sandbox_order(sandbox, ORDER_UNMAP_ALL);
}

bool sandbox_copy_page(struct sandbox *sandbox, const struct mapping *mapping, uint64_t address,
                       unsigned access)
{
    _Static_assert(PROT_READ == ACCESS_READ && PROT_WRITE == ACCESS_WRITE &&
                       PROT_EXEC == ACCESS_EXECUTE,
                   "the host's permissions are ours");
    struct sandbox_memory *shared = sandbox->shared;
    uint64_t start = address - address % SANDBOX_PAGE_SIZE;
    uint8_t *original = mapping->bytes + (start - mapping->start);
    size_t index = sandbox->copies.count;
    if (index == SANDBOX_PAGE_LIMIT || start >> SANDBOX_ADDRESS_BITS ||
        (uintptr_t)original % SANDBOX_PAGE_SIZE || sandbox_copy_of(sandbox, original))
        return false;
    uint8_t *copy = memcpy(shared->pages[index], original, SANDBOX_PAGE_SIZE);
    map_put(&sandbox->copies, (uintptr_t)original / SANDBOX_PAGE_SIZE, copy);
    if (access & ACCESS_WRITE)
        *VECTOR_ADD(&sandbox->variables) = (struct sandbox_page){original, copy};
    shared->page.address = start;
    shared->page.protection = access;
    shared->page.index = index;
    return true;
}

void sandbox_give_variables(const struct sandbox *sandbox)
{
    const struct sandbox_page *pages = sandbox->variables.items;
    for (size_t i = 0; i < sandbox->variables.count; i++)
        memcpy(pages[i].copy, pages[i].original, SANDBOX_PAGE_SIZE);
}

void sandbox_take_variables(const struct sandbox *sandbox)
{
    const struct sandbox_page *pages = sandbox->variables.items;
    for (size_t i = 0; i < sandbox->variables.count; i++)
        memcpy(pages[i].original, pages[i].copy, SANDBOX_PAGE_SIZE);
}
