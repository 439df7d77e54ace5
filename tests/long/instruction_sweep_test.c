/* The sweeps of instructions_test.c, with more encodings and more operands. */
#include "helpers/sweep.h"

enum {
    EFFORT = 2
};

static void x86_64_agrees_with_the_host(void **state)
{
    assert_sweep_agrees("x86_64", &sweep_x86_64, EFFORT);
}

static void aarch64_agrees_with_qemu(void **state)
{
    assert_sweep_agrees("aarch64", &sweep_aarch64, EFFORT);
}

static void riscv64_agrees_with_qemu(void **state)
{
    assert_sweep_agrees("riscv64", &sweep_riscv64, EFFORT);
}

static void sparcv9_agrees_with_qemu(void **state)
{
    assert_sweep_agrees("sparcv9", &sweep_sparcv9, EFFORT);
}

static void arm_agrees_with_qemu(void **state)
{
    assert_sweep_agrees("arm", &sweep_arm, EFFORT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_64_agrees_with_the_host), cmocka_unit_test(aarch64_agrees_with_qemu),
        cmocka_unit_test(riscv64_agrees_with_qemu),    cmocka_unit_test(sparcv9_agrees_with_qemu),
        cmocka_unit_test(arm_agrees_with_qemu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
