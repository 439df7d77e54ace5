#include "harness/run/novelty.h"

#include <limits.h>
#include <stdlib.h>

void novelty_init(struct novelty *novelty)
{
    if (!novelty->seen)
        novelty->seen = allocate(NUMBER_LIMIT / CHAR_BIT + 1, 1);
}

void novelty_deinit(struct novelty *novelty)
{
    free(novelty->seen);
}

static bool was_seen(struct novelty *novelty, const struct moment *moment)
{
    struct chain *chain = moment->chain;
    if (!chain)
        return false;
    uint32_t number = number_stop(&chain->numbering, chain->guest, moment->site->pc, chain->top);
    uint8_t *byte = &novelty->seen[number / CHAR_BIT];
    uint8_t bit = (uint8_t)(1U << number % CHAR_BIT);
    bool was = number != UNNUMBERED && (*byte & bit);
    *byte |= bit;
    novelty->is_full |= number == UNNUMBERED;
    return was;
}

bool novelty_chooses(struct novelty *novelty, const struct moment *moment, bool is_chosen)
{
    novelty->last_was_left_out = was_seen(novelty, moment) && !is_chosen;
    novelty->repeats += novelty->last_was_left_out;
    return !novelty->last_was_left_out;
}

void novelty_take_back(struct novelty *novelty)
{
    novelty->repeats -= novelty->last_was_left_out;
    novelty->last_was_left_out = false;
}
