/* The same text, emitted by us and assembled by GNU as, comes out the same in both modes. */
#include "helpers/test.h"

#include "emulated/ports/arm/mnemonics.h"

static void assert_assembles_to(struct code *code, const char *text)
{
    const char *path = scratch_write(
        "code.s", formatted(".syntax unified; .%s; %s\n", code->mode ? "thumb" : "arm", text));
    assert_status(run_shell("arm-linux-gnueabihf-as -march=armv7-a -mfpu=neon %s -o %s.o && "
                            "arm-linux-gnueabihf-ld -e 0 -Ttext=0 %s.o -o %s.elf && "
                            "arm-linux-gnueabihf-objcopy -O binary -j .text %s.elf %s.bin",
                            path, path, path, path, path, path),
                  0);
    size_t size = 0;
    const char *expected = read_whole_file(formatted("%s.bin", path), &size);
    code_link(code);
    assert_int_equal(round_up(code->text.size, 4), round_up(size, 4));
    assert_memory_equal(code->text.data, expected, code->text.size);
    code_deinit(code);
}

static struct label begin(struct code *code, uint64_t mode)
{
    code_init(code, &arch_arm, 0);
    code_set_mode(code, mode);
    struct label top = code_new_label(code);
    code_place(code, top);
    return top;
}

static void add_operations(struct code *code)
{
    arm_immediate(code, SUB, ARM_SP, ARM_SP, 508);
    arm_immediate(code, ADD, ARM_SP, ARM_SP, 4096);
    arm_immediate(code, ADD, ARM_R7, ARM_SP, 1020);
    arm_immediate(code, SUB, ARM_IP, ARM_R7, 0x3fc00);
    arm_immediate(code, BIC, 1, 2, 63);
    arm_immediate(code, AND, 1, 2, 0x70);
    arm_operate(code, SUB, ARM_SP, ARM_SP, 1);
    arm_operate(code, ADD, 0, 1, ARM_IP);
    arm_mov(code, ARM_SP, ARM_R7);
    arm_mov_constant(code, ARM_FP, 0xfedc89ab);
    arm_cmp(code, 2, 1);
    arm_cmp(code, ARM_SP, 3);
    arm_tst(code, ARM_IP, 8);
    arm_str(code, 1, ARM_SP, 124);
    arm_ldr(code, ARM_IP, ARM_SP, 0);
    arm_vmov(code, ARM_D0 + 15, 1, 0);
    arm_svc(code);
}

static void add_pushes(struct code *code)
{
    arm_push(code, LISTED(4) | LISTED(ARM_R7) | LISTED(ARM_LR));
    arm_push(code, LISTED(8) | LISTED(ARM_FP));
    arm_push(code, LISTED(9));
    arm_vpush(code, ARM_D0 + 9, 3);
    arm_vpop(code, ARM_D0 + 8, 8);
    arm_pop(code, LISTED(ARM_LR));
    arm_pop(code, LISTED(4) | LISTED(ARM_LR));
    arm_pop(code, LISTED(4) | LISTED(ARM_PC));
}

static void add_transfers(struct code *code, struct label top)
{
    arm_b_if(code, NOT_EQUAL, top);
    arm_bl(code, top);
    arm_mov_address(code, ARM_IP, top);
    arm_blx(code, ARM_IP);
    struct conditional block = arm_begin_if(code, NOT_EQUAL);
    arm_mov(code, 2, 0);
    arm_mov_constant(code, 2, 0);
    arm_bx(code, ARM_LR);
    arm_end_if(code, block);
    block = arm_begin_if(code, NOT_BELOW);
    arm_mov(code, 2, 0);
    arm_b(code, top);
    arm_end_if(code, block);
}

static void each_instruction_is_the_assemblers(void **state)
{
    for (uint64_t mode = 0; mode <= ARM_THUMB; mode++) {
        struct code code;
        struct label top = begin(&code, mode);
        add_operations(&code);
        add_pushes(&code);
        add_transfers(&code, top);
        const char *wide = mode ? ".w" : "";
        arm_nop(&code);
        assert_assembles_to(
            &code,
            formatted(
                ".type top, %%function; top: sub sp, sp, #508; add sp, sp, #4096; add r7, sp, "
                "#1020;"
                "sub ip, r7, #0x3fc00; bic r1, r2, #63; and r1, r2, #0x70; sub sp, sp, r1;"
                "add r0, r1, ip; mov sp, r7; movw fp, #0x89ab; movt fp, #0xfedc; cmp r2, r1;"
                "cmp sp, r3; tst ip, #8; str r1, [sp, #124]; ldr ip, [sp]; vmov d15, r1, r0; svc 0;"
                "push {r4, r7, lr}; push {r8, fp}; push {r9}; vpush {d9-d11}; vpop {d8-d15};"
                "pop {lr}; pop {r4, lr}; pop {r4, pc}; bne top; bl top; movw ip, #:lower16:top;"
                "movt ip, #:upper16:top; blx ip; ittt ne; movne r2, r0; movwne r2, #0; bxne lr;"
                "itt hs; movhs r2, r0; bhs%s top; nop%s",
                wide, wide));
    }
}

static void a_call_to_the_other_mode_is_a_blx_from_either_alignment(void **state)
{
    struct code code;
    struct label arm = begin(&code, 0);
    struct label thumb = code_new_label(&code);
    arm_bl(&code, thumb);
    code_set_mode(&code, ARM_THUMB);
    arm_bl(&code, arm);
    arm_svc(&code);
    code_place(&code, thumb);
    arm_bl(&code, arm);
    arm_immediate(&code, SUB, ARM_SP, ARM_SP, 4092);
    assert_assembles_to(&code, ".arm; .type a, %function; a: bl t; .thumb; bl a; svc 0;"
                               ".type t, %function; t: bl a; subw sp, sp, #4092");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_is_the_assemblers),
        cmocka_unit_test(a_call_to_the_other_mode_is_a_blx_from_either_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
