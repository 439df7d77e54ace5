/* Walkers that go wrong on the way out of a signal frame. */
#include "broken/defect.h"

enum {
    X86_64_R8 = 8,
    X86_64_R11 = 11,
};

static void take_for_a_return_address(struct cfi_walk *walk, struct unwind_frame *caller)
{
    (void)walk;
    caller->interrupted = false;
}

static void drop_link_register(struct cfi_walk *walk, struct unwind_frame *caller)
{
    if (caller->interrupted)
        unwind_set_remove(&caller->known, walk->host->target->link_register);
}

static void read_window_from_save_area(struct cfi_walk *walk, struct unwind_frame *caller)
{
    const struct truestack_target *target = walk->host->target;
    if (!caller->interrupted)
        return;
    uint64_t slot = caller->registers[target->sp_register] + target->stack_bias;
    for (uint32_t i = 0; i < CFI_WINDOW_COUNT; i++, slot += UNWIND_WORD_SIZE) {
        if (!walk->host->read_word(walk->host, slot, &caller->registers[CFI_WINDOW_FIRST + i]))
            unwind_set_remove(&caller->known, CFI_WINDOW_FIRST + i);
    }
}

static void keep_scratch_registers(struct cfi_walk *walk, struct unwind_frame *caller)
{
    struct truestack_register value;
    for (uint32_t number = X86_64_R8; caller->interrupted && number <= X86_64_R11; number++) {
        if (walk->host->read_register(walk->host, number, &value))
            unwind_frame_set(caller, number, value.low);
    }
}

const struct mistake signal_mistakes[] = {
    {.name = "signal-minus-1",
     .about = "looks up the byte before an interrupted pc, as for a return address",
     .hooks = {.stepped = take_for_a_return_address}},
    {.name = "signal-drops-link-register",
     .about = "knows the link register only in frame 0, not in an interrupted frame",
     .arches = "aarch64 sparcv9",
     .hooks = {.stepped = drop_link_register}},
    {.name = "signal-stale-window",
     .about = "reads an interrupted window from its save area, not from the signal frame",
     .arches = "sparcv9",
     .omits = TRUESTACK_REPORTS_REGISTERS,
     .hooks = {.stepped = read_window_from_save_area}},
    {.name = "signal-stale-scratch",
     .about = "does not restore r8 to r11 from a signal frame, yet lets rules use them",
     .arches = "x86_64",
     .habits = TRUESTACK_UNCHECKED_READS,
     .hooks = {.stepped = keep_scratch_registers}},
    {0},
};
