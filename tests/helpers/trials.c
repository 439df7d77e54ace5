#include "helpers/trials.h"

#include "emulated/arch/arch.h"
#include "support/random.h"

#include <string.h>

#define PICK(seed, items) ((items)[next_random(seed) % COUNT_OF(items)])

static const char *const stacks[] = {"same", "above", "below"};

void try_signals(uint64_t seed)
{
    const char *text = formatted("%ssignal: {at: every, handler: handler, stack: %s}\n"
                                 "stop: [handler+0, handler.body, sigreturn]\nexpect: full\n",
                                 random_scenario(seed), stacks[seed % COUNT_OF(stacks)]);
    assert_every_walk_exact(run_text(text, ""));
    assert_every_walk_exact(run_text(formatted("%swindows: live\n", text), "--arch sparcv9"));
}

void try_missing_memory(uint64_t seed)
{
    const char *extra =
        seed % 2 ? "signal: {at: every, handler: handler}\nstop: handler.body\n" : "";
    for (const char *const *edit = (const char *const[]){"unreadable", "cut", NULL}; *edit;
         edit++) {
        const char *text =
            formatted("%s%sdamage: {%s: every}\n", random_scenario(seed), extra, *edit);
        assert_status(run_text(text, "--max-stops 150").outcome, 0);
    }
}

static const char *random_edit(uint64_t *seed, const struct arch *arch, bool has_signal)
{
    static const char *const values[] = {"0",     "0x4141414141414141", "f1+4",  "f0.sp",
                                         "f0.fp", "f0.sp-64",           "sp+16", "pc"};
    const char *saved =
        arch->registers[arch->callee_saved[next_random(seed) % arch->callee_saved_count]].name;
    const char *function = has_signal && next_random(seed) % 2
                               ? PICK(seed, ((const char *const[]){"handler", "sigreturn"}))
                               : formatted("f%lu", next_random(seed) % 4);
    const char *targets[] = {
        formatted("%s.return_address", function),
        formatted("%s.frame_pointer", function),
        formatted("%s.%s", function, saved),
        formatted("%s.sp+%lu", function, next_random(seed) % 8 * 8),
        formatted("%s.sp+%lu", function, next_random(seed) % 600),
        formatted("%s.fp-%lu", function, next_random(seed) % 8 * 8),
        formatted("%s.fp+%lu", function, next_random(seed) % 16 * 8),
        PICK(seed, ((const char *const[]){"sp", "fp", "pc", saved})),
        arch->registers[next_random(seed) % 15].name,
        arch->link_register == NO_REGISTER ? "fp" : "lr",
    };
    return formatted("damage: {set: %s, to: %s}\n", PICK(seed, targets), PICK(seed, values));
}

/** An edit may name a slot that this program never has. Returns whether it applied. */
static bool assert_no_alarm(const char *text, const char *options)
{
    struct run run = run_text(text, options);
    if (run.outcome.status != 0 &&
        !(run.outcome.status == 2 && strstr(run.outcome.err, "does nothing")))
        fail_test("%s%s\n%.3000s%s", text, options, run.outcome.out, run.outcome.err);
    return run.outcome.status == 0;
}

size_t try_alteration(uint64_t seed)
{
    static const char *const frame_pointers_only = "functions:\n"
                                                   "  f0: {saves: 2, calls: f1}\n"
                                                   "  f1: {frame: alloca, saves: 5, calls: f2}\n"
                                                   "  f2: {size: 40, record: top, calls: f3}\n"
                                                   "  f3: {saves: 1, recurse: 1}\n"
                                                   "stop: [f1.body, f2.body, f3.body]\n";
    bool has_signal = seed % 3 == 0;
    const char *program = formatted(
        "%s%s", random_scenario(seed),
        has_signal ? "signal: {at: every, handler: handler}\nstop: [handler.body, sigreturn]\n"
                   : "");
    size_t applied = 0;
    for (const struct arch *const *arch = arches; *arch; arch++) {
        const char *options = formatted("--arch %s", (*arch)->name);
        const char *windows =
            (*arch)->stack_bias && next_random(&seed) % 2 ? "windows: live\n" : "";
        applied += assert_no_alarm(
            formatted("%s%s%s", program, windows, random_edit(&seed, *arch, has_signal)),
            formatted("%s --max-stops 600", options));
        // ARM has two kinds of record, which `fp` tells apart by words that damage may alter.
        const char *walkers = strcmp((*arch)->name, "arm") == 0 ? "-u cfi" : "-u fp -u cfi";
        applied += assert_no_alarm(
            formatted("%s%s%s", frame_pointers_only, windows, random_edit(&seed, *arch, false)),
            formatted("%s %s", options, walkers));
    }
    return applied;
}
