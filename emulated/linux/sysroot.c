#include "emulated/linux/sysroot.h"

#include "emulated/arch/linux_abi.h"

#include <string.h>
#include <sys/utsname.h>

const char *default_sysroot(struct arena *arena, const struct arch *arch)
{
    struct utsname host;
    return uname(&host) == 0 && strcmp(host.machine, arch->linux_abi->linux_name) == 0
               ? NULL
               : arena_format(arena, "/usr/%s", arch->linux_abi->triple);
}
