/*
 * The truth is the chain that generated programs state of themselves.
 *
 *     witness_test                   a few seeds for each architecture
 *     witness_test ARCH SEED         one program, which is kept in the build folder
 *     witness_test ARCH SEED COUNT   that many, from SEED on
 */
#include "emulated/image/image.h"
#include "helpers/guest.h"
#include "helpers/true_chains.h"
#include "helpers/witness_build.h"
#include "programs/witness_chain.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    QUICK_BATCHES = 4,
    QUICK_SEEDS = 24,
};

#define READ_MEMBER(view, address, type, member)                                                   \
    guest_word(view, (address) + offsetof(type, member))

/** One run of a file of programs. */
struct comparison {
    const char *arch;
    unsigned first_seed;
    unsigned count;
    uint64_t statement;
    /** The program that made the last probe, and whether it has been reported. */
    unsigned seed;
    bool is_reported;
    unsigned programs;
    unsigned probes;
    unsigned failures;
};

/** The architecture of the program that is running. */
static const struct arch *running;

static struct stated_frame read_frame(const struct true_chain_view *view, uint64_t address)
{
    return (struct stated_frame){
        .caller = READ_MEMBER(view, address, struct stated_frame, caller),
        .function = READ_MEMBER(view, address, struct stated_frame, function) & ~running->mode_mask,
        .pc = READ_MEMBER(view, address, struct stated_frame, pc) & ~running->mode_mask,
        .sp = READ_MEMBER(view, address, struct stated_frame, sp),
        .is_interrupted = READ_MEMBER(view, address, struct stated_frame, is_interrupted),
        .library_frames = READ_MEMBER(view, address, struct stated_frame, library_frames),
    };
}

/** NULL if there is none. */
static const char *frame_difference(struct stated_frame stated, const struct plain_frame *frame)
{
    if (stated.pc && stated.pc != frame->pc)
        return "pc";
    if (stated.sp && stated.sp != frame->sp)
        return "sp";
    if ((stated.is_interrupted != 0) != frame->is_interrupted)
        return "mark of an interruption";
    if (stated.function && stated.function != frame->entries[0] &&
        stated.function != frame->entries[1])
        return "function";
    return NULL;
}

/** NULL if there is none. Frame 0 is checkpoint() itself. */
static const char *chain_difference(const struct true_chain_view *view, uint64_t address)
{
    size_t index = 1;
    for (struct stated_frame stated; address; address = stated.caller, index++) {
        stated = read_frame(view, address);
        size_t last = index + stated.library_frames;
        while (index < last && index < view->depth && view->frames[index].sp < stated.sp)
            index++;
        if (index >= view->depth)
            return "too few frames";
        const char *difference = frame_difference(stated, &view->frames[index]);
        if (difference)
            return formatted("another %s in frame %zu", difference, index);
    }
    return index < view->depth ? "too many frames" : NULL;
}

static void print_chains(const struct true_chain_view *view, uint64_t address)
{
    for (size_t i = 1; i < view->depth; i++)
        print_error("    true #%-3zu function=%" PRIx64 " pc=%" PRIx64 " sp=%" PRIx64 "\n", i,
                    view->frames[i].entries[0], view->frames[i].pc, view->frames[i].sp);
    for (struct stated_frame stated; address; address = stated.caller) {
        stated = read_frame(view, address);
        print_error("    stated    function=%" PRIx64 " pc=%" PRIx64 " sp=%" PRIx64 "\n",
                    stated.function, stated.pc, stated.sp);
    }
}

static void report(struct comparison *c, const char *problem)
{
    c->failures++;
    c->is_reported = true;
    print_error("%s, seed %u: %s\n", c->arch, c->seed, problem);
    if (c->count > 1)
        print_error("    alone: " BUILD_DIR "/tests/witness_test %s %u (here: %u %u)\n", c->arch,
                    c->seed, c->first_seed, c->count);
}

static void compare_at_probe(void *context, const struct true_chain_view *view)
{
    struct comparison *c = context;
    unsigned seed = (unsigned)READ_MEMBER(view, c->statement, struct statement, seed);
    if (c->probes++ == 0 || seed != c->seed) {
        c->seed = seed;
        c->is_reported = false;
        c->programs++;
    }
    uint64_t frame = READ_MEMBER(view, c->statement, struct statement, frame);
    const char *difference = c->is_reported ? NULL : chain_difference(view, frame);
    if (!difference)
        return;
    report(c, formatted("at checkpoint@%u the truth has %s", c->probes, difference));
    if (c->failures == 1)
        print_chains(view, frame);
}

static uint64_t address_of(const struct witness_build *build, const char *symbol)
{
    struct outcome found = run_shell("nm '%s' | grep ' %s$'", build->with_symbols, symbol);
    assert_status(found, 0);
    return (strtoull(found.out, NULL, 16) & ~running->mode_mask) +
           (build->is_dynamic ? default_layout_of(running)->pie_bias : 0);
}

static unsigned probe_count;

/** Returns how many of the programs disagree. The seeds are all of one batch. */
static unsigned compare(const char *arch, unsigned first_seed, unsigned count, const char *folder)
{
    running = arch_by_name(arch);
    struct witness_build build = witness_build(arch, first_seed, count, folder);
    if (count == 1)
        print_message("%s\n", build.command);
    struct comparison c = {arch, first_seed, count, .statement = address_of(&build, "statement")};
    struct error error;
    if (for_each_chain_at(build.program, address_of(&build, "checkpoint"), compare_at_probe, &c,
                          &error))
        assert_int_equal(c.programs, count);
    else
        report(&c, error.message);
    probe_count += c.probes;
    return c.failures;
}

static void the_truth_is_the_chain_that_each_program_states(void **state)
{
    unsigned failures = 0;
    unsigned batch = 0;
    for (const struct arch *const *arch = arches; *arch; arch++)
        for (int i = 0; i < QUICK_BATCHES; i++)
            failures +=
                compare((*arch)->name, batch++ * WITNESS_BATCH, QUICK_SEEDS, scratch_path(""));
    assert_int_equal(failures, 0);
}

static void a_longjmp_lands_in_a_stripped_function_that_has_no_frame(void **state)
{
    assert_int_equal(compare("arm", 1489, 1, scratch_path("")), 0);
}

static void it_is_so_for_the_seeds_that_were_asked_for(void **state)
{
    char **args = *state;
    unsigned seed = (unsigned)strtoul(args[1], NULL, 10);
    unsigned count = args[2] ? (unsigned)strtoul(args[2], NULL, 10) : 1;
    const char *folder = args[2] ? scratch_path("") : BUILD_DIR "/tests/witness";
    if (!args[2])
        assert_status(run_shell("mkdir -p '%s' && rm -f '%s'/witness-*.o", folder, folder), 0);
    unsigned failures = 0;
    for (unsigned left = count; left;) {
        unsigned room = WITNESS_BATCH - seed % WITNESS_BATCH;
        unsigned taken = left < room ? left : room;
        failures += compare(args[0], seed, taken, folder);
        seed += taken;
        left -= taken;
    }
    print_message("%s: %u programs, %u probes\n", args[0], count, probe_count);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(the_truth_is_the_chain_that_each_program_states),
        cmocka_unit_test(a_longjmp_lands_in_a_stripped_function_that_has_no_frame),
    };
    const struct CMUnitTest asked[] = {
        cmocka_unit_test_prestate(it_is_so_for_the_seeds_that_were_asked_for, (void *)&argv[1]),
    };
    return argc > 2 ? cmocka_run_group_tests(asked, NULL, NULL)
                    : cmocka_run_group_tests(quick, NULL, NULL);
}
