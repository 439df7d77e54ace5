#include "harness/run/ladder.h"

#include "emulated/arch/samples.h"
#include "support/alloc.h"

// No scenario here has `asm`, so that a porter needs no cross assembler.

#define MIXED_FRAMES                                                                               \
    "functions:\n"                                                                                 \
    "  main:    {size: 32, saves: 2, calls: middle}\n"                                             \
    "  middle:  {frame: sp, size: 64, saves: 3, calls: inner}\n"                                   \
    "  inner:   {saves: 1, calls: leaf}\n"                                                         \
    "  leaf:    {frame: leaf}\n"

#define HANDLER "  handler: {frame: sp, saves: 2}\n"

#define MAY_STOP_OR_GUESS_IN(function)                                                             \
    "known:\n"                                                                                     \
    "  - {in: " function ", blame: missing, diagnosis: stopped early}\n"                           \
    "  - {in: " function ", blame: missing, verdict: gave_up}\n"

/** A program in which `f`, and `g` with a frame pointer, have these keys. */
#define BOTH_WITH(keys)                                                                            \
    "functions:\n"                                                                                 \
    "  main: {saves: 2, calls: [f, g]}\n"                                                          \
    "  f:    {frame: sp, size: 200, saves: 2, calls: leaf, " keys "}\n"                            \
    "  g:    {size: 24, saves: 2, calls: leaf, " keys "}\n"                                        \
    "  leaf: {frame: leaf}\n"

#define IN_DIALECT(words) BOTH_WITH("dialect: [" words "]")
#define WITH_INDEX(word) "modules: {program: {dialect: " word "}}\n" MIXED_FRAMES

const struct rung ladder[] = {
    {"leaf frames",
     "Find the caller of a function that has no frame, and go on from there to the root.",
     {"stop: leaf\n"
      "functions:\n"
      "  main: {calls: leaf}\n"
      "  leaf: {frame: leaf}\n"}},
    {"function bodies",
     "Step through whole frames, with a frame pointer and without, and restore what they saved.",
     {"stop: [main.body, inner.body]\n"
      "functions:\n"
      "  main:  {size: 16, calls: inner}\n"
      "  inner: {size: 32}\n",
      "stop: [main.body, middle.body, inner.body]\n" MIXED_FRAMES,
      "stop: down.body\n"
      "functions:\n"
      "  main: {calls: down}\n"
      "  down: {frame: sp, saves: 2, recurse: 12}\n"}},
    {"prologues and epilogues",
     "Use the rule for the very instruction, where a frame is only half built or half gone.",
     {"functions:\n"
      "  main: {size: 16}\n",
      MIXED_FRAMES}},
    {"big and dynamic frames",
     "Follow frames that take several instructions to open, that grow, or that realign the sp.",
     {"functions:\n"
      "  main:  {size: 10000, saves: 2, calls: fixed}\n"
      "  fixed: {frame: sp, size: 70000, saves: 2}\n",
      "functions:\n"
      "  main:    {frame: alloca, saves: 1, calls: aligned}\n"
      "  aligned: {frame: realign, size: 128, saves: 3, calls: inner}\n"
      "  inner:   {frame: sp, size: 16}\n"}},
    {"tail calls and last calls",
     "Let a tail call replace its caller, and look up a caller by its call, not by what follows.",
     {"functions:\n"
      "  main:   {calls: first}\n"
      "  first:  {size: 32, saves: 2, tail_call: second}\n"
      "  second: {frame: leaf, tail_call: third}\n"
      "  third:  {frame: sp, size: 16}\n",
      "functions:\n"
      "  main: {calls: fail}\n"
      "  fail: {frame: sp, size: 32, noreturn_call: die}\n"
      "  die:  {saves: 1, calls: leaf}\n"
      "  leaf: {frame: leaf}\n"}},
    {"modules",
     "Find each pc's module and its load bias, and forget a module's rules when it goes.",
     {"modules:\n"
      "  libone.so: {base: 0x200000}\n"
      "functions:\n"
      "  main:     {calls: enter}\n"
      "  enter:    {module: libone.so, frame: sp, calls: callback}\n"
      "  callback: {saves: 2}\n",
      "modules:\n"
      "  old: {loaded: false}\n"
      "  new: {loaded: false, at: old}\n"
      "functions:\n"
      "  main:  {calls: [{load: old}, small, {unload: old}, {load: new}, large]}\n"
      "  small: {module: old, frame: sp, size: 16}\n"
      "  large: {module: new, frame: sp, size: 96}\n"}},
    {"signals",
     "Take every register from the signal frame. The interrupted pc is exact, and its stack may "
     "lie anywhere.",
     {"signal: {at: inner.body, handler: handler}\n" MIXED_FRAMES HANDLER,
      "signal: {at: every, handler: handler}\nstop: handler.body\n" MIXED_FRAMES HANDLER,
      "signal: {at: inner, handler: handler, stack: above}\nstop: handler.body\n" MIXED_FRAMES
          HANDLER}},
    {"the architecture's traps",
     "Handle what only this architecture has: see docs/fuzzing.md.",
     {NULL}},
    {"damage",
     "Check every read, say so when the walk cannot go on, and end walks that go round.",
     {"damage: {unreadable: every}\nstop: [inner.body, leaf]\n" MIXED_FRAMES,
      "damage: {cut: every}\nstop: [inner.body, leaf]\n" MIXED_FRAMES,
      "damage: {set: middle.return_address, to: 0x4141414141414141}\nstop: leaf\n" MIXED_FRAMES,
      "damage: {set: inner.frame_pointer, to: inner.fp}\nstop: leaf\n" MIXED_FRAMES}},
    {"missing tables",
     "Where no table covers a pc, stop, or mark what you guess with TRUESTACK_FRAME_GUESS.",
     {"stop: leaf\n"
      "functions:\n"
      "  main: {calls: leaf}\n"
      "  leaf: {frame: leaf, unwind_info: none}\n" MAY_STOP_OR_GUESS_IN("leaf"),
      "functions:\n"
      "  main:   {calls: middle}\n"
      "  middle: {size: 32, unwind_info: none, calls: inner}\n"
      "  inner:  {frame: sp, size: 16}\n" MAY_STOP_OR_GUESS_IN("middle")}},
    {"shapes of compiled code",
     "Remember and restore whole rows, begin an FDE in any state, step over a personality and an "
     "LSDA, and give the sp its own rule if it has one.",
     {BOTH_WITH("epilogues: 3"), BOTH_WITH("shrink_wrap: true"), BOTH_WITH("cold: true"),
      BOTH_WITH("landing_pad: true, arguments: 3"), BOTH_WITH("outlined: body"),
      BOTH_WITH("plt: true") MAY_STOP_OR_GUESS_IN("_PROCEDURE_LINKAGE_TABLE_"),
      BOTH_WITH("sp_rule: saved"), BOTH_WITH("sp_rule: value")}},
    {"large and generated code",
     "Set no limit on the length of a function, a table or a stack. Find tables that are "
     "registered at run time, if you declare that.",
     {BOTH_WITH("unused_code: 300000"),
      "functions:\n"
      "  main: {frame: sp, neighbours: 2000}\n",
      "stop: leaf@1\n"
      "functions:\n"
      "  main: {calls: down}\n"
      "  down: {frame: sp, size: 40, recurse: 2000, calls: leaf}\n"
      "  leaf: {frame: leaf}\n",
      "modules: {jit: {anonymous: true, registered: true, format: elf}}\n" BOTH_WITH(
          "module: jit")}},
    {"usual dialects",
     "Read every instruction, CIE and pointer that compilers, assemblers and linkers write.",
     {IN_DIALECT("advance_loc1, whole_cfa, extended, restore, nop"),
      IN_DIALECT("advance_loc2, signed, same_value, args_size, version_3"),
      IN_DIALECT("advance_loc4, nested_states, code_factor_1, data_factor_minus_4"),
      IN_DIALECT("expressions, personality, lsda, udata4"),
      IN_DIALECT("wide_personality, lsda, sdata8"), IN_DIALECT("version_4, length_64"),
      WITH_INDEX("no_index"), WITH_INDEX("empty_index")}},
    {"rare dialects",
     "Read all else that the specifications allow, or leave out the tag `rare_dialect`.",
     {IN_DIALECT("set_loc, restore_to_cie, bare_cie, long_leb128"),
      IN_DIALECT("early_start, negative_offset, own_register, val_offset"),
      IN_DIALECT("val_expression, op_const, op_addr, op_breg, op_deref_size"),
      IN_DIALECT("op_stack, op_compare, op_branch"),
      IN_DIALECT("op_arithmetic, op_abs, op_div, op_mod, op_logic, op_shift, op_shra"),
      IN_DIALECT("code_factor_2, data_factor_minus_1, reordered, personality, lsda, udata8"),
      IN_DIALECT("sleb128"), WITH_INDEX("[wide_index, no_augmentation]")}},
};

const size_t rung_count = COUNT_OF(ladder);

const char *const *rung_scenarios(const struct rung *rung, const struct arch *arch)
{
    return rung->scenarios[0] ? rung->scenarios : arch->samples->traps;
}
