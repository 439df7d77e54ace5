#include "harness/judge/by_code.h"

#include <stdio.h>
#include <string.h>

uint64_t *by_code_verdicts(struct by_code *by_code, const char *name)
{
    size_t i = 0;
    while (i < by_code->count && i + 1 < CODE_KIND_LIMIT &&
           strncmp(by_code->items[i].name, name, CODE_KIND_SIZE - 1) != 0)
        i++;
    if (i == by_code->count)
        snprintf(by_code->items[by_code->count++].name, CODE_KIND_SIZE, "%s", name);
    return by_code->items[i].verdicts;
}

void by_code_add(struct by_code *total, const struct by_code *more)
{
    for (const struct code_kind *kind = more->items; kind < more->items + more->count; kind++) {
        uint64_t *verdicts = by_code_verdicts(total, kind->name);
        for (size_t i = 0; i < VERDICT_COUNT; i++)
            verdicts[i] += kind->verdicts[i];
    }
}
