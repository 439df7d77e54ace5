/* The rungs for Windows x64. Each begins with a scenario that has no dialect. */
#include "harness/run/ladder.h"

#include "support/alloc.h"

/** A program in which `f` has these keys. */
#define CALLING(keys)                                                                              \
    "functions:\n"                                                                                 \
    "  main: {frame: win64, saves: [rbx, rsi, rdi, xmm6], calls: f}\n"                             \
    "  f:    {frame: win64, " keys "}\n"                                                           \
    "  leaf: {frame: leaf}\n"

/** The same, where only the codes matter, since no stop is in a prolog or an epilog. */
#define IN_BODY(keys) "stop: [f.body, leaf]\n" CALLING("calls: leaf, " keys)

#define ENDING_IN(words) CALLING("saves: 3, size: 16, win64_dialect: [" words "]")
#define JUMPING_BY(word) CALLING("saves: 3, size: 16, tail_call: leaf, win64_dialect: " word)

const struct rung win64_ladder[] = {
    {"win64: unwind codes",
     "Undo each code in order, in every width. A function with no entry is a leaf.",
     {IN_BODY("saves: 8, size: 16"), IN_BODY("saves: [rsi, xmm6], save_by: move, size: 300"),
      IN_BODY("saves: [rsi, xmm6], save_by: move, size: 1048576"),
      IN_BODY("saves: 2, frame_register: r13, frame_offset: 240"),
      IN_BODY("saves: 5, win64_dialect: [home_saves, exception_handler, termination_handler]"),
      IN_BODY("saves: 2, frame_register: rbp, win64_dialect: early_frame"),
      IN_BODY("saves: 2, save_by: move, win64_dialect: far_codes")}},
    {"win64: prologs, epilogs",
     "Undo only the codes that have run. In an epilog, read the code and play the rest of it.",
     {CALLING("saves: 3, size: 16"), CALLING("saves: 3, size: 9000, frame_register: rbp"),
      ENDING_IN("long_prolog, rex_push, rep_ret"), ENDING_IN("mov_release, ret_imm"),
      ENDING_IN("false_epilogs"), CALLING("saves: 2, size: 8, win64_dialect: push_rax"),
      ENDING_IN("bnd"), CALLING("saves: 2, save_by: move, win64_dialect: reused_slot")}},
    {"win64: tail jumps",
     "A jump ends an epilog if it leaves the function, goes to its first byte, or has REX.W.",
     {CALLING("saves: 3, size: 16, tail_call: leaf"), JUMPING_BY("short_jump"),
      JUMPING_BY("register_jump"), JUMPING_BY("import_jump"), JUMPING_BY("bare_import_jump"),
      ENDING_IN("restart"), JUMPING_BY("bare_memory_jump"), ENDING_IN("memory_switch")}},
    {"win64: chained entries",
     "Go on to the entry that follows the codes. A jump between such pieces is no tail call.",
     {CALLING("saves: 3, save_by: chain, calls: leaf"),
      CALLING("saves: 3, save_by: chain, frame_register: r14, frame_offset: 32"),
      ENDING_IN("chained_body"), ENDING_IN("deep_chain"), ENDING_IN("indirect_entry")}},
    {"win64: version 2, traps",
     "Version 2 lists its epilogs before the codes. A machine frame holds the pc and the sp.",
     {CALLING("saves: 3, size: 16, unwind_version: 2"),
      CALLING("saves: 3, unwind_version: 2, win64_dialect: [restart, early_epilog]"),
      CALLING("saves: 2, machine_frame: true, calls: leaf"),
      CALLING("saves: 2, machine_frame: error_code, calls: leaf")}},
    {"win64: tables",
     "Find each pc's table anew, since libraries and generated code come and go.",
     {"modules:\n"
      "  old.dll: {loaded: false}\n"
      "  new.dll: {loaded: false, at: old.dll}\n"
      "functions:\n"
      "  main:  {frame: win64,\n"
      "          calls: [{load: old.dll}, small, {unload: old.dll}, {load: new.dll}, large]}\n"
      "  small: {frame: win64, module: old.dll, size: 16}\n"
      "  large: {frame: win64, module: new.dll, size: 96}\n",
      "modules: {jit: {anonymous: true, registered: true, loaded: false}}\n"
      "functions:\n"
      "  main:     {frame: win64, calls: [{load: jit}, compiled]}\n"
      "  compiled: {frame: win64, module: jit, size: 48, saves: 3}\n",
      "stop: leaf\n" CALLING("saves: 1, recurse: 2000, calls: leaf")}},
};

const size_t win64_rung_count = COUNT_OF(win64_ladder);
