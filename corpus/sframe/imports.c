/* Calls through each kind of PLT entry. The address of puts() is taken, so it has one in .plt.got.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int (*volatile print)(const char *text);

__attribute__((noinline)) static size_t measure(const char *text)
{
    return strlen(text) + (size_t)strtol(text, NULL, 10);
}

int main(int count, char **arguments)
{
    print = puts;
    puts("imports");
    return measure(arguments[count - 1]) == 0;
}
