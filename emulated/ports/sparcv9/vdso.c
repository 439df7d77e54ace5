/* Linux builds this vDSO with full tables. The signal trampoline is the C library's. */
#include "emulated/arch/vdso.h"

#include "emulated/ports/sparcv9/sparcv9.h"

static void emit(struct bytes *code, uint32_t syscall_number)
{
    bytes_add_word(code, 4, 0x82102000 | syscall_number); // mov number, %g1
    bytes_add_word(code, 4, 0x91d0206d);                  // ta 0x6d
    bytes_add_word(code, 4, 0x2a680002);                  // bcs,a %xcc, .+8
    bytes_add_word(code, 4, 0x90200008);                  //  neg %o0
    bytes_add_word(code, 4, 0x81c3e008);                  // retl
    bytes_add_word(code, 4, 0x01000000);                  //  nop
}

static const uint8_t entry_rules[] = {0x0c, 0x0e, 0xff, 0x0f}; // .cfi_def_cfa %sp, 2047

const struct arch_vdso sparcv9_vdso = {
    .version = "LINUX_2.6",
    .functions =
        (const struct vdso_function[]){{"__vdso_clock_gettime", "clock_gettime", 257, true},
                                       {"__vdso_gettimeofday", "gettimeofday", 116, true},
                                       {0}},
    .emit = emit,
    .return_column = SPARC_O7,
    .entry_rules = {entry_rules, sizeof entry_rules},
};
