/* A library that calls back. PREFIX begins its names, and FRAME sets the size of its frame. */
#ifndef FRAME
#define FRAME 1
#endif

#define PASTE(prefix, name) prefix##_##name
#define EXPAND(prefix, name) PASTE(prefix, name)
#define OWN(name) EXPAND(PREFIX, name)

__thread int OWN(counter) = FRAME;

static int add_one(int value)
{
    return value + 1;
}

// musl has no IFUNCs.
#ifdef NO_IFUNC
int OWN(next)(int value)
{
    return add_one(value);
}
#else
__attribute__((used)) static int (*choose_next(void))(int)
{
    return add_one;
}

int OWN(next)(int value) __attribute__((ifunc("choose_next")));
#endif

int OWN(visit)(int (*visit)(int), int value)
{
    volatile int room[FRAME];
    room[FRAME - 1] = OWN(next)(value);
    OWN(counter) += visit(room[FRAME - 1]);
    return OWN(counter) + room[FRAME - 1];
}
