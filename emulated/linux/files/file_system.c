/* The tree that a guest starts with. */
#include "emulated/linux/files/file_system.h"

#include "emulated/linux/files/lookup.h"
#include "support/path.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

enum {
    /** For its libraries, whose own search paths may climb higher than the program's. */
    SPARE_CLIMB = 2
};

static const struct {
    const char *path;
    enum inode_kind kind;
    const char *target;
} standard_files[] = {
    {"/dev/null", INODE_NULL, NULL},
    {"/dev/zero", INODE_ZERO, NULL},
    {"/dev/random", INODE_RANDOM, NULL},
    {"/dev/urandom", INODE_RANDOM, NULL},
    {"/dev/fd", INODE_LINK, "/proc/self/fd"},
    {"/dev/stdin", INODE_LINK, "/proc/self/fd/0"},
    {"/dev/stdout", INODE_LINK, "/proc/self/fd/1"},
    {"/dev/stderr", INODE_LINK, "/proc/self/fd/2"},
    {"/proc/self", INODE_LINK, "1000"},
    {"/sys", INODE_FOLDER, NULL},
};

/** They are empty, but for what is shared in the host's folders of these names. */
static const char *const temporary_folders[] = {"/tmp", "/dev/shm"};

/** What listings show of the way to the system's folders. */
static const char *const listed_paths[] = {"/bin",     "/lib",       "/lib64", "/usr/bin",
                                           "/usr/lib", "/usr/share", "/etc"};

void file_system_init(struct file_system *files, const struct launch *launch)
{
    *files = (struct file_system){.launch = launch, .umask = 022, .program_name = "guest"};
}

void file_system_deinit(struct file_system *files)
{
    for (size_t i = 0; i < DENIAL_LIMIT; i++)
        free(files->denials[i]);
    host_policy_deinit(&files->policy);
    inode_store_deinit(&files->store);
}

void text_add_inode_path(struct text *text, const struct inode *node)
{
    VECTOR(const char *) names = {0};
    for (const struct inode *step = node; step->parent; step = step->parent)
        *VECTOR_ADD(&names) = step->name;
    for (size_t i = names.count; i-- > 0;)
        text_add(text, "/%s", names.items[i]);
    if (!node->parent)
        text_add(text, "%s", node->kind == INODE_FOLDER ? "/" : "anon_inode");
    free((void *)names.items);
}

const char *inode_path(struct file_system *files, const struct inode *node)
{
    struct text text = {0};
    text_add_inode_path(&text, node);
    return arena_take_text(&files->store.arena, &text);
}

static struct inode *add_child(struct file_system *files, struct inode *folder, const char *name,
                               enum inode_kind kind)
{
    if (!folder_entry(folder, name))
        folder_put(&files->store, folder, name, inode_create(&files->store, kind), true);
    return folder_entry(folder, name)->node;
}

/** Makes the folders on the way too. */
static struct inode *add(struct file_system *files, const char *path, enum inode_kind kind)
{
    struct inode *node = files->root;
    for (char *rest = arena_string(&files->store.arena, path + 1); rest;) {
        const char *name = strsep(&rest, "/");
        node = add_child(files, node, name, rest ? INODE_FOLDER : kind);
    }
    return node;
}

/**
 * Returns a folder that stands for a host folder, at a path that says nothing of the host's. The
 * `climb` folders above it stand for those above that.
 */
static struct inode *add_stand_in(struct file_system *files, const char *path,
                                  const char *host_path, size_t climb)
{
    struct inode *innermost = add(files, path, INODE_FOLDER);
    for (size_t i = 0; i < climb; i++)
        innermost = add_child(files, innermost, "_", INODE_FOLDER);
    char *host = arena_string(&files->store.arena, host_path);
    struct inode *folder = innermost;
    for (size_t i = 0; i <= climb; i++, folder = folder->parent, host = dirname(host))
        folder->sources[0] = host_file_at(&files->policy, host);
    return innermost;
}

static void add_working_folder(struct file_system *files)
{
    size_t climb = 0;
    for (const char *const *share = files->launch->shares; share && *share; share++)
        climb = climb_of(*share) > climb ? climb_of(*share) : climb;
    files->working_folder =
        add_stand_in(files, STAND_IN_FOLDER "/work", files->policy.folder, climb);
}

static void list_the_way_to(struct file_system *files, const char *path)
{
    struct path_end end;
    if (look_up(files, files->working_folder, path, 0, &end) != 0)
        return;
    for (const struct inode *node = end.node; node->parent; node = node->parent)
        folder_entry(node->parent, node->name)->is_listed = true;
}

/** Succeeds if the guest finds the program at `prefix` and `rest`, and not only by its name. */
static bool try_program_name(struct file_system *files, const char *prefix, const char *rest)
{
    if (!rest)
        return false;
    const char *name = arena_format(&files->store.arena, "%s%s", prefix, rest);
    struct path_end end;
    if (look_up(files, files->working_folder, name, LOOKUP_FOLLOW, &end) != 0 ||
        end.node->host.grant < GRANT_PUBLIC ||
        strcmp(end.node->host.path, files->policy.program) != 0)
        return false;
    files->program = end.node;
    files->program_name = name;
    return true;
}

static bool find_program_at(struct file_system *files, const char *host_path, const char *sysroot)
{
    for (const char *const *share = files->launch->shares; share && *share; share++) {
        const char *real = host_real_path(&files->policy, *share);
        if (real && try_program_name(files, *share, path_within(host_path, real)))
            return true;
    }
    return (sysroot && try_program_name(files, "", path_within(host_path, sysroot))) ||
           try_program_name(files, "", host_path);
}

void file_system_set_program(struct file_system *files, struct inode *program)
{
    files->program = program;
    link_set_target(add(files, "/proc/1000/exe", INODE_LINK), inode_path(files, program));
}

/** A program may go by the name of the link that it was started through, so that is tried first. */
static void add_program(struct file_system *files, const char *sysroot)
{
    struct arena *arena = &files->store.arena;
    const char *given = files->launch->program;
    const char *real = files->policy.program;
    char folder[PATH_MAX];
    if (!(realpath(dirname(arena_string(arena, given)), folder) &&
          find_program_at(
              files, arena_format(arena, "%s/%s", folder, basename(arena_string(arena, given))),
              sysroot)) &&
        !find_program_at(files, real, sysroot)) {
        struct host_file file = host_file_at(&files->policy, real);
        files->program = inode_of_host_file(files, &file);
        folder_put(&files->store,
                   add_stand_in(files, STAND_IN_FOLDER "/program",
                                dirname(arena_string(arena, real)),
                                files->policy.program_climb + SPARE_CLIMB),
                   files->program_name, files->program, true);
    }
    file_system_set_program(files, files->program);
}

static void add_kernel_files(struct file_system *files)
{
    for (size_t i = 0; i < COUNT_OF(standard_files); i++) {
        struct inode *node = add(files, standard_files[i].path, standard_files[i].kind);
        if (standard_files[i].target)
            link_set_target(node, standard_files[i].target);
    }
    for (const struct kernel_file *file = files->kernel_files; file && file->path; file++) {
        struct inode *node =
            add(files, file->path, file->hooks.refresh ? INODE_FOLDER : INODE_FILE);
        node->permissions &= 0555;
        node->hooks = file->hooks;
        if (file->text && inode_resize(&files->store, node, strlen(file->text)) == 0)
            memcpy(node->contents.data, file->text, node->size);
    }
}

/** Returns the sysroot's real path, or NULL. */
static const char *add_root(struct file_system *files)
{
    char real[PATH_MAX];
    files->root = inode_create(&files->store, INODE_FOLDER);
    files->root->link_count = 1;
    struct host_file *source = files->root->sources;
    if (files->launch->sysroot && realpath(files->launch->sysroot, real) && strcmp(real, "/") != 0)
        *source = host_file_at(&files->policy, real);
    const char *sysroot = source->path;
    if (sysroot) {
        source->grant = GRANT_PUBLIC;
        source++->is_public = true;
    }
    *source = host_file_at(&files->policy, "/");
    source->is_public = true;
    return sysroot;
}

static void set_up(struct file_system *files)
{
    host_policy_init(&files->policy, files->launch);
    const char *sysroot = add_root(files);
    add_kernel_files(files);
    for (size_t i = 0; i < COUNT_OF(temporary_folders); i++)
        add(files, temporary_folders[i], INODE_FOLDER)->sources[0] =
            host_file_at(&files->policy, host_real_path(&files->policy, temporary_folders[i]));
    add_working_folder(files);
    for (size_t i = 0; i < COUNT_OF(listed_paths); i++)
        list_the_way_to(files, listed_paths[i]);
    for (const char *const *share = files->launch->shares; share && *share; share++)
        list_the_way_to(files, *share);
    if (files->policy.program)
        add_program(files, sysroot);
    files->denial_count = 0;
}

struct inode *file_system_working_folder(struct file_system *files)
{
    if (!files->root)
        set_up(files);
    return files->working_folder;
}

const char *file_system_program_name(struct file_system *files)
{
    if (files->launch->program)
        file_system_working_folder(files);
    return files->program_name;
}

struct inode *file_system_find(struct file_system *files, const char *path)
{
    struct path_end end;
    return look_up(files, file_system_working_folder(files), path, LOOKUP_FOLLOW, &end) == 0
               ? end.node
               : NULL;
}

struct inode *file_system_lend(struct file_system *files, const char *path, const uint8_t *bytes,
                               size_t size)
{
    file_system_working_folder(files);
    struct inode *node = add(files, path, INODE_FILE);
    inode_resize(&files->store, node, 0);
    node->lent_bytes = bytes;
    node->size = size;
    return node;
}
