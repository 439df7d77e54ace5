/* A callback from libc, formatted output, and string routines reached through PLT stubs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int main(void)
{
    const char *words[] = {"walk", "frame", "stack", "call", "return"};
    size_t count = sizeof words / sizeof words[0];
    qsort(words, count, sizeof words[0], compare_words);

    char line[64];
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(line + length, words[i], strlen(words[i]) + 1);
        length = strlen(line);
    }
    printf("%s has %zu letters\n", line, length);
    return strcmp(line, "callframereturnstackwalk") != 0;
}
