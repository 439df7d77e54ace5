#include "emulated/synth/ehabi/entries.h"

#include "emulated/synth/ehabi/assembled.h"
#include "emulated/synth/ehabi/opcodes.h"
#include "emulated/synth/ehabi/words.h"
#include "tables/ehabi/constants.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** A header counts further words in one byte, and the padding may take two of them. */
    OPCODE_LIMIT = (UINT8_MAX - 3) * EHABI_WORD_SIZE
};

bool ehabi_entries_are_alike(const struct ehabi_entry *a, const struct ehabi_entry *b)
{
    return a->words == b->words && a->opcodes.size == b->opcodes.size &&
           (!a->opcodes.size || memcmp(a->opcodes.data, b->opcodes.data, a->opcodes.size) == 0);
}

static struct bytes *begin_entry(struct ehabi_entries *entries, uint64_t start, uint64_t words)
{
    struct ehabi_entry *entry = VECTOR_ADD(&entries->list);
    *entry = (struct ehabi_entry){start, .words = words};
    return &entry->opcodes;
}

static bool add_state(struct ehabi_entries *entries, const struct cfi_state *state, uint64_t start,
                      bool is_first, uint64_t words)
{
    static const uint8_t refusal[] = {EHABI_POP_MASK, 0};
    bool is_root = state->columns[EHABI_LR].kind == RULE_UNDEFINED;
    struct bytes *opcodes =
        begin_entry(entries, start, is_root && !(words & WORD(REFUSING_ROOT)) ? 0 : words);
    if (is_root)
        bytes_add(opcodes, refusal, sizeof refusal);
    else if (!ehabi_add_opcodes(opcodes, state, words) || opcodes->size > OPCODE_LIMIT)
        return false;
    struct ehabi_entry *entry = &entries->list.items[entries->list.count - 1];
    if (!is_first && ehabi_entries_are_alike(entry - 1, entry)) {
        bytes_deinit(opcodes);
        entries->list.count--;
    }
    return true;
}

bool ehabi_entries_add(struct ehabi_entries *entries, const struct unit *unit,
                       const struct routine *routine, uint64_t words)
{
    if (routine->is_trampoline) {
        ehabi_add_signal_opcodes(begin_entry(entries, routine->start, words), unit->code.arch,
                                 words);
        return true;
    }
    if (routine->given_rules) {
        bytes_add(begin_entry(entries, routine->start, words), routine->given_rules,
                  routine->given_size);
        return routine->given_size <= OPCODE_LIMIT;
    }
    if (routine->frame && routine->frame->function->assembly.count)
        return ehabi_add_assembled(entries, unit_object_of(unit, routine), routine);
    struct cfi_state state;
    cfi_state_init(&state, unit->code.arch);
    const struct rule *rules = unit->code.rules.items;
    size_t next = routine->rules_start;
    uint64_t address = routine->body_start;
    do {
        while (next < routine->rules_end && rules[next].address <= address)
            cfi_state_apply(&state, rules[next++]);
        bool is_first = address == routine->body_start;
        if (!add_state(entries, &state, is_first ? routine->start : address, is_first, words))
            return false;
        address = next < routine->rules_end ? rules[next].address : routine->body_end;
    } while (address < routine->body_end);
    return true;
}

void ehabi_entries_deinit(struct ehabi_entries *entries)
{
    for (size_t i = 0; i < entries->list.count; i++)
        bytes_deinit(&entries->list.items[i].opcodes);
    free(entries->list.items);
}
