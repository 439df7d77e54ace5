/* An image may gain modules while others hold on to it. */
#include "harness/host/guest_view.h"
#include "harness/tables/code_index.h"
#include "helpers/test.h"

#define PROGRAM CORPUS_DIR "/qsort_pie-x86_64-gcc-O2"

static bool has_table_for_main(struct code_index *code_index, const struct module *module)
{
    size_t count = 0;
    const struct symbol *symbol = module_symbols(module, "main", &count);
    struct cfi_range range;
    return code_index_table_range(code_index, module, symbol->address, &range) &&
           range.start == symbol->address;
}

static void a_module_that_is_added_later_moves_no_other_and_is_seen_by_all(void **state)
{
    struct image image;
    struct code_index code_index;
    struct guest_view view;
    struct error error;
    assert_true(image_load(&image, PROGRAM, &error));
    code_index_init(&code_index, &image);
    assert_true(guest_view_init(&view, &image, &error));
    const struct module *program = image.modules;
    const struct truestack_module *presented = &view.modules->public;
    assert_true(has_table_for_main(&code_index, program));

    const uint64_t bias = UINT64_C(0x1000000000);
    struct module later;
    assert_true(module_read_elf(&later, &image.arena, "later", program->file, program->file_size,
                                bias, &error));
    assert_true(image_add_module(&image, &later, &error) && guest_view_update(&view, &error));
    assert_true(has_table_for_main(&code_index, &image.modules[image.module_count - 1]));
    assert_int_equal(view.modules[image.module_count - 1].public.load_bias, bias);
    assert_ptr_equal(presented, &view.modules->public);

    while (image_add_module(&image, &later, &error))
        assert_ptr_equal(image.modules, program);
    assert_string_equal(error.message, "more than 4096 modules");
    guest_view_deinit(&view);
    code_index_deinit(&code_index);
    image_deinit(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_that_is_added_later_moves_no_other_and_is_seen_by_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
