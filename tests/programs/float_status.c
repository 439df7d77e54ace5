/* Exits with 0 if floating-point exceptions are noted, and denormals flushed, as by a processor. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d", __LINE__), exit(1)))
#define CHECK_RAISES(expression, flags)                                                            \
    (feclearexcept(FE_ALL_EXCEPT), result = (expression),                                          \
     CHECK(fetestexcept(FE_ALL_EXCEPT) == (flags)))

static volatile double zero, one = 1, three = 3, huge = DBL_MAX, tiny = DBL_MIN, result;
static volatile long double long_zero, long_tiny = LDBL_MIN, long_result;

static void overflow(int number)
{
    (void)number;
    result = huge * huge;
}

int main(void)
{
    CHECK_RAISES(one + one, 0);
    CHECK_RAISES(one / three, FE_INEXACT);
    CHECK_RAISES(one / zero, FE_DIVBYZERO);
    CHECK_RAISES(zero / zero, FE_INVALID);
    CHECK_RAISES(huge * huge, FE_OVERFLOW | FE_INEXACT);
    CHECK_RAISES(tiny * tiny, FE_UNDERFLOW | FE_INEXACT);
    CHECK_RAISES((double)(1 / long_zero), FE_DIVBYZERO);
    CHECK_RAISES(log(zero), FE_DIVBYZERO);
    CHECK_RAISES((double)logl(long_zero), FE_DIVBYZERO);
    CHECK_RAISES(exp(huge), FE_OVERFLOW | FE_INEXACT);
    CHECK_RAISES(nearbyint(three / 2), 0);

    fenv_t held;
    CHECK_RAISES(one / zero, FE_DIVBYZERO);
    feholdexcept(&held);
    CHECK(!fetestexcept(FE_ALL_EXCEPT));
    result = zero / zero;
    feupdateenv(&held);
    CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INVALID));

#ifdef __x86_64__
    signal(SIGUSR1, overflow);
    CHECK_RAISES((result = one / zero, raise(SIGUSR1)), FE_DIVBYZERO);

    __builtin_ia32_ldmxcsr(0x9f80); // Flushes results to zero.
    CHECK_RAISES(tiny / 2, FE_UNDERFLOW | FE_INEXACT);
    CHECK(result == 0);
    raise(SIGUSR1);
    CHECK(tiny / 2 == 0);
    long_result = long_tiny / 2;
    CHECK(long_result != 0);
#endif
    return 0;
}
