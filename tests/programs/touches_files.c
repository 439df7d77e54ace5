/* Tries to change the files `kept` and `new` in the folder that it is given, and to print. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 1;
    char kept[256];
    char new[256];
    snprintf(kept, sizeof kept, "%s/kept", argv[1]);
    snprintf(new, sizeof new, "%s/new", argv[1]);

    // It succeeds only if all of these fail.
    int successes = (open(kept, O_WRONLY | O_TRUNC) >= 0) + (creat(new, S_IRWXU) >= 0) +
                    (truncate(kept, 0) == 0) + (rename(kept, new) == 0) + (unlink(kept) == 0) +
                    (mkdir(new, S_IRWXU) == 0);
    puts("words of the guest");
    fputs("words of the guest\n", stderr);
    return successes;
}
