#include "harness/host/system_unwinders.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/library/linkage.h"
#include "support/file.h"
#include "support/path.h"
#include "support/text.h"

#include <strings.h>
#include <unistd.h>

enum {
    FILE_SIZE_LIMIT = 64 << 20
};

/** The dotted number that follows `marker`, or NULL. */
static const char *number_after(struct arena *arena, const void *bytes, size_t size,
                                const char *marker)
{
    const char *start = memmem(bytes, size, marker, strlen(marker));
    if (!start)
        return NULL;
    start += strlen(marker);
    size_t length = strspn(start, "0123456789.");
    length -= length && start[length - 1] == '.';
    return length ? arena_copy(arena, start, length) : NULL;
}

static const char *number_in_file(struct arena *arena, const char *path, const char *marker)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    struct error ignored;
    return file_read(arena, path, FILE_SIZE_LIMIT, &bytes, &size, &ignored)
               ? number_after(arena, bytes, size, marker)
               : NULL;
}

static const char *glibc_version(struct arena *arena, const char *path)
{
    return number_in_file(arena, path, " release version ");
}

static const char *llvm_version(struct arena *arena, const char *path)
{
    return number_after(arena, path, strlen(path), "/lib/llvm-");
}

static const char *libunwind_version(struct arena *arena, const char *path)
{
    return number_in_file(arena, path_beside(arena, path, "pkgconfig/libunwind.pc"), "Version: ");
}

const struct system_unwinder system_unwinders[] = {
    {"glibc", "libc.so.6", "libc6", "glibc's backtrace()", glibc_version, false},
    {"libunwind:local", "libunwind.so.8", "libunwind8", "libunwind's local walker",
     libunwind_version, true},
    {"llvm-libunwind", "libunwind.so.1", "libunwind-14", "LLVM's libunwind", llvm_version, false},
};

const struct system_unwinder *system_unwinder_of(const char *label, const char **place)
{
    for (const struct system_unwinder *unwinder = system_unwinders;
         unwinder < system_unwinders + SYSTEM_UNWINDER_COUNT; unwinder++) {
        size_t length = strlen(unwinder->name);
        if (strncasecmp(label, unwinder->name, length) == 0 && strchr(":", label[length])) {
            *place = label + length + (label[length] == ':');
            return unwinder;
        }
    }
    return NULL;
}

static bool is_for(struct arena *arena, const char *path, const struct arch *arch)
{
    struct linkage linkage = {0};
    struct error ignored;
    bool is = access(path, F_OK) == 0 && linkage_read(&linkage, arena, path, &ignored) &&
              linkage.arch == arch;
    linkage_deinit(&linkage);
    return is;
}

const char *system_unwinder_file(const struct system_unwinder *unwinder, struct arena *arena,
                                 const char *root, const struct arch *arch)
{
    const char *triple = arch->linux_abi->triple;
    const char *const folders[] = {
        arena_format(arena, "usr/lib/%s", triple),
        arena_format(arena, "lib/%s", triple),
        "usr/lib64",
        "lib64",
        "usr/lib",
        "lib",
        arena_format(arena, "usr/%s/lib", triple),
        ".",
    };
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = arena_format(arena, "%s/%s/%s", root, folders[i], unwinder->soname);
        if (is_for(arena, path, arch))
            return path;
    }
    return NULL;
}
