#include "emulated/library/preload.h"

#include "emulated/linux/files/file_system.h"
#include "emulated/linux/sysroot.h"
#include "support/path.h"

/**
 * To the file system the library is the program, so that it and what it needs can be read. Another
 * build of glibc works only with its own loader, which is taken if it lies beside the library.
 */
struct preload preload_plan(struct image *image, const char *library)
{
    struct arena *arena = &image->arena;
    struct launch launch = {.program = library, .sysroot = default_sysroot(arena, image->arch)};
    struct file_system files;
    file_system_init(&files, &launch);
    file_system_working_folder(&files);
    const char *path = arena_string(arena, files.program ? inode_path(&files, files.program) : "");
    const char *loader = path_beside(arena, path, basename(image->modules->needs));
    if (file_system_find(&files, loader))
        image->modules->needs = loader;
    file_system_deinit(&files);
    return (struct preload){launch, path};
}

void preload_set_environment(struct preload *preload, struct arena *arena, const char *libraries,
                             const char *folders)
{
    const char *const environment[] = {
        arena_format(arena, "LD_PRELOAD=%s", libraries),
        arena_format(arena, "LD_LIBRARY_PATH=%s%s", path_beside(arena, preload->path, "."),
                     folders),
        "LD_BIND_NOW=1",
        NULL,
    };
    preload->launch.environment =
        (const char *const *)arena_copy(arena, (const void *)environment, sizeof environment);
}
