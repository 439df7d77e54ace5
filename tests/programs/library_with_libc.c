/* A library for --call that needs glibc's functions, heap and thread. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static __thread volatile long per_thread = 7;
__thread volatile long exported = 9;

int use_libc(const char *text)
{
    char *copy = strdup(text);
    errno = 0;
    if (per_thread++ != 7 || strlen(copy) != 5 || strtol(copy, NULL, 10) != 12345 ||
        strtol(copy, NULL, 1) != 0 || errno != EINVAL || per_thread != 8 || exported != 9)
        __builtin_trap();
    free(copy);
    return 0;
}
