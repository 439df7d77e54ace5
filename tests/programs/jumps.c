/* Non-local jumps that land in awkward frames. Each case calls landed() once it is back. */
#include <alloca.h>
#include <setjmp.h>

#define SEPARATE __attribute__((noinline))

static jmp_buf landing;
static void *builtin_landing[5];
static volatile int landings;
static volatile int size = 200;
static void *volatile kept;

SEPARATE void landed(void)
{
    landings++;
}

SEPARATE void jump(void)
{
    longjmp(landing, 1);
}

SEPARATE void alloca_then_setjmp(void)
{
    kept = alloca(size);
    if (!setjmp(landing))
        jump();
    landed();
    kept = 0;
}

SEPARATE void setjmp_then_alloca(void)
{
    if (!setjmp(landing)) {
        kept = alloca(size);
        jump();
    }
    landed();
    kept = 0;
}

SEPARATE void jumps_to_itself(void)
{
    if (!setjmp(landing))
        longjmp(landing, 1);
    landed();
    kept = 0;
}

SEPARATE void alloca_then_jumps_to_itself(void)
{
    if (!setjmp(landing)) {
        kept = alloca(size);
        longjmp(landing, 1);
    }
    landed();
    kept = 0;
}

/** The jump leaves inner calls of the function that it lands in. */
SEPARATE void recursive(int depth)
{
    if (depth == 0)
        jump();
    if (depth != 2 || !setjmp(landing))
        recursive(depth - 1);
    if (depth == 2)
        landed();
    kept = 0;
}

/* clang has these built-ins only for x86. */
#if defined(__x86_64__) || !defined(__clang__)
SEPARATE void builtin_jump(void)
{
    __builtin_longjmp(builtin_landing, 1);
}

SEPARATE void builtin(void)
{
    if (!__builtin_setjmp(builtin_landing))
        builtin_jump();
    landed();
    kept = 0;
}
#else
#define builtin landed
#endif

SEPARATE void computed_goto(void)
{
    static void *const labels[] = {&&again, &&done};
    volatile int turns = 0;
again:
    goto *labels[turns++ > 1];
done:
    landed();
    kept = 0;
}

int main(void)
{
    alloca_then_setjmp();
    setjmp_then_alloca();
    jumps_to_itself();
    alloca_then_jumps_to_itself();
    recursive(3);
    builtin();
    computed_goto();
    return landings != 7;
}
