#include "managed/walker.h"

#include "support/alloc.h"
#include "support/text.h"
#include "win64/walker.h"

#include <stdlib.h>
#include <string.h>

bool managed_parse_limit(const char *options, uint64_t *limit)
{
    static const char prefix[] = "limit=";
    *limit = MANAGED_NO_LIMIT;
    if (!starts_with(options, prefix))
        return !*options;
    const char *number = options + strlen(prefix);
    *limit = strtoull(number, NULL, 10);
    return *number && !number[strspn(number, "0123456789")];
}

const char *managed_open(const struct truestack_target *target, struct managed_walker settings,
                         void **state)
{
    void *native = NULL;
    const char *refusal = win64_unwinder.open(target, "", &native);
    if (refusal)
        return refusal;
    struct managed_walker *walker = allocate(1, sizeof *walker);
    *walker = settings;
    walker->native = native;
    *state = walker;
    return NULL;
}

void managed_close(void *state)
{
    struct managed_walker *walker = state;
    win64_unwinder.close(walker->native);
    free(walker);
}

void managed_module_loaded(void *state, const struct truestack_module *module)
{
    struct managed_walker *walker = state;
    const struct managed_symbols *symbols = walker->symbols;
    win64_unwinder.module_loaded(walker->native, module);
    if (!walker->module && module->find_symbol(module, symbols->thread, &walker->thread) &&
        module->find_symbol(module, symbols->code_table, &walker->code_table) &&
        (!symbols->methods || module->find_symbol(module, symbols->methods, &walker->methods)) &&
        module->find_section(module, ".text", &walker->code))
        walker->module = module;
}

void managed_module_unloaded(void *state, const struct truestack_module *module)
{
    struct managed_walker *walker = state;
    win64_unwinder.module_unloaded(walker->native, module);
    if (walker->module == module)
        walker->module = NULL;
}

/** The native walk starts with only the registers that unwind tables need. */
static void add_general_registers(struct truestack_walk *host, struct unwind_frame *frame)
{
    enum {
        GENERAL_REGISTER_LIMIT = 32
    };
    struct truestack_register value;
    for (uint32_t number = 0; number < GENERAL_REGISTER_LIMIT; number++)
        if (!unwind_set_has(&frame->known, number) && host->read_register(host, number, &value))
            unwind_frame_set(frame, number, value.low);
}

enum managed_top managed_find_top(void *native, const struct truestack_span *code,
                                  struct truestack_walk *host, struct unwind_frame *top)
{
    struct unwind_frame spare;
    struct cfi_walk *walk = win64_walk_begin(native, host, top);
    while (unwind_lookup_pc(walk->frame) - code->address >= code->length) {
        struct unwind_frame *caller = walk->frame == top ? &spare : top;
        bool is_guess = false;
        enum truestack_ending ending = win64_walk_step(walk, caller, &is_guess);
        if (is_guess)
            return MANAGED_TOP_UNKNOWN;
        if (ending != TRUESTACK_UNSTATED)
            return ending == TRUESTACK_COMPLETE ? MANAGED_TOP_ABSENT : MANAGED_TOP_UNKNOWN;
        walk->frame = caller;
        walk->depth++;
    }
    if (walk->frame != top)
        *top = spare;
    if (walk->depth == 0)
        add_general_registers(host, top);
    return top->interrupted ? MANAGED_TOP_INTERRUPTED : MANAGED_TOP_WAITING;
}

/** The mark moves on at each power of two, so that in time a whole cycle fits between two moves. */
bool managed_is_going_round(struct managed_circuit *circuit, uint64_t address)
{
    if (circuit->steps > 0 && address == circuit->mark)
        return true;
    circuit->steps++;
    if ((circuit->steps & (circuit->steps - 1)) == 0)
        circuit->mark = address;
    return false;
}
