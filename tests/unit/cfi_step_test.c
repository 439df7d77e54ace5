/* Applying rows to frames, with values worked out from DWARF 5 and the three ABIs. */
#include "helpers/cfi_bytes.h"
#include "helpers/test.h"
#include "support/endian.h"
#include "tables/dwarf/step.h"

enum {
    STACK = 0x8000,
    STACK_WORDS = 32,
    /** Word N of the stack holds this plus N. */
    IN_MEMORY = 0x5100,
    /** Register N holds this plus N. */
    IN_REGISTER = 0x7700,
    IN_LIVE_WINDOW = 0x9900,
    SPARC_BIAS = 2047,
};

static const struct unwind_abi *abi;
static uint8_t stack[STACK_WORDS * 8];
static struct unwind_memory memory;
static struct unwind_frame frame;
static struct unwind_frame caller;
static struct cfi_trail trail;

static bool read_stack(void *context, uint64_t address, void *buffer, size_t length)
{
    if (address < STACK || address - STACK > sizeof(stack) - length)
        return false;
    memcpy(buffer, stack + (address - STACK), length);
    return true;
}

static void prepare(const char *arch)
{
    abi = unwind_abi_find(arch);
    memory = (struct unwind_memory){.read = read_stack};
    for (size_t i = 0; i < STACK_WORDS; i++)
        store_word(stack + 8 * i, 8, abi->big_endian, IN_MEMORY + i);
    frame = (struct unwind_frame){.pc = FUNCTION_START, .interrupted = true};
    for (uint32_t number = 0; number < UNWIND_REGISTER_LIMIT; number++)
        unwind_frame_set(&frame, number, IN_REGISTER + number);
    unwind_frame_set(&frame, abi->sp_register, STACK - abi->stack_bias);
}

static struct cfi_outcome step_with(const char *cie, const char *instructions)
{
    const struct cfi_row *row;
    struct cfi_table *table = cfi_bytes_function(abi->name, cie, instructions);
    assert_int_equal(cfi_table_row(table, FUNCTION_START, &row), CFI_FOUND);
    return cfi_step(row, &frame, &memory, &caller, &trail);
}

#define assert_step(instructions, expected_status, expected_culprit)                               \
    do {                                                                                           \
        struct cfi_outcome outcome = step_with(NULL, instructions);                                \
        assert_int_equal(outcome.status, expected_status);                                         \
        assert_int_equal(outcome.culprit, expected_culprit);                                       \
    } while (0)

static uint64_t known(uint32_t number)
{
    assert_true(unwind_set_has(&caller.known, number));
    return caller.registers[number];
}

static void only_callee_saved_registers_outlast_a_call(void **state)
{
    prepare("x86_64");
    assert_step("0e 18 86 02 07 0c", CFI_OK, 0);
    assert_int_equal(caller.pc, IN_MEMORY + 2);
    assert_false(caller.interrupted);
    assert_int_equal(known(7), STACK + 24);
    assert_int_equal(known(6), IN_MEMORY + 1);
    assert_int_equal(known(3), IN_REGISTER + 3);
    assert_false(unwind_set_has(&caller.known, 0));
    assert_false(unwind_set_has(&caller.known, 12));
    assert_int_equal(trail.slots[16], STACK + 16);
    assert_int_equal(trail.slots[6], STACK + 8);
    assert_false(unwind_set_has(&trail.from_memory, 3));
}

static void a_step_fails_for_want_of_the_cfa_or_the_return_address(void **state)
{
    prepare("x86_64");
    unwind_set_remove(&frame.known, 6);
    assert_step("0d 06", CFI_UNKNOWN_REGISTER, 6);
    assert_step("0f 02 76 00", CFI_UNKNOWN_REGISTER, 6);
    assert_step("09 10 06", CFI_UNKNOWN_REGISTER, 6);
    assert_step("0d c8 01", CFI_UNKNOWN_REGISTER, 200);
    assert_step("90 02", CFI_UNREADABLE, STACK - 8);
    assert_step("0d 06 07 10", CFI_OUTERMOST, 0);
    assert_int_equal(step_with("01 00 01 78 10", "90 01").status, CFI_BAD_RULE);
    assert_int_equal(step_with("01 00 01 78 10", "0c 07 08").status, CFI_BAD_RULE);
}

static void any_other_register_is_just_lost(void **state)
{
    prepare("x86_64");
    unwind_set_remove(&frame.known, 0);
    assert_step("83 02 09 0c 00", CFI_OK, 0);
    assert_int_equal(trail.lost.words[0], 1U << 3 | 1U << 12);
    assert_int_equal(caller.known.words[0] & trail.lost.words[0], 0);
}

static void rules_read_the_callee_not_each_other(void **state)
{
    prepare("x86_64");
    assert_step("09 03 06 09 06 03", CFI_OK, 0);
    assert_int_equal(known(3), IN_REGISTER + 6);
    assert_int_equal(known(6), IN_REGISTER + 3);
}

static void a_signal_frame_gives_an_exact_pc_and_its_own_sp(void **state)
{
    prepare("sparcv9");
    const char *cie = "01 53 00 01 78 0f 0c 0e ff 0f";
    assert_int_equal(step_with(cie, "11 0f 7f 11 0e 7e 11 01 7d").status, CFI_OK);
    assert_true(caller.interrupted);
    assert_int_equal(caller.pc, IN_MEMORY + 1 + 8);
    assert_int_equal(known(14), IN_MEMORY + 2);
    assert_int_equal(known(1), IN_MEMORY + 3);
}

static void a_signature_is_stripped_where_the_row_says_there_is_one(void **state)
{
    prepare("aarch64");
    frame.signing_mask = UINT64_C(0x007f000000000000);
    frame.registers[30] = UINT64_C(0x0055000000001234);
    // From aadwarf64: negate_ra_state is 2d, the same with_pc 2c, and set_ra_state 2b. The state is
    // register 0x22, of which four bits count.
    static const char *const signing[] = {
        "2d",
        "2c",
        "2b 01 00",
        "2b 02 7f",
        "2b 02 80 01",
        "16 22 01 31",
        "16 22 01 32",
        "16 22 01 30 2b 01 00",
        "2b 00 00 16 22 01 32",
        "2d 0a 2d 0b",
    };
    static const char *const not_signing[] = {
        "",
        "2d 2d",
        "2c 2c",
        "2b 02 00 2b 00 00",
        "2b 02 00 2c",
        "2b 01 00 e2",
        "16 22 01 30",
        "16 22 01 40",
        "08 22",
        "07 22",
        "16 22 01 31 2b 00 00",
    };
    for (size_t i = 0; i < COUNT_OF(signing); i++) {
        assert_step(signing[i], CFI_OK, 0);
        assert_int_equal(caller.pc, 0x1234);
        assert_int_equal(known(72), IN_REGISTER + 72);
    }
    for (size_t i = 0; i < COUNT_OF(not_signing); i++) {
        assert_step(not_signing[i], CFI_OK, 0);
        assert_int_equal(caller.pc, frame.registers[30]);
    }
}

static void an_expression_may_sign_the_return_address(void **state)
{
    prepare("aarch64");
    // x30 = sign(x9, with the CFA as salt, key A).
    assert_step("2d 16 1e 05 79 00 ea 00 00", CFI_OK, 0);
    assert_int_equal(caller.pc, IN_REGISTER + 9);
}

static void a_rule_for_an_sve_register_recovers_the_v_register_in_it(void **state)
{
    prepare("aarch64");
    // z8 is saved at sp + 16.
    assert_step("10 68 02 8f 10", CFI_OK, 0);
    assert_int_equal(known(72), IN_MEMORY + 2);
    assert_step("10 48 02 8f 10 06 68", CFI_OK, 0);
    assert_int_equal(known(72), IN_REGISTER + 72);
}

static void a_sparc_leaf_shares_its_callers_window(void **state)
{
    prepare("sparcv9");
    assert_step("", CFI_OK, 0);
    assert_int_equal(caller.pc, IN_REGISTER + 15 + 8);
    assert_int_equal(known(14), STACK - SPARC_BIAS);
    assert_int_equal(known(31), IN_REGISTER + 31);
}

/** What gcc and clang write after `save`. */
static const char after_save[] = "2d 09 0f 1f 0d 1e";

static void a_sparc_window_is_read_from_the_callers_save_area(void **state)
{
    prepare("sparcv9");
    frame.registers[30] = STACK + 64 - SPARC_BIAS;
    assert_step(after_save, CFI_OK, 0);
    assert_int_equal(caller.pc, IN_REGISTER + 31 + 8);
    assert_int_equal(known(14), frame.registers[30]);
    for (uint32_t i = 0; i < 16; i++)
        assert_int_equal(known(16 + i), IN_MEMORY + 8 + i);

    frame.registers[30] = STACK + sizeof(stack) - 64 - SPARC_BIAS;
    assert_step(after_save, CFI_OK, 0);
    assert_int_equal(known(23), IN_MEMORY + STACK_WORDS - 1);
    assert_int_equal(trail.lost.words[0], 0xff000000);
}

static bool read_live_window(void *context, uint64_t sp, uint64_t registers[16])
{
    for (size_t i = 0; i < 16; i++)
        registers[i] = IN_LIVE_WINDOW + i;
    return sp == STACK + 64 - SPARC_BIAS;
}

static void a_window_that_is_not_spilled_outranks_its_save_area(void **state)
{
    prepare("sparcv9");
    memory.read_window = read_live_window;
    frame.registers[30] = STACK + 64 - SPARC_BIAS;
    assert_step(after_save, CFI_OK, 0);
    assert_int_equal(known(30), IN_LIVE_WINDOW + 14);
    assert_false(unwind_set_has(&trail.from_memory, 30));
}

/** Makes `expression` the rule for the value of rbx. */
static void evaluate(const char *expression)
{
    prepare("x86_64");
    assert_step(formatted("16 03 %02zx %s", (strlen(expression) + 1) / 3, expression), CFI_OK, 0);
}

static void every_operation_computes_what_the_standard_says(void **state)
{
    static const struct {
        const char *expression;
        int64_t value;
    } cases[] = {
        {"96", STACK + 8},
        {"4f", 31},
        {"03 08 07 06 05 04 03 02 01", 0x0102030405060708},
        {"08 ff", 255},
        {"09 ff", -1},
        {"0a fe ff", 0xfffe},
        {"0b fe ff", -2},
        {"0c fd ff ff ff", 0xfffffffd},
        {"0d fd ff ff ff", -3},
        {"0e 01 00 00 00 00 00 00 01", 0x0100000000000001},
        {"0f fc ff ff ff ff ff ff ff", -4},
        {"10 b9 64", 12857},
        {"11 ff 7e", -129},
        {"71 7f", IN_REGISTER},
        {"92 48 02", IN_REGISTER + 74},
        {"80 00", FUNCTION_START},
        {"06", IN_MEMORY + 1},
        {"94 01", 1},
        {"30 16 18", IN_MEMORY + 1},
        {"30 16 95 01", 1},
        {"33 12 22", 6},
        {"31 32 13", 1},
        {"31 32 14", 1},
        {"31 32 33 15 02", 1},
        {"31 35 16 1c", 4},
        {"31 32 33 17", 2},
        {"31 32 33 17 13", 1},
        {"31 32 33 17 13 13", 3},
        {"09 fb 19", 5},
        {"35 1f", -5},
        {"30 20", -1},
        {"3c 3a 1a", 8},
        {"3c 3a 21", 14},
        {"3c 3a 27", 6},
        {"09 f9 32 1b", -3},
        {"31 08 3f 24 09 ff 1b", INT64_MIN},
        {"37 33 1d", 1},
        {"37 33 1e", 21},
        {"31 23 80 01", 129},
        {"31 08 40 24", 0},
        {"09 f0 08 3c 25", 15},
        {"09 f0 32 26", -4},
        {"09 ff 31 2d", 1},
        {"09 ff 31 2b", 0},
        {"31 31 2c 31 31 2a 22", 2},
        {"31 31 29 31 31 2e 1c", 1},
        {"31 2f 01 00 32", 1},
        {"31 30 28 01 00 32", 2},
        {"35 31 1c 12 28 fa ff", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        evaluate(cases[i].expression);
        if (known(3) != (uint64_t)cases[i].value)
            fail_test("%s gave %#llx", cases[i].expression, (unsigned long long)known(3));
    }
}

static void a_faulty_expression_is_a_bad_rule(void **state)
{
    static const char *const expressions[] = {
        "13",    "22",       "17",       "15 01",    "31 30 1b", "31 30 1d", "94 09",
        "0a 01", "2f 10 00", "2f f0 ff", "2f fd ff", "9c",       "50",       "30 2f fc ff",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        evaluate(expressions[i]);
        assert_int_equal(trail.loss.status, CFI_BAD_RULE);
        assert_false(unwind_set_has(&caller.known, 3));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_callee_saved_registers_outlast_a_call),
        cmocka_unit_test(a_step_fails_for_want_of_the_cfa_or_the_return_address),
        cmocka_unit_test(any_other_register_is_just_lost),
        cmocka_unit_test(rules_read_the_callee_not_each_other),
        cmocka_unit_test(a_signal_frame_gives_an_exact_pc_and_its_own_sp),
        cmocka_unit_test(a_signature_is_stripped_where_the_row_says_there_is_one),
        cmocka_unit_test(an_expression_may_sign_the_return_address),
        cmocka_unit_test(a_rule_for_an_sve_register_recovers_the_v_register_in_it),
        cmocka_unit_test(a_sparc_leaf_shares_its_callers_window),
        cmocka_unit_test(a_sparc_window_is_read_from_the_callers_save_area),
        cmocka_unit_test(a_window_that_is_not_spilled_outranks_its_save_area),
        cmocka_unit_test(every_operation_computes_what_the_standard_says),
        cmocka_unit_test(a_faulty_expression_is_a_bad_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
