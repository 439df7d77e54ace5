/* An exception that lands twice: to run a destructor, and then to be caught. */

static volatile int destroyed;

struct guard {
    ~guard()
    {
        destroyed = destroyed + 1;
    }
};

extern "C" __attribute__((noinline)) int thrower(int value)
{
    if (value > 0)
        throw int{value};
    return value;
}

extern "C" __attribute__((noinline)) int guarded(int value)
{
    const guard local;
    return thrower(value) + 1;
}

int main(int argc, char ** /*argv*/)
{
    try {
        guarded(argc + 41);
    } catch (int value) {
        return value == argc + 41 && destroyed == 1 ? 0 : 1;
    }
    return 1;
}
