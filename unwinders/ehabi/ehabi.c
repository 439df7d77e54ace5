/* The reference for ARM's EHABI: the walk of `cfi`, over the rows that .ARM.exidx gives. */
#include "cfi/walker.h"
#include "tables/ehabi/table.h"

static void *open_table(const struct unwind_abi *abi, const struct truestack_module *module)
{
    return ehabi_table_create(abi, cfi_section_of(module, ".ARM.exidx"),
                              cfi_section_of(module, ".ARM.extab"));
}

static void close_table(void *table)
{
    ehabi_table_destroy(table);
}

static enum cfi_lookup find_row(void *table, uint64_t pc, const struct cfi_row **row)
{
    return ehabi_table_row(table, pc, row);
}

static const char *open_walker(const struct truestack_target *target, const char *options,
                               void **state)
{
    static const struct cfi_reader reader = {"unwindable entry", open_table, close_table, find_row};
    (void)options;
    return cfi_walker_open_with(target, &reader, state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    unwinder = cfi_unwinder;
    unwinder.name = "ehabi";
    unwinder.about = "the reference for ARM's EHABI: follows .ARM.exidx alone, and never guesses";
    unwinder.arches = "arm";
    unwinder.reads = TRUESTACK_READS_EHABI;
    unwinder.open = open_walker;
    return options[0] == '\0' ? &unwinder : NULL;
}
