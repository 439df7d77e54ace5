#include "helpers/witness_build.h"

#include "helpers/guest.h"
#include "helpers/witness_source.h"
#include "support/random.h"

#include <string.h>

enum {
    CLANGS = WITNESS_EXCEPTIONS | WITNESS_REALIGNMENT,
    GCCS = CLANGS | WITNESS_BUILTIN_LONGJMP,
};

static const struct toolchain {
    const char *arch;
    const char *triple;
    /** gcc has them all. */
    unsigned clang_features;
    /** If there are two, the options that choose them. */
    const char *instruction_sets[2];
} toolchains[] = {
    {"x86_64", "x86_64-linux-gnu", .clang_features = CLANGS},
    {"aarch64", "aarch64-linux-gnu", .clang_features = CLANGS},
    {"riscv64", "riscv64-linux-gnu", .clang_features = CLANGS},
    {"sparcv9", "sparc64-linux-gnu", .clang_features = WITNESS_EXCEPTIONS},
    {"arm", "arm-linux-gnueabihf", CLANGS, {"-mthumb", "-marm"}},
};

static const struct toolchain *toolchain_for(const char *arch)
{
    for (size_t i = 0; i < COUNT_OF(toolchains); i++)
        if (strcmp(toolchains[i].arch, arch) == 0)
            return &toolchains[i];
    fail_test("no toolchain for %s", arch);
}

struct options {
    const char *compile;
    unsigned features;
    bool is_stripped;
    bool is_dynamic;
    bool is_threaded;
};

/** In 32 batches each compiler has each level, with frame pointers and symbols and without. */
static struct options options_for(const struct toolchain *toolchain, unsigned batch)
{
    static const char *const levels[] = {"-O2", "-O0", "-Os", "-O1"};
    bool is_clang = batch % 2;
    unsigned offered = is_clang ? toolchain->clang_features : GCCS;
    unsigned level = batch / 2 % COUNT_OF(levels);
    unsigned round = batch / 2 / COUNT_OF(levels);
    bool has_frame_pointers = (round + level) % 2 == 0;
    bool is_stripped = (round / 2 + level) % 2 == 0;
    bool is_dynamic = batch % 3 == 1;
    bool is_threaded = batch % 5 < 2;
    bool is_cxx = mix_bits(batch + 1) % 2;
    const char *set = toolchain->instruction_sets[mix_bits(batch + 1) / 2 % 2];
    unsigned features = offered & (is_cxx ? ~0U : ~(unsigned)WITNESS_EXCEPTIONS);
    return (struct options){formatted("%s%s %s %s -f%somit-frame-pointer -x %s",
                                      is_clang ? "clang --target=" : toolchain->triple,
                                      is_clang ? toolchain->triple : "-gcc", levels[level],
                                      set ? set : "", has_frame_pointers ? "no-" : "",
                                      features & WITNESS_EXCEPTIONS ? "c++" : "c"),
                            features, is_stripped, is_dynamic, is_threaded};
}

static const char *runner_for(const char *arch)
{
#ifdef __x86_64__
    // qemu-user 7 leaves an x86_64 handler's stack misaligned.
    if (strcmp(arch, "x86_64") == 0)
        return "";
#endif
    // Its setcontext on SPARC does not fill the window, where glibc keeps a context's link.
    return strcmp(arch, "sparcv9") == 0 ? "true" : qemu_for(arch);
}

struct witness_build witness_build(const char *arch, unsigned first_seed, unsigned count,
                                   const char *folder)
{
    const struct toolchain *toolchain = toolchain_for(arch);
    struct options options = options_for(toolchain, first_seed / WITNESS_BATCH);
    struct text source = {0};
    witness_source(&source, first_seed, count, options.features);
    const char *written = scratch_write("generated", text_string(&source));
    text_deinit(&source);

    const char *support =
        formatted("%s/witness-%s%s.o", folder, arch, options.is_threaded ? "-threaded" : "");
    const char *base = formatted("%s/%s-%u", folder, arch, first_seed);
    assert_status(
        run_shell("cp '%s' '%s.c' && test -e '%s' || "
                  "%s-gcc -O2 -funwind-tables -D_GNU_SOURCE %s -c tests/programs/witness.c -o '%s'",
                  written, base, support, toolchain->triple,
                  options.is_threaded ? "-DIN_A_THREAD" : "", support),
        0);
    struct witness_build build = {
        .program = options.is_stripped ? formatted("%s-stripped", base) : base,
        .with_symbols = base,
        .is_dynamic = options.is_dynamic,
        .command = formatted("%s -w -U_FORTIFY_SOURCE -I tests/programs -c '%s.c' -o '%s.o' && "
                             "%s-gcc %s '%s.o' '%s' %s -o '%s'",
                             options.compile, base, base, toolchain->triple,
                             options.is_dynamic ? "-pie" : "-static", base, support,
                             options.features & WITNESS_EXCEPTIONS ? "-lsupc++" : "", base),
    };
    if (options.is_stripped)
        build.command = formatted("%s && strip '%s' -o '%s'", build.command, base, build.program);
    assert_status(run_shell("%s && %s '%s'", build.command, runner_for(arch), build.program), 0);
    return build;
}
