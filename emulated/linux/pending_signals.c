#include "emulated/linux/pending_signals.h"

#include "emulated/arch/signal_frame.h"
#include "support/endian.h"

enum {
    FIRST_REAL_TIME_SIGNAL = 32
};

void signal_info_store(const struct arch *arch, const struct signal_info *info, uint8_t *bytes)
{
    store_word(bytes, 4, arch->big_endian, info->number);
    store_word(bytes + 8, 4, arch->big_endian, (uint32_t)info->code);
    uint8_t *details = bytes + signal_details_offset(arch);
    store_word(details, 8, arch->big_endian, info->details[0]);
    store_word(details + 8, arch->word_size, arch->big_endian, info->details[1]);
}

uint64_t pending_set(const struct pending_signals *pending)
{
    uint64_t set = 0;
    for (size_t i = 0; i < pending->count; i++)
        set |= SIGNAL_BIT(pending->items[i].number);
    return set;
}

bool pending_add(struct pending_signals *pending, struct signal_info info)
{
    bool is_real_time = info.number >= FIRST_REAL_TIME_SIGNAL;
    if (is_real_time && pending->count >= PENDING_SIGNAL_LIMIT - FIRST_REAL_TIME_SIGNAL)
        return false;
    if (is_real_time || !(pending_set(pending) & SIGNAL_BIT(info.number)))
        pending->items[pending->count++] = info;
    return true;
}

bool pending_take(struct pending_signals *pending, uint64_t set, struct signal_info *info)
{
    set &= pending_set(pending);
    if (!set)
        return false;
    size_t i = 0;
    while (SIGNAL_BIT(pending->items[i].number) != (set & -set))
        i++;
    *info = pending->items[i];
    memmove(&pending->items[i], &pending->items[i + 1], (--pending->count - i) * sizeof *info);
    return true;
}

void pending_discard(struct pending_signals *pending, uint64_t set)
{
    struct signal_info dropped;
    while (pending_take(pending, set, &dropped))
        continue;
}
