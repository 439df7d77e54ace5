#include "helpers/listing.h"

#include "emulated/ports/sparcv9/mnemonics.h"

static void objdump_reads_each_instruction_as_it_was_meant(void **state)
{
    struct code code;
    code_init(&code, &arch_sparcv9, 0);
    struct label top = code_new_label(&code);
    code_place(&code, top);
    op_constant(&code, SAVE, SPARC_SP, -4096, SPARC_SP);
    op(&code, SUB, SPARC_SP, SPARC_G1, SPARC_L0);
    op_constant(&code, AND, SPARC_G1, -64, SPARC_I0);
    mov(&code, SPARC_O7, SPARC_G1);
    cmp(&code, SPARC_FP, SPARC_G1);
    sllx(&code, SPARC_O0, 32, SPARC_O0);
    set(&code, 188, SPARC_G1);
    set(&code, 0xc5000401, SPARC_O0);
    ldx(&code, SPARC_SP, 2047, SPARC_G0);
    stx(&code, SPARC_O0, SPARC_FP, -8);
    call(&code, top);
    branch_if(&code, GREATER_OR_EQUAL_UNSIGNED, top);
    branch_if(&code, ALWAYS, top);
    ret(&code);
    restore(&code);
    retl(&code);
    nop(&code);
    ta(&code, 0x6d);
    assert_string_equal(disassemble(&code, "-m sparc:v9 -EB"),
                        "save %sp, -4096, %sp; "
                        "sub %sp, %g1, %l0; "
                        "and %g1, -64, %i0; "
                        "mov %o7, %g1; "
                        "cmp %fp, %g1; "
                        "sllx %o0, 0x20, %o0; "
                        "mov 0xbc, %g1; "
                        "sethi %hi(0xc5000400), %o0; or %o0, 1, %o0; "
                        "ldx [ %sp + 0x7ff ], %g0; "
                        "stx %o0, [ %fp + -8 ]; "
                        "call 0x0; "
                        "bcc %xcc, 0x0; "
                        "b %xcc, 0x0; "
                        "ret; "
                        "restore; "
                        "retl; "
                        "nop; "
                        "ta 0x6d; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objdump_reads_each_instruction_as_it_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
