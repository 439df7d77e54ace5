#include "cli/options.h"

#include "cli/launch_options.h"
#include "cli/option_values.h"
#include "cli/paths.h"
#include "emulated/record/record.h"
#include "support/suggest.h"

#include <getopt.h>
#include <sched.h>
#include <stdlib.h>

enum {
    /** getopt_long() gives this plus the index for an option's long name. */
    LONG_NAME = 256
};

struct option_kind {
    const char *name;
    char letter;
    /** A set of enum command. */
    unsigned commands;
    /** NULL for a flag. */
    const char *value;
    const char *help;
    option_reader *take;
    /** For a flag: the offset of the bool that it sets in struct options. */
    size_t flag;
    /** For an option with a value and no `take`: its index in report_formats. */
    size_t format;
};

#define SETS(member) .flag = offsetof(struct options, member)

enum {
    WALKING = COMMAND_RUN | COMMAND_SHOW,
    REDUCING = COMMAND_REDUCE | COMMAND_REPORT,
    CHECKING = WALKING | COMMAND_FUZZ | REDUCING | COMMAND_PORT,
    REPORTING = COMMAND_RUN | COMMAND_MERGE,
    ALL = CHECKING | COMMAND_LIST | COMMAND_IMPORT,
    WRITING =
        REPORTING | COMMAND_REDUCE | COMMAND_PORT | COMMAND_EXPORT | COMMAND_IMPORT | COMMAND_FUZZ,
    GATING = COMMAND_RUN | COMMAND_FUZZ | COMMAND_PORT,
    STOPPING = WALKING | COMMAND_EXPORT,
};

static const struct option_kind kinds[] = {
    {"unwinder", 'u', ALL, "UNWINDER", "a built-in name or a plug-in's path",
     .take = options_add_unwinder},
    {"arch", 0, COMMAND_RUN | COMMAND_FUZZ | REDUCING, "ARCH",
     "only this architecture; may be repeated", .take = take_arch},
    {"arch", 0, COMMAND_SHOW | COMMAND_PORT | COMMAND_EXPORT, "ARCH", "the architecture",
     .take = take_arch},
    {"stop", 0, WALKING | REDUCING, "STOP",
     "every, first, new, calls, fault, f, f.body, f+0x4@3; may be repeated", .take = take_stop},
    {"stop", 0, COMMAND_EXPORT, "STOP", "fault, f, f.body, f+0x4 or f+0x4@3", .take = take_stop},
    {"from", 0, STOPPING | REDUCING, "FUNCTION", "begin when this function is first reached",
     .take = take_from},
    {"module", 0, STOPPING | REDUCING, "NAME",
     "stop only in this one, such as libc; may be repeated", .take = take_module},
    {"thread", 0, STOPPING | REDUCING, "NAME",
     "stop only in this one, by name or number; may be repeated", .take = take_thread_name},
    {"seed", 0, COMMANDS_THAT_LAUNCH, "N", "chooses another schedule of the threads",
     .take = take_launch_seed},
    {"call", 0, STOPPING | REDUCING, "FUNCTION",
     "check this function of a library or object: a symbol or an address", .take = take_call},
    {"args", 0, STOPPING | REDUCING, "LIST",
     "its arguments, such as buf:64,zero:8,str:abc,hex:00ff,3", .take = take_args},
    {"stdin", 0, COMMANDS_THAT_LAUNCH, "FILE", "the program's standard input", .take = take_stdin},
    {"env", 0, COMMANDS_THAT_LAUNCH, "NAME=VALUE", "a variable for it; may be repeated",
     .take = take_env},
    {"share", 0, COMMANDS_THAT_LAUNCH, "PATH", "let it read this; may be repeated",
     .take = take_share},
    {"sysroot", 0, COMMANDS_THAT_LAUNCH, "DIR", "look for its libraries here first",
     .take = take_launch_sysroot},
    {"exit-status", 0, COMMANDS_THAT_LAUNCH, "N", "what it must end with, if not 0",
     .take = take_exit_status},
    {"guest-output", 0, STOPPING, "FILE", "keep its output; - prints it",
     .take = take_guest_output},
    {"max-stops", 0, WALKING, "N", "end after N stops", .take = take_max_stops},
    {"max-instructions", 0, STOPPING | REDUCING, "N", "how long a guest may run",
     .take = take_max_instructions},
    {"timeout", 0, CHECKING | COMMAND_IMPORT, "SECONDS",
     "how long one walk may take; the default is 5", .take = take_timeout},
    {"expect", 0, WALKING | REDUCING, "LEVEL",
     "full, exact, honest or safe, in place of the scenario's", .take = take_expect},
    {"without", 0, COMMAND_RUN | COMMAND_FUZZ | COMMAND_PORT, "TAG",
     "leave out a shape or feature; may be repeated", .take = take_without},
    {"jobs", 'j', COMMAND_RUN | COMMAND_FUZZ, "N", "cores to use; the default is all",
     .take = take_jobs},
    // With no name, it stands for each of report_formats.
    {NULL, 0, REPORTING, "FILE", NULL, .take = NULL},
    {"tap", 0, REPORTING, NULL, "print it as TAP", SETS(prints_tap)},
    {"blame", 0, REPORTING, "LIST", "whose findings fail: unwinder,metadata,missing (the default)",
     .take = take_blame},
    {"baseline", 0, GATING, "FILE", "known failures, so that only a regression fails",
     .take = take_baseline},
    {"update-baseline", 0, GATING, NULL, "make the baseline agree with this run",
     SETS(updates_baseline)},
    {"shard", 0, COMMAND_RUN, "I/N", "only part I of N, from 1; `merge` joins their JSON",
     .take = take_shard},
    {"format", 0, COMMAND_SHOW, "FORMAT",
     "frames (the default), slots, code, hs_err, or a runtime's own", .take = take_format},
    {"only", 0, COMMAND_SHOW, "STOP", "walk all the stops, but show this one, such as f+0x4@3",
     .take = take_only},
    {"mode", 0, COMMAND_FUZZ, "MODE", "intact, stacks or tables; may be repeated",
     .take = take_mode},
    {"seed", 0, COMMAND_FUZZ, "N", "chooses the programs; the default is 0", .take = take_seed},
    {"runs", 0, COMMAND_FUZZ, "N", "end after N programs", .take = take_runs},
    {"time", 0, COMMAND_FUZZ, "SECONDS", "end after this long; with no --runs the default is 60",
     .take = take_time},
    {"afl", 0, COMMAND_FUZZ, NULL, "let AFL++ steer by the unwinder's coverage", SETS(uses_afl)},
    {"max-findings", 0, COMMAND_FUZZ, "N", "end after N distinct faults",
     .take = take_max_findings},
    {"expect", 0, COMMAND_FUZZ, "LEVEL",
     "what intact programs need: full, exact (the default), honest or safe", .take = take_expect},
    {"out", 0, COMMAND_FUZZ, "DIR", "where findings go; the default is findings", .take = take_out},
    {"out", 0, COMMAND_REDUCE, "FILE", "write the result here, not to standard output",
     .take = take_out},
    {"out", 0, COMMAND_PORT, "FILE", "save the scenario to fix first here", .take = take_out},
    {"foreground", 0, COMMAND_SHOW, NULL, "walk in this very process, for a debugger",
     SETS(in_foreground)},
    {"out", 0, COMMAND_EXPORT | COMMAND_REPORT, "DIR", "the folder to write to", .take = take_out},
    {"exe", 0, COMMAND_IMPORT, "FILE", "the program that dumped the core", .take = take_exe},
    {"sysroot", 0, COMMAND_IMPORT, "DIR", "where its libraries are, if not at their own paths",
     .take = take_sysroot},
    {"thread", 0, COMMAND_IMPORT, "N", "a number from 1, or an id; the default is the first",
     .take = take_thread},
    {"trust", 0, COMMAND_IMPORT, "UNWINDER", "state that this one's frames are right",
     .take = take_trust},
    {"out", 0, COMMAND_IMPORT, "FILE", "the scenario to write; its modules go beside it",
     .take = take_out},
    {"update", 0, COMMAND_IMPORT, NULL, "add to that scenario what more is read", SETS(updates)},
    {"force", 0, WRITING | COMMAND_SHOW, NULL,
     "replace a file that is no earlier output, but never an input", SETS(overwrites)},
    {"verbose", 'v', COMMAND_IMPORT, NULL, "list every range that is kept", SETS(verbose)},
    {"verbose", 'v', COMMAND_LIST, NULL, "also list each broken walker, and put one tag on a line",
     SETS(verbose)},
    {"verbose", 'v', REPORTING, NULL, "list every case and explain every finding", SETS(verbose)},
    {"help", 'h', ALL | COMMAND_MERGE | COMMAND_EXPORT, NULL, "show this text", SETS(wants_help)},
};

enum {
    KIND_LIMIT = COUNT_OF(kinds) + REPORT_FORMAT_LIMIT
};

/** The options of one command. */
struct kind_list {
    struct option_kind items[KIND_LIMIT];
    size_t count;
};

static struct kind_list kinds_of(enum command command)
{
    struct kind_list list = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct option_kind kind = kinds[i];
        if (!(kind.commands & command))
            continue;
        if (kind.name)
            list.items[list.count++] = kind;
        for (; !kinds[i].name && report_formats[kind.format]; kind.format++) {
            kind.name = report_formats[kind.format]->option + strlen("--");
            kind.help = report_formats[kind.format]->help;
            list.items[list.count++] = kind;
        }
    }
    return list;
}

void options_describe(struct text *text, enum command command)
{
    struct kind_list list = kinds_of(command);
    for (const struct option_kind *kind = list.items; kind < list.items + list.count; kind++) {
        if (kind->letter)
            text_add(text, "  -%c,", kind->letter);
        text_pad(text, 6);
        text_add(text, "--%s %s", kind->name, kind->value ? kind->value : "");
        text_pad(text, 28);
        text_add(text, "%s\n", kind->help);
    }
}

static bool refuse(const char *typed, int code, const struct kind_list *list, struct error *error)
{
    if (code == ':')
        return FAIL(error, "%s needs a value", typed);
    struct suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    for (size_t i = 0; i < list->count; i++)
        suggestion_offer(&suggestion, list->items[i].name);
    return FAIL(error, "this command has no option %s%s", typed, suggestion_text(&suggestion));
}

static bool take_option(struct options *options, int code, const struct kind_list *list,
                        struct error *error)
{
    const struct option_kind *kind = list->items;
    while (code != kind->letter && code != LONG_NAME + (kind - list->items))
        kind++;
    if (!kind->value) {
        *(bool *)((char *)options + kind->flag) = true;
        return true;
    }
    return (kind->take ? kind->take(options, optarg, error)
                       : take_report_path(options, kind->format, optarg, error)) ||
           FAIL(error, "--%s: %s", kind->name, error->message);
}

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

bool options_parse(struct options *options, enum command command, int argc, char **argv,
                   struct error *error)
{
    *options = (struct options){.command = command,
                                .settings = {
                                    .command = argv[0],
                                    .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
                                    .level = LEVEL_COUNT,
                                    .jobs = usable_cores(),
                                }};
    // The leading '-' has paths returned in place, so that options may follow them.
    char letters[2 * KIND_LIMIT + 3] = "-:";
    struct option names[KIND_LIMIT + 1] = {{0}};
    struct kind_list list = kinds_of(command);
    for (size_t i = 0; i < list.count; i++) {
        const struct option_kind *kind = &list.items[i];
        names[i] = (struct option){kind->name, kind->value != NULL, NULL, LONG_NAME + (int)i};
        letters[strlen(letters)] = kind->letter;
        if (kind->letter && kind->value)
            letters[strlen(letters)] = ':';
    }
    bool ok = true;
    struct error later;
    optind = 2;
    int at = optind;
    for (int code = 0; (code = getopt_long(argc, argv, letters, names, NULL)) != -1; at = optind) {
        if (code == 1)
            *VECTOR_ADD(&options->paths) = path_expand(&options->arena, optarg);
        else if (code == '?' || code == ':')
            ok = refuse(argv[at], code, &list, ok ? error : &later);
        else
            ok &= take_option(options, code, &list, ok ? error : &later);
    }
    // With no path before it, `--` only protects paths that begin with a dash.
    if ((command & COMMANDS_THAT_LAUNCH) && options->paths.count > 0 && optind > at)
        take_program_args(options, argv + optind, (size_t)(argc - optind));
    else
        while (optind < argc)
            *VECTOR_ADD(&options->paths) = path_expand(&options->arena, argv[optind++]);
    return ok;
}

void options_deinit(struct options *options)
{
    free(options->settings.unwinders.items);
    free(options->settings.stops.items);
    free((void *)options->settings.modules.items);
    free((void *)options->settings.threads.items);
    text_deinit(&options->settings.without);
    free((void *)options->paths.items);
    arena_deinit(&options->arena);
}
