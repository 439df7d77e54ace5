/* Formats, sorts and parses with the C library, about ten calls deep. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_COUNT = 16,
    WORD_SIZE = 24,
    OWN_DEPTH = 3,
};

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static __attribute__((noinline)) long work(long round)
{
    char *words[WORD_COUNT];
    for (long i = 0; i < WORD_COUNT; i++) {
        words[i] = malloc(WORD_SIZE);
        snprintf(words[i], WORD_SIZE, "%ld", (i * 7919 + round) % 1000);
    }
    qsort((void *)words, WORD_COUNT, sizeof *words, compare);
    long sum = 0;
    for (size_t i = 0; i < WORD_COUNT; i++) {
        sum += strtol(words[i], NULL, 10);
        free(words[i]);
    }
    return sum;
}

// NOLINTNEXTLINE(misc-no-recursion)
static __attribute__((noinline)) long descend(long depth, long round)
{
    volatile long kept = depth;
    return (depth ? descend(depth - 1, round) : work(round)) + kept;
}

int main(int count, char **arguments)
{
    long sum = 0;
    for (long round = count > 1 ? strtol(arguments[1], NULL, 10) : 1; round > 0; round--)
        sum += descend(OWN_DEPTH, round);
    return sum < 0;
}
