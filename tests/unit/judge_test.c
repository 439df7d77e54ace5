/* The judge misses no single flaw in an answer that is otherwise a copy of the truth. */
#include "harness/judge/judge.h"
#include "helpers/test.h"

enum {
    FRAME_COUNT = 4
};

static struct registers registers;
static struct true_frame callers[FRAME_COUNT];
static struct truth truth;
static struct declaration declares;
static struct answer answer;
static struct snapshot snapshot;

/** Every call has returned and preserved every register, so all are judged. */
static void make_truth(const struct arch *arch)
{
    static const struct memory_map map;
    static struct image image;
    image.arch = arch;
    uint64_t value = 0x1000;
    for (size_t number = 0; number < REGISTER_LIMIT; number++)
        registers.value[number].low = value++;
    for (size_t i = 1; i < FRAME_COUNT; i++) {
        callers[i] = (struct true_frame){.pc = 0x400000 + 16 * i,
                                         .sp = 0x7000 + 256 * i,
                                         .returned = true,
                                         .caller = i + 1 < FRAME_COUNT ? &callers[i + 1] : NULL};
        for (size_t j = 0; j < arch->callee_saved_count; j++)
            callers[i].registers[j] = value++;
    }
    snapshot = (struct snapshot){.arch = arch,
                                 .image = &image,
                                 .map = &map,
                                 .pc = 0x400000,
                                 .registers = &registers,
                                 .top = &callers[1]};
    truth_collect(&truth, &snapshot, CHAIN_OF_CALLS);
}

static void copy_truth(void)
{
    declares = (struct declaration){.reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
                                    .pc_convention = TRUESTACK_PC_RESUME};
    answer.frame_count = FRAME_COUNT;
    answer.other_count = 0;
    for (size_t i = 0; i < FRAME_COUNT; i++) {
        const struct true_frame *frame = truth.frames.items[i].frame;
        answer.frames[i] = (struct reported_frame){
            .pc = frame->pc,
            .sp = frame->sp,
            .known = (1U << snapshot.arch->callee_saved_count) - 1,
        };
        memcpy(answer.frames[i].registers, frame->registers,
               snapshot.arch->callee_saved_count * sizeof(uint64_t));
    }
}

/** Leaves a fresh copy of the truth for the next flaw. */
static struct judgement judge_answer(void)
{
    struct judgement judgement = judge(&(struct judge_input){
        .declares = &declares, .snapshot = &snapshot, .truth = &truth, .answer = &answer});
    copy_truth();
    return judgement;
}

static void assert_wrong(enum aspect aspect, size_t frame)
{
    struct judgement judgement = judge_answer();
    assert_int_equal(judgement.verdict, VERDICT_WRONG);
    assert_int_equal(judgement.difference.aspect, aspect);
    assert_int_equal(judgement.difference.frame, frame);
}

static void for_each_arch(void (*check)(const struct arch *))
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        make_truth(*arch);
        copy_truth();
        assert_int_equal(judge_answer().verdict, VERDICT_EXACT);
        check(*arch);
    }
    truth_deinit(&truth);
    truth = (struct truth){0};
}

static void change_each_value(const struct arch *arch)
{
    for (size_t i = 0; i < FRAME_COUNT; i++) {
        answer.frames[i].pc++;
        assert_wrong(ASPECT_PC, i);
        answer.frames[i].sp++;
        assert_wrong(ASPECT_SP, i);
        for (size_t j = 0; j < arch->callee_saved_count; j++) {
            answer.frames[i].registers[j] ^= 1UL << 63;
            assert_wrong(ASPECT_REGISTER, i);
        }
    }
}

static void any_one_wrong_value_is_found(void **state)
{
    for_each_arch(change_each_value);
}

static void lose_each_register(const struct arch *arch)
{
    for (size_t i = 1; i < FRAME_COUNT; i++) {
        for (size_t j = 0; j < arch->callee_saved_count; j++) {
            answer.frames[i].known &= ~(1U << j);
            struct judgement judgement = judge_answer();
            assert_int_equal(judgement.registers.lost, 1);
            assert_int_equal(judgement.loss.frame, i);
            assert_int_equal(judgement.loss.number, arch->callee_saved[j]);
        }
    }
    answer.frames[1].known--;
    answer.frames[2].sp++;
    assert_wrong(ASPECT_SP, 2);
}

static void a_register_is_lost_though_its_place_holds_the_true_value(void **state)
{
    for_each_arch(lose_each_register);
}

static void declare_other_terms(const struct arch *arch)
{
    declares.pc_convention = TRUESTACK_PC_RESUME_MINUS_1;
    assert_wrong(ASPECT_PC, 1);
    if (arch->stack_bias) {
        declares.habits = TRUESTACK_UNBIASED_SP;
        assert_wrong(ASPECT_SP, 0);
    }
    const uint32_t scratch = 1;
    answer.others[answer.other_count++] = (struct other_register){0, {scratch, 0, 0}};
    assert_wrong(ASPECT_REGISTER, 0);
}

static void a_copy_is_still_held_to_its_conventions_and_other_registers(void **state)
{
    for_each_arch(declare_other_terms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_wrong_value_is_found),
        cmocka_unit_test(a_register_is_lost_though_its_place_holds_the_true_value),
        cmocka_unit_test(a_copy_is_still_held_to_its_conventions_and_other_registers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
