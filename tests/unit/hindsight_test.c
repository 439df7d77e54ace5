/* The truth at a stop does not depend on where the traces end. */
#include "helpers/guest.h"

#include "emulated/record/record.h"
#include "support/random.h"

#include <stdlib.h>

struct truths {
    /** For each step, a hash of all its true chains. */
    VECTOR(uint64_t) hashes;
    size_t counts[CHAIN_COUNT];
    size_t unjudged_count;
};

static enum choice choose_all(void *context, const struct moment *moment)
{
    return CHOICE_STOP;
}

static uint64_t hash_chain(struct truths *truths, struct truth *truth,
                           const struct snapshot *snapshot, uint64_t hash)
{
    for (size_t i = 0; i < truth->frames.count; i++) {
        const struct true_frame *frame = truth->frames.items[i].frame;
        uint32_t unjudged = truth_unjudged(truth, snapshot, i);
        const uint64_t words[] = {frame->pc,       frame->sp,           frame->sp_after_return,
                                  frame->is_fresh, frame->registers[0], unjudged};
        for (size_t j = 0; j < COUNT_OF(words); j++)
            hash = mix_bits(hash) ^ words[j];
        truths->unjudged_count += unjudged != 0;
    }
    return hash;
}

static void add_truths(void *context, struct trace *trace)
{
    struct truths *truths = context;
    struct truth truth = {0};
    for (size_t i = 0; i < trace->count; i++) {
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        uint64_t hash = 0;
        for (enum true_chain chain = 0; chain < CHAIN_COUNT; chain++) {
            if (!truth_collect(&truth, &snapshot, chain))
                continue;
            truths->counts[chain]++;
            hash = hash_chain(truths, &truth, &snapshot, hash + chain);
        }
        *VECTOR_ADD(&truths->hashes) = hash;
    }
    truth_deinit(&truth);
}

static struct truths truths_of(const char *program, size_t trace_length)
{
    struct truths truths = {0};
    struct image image;
    struct error error;
    const struct recording recording = {
        .image = &image,
        .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
        .trace_length = trace_length,
        .choose = choose_all,
        .consume = add_truths,
        .context = &truths,
    };
    bool ok = image_load(&image, program, &error) && record(&recording, &error);
    image_deinit(&image);
    if (!ok)
        fail_test("%s: %s", program, error.message);
    return truths;
}

/** A single trace sees every call end, and needs no first pass. Returns what that has. */
static struct truths assert_same_in_short_traces(const char *program)
{
    struct truths whole = truths_of(program, SIZE_MAX);
    for (size_t length = 1; length < 100; length = 6 * length + 1) {
        struct truths cut = truths_of(program, length);
        assert_int_equal(cut.hashes.count, whole.hashes.count);
        for (size_t i = 0; i < whole.hashes.count; i++)
            if (cut.hashes.items[i] != whole.hashes.items[i])
                fail_test("%s: step %zu differs in traces of %zu", program, i, length);
        free(cut.hashes.items);
    }
    free(whole.hashes.items);
    return whole;
}

static void jumps_and_switches_reach_the_same_chains(void **state)
{
    static const char *const sources[] = {"tests/programs/jumps.c", "tests/programs/coroutines.c"};
    for (const char *const *arch = every_arch; *arch; arch++) {
        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            struct truths truths = assert_same_in_short_traces(build_with_glibc(*arch, sources[i]));
            assert_true(truths.counts[CHAIN_REACHED] > 0 && truths.unjudged_count > 0);
        }
    }
}

static void retpolines_have_the_same_detours(void **state)
{
    const char *program =
        build_bare("x86_64", "-O2 -mindirect-branch=thunk -mfunction-return=thunk "
                             "-fcf-protection=none corpus/bare/dispatch.c");
    assert_true(assert_same_in_short_traces(program).counts[CHAIN_WITHOUT_DETOUR] > 0);
}

static void calls_that_read_the_pc_make_no_frame(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_same_in_short_traces(
            stripped(build_bare(*arch, "tests/programs/next_instruction.S")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_and_switches_reach_the_same_chains),
        cmocka_unit_test(retpolines_have_the_same_detours),
        cmocka_unit_test(calls_that_read_the_pc_make_no_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
