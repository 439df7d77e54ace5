#include "helpers/listing.h"

#include "emulated/ports/riscv64/mnemonics.h"

#define OPTIONS "-m riscv:rv64 -M no-aliases"

static void objdump_reads_each_instruction_as_it_was_meant(void **state)
{
    struct code code;
    code_init(&code, &arch_riscv64, 0);
    struct label top = code_new_label(&code);
    code_place(&code, top);
    addi(&code, RISCV_S0, RISCV_SP, 2047);
    andi(&code, RISCV_SP, RISCV_SP, -64);
    add(&code, RISCV_T2, RISCV_T2, RISCV_T3);
    sub(&code, RISCV_SP, RISCV_SP, RISCV_T1);
    fmv_d_x(&code, RISCV_F0 + 27, RISCV_T3);
    store(&code, RISCV_RA, 2024, RISCV_SP);
    store(&code, RISCV_F0 + 8, -8, RISCV_S0);
    load(&code, RISCV_ZERO, 0, RISCV_SP);
    load(&code, RISCV_F0 + 9, 168, RISCV_SP);
    branch_if(&code, RISCV_SP, EQUAL, RISCV_T3, top);
    branch_if(&code, RISCV_SP, NOT_EQUAL, RISCV_T3, top);
    branch_if(&code, RISCV_T2, NOT_BELOW, RISCV_T3, top);
    jal(&code, RISCV_RA, top);
    jal_by_way_of(&code, RISCV_ZERO, RISCV_T1, top);
    ret(&code);
    ecall(&code);
    assert_string_equal(disassemble(&code, OPTIONS),
                        "addi s0,sp,2047; andi sp,sp,-64; add t2,t2,t3; sub sp,sp,t1; "
                        "fmv.d.x fs11,t3; "
                        "sd ra,2024(sp); fsd fs0,-8(s0); ld zero,0(sp); fld fs1,168(sp); "
                        "beq sp,t3,0x0; bne sp,t3,0x0; bgeu t2,t3,0x0; jal ra,0x0; "
                        "auipc t1,0x0; jalr zero,-52(t1); jalr zero,0(ra); ecall; ");
}

static void a_constant_is_loaded_as_the_assembler_loads_it(void **state)
{
    static const uint64_t constants[] = {
        0,          2047,       2048,         (uint64_t)-2049,    0x7ffff800,
        0x80000000, 0x7ffffff0, 0x3effffeff0, 0xc5000801a0000000, 0x123456789abcdef1,
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        const char *path = scratch_write("li.s", formatted("li t1, %#lx\n", constants[i]));
        assert_status(run_shell("riscv64-linux-gnu-as -march=rv64g %s -o %s.o && "
                                "riscv64-linux-gnu-objcopy -O binary -j .text %s.o",
                                path, path, path),
                      0);
        size_t size = 0;
        const char *expected = read_whole_file(formatted("%s.o", path), &size);
        struct code code;
        code_init(&code, &arch_riscv64, 0);
        li(&code, RISCV_T1, constants[i]);
        assert_int_equal(code.text.size, size);
        assert_memory_equal(code.text.data, expected, size);
        code_deinit(&code);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objdump_reads_each_instruction_as_it_was_meant),
        cmocka_unit_test(a_constant_is_loaded_as_the_assembler_loads_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
