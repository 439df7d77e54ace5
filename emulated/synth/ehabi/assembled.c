#include "emulated/synth/ehabi/assembled.h"

#include "emulated/synth/ehabi/words.h"
#include "support/endian.h"
#include "tables/ehabi/constants.h"

static uint64_t offset_of_target(const struct object_relocation *relocation)
{
    return relocation->symbol->value + (uint64_t)relocation->addend;
}

/** `start` is the relocation of an index entry's first word. */
static const struct object_relocation *find_link(const struct object *object,
                                                 const struct object_relocation *start)
{
    const struct object_relocation *end = object->relocations + object->relocation_count;
    for (const struct object_relocation *link = object->relocations; link < end; link++)
        if (link->section == start->section && link->offset == start->offset + EHABI_WORD_SIZE)
            return link;
    return NULL;
}

/** A table that was written as plain data may lead nowhere. Such an entry cannot be unwound. */
static void fill_entry(struct ehabi_entry *entry, const struct object *object,
                       const struct object_relocation *start)
{
    const struct object_relocation *link = find_link(object, start);
    const struct object_section *section = link ? link->symbol->section : start->section;
    uint64_t offset = link ? offset_of_target(link) : start->offset + EHABI_WORD_SIZE;
    if (!section || !section->bytes || offset > section->size ||
        section->size - offset < EHABI_WORD_SIZE)
        return;
    const uint8_t *bytes = section->bytes + offset;
    bool is_generic = link && !(load_word(bytes, EHABI_WORD_SIZE, false) & EHABI_COMPACT);
    entry->words = WORD(EHABI) | (is_generic ? WORD(GENERIC_PERSONALITY) : 0);
    entry->form = link ? EHABI_ASSEMBLED_IN_EXTAB : EHABI_ASSEMBLED_INLINE;
    // Only a personality routine knows where its data end, but no opcodes lie further on.
    size_t limit = link ? EHABI_ENTRY_SIZE_LIMIT : EHABI_WORD_SIZE;
    size_t size = (section->size - offset) / EHABI_WORD_SIZE * EHABI_WORD_SIZE;
    bytes_add(&entry->opcodes, bytes, size < limit ? size : limit);
}

bool ehabi_add_assembled(struct ehabi_entries *entries, const struct object *object,
                         const struct routine *routine)
{
    size_t count_before = entries->list.count;
    for (size_t i = 0; i < object->relocation_count; i++) {
        const struct object_relocation *start = &object->relocations[i];
        const struct object_section *code = start->symbol->section;
        if (start->section->role != ROLE_EHABI_INDEX || start->offset % EHABI_INDEX_ENTRY_SIZE ||
            !code || code->address != routine->start || offset_of_target(start) >= code->size)
            continue;
        if (entries->list.count == count_before && offset_of_target(start) > 1)
            *VECTOR_ADD(&entries->list) = (struct ehabi_entry){.start = routine->start};
        struct ehabi_entry *entry = VECTOR_ADD(&entries->list);
        *entry = (struct ehabi_entry){.start = routine->start + offset_of_target(start)};
        fill_entry(entry, object, start);
    }
    return entries->list.count > count_before;
}
