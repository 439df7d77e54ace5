#include "emulated/truth/numbering.h"

#include <stdlib.h>

void numbering_deinit(struct numbering *numbering)
{
    map_deinit(&numbering->words);
    map_deinit(&numbering->pairs);
    free((void *)numbering->pending.items);
}

static uint32_t number_in(struct numbering *numbering, struct map *map, uint64_t key)
{
    uintptr_t number = (uintptr_t)map_get(map, key);
    size_t count = numbering->words.count + numbering->pairs.count;
    if (number == UNNUMBERED && count < NUMBER_LIMIT) {
        number = count + 1;
        map_put(map, key, (void *)number); // NOLINT(performance-no-int-to-ptr)
    }
    return (uint32_t)number;
}

static uint32_t number_word(struct numbering *numbering, uint64_t word)
{
    return number_in(numbering, &numbering->words, word);
}

static uint32_t number_pair(struct numbering *numbering, uint32_t first, uint32_t second)
{
    return first == UNNUMBERED || second == UNNUMBERED
               ? UNNUMBERED
               : number_in(numbering, &numbering->pairs, (uint64_t)first << 32 | second);
}

/** Modules take turns at an address, and code that is in none may have been written anew. */
static uint32_t number_code(struct numbering *numbering, const struct guest *guest,
                            uint64_t address)
{
    const struct module *module = memory_module_at(guest->map, address);
    uint32_t owner = number_word(numbering, module ? (uint64_t)(module - guest->image->modules)
                                                   : IMAGE_MODULE_LIMIT + guest->code_epoch);
    return number_pair(numbering, owner, number_word(numbering, address));
}

/** A waiting frame is at its call, which decides its logical frames, and resumes at its pc. */
static uint32_t number_frame(struct numbering *numbering, const struct guest *guest,
                             const struct true_frame *frame)
{
    uint32_t code = number_code(numbering, guest, frame->call_pc ? frame->call_pc : frame->pc);
    return number_pair(numbering, code, number_word(numbering, frame->interrupted ? 0 : frame->pc));
}

static uint32_t number_chain(struct numbering *numbering, const struct guest *guest,
                             struct true_frame *frame)
{
    // A frame may outlive its module.
    uint32_t era = guest->code_unmappings + 1;
    for (; frame && frame->numbered_in != era; frame = frame->caller)
        *VECTOR_ADD(&numbering->pending) = frame;
    uint32_t number = frame ? frame->chain_number : number_word(numbering, 0);
    while (numbering->pending.count > 0) {
        frame = numbering->pending.items[--numbering->pending.count];
        number = number_pair(numbering, number, number_frame(numbering, guest, frame));
        frame->chain_number = number;
        frame->numbered_in = era;
    }
    return number;
}

uint32_t number_stop(struct numbering *numbering, const struct guest *guest, uint64_t pc,
                     struct true_frame *top)
{
    uint32_t chain = number_chain(numbering, guest, top);
    return number_pair(numbering, chain, number_code(numbering, guest, pc));
}
