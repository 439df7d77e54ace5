#include "cli/report_paths.h"

#include "cli/paths.h"
#include "support/path.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/** Several reports may go to one device or pipe, such as /dev/null. */
static bool check_apart(const char *path, const char *other, struct error *error)
{
    struct stat status;
    bool is_same =
        other && (stat(path, &status) == 0 ? S_ISREG(status.st_mode) && is_same_file(path, other)
                                           : strcmp(path, other) == 0);
    return !is_same || FAIL(error, "%s is given for two purposes; each needs its own file", path);
}

static bool check_folder(const char *path, struct error *error)
{
    struct arena arena = {0};
    bool ok = access(path, F_OK) == 0 || access(dirname(arena_string(&arena, path)), W_OK) == 0 ||
              FAIL_AT(error, (struct place){.file = path}, "cannot write: %s", strerror(errno));
    arena_deinit(&arena);
    return ok;
}

/** In `run --html *.yaml`, the first scenario is taken for the report's name. */
static bool check_is_no_scenario(const char *path, struct error *error)
{
    struct stat status;
    if (!is_yaml(path) || stat(path, &status) != 0 || status.st_size == 0)
        return true;
    json_t *old = json_load_file(path, 0, NULL);
    bool is_report = json_object_get(old, "cases");
    json_decref(old);
    return is_report || FAIL_AT(error, (struct place){.file = path},
                                "a report would replace this YAML file; give it a name of its own");
}

static bool check_report(const struct options *options, const char *path, struct error *error)
{
    for (size_t i = 0; i < options->paths.count; i++)
        if (!check_apart(path, options->paths.items[i], error))
            return false;
    return check_apart(path, options->baseline_path, error) && check_is_no_scenario(path, error) &&
           check_folder(path, error);
}

bool check_report_paths(const struct options *options, struct error *error)
{
    const char *const paths[] = {options->json_path, options->junit_path, options->html_path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i] && !check_report(options, paths[i], error))
            return false;
        for (size_t j = 0; paths[i] && j < i; j++)
            if (!check_apart(paths[i], paths[j], error))
                return false;
    }
    if (!options->updates_baseline)
        return true;
    return options->baseline_path ? check_folder(options->baseline_path, error)
                                  : FAIL(error, "--update-baseline needs --baseline FILE");
}
