/* A rung for each table format of ELF modules besides DWARF: usual encodings first, then rare. */
#include "harness/run/ladder.h"

#include "emulated/synth/table_writer.h"

#define ENCODED(words)                                                                             \
    "modules: {program: {unwind_info: [" words "]}}\n"                                             \
    "functions:\n"                                                                                 \
    "  main: {saves: 16, calls: [f, g, h]}\n"                                                      \
    "  f:    {frame: sp, size: 900, saves: 16, calls: leaf}\n"                                     \
    "  g:    {frame: sp, size: 8, saves: 2, calls: leaf}\n"                                        \
    "  h:    {size: 24, saves: 2, calls: leaf}\n"                                                  \
    "  leaf: {frame: leaf}\n"

const struct format_rung format_ladder[] = {
    {&sframe_writer,
     {"SFrame's encodings",
      "Read each version that you do not leave out by its tag, in every width and layout.",
      {ENCODED("sframe_v1, fre_addr2, fre_data4"), ENCODED("sframe_v2_early, fre_addr4, fre_data2"),
       ENCODED("sframe_v2, section_relative"), ENCODED("sframe_v3, flexible_fde"),
       ENCODED("reversed_fres, empty_functions"), ENCODED("auxiliary_header, fde_offset"),
       ENCODED("unsorted_fdes, repeated_fres"), ENCODED("sframe_v3, explicit_rules, empty_root")}}},
    {&ehabi_writer,
     {"EHABI's encodings",
      "Run every opcode, under each model, until Finish or the entry's end.",
      {ENCODED("merged_entries, empty_entries"), ENCODED("extab_pr0, long_pops, explicit_finish"),
       ENCODED("extab_pr1, single_pops"), ENCODED("generic_personality, implicit_finish"),
       ENCODED("extab_pr2, thumb_bit, open_ends"),
       ENCODED("pop_pc, fstmfdx, uleb_vsp, refusing_root"), ENCODED("wmmx_pops, pac_pop"),
       ENCODED("scratch_pops, repeated_pops, longest_entry, past_finish")}}},
    {0},
};
