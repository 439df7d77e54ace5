/* Each architecture's table of system calls, against the kernel's headers. */
#include "helpers/test.h"

#include "emulated/arch/arch.h"
#include "emulated/arch/cpu.h"

#include <string.h>

static const char *const names[] = {
    [SYSCALL_EXIT] = " exit exit_group ",
    [SYSCALL_READ] = " read ",
    [SYSCALL_WRITE] = " write ",
    [SYSCALL_WRITEV] = " writev ",
    [SYSCALL_BRK] = " brk ",
    [SYSCALL_MMAP] = " mmap ",
    [SYSCALL_MUNMAP] = " munmap ",
    [SYSCALL_MPROTECT] = " mprotect ",
    [SYSCALL_FUTEX] = " futex ",
    [SYSCALL_GETRANDOM] = " getrandom ",
    [SYSCALL_CLOCK_GETTIME] = " clock_gettime ",
    [SYSCALL_ARCH_PRCTL] = " arch_prctl ",
    [SYSCALL_SIGACTION] = " rt_sigaction ",
    [SYSCALL_SIGPROCMASK] = " rt_sigprocmask ",
    [SYSCALL_SIGALTSTACK] = " sigaltstack ",
    [SYSCALL_SIGRETURN] = " rt_sigreturn ",
    [SYSCALL_KILL] = " kill tkill ",
    [SYSCALL_TGKILL] = " tgkill ",
    [SYSCALL_GET_ID] = " getpid gettid set_tid_address ",
    [SYSCALL_NO_EFFECT] = " poll ppoll ",
    [SYSCALL_CLONE] = " clone ",
    [SYSCALL_SPAWN] = " clone3 fork vfork execve ",
};

/** `macros` is a list of lines such as "#define __NR_read 0". */
static const char *name_of(const char *macros, uint64_t number)
{
    const char *end = strstr(macros, formatted(" %lu\n", number));
    assert_non_null(end);
    const char *start = (const char *)memrchr(macros, ' ', (size_t)(end - macros));
    start = strchr(start + strlen(" __NR"), '_') + 1;
    return formatted(" %.*s ", (int)(end - start), start);
}

static void every_number_is_the_kernels(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        const char *macros =
            run_shell("%s-linux-gnu-gcc -E -dM -include asm/unistd.h - | grep '^#define __NR'",
                      strcmp((*arch)->name, "sparcv9") == 0 ? "sparc64" : (*arch)->name)
                .out;
        for (const struct syscall_number *entry = (*arch)->cpu->syscalls;
             entry->call != SYSCALL_UNKNOWN; entry++) {
            assert_true(entry->call < COUNT_OF(names) && names[entry->call]);
            assert_contains(names[entry->call], name_of(macros, entry->number));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_number_is_the_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
