#include "harness/capture/stand_ins.h"

#include "harness/stored/memory.h"
#include "support/child.h"
#include "support/random.h"

/** The entry that has `value`, or the free one where it belongs. */
static uint32_t *entry_for(struct stand_ins *stand_ins, uint64_t value)
{
    for (uint64_t place = mix_bits(value);; place++) {
        uint32_t *entry = &stand_ins->index[place % COUNT_OF(stand_ins->index)];
        if (!*entry || stand_ins->values[*entry - 1].value == value)
            return entry;
    }
}

/** More values than the limit are more than an import may keep, so the last number is shared. */
static uint32_t number_of(struct stand_ins *stand_ins, uint64_t value)
{
    uint32_t *entry = entry_for(stand_ins, value);
    if (!*entry && stand_ins->count < CAPTURE_STAND_IN_LIMIT) {
        stand_ins->values[stand_ins->count].value = value;
        *entry = ++stand_ins->count;
    }
    return (*entry ? *entry : stand_ins->count) - 1;
}

static bool is_data(const struct capture *capture, uint64_t value)
{
    uint64_t signing_mask =
        capture->thread.signing_mask ? capture->thread.signing_mask : capture->arch->signing_mask;
    return value && !capture_mapping_at(capture, value) &&
           !capture_mapping_at(capture, value & ~signing_mask) && !is_stand_in(capture, value);
}

static void recall_word(struct stand_ins *stand_ins, const struct capture *earlier, uint64_t stored,
                        uint64_t value)
{
    if (!is_data(stand_ins->capture, value))
        return;
    if (is_stand_in(earlier, stored)) {
        uint64_t number = stored - first_stand_in(earlier->arch);
        stand_ins->values[number].value = value;
        *entry_for(stand_ins, value) = (uint32_t)number + 1;
    } else {
        stand_ins->values[number_of(stand_ins, value)].was_kept = true;
    }
}

static void recall(struct stand_ins *stand_ins, const struct capture *earlier, uint64_t stored,
                   uint64_t value)
{
    uint64_t mask = arch_word_mask(earlier->arch);
    for (unsigned shift = 0; shift < 64; shift += 8U * earlier->arch->word_size)
        recall_word(stand_ins, earlier, stored >> shift & mask, value >> shift & mask);
}

struct stand_ins *stand_ins_create(const struct capture *capture, const struct capture *earlier)
{
    struct stand_ins *stand_ins = shared_allocate(sizeof *stand_ins);
    stand_ins->capture = capture;
    stand_ins->count = (earlier ? earlier : capture)->stand_in_count;
    for (uint32_t number = 0; earlier && number < REGISTER_LIMIT; number++)
        if (earlier->thread.has_register[number])
            recall(stand_ins, earlier, earlier->thread.registers.value[number].low,
                   capture->thread.registers.value[number].low);
    uint64_t word_size = capture->arch->word_size;
    for (size_t i = 0; earlier && i < earlier->run_count; i++)
        for (uint64_t at = earlier->runs[i].start & -word_size; at < earlier->runs[i].end;
             at += word_size)
            recall(stand_ins, earlier, capture_word_at(earlier, at), capture_word_at(capture, at));
    return stand_ins;
}

void stand_ins_destroy(struct stand_ins *stand_ins)
{
    shared_free(stand_ins, sizeof *stand_ins);
}

static uint64_t stand_in_for_word(struct stand_ins *stand_ins, uint64_t value)
{
    uint64_t first = first_stand_in(stand_ins->capture->arch);
    uint64_t number = value - first;
    if (number >= stand_ins->count && !is_data(stand_ins->capture, value))
        return value;
    number = number < stand_ins->count ? number : number_of(stand_ins, value);
    const struct noted_value *noted = &stand_ins->values[number];
    if (noted->value && (!stand_ins->is_on || noted->is_kept))
        return noted->value;
    if (number >= stand_ins->used_count)
        stand_ins->used_count = (uint32_t)number + 1;
    return first + number;
}

uint64_t stand_in_for(struct stand_ins *stand_ins, uint64_t value)
{
    const struct arch *arch = stand_ins->capture->arch;
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 64; shift += 8U * arch->word_size)
        result |= stand_in_for_word(stand_ins, value >> shift & arch_word_mask(arch)) << shift;
    return result;
}
