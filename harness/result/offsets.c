#include "harness/result/offsets.h"

#include "support/random.h"

#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

const char *offsets_of(struct arena *arena, const struct finding *finding, uint64_t path)
{
    if (!finding->code_hash || finding->pcs > OFFSET_LIMIT)
        return NULL;
    uint32_t offsets[OFFSET_LIMIT];
    memcpy(offsets, finding->offsets, sizeof offsets);
    qsort(offsets, finding->pcs, sizeof *offsets, ascending);
    const char *text = arena_format(arena, "%08x", (uint32_t)mix_bits(path ^ finding->code_hash));
    for (size_t i = 0; i < finding->pcs; i++)
        text = arena_format(arena, "%s %x", text, offsets[i]);
    return text;
}

bool offsets_are_valid(const char *text)
{
    return strcmp(text, UNKNOWN_OFFSETS) == 0 ||
           (!text[strspn(text, "0123456789abcdefABCDEF ")] && strchr(text, ' '));
}

/** Returns false at the end. */
static bool next_number(const char **text, uint64_t *number)
{
    char *end = NULL;
    *number = strtoull(*text, &end, 16);
    bool is_there = end != *text;
    *text = end;
    return is_there;
}

static bool includes(const char *offsets, uint64_t wanted)
{
    for (uint64_t offset = 0; next_number(&offsets, &offset);)
        if (offset == wanted)
            return true;
    return false;
}

bool offsets_are_comparable(const char *known, const char *now)
{
    uint64_t known_hash = 0;
    uint64_t hash = 0;
    return next_number(&known, &known_hash) && next_number(&now, &hash) && hash == known_hash;
}

bool offsets_have_moved(const char *known, const char *now, uint64_t *offset)
{
    if (!offsets_are_comparable(known, now))
        return false;
    for (now = strchr(now, ' '); next_number(&now, offset);)
        if (!includes(strchr(known, ' '), *offset))
            return true;
    return false;
}
