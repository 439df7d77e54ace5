#include "emulated/linux/files/descriptors.h"

#include <stdlib.h>

void descriptors_init(struct descriptors *descriptors, struct inode_store *store,
                      const struct launch *launch, struct inode *input)
{
    *descriptors = (struct descriptors){.store = store, .launch = launch};
    descriptor_open(descriptors, input ? input : inode_create(store, INODE_PIPE),
                    (struct open_flags){.reads = true}, false);
    for (size_t i = 0; i < 2; i++) {
        struct inode *output = inode_create(store, INODE_OUTPUT);
        descriptor_open(descriptors, output, (struct open_flags){.writes = true}, false);
        descriptors->standard_error = output;
    }
}

void descriptors_deinit(struct descriptors *descriptors)
{
    for (size_t i = 0; i < descriptors->slots.count; i++)
        descriptor_close(descriptors, i);
    free(descriptors->slots.items);
}

struct open_file *descriptor_file(const struct descriptors *descriptors, uint64_t number)
{
    return (uint32_t)number < descriptors->slots.count
               ? descriptors->slots.items[(uint32_t)number].file
               : NULL;
}

uint64_t descriptor_duplicate(struct descriptors *descriptors, struct open_file *file,
                              uint32_t lowest, bool closes_on_exec)
{
    uint32_t number = lowest;
    while (descriptor_file(descriptors, number))
        number++;
    if (number >= DESCRIPTOR_LIMIT)
        return failure(OPENS_TOO_MANY);
    while (descriptors->slots.count <= number)
        *VECTOR_ADD(&descriptors->slots) = (struct descriptor){0};
    descriptors->slots.items[number] = (struct descriptor){file, closes_on_exec};
    file->references++;
    return number;
}

uint64_t descriptor_open(struct descriptors *descriptors, struct inode *node,
                         struct open_flags flags, bool closes_on_exec)
{
    struct open_file *file = allocate(1, sizeof *file);
    *file = (struct open_file){.node = node, .flags = flags, .serial = descriptors->open_count++};
    uint64_t number = descriptor_duplicate(descriptors, file, 0, closes_on_exec);
    if (is_failure(number)) {
        free(file);
        return number;
    }
    node->open_count++;
    node->readers += flags.reads;
    node->writers += flags.writes;
    return number;
}

uint64_t descriptor_close(struct descriptors *descriptors, uint64_t number)
{
    struct open_file *file = descriptor_file(descriptors, number);
    if (!file)
        return failure(GUEST_EBADF);
    descriptors->slots.items[(uint32_t)number].file = NULL;
    if (--file->references)
        return 0;
    struct inode *node = file->node;
    node->open_count--;
    node->readers -= file->flags.reads;
    node->writers -= file->flags.writes;
    node->changes++;
    if (node->peer)
        node->peer->changes++;
    inode_release(descriptors->store, node);
    free(file->listing.items);
    free(file);
    return 0;
}
