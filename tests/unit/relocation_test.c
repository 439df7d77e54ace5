/* Hand-written code, linked by truestack and by GNU ld, comes out the same. */
#include "emulated/synth/synthesise.h"
#include "helpers/program.h"
#include "helpers/test.h"

#include <inttypes.h>
#include <string.h>

static void assert_linked_as_ld_does(const char *arch, const char *triple, const char *text)
{
    const struct variant source = {.text = text, .size = strlen(text)};
    const struct program *program =
        PROGRAM({.name = NAME("g")}, {.name = NAME("f"), .assembly = {&source, 1}});
    struct image image;
    struct error error;
    if (!program_check(program, &error) ||
        !synthesise(program, arch_by_name(arch), default_layout_of(arch_by_name(arch)), &image,
                    &error))
        fail_test("%s: %s", arch, error.message);
    const struct function_note *g = &image.notes[1];
    const struct function_note *f = &image.notes[2];

    const char *path = scratch_write("f.s", formatted("%s\n", text));
    assert_status(run_shell("%s-as %s -o %s.o", triple, path, path), 0);
    assert_status(run_shell("%s-ld -e 0 -Ttext=0x%" PRIx64 " --defsym g=0x%" PRIx64
                            " %s.o -o %s.elf",
                            triple, f->start, g->start, path, path),
                  0);
    assert_status(run_shell("%s-objcopy -O binary -j .text %s.elf %s.bin", triple, path, path), 0);
    size_t size = 0;
    const char *expected = read_whole_file(formatted("%s.bin", path), &size);
    const struct section *section = module_section(image.modules, ".text");
    assert_int_equal(f->end - f->start, size);
    assert_memory_equal(section->bytes + (f->start - section->address), expected, size);
    image_deinit(&image);
}

static void x86_64_relocations_match_the_linkers(void **state)
{
    assert_linked_as_ld_does(
        "x86_64", "x86_64-linux-gnu",
        "call g; jne g; jrcxz g; lea g+3(%rip), %rax; movabs $g+0x123456789, %rax;"
        "mov $g, %eax; mov $g-0x500000, %rax; .quad g - .");
}

static void aarch64_relocations_match_the_linkers(void **state)
{
    assert_linked_as_ld_does(
        "aarch64", "aarch64-linux-gnu",
        ".set far, g + 0x123456789000; bl g; b g; b.eq g; tbz x0, 1, g; ldr w0, g; adr x0, g+3;"
        "adrp x0, g+0x7000; add x0, x0, :lo12:g+1; ldrb w0, [x0, :lo12:g+1];"
        "ldrh w0, [x0, :lo12:g+2]; ldr w0, [x0, :lo12:g]; movz x0, :abs_g3:far;"
        "movz x0, :abs_g2:far; movk x0, :abs_g2_nc:far; movz x0, :abs_g1:g; movk x0, "
        ":abs_g1_nc:far;"
        "movk x0, :abs_g0_nc:far; .word g, g - .; .xword far, g - .");
}

static void sparcv9_relocations_match_the_linkers(void **state)
{
    assert_linked_as_ld_does(
        "sparcv9", "sparc64-linux-gnu",
        "call g; ba g; be %xcc, g; brz %o0, g; set g, %o0; setx g+0x123456789abcd, %g1, %o0;"
        "sethi %h44(g+0x123456789), %o0; or %o0, %m44(g+0x123456789), %o0;"
        "or %o0, %l44(g+0x123456789), %o0; sethi %pc22(g), %o0; or %o0, %pc10(g), %o0;"
        ".word g, %r_disp32(g); .8byte g");
}

static void riscv64_relocations_match_the_linkers(void **state)
{
    assert_linked_as_ld_does(
        "riscv64", "riscv64-linux-gnu",
        ".option norelax; .option rvc; 1: call g; tail g; call g+0x7fe; jal g; jal g+0x5aaaa;"
        "c.j 1b; c.beqz a0, 1b; c.j 2f; c.bnez a0, 2f; bltu a0, a1, 1b; bge a0, a1, 3f;"
        "lla a0, g+0x900; ld a0, g+0x123456; sd a0, g-0x801, t1; lui a0, %hi(g+0x800);"
        "addi a0, a0, %lo(g+0x800); sd a0, %lo(g+0x7a5)(a0); .skip 106; 2: .skip 2500; 3:"
        ".word g, g - 1b; .quad g, g - 2b; .2byte 3b - 1b; .byte 2b - 1b, 0, 0, 0");
}

static void arm_relocations_match_the_linkers(void **state)
{
    assert_linked_as_ld_does(
        "arm", "arm-linux-gnueabihf",
        ".syntax unified; .arch armv7-a; bl g; b g; bleq g+8; movw r0, #:lower16:g+0x1234;"
        "movt r0, #:upper16:g-4; movw r0, #:lower16:g-.; movt r0, #:upper16:g-.;"
        ".thumb; blx g; nop; blx g; movw r0, #:lower16:g+0x7edc; movt r0, #:upper16:g+0x7edc;"
        "bl far; b.w far; beq.w far; b.n far; bne.n far; .global far; .thumb_func; far: nop;"
        ".balign 4; .word g+3, g - ., far");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_64_relocations_match_the_linkers),
        cmocka_unit_test(aarch64_relocations_match_the_linkers),
        cmocka_unit_test(sparcv9_relocations_match_the_linkers),
        cmocka_unit_test(riscv64_relocations_match_the_linkers),
        cmocka_unit_test(arm_relocations_match_the_linkers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
