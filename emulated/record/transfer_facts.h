/* What is known about one transfer of control, for the two files that follow it. */
#pragma once

#include "emulated/record/chain.h"

/** The facts about one transfer. */
struct transfer_facts {
    struct chain *chain;
    struct machine *machine;
    const struct site *from;
    enum transfer opcode;
    struct site *target;
    uint64_t sp;
    /** Bytes that a call pushes. */
    uint64_t pushed;
    struct error *error;
};

static inline const struct symbol *function_at(const struct machine *machine, uint64_t pc)
{
    const struct module *module = memory_module_at(machine->map, pc);
    return module ? module_function_at(module, pc) : NULL;
}

static inline bool function_begins_at_target(const struct transfer_facts *facts)
{
    const struct symbol *function = function_at(facts->machine, facts->target->pc);
    return function ? function->address == facts->target->pc : facts->target->was_called;
}

static inline bool target_is_in_function_of(const struct transfer_facts *facts, uint64_t pc)
{
    const struct symbol *function = function_at(facts->machine, facts->target->pc);
    return function && function == function_at(facts->machine, pc);
}

/** Where the code at the target would return to, if it were a function just entered. */
static inline uint64_t resume_address(const struct transfer_facts *facts)
{
    const struct arch *arch = facts->machine->arch;
    uint8_t word[8] = {0};
    if (!facts->pushed)
        return (machine_register(facts->machine, arch->link_register) & ~arch->cpu->signing_mask) +
               arch->return_offset;
    memory_read(facts->machine->map, facts->sp, word, sizeof word);
    return load_word(word, sizeof word, arch->big_endian);
}

static inline bool sp_is_as_at_entry(const struct transfer_facts *facts)
{
    return facts->chain->top && facts->sp + facts->pushed == facts->chain->top->sp;
}

static inline void note_return(const struct transfer_facts *facts, struct true_frame *frame)
{
    const struct arch *arch = facts->machine->arch;
    frame->returned = true;
    facts->target->was_returned_to = true;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (frame->registers[i] != machine_register(facts->machine, arch->callee_saved[i]))
            frame->changed |= 1U << i;
}

static inline bool is_resumed(const struct transfer_facts *facts, const struct true_frame *frame)
{
    return frame && frame->pc == facts->target->pc &&
           frame->sp + facts->from->instruction.pops == facts->sp;
}

/** A jump that ends no call: within the function, a tail call, or a call made by hand. */
bool follow_jump(const struct transfer_facts *facts);

/** Any transfer but a call or a plain return. It may be a non-local jump or a context switch. */
bool follow_other_transfer(const struct transfer_facts *facts);
