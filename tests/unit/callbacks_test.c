/* What an unwinder reads and reports at the edges of the callbacks' short paths. */
#include "harness/host/callbacks.h"
#include "helpers/test.h"

#include <stdlib.h>

enum {
    STACK = 0x10000,
    STACK_SIZE = 4096,
    STACK_END = STACK + STACK_SIZE,
    /** It is as large, and has the same bytes. */
    TABLE = 0x20000,
};

static uint8_t stack[STACK_SIZE];
static struct answer answer;
static const struct arch *arch;

static void walk_on(const struct arch *tracked,
                    enum truestack_ending (*walk)(void *, struct truestack_walk *))
{
    arch = tracked;
    const struct image image = {.arch = arch};
    struct guest_view view;
    struct error error;
    assert_true(guest_view_init(&view, &image, &error));
    struct memory_map *map = allocate(1, sizeof *map + 2 * sizeof(struct mapping));
    const struct module module = {0};
    map->serial = map->count = 2;
    map->mappings[1] =
        (struct mapping){TABLE, TABLE + STACK_SIZE, ACCESS_READ, .module = &module, .bytes = stack};
    map->mappings[0] =
        (struct mapping){STACK, STACK_END, ACCESS_READ | ACCESS_WRITE, .bytes = stack};
    struct registers registers = {0};
    registers.value[arch->sp_register].low = STACK - arch->stack_bias;
    struct stop stop = {
        .snapshot = {.arch = arch, .image = &image, .map = map, .registers = &registers}};
    truth_collect(&stop.truth, &stop.snapshot, CHAIN_OF_CALLS);
    struct session session = {
        .view = &view,
        .walk = {.target = &view.target},
        .descriptor = {.reports = TRUESTACK_REPORTS_REGISTERS, .walk = walk},
    };
    offer_reads(&session.walk);
    offer_reports(&session.walk, 0);
    session_walk(&session, &stop, &answer);
    assert_int_equal(answer.ending, TRUESTACK_COMPLETE);
    session_close(&session);
    truth_deinit(&stop.truth);
    guest_view_deinit(&view);
    free(map);
}

static void walk_on_each_arch(enum truestack_ending (*walk)(void *, struct truestack_walk *))
{
    for (const struct arch *const *each = arches; *each; each++) {
        walk_on(*each, walk);
        if ((*each)->win64)
            walk_on((*each)->win64, walk);
    }
}

static enum truestack_ending read_at_both_ends(void *state, struct truestack_walk *walk)
{
    uint64_t word = 0;
    stack[STACK_SIZE - 1] = 1;
    assert_true(walk->read_word(walk, STACK_END - arch->word_size, &word));
    assert_int_equal(word, arch->big_endian ? 1 : 1UL << 8 * (arch->word_size - 1));
    assert_false(walk->read_word(walk, STACK_END - arch->word_size + 1, &word));
    assert_false(walk->read_word(walk, STACK - 1, &word));
    assert_true(walk->read(walk, STACK, &word, 1));
    assert_false(walk->read(walk, STACK_END - 1, &word, 2));
    assert_int_equal(answer.read_count, 5);
    assert_int_equal(answer.logged_count, 5);
    return TRUESTACK_COMPLETE;
}

static enum truestack_ending read_table(void *state, struct truestack_walk *walk)
{
    uint64_t last = TABLE + STACK_SIZE - arch->word_size;
    uint64_t word = 0;
    stack[STACK_SIZE - 1] = 1;
    assert_true(walk->read_word(walk, TABLE, &word));
    assert_true(walk->read_word(walk, last, &word));
    assert_int_equal(word, arch->big_endian ? 1 : 1UL << 8 * (arch->word_size - 1));
    assert_false(walk->read_word(walk, last + 1, &word));
    assert_false(walk->read_word(walk, TABLE - 1, &word));
    assert_int_equal(answer.read_count, 4);
    assert_int_equal(answer.logged_count, 2);
    return TRUESTACK_COMPLETE;
}

static void no_read_passes_an_end_of_a_table_and_only_those_that_fail_are_logged(void **state)
{
    walk_on_each_arch(read_table);
}

static void no_read_passes_an_end_of_the_stack(void **state)
{
    walk_on_each_arch(read_at_both_ends);
}

static enum truestack_ending read_for_ever(void *state, struct truestack_walk *walk)
{
    uint64_t word = 0;
    for (size_t i = 0; i < session_of(walk)->read_limit; i++)
        assert_true(walk->read_word(walk, STACK, &word));
    assert_false(walk->read_word(walk, STACK, &word));
    assert_int_equal(answer.abort_reason, ABORT_LOOP);
    assert_false(
        walk->report(walk, &(struct truestack_frame){.size = sizeof(struct truestack_frame)}));
    assert_int_equal(answer.frame_count, 0);
    return TRUESTACK_COMPLETE;
}

static void reads_of_the_stack_count_towards_the_limit(void **state)
{
    walk_on(arches[0], read_for_ever);
}

/** Reports frame 0 anew, with the callee-saved registers at these places. Returns those known. */
static uint32_t report_places(struct truestack_walk *walk, const size_t *places, size_t count)
{
    struct truestack_register given[CALLEE_SAVED_LIMIT];
    for (size_t i = 0; i < count; i++)
        given[i] =
            (struct truestack_register){arch_dwarf_number(arch, arch->callee_saved[places[i]]),
                                        places[i], places[i] + arch->wide_count};
    answer_clear(&answer);
    memset(answer.frames[0].registers, UINT8_MAX, sizeof answer.frames[0].registers);
    assert_true(walk->report(walk, &(struct truestack_frame){.size = sizeof(struct truestack_frame),
                                                             .registers = given,
                                                             .register_count = count}));
    assert_int_equal(answer.frame_count, 1);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (answer.frames[0].known >> i & 1)
            assert_int_equal(answer.frames[0].registers[i], i);
    return answer.frames[0].known;
}

static enum truestack_ending report_in_many_orders(void *state, struct truestack_walk *walk)
{
    size_t places[CALLEE_SAVED_LIMIT];
    for (size_t i = 0; i < COUNT_OF(places); i++)
        places[i] = i;
    size_t count = arch_whole_count(arch) - arch->wide_count;
    uint32_t narrow = (1U << count) - 1;
    assert_int_equal(report_places(walk, places, arch_whole_count(arch)),
                     (1U << arch->callee_saved_count) - 1);
    assert_int_equal(report_places(walk, places, count), narrow);
    assert_int_equal(report_places(walk, places, count - 1), narrow >> 1);
    places[count - 1] = 0;
    assert_int_equal(report_places(walk, places, count), narrow >> 1);
    places[0] = count - 1;
    assert_int_equal(report_places(walk, places, count), narrow);
    return TRUESTACK_COMPLETE;
}

static void registers_are_kept_by_number_though_missing_repeated_or_out_of_order(void **state)
{
    walk_on_each_arch(report_in_many_orders);
}

static enum truestack_ending report_as_array(void *state, struct truestack_walk *walk)
{
    uint64_t values[CALLEE_SAVED_LIMIT];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i;
    size_t count = arch_whole_count(arch) - arch->wide_count;
    const struct truestack_register first = {arch->callee_saved[0], UINT8_MAX, 0};
    assert_true(walk->report(walk, &(struct truestack_frame){.size = sizeof(struct truestack_frame),
                                                             .registers = &first,
                                                             .register_count = 1,
                                                             .callee_saved = values,
                                                             .callee_saved_known = ~3UL}));
    assert_int_equal(answer.frames[0].known, (1U << count) - 1 - 2);
    assert_int_equal(answer.frames[0].registers[0], UINT8_MAX);
    assert_memory_equal(answer.frames[0].registers + 2, values + 2, (count - 2) * sizeof *values);
    return TRUESTACK_COMPLETE;
}

static void an_array_gives_only_its_known_registers_and_no_wide_one(void **state)
{
    walk_on_each_arch(report_as_array);
}

static enum truestack_ending report_short_frame(void *state, struct truestack_walk *walk)
{
    const struct truestack_frame frame = {
        .size = offsetof(struct truestack_frame, identity), .pc = 1, .identity = 2};
    session_of(walk)->descriptor.reports = 0;
    assert_true(walk->report(walk, &frame));
    assert_int_equal(answer.frames[0].pc, 1);
    assert_int_equal(answer.frames[0].identity, 0);
    return TRUESTACK_COMPLETE;
}

static void members_beyond_a_frames_size_are_not_read(void **state)
{
    walk_on(arches[0], report_short_frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_read_passes_an_end_of_the_stack),
        cmocka_unit_test(no_read_passes_an_end_of_a_table_and_only_those_that_fail_are_logged),
        cmocka_unit_test(reads_of_the_stack_count_towards_the_limit),
        cmocka_unit_test(registers_are_kept_by_number_though_missing_repeated_or_out_of_order),
        cmocka_unit_test(an_array_gives_only_its_known_registers_and_no_wide_one),
        cmocka_unit_test(members_beyond_a_frames_size_are_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
