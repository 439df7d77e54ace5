#include "harness/run/wanted_tables.h"

#include "emulated/synth/table_writer.h"

uint64_t wanted_tables(const struct declaration *declares, const struct arch *arch)
{
    uint64_t set = 0;
    for (const struct table_writer *const *writer = table_writers + 1; *writer; writer++) {
        uint64_t versions = (*writer)->versions;
        while (versions &&
               declaration_leaves_out(declares, (*writer)->words[__builtin_ctzll(versions)]))
            versions &= versions - 1;
        if (declares->reads & (*writer)->reads && (*writer)->suits(arch))
            set |= table_set_of(*writer, ((*writer)->is_usual ? 0U : 1U) | (versions & -versions));
    }
    return set;
}
