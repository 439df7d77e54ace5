/* Takes descriptors or memory in each walk, as its options say, and copes badly with having none.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>

static const char *need;

static enum truestack_ending walk_needily(void *state, struct truestack_walk *walk)
{
    (void)state;
    for (int i = 0; strcmp(need, "descriptors") == 0 && i < 100; i++)
        if (open("/dev/null", O_RDONLY) < 0)
            return walk->give_up(walk, "no tables");
    if (strcmp(need, "memory") == 0) {
        static volatile char *volatile block;
        block = malloc(1UL << 30);
        *block = 1;
    }
    return walk->give_up(walk, "it only takes");
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {
        .size = sizeof unwinder,
        .api_version = TRUESTACK_API_VERSION,
        .name = "needy",
        .walk = walk_needily,
    };
    need = options;
    return &unwinder;
}
