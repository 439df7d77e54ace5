/* Seeking in a trace and closing it, on guests that are made by hand. */
#include "emulated/engine/port.h"
#include "emulated/truth/trace.h"
#include "helpers/test.h"

#include <stdlib.h>

enum {
    STEP_COUNT = 4
};

static const struct image image;
static const struct site site;
static struct thread thread;
static struct guest guest;
static uint64_t counter;

static uint64_t counter_at(struct trace *trace, size_t index)
{
    struct snapshot snapshot;
    trace_seek(trace, index, &snapshot);
    return counter;
}

/** Each step adds 1 to the counter `stride` times. The last seek is to step `last`. */
static void forget_all(uint32_t stride, size_t last)
{
    struct step steps[STEP_COUNT];
    guest = (struct guest){.arch = arch_by_name("x86_64"), .image = &image, .thread = &thread};
    counter = 0;
    for (uint32_t i = 0; i < STEP_COUNT; i++) {
        steps[i] = (struct step){.site = &site, .position = i * stride};
        for (uint32_t j = 0; j < stride; j++)
            journal_set(&guest.journal, &counter, counter + 1);
    }
    const uint64_t end = counter;
    struct chain chain = {.guest = &guest};
    struct trace trace = {.source = &recorded_stops,
                          .steps = steps,
                          .count = STEP_COUNT,
                          .chain = &chain,
                          .position = end};
    assert_int_equal(counter_at(&trace, 0), 0);
    assert_int_equal(counter_at(&trace, last), last * stride);

    guest.journal.is_shared = true;
    trace_close_and_forget(&trace);
    assert_int_equal(counter, end);
    assert_int_equal(guest.journal.changes.count, 0);
    journal_set(&guest.journal, &counter, 0);
    journal_move(&guest.journal, 1, 0);
    assert_int_equal(counter, end);
    journal_deinit(&guest.journal);
}

static void a_closed_trace_leaves_the_guest_as_at_its_end(void **state)
{
    for (size_t last = 0; last < STEP_COUNT; last++) {
        forget_all(3, last);
        // So many changes that the journal moves to new pages.
        forget_all(1 << 16, last);
    }
}

enum {
    STACK_START = 0x10000,
    SECOND_AREA = OVERLAY_BLOCK_SIZE,
};

static uint8_t stack[2 * OVERLAY_BLOCK_SIZE];

static uint64_t *register_word(uint32_t number)
{
    return &guest.thread->registers.value[number].low;
}

/** Its one window's save area is at the start of `stack`, and has 1 as its first byte. */
static void make_sparc_guest(void)
{
    const struct arch *arch = arch_by_name("sparcv9");
    struct memory_map *map = allocate(1, sizeof *map + sizeof(struct mapping));
    memset(stack, 0, sizeof stack);
    map->mappings[map->count++] = (struct mapping){STACK_START, STACK_START + sizeof stack,
                                                   ACCESS_READ | ACCESS_WRITE, .bytes = stack};
    guest = (struct guest){.arch = arch, .image = &image, .map = map, .thread = &thread};
    thread = (struct thread){.cpu_state = allocate(1, arch->port->state_size)};
    *register_word(arch->sp_register) = STACK_START - arch->stack_bias;
    *register_word(arch->callee_saved[0]) = 1UL << 56;
}

static void destroy_sparc_guest(void)
{
    journal_deinit(&guest.journal);
    free(guest.thread->cpu_state);
    free((void *)guest.map);
}

static void a_flushed_window_is_seen_at_a_step_but_never_by_the_guest(void **state)
{
    make_sparc_guest();
    struct step step = {.site = &site};
    struct chain chain = {.guest = &guest};
    struct trace trace = {.source = &recorded_stops, .steps = &step, .count = 1, .chain = &chain};
    struct snapshot snapshot;
    trace_seek(&trace, 0, &snapshot);
    assert_int_equal(stack[0], 1);
    trace_close(&trace);
    assert_int_equal(stack[0], 0);
    destroy_sparc_guest();
}

static void flushed_windows_follow_each_change_that_bears_on_them(void **state)
{
    make_sparc_guest();
    const struct arch *arch = guest.arch;
    const uint64_t sp = *register_word(arch->sp_register);
    /** A change, and the first byte of each save area after it. */
    const struct {
        void *word;
        uint64_t value;
        uint8_t first;
        uint8_t second;
    } moves[] = {
        {register_word(1), 7, 1, 0},
        {register_word(arch->link_register), 7, 1, 0},
        {register_word(arch->callee_saved[0]), 2UL << 56, 2, 0},
        {register_word(arch->sp_register), sp + SECOND_AREA, 0, 2},
        // The guest stores beneath the window, which shows when the window moves off.
        {stack + SECOND_AREA, UINT64_MAX, 0, 2},
        {register_word(arch->sp_register), sp, 2, UINT8_MAX},
    };
    struct step steps[COUNT_OF(moves)];
    for (uint32_t i = 0; i < COUNT_OF(moves); i++) {
        journal_note(&guest.journal, moves[i].word);
        memcpy(moves[i].word, &moves[i].value, sizeof moves[i].value);
        steps[i] = (struct step){.site = &site, .position = i + 1};
    }
    struct chain chain = {.guest = &guest};
    struct trace trace = {.source = &recorded_stops,
                          .steps = steps,
                          .count = COUNT_OF(steps),
                          .chain = &chain,
                          .position = COUNT_OF(steps)};
    for (size_t from = 0; from < COUNT_OF(steps); from++) {
        for (size_t to = 0; to < COUNT_OF(steps); to++) {
            struct snapshot snapshot;
            trace_seek(&trace, from, &snapshot);
            trace_seek(&trace, to, &snapshot);
            assert_int_equal(stack[0], moves[to].first);
            assert_int_equal(stack[SECOND_AREA], moves[to].second);
            assert_false(snapshot.may_lack_windows);
        }
    }
    trace_close(&trace);
    assert_int_equal(stack[0], 0);
    assert_int_equal(stack[SECOND_AREA], UINT8_MAX);
    destroy_sparc_guest();
}

static struct true_frame *call_and_save(struct chain *chain, uint64_t registers)
{
    struct error error;
    struct true_frame *frame = chain_new_frame(chain, 0, 0);
    assert_true(chain_push(chain, frame, 0, &error));
    assert_int_equal(frame_saves(frame)->registers, 0);
    journal_set(&guest.journal, &chain_saves_of(chain, frame)->registers, registers);
    return frame;
}

static void frames_that_take_turns_with_one_record_each_see_their_own_saves(void **state)
{
    guest = (struct guest){.arch = arch_by_name("x86_64"), .image = &image, .thread = &thread};
    struct chain chain = {.guest = &guest};
    struct true_frame *first = call_and_save(&chain, 1);
    size_t during_first = guest.journal.changes.count;
    chain_unwind_to(&chain, first);
    const struct true_frame *second = call_and_save(&chain, 2);
    assert_ptr_equal(second->saves, first->saves);
    assert_int_equal(frame_saves(second)->registers, 2);

    journal_move(&guest.journal, guest.journal.changes.count, during_first);
    assert_int_equal(frame_saves(first)->registers, 1);
    assert_int_equal(frame_saves(second)->registers, 0);
    journal_move(&guest.journal, during_first, guest.journal.changes.count);
    chain_deinit(&chain);
    journal_deinit(&guest.journal);
    arena_deinit(&guest.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_that_take_turns_with_one_record_each_see_their_own_saves),
        cmocka_unit_test(a_closed_trace_leaves_the_guest_as_at_its_end),
        cmocka_unit_test(a_flushed_window_is_seen_at_a_step_but_never_by_the_guest),
        cmocka_unit_test(flushed_windows_follow_each_change_that_bears_on_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
