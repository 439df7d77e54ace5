/* The reference for SFrame, as a plug-in. */
#include "sframe/walker.h"
#include "tables/sframe/table.h"

static void *open_table(const struct sframe_abi *abi, struct cfi_section section)
{
    return sframe_table_create(abi, section);
}

static void close_table(void *table)
{
    sframe_table_destroy(table);
}

static enum cfi_lookup find_row(void *table, uint64_t pc, struct sframe_row *row)
{
    return sframe_table_row(table, pc, row);
}

static const char *open_walker(const struct truestack_target *target, const char *options,
                               void **state)
{
    static const struct sframe_reader reader = {open_table, close_table, find_row};
    (void)options;
    return sframe_walker_open(target, &reader, state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    unwinder = sframe_walker;
    unwinder.name = "sframe";
    unwinder.about = "the reference for SFrame: follows .sframe alone, and never guesses";
    unwinder.open = open_walker;
    return options[0] == '\0' ? &unwinder : NULL;
}
