/* Each architecture's table of system calls, against the kernel's headers. */
#include "helpers/test.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/linux/syscalls.h"

#include <string.h>

static void every_number_is_the_kernels(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        // ARM's are "(__NR_SYSCALL_BASE + N)". Where it has an older call too, ours is the newer.
        const char *macros =
            run_shell("%s-gcc -E -dM -include asm/unistd.h - | grep '^#define __NR' | sed -E "
                      "'s/\\(__NR_SYSCALL_BASE \\+ (.*)\\)/\\1/; "
                      "s/_(_new|u|arm_)(select|getrlimit|fadvise64)(_64)? /_\\2 /; "
                      "s/(id|groups|chown)32 /\\1 /; s/fcntl64 221/fcntl 221/'",
                      (*arch)->linux_abi->triple)
                .out;
        for (uint64_t number = 0; number < 1000; number++) {
            const char *name = syscall_name(*arch, number);
            // RISC-V came after renameat2, and leaves this number unused.
            if (name && strcmp(name, "renameat") == 0 && strcmp((*arch)->name, "riscv64") == 0)
                continue;
            // Some are defined through a second macro, of a shorter name.
            if (name && !strstr(macros, formatted("#define __NR_%s %lu\n", name, number))) {
                const char *alias = strstr(macros, formatted("#define __NR_%s __NR3264_", name));
                assert_non_null(alias);
                alias = strstr(alias, " __NR3264_");
                assert_contains(macros,
                                formatted("%.*s %lu\n", (int)strcspn(alias, "\n"), alias, number));
            }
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
