#include "describe.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "schema") == 0)
        return !print_schema() || fflush(stdout) != 0;
    if (argc == 2 && strcmp(argv[1], "markdown") == 0)
        return !print_markdown() || fflush(stdout) != 0;
    fputs("usage: truestack-keys schema|markdown\n", stderr);
    return 2;
}
