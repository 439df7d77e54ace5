#include "helpers/listing.h"

#include "emulated/ports/aarch64/mnemonics.h"

static void objdump_reads_each_instruction_as_it_was_meant(void **state)
{
    struct code code;
    code_init(&code, &arch_aarch64, 0);
    struct label top = code_new_label(&code);
    code_place(&code, top);
    add_constant(&code, AARCH64_FP, AARCH64_SP, 4095);
    sub_constant(&code, AARCH64_SP, AARCH64_SP, 1 << 20);
    and_constant(&code, AARCH64_SP, 10, (uint64_t)-64);
    and_constant(&code, 1, 2, 0x70);
    mov(&code, 15, AARCH64_SP);
    add(&code, 9, 9, 14);
    sub(&code, AARCH64_SP, AARCH64_SP, 10);
    cmp(&code, AARCH64_SP, 10);
    mov_constant(&code, 9, 0xc500000000000007);
    fmov(&code, AARCH64_V8, 10);
    move_pair(&code, STORE, AARCH64_FP, AARCH64_LR, PRE_INDEX, -504);
    move_pair(&code, LOAD, AARCH64_V8, AARCH64_V8 + 7, POST_INDEX, 496);
    move_pair(&code, LOAD, 19, 20, OFFSET, 16);
    move_single(&code, STORE, AARCH64_V8, PRE_INDEX, -240);
    move_single(&code, LOAD, AARCH64_LR, POST_INDEX, 16);
    move_single(&code, LOAD, XZR, OFFSET, 168);
    bl(&code, top);
    branch(&code, top);
    branch_if(&code, HIGHER_OR_SAME, top);
    ret(&code);
    svc(&code);
    store_at(&code, 9, 10);
    blr(&code, 16);
    br(&code, 16);
    sign_return_address(&code, false);
    sign_return_address(&code, true);
    authenticate_return_address(&code, false);
    authenticate_return_address(&code, true);
    authenticate_and_return(&code, false);
    authenticate_and_return(&code, true);
    assert_string_equal(disassemble(&code, "-m aarch64"),
                        "add x29, sp, #0xfff; "
                        "sub sp, sp, #0x100, lsl #12; "
                        "and sp, x10, #0xffffffffffffffc0; "
                        "and x1, x2, #0x70; "
                        "mov x15, sp; "
                        "add x9, x9, x14, uxtx; "
                        "sub sp, sp, x10; "
                        "cmp sp, x10; "
                        "mov x9, #0x7; movk x9, #0xc500, lsl #48; "
                        "fmov d8, x10; "
                        "stp x29, x30, [sp, #-504]!; "
                        "ldp d8, d15, [sp], #496; "
                        "ldp x19, x20, [sp, #16]; "
                        "str d8, [sp, #-240]!; "
                        "ldr x30, [sp], #16; "
                        "ldr xzr, [sp, #168]; "
                        "bl 0x0; "
                        "b 0x0; "
                        "b.cs 0x0; "
                        "ret; "
                        "svc #0x0; "
                        "str x9, [x10]; blr x16; br x16; "
                        "paciasp; pacibsp; autiasp; autibsp; retaa; retab; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objdump_reads_each_instruction_as_it_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
