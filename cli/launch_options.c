#include "cli/launch_options.h"

#include "harness/scenario/word.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_file(const char *path, struct stat *status, struct error *error)
{
    return stat(path, status) == 0 || FAIL(error, "cannot find '%s': %s", path, strerror(errno));
}

bool take_stdin(struct options *options, const char *value, struct error *error)
{
    struct stat status;
    options->settings.launch.input.text = value;
    return find_file(value, &status, error) &&
           (S_ISREG(status.st_mode) || is_same_file(value, NULL_DEVICE) ||
            FAIL(error, "'%s' is not a regular file, which every replay can read again", value));
}

bool take_env(struct options *options, const char *value, struct error *error)
{
    return launch_spec_set_variable(&options->settings.launch, &options->arena,
                                    (struct name){.text = value}, error);
}

bool take_share(struct options *options, const char *value, struct error *error)
{
    struct stat status;
    if (options->settings.launch.share_count == LAUNCH_LIST_LIMIT)
        return FAIL(error, "the limit is %d paths; share their folder", LAUNCH_LIST_LIMIT);
    launch_spec_add_share(&options->settings.launch, &options->arena, (struct name){.text = value});
    return find_file(value, &status, error) &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
            FAIL(error, "'%s' is neither a regular file nor a folder", value));
}

bool take_launch_sysroot(struct options *options, const char *value, struct error *error)
{
    options->settings.launch.sysroot.text = value;
    return is_folder(value) || FAIL(error, "there is no folder '%s'", value);
}

static bool take_number(uint32_t *number, uint32_t most, const char *value, struct error *error)
{
    uint64_t given = 0;
    bool ok = !number_parse(value, &given) && given <= most;
    *number = (uint32_t)given;
    return ok || FAIL(error, "'%s' is not a whole number from 0 to %u", value, most);
}

bool take_exit_status(struct options *options, const char *value, struct error *error)
{
    options->settings.launch.has_exit_status = true;
    return take_number(&options->settings.launch.exit_status, EXIT_STATUS_LIMIT, value, error);
}

bool take_launch_seed(struct options *options, const char *value, struct error *error)
{
    options->settings.launch.has_seed = true;
    return take_number(&options->settings.launch.seed, UINT32_MAX, value, error);
}

bool take_guest_output(struct options *options, const char *value, struct error *error)
{
    bool is_terminal = strcmp(value, "-") == 0;
    options->guest_output_path = is_terminal ? NULL : value;
    options->settings.guest_output = is_terminal ? STDOUT_FILENO : 0;
    return *value || FAIL(error, "the name is empty");
}

void take_program_args(struct options *options, char **args, size_t count)
{
    struct name *names = arena_allocate(&options->arena, count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i].text = args[i];
    options->settings.launch.args = names;
    options->settings.launch.arg_count = count;
}

bool open_guest_output(struct options *options, struct error *error)
{
    const char *path = options->guest_output_path;
    struct arena arena = {0};
    int truncation = path && !file_destination(&arena, path).is_stream ? O_TRUNC : 0;
    arena_deinit(&arena);
    if (path)
        options->settings.guest_output =
            open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | truncation, 0666);
    return options->settings.guest_output >= 0 ||
           FAIL_AT(error, (struct place){.file = path}, "cannot write: %s", strerror(errno));
}
