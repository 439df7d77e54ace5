#include "emulated/linux/files/inode.h"

#include "support/random.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void drop_contents(struct inode *node)
{
    bytes_deinit(&node->contents);
    node->contents = (struct bytes){0};
    node->consumed = 0;
}

void inode_store_deinit(struct inode_store *store)
{
    for (size_t i = 0; i < store->nodes.count; i++) {
        struct inode *node = store->nodes.items[i];
        if (node->host_bytes)
            munmap((void *)node->host_bytes, node->host.size);
        drop_contents(node);
        free(node->entries.items);
        free(node->watches.items);
    }
    free((void *)store->nodes.items);
    map_deinit(&store->numbered);
    arena_deinit(&store->arena);
}

struct inode *inode_create(struct inode_store *store, enum inode_kind kind)
{
    struct inode *node = arena_allocate(&store->arena, 1, sizeof *node);
    *VECTOR_ADD(&store->nodes) = node;
    node->kind = kind;
    node->permissions = kind == INODE_FILE     ? 0644
                        : kind == INODE_FOLDER ? 0755
                        : kind == INODE_LINK   ? 0777
                        : kind < INODE_OUTPUT  ? 0666
                                               : 0600;
    return node;
}

uint64_t inode_number(struct inode_store *store, struct inode *node)
{
    if (node->number)
        return node->number;
    // ld.so knows by the number that it has a library already, under another name.
    uint64_t key = mix_bits(node->host.device) ^ node->host.inode;
    const struct inode *first = node->host.path ? map_get(&store->numbered, key) : NULL;
    if (node->host.path && !first)
        map_put(&store->numbered, key, node);
    return node->number = first ? first->number : ++store->last_number;
}

uint64_t inode_store_charge(struct inode_store *store, uint64_t size)
{
    if (size > WRITTEN_BYTE_LIMIT - store->written_bytes)
        return failure(WRITES_TOO_MUCH);
    store->written_bytes += size;
    return 0;
}

const uint8_t *inode_bytes(struct inode *node)
{
    if (node->size == 0)
        return (const uint8_t *)"";
    if (!node->host.path)
        return node->lent_bytes ? node->lent_bytes : node->contents.data;
    int descriptor = node->host_bytes ? -1 : host_file_open(&node->host);
    if (descriptor >= 0) {
        void *bytes = mmap(NULL, node->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        node->host_bytes = bytes == MAP_FAILED ? NULL : bytes;
        close(descriptor);
    }
    return node->host_bytes;
}

uint64_t inode_resize(struct inode_store *store, struct inode *node, uint64_t size)
{
    const uint8_t *original = node->host.path && size ? inode_bytes(node) : node->lent_bytes;
    if (node->host.path && size && !original)
        return failure(GUEST_EIO);
    if (size > node->contents.size && inode_store_charge(store, size - node->contents.size))
        return failure(WRITES_TOO_MUCH);
    if (size < node->contents.size) {
        store->written_bytes -= node->contents.size - size;
        node->contents.size = size;
    }
    if (original)
        bytes_add(&node->contents, original, size < node->size ? size : node->size);
    if (size)
        bytes_pad_to(&node->contents, size);
    else
        drop_contents(node);
    // `host_bytes` stay, for whoever has them from inode_bytes().
    node->host.path = NULL;
    node->lent_bytes = NULL;
    node->size = size;
    return 0;
}

void inode_set_date(struct inode *node, uint64_t date)
{
    node->date = date;
    node->has_date = true;
}

void inode_touch(struct inode_store *store, struct inode *node)
{
    inode_set_date(node, START_DATE + ++store->modifications * MICROSECOND);
}

void link_set_target(struct inode *link, const char *target)
{
    link->target = target;
    link->size = strlen(target);
}

void inode_release(struct inode_store *store, struct inode *node)
{
    if (node->link_count == 0 && node->open_count == 0 && !node->host.path)
        inode_resize(store, node, 0);
}

uint32_t inode_mode(const struct inode *node)
{
    static const uint32_t types[INODE_KIND_COUNT] = {
        [INODE_FILE] = S_IFREG,   [INODE_FOLDER] = S_IFDIR, [INODE_LINK] = S_IFLNK,
        [INODE_NULL] = S_IFCHR,   [INODE_ZERO] = S_IFCHR,   [INODE_RANDOM] = S_IFCHR,
        [INODE_OUTPUT] = S_IFIFO, [INODE_PIPE] = S_IFIFO,   [INODE_SOCKET] = S_IFSOCK,
    };
    return types[node->kind] | node->permissions;
}

/** Of the first entry whose name is not before `name`. */
static size_t entry_index(const struct inode *folder, const char *name)
{
    size_t low = 0;
    for (size_t high = folder->entries.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(folder->entries.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct folder_entry *folder_entry(const struct inode *folder, const char *name)
{
    size_t index = entry_index(folder, name);
    return index < folder->entries.count && strcmp(folder->entries.items[index].name, name) == 0
               ? &folder->entries.items[index]
               : NULL;
}

void folder_put(struct inode_store *store, struct inode *folder, const char *name,
                struct inode *node, bool is_listed)
{
    struct folder_entry *entry = folder_entry(folder, name);
    if (!entry) {
        size_t index = entry_index(folder, name);
        (void)VECTOR_ADD(&folder->entries);
        entry = &folder->entries.items[index];
        memmove(entry + 1, entry, (folder->entries.count - 1 - index) * sizeof *entry);
        *entry = (struct folder_entry){.name = arena_string(&store->arena, name)};
    }
    struct inode *replaced = entry->node;
    entry->node = node;
    entry->is_listed = is_listed;
    if (node) {
        node->link_count++;
        node->parent = folder;
        node->name = entry->name;
    }
    if (replaced) {
        replaced->link_count--;
        inode_release(store, replaced);
    }
}
