#include "emulated/linux/files/transfer.h"

#include "support/random.h"

enum {
    PIPE_CAPACITY = 64 << 10,
    /** PIPE_BUF: a write of this size is never split. */
    ATOMIC_WRITE_SIZE = 4096,
};

static size_t at_most(uint64_t size, uint64_t limit)
{
    return size < limit ? size : limit;
}

static uint64_t read_file(struct inode *node, uint64_t offset, uint8_t *bytes, size_t size)
{
    const uint8_t *contents = inode_bytes(node);
    if (!contents)
        return failure(GUEST_EIO);
    if (offset >= node->size)
        return 0;
    size = at_most(size, node->size - offset);
    memcpy(bytes, contents + offset, size);
    return size;
}

static uint64_t write_file(struct inode_store *store, struct inode *node, uint64_t offset,
                           const uint8_t *bytes, size_t size)
{
    uint64_t result =
        inode_resize(store, node, offset + size > node->size ? offset + size : node->size);
    if (result)
        return result;
    memcpy(node->contents.data + offset, bytes, size);
    inode_touch(store, node);
    return size;
}

static size_t queued(const struct inode *node)
{
    return node->contents.size - node->consumed;
}

/** What is written to a socket waits in its peer. */
static struct inode *receiver_of(struct inode *node)
{
    return node->kind == INODE_SOCKET ? node->peer : node;
}

static bool has_sender(const struct inode *node)
{
    return node->kind == INODE_SOCKET ? node->peer->writers && !node->peer->is_shut : node->writers;
}

static uint64_t read_queue(struct inode_store *store, struct inode *node, uint8_t *bytes,
                           size_t size)
{
    if (queued(node) == 0)
        return has_sender(node) ? failure(GUEST_EAGAIN) : 0;
    size = at_most(size, queued(node));
    memcpy(bytes, node->contents.data + node->consumed, size);
    node->consumed += size;
    if (node->consumed >= queued(node)) {
        memmove(node->contents.data, node->contents.data + node->consumed, queued(node));
        node->contents.size -= node->consumed;
        store->written_bytes -= node->consumed;
        node->consumed = 0;
    }
    receiver_of(node)->changes++;
    return size;
}

static size_t room_in(const struct inode *node)
{
    return PIPE_CAPACITY - at_most(queued(node), PIPE_CAPACITY);
}

/** A write that may wait is taken whole once there is room for its start, so it is never short. */
static uint64_t write_queue(struct inode_store *store, const struct open_file *file,
                            const uint8_t *bytes, size_t size)
{
    struct inode *receiver = receiver_of(file->node);
    if (receiver->readers == 0 || file->node->is_shut)
        return failure(GUEST_EPIPE);
    if (room_in(receiver) < at_most(size, ATOMIC_WRITE_SIZE))
        return failure(GUEST_EAGAIN);
    if (file->flags.is_nonblocking)
        size = at_most(size, room_in(receiver));
    if (inode_store_charge(store, size))
        return failure(WRITES_TOO_MUCH);
    bytes_add(&receiver->contents, bytes, size);
    receiver->changes++;
    return size;
}

/* An eventfd's count is in the host's byte order here. */

static uint64_t read_counter(struct inode *node, uint8_t *bytes, size_t size)
{
    uint64_t count = node->is_semaphore ? 1 : node->counter;
    if (size < sizeof count)
        return failure(GUEST_EINVAL);
    if (node->counter == 0)
        return failure(GUEST_EAGAIN);
    node->counter -= count;
    node->changes++;
    memcpy(bytes, &count, sizeof count);
    return sizeof count;
}

static uint64_t write_counter(struct inode *node, const uint8_t *bytes, size_t size)
{
    uint64_t count = UINT64_MAX;
    if (size >= sizeof count)
        memcpy(&count, bytes, sizeof count);
    if (count == UINT64_MAX)
        return failure(GUEST_EINVAL);
    if (count >= UINT64_MAX - node->counter)
        return failure(GUEST_EAGAIN);
    node->counter += count;
    node->changes++;
    return sizeof count;
}

static uint64_t read_random(uint64_t *state, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)next_random(state);
    return size;
}

static char as_printable(uint8_t byte)
{
    return (char)(byte >= ' ' && byte <= '~' ? byte : ' ');
}

static void keep_first_words(struct descriptors *descriptors, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size && !descriptors->has_first_line; i++) {
        size_t length = strlen(descriptors->first_words);
        descriptors->has_first_line = bytes[i] == '\n' || length == LAST_WORDS_SIZE;
        if (!descriptors->has_first_line)
            descriptors->first_words[length] = as_printable(bytes[i]);
    }
}

static void keep_last_words(char *words, const uint8_t *bytes, size_t size)
{
    for (size_t i = size - at_most(size, LAST_WORDS_SIZE); i < size; i++) {
        size_t length = strlen(words);
        if (length == LAST_WORDS_SIZE)
            memmove(words, words + 1, length--);
        words[length] = as_printable(bytes[i]);
        words[length + 1] = '\0';
    }
}

/** Output that is dropped takes no room. */
static uint64_t write_output(struct descriptors *descriptors, const struct inode *node,
                             const uint8_t *bytes, size_t size)
{
    const struct launch *launch = descriptors->launch;
    if (launch->write_output && inode_store_charge(descriptors->store, size))
        return failure(WRITES_TOO_MUCH);
    if (launch->write_output)
        launch->write_output(launch->output_context, descriptors->output_size, bytes, size);
    descriptors->output_size += size;
    if (node == descriptors->standard_error) {
        keep_first_words(descriptors, bytes, size);
        keep_last_words(descriptors->last_words, bytes, size);
    }
    return size;
}

uint64_t transfer_in(struct descriptors *descriptors, const struct open_file *file, uint64_t offset,
                     uint8_t *bytes, size_t size)
{
    switch (file->node->kind) {
    case INODE_FILE:
        return read_file(file->node, offset, bytes, size);
    case INODE_FOLDER:
        return failure(GUEST_EISDIR);
    case INODE_NULL:
    case INODE_OUTPUT:
        return 0;
    case INODE_ZERO:
        memset(bytes, 0, size);
        return size;
    case INODE_RANDOM:
        return read_random(&descriptors->random_state, bytes, size);
    case INODE_PIPE:
    case INODE_SOCKET:
        return read_queue(descriptors->store, file->node, bytes, size);
    case INODE_EVENTFD:
        return read_counter(file->node, bytes, size);
    default:
        return failure(GUEST_EINVAL);
    }
}

uint64_t transfer_out(struct descriptors *descriptors, const struct open_file *file,
                      uint64_t offset, const uint8_t *bytes, size_t size)
{
    switch (file->node->kind) {
    case INODE_FILE:
        return write_file(descriptors->store, file->node, offset, bytes, size);
    case INODE_NULL:
    case INODE_ZERO:
    case INODE_RANDOM:
        return size;
    case INODE_OUTPUT:
        return write_output(descriptors, file->node, bytes, size);
    case INODE_PIPE:
    case INODE_SOCKET:
        return write_queue(descriptors->store, file, bytes, size);
    case INODE_EVENTFD:
        return write_counter(file->node, bytes, size);
    default:
        return failure(GUEST_EINVAL);
    }
}

static unsigned readiness_of_pipe(const struct open_file *file)
{
    const struct inode *node = file->node;
    unsigned reading = (queued(node) ? READY_TO_READ : 0) | (node->writers ? 0 : READY_HUNG_UP);
    unsigned writing = (room_in(node) >= ATOMIC_WRITE_SIZE ? READY_TO_WRITE : 0) |
                       (node->readers ? 0 : READY_ERROR);
    return (file->flags.reads ? reading : 0) | (file->flags.writes ? writing : 0);
}

static unsigned readiness_of_socket(const struct inode *node)
{
    bool is_hung_up = !node->peer->open_count || (node->is_shut && node->peer->is_shut);
    return (queued(node) ? READY_TO_READ : 0) |
           (has_sender(node) ? 0 : READY_TO_READ | READY_PEER_SHUT) |
           (room_in(node->peer) >= ATOMIC_WRITE_SIZE ? READY_TO_WRITE : 0) |
           (is_hung_up ? READY_HUNG_UP : 0);
}

unsigned readiness_of(const struct open_file *file)
{
    const struct inode *node = file->node;
    switch (node->kind) {
    case INODE_OUTPUT:
        return READY_TO_WRITE;
    case INODE_PIPE:
        return readiness_of_pipe(file);
    case INODE_SOCKET:
        return readiness_of_socket(node);
    case INODE_EVENTFD:
        return (node->counter ? READY_TO_READ : 0) |
               (node->counter < UINT64_MAX - 1 ? READY_TO_WRITE : 0);
    case INODE_EPOLL:
        return 0;
    default:
        return READY_TO_READ | READY_TO_WRITE;
    }
}

uint64_t bytes_to_read(const struct open_file *file)
{
    return file->node->kind == INODE_FILE
               ? file->node->size - at_most(file->position, file->node->size)
               : queued(file->node);
}
