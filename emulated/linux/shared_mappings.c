#include "emulated/linux/shared_mappings.h"

#include "emulated/linux/process.h"

/** If it has no part in the range, the result's start and end are equal. */
static struct shared_mapping part_at(struct shared_mapping whole, uint64_t start, uint64_t end)
{
    struct mapping part =
        mapping_part((struct mapping){.start = whole.start, .end = whole.end}, start, end);
    whole.offset += part.start - whole.start;
    whole.start = part.start;
    whole.end = part.end;
    return whole;
}

/** The same for a range of a file. */
static struct shared_mapping part_of_file(struct shared_mapping whole, const struct inode *node,
                                          uint64_t offset, uint64_t size)
{
    uint64_t length = whole.end - whole.start;
    uint64_t first = offset > whole.offset ? offset - whole.offset : 0;
    uint64_t last = offset + size > whole.offset ? offset + size - whole.offset : 0;
    return whole.node == node && first < length
               ? part_at(whole, whole.start + first, last < length ? whole.start + last : whole.end)
               : (struct shared_mapping){0};
}

static bool is_empty(struct shared_mapping part)
{
    return part.start == part.end;
}

uint64_t shared_mapping_prepare(struct process *process, const struct shared_mapping *wanted)
{
    for (size_t i = 0; i < process->shared_mappings.count; i++) {
        struct shared_mapping alias = part_of_file(process->shared_mappings.items[i], wanted->node,
                                                   wanted->offset, wanted->end - wanted->start);
        bool is_replaced = alias.start >= wanted->start && alias.end <= wanted->end;
        if (!is_empty(alias) && !is_replaced && (alias.is_written || wanted->is_written))
            return failure(GUEST_ENODEV);
    }
    // The host's file must not change, so the guest gets a copy.
    return wanted->is_written
               ? inode_resize(&process->files.store, wanted->node, wanted->node->size)
               : 0;
}

/** Leaves each of them wholly inside the range or wholly outside. */
static void split_at(struct process *process, uint64_t start, uint64_t end)
{
    for (size_t i = process->shared_mappings.count; i-- > 0;) {
        struct shared_mapping whole = process->shared_mappings.items[i];
        const struct shared_mapping outside[] = {part_at(whole, 0, start),
                                                 part_at(whole, end, UINT64_MAX)};
        if (is_empty(part_at(whole, start, end)))
            continue;
        process->shared_mappings.items[i] = part_at(whole, start, end);
        for (size_t j = 0; j < COUNT_OF(outside); j++)
            if (!is_empty(outside[j]))
                *VECTOR_ADD(&process->shared_mappings) = outside[j];
    }
}

uint64_t shared_mappings_allow_writes(struct process *process, uint64_t start, uint64_t end)
{
    split_at(process, start, end);
    for (size_t i = 0; i < process->shared_mappings.count; i++) {
        struct shared_mapping part = part_at(process->shared_mappings.items[i], start, end);
        if (is_empty(part))
            continue;
        part.is_written = true;
        uint64_t result =
            part.may_write ? shared_mapping_prepare(process, &part) : failure(GUEST_EACCES);
        if (result)
            return result;
        process->shared_mappings.items[i] = part;
    }
    return 0;
}

/** Whatever access the guest has. Mappings made together have their pages together. */
static uint8_t *bytes_of(const struct process *process, struct shared_mapping part)
{
    const struct mapping *first = memory_find(process->guest.map, part.start);
    return first->bytes + (part.start - first->start);
}

static void flush(const struct process *process, struct shared_mapping part)
{
    if (!part.is_written)
        return;
    part = part_of_file(part, part.node, 0, part.node->size);
    if (!is_empty(part))
        memcpy(part.node->contents.data + part.offset, bytes_of(process, part),
               part.end - part.start);
}

void shared_mappings_remove(struct process *process, uint64_t start, uint64_t end)
{
    split_at(process, start, end);
    struct shared_mapping *all = process->shared_mappings.items;
    for (size_t i = process->shared_mappings.count; i-- > 0;) {
        if (is_empty(part_at(all[i], start, end)))
            continue;
        flush(process, all[i]);
        all[i] = all[--process->shared_mappings.count];
    }
}

bool shared_mappings_cover_any(const struct process *process, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < process->shared_mappings.count; i++)
        if (!is_empty(part_at(process->shared_mappings.items[i], start, end)))
            return true;
    return false;
}

void shared_mappings_flush(struct process *process, struct inode *node, uint64_t offset,
                           uint64_t size)
{
    for (size_t i = 0; i < process->shared_mappings.count; i++)
        flush(process, part_of_file(process->shared_mappings.items[i], node, offset, size));
}

void shared_mappings_refresh(struct process *process, struct inode *node, uint64_t offset,
                             uint64_t size)
{
    struct journal *journal = &process->guest.journal;
    for (size_t i = 0; i < process->shared_mappings.count; i++) {
        struct shared_mapping part =
            part_of_file(process->shared_mappings.items[i], node, offset, size);
        if (is_empty(part))
            continue;
        uint8_t *bytes = bytes_of(process, part);
        uint64_t length = part.end - part.start;
        for (uint8_t *word = bytes - part.start % 8; word < bytes + length; word += 8)
            journal_note(journal, word);
        journal->memory_changes++;
        if (part.offset < node->size)
            memcpy(bytes, node->contents.data + part.offset, length);
        else
            memset(bytes, 0, length);
    }
}
