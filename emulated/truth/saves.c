#include "emulated/truth/saves.h"

struct store {
    struct chain *chain;
    struct guest *guest;
    /** Where the instruction's changes lie in the journal, which may move as it grows. */
    size_t first;
    size_t end;
};

static bool is_register(const struct guest *guest, const void *word)
{
    return (uintptr_t)word - (uintptr_t)&guest->thread->registers < sizeof guest->thread->registers;
}

/** A word to which the instruction copied a register, or NULL. */
static const void *copy_of(const struct store *store, uint32_t number, bool in_memory)
{
    const struct guest *guest = store->guest;
    const uint64_t *source = &guest->thread->registers.value[number].low;
    for (size_t i = store->first; i < store->end; i++) {
        const void *word = guest->journal.changes.items[i].word;
        if (word != source && slot_holds(guest->arch, word, *source) &&
            !(in_memory && is_register(guest, word)))
            return word;
    }
    return NULL;
}

static void note_registers(const struct store *store, struct true_frame *top, uint32_t candidates)
{
    struct guest *guest = store->guest;
    candidates &= (1U << guest->arch->callee_saved_count) - 1;
    for (uint64_t rest = candidates & ~frame_saves(top)->registers; rest; rest &= rest - 1) {
        int index = __builtin_ctzl(rest);
        uint32_t number = guest->arch->callee_saved[index];
        const void *slot = guest_register(guest, number) == top->registers[index]
                               ? copy_of(store, number, false)
                               : NULL;
        if (slot) {
            struct saves *saves = chain_saves_of(store->chain, top);
            JOURNAL_SET_POINTER(&guest->journal, saves->slots[index], slot);
            journal_set(&guest->journal, &saves->registers, saves->registers | 1UL << index);
        }
    }
}

static void note_return_address(const struct store *store, struct true_frame *top)
{
    struct guest *guest = store->guest;
    const struct arch *arch = guest->arch;
    uint64_t link = guest_register(guest, arch->link_register) & ~arch->signing_mask;
    const void *slot =
        link + arch->return_offset == top->pc ? copy_of(store, arch->link_register, true) : NULL;
    if (slot) {
        struct saves *saves = chain_saves_of(store->chain, top);
        JOURNAL_SET_POINTER(&guest->journal, saves->return_slot, slot);
    }
}

void note_saves(struct chain *chain, const struct instruction *instruction, size_t since)
{
    struct guest *guest = chain->guest;
    struct store store = {chain, guest, since, guest->journal.changes.count};
    struct true_frame *top = chain->top;
    // A routine that serves its caller's prologue stores into that caller's frame.
    if (top && top->kept_link)
        top = top->caller;
    if (!top || top->interrupted)
        return;
    if (instruction->opens_window || instruction->closes_window) {
        journal_set(&guest->journal, &chain_saves_of(chain, top)->has_window,
                    instruction->opens_window);
    } else if (!frame_saves(top)->has_window) {
        note_registers(&store, top, instruction->may_read);
        if (guest->arch->link_register != NO_REGISTER && !frame_saves(top)->return_slot)
            note_return_address(&store, top);
    }
}

bool has_saves_above(const struct chain *chain, uint64_t sp)
{
    const struct guest *guest = chain->guest;
    const struct saves *saves = frame_saves(chain->top);
    size_t size = 0;
    const uint8_t *stack =
        memory_span(guest->map, sp + guest->arch->stack_bias, ACCESS_READ, &size);
    if (sp < chain->top->sp && chain->top->sp - sp < size)
        size = chain->top->sp - sp;
    bool has = saves->has_window || (uintptr_t)saves->return_slot - (uintptr_t)stack < size;
    for (uint64_t rest = saves->registers; rest; rest &= rest - 1)
        has |= (uintptr_t)saves->slots[__builtin_ctzl(rest)] - (uintptr_t)stack < size;
    return has;
}
