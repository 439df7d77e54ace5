/* The cfi plug-in on x86_64 stacks that no sound program leaves, through a mock of the host. */
#include "helpers/cfi_bytes.h"
#include "helpers/test.h"

#include <dlfcn.h>
#include <string.h>
#include <truestack.h>

enum {
    RBP = 6,
    RSP = 7,
    R10 = 10,
    STACK = 0x100000,
    STACK_WORDS = 20000,
    FRAME_LIMIT = 2 * STACK_WORDS,

    // The functions of the guest. Each is 0x100 bytes long.
    ROOT = 0x1000,
    FRAMELESS = 0x1100,
    FRAMED = 0x1200,
    TRAMPOLINE = 0x1300,
    BY_R10 = 0x1400,
    READS_NOTHING = 0x1500,
    UNDESCRIBED = 0x1600,
    SECOND_ROOT = 0x1700,
    RETURNS_BY_R10 = 0x1800,
};

static struct guest {
    struct cfi_bytes debug_frame;
    uint64_t stack[STACK_WORDS];
    uint64_t registers[16];
    uint64_t pcs[FRAME_LIMIT];
    size_t frame_count;
    const char *reason;
} guest;

static const struct truestack_unwinder *cfi;
static void *walker;

static uint64_t slot(size_t index)
{
    return STACK + 8 * index;
}

static bool read_stack(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    if (address < STACK || address - STACK > sizeof(guest.stack) - length)
        return false;
    memcpy(buffer, (char *)guest.stack + (address - STACK), length);
    return true;
}

static bool read_word(struct truestack_walk *walk, uint64_t address, uint64_t *word)
{
    return read_stack(walk, address, word, sizeof(*word));
}

static bool read_register(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value)
{
    bool known = number < COUNT_OF(guest.registers) && guest.registers[number] != 0;
    if (known)
        *value = (struct truestack_register){number, guest.registers[number], 0};
    return known;
}

static bool read_extra(struct truestack_walk *walk, const char *name, uint64_t *value)
{
    *value = 0;
    return false;
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    assert_in_range(guest.frame_count, 0, FRAME_LIMIT - 1);
    guest.pcs[guest.frame_count++] = frame->pc;
    return true;
}

static enum truestack_ending give_up(struct truestack_walk *walk, const char *reason)
{
    guest.reason = formatted("%s", reason);
    return TRUESTACK_GAVE_UP;
}

static bool find_no_symbol(const struct truestack_module *module, const char *name,
                           struct truestack_span *span)
{
    return false;
}

static bool find_section(const struct truestack_module *module, const char *name,
                         struct truestack_span *section)
{
    *section = (struct truestack_span){0, guest.debug_frame.size, guest.debug_frame.bytes};
    return strcmp(name, ".debug_frame") == 0;
}

static const struct truestack_target target = {.size = sizeof(target),
                                               .arch = "x86_64",
                                               .sp_register = RSP,
                                               .fp_register = RBP,
                                               .link_register = TRUESTACK_NO_REGISTER};
static const struct truestack_module module = {.size = sizeof(module),
                                               .start = ROOT,
                                               .end = 2 * (uint64_t)ROOT,
                                               .find_section = find_section,
                                               .find_symbol = find_no_symbol};

static enum truestack_ending walk_from(uint64_t pc, uint64_t sp)
{
    struct truestack_walk walk = {.size = sizeof(walk),
                                  .target = &target,
                                  .pc = pc,
                                  .sp = sp,
                                  .read = read_stack,
                                  .read_word = read_word,
                                  .read_register = read_register,
                                  .read_extra = read_extra,
                                  .report = report,
                                  .give_up = give_up};
    guest.registers[RSP] = sp;
    guest.frame_count = 0;
    return cfi->walk(walker, &walk);
}

static void describe(uint64_t start, const char *cie, const char *instructions)
{
    cfi_bytes_fde(&guest.debug_frame, cie ? cie : cfi_bytes_usual_cie("x86_64"),
                  (struct cfi_range){start, start + 0x100}, instructions);
}

static int open_walker(void **state)
{
    memset(&guest, 0, sizeof(guest));
    describe(ROOT, NULL, "07 10");
    describe(FRAMELESS, NULL, "");
    describe(FRAMED, NULL, "0c 06 10 86 02");
    // The interrupted pc and sp are the two words at the trampoline's sp.
    describe(TRAMPOLINE, "01 53 00 01 78 10", "0c 07 10 90 02 87 01");
    describe(BY_R10, NULL, "0c 0a 00");
    describe(SECOND_ROOT, NULL, "07 10");
    describe(RETURNS_BY_R10, NULL, "0e 00 09 10 0a");
    describe(READS_NOTHING, NULL, "16 10 02 80 00");

    void *library = dlopen(BUILD_DIR "/unwinders/cfi.so", RTLD_NOW);
    assert_non_null(library);
    const struct truestack_unwinder *(*describe_plugin)(const char *);
    *(void **)&describe_plugin = dlsym(library, "truestack_describe");
    cfi = describe_plugin("");
    assert_null(cfi->open(&target, "", &walker));
    cfi->module_loaded(walker, &module);
    return 0;
}

static int close_walker(void **state)
{
    cfi->close(walker);
    return 0;
}

static void deep_recursion_is_not_a_cycle(void **state)
{
    for (size_t i = 0; i < STACK_WORDS; i++)
        guest.stack[i] = FRAMELESS + 5;
    guest.stack[STACK_WORDS - 1] = ROOT + 5;
    assert_int_equal(walk_from(FRAMELESS + 5, STACK), TRUESTACK_COMPLETE);
    assert_int_equal(guest.frame_count, STACK_WORDS + 1);
}

static void a_cycle_of_frame_records_is_given_up(void **state)
{
    guest.registers[RBP] = guest.stack[10] = slot(2);
    guest.stack[2] = slot(10);
    guest.stack[3] = guest.stack[11] = FRAMED + 5;
    assert_int_equal(walk_from(FRAMED, STACK), TRUESTACK_GAVE_UP);
    assert_contains(guest.reason, "circle");
    assert_in_range(guest.frame_count, 3, 5);
}

static void a_rule_that_climbs_without_reading_is_given_up(void **state)
{
    assert_int_equal(walk_from(READS_NOTHING + 5, STACK), TRUESTACK_GAVE_UP);
}

static void the_sp_may_drop_across_a_signal_frame(void **state)
{
    guest.stack[100] = TRAMPOLINE + 1;
    guest.stack[101] = FRAMELESS;
    guest.stack[102] = slot(4);
    guest.stack[4] = ROOT + 5;
    assert_int_equal(walk_from(FRAMELESS, slot(100)), TRUESTACK_COMPLETE);
    const uint64_t expected[] = {FRAMELESS, TRAMPOLINE + 1, FRAMELESS, ROOT + 5};
    assert_int_equal(guest.frame_count, COUNT_OF(expected));
    assert_memory_equal(guest.pcs, expected, sizeof(expected));
}

static void a_call_that_ends_its_function_uses_that_functions_rule(void **state)
{
    guest.stack[0] = ROOT + 0x100;
    assert_int_equal(walk_from(FRAMELESS, STACK), TRUESTACK_COMPLETE);
    assert_int_equal(guest.frame_count, 2);
}

static void a_leaf_that_begins_at_its_own_resume_address_is_not_a_cycle(void **state)
{
    guest.registers[R10] = RETURNS_BY_R10;
    assert_int_equal(walk_from(RETURNS_BY_R10, STACK), TRUESTACK_COMPLETE);
    assert_int_equal(guest.frame_count, 2);
}

static void a_scratch_register_serves_frame_0_only(void **state)
{
    guest.registers[R10] = slot(8);
    guest.stack[7] = ROOT + 5;
    assert_int_equal(walk_from(BY_R10, STACK), TRUESTACK_COMPLETE);
    guest.stack[0] = BY_R10 + 5;
    assert_int_equal(walk_from(FRAMELESS, STACK), TRUESTACK_GAVE_UP);
    assert_contains(guest.reason, "register 10");
    assert_int_equal(guest.frame_count, 2);
}

static void it_says_which_input_was_missing(void **state)
{
    assert_int_equal(walk_from(FRAMELESS, STACK - 8), TRUESTACK_GAVE_UP);
    assert_string_equal(guest.reason, "cannot read 0xffff8");
    assert_int_equal(walk_from(FRAMELESS, STACK), TRUESTACK_GAVE_UP);
    assert_string_equal(guest.reason, "the return address is 0");
    assert_int_equal(walk_from(UNDESCRIBED, STACK), TRUESTACK_GAVE_UP);
    assert_string_equal(guest.reason, "no FDE covers 0x1600");
}

static void a_module_at_a_used_address_gets_its_own_rules(void **state)
{
    assert_int_equal(walk_from(ROOT, STACK), TRUESTACK_COMPLETE);
    cfi->module_unloaded(walker, &module);
    guest.debug_frame.size = 0;
    describe(ROOT, NULL, "");
    cfi->module_loaded(walker, &module);
    guest.stack[0] = UNDESCRIBED + 5;
    assert_int_equal(walk_from(ROOT, STACK), TRUESTACK_GAVE_UP);
    assert_int_equal(guest.frame_count, 2);
}

#define walker_test(test) cmocka_unit_test_setup_teardown(test, open_walker, close_walker)

int main(void)
{
    const struct CMUnitTest tests[] = {
        walker_test(deep_recursion_is_not_a_cycle),
        walker_test(a_cycle_of_frame_records_is_given_up),
        walker_test(a_rule_that_climbs_without_reading_is_given_up),
        walker_test(the_sp_may_drop_across_a_signal_frame),
        walker_test(a_call_that_ends_its_function_uses_that_functions_rule),
        walker_test(a_leaf_that_begins_at_its_own_resume_address_is_not_a_cycle),
        walker_test(a_scratch_register_serves_frame_0_only),
        walker_test(it_says_which_input_was_missing),
        walker_test(a_module_at_a_used_address_gets_its_own_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
