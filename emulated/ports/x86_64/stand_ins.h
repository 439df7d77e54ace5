/* The instructions that Unicorn lacks or gets wrong, and that ordinary code uses. */
#pragma once

#include "emulated/ports/x86_64/operands.h"

#include <fenv.h>

/** Gives the host the rounding mode in the low two bits. Set FE_TONEAREST again afterwards. */
static inline void round_as_guest(uint64_t mode)
{
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    fesetround(modes[mode % COUNT_OF(modes)]);
}

/** Clears the host's exception flags, and gives them as the guest's registers would have them. */
static inline uint64_t take_host_exceptions(void)
{
    static const int by_bit[] = {FE_INVALID,   0,         FE_DIVBYZERO, FE_OVERFLOW,
                                 FE_UNDERFLOW, FE_INEXACT};
    uint64_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(by_bit); i++)
        flags |= (uint64_t)(fetestexcept(by_bit[i]) != 0) << i;
    feclearexcept(FE_ALL_EXCEPT);
    return flags;
}

/* integer_stand_ins.c */
stand_in run_cmpxchg, run_neg, run_bit_scan, run_shift, run_double_shift, run_popcnt, run_movbe,
    run_bextr, run_bzhi, run_blsi, run_pdep, run_pext, run_rorx;

/* vector_stand_ins.c */
stand_in run_horizontal, run_pclmulqdq, run_scalar_estimate, run_packed_estimate, run_round,
    run_cvtps2pd, run_cvtdq2pd, run_dpps, run_mmx_unpack;

/* control_stand_ins.c */
stand_in run_ldmxcsr, run_fxrstor;

/* string_stand_ins.c */
stand_in run_string_compare;

/* long_strings.c */
/** For any instruction that `repeats`: does what it can at once, and leaves the rest to Unicorn. */
void begin_long_string(struct engine *engine);

/* x87_stand_ins.c */
stand_in run_x87_function, run_fcomi, run_fisttp;
