#include "emulated/truth/saves.h"

struct store {
    struct chain *chain;
    struct guest *guest;
    /** The frame whose callee makes it. */
    struct true_frame *top;
    /** Where the instruction's changes lie in the journal, which may move as it grows. */
    size_t first;
    size_t end;
    /** The registers that it may have written. Changes to any other were only noticed late. */
    uint64_t written;
};

static bool is_register(const struct guest *guest, const void *word)
{
    return (uintptr_t)word - (uintptr_t)&guest->thread->registers < sizeof guest->thread->registers;
}

static bool is_unwritten_register(const struct store *store, const void *word)
{
    const struct guest *guest = store->guest;
    size_t number = ((uintptr_t)word - (uintptr_t)guest->thread->registers.value) /
                    sizeof(struct register_value);
    return number < REGISTER_LIMIT &&
           !(store->written & register_mask_of(guest->arch, (uint32_t)number));
}

static bool is_taken(const struct saves *saves, const void *slot)
{
    bool is = saves->return_slot == slot;
    for (uint64_t rest = saves->registers; rest; rest &= rest - 1)
        is |= saves->slots[__builtin_ctzl(rest)] == slot;
    return is;
}

/** The host's copy of what the instruction has pushed, and its size, which may be 0. */
static const uint8_t *pushed_bytes(const struct store *store, size_t *size)
{
    const struct guest *guest = store->guest;
    const uint64_t *sp = &guest->thread->registers.value[guest->arch->sp_register].low;
    size_t room = 0;
    *size = 0;
    for (size_t i = store->first; i < store->end; i++) {
        const struct change *change = &guest->journal.changes.items[i];
        if (change->word == sp && change->other > *sp)
            *size = change->other - *sp;
    }
    return *size ? memory_span(guest->map, *sp, ACCESS_READ, &room) : NULL;
}

/**
 * The journal's words have 64 bits, of which a store may have written only half. Where the same
 * value lies in several, the best is one that nothing else has, and that was pushed or has changed.
 * Of those it is the last: registers are pushed in order, and the highest is asked for first.
 */
static const void *half_that_holds(const struct store *store, uint32_t number, bool in_memory)
{
    const struct guest *guest = store->guest;
    const uint64_t *source = &guest->thread->registers.value[number].low;
    const uint8_t *best = NULL;
    int best_rank = -1;
    size_t pushed_size = 0;
    const uint8_t *pushed = pushed_bytes(store, &pushed_size);
    for (size_t i = store->first; i < store->end; i++) {
        const struct change *change = &guest->journal.changes.items[i];
        bool is_in_register = is_register(guest, change->word);
        if (change->word == source || (in_memory && is_in_register) ||
            is_unwritten_register(store, change->word))
            continue;
        for (size_t at = 0; at < (is_in_register ? 1 : sizeof(uint64_t)); at += sizeof(uint32_t)) {
            const uint8_t *half = (const uint8_t *)change->word + at;
            if (!slot_holds(guest->arch, half, number, *source))
                continue;
            bool is_written =
                (uintptr_t)half - (uintptr_t)pushed < pushed_size ||
                memcmp(half, (const uint8_t *)&change->other + at, sizeof(uint32_t)) != 0;
            int rank = 2 * !is_taken(frame_saves(store->top), half) + is_written;
            if (rank > best_rank || (rank == best_rank && half > best)) {
                best = half;
                best_rank = rank;
            }
        }
    }
    return best;
}

/** A word to which the instruction copied a register, or NULL. */
static const void *copy_of(const struct store *store, uint32_t number, bool in_memory)
{
    const struct guest *guest = store->guest;
    if (arch_register_size(guest->arch, number) == sizeof(uint32_t))
        return half_that_holds(store, number, in_memory);
    const uint64_t *source = &guest->thread->registers.value[number].low;
    for (size_t i = store->first; i < store->end; i++) {
        const uint8_t *word = guest->journal.changes.items[i].word;
        if (is_unwritten_register(store, word))
            continue;
        if (word != (const void *)source && slot_holds(guest->arch, word, number, *source) &&
            !(in_memory && is_register(guest, word)))
            return word;
        // Where the stack is aligned to 32 bits, it may lie across two.
        if (i + 1 < store->end && guest->arch->word_size == sizeof(uint32_t) &&
            guest->journal.changes.items[i + 1].word == word + sizeof(uint64_t) &&
            slot_holds(guest->arch, word + sizeof(uint32_t), number, *source))
            return word + sizeof(uint32_t);
    }
    return NULL;
}

static void note_registers(const struct store *store, uint32_t candidates)
{
    struct true_frame *top = store->top;
    struct guest *guest = store->guest;
    for (uint64_t rest = candidates; rest;) {
        int index = 63 - __builtin_clzl(rest);
        rest ^= 1UL << index;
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

static void note_return_address(const struct store *store)
{
    struct true_frame *top = store->top;
    struct guest *guest = store->guest;
    const struct arch *arch = guest->arch;
    uint64_t link = pc_of_pointer(arch, guest_register(guest, arch->link_register));
    const void *slot =
        link + arch->return_offset == top->pc ? copy_of(store, arch->link_register, true) : NULL;
    if (slot) {
        struct saves *saves = chain_saves_of(store->chain, top);
        JOURNAL_SET_POINTER(&guest->journal, saves->return_slot, slot);
    }
}

/** The frame whose registers the running code would save, or NULL. */
static struct true_frame *frame_served(const struct chain *chain)
{
    // A routine that serves its caller's prologue stores into that caller's frame.
    struct true_frame *top = chain->top && chain->top->kept_link ? chain->top->caller : chain->top;
    return top && !top->interrupted ? top : NULL;
}

struct unsaved unsaved_of(const struct chain *chain)
{
    const struct arch *arch = chain->guest->arch;
    const struct true_frame *top = frame_served(chain);
    const struct saves *saves = top ? frame_saves(top) : NULL;
    if (!saves || saves->has_window)
        return (struct unsaved){0};
    return (struct unsaved){((1U << arch->callee_saved_count) - 1) & ~(uint32_t)saves->registers,
                            arch->link_register != NO_REGISTER && !saves->return_slot};
}

/** An assist may write what the decoder does not know of. */
static uint64_t may_write(const struct instruction *instruction)
{
    return instruction->assist ? ALL_REGISTERS : registers_written_by(instruction);
}

void prepare_for_saves(struct chain *chain, const struct instruction *instruction)
{
    thread_update_registers(chain->guest->thread, may_write(instruction));
}

void note_saves(struct chain *chain, const struct instruction *instruction, size_t since)
{
    struct guest *guest = chain->guest;
    struct true_frame *top = frame_served(chain);
    if (!top)
        return;
    if (instruction->opens_window || instruction->closes_window) {
        journal_set(&guest->journal, &chain_saves_of(chain, top)->has_window,
                    instruction->opens_window);
        return;
    }
    struct unsaved unsaved = unsaved_of(chain);
    thread_update_registers(guest->thread, chain->frame_registers | may_write(instruction));
    struct store store = {
        chain, guest, top, since, guest->journal.changes.count, may_write(instruction)};
    note_registers(&store, instruction->may_read & unsaved.registers);
    if (unsaved.return_address)
        note_return_address(&store);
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
