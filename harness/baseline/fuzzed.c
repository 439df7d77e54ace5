#include "harness/baseline/fuzzed.h"

#include "harness/scenario/emitter.h"
#include "harness/scenario/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool read_unwinder(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct fuzzed_record *)target)->unwinder);
}

static bool read_options(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct fuzzed_record *)target)->options);
}

static bool read_causes(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &((struct fuzzed_record *)target)->causes);
}

static bool read_block(struct reader *reader, const struct node *node, struct fuzzed_block *block)
{
    const char *text = NULL;
    char *rest = NULL;
    if (!read_text(reader, node, &text))
        return false;
    block->hash = strtoull(text, &rest, 16);
    while (block->count < FUZZED_BLOCK_LENGTH && *rest == ' ' && isdigit((unsigned char)rest[1]))
        block->shortfalls[block->count++] = strtoull(rest, &rest, 10);
    return !*rest ||
           FAIL_AT(reader->error, node->place,
                   "this should be a hash and up to %d numbers; delete 'fuzzed', and update",
                   FUZZED_BLOCK_LENGTH);
}

static bool read_blocks(struct reader *reader, const struct node *value, void *target)
{
    struct fuzzed_record *record = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    struct fuzzed_block *blocks = arena_allocate(reader->arena, list.count, sizeof *blocks);
    record->blocks = blocks;
    for (; record->block_count < list.count; record->block_count++)
        if (!read_block(reader, list.items[record->block_count], &blocks[record->block_count]))
            return false;
    return true;
}

bool fuzzed_read(struct fuzzed_records *records, struct reader *reader, const struct node *value)
{
    static const struct key keys[] = {
        {.name = "unwinder", .read = read_unwinder, .is_required = true},
        {.name = "options", .read = read_options, .is_required = true},
        {.name = "causes", .read = read_causes},
        {.name = "programs", .read = read_blocks, .is_required = true},
        {0},
    };
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        struct fuzzed_record record = {0};
        if (!read_keys(reader, list.items[i], keys, &record))
            return false;
        fuzzed_put(records, &record);
    }
    return true;
}

static void emit_block(struct emitter *emitter, const struct fuzzed_block *block)
{
    struct text line = {0};
    text_add(&line, "%016lx", block->hash);
    for (size_t i = 0; i < block->count; i++)
        text_add(&line, " %lu", block->shortfalls[i]);
    emit_text(emitter, text_string(&line));
    text_deinit(&line);
}

static void emit_record(struct emitter *emitter, const struct fuzzed_record *record)
{
    emit_mapping(emitter, STYLE_BLOCK);
    emit_entry(emitter, "unwinder", record->unwinder);
    emit_entry(emitter, "options", record->options);
    emit_number_entry(emitter, "causes", record->causes);
    emit_text(emitter, "programs");
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < record->block_count; i++)
        emit_block(emitter, &record->blocks[i]);
    emit_list_end(emitter);
    emit_mapping_end(emitter);
}

bool fuzzed_write(const struct fuzzed_records *records, struct text *text, struct error *error)
{
    struct emitter emitter;
    emitter_start(&emitter);
    emit_mapping(&emitter, STYLE_BLOCK);
    emit_text(&emitter, "fuzzed");
    emit_list(&emitter, STYLE_BLOCK);
    for (size_t i = 0; i < records->all.count; i++)
        emit_record(&emitter, &records->all.items[i]);
    emit_list_end(&emitter);
    emit_mapping_end(&emitter);
    return emitter_finish(&emitter, text, error);
}

struct fuzzed_record *fuzzed_find(const struct fuzzed_records *records, const char *unwinder,
                                  const char *options)
{
    for (size_t i = 0; i < records->all.count; i++) {
        struct fuzzed_record *record = &records->all.items[i];
        if (strcmp(record->unwinder, unwinder) == 0 && strcmp(record->options, options) == 0)
            return record;
    }
    return NULL;
}

void fuzzed_keep_the_rest(struct fuzzed_record *record, const struct fuzzed_record *old,
                          struct arena *arena)
{
    size_t count = old->block_count > record->block_count ? old->block_count : record->block_count;
    struct fuzzed_block *blocks = arena_allocate(arena, count, sizeof *blocks);
    memcpy(blocks, old->blocks, old->block_count * sizeof *blocks);
    for (size_t i = 0; i < record->block_count; i++) {
        const struct fuzzed_block *block = &record->blocks[i];
        if (blocks[i].hash == block->hash && blocks[i].count > block->count)
            memcpy(blocks[i].shortfalls, block->shortfalls, block->count * sizeof(uint64_t));
        else
            blocks[i] = *block;
    }
    record->blocks = blocks;
    record->block_count = count;
}

bool fuzzed_put(struct fuzzed_records *records, const struct fuzzed_record *record)
{
    struct fuzzed_record *old = fuzzed_find(records, record->unwinder, record->options);
    if (old && old->causes == record->causes && old->block_count == record->block_count &&
        memcmp(old->blocks, record->blocks, old->block_count * sizeof *old->blocks) == 0)
        return false;
    *(old ? old : VECTOR_ADD(&records->all)) = *record;
    return true;
}
