#include "helpers/guest.h"

#include "emulated/arch/linux_abi.h"
#include "support/arena.h"

#include <glob.h>
#include <string.h>

const char *const every_arch[] = {"x86_64", "aarch64", "sparcv9", "riscv64", "arm", NULL};
const char *const eh_frame_arches[] = {"x86_64", "aarch64", "sparcv9", "riscv64", NULL};
const char *const hotspot_arches[] = {"x86_64", "aarch64", "sparcv9", NULL};

static struct arena kept;

const char *const *corpus_programs(const char *pattern)
{
    glob_t found;
    if (glob(formatted("%s/%s", CORPUS_DIR, pattern), GLOB_BRACE, NULL, &found) != 0)
        fail_test("no corpus program matches %s", pattern);
    const char **paths = (const char **)arena_allocate(&kept, found.gl_pathc + 1, sizeof *paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = arena_string(&kept, found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

const char *triple_of(const char *arch)
{
    return arch_by_name(arch)->linux_abi->triple;
}

/** On ARM compilers write only .debug_frame. */
static const char *dwarf_option(const char *arch)
{
    return strcmp(arch, "arm") == 0 ? "-g" : "";
}

/** Runs a command that takes `-o FILE`, and returns the file. */
static const char *make_file(const char *command)
{
    static int count;
    const char *path = scratch_path(formatted("built-%d", ++count));
    assert_status(run_shell("%s -o '%s'", command, path), 0);
    return path;
}

const char *build_bare(const char *arch, const char *inputs)
{
    return make_file(formatted("%s-gcc -O2 -ffreestanding -fno-stack-protector -fno-pie "
                               "-fasynchronous-unwind-tables %s -nostdlib -static "
                               "corpus/bare/start.S %s",
                               triple_of(arch), dwarf_option(arch), inputs));
}

const char *build_with_glibc(const char *arch, const char *inputs)
{
    return make_file(formatted("%s-gcc -O2 -fasynchronous-unwind-tables %s -static %s",
                               triple_of(arch), dwarf_option(arch), inputs));
}

const char *build_plugin(const char *inputs)
{
    return make_file(formatted("gcc -shared -fPIC -I include %s", inputs));
}

const char *stripped(const char *program)
{
    return make_file(formatted("strip --keep-section=.debug_frame '%s'", program));
}

const char *qemu_for(const char *arch)
{
    return formatted("qemu-%.*s -L /usr/%s", (int)strcspn(triple_of(arch), "-"), triple_of(arch),
                     triple_of(arch));
}
