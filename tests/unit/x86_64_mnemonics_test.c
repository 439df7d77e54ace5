#include "helpers/listing.h"

#include "emulated/ports/x86_64/mnemonics.h"

static void objdump_reads_each_instruction_as_it_was_meant(void **state)
{
    struct code code;
    code_init(&code, &arch_x86_64, 0);
    struct label top = code_new_label(&code);
    code_place(&code, top);
    push(&code, X86_64_RBX);
    pop(&code, X86_64_R12);
    push_memory(&code, X86_64_R10, -8);
    mov(&code, X86_64_RBP, X86_64_RSP);
    mov_constant(&code, X86_64_RDI, 231);
    mov_constant(&code, X86_64_R9, 0xc5000001a0000000);
    store(&code, X86_64_RSP, 0, X86_64_RAX);
    store(&code, X86_64_R13, 0, X86_64_RCX);
    lea(&code, X86_64_R11, X86_64_R12, -0x100000);
    op(&code, CMP, X86_64_RSI, X86_64_R9);
    op(&code, XOR, X86_64_R8, X86_64_RDX);
    op_constant(&code, AND, X86_64_RSP, -64);
    op_constant(&code, SUB, X86_64_RSP, 128);
    touch(&code, X86_64_RSP);
    call(&code, top);
    jmp(&code, top);
    jump_if(&code, ABOVE_OR_EQUAL, top);
    leave(&code);
    ret(&code);
    system_call(&code);
    assert_string_equal(disassemble(&code, "-m i386:x86-64 -M intel"),
                        "push rbx; "
                        "pop r12; "
                        "push QWORD PTR [r10-0x8]; "
                        "mov rbp,rsp; "
                        "mov edi,0xe7; "
                        "movabs r9,0xc5000001a0000000; "
                        "mov QWORD PTR [rsp],rax; "
                        "mov QWORD PTR [r13+0x0],rcx; "
                        "lea r11,[r12-0x100000]; "
                        "cmp rsi,r9; "
                        "xor r8,rdx; "
                        "and rsp,0xffffffffffffffc0; "
                        "sub rsp,0x80; "
                        "or QWORD PTR [rsp],0x0; "
                        "call 0x0; "
                        "jmp 0x0; "
                        "jae 0x0; "
                        "leave; "
                        "ret; "
                        "syscall; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objdump_reads_each_instruction_as_it_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
