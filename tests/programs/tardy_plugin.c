/* The reference walker, but it takes its time as its options say. For x86_64. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>
#include <unistd.h>

enum {
    RET = 0xc3,
    NOP = 0x90,
};

static const struct truestack_unwinder *reference;
static const char *habit;
/** A file that is made at the one stall. */
static const char *mark;
static unsigned walks;

static bool is(const char *name)
{
    return strcmp(habit, name) == 0;
}

static void hang(void)
{
    for (;;)
        pause();
}

static enum truestack_ending walk_late(void *state, struct truestack_walk *walk)
{
    uint64_t first_byte = 0;
    walk->read(walk, walk->pc, &first_byte, 1);
    walks++;
    if (is("slow-start") && walks == 1)
        sleep(2);
    if (is("slow-after-hang") && first_byte == NOP)
        hang();
    if (is("slow-after-hang") && first_byte == RET)
        usleep(300000);
    if (is("third-hangs") && walks == 3)
        hang();
    if (is("stalls-once") && walks == 3 && open(mark, O_CREAT | O_EXCL, 0600) >= 0)
        hang();
    return reference->walk(state, walk);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(getenv("REFERENCE"), RTLD_NOW), "truestack_describe");
    reference = describe("");
    habit = options;
    mark = getenv("MARK");
    unwinder = *reference;
    unwinder.walk = walk_late;
    return &unwinder;
}
