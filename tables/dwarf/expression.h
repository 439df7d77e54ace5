/* Evaluating the DWARF expressions that call frame information may hold (DWARF 5, 2.5, 6.4.2). */
#pragma once

#include "support/endian.h"
#include "tables/dwarf/step.h"

/** What a rule may consult. */
struct dwarf_inputs {
    const struct cfi_row *row;
    const struct unwind_frame *frame;
    const struct unwind_memory *memory;
    /** Is given the address of each read. */
    uint64_t *last_read;
};

static inline struct cfi_outcome dwarf_read_register(const struct dwarf_inputs *inputs,
                                                     uint64_t number, uint64_t *value)
{
    const struct unwind_frame *frame = inputs->frame;
    if (number >= UNWIND_REGISTER_LIMIT)
        return (struct cfi_outcome){CFI_UNKNOWN_REGISTER, number};
    if (number == inputs->row->abi->pc_register)
        *value = frame->pc;
    else if (unwind_set_has(&frame->known, (uint32_t)number))
        *value = frame->registers[number];
    else
        return (struct cfi_outcome){CFI_UNKNOWN_REGISTER, number};
    return (struct cfi_outcome){CFI_OK, 0};
}

/** `size` is 1 to 8. */
static inline struct cfi_outcome dwarf_read_memory(const struct dwarf_inputs *inputs,
                                                   uint64_t address, size_t size, uint64_t *value)
{
    uint8_t bytes[UNWIND_WORD_SIZE];
    *inputs->last_read = address;
    if (!inputs->memory->read(inputs->memory->context, address, bytes, size))
        return (struct cfi_outcome){CFI_UNREADABLE, address};
    // A size that is constant needs no call.
    *value = size == UNWIND_WORD_SIZE
                 ? load_word(bytes, UNWIND_WORD_SIZE, inputs->row->abi->big_endian)
                 : load_word(bytes, size, inputs->row->abi->big_endian);
    return (struct cfi_outcome){CFI_OK, 0};
}

/** Evaluates the rule's expression, on a stack that begins with `*cfa` unless that is NULL. */
struct cfi_outcome dwarf_evaluate(const struct dwarf_inputs *inputs, const struct cfi_rule *rule,
                                  const uint64_t *cfa, uint64_t *result);
