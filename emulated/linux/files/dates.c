/*
 * Every file that the guest finds has one date. But Python compiles a source file again unless its
 * date is the one in its .pyc. So a source keeps its date where a .pyc that the guest may read has
 * it anyway.
 */
#include "emulated/linux/files/dates.h"

#include "emulated/linux/files/lookup.h"
#include "support/endian.h"

#include <fnmatch.h>
#include <stdlib.h>

enum {
    /** After the magic number and the flags, by PEP 552. */
    PYC_DATE_OFFSET = 8,
    PYC_DATE_SIZE = 4,
};

static bool records_date(struct inode *compiled, time_t date)
{
    const uint8_t *bytes = compiled->host.path && compiled->size >= PYC_DATE_OFFSET + PYC_DATE_SIZE
                               ? inode_bytes(compiled)
                               : NULL;
    return bytes && (time_t)load_word(bytes + PYC_DATE_OFFSET, PYC_DATE_SIZE, false) == date;
}

static bool is_dated_by_its_pyc(struct file_system *files, const struct inode *source)
{
    struct path_end cache;
    if (!source->host.path || !source->parent || fnmatch("*.py", source->name, 0) != 0 ||
        look_up(files, source->parent, "__pycache__", LOOKUP_CREATE, &cache) != 0 || !cache.node)
        return false;
    folder_entries entries = {0};
    folder_list(files, cache.node, &entries);
    size_t stem_and_dot = strlen(source->name) - strlen("py");
    bool is_dated = false;
    for (size_t i = 0; !is_dated && i < entries.count; i++)
        is_dated = strncmp(entries.items[i].name, source->name, stem_and_dot) == 0 &&
                   records_date(entries.items[i].node, source->host.modified);
    free(entries.items);
    return is_dated;
}

uint64_t inode_date(struct file_system *files, struct inode *node)
{
    if (!node->has_date)
        inode_set_date(node, is_dated_by_its_pyc(files, node)
                                 ? (uint64_t)node->host.modified * SECOND
                                 : START_DATE);
    return node->date;
}
