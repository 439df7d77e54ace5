#include "harness/damage/damage.h"

void damage_choose_variant(struct damage *damage, uint64_t variant)
{
    damage->variant = variant;
    if (damage->exhaustive == EDIT_CUT_EVERYWHERE)
        damage->copy.size = variant;
}

/** Shortens `span` so that it keeps `address` and loses `hole`. */
static struct span leave_out(struct span span, uint64_t address, struct span hole)
{
    if (!spans_meet(span, hole))
        return span;
    uint64_t end = span.start + span.size;
    if (address - hole.start < hole.size)
        return (struct span){0};
    if (hole.start > address && hole.start < end)
        end = hole.start;
    uint64_t hole_end = hole.start + hole.size;
    uint64_t start = hole_end > span.start && hole_end <= address ? hole_end : span.start;
    return (struct span){start, end - start};
}

struct span damage_intact_part(const struct damage *damage, struct span span, uint64_t address)
{
    if (damage->exhaustive == EDIT_FAIL_EACH_READ || address - span.start >= span.size)
        return (struct span){0};
    for (size_t i = 0; i < damage->word_count; i++)
        span = leave_out(span, address, (struct span){damage->words[i].place, damage->word_size});
    for (size_t i = 0; i < damage->unreadable_count; i++)
        span = leave_out(span, address, damage->unreadable[i]);
    // All else, round the end of the address space.
    struct span outside = {damage->copy.start + damage->copy.size, -damage->copy.size};
    if (damage->is_cut)
        span = damage->copy.size ? leave_out(span, address, outside) : (struct span){0};
    return span;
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
        if (!spans_meet((struct span){patch->place, arch->word_size}, (struct span){address, size}))
            continue;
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
