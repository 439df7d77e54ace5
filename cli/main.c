#include "cli/commands.h"

#include "cli/launch_options.h"
#include "cli/output_rule.h"
#include "cli/paths.h"
#include "emulated/engine/versions.h"
#include "support/shortage.h"
#include "support/suggest.h"
#include "support/words.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct command_kind {
    const char *name;
    enum command command;
    const char *operands;
    const char *help;
    enum exit_status (*perform)(struct options *options);
};

static const struct command_kind commands[] = {
    {"run", COMMAND_RUN, "PATH...",
     "Check unwinders on scenarios, folders of them, or ELF and PE programs.", run_command},
    {"show", COMMAND_SHOW, "PATH",
     "Show the true frames or the code at a stop, and an unwinder's answer.", show_command},
    {"fuzz", COMMAND_FUZZ, "", "Search for programs that an unwinder gets wrong.", fuzz_command},
    {"reduce", COMMAND_REDUCE, "PATH", "Shrink a failing scenario.", reduce_command},
    {"port", COMMAND_PORT, "", "Say what works on an architecture, and what to write next.",
     port_command},
    {"merge", COMMAND_MERGE, "JSON...", "Make one report from the JSON reports of shards.",
     merge_command},
    {"export", COMMAND_EXPORT, "PATH",
     "Write one stop as a program and a core file, with its true frames.", export_command},
    {"import", COMMAND_IMPORT, "CORE", "Make a scenario of a Linux core file.", import_command},
    {"report", COMMAND_REPORT, "PATH", "Write a finding as a folder for its maintainer.",
     report_command},
    {"list", COMMAND_LIST, "", "List the scenarios' folder, architectures, unwinders and tags.",
     list_command},
};

static void print_usage(FILE *stream)
{
    fputs("truestack checks stack unwinders against the true stack, at every instruction.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  truestack %-6s %-8s %s\n", commands[i].name, commands[i].operands,
                commands[i].help);
    fputs("\n`truestack COMMAND --help` lists a command's options.\n"
          "The PATH `" BUNDLED_PREFIX "` is the folder of bundled scenarios.\n",
          stream);
}

void add_versions(struct text *text)
{
    text_add(text, "truestack " TRUESTACK_VERSION "\n");
    add_library_versions(text);
}

static bool add_references(struct options *options, struct error *error)
{
    options->settings.uses_references = true;
    return options_add_unwinder(options, REFERENCE_UNWINDER, error);
}

static enum exit_status perform(const struct command_kind *kind, struct options *options,
                                char **argv)
{
    struct settings *settings = &options->settings;
    if (options->wants_help) {
        struct text text = {0};
        text_add(&text, "usage: truestack %s [OPTION]... %s%s\n%s\n\n", kind->name, kind->operands,
                 kind->command & COMMANDS_THAT_LAUNCH ? " [-- ARG...]" : "", kind->help);
        options_describe(&text, kind->command);
        print_text(&text);
        return EXIT_AS_EXPECTED;
    }
    struct error error;
    if (kind->command == COMMAND_RUN && settings->unwinders.count == 0 &&
        !add_references(options, &error))
        return print_error(&error);
    if (!check_outputs(options, &error) || !empty_earlier_reports(options, &error))
        return print_error(&error);
    restart_for_sanitizer(settings, kind->command == COMMAND_SHOW, argv);
    for (size_t i = 0; i < settings->unwinders.count; i++)
        if (!unwinder_describe(&settings->unwinders.items[i], &error))
            return print_error(&error);
    return open_guest_output(options, &error) ? kind->perform(options) : print_error(&error);
}

/** A job whose plug-in was never built has failed too, and must leave no report behind. */
static enum exit_status refuse(const struct options *options, const struct error *error)
{
    struct error ignored;
    if (!options->wants_help && check_outputs(options, &ignored))
        empty_earlier_reports(options, &ignored);
    return print_error(error);
}

static enum exit_status dispatch(int argc, char **argv)
{
    struct error error;
    struct suggestion suggestion = {.typed = argv[1]};
    for (const struct command_kind *kind = commands; kind < commands + COUNT_OF(commands); kind++) {
        suggestion_offer(&suggestion, kind->name);
        if (strcmp(argv[1], kind->name) != 0)
            continue;
        struct options options;
        enum exit_status status = options_parse(&options, kind->command, argc, argv, &error)
                                      ? perform(kind, &options, argv)
                                      : refuse(&options, &error);
        options_deinit(&options);
        return status;
    }
    (void)FAIL(&error, "there is no command '%s' (see --help)%s", argv[1],
               suggestion_text(&suggestion));
    return print_error(&error);
}

static void leave_with(const struct error *error)
{
    _exit((int)print_error(error));
}

/** Jansson would otherwise leave out of a report whatever it has no room for. */
static void *allocate_bytes(size_t size)
{
    return allocate(size, 1);
}

int main(int argc, char **argv)
{
    standard_streams_init();
    on_shortage(leave_with);
    json_set_alloc_funcs(allocate_bytes, free);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        struct text text = {0};
        add_versions(&text);
        print_text(&text);
    } else if (words_include("--help -h help", argv[1])) {
        print_usage(stdout);
    } else {
        return (int)standard_streams_finish(dispatch(argc, argv));
    }
    return (int)standard_streams_finish(EXIT_AS_EXPECTED);
}
