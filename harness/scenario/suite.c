#include "harness/scenario/suite.h"

#include "harness/scenario/expectations.h"
#include "harness/scenario/word.h"
#include "support/file.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct suite suite_find(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return (struct suite){0};
    for (size_t length = strlen(real); length-- > 1;) {
        if (real[length] != '/')
            continue;
        const char *folder = arena_copy(arena, real, length);
        const char *line = file_first_line(arena, arena_format(arena, "%s/" SUITE_FILE, folder));
        const char *name = line ? trimmed_copy(arena, line, strlen(line)) : "";
        if (*name)
            return (struct suite){
                .name = name, .folder = folder, .member = arena_string(arena, real + length + 1)};
    }
    return (struct suite){0};
}

static bool read_entries(struct reader *reader, const struct node *value, void *target)
{
    struct suite *suite = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    struct known *entries = arena_allocate(reader->arena, list.count, sizeof *entries);
    suite->known = entries;
    for (; suite->known_count < list.count; suite->known_count++)
        if (!read_known_anywhere(reader, list.items[suite->known_count],
                                 &entries[suite->known_count]))
            return false;
    return true;
}

bool suite_read_known(struct suite *suite, struct arena *arena, struct error *error)
{
    static const struct key keys[] = {{.name = "known", .read = read_entries}, {0}};
    const char *path =
        suite->name ? arena_format(arena, "%s/" SUITE_KNOWN_FILE, suite->folder) : NULL;
    if (!path || access(path, F_OK) != 0)
        return true;
    uint8_t *bytes = NULL;
    size_t size = 0;
    const struct node *root = NULL;
    struct reader reader = {.arena = arena, .error = error, .key = SUITE_KNOWN_FILE};
    return file_read(arena, path, YAML_SIZE_LIMIT, &bytes, &size, error) &&
           node_parse_optional(&root, arena, "list of known findings", path, bytes, size, error) &&
           (!root || read_keys(&reader, root, keys, suite));
}
