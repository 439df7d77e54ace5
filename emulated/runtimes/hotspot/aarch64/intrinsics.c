/* Ready-made code for AArch64. `show --format code` disassembles it. */
#include "emulated/runtimes/hotspot/aarch64/port.h"

/** The sp moves by sums and masks. */
static const char sums[] = "\x4b\x00\x80\xd2"  // mov x11, #2
                           "\xff\x73\x2b\xcb"  // sub sp, sp, x11, uxtx #4
                           "\xff\x83\x00\x91"  // add sp, sp, #32
                           "\x11\x02\x80\xd2"  // mov x17, #16
                           "\xff\xe7\x31\xcb"  // sub sp, sp, x17, sxtx #1
                           "\xff\x83\x00\x91"  // add sp, sp, #32
                           "\xff\x07\x40\xd1"  // sub sp, sp, #1, lsl #12
                           "\xff\xc3\x3f\x91"  // add sp, sp, #4080
                           "\xff\x43\x00\x91"  // add sp, sp, #16
                           "\xea\x03\x00\x91"  // mov x10, sp
                           "\x4f\x11\x0b\xcb"  // sub x15, x10, x11, lsl #4
                           "\xff\x01\x00\x91"  // mov sp, x15
                           "\xf1\x0d\x0b\x8b"  // add x17, x15, x11, lsl #3
                           "\x2e\x42\x00\xb1"  // adds x14, x17, #16
                           "\xff\x03\x00\xf1"  // cmp sp, #0
                           "\xff\x63\x2b\xeb"  // cmp sp, x11
                           "\xef\x03\x0e\xaa"  // mov x15, x14
                           "\xff\x01\x00\x91"  // mov sp, x15
                           "\xea\x07\x00\xd1"  // sub x10, sp, #1
                           "\x5f\xed\x7c\x92"  // and sp, x10, #-16
                           "\xff\x43\x00\x91"  // add sp, sp, #16
                           "\x6b\xff\x80\xd2"  // mov x11, #0x7fb
                           "\x6b\x11\x7c\x92"  // and x11, x11, #0x1f0
                           "\xff\x63\x2b\xcb"  // sub sp, sp, x11
                           "\xff\xc3\x07\x91"; // add sp, sp, #0x1f0

/** It moves by constants and distances that are built in registers. */
static const char constants[] = "\xeb\x01\x80\x92"  // movn x11, #15
                                "\xff\x63\x2b\x8b"  // add sp, sp, x11
                                "\xff\x43\x00\x91"  // add sp, sp, #16
                                "\x2b\x00\xe0\xd2"  // movz x11, #1, lsl #48
                                "\x2b\x04\x90\xf2"  // movk x11, #0x8021
                                "\x0b\x04\x90\xf2"  // movk x11, #0x8020
                                "\x0b\x00\xe0\xf2"  // movk x11, #0, lsl #48
                                "\x6b\x00\xa0\xf2"  // movk x11, #3, lsl #16
                                "\x6b\xe1\x40\xd1"  // sub x11, x11, #0x38, lsl #12
                                "\xff\x63\x2b\xcb"  // sub sp, sp, x11
                                "\xff\x83\x00\x91"  // add sp, sp, #32
                                "\xeb\x07\x7c\xb2"  // orr x11, xzr, #0x30
                                "\xff\x63\x2b\xcb"  // sub sp, sp, x11
                                "\xff\xc3\x00\x91"  // add sp, sp, #48
                                "\xef\xeb\x7a\xb2"  // orr x15, xzr, #0xffffffffffffffc1
                                "\xef\x05\x00\xd1"  // sub x15, x15, #1
                                "\xff\x63\x2f\x8b"  // add sp, sp, x15
                                "\xff\x03\x01\x91"  // add sp, sp, #64
                                "\xca\xff\xff\x30"  // 1: adr x10, 1b - 7
                                "\x2b\x00\x00\x30"  // adr x11, 1b + 9
                                "\x6b\x01\x0a\xcb"  // sub x11, x11, x10
                                "\xff\x63\x2b\xcb"  // sub sp, sp, x11
                                "\xff\x43\x00\x91"  // add sp, sp, #16
                                "\x0a\x00\x00\x50"  // 3: adr x10, 3b + 2
                                "\xeb\xff\x3f\x70"  // adr x11, 3b + 0x80003
                                "\x6b\x01\x0a\xcb"  // sub x11, x11, x10
                                "\x6b\x01\x42\xd1"  // sub x11, x11, #0x80, lsl #12
                                "\xff\x73\x2b\xcb"  // sub sp, sp, x11, uxtx #4
                                "\xff\x43\x00\x91"  // add sp, sp, #16
                                "\x0b\x00\x00\xb0"  // 2: adrp x11, the next page
                                "\xea\xff\xff\x10"  // adr x10, 2b
                                "\x4a\xcd\x74\x92"  // and x10, x10, #-4096
                                "\x6b\x01\x0a\xcb"  // sub x11, x11, x10
                                "\xff\x63\x2b\xcb"  // sub sp, sp, x11
                                "\xff\x07\x40\x91"; // add sp, sp, #1, lsl #12

/** It moves by loads and stores, and passes through memory. */
static const char transfers[] = "\xfe\x0f\x1f\xf8"  // str x30, [sp, #-16]!
                                "\xfe\x03\x1f\xaa"  // mov x30, xzr
                                "\xfe\x07\x41\xf8"  // ldr x30, [sp], #16
                                "\xeb\x03\x00\x91"  // mov x11, sp
                                "\xff\xc3\x00\xd1"  // sub sp, sp, #48
                                "\xeb\x17\x00\xf9"  // str x11, [sp, #40]
                                "\xea\xc3\x00\x91"  // add x10, sp, #48
                                "\x4f\x81\x5f\xf8"  // ldur x15, [x10, #-8]
                                "\xef\x7b\x01\xa9"  // stp x15, x30, [sp, #16]
                                "\xfe\x03\x1f\xaa"  // mov x30, xzr
                                "\xeb\x03\x00\x91"  // mov x11, sp
                                "\x6b\x79\x41\xa9"  // ldp x11, x30, [x11, #16]
                                "\x7f\x01\x00\x91"  // mov sp, x11
                                "\xf1\x03\x00\x91"  // mov x17, sp
                                "\xfe\x47\xbf\xa9"  // stp x30, x17, [sp, #-16]!
                                "\xf1\x03\x00\x91"  // mov x17, sp
                                "\x3e\x46\x40\xa9"  // ldp x30, x17, [x17]
                                "\x3f\x02\x00\x91"  // mov sp, x17
                                "\xef\x03\x00\x91"  // mov x15, sp
                                "\xff\x3f\xbf\xa9"  // stp xzr, x15, [sp, #-16]!
                                "\xeb\x03\x00\x91"  // mov x11, sp
                                "\x6b\x45\x40\xa9"  // ldp x11, x17, [x11]
                                "\xff\x63\x2b\x8b"  // add sp, sp, x11
                                "\x3f\x02\x00\x91"  // mov sp, x17
                                "\xef\x03\x00\x91"  // mov x15, sp
                                "\xea\x13\x40\xd1"  // sub x10, sp, #4, lsl #12
                                "\x4a\x41\x00\xd1"  // sub x10, x10, #16
                                "\xff\x43\x00\xd1"  // sub sp, sp, #16
                                "\x4f\x01\x20\xf9"  // str x15, [x10, #16384]
                                "\xeb\x03\x40\xf9"  // ldr x11, [sp]
                                "\x7f\x01\x00\x91"  // mov sp, x11
                                "\xe0\x07\xbf\xad"  // stp q0, q1, [sp, #-32]!
                                "\xe0\x07\xc1\x6c"  // ldp d0, d1, [sp], #16
                                "\xe0\x07\xc2\x28"  // ldp w0, w1, [sp], #16
                                "\xe0\x07\xbc\x2d"  // stp s0, s1, [sp, #-32]!
                                "\xe0\x07\xc2\x68"  // ldpsw x0, x1, [sp], #16
                                "\xe1\x07\x81\xb8"  // ldrsw x1, [sp], #16
                                "\xe1\x0f\x9e\x3c"  // str q1, [sp, #-32]!
                                "\xe1\x07\x41\xfc"  // ldr d1, [sp], #16
                                "\xe1\x07\x41\xb8"  // ldr w1, [sp], #16
                                "\xe0\x07\xac\xa9"  // stp x0, x1, [sp, #-320]!
                                "\xe0\x07\xd4\xa8"  // ldp x0, x1, [sp], #320
                                "\xe1\x0f\x13\xf8"  // str x1, [sp, #-208]!
                                "\xe1\x07\x4d\xf8"  // ldr x1, [sp], #208
                                "\xff\x83\x05\xd1"  // sub sp, sp, #352
                                "\xe1\x7f\x9f\x4c"  // st1 {v1.2d}, [sp], #16
                                "\xe0\xaf\xdf\x4c"  // ld1 {v0.2d, v1.2d}, [sp], #32
                                "\xe0\x6f\xdf\x4c"  // ld1 {v0.2d - v2.2d}, [sp], #48
                                "\xe0\x2f\xdf\x4c"  // ld1 {v0.2d - v3.2d}, [sp], #64
                                "\xe0\x83\xdf\x0c"  // ld2 {v0.8b, v1.8b}, [sp], #16
                                "\xe0\x4f\xdf\x4c"  // ld3 {v0.2d - v2.2d}, [sp], #48
                                "\xe0\x0f\xdf\x4c"  // ld4 {v0.2d - v3.2d}, [sp], #64
                                "\xe0\x7f\x40\x4c"  // ld1 {v0.2d}, [sp]
                                "\x0b\x08\x80\xd2"  // mov x11, #64
                                "\xe0\x7f\xcb\x4c"  // ld1 {v0.2d}, [sp], x11
                                "\xeb\x03\x00\x91"  // mov x11, sp
                                "\xe3\x03\x80\xf9"  // prfm pldl2strm, [sp]
                                "\xe3\x03\x0b\xaa"  // mov x3, x11
                                "\xe3\x03\x80\xf9"  // prfm pldl2strm, [sp]
                                "\xff\x03\x40\xb9"  // ldr wzr, [sp]
                                "\x7f\x00\x00\x91"; // mov sp, x3

/** Only the right side of each branch leaves it as it should be. */
static const char branches[] = "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\xff\x03\x1f\xeb"  // cmp xzr, xzr
                               "\x60\x00\x00\x54"  // b.eq 1f
                               "\x00\x00\x20\xd4"  // brk #0
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\x2b\x00\x80\xd2"  // 1: mov x11, #1
                               "\x6b\x00\x00\xb5"  // cbnz x11, 2f
                               "\x01\x00\x00\x00"  // udf #1
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\x7f\x01\x08\xb6"  // 2: tbz xzr, #33, 4f
                               "\x00\x00\x40\xd4"  // hlt #0
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\x7f\x01\x00\xf1"  // 3: cmp x11, #0
                               "\x81\x00\x00\x54"  // b.ne 8f
                               "\x00\x00\x20\xd4"  // brk #0
                               "\x3f\x01\x00\xb4"  // 9: cbz xzr, 6f
                               "\x00\x00\x20\xd4"  // brk #0
                               "\xdf\xff\xff\xb4"  // 8: cbz xzr, 9b
                               "\x01\x00\xa0\xd4"  // dcps1
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\x02\x00\x00\x14"  // 4: b 5f
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\xcb\xfe\x07\x37"  // 5: tbnz x11, #0, 3b
                               "\xff\xff\xff\x17"  // b 5b
                               "\x0f\x00\x80\xd2"  // 6: mov x15, #0
                               "\x6f\x00\x00\xb4"  // cbz x15, 7f
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\xe0\x01\x1f\xd6"  // br x15
                               "\xff\x43\x00\x91"  // 7: add sp, sp, #16
                               "\x6b\x00\x00\x10"  // adr x11, 1f
                               "\x60\x01\x1f\xd6"  // br x11
                               "\xff\x43\x00\xd1"  // sub sp, sp, #16
                               "\x1f\x20\x03\xd5"; // 1: nop

/** C's registers are changed, and come back by other ways than a load from the stack. */
static const char registers[] = "\xf3\x03\x33\xaa"  // mvn x19, x19
                                "\xf3\x03\x33\xaa"  // mvn x19, x19
                                "\x5a\x1f\x40\xd2"  // eor x26, x26, #0xff
                                "\x5a\x1f\x40\xd2"  // eor x26, x26, #0xff
                                "\xa1\x02\x67\x9e"  // fmov d1, x21
                                "\x15\x00\x80\xd2"  // mov x21, #0
                                "\x35\x00\x66\x9e"  // fmov x21, d1
                                "\xe1\x1e\x18\x4e"  // mov v1.d[1], x23
                                "\x17\x00\x80\xd2"  // mov x23, #0
                                "\x37\x3c\x18\x4e"  // umov x23, v1.d[1]
                                "\x6a\x42\x00\xd1"  // sub x10, x19, #16
                                "\x0b\x00\x80\x92"  // movn x11, #0
                                "\x0b\x02\x80\xf2"  // movk x11, #16
                                "\x0b\x00\xa0\xf2"  // movk x11, #0, lsl #16
                                "\x13\x00\x80\xd2"  // mov x19, #0
                                "\x53\x41\x2b\x8b"  // add x19, x10, w11, uxtw
                                "\x0a\x00\x80\x92"  // movn x10, #0
                                "\x0a\x02\x80\xf2"  // movk x10, #16
                                "\x0a\x00\xa0\xf2"  // movk x10, #0, lsl #16
                                "\xea\x2b\xbe\xa9"  // stp x10, x10, [sp, #-32]!
                                "\x73\x42\x00\xd1"  // sub x19, x19, #16
                                "\x0b\x00\x80\xd2"  // mov x11, #0
                                "\xeb\x03\x40\xb9"  // ldr w11, [sp]
                                "\x73\x02\x0b\x8b"  // add x19, x19, x11
                                "\x73\x42\x00\xd1"  // sub x19, x19, #16
                                "\x0b\x00\x80\xd2"  // mov x11, #0
                                "\xeb\x03\x80\xb9"  // ldrsw x11, [sp]
                                "\x73\x02\x0b\x8b"  // add x19, x19, x11
                                "\x73\x42\x00\xd1"  // sub x19, x19, #16
                                "\x0b\x00\x80\xd2"  // mov x11, #0
                                "\xeb\x3f\x40\x29"  // ldp w11, w15, [sp]
                                "\x73\x02\x0b\x8b"  // add x19, x19, x11
                                "\x08\x41\x61\x1e"  // fneg d8, d8
                                "\x08\x41\x61\x1e"  // fneg d8, d8
                                "\xef\x41\x61\x1e"  // fneg d15, d15
                                "\xef\x41\x61\x1e"  // fneg d15, d15
                                "\xe9\x03\x00\xfd"  // str d9, [sp]
                                "\x49\x01\x67\x9e"  // fmov d9, x10
                                "\xe9\x03\x40\xfd"  // ldr d9, [sp]
                                "\xeb\x07\x80\x3d"  // str q11, [sp, #16]
                                "\x4b\x01\x67\x9e"  // fmov d11, x10
                                "\xeb\x07\xc0\x3d"  // ldr q11, [sp, #16]
                                "\xed\x3b\x00\x6d"  // stp d13, d14, [sp]
                                "\x4d\x01\x67\x9e"  // fmov d13, x10
                                "\x4e\x01\x67\x9e"  // fmov d14, x10
                                "\xee\x37\x40\x6d"  // ldp d14, d13, [sp]
                                "\xee\x37\x00\x6d"  // stp d14, d13, [sp]
                                "\xed\x3b\x40\x6d"  // ldp d13, d14, [sp]
                                "\xe9\x2f\x00\x0c"  // st1 {v9.1d - v12.1d}, [sp]
                                "\x49\x01\x67\x9e"  // fmov d9, x10
                                "\x4c\x01\x67\x9e"  // fmov d12, x10
                                "\xe9\x2f\x40\x0c"  // ld1 {v9.1d - v12.1d}, [sp]
                                "\xff\x83\x00\x91"; // add sp, sp, #32

/** A jump whose target no walker can know, as in a switch. */
static const char computed_jump[] = "\xab\x00\x00\x10"  // adr x11, 1f
                                    "\xeb\x03\x2b\xaa"  // mvn x11, x11
                                    "\xeb\x03\x2b\xaa"  // mvn x11, x11
                                    "\x60\x01\x1f\xd6"  // br x11
                                    "\xff\x43\x00\xd1"  // sub sp, sp, #16
                                    "\x1f\x20\x03\xd5"; // 1: nop

const struct hotspot_bytes hotspot_aarch64_intrinsics[INTRINSIC_COUNT] = {
    [INTRINSIC_SUMS] = {sums, sizeof sums - 1},
    [INTRINSIC_CONSTANTS] = {constants, sizeof constants - 1},
    [INTRINSIC_TRANSFERS] = {transfers, sizeof transfers - 1},
    [INTRINSIC_BRANCHES] = {branches, sizeof branches - 1},
    [INTRINSIC_REGISTERS] = {registers, sizeof registers - 1},
    [INTRINSIC_SWITCH] = {computed_jump, sizeof computed_jump - 1},
};
