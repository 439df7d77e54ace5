#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum exit_status print_error(const struct error *error)
{
    bool is_ours = error->kind == ERROR_HARNESS;
    fflush(stdout);
    fprintf(stderr, "%s: %s: %s\n", error->where[0] ? error->where : "truestack",
            is_ours ? "internal error" : "error", error->message);
    return is_ours ? EXIT_HARNESS_FAULT : EXIT_BAD_INPUT;
}

void print_text(struct text *text)
{
    fputs(text_string(text), stdout);
    fflush(stdout);
    text_deinit(text);
}

bool is_terminal(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}
