/* Ready-made code for x86_64. `show --format code` disassembles it. */
#include "emulated/runtimes/hotspot/x86_64/port.h"

/** The sp moves by sums and masks. */
static const char sums[] = "\x49\xc7\xc1\x18\x00\x00\x00" // mov r9, 24
                           "\x4c\x29\xcc"                 // sub rsp, r9
                           "\x48\x83\xc4\x08"             // add rsp, 8
                           "\x48\xc7\xc1\x10\x00\x00\x00" // mov rcx, 16
                           "\x48\x01\xcc"                 // add rsp, rcx
                           "\x48\xc7\xc2\x03\x00\x00\x00" // mov rdx, 3
                           "\x48\x83\xec\x20"             // sub rsp, 32
                           "\x48\x8d\x64\xd4\x08"         // lea rsp, [rsp+rdx*8+8]
                           "\x49\x89\xe0"                 // mov r8, rsp
                           "\x48\x83\xe4\xc0"             // and rsp, -64
                           "\x49\x29\xe0"                 // sub r8, rsp
                           "\x4c\x01\xc4"                 // add rsp, r8
                           "\x48\xc7\xc6\x7b\x00\x00\x00" // mov rsi, 0x7b
                           "\x48\x83\xe6\x1c"             // and rsi, 0x1c
                           "\x48\x29\xf4"                 // sub rsp, rsi
                           "\x48\x83\xc4\x18"             // add rsp, 24
                           "\x49\x89\xe1"                 // mov r9, rsp
                           "\x31\xc0"                     // xor eax, eax
                           "\x4d\x89\xca"                 // mov r10, r9
                           "\x4d\x89\xd3"                 // mov r11, r10
                           "\x50"                         // push rax
                           "\x4c\x89\xdf"                 // mov rdi, r11
                           "\x48\x89\xfc"                 // mov rsp, rdi
                           "\x48\x39\xc4"                 // cmp rsp, rax
                           "\x48\x85\xe0"                 // test rax, rsp
                           "\x48\x85\xc4"                 // test rsp, rax
                           "\x48\x0f\xba\xe4\x00";        // bt rsp, 0

/** It moves by constants and distances that are built in registers. */
static const char constants[] =
    "\x48\xb8\x10\x00\x00\x00\x01\x00\x00\x00" // movabs rax, 0x100000010
    "\x48\xb9\x00\x00\x00\x00\x01\x00\x00\x00" // movabs rcx, 0x100000000
    "\x48\x29\xc8"                             // sub rax, rcx
    "\x48\x29\xc4"                             // sub rsp, rax
    "\x48\x83\xc4\x10"                         // add rsp, 16
    "\x48\x8d\x35\x1f\x00\x00\x00"             // lea rsi, [rip+31]
    "\x48\x8d\x3d\x00\x00\x00\x00"             // lea rdi, [rip]
    "\x48\x29\xfe"                             // sub rsi, rdi
    "\x48\x29\xf4"                             // sub rsp, rsi
    "\x48\x83\xc4\x18"                         // add rsp, 24
    "\xe8\x00\x00\x00\x00"                     // call 1f
    "\x48\x83\xc4\x08";                        // 1: add rsp, 8

/** It moves by loads and stores, and passes through memory. */
static const char transfers[] = "\x54"                         // push rsp
                                "\xff\x34\x24"                 // push qword ptr [rsp]
                                "\x58"                         // pop rax
                                "\x9c"                         // pushfq
                                "\x9d"                         // popfq
                                "\x6a\x01"                     // push 1
                                "\x59"                         // pop rcx
                                "\x48\x89\xc4"                 // mov rsp, rax
                                "\x48\x83\xec\x10"             // sub rsp, 16
                                "\x48\x8d\x4c\x24\x10"         // lea rcx, [rsp+16]
                                "\x48\x89\x4c\x24\x08"         // mov [rsp+8], rcx
                                "\x48\xc7\xc1\x00\x00\x00\x00" // mov rcx, 0
                                "\x48\xc7\xc2\x01\x00\x00\x00" // mov rdx, 1
                                "\x48\x8b\x24\xd4"             // mov rsp, [rsp+rdx*8]
                                "\x55"                         // push rbp
                                "\x48\x89\xe5"                 // mov rbp, rsp
                                "\x48\x89\x6d\xf8"             // mov [rbp-8], rbp
                                "\x48\xc7\xc5\x00\x00\x00\x00" // mov rbp, 0
                                "\x48\x8b\x6c\x24\xf8"         // mov rbp, [rsp-8]
                                "\x48\x83\xec\x20"             // sub rsp, 32
                                "\xc9"                         // leave
                                "\x54"                         // push rsp
                                "\x85\x04\x24"                 // test [rsp], eax
                                "\xf7\x04\x24\x01\x00\x00\x00" // test dword ptr [rsp], 1
                                "\x5c";                        // pop rsp

/** Only the right side of each branch leaves it as it should be. */
static const char branches[] = "\x50"                         // push rax
                               "\x31\xc0"                     // xor eax, eax
                               "\x74\x03"                     // jz 1f
                               "\x0f\x0b"                     // ud2
                               "\x50"                         // push rax
                               "\x74\x02"                     // 1: jz 2f
                               "\xf4"                         // hlt
                               "\x50"                         // push rax
                               "\x74\x05"                     // 2: jz 4f
                               "\xcc"                         // int3
                               "\x50"                         // push rax
                               "\xeb\x05"                     // 3: jmp 5f
                               "\x50"                         // push rax
                               "\x74\xfb"                     // 4: jz 3b
                               "\xeb\xfc"                     // jmp 4b
                               "\x48\xc7\xc1\x00\x00\x00\x00" // 5: mov rcx, 0
                               "\x74\x03"                     // jz 6f
                               "\x50"                         // push rax
                               "\xff\xe1"                     // jmp rcx
                               "\x58"                         // 6: pop rax
                               "\x48\x8d\x0d\x03\x00\x00\x00" // lea rcx, [rip+7f]
                               "\xff\xe1"                     // jmp rcx
                               "\x50"                         // push rax
                               "\x90";                        // 7: nop

/** C's registers are changed, and come back by other ways than a load from the stack. */
static const char registers[] = "\x48\xf7\xd3"                 // not rbx
                                "\x48\xf7\xd3"                 // not rbx
                                "\x49\xc1\xcd\x08"             // ror r13, 8
                                "\x49\xc1\xc5\x08"             // rol r13, 8
                                "\x66\x49\x0f\x6e\xce"         // movq xmm1, r14
                                "\x49\xc7\xc6\x00\x00\x00\x00" // mov r14, 0
                                "\x66\x49\x0f\x7e\xce"         // movq r14, xmm1
                                "\x48\x89\xd8"                 // mov rax, rbx
                                "\x48\xc7\xc3\x00\x00\x00\x00" // mov rbx, 0
                                "\x48\x93"                     // xchg rax, rbx
                                "\x48\xc7\xc1\xff\xff\xff\xff" // mov rcx, -1
                                "\x48\x89\xd8"                 // mov rax, rbx
                                "\x48\xc7\xc3\x00\x00\x00\x00" // mov rbx, 0
                                "\x48\x21\xc1"                 // and rcx, rax
                                "\x48\x89\xcb"                 // mov rbx, rcx
                                "\x49\x83\xed\x10"             // sub r13, 16
                                "\x48\xc7\xc1\x00\x00\x00\x00" // mov rcx, 0
                                "\xb9\x10\x00\x00\x00"         // mov ecx, 16
                                "\x49\x01\xcd"                 // add r13, rcx
                                "\x49\x83\xed\x10"             // sub r13, 16
                                "\x48\xc7\xc1\xf0\xff\xff\xff" // mov rcx, -16
                                "\xf6\xd9"                     // neg cl
                                "\x0f\xb6\xd1"                 // movzx edx, cl
                                "\x49\x01\xd5"                 // add r13, rdx
                                "\x49\x83\xee\x10"             // sub r14, 16
                                "\x6a\x10"                     // push 16
                                "\x4c\x03\x34\x24"             // add r14, [rsp]
                                "\x58"                         // pop rax
                                "\x66\x49\x0f\x6e\xd5"         // movq xmm2, r13
                                "\x49\xc7\xc5\x00\x00\x00\x00" // mov r13, 0
                                "\x66\x49\x0f\x3a\x16\xd5\x00" // pextrq r13, xmm2, 0
                                "\x66\x49\x0f\x6e\xd5"         // movq xmm2, r13
                                "\x49\xc7\xc5\x00\x00\x00\x00" // mov r13, 0
                                "\x66\x48\x0f\x7e\xd1"         // movq rcx, xmm2
                                "\x48\x39\xc0"                 // cmp rax, rax
                                "\x4c\x0f\x44\xe9"             // cmove r13, rcx
                                "\x53"                         // push rbx
                                "\x48\xc7\xc3\x00\x00\x00\x00" // mov rbx, 0
                                "\x48\xc7\xc0\x00\x00\x00\x00" // mov rax, 0
                                "\x48\x89\xe6"                 // mov rsi, rsp
                                "\x48\xad"                     // lodsq
                                "\x48\x89\xc3"                 // mov rbx, rax
                                "\x48\xc7\xc0\xff\xff\xff\xff" // mov rax, -1
                                "\x48\xc7\xc2\x00\x00\x00\x00" // mov rdx, 0
                                "\x48\x83\xeb\xff"             // sub rbx, -1
                                "\x48\x99"                     // cqo
                                "\x48\x01\xd3"                 // add rbx, rdx
                                "\x48\xc7\xc3\x00\x00\x00\x00" // mov rbx, 0
                                "\x48\x89\xe0"                 // mov rax, rsp
                                "\x48\x0f\xb1\x24\x24"         // cmpxchg [rsp], rsp
                                "\x48\x89\xc3"                 // mov rbx, rax
                                "\x48\x83\xc4\x08";            // add rsp, 8

/** A jump whose target no walker can know, as in a switch. */
static const char computed_jump[] = "\x48\x8d\x0d\x09\x00\x00\x00" // lea rcx, [rip+1f]
                                    "\x48\xf7\xd1"                 // not rcx
                                    "\x48\xf7\xd1"                 // not rcx
                                    "\xff\xe1"                     // jmp rcx
                                    "\x50"                         // push rax
                                    "\x90";                        // 1: nop

const struct hotspot_bytes hotspot_x86_64_intrinsics[INTRINSIC_COUNT] = {
    [INTRINSIC_SUMS] = {sums, sizeof sums - 1},
    [INTRINSIC_CONSTANTS] = {constants, sizeof constants - 1},
    [INTRINSIC_TRANSFERS] = {transfers, sizeof transfers - 1},
    [INTRINSIC_BRANCHES] = {branches, sizeof branches - 1},
    [INTRINSIC_REGISTERS] = {registers, sizeof registers - 1},
    [INTRINSIC_SWITCH] = {computed_jump, sizeof computed_jump - 1},
};
