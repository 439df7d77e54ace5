/*
 * The program that every method in ci/bench checks: it sorts and hashes ROUNDS small arrays, under
 * PADDING more frames. It needs no libc.
 */
#include "bare.h"

enum {
    LENGTH = 12
};

typedef long order(const unsigned long *, const unsigned long *);

SEPARATE static unsigned long scramble(unsigned long word)
{
    word ^= word << 13;
    word ^= word >> 7;
    return word ^ (word << 17);
}

SEPARATE static long by_hash(const unsigned long *a, const unsigned long *b)
{
    unsigned long first = scramble(*a);
    unsigned long second = scramble(*b);
    return (first > second) - (first < second);
}

SEPARATE static void insert(unsigned long *words, long count, order *compare)
{
    unsigned long word = words[count];
    for (; count > 0 && compare(&words[count - 1], &word) > 0; count--)
        words[count] = words[count - 1];
    words[count] = word;
}

SEPARATE static unsigned long least(unsigned long *words, order *compare)
{
    for (long count = 1; count < LENGTH; count++)
        insert(words, count, compare);
    return words[0];
}

SEPARATE static unsigned long play_round(unsigned long seed)
{
    unsigned long words[LENGTH];
    for (long i = 0; i < LENGTH; i++)
        words[i] = seed = scramble(seed + 1);
    return least(words, by_hash) + seed;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is the point.
SEPARATE static unsigned long descend(long padding, long rounds)
{
    if (padding > 0)
        return (unsigned long)opaque((long)descend(padding - 1, rounds));
    unsigned long state = 0;
    for (long round = 0; round < rounds; round++)
        state = play_round(state);
    return state;
}

#ifndef ROUNDS
#define ROUNDS 100
#endif
#ifndef PADDING
#define PADDING 2
#endif

int main(void)
{
    return descend(PADDING, ROUNDS) == 0;
}
