/* Unwind data that the builder never makes, written from Microsoft's description of the format. */
#include "helpers/test.h"

#include "tables/win64/rows.h"

#include <string.h>

enum {
    BASE = 0x10000,
    INFO = 0x40,
    CODE = 0x100,
    CODE_END = 0x400,
    RBX = 3,
};

static uint8_t image[CODE_END];
static struct win64_row row;

static bool read_image(void *context, uint64_t address, void *buffer, size_t length)
{
    uint64_t offset = address - BASE;
    return offset <= sizeof image && length <= sizeof image - offset &&
           memcpy(buffer, image + offset, length);
}

/** One function, all of `nop`, with this UNWIND_INFO. */
#define SET_INFO(...)                                                                              \
    set_info((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
static void set_info(const uint8_t *info, size_t size)
{
    memset(image, 0x90, sizeof image);
    memcpy(image, &(struct win64_entry){CODE, CODE_END, INFO}, sizeof(struct win64_entry));
    memcpy(image + INFO, info, size);
}

static enum cfi_lookup look_up(uint64_t offset, bool interrupted)
{
    return win64_frame_row(&(struct win64_table){BASE, BASE, 1},
                           &(struct unwind_memory){.read = read_image}, BASE + offset, interrupted,
                           &row);
}

static int64_t cfa_offset_at(uint64_t offset, bool interrupted)
{
    assert_int_equal(look_up(offset, interrupted), CFI_FOUND);
    return row.row.cfa.offset;
}

/* The codes of `push rbx; push r12; sub rsp, 40`. */
#define THREE_CODES 7, 0x42, 3, 0xc0, 1, 0x30

static void version_2_may_list_several_epilogs_far_from_the_end(void **state)
{
    // Four bytes each: at the end, 0x20 before it and 0x234 before it. Then padding.
    SET_INFO(2, 7, 7, 0, 4, 0x16, 0x20, 0x06, 0x34, 0x26, 0, 0x06, THREE_CODES);
    const uint64_t starts[] = {CODE_END - 4, CODE_END - 0x20, CODE_END - 0x234};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        assert_int_equal(cfa_offset_at(starts[i] - 1, true), 64);
        assert_int_equal(cfa_offset_at(starts[i], true), 24);
        assert_int_equal(cfa_offset_at(starts[i] + 2, true), 16);
        assert_int_equal(cfi_row_rule(&row.row, RBX).offset, -16);
        assert_int_equal(cfa_offset_at(starts[i] + 3, true), 8);
    }
    assert_int_equal(cfa_offset_at(starts[1] + 4, true), 64);
}

static void version_2_reads_no_code(void **state)
{
    SET_INFO(2, 7, 3, 0, THREE_CODES);
    image[CODE + 0x10] = 0xc3;
    assert_int_equal(cfa_offset_at(CODE + 0x10, true), 64);
}

static void only_an_interrupted_frame_can_be_in_an_epilog(void **state)
{
    SET_INFO(1, 7, 3, 0, THREE_CODES);
    memcpy(image + CODE + 0x10, (uint8_t[]){0x5b, 0xc2, 0x08, 0x00}, 4); // pop rbx; ret 8
    assert_int_equal(cfa_offset_at(CODE + 0x10, true), 16);
    assert_int_equal(cfa_offset_at(CODE + 0x10, false), 64);
}

static void a_jump_to_the_first_byte_ends_an_epilog_and_one_to_the_second_does_not(void **state)
{
    SET_INFO(1, 7, 3, 0, THREE_CODES);
    memcpy(image + CODE + 0x10, (uint8_t[]){0xeb, 0xee}, 2);
    assert_int_equal(cfa_offset_at(CODE + 0x10, true), 8);
    image[CODE + 0x11]++;
    assert_int_equal(cfa_offset_at(CODE + 0x10, true), 64);
}

static void the_only_rex_prefix_that_an_ending_may_have_is_rex_w_on_an_indirect_jump(void **state)
{
    static const uint8_t others[][6] = {
        {0x48, 0xc3}, {0x48, 0xeb, 0x80}, {0x40, 0xff, 0x25}, {0x41, 0xff, 0xe3}};
    SET_INFO(1, 7, 3, 0, THREE_CODES);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        memcpy(image + CODE + 0x10, others[i], sizeof others[i]);
        assert_int_equal(cfa_offset_at(CODE + 0x10, true), 64);
    }
    image[CODE + 0x10] = 0x49;
    assert_int_equal(cfa_offset_at(CODE + 0x10, true), 8);
}

static void a_jump_through_memory_with_mod_00_ends_an_epilog_but_may_be_a_switch(void **state)
{
    SET_INFO(1, 7, 3, 0, THREE_CODES);
    // add rsp, 40; pop r12; pop rbx; jmp [rax + rcx * 8]; and that jump again.
    static const uint8_t code[] = {0x48, 0x83, 0xc4, 40,   0x41, 0x5c, 0x5b,
                                   0xff, 0x24, 0xc8, 0xff, 0x24, 0xc8};
    memcpy(image + CODE + 0x10, code, sizeof code);
    assert_int_equal(cfa_offset_at(CODE + 0x14, true), 24);
    assert_int_equal(cfa_offset_at(CODE + 0x16, true), 16);
    assert_int_equal(cfa_offset_at(CODE + 0x17, true), 8);
    assert_int_equal(cfa_offset_at(CODE + 0x1a, true), 64);
    image[CODE + 0x18] = 0x60; // mod 01 is prohibited.
    assert_int_equal(cfa_offset_at(CODE + 0x16, true), 64);

    SET_INFO(1, 4, 1, 0, 4, 0x42);
    memcpy(image + CODE + 0x10, (uint8_t[]){0x48, 0x83, 0xc4, 40, 0x41, 0xff, 0x20}, 7); // jmp [r8]
    assert_int_equal(cfa_offset_at(CODE + 0x14, true), 8);
}

static void an_entry_may_stand_for_another(void **state)
{
    SET_INFO(1, 7, 3, 0, THREE_CODES);
    const struct win64_entry entries[] = {{0x300, CODE_END, 12 + 1}, {CODE, 0x200, INFO}};
    memcpy(image, entries, sizeof entries);
    assert_int_equal(cfa_offset_at(0x300, true), 64);
}

static void data_that_no_prolog_could_have_is_malformed(void **state)
{
    static const uint8_t faults[][16] = {
        {3, 0, 0, 0},                                  // An unknown version.
        {1, 0, 3, 0, 0, 0x07},                         // The spare code.
        {1, 0, 1, 0, 0, 0x0b},                         // No such code.
        {1, 0, 2, 0, 1, 0x16, 0, 0x06},                // An epilog in version 1.
        {1, 0, 1, 0, 0, 0x34},                         // A save with no room for its offset.
        {1, 0, 1, 0, 0, 0x03},                         // A frame register that is not named.
        {1, 0, 1, 0, 0, 0x40},                         // push rsp
        {1, 0, 2, 0, 0, 0x0a, 0, 0x30},                // A push before the machine frame.
        {0x21, 0, 0, 0, 0, 1, 0, 0, 0, 4, 0, 0, INFO}, // A chain to itself.
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        set_info(faults[i], sizeof faults[i]);
        assert_int_equal(look_up(CODE + 0x10, true), CFI_MALFORMED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_may_list_several_epilogs_far_from_the_end),
        cmocka_unit_test(version_2_reads_no_code),
        cmocka_unit_test(only_an_interrupted_frame_can_be_in_an_epilog),
        cmocka_unit_test(a_jump_to_the_first_byte_ends_an_epilog_and_one_to_the_second_does_not),
        cmocka_unit_test(the_only_rex_prefix_that_an_ending_may_have_is_rex_w_on_an_indirect_jump),
        cmocka_unit_test(a_jump_through_memory_with_mod_00_ends_an_epilog_but_may_be_a_switch),
        cmocka_unit_test(an_entry_may_stand_for_another),
        cmocka_unit_test(data_that_no_prolog_could_have_is_malformed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
