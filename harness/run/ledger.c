#include "harness/run/ledger.h"

#include "harness/host/child.h"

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

void ledger_init(struct ledger *ledger, bool holds_texts)
{
    size_t room = ROOM_FOR_RECORDS + (holds_texts ? ROOM_FOR_TEXTS : 0);
    *ledger = (struct ledger){
        .used = shared_allocate(sizeof *ledger->used),
        .bytes = shared_allocate(room),
        .room = room,
    };
}

void ledger_deinit(struct ledger *ledger)
{
    index_deinit(&ledger->index);
    shared_free(ledger->bytes, ledger->room);
    shared_free(ledger->used, sizeof *ledger->used);
}

struct record *ledger_find(struct ledger *ledger, uint64_t key)
{
    while (ledger->indexed < *ledger->used) {
        struct record *record = (struct record *)(ledger->bytes + ledger->indexed);
        index_add(&ledger->index, record);
        ledger->indexed += record->size;
    }
    return map_get(&ledger->index.by_key, key);
}

struct record *ledger_add(struct ledger *ledger, const struct record *record,
                          const struct text *text)
{
    size_t length = text && *ledger->used + text->length < ROOM_FOR_TEXTS ? text->length : 0;
    size_t size = sizeof *record + (length / alignof(struct record) + 1) * alignof(struct record);
    if (*ledger->used + size > ledger->room)
        abort();
    struct record *added = (struct record *)(ledger->bytes + *ledger->used);
    *added = *record;
    added->size = size;
    if (length > 0)
        memcpy(added->text, text->bytes, length);
    *ledger->used += size;
    return added;
}
