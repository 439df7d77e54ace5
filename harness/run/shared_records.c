#include "harness/run/shared_records.h"

#include "support/child.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    /** Enough for twenty records at each stop of a trace. */
    ROOM_FOR_RECORDS = 64 << 20,
    ROOM_FOR_TEXTS = 256 << 20,
};

static void index_add(struct record_index *index, struct record *record)
{
    *VECTOR_ADD(&index->all) = record;
    map_put(&index->by_key, record->key, record);
    index->counts[record->kind]++;
}

static void index_deinit(struct record_index *index)
{
    free((void *)index->all.items);
    map_deinit(&index->by_key);
}

bool records_absorb(struct record_index *records, const struct record *record)
{
    struct record *same = map_get(&records->by_key, record->key);
    if (same)
        same->count += record->count;
    else
        index_add(records, memcpy(allocate(1, record->size), record, record->size));
    return !same;
}

void records_deinit(struct record_index *records)
{
    for (size_t i = 0; i < records->all.count; i++)
        free(records->all.items[i]);
    index_deinit(records);
}

void shared_records_init(struct shared_records *shared_records, bool holds_texts)
{
    size_t room = ROOM_FOR_RECORDS + (holds_texts ? ROOM_FOR_TEXTS : 0);
    *shared_records = (struct shared_records){
        .used = shared_allocate(sizeof *shared_records->used),
        .bytes = shared_allocate(room),
        .room = room,
    };
}

void shared_records_deinit(struct shared_records *shared_records)
{
    index_deinit(&shared_records->index);
    shared_free(shared_records->bytes, shared_records->room);
    shared_free(shared_records->used, sizeof *shared_records->used);
}

const struct record_index *shared_records_index(struct shared_records *shared_records)
{
    while (shared_records->indexed < *shared_records->used) {
        struct record *record = (struct record *)(shared_records->bytes + shared_records->indexed);
        index_add(&shared_records->index, record);
        shared_records->indexed += record->size;
    }
    return &shared_records->index;
}

struct record *shared_records_find(struct shared_records *shared_records, uint64_t key)
{
    return map_get(&shared_records_index(shared_records)->by_key, key);
}

struct record *shared_records_add(struct shared_records *shared_records,
                                  const struct record *record, const struct text *text)
{
    size_t length =
        text && *shared_records->used + text->length < ROOM_FOR_TEXTS ? text->length : 0;
    size_t size = sizeof *record + (length / alignof(struct record) + 1) * alignof(struct record);
    if (*shared_records->used + size > shared_records->room)
        abort();
    struct record *added = (struct record *)(shared_records->bytes + *shared_records->used);
    *added = *record;
    added->size = (uint32_t)size;
    if (length > 0)
        memcpy(added->text, text->bytes, length);
    *shared_records->used += size;
    return added;
}
