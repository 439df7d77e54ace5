/* A list of methods is held to frames of which the truth knows only a part. */
#include "harness/host/logical.h"
#include "harness/judge/methods.h"
#include "helpers/test.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    FRAME_LIMIT = 8,
    TRUE_BCI = 5,
};

static struct answer answer;

/**
 * Each word of `frames` is a frame's method. `*` after it says that only the method is known in a
 * compiled frame, `=` the same in an interpreted one, and `?` that the frame is incomplete. Each
 * letter of `list` is a reported method, with the true bci unless it is a capital.
 */
static struct judgement judge_list(const char *frames, const char *list,
                                   enum truestack_ending ending)
{
    static const struct memory_map map;
    static const struct registers registers;
    static const struct declaration declares = {.reports = TRUESTACK_REPORTS_METHODS_ALONE |
                                                           TRUESTACK_REPORTS_BCI,
                                                .hides = TRUESTACK_NATIVE | TRUESTACK_STUB};
    const struct image image = {.arch = arches[0]};
    const struct snapshot snapshot = {.arch = image.arch, .image = &image, .map = &map};
    struct logical_frame methods[FRAME_LIMIT];
    struct code_position positions[FRAME_LIMIT];
    struct source_note *notes = allocate(FRAME_LIMIT, sizeof *notes);
    struct true_frame *chain = allocate(FRAME_LIMIT, sizeof *chain);
    struct truth truth = {0};
    for (size_t i = 0; *frames; i++, frames += strspn(frames, " ")) {
        const char *word = formatted("%.*s", (int)strcspn(frames, " "), frames);
        frames += strlen(word);
        methods[i] = (struct logical_frame){.method = formatted("%c", *word), .bci = TRUE_BCI};
        positions[i] = (struct code_position){.frames = &methods[i],
                                              .frame_count = 1,
                                              .knows_only_method = strpbrk(word, "*=") != NULL,
                                              .is_incomplete = strchr(word, '?') != NULL};
        notes[i] = (struct source_note){strchr(word, '*') ? KIND_COMPILED : KIND_INTERPRETED,
                                        .positions = &positions[i], .position_count = 1};
        chain[i] = (struct true_frame){
            .pc = i + 1, .origin.source = &notes[i], .interrupted = i ? NULL : &registers};
        *VECTOR_ADD(&truth.frames) = (struct truth_entry){.frame = &chain[i]};
    }
    answer.logical_count = answer.text_size = 0;
    answer.ending = ending;
    for (; *list; list++)
        answer_add_method(&answer, &(struct truestack_logical_frame){
                                       .size = sizeof(struct truestack_logical_frame),
                                       .method = formatted("%c", tolower(*list)),
                                       .bci = TRUE_BCI + (isupper(*list) != 0)});
    struct judgement judgement = judge(&(struct judge_input){
        .declares = &declares, .snapshot = &snapshot, .truth = &truth, .answer = &answer});
    free(truth.frames.items);
    free(chain);
    free(notes);
    return judgement;
}

static enum verdict verdict(const char *frames, const char *list)
{
    return judge_list(frames, list, TRUESTACK_COMPLETE).verdict;
}

static void anything_may_be_inlined_only_into_a_compiled_method_with_no_scopes(void **state)
{
    assert_int_equal(verdict("a* b", "ab"), VERDICT_EXACT);
    assert_int_equal(verdict("a* b", "xyAb"), VERDICT_EXACT);
    assert_int_equal(verdict("a= b", "Ab"), VERDICT_EXACT);
    assert_int_equal(verdict("a= b", "xab"), VERDICT_WRONG);
    assert_int_equal(verdict("a* b", "xb"), VERDICT_WRONG);
    assert_int_equal(verdict("a* b", "axb"), VERDICT_WRONG);
    assert_int_equal(verdict("a* b", "xaB"), VERDICT_WRONG);
}

static void only_an_incomplete_frame_may_be_left_out(void **state)
{
    assert_int_equal(verdict("a=? b", "b"), VERDICT_EXACT);
    assert_int_equal(verdict("a=? b", "ab"), VERDICT_EXACT);
    assert_int_equal(verdict("a*?", ""), VERDICT_EXACT);
    assert_int_equal(verdict("a= b", "b"), VERDICT_WRONG);
    assert_int_equal(verdict("a*? b", "xb"), VERDICT_WRONG);
    assert_int_equal(verdict("a=? b c", "c"), VERDICT_WRONG);
}

static void a_recursion_is_aligned_in_whichever_way_makes_it_right(void **state)
{
    assert_int_equal(verdict("a* a b", "AAAab"), VERDICT_EXACT);
    assert_int_equal(verdict("a=? a b", "ab"), VERDICT_EXACT);
    assert_int_equal(verdict("a* a a* b", "AAaxAb"), VERDICT_EXACT);
    assert_int_equal(verdict("a* a b", "ab"), VERDICT_WRONG);
}

static void a_list_may_end_among_inlined_methods_only_by_giving_up(void **state)
{
    assert_int_equal(judge_list("a* b", "xy", TRUESTACK_GAVE_UP).verdict, VERDICT_GAVE_UP);
    assert_int_equal(verdict("a* b", "xy"), VERDICT_WRONG);
    assert_int_equal(judge_list("a= b", "xy", TRUESTACK_GAVE_UP).verdict, VERDICT_WRONG);
}

static void a_fault_beyond_inlined_methods_is_found_in_its_own_frame(void **state)
{
    struct judgement judgement = judge_list("a* b c d", "xabd", TRUESTACK_COMPLETE);
    assert_int_equal(judgement.difference.frame, 2);
    assert_int_equal(judgement.right_count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anything_may_be_inlined_only_into_a_compiled_method_with_no_scopes),
        cmocka_unit_test(only_an_incomplete_frame_may_be_left_out),
        cmocka_unit_test(a_recursion_is_aligned_in_whichever_way_makes_it_right),
        cmocka_unit_test(a_list_may_end_among_inlined_methods_only_by_giving_up),
        cmocka_unit_test(a_fault_beyond_inlined_methods_is_found_in_its_own_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
