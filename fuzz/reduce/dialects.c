/* Moves that take words out of dialects. */
#include "emulated/synth/dialect.h"
#include "fuzz/reduce/candidate.h"

/** Counts through the modules and then the functions. NULL after the last. */
static uint64_t *nth_dialect(struct candidate *candidate, size_t n)
{
    const struct program *program = &candidate->scenario.program;
    if (n < program->module_count)
        return &candidate->modules[n].dialect;
    n -= program->module_count;
    return n < program->function_count ? &candidate->functions[n].dialect : NULL;
}

static uint64_t *nth_win64_dialect(struct candidate *candidate, size_t n)
{
    return n < candidate->scenario.program.function_count ? &candidate->functions[n].win64.dialect
                                                          : NULL;
}

/** The same for the words of `unwind_info`. */
static uint64_t *nth_tables(struct candidate *candidate, size_t n)
{
    const struct program *program = &candidate->scenario.program;
    if (n < program->module_count)
        return &candidate->modules[n].tables;
    n -= program->module_count;
    return n < program->function_count ? &candidate->functions[n].tables : NULL;
}

/** First all words, then each word everywhere, then each word in each place. */
static bool drop_word(struct candidate *candidate, size_t n,
                      uint64_t *(*nth)(struct candidate *, size_t))
{
    uint64_t *dialect = NULL;
    uint64_t used = 0;
    for (size_t i = 0; (dialect = nth(candidate, i)); i++)
        used |= *dialect;
    if (!used)
        return false;

    uint64_t words = n == 0 ? used : 0;
    for (uint64_t rest = used; rest && !words; rest &= rest - 1)
        words = --n == 0 ? rest & -rest : 0;
    for (size_t i = 0; (dialect = nth(candidate, i)); i++) {
        *dialect &= ~words;
        for (uint64_t rest = *dialect; rest && !words; rest &= rest - 1) {
            if (--n == 0) {
                *dialect &= ~(rest & -rest);
                return true;
            }
        }
    }
    return words != 0;
}

bool drop_dialect_word(struct candidate *candidate, size_t n)
{
    return drop_word(candidate, n, nth_dialect);
}

bool drop_win64_dialect_word(struct candidate *candidate, size_t n)
{
    return drop_word(candidate, n, nth_win64_dialect);
}

bool drop_table_word(struct candidate *candidate, size_t n)
{
    return drop_word(candidate, n, nth_tables);
}

/** A word gives way to the one that it implies, which may be all that the fault needs. */
bool weaken_dialect(struct candidate *candidate, size_t n)
{
    uint64_t *dialect = nth_dialect(candidate, n);
    uint64_t implied = dialect ? dialect_implied(*dialect) & ~*dialect : 0;
    if (implied)
        *dialect = implied;
    return dialect != NULL;
}
