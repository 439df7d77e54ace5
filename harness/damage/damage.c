#include "harness/damage/damage.h"

void damage_choose_variant(struct damage *damage, uint64_t variant)
{
    damage->variant = variant;
    if (damage->exhaustive == EDIT_CUT_EVERYWHERE)
        damage->copy.size = variant;
}

bool damage_alters_span(const struct damage *damage, struct span span)
{
    for (size_t i = 0; i < damage->word_count; i++)
        if (spans_meet((struct span){damage->words[i].place, damage->word_size}, span))
            return true;
    return false;
}

bool damage_supplies(const struct damage *damage, uint64_t value)
{
    bool supplies = false;
    for (size_t i = 0; damage && i < damage->word_count; i++)
        supplies |= damage->words[i].value == value;
    for (size_t i = 0; damage && i < damage->register_count; i++)
        supplies |= damage->registers[i].value == value;
    return supplies;
}

static bool is_cut_off(const struct damage *damage, const struct snapshot *snapshot,
                       struct span read)
{
    uint64_t offset = read.start - damage->copy.start;
    const struct module *module = memory_module_at(snapshot->map, read.start);
    return damage->is_cut && (!module || module->is_anonymous) &&
           (offset > damage->copy.size || read.size > damage->copy.size - offset);
}

static void alter(const struct damage *damage, const struct arch *arch, uint64_t address,
                  uint8_t *bytes, size_t size)
{
    for (const struct patch *patch = damage->words; patch < damage->words + damage->word_count;
         patch++) {
        uint8_t word[sizeof patch->value];
        store_word(word, arch->word_size, arch->big_endian, patch->value);
        for (size_t i = 0; i < arch->word_size; i++)
            if (patch->place + i - address < size)
                bytes[patch->place + i - address] = word[i];
    }
}

bool damage_read(const struct damage *damage, const struct snapshot *snapshot, uint64_t address,
                 void *buffer, size_t size)
{
    if (!damage)
        return memory_read(snapshot->map, address, buffer, size);
    struct span read = {address, size};
    for (size_t i = 0; i < damage->unreadable_count; i++)
        if (spans_meet(read, damage->unreadable[i]))
            return false;
    if (is_cut_off(damage, snapshot, read) || !memory_read(snapshot->map, address, buffer, size))
        return false;
    alter(damage, snapshot->arch, address, buffer, size);
    return true;
}

bool damage_window(const struct damage *damage, const struct snapshot *snapshot, uint64_t sp,
                   uint64_t window[WINDOW_SIZE])
{
    const struct arch *arch = snapshot->arch;
    if (!snapshot_window(snapshot, sp, window))
        return false;
    for (size_t i = 0; damage && i < WINDOW_SIZE; i++) {
        uint8_t word[sizeof *window];
        store_word(word, sizeof word, arch->big_endian, window[i]);
        alter(damage, arch, sp + arch->stack_bias + i * sizeof word, word, sizeof word);
        window[i] = load_word(word, sizeof word, arch->big_endian);
    }
    return true;
}

bool damage_register(const struct damage *damage, const struct snapshot *snapshot, uint32_t number,
                     struct register_value *value)
{
    if (number >= REGISTER_LIMIT || !snapshot->arch->registers[number].name ||
        (damage && unwind_set_has(&damage->withheld, number)))
        return false;
    *value = snapshot->registers->value[number];
    for (size_t i = 0; damage && i < damage->register_count; i++)
        if (damage->registers[i].place == number)
            *value = (struct register_value){damage->registers[i].value, 0};
    return true;
}

uint64_t damage_cut_needed(const struct damage *damage, const struct snapshot *snapshot,
                           uint64_t address, size_t size)
{
    const struct mapping *stack = memory_find(snapshot->map, damage->copy.start);
    bool could_succeed = stack && address >= damage->copy.start && address < stack->end &&
                         size <= stack->end - address;
    return could_succeed && is_cut_off(damage, snapshot, (struct span){address, size})
               ? address + size - damage->copy.start
               : 0;
}
