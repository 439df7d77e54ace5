/* Linux's functions in assembly have tables. Those in C are compiled without asking for any. */
#include "emulated/arch/vdso.h"

#include "emulated/ports/riscv64/riscv64.h"

static void emit(struct bytes *code, uint32_t syscall_number)
{
    bytes_add_word(code, 4, 0x00000893 | syscall_number << 20); // li a7, number
    bytes_add_word(code, 4, 0x00000073);                        // ecall
    bytes_add_word(code, 4, 0x00008067);                        // ret
}

static const uint8_t entry_rules[] = {0x0c, RISCV_SP, 0}; // .cfi_def_cfa sp, 0

const struct arch_vdso riscv64_vdso = {
    .version = "LINUX_4.15",
    .functions = (const struct vdso_function[]){{"__vdso_clock_gettime", NULL, 113, false},
                                                {"__vdso_gettimeofday", NULL, 169, false},
                                                {"__vdso_clock_getres", NULL, 114, false},
                                                {"__vdso_getcpu", NULL, 168, true},
                                                {"__vdso_flush_icache", NULL, 259, true},
                                                {0}},
    .has_sigreturn = true,
    .emit = emit,
    .return_column = RISCV_RA,
    .entry_rules = {entry_rules, sizeof entry_rules},
};
