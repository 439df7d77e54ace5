/* Linux builds this vDSO with frame pointers and full tables. */
#include "emulated/arch/vdso.h"

#include "emulated/ports/x86_64/x86_64.h"

static void emit(struct bytes *code, uint32_t syscall_number)
{
    bytes_add(code, "\x55", 1);         // push %rbp
    bytes_add(code, "\x48\x89\xe5", 3); // mov %rsp, %rbp
    bytes_add(code, "\xb8", 1);         // mov $number, %eax
    bytes_add_word(code, 4, syscall_number);
    bytes_add(code, "\x0f\x05", 2); // syscall
    bytes_add(code, "\x5d", 1);     // pop %rbp
    bytes_add(code, "\xc3", 1);     // ret
}

static const uint8_t entry_rules[] = {
    0x0c, 0x07, 0x08, // .cfi_def_cfa %rsp, 8
    0x90, 0x01,       // .cfi_offset %rip, -8
};

static const uint8_t body_rules[] = {
    0x41, 0x0e, 0x10, 0x86, 0x02, // after the push: .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
    0x43, 0x0d, 0x06,             // after the first mov: .cfi_def_cfa_register %rbp
    0x48, 0x0c, 0x07, 0x08,       // after the pop: .cfi_def_cfa %rsp, 8
};

const struct arch_vdso x86_64_vdso = {
    .version = "LINUX_2.6",
    .functions =
        (const struct vdso_function[]){{"__vdso_clock_gettime", "clock_gettime", 228, true},
                                       {"__vdso_gettimeofday", "gettimeofday", 96, true},
                                       {"__vdso_time", "time", 201, true},
                                       {"__vdso_clock_getres", "clock_getres", 229, true},
                                       {"__vdso_getcpu", "getcpu", 309, true},
                                       {0}},
    .emit = emit,
    .return_column = 16,
    .entry_rules = {entry_rules, sizeof entry_rules},
    .body_rules = {body_rules, sizeof body_rules},
};
