/* Reading, writing and seeking. */
#include "emulated/linux/file_calls.h"

#include "emulated/linux/files/transfer.h"
#include "emulated/linux/signals.h"
#include "support/endian.h"

enum {
    GUEST_IOV_MAX = 1024,
    GUEST_SIGPIPE = 13,
    GUEST_MSG_DONTWAIT = 0x40,
    GUEST_MSG_NOSIGNAL = 0x4000,
    GUEST_SEEK_SET = 0,
    GUEST_SEEK_CUR = 1,
    GUEST_SEEK_END = 2,
    GUEST_SEEK_DATA = 3,
    GUEST_SEEK_HOLE = 4,
    /** One call moves no more, which is enough to pass the limit on what is written. */
    TRANSFER_LIMIT = WRITTEN_BYTE_LIMIT + 1,
};

/** A `struct iovec`. */
struct part {
    uint64_t address;
    uint64_t size;
};

struct request {
    uint64_t descriptor;
    bool is_write;
    const struct part *parts;
    size_t part_count;
    /** Or else it is at the file's position, and moves that. */
    bool has_offset;
    uint64_t offset;
    /** MSG_ flags. */
    uint64_t flags;
};

/** Copies between the parts and `bytes`, up to `size`. With no `bytes`, it only sees how far it
 * can. */
static size_t copy_parts(struct process *process, const struct request *request, uint8_t *bytes,
                         size_t size)
{
    size_t done = 0;
    for (size_t i = 0; i < request->part_count; i++) {
        for (struct part rest = request->parts[i]; rest.size && done < size;) {
            size_t count = 0;
            const uint8_t *span =
                memory_span(process->guest.map, rest.address,
                            request->is_write ? ACCESS_READ : ACCESS_WRITE, &count);
            if (!span)
                return done;
            count = count < rest.size ? count : rest.size;
            count = count < size - done ? count : size - done;
            struct pager *pager = process->guest.map->pager;
            if (!bytes && request->is_write && pager && !pager->supply(pager, rest.address, count))
                return done;
            if (bytes && request->is_write)
                memcpy(bytes + done, span, count);
            else if (bytes)
                give_bytes(&process->engine, rest.address, bytes + done, count, 0);
            rest = (struct part){rest.address + count, rest.size - count};
            done += count;
        }
    }
    return done;
}

static bool is_seekable(const struct inode *node)
{
    return node->kind < INODE_OUTPUT;
}

/** Between the guest's byte order and the host's. */
static void convert_count(const struct process *process, const struct inode *node, uint8_t *bytes,
                          size_t size)
{
    if (node->kind == INODE_EVENTFD && size >= sizeof(uint64_t)) {
        uint64_t count = load_word(bytes, sizeof count, process->engine.arch->big_endian);
        memcpy(bytes, &count, sizeof count);
    }
}

static uint64_t write_bytes(struct process *process, const struct open_file *file, uint64_t offset,
                            const uint8_t *bytes, size_t size)
{
    if (file->node->hooks.accept)
        return file->node->hooks.accept(process, file->node, bytes, size);
    uint64_t result = transfer_out(&process->descriptors, file, offset, bytes, size);
    if (!is_failure(result))
        shared_mappings_refresh(process, file->node, offset, result);
    return result;
}

static uint64_t read_bytes(struct process *process, const struct open_file *file, uint64_t offset,
                           uint8_t *bytes, size_t size)
{
    shared_mappings_flush(process, file->node, offset, size);
    return transfer_in(&process->descriptors, file, offset, bytes, size);
}

static uint64_t move_bytes(struct process *process, const struct request *request,
                           const struct open_file *file, uint64_t offset, size_t size)
{
    struct bytes buffer = {0};
    buffer.data = grow(NULL, &buffer.capacity, size, 1);
    uint64_t result = 0;
    if (request->is_write) {
        copy_parts(process, request, buffer.data, size);
        convert_count(process, file->node, buffer.data, size);
        result = write_bytes(process, file, offset, buffer.data, size);
    } else if (!is_failure(result = read_bytes(process, file, offset, buffer.data, size))) {
        convert_count(process, file->node, buffer.data, result);
        copy_parts(process, request, buffer.data, result);
    }
    bytes_deinit(&buffer);
    return result;
}

static uint64_t conclude(struct process *process, const struct request *request,
                         const struct open_file *file, uint64_t result)
{
    if (result == failure(GUEST_EAGAIN) && !file->flags.is_nonblocking &&
        !(request->flags & GUEST_MSG_DONTWAIT))
        return wait_for_descriptors(process, NO_TIMEOUT, true);
    if (result == failure(GUEST_EPIPE) && !(request->flags & GUEST_MSG_NOSIGNAL))
        signal_send_to_self(process, GUEST_SIGPIPE);
    if (!is_failure(result) && file->node->kind > INODE_OUTPUT)
        wake_descriptor_waiters(process);
    return result;
}

static uint64_t perform(struct process *process, struct request request)
{
    struct open_file *file = descriptor_file(&process->descriptors, request.descriptor);
    if (!file || !(request.is_write ? file->flags.writes : file->flags.reads))
        return failure(GUEST_EBADF);
    if (request.has_offset && !is_seekable(file->node))
        return failure(GUEST_ESPIPE);
    if ((int64_t)request.offset < 0)
        return failure(GUEST_EINVAL);
    size_t size = copy_parts(process, &request, NULL, TRANSFER_LIMIT);
    for (size_t i = 0; size == 0 && i < request.part_count; i++)
        if (request.parts[i].size)
            return failure(GUEST_EFAULT);
    if (size == 0)
        return 0;
    uint64_t offset = request.is_write && file->flags.appends ? file->node->size
                      : request.has_offset                    ? request.offset
                                                              : file->position;
    uint64_t result = move_bytes(process, &request, file, offset, size);
    if (!is_failure(result) && !request.has_offset && file->node->kind == INODE_FILE)
        file->position = offset + result;
    return conclude(process, &request, file, result);
}

/** For a call whose arguments are a descriptor, a buffer and its size. */
static uint64_t perform_one(struct process *process, const uint64_t *args, struct request request)
{
    const struct part part = {args[1], args[2]};
    request.descriptor = args[0];
    request.parts = &part;
    request.part_count = 1;
    return perform(process, request);
}

/** For one that has an array of `struct iovec` and its length. */
static uint64_t perform_many(struct process *process, const uint64_t *args, struct request request)
{
    struct part parts[GUEST_IOV_MAX];
    if (args[2] > GUEST_IOV_MAX)
        return failure(GUEST_EINVAL);
    for (uint64_t i = 0; i < args[2]; i++) {
        uint64_t words[2];
        if (!args[1] || !copy_words_in(&process->engine,
                                       args[1] + 2 * i * process->engine.arch->word_size, words, 2))
            return failure(GUEST_EFAULT);
        parts[i] = (struct part){words[0], words[1]};
    }
    request.descriptor = args[0];
    request.parts = parts;
    request.part_count = args[2];
    return perform(process, request);
}

uint64_t sys_read(struct process *process, const uint64_t *args)
{
    return perform_one(process, args, (struct request){0});
}

uint64_t sys_readv(struct process *process, const uint64_t *args)
{
    return perform_many(process, args, (struct request){0});
}

uint64_t sys_pread(struct process *process, const uint64_t *args)
{
    return perform_one(process, args, (struct request){.has_offset = true, .offset = args[3]});
}

uint64_t sys_preadv(struct process *process, const uint64_t *args)
{
    return perform_many(process, args, (struct request){.has_offset = true, .offset = args[3]});
}

uint64_t sys_write(struct process *process, const uint64_t *args)
{
    return perform_one(process, args, (struct request){.is_write = true});
}

uint64_t sys_writev(struct process *process, const uint64_t *args)
{
    return perform_many(process, args, (struct request){.is_write = true});
}

uint64_t sys_pwrite(struct process *process, const uint64_t *args)
{
    return perform_one(process, args,
                       (struct request){.is_write = true, .has_offset = true, .offset = args[3]});
}

uint64_t sys_pwritev(struct process *process, const uint64_t *args)
{
    return perform_many(process, args,
                        (struct request){.is_write = true, .has_offset = true, .offset = args[3]});
}

static uint64_t perform_on_socket(struct process *process, const uint64_t *args, bool is_write)
{
    const struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (file && file->node->kind != INODE_SOCKET)
        return failure(GUEST_ENOTSOCK);
    if ((uint32_t)args[3] & ~(uint32_t)(GUEST_MSG_DONTWAIT | GUEST_MSG_NOSIGNAL))
        return failure(GUEST_EOPNOTSUPP);
    return perform_one(process, args, (struct request){.is_write = is_write, .flags = args[3]});
}

uint64_t sys_recvfrom(struct process *process, const uint64_t *args)
{
    // The peer has no address.
    if (args[4] && give_int(&process->engine, args[5], 0))
        return failure(GUEST_EFAULT);
    return perform_on_socket(process, args, false);
}

uint64_t sys_sendto(struct process *process, const uint64_t *args)
{
    return perform_on_socket(process, args, true);
}

uint64_t sys_lseek(struct process *process, const uint64_t *args)
{
    struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (!file || !is_seekable(file->node))
        return failure(file ? GUEST_ESPIPE : GUEST_EBADF);
    uint32_t whence = (uint32_t)args[2];
    uint64_t size = file->node->size;
    if ((whence == GUEST_SEEK_DATA || whence == GUEST_SEEK_HOLE) && args[1] >= size)
        return failure(GUEST_ENXIO);
    const uint64_t positions[] = {[GUEST_SEEK_SET] = args[1],
                                  [GUEST_SEEK_CUR] = file->position + args[1],
                                  [GUEST_SEEK_END] = size + args[1],
                                  [GUEST_SEEK_DATA] = args[1],
                                  [GUEST_SEEK_HOLE] = size};
    if (whence >= COUNT_OF(positions) || (int64_t)positions[whence] < 0)
        return failure(GUEST_EINVAL);
    return file->position = positions[whence];
}

uint64_t sys_recv(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_recvfrom, process, args[0], args[1], args[2], args[3]);
}

uint64_t sys_send(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_sendto, process, args[0], args[1], args[2], args[3]);
}

uint64_t sys_llseek(struct process *process, const uint64_t *args)
{
    uint64_t position = CALL_WITH(sys_lseek, process, args[0], args[1] << 32 | args[2], args[4]);
    return is_failure(position) ? position : give_wide(&process->engine, args[3], &position, 1, 0);
}

uint64_t set_file_size(struct process *process, struct inode *node, uint64_t size)
{
    if (node->kind != INODE_FILE || (int64_t)size < 0)
        return failure(node->kind == INODE_FOLDER ? GUEST_EISDIR : GUEST_EINVAL);
    inode_touch(&process->files.store, node);
    uint64_t old_size = node->size;
    uint64_t result = inode_resize(&process->files.store, node, size);
    if (!result && size < old_size)
        shared_mappings_refresh(process, node, size, old_size - size);
    return result;
}

uint64_t sys_ftruncate(struct process *process, const uint64_t *args)
{
    const struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (!file || !file->flags.writes)
        return failure(file ? GUEST_EINVAL : GUEST_EBADF);
    return set_file_size(process, file->node, args[1]);
}

uint64_t sys_truncate(struct process *process, const uint64_t *args)
{
    struct inode *node = NULL;
    uint64_t result = find_at(process, GUEST_AT_FDCWD, args[0], 0, &node);
    return result ? result : set_file_size(process, node, args[1]);
}

uint64_t sys_fallocate(struct process *process, const uint64_t *args)
{
    const struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (!file || !file->flags.writes)
        return failure(GUEST_EBADF);
    if ((uint32_t)args[1])
        return failure(GUEST_EOPNOTSUPP);
    return args[2] + args[3] > file->node->size
               ? set_file_size(process, file->node, args[2] + args[3])
               : 0;
}
