/* Linux's linker script for this vDSO discards .eh_frame, so it has no tables at all. */
#include "emulated/arch/vdso.h"

#include "emulated/ports/aarch64/aarch64.h"

static void emit(struct bytes *code, uint32_t syscall_number)
{
    bytes_add_word(code, 4, 0xd2800008 | syscall_number << 5); // mov x8, #number
    bytes_add_word(code, 4, 0xd4000001);                       // svc #0
    bytes_add_word(code, 4, 0xd65f03c0);                       // ret
}

const struct arch_vdso aarch64_vdso = {
    .version = "LINUX_2.6.39",
    .functions = (const struct vdso_function[]){{"__kernel_clock_gettime", NULL, 113, false},
                                                {"__kernel_gettimeofday", NULL, 169, false},
                                                {"__kernel_clock_getres", NULL, 114, false},
                                                {0}},
    .has_sigreturn = true,
    .emit = emit,
};
