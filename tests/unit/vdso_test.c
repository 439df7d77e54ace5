/* readelf finds in our vDSO what the kernel's linker scripts put in its own. */
#include "emulated/image/vdso.h"
#include "helpers/test.h"

#include <string.h>

static const char *read_vdso(const char *arch, const char *options)
{
    struct image image = {.arch = arch_by_name(arch),
                          .layout = *default_layout_of(arch_by_name(arch))};
    struct error error;
    assert_true(image_add_vdso(&image, &error));
    const char *path = scratch_write_bytes("vdso", image.vdso->file, image.vdso->file_size);
    image_deinit(&image);
    struct outcome outcome = run_shell("readelf --wide %s '%s'", options, path);
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void it_has_the_kernels_symbols_versions_and_tables(void **state)
{
    static const struct {
        const char *arch;
        const char *symbols[2];
        int fde_count;
    } kernels[] = {
        {"x86_64", {"__vdso_getcpu@@LINUX_2.6\n", " time@@LINUX_2.6\n"}, 5},
        {"aarch64",
         {"__kernel_rt_sigreturn@@LINUX_2.6.39\n", "__kernel_clock_getres@@LINUX_2.6.39\n"},
         0},
        {"riscv64", {"__vdso_rt_sigreturn@@LINUX_4.15\n", "__vdso_flush_icache@@LINUX_4.15\n"}, 3},
        {"sparcv9", {"__vdso_clock_gettime@@LINUX_2.6\n", " gettimeofday@@LINUX_2.6\n"}, 2},
    };
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        const char *listing = read_vdso(kernels[i].arch, "--all --debug-dump=frames");
        assert_contains(listing, "Library soname: [linux-vdso.so.1]");
        assert_contains(listing, kernels[i].symbols[0]);
        assert_contains(listing, kernels[i].symbols[1]);
        int fde_count = 0;
        for (const char *rest = listing; (rest = strstr(rest, " FDE cie=")); rest++)
            fde_count++;
        assert_int_equal(fde_count, kernels[i].fde_count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_the_kernels_symbols_versions_and_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
