#include "cli/paths.h"

#include "support/folder.h"
#include "support/path.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *path_expand(struct arena *arena, const char *path)
{
    if (!starts_with(path, BUNDLED_PREFIX))
        return path;
    const char *rest = path + strlen(BUNDLED_PREFIX);
    const char *link = arena_format(arena, "%s/bundled-scenarios", program_folder(arena));
    char folder[PATH_MAX];
    return arena_format(arena, "%s%s%s", realpath(link, folder) ? folder : link, *rest ? "/" : "",
                        rest);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/** Goes by the extension. */
static bool is_yaml(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

static bool add_tree(struct path_list *list, struct arena *arena, FTS *tree, struct error *error)
{
    for (FTSENT *entry = NULL; (entry = fts_read(tree));) {
        // Editors and archivers leave hidden files, such as "._a.yaml", that are no scenarios.
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            return FAIL_AT(error, (struct place){.file = entry->fts_path}, "cannot read: %s",
                           strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && is_yaml(entry->fts_name))
            *VECTOR_ADD(&list->files) = arena_string(arena, entry->fts_path);
    }
    return true;
}

bool paths_add(struct path_list *list, struct arena *arena, const char *path, struct error *error)
{
    struct place place = {.file = path};
    if (!is_folder(path)) {
        *VECTOR_ADD(&list->files) = path;
        return true;
    }
    size_t before = list->files.count;
    FTS *tree =
        fts_open((char *[]){arena_string(arena, path), NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return FAIL_AT(error, place, "cannot read: %s", strerror(errno));
    bool ok = add_tree(list, arena, tree, error);
    fts_close(tree);
    return ok &&
           (list->files.count > before || FAIL_AT(error, place, "the folder has no .yaml file"));
}

void paths_remove(struct path_list *list, const char *path)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->files.count; i++)
        if (!is_same_file(list->files.items[i], path))
            list->files.items[kept++] = list->files.items[i];
    list->files.count = kept;
}
