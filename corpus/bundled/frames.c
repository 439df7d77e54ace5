/* Several of the corpus's programs as one, which is quicker to build and to check. */
// NOLINTBEGIN(bugprone-suspicious-include)
#define main run_exits
#include "bare/exits.c"
#undef main

#define main run_registers
#include "bare/registers.c"
#undef main

#define main run_probes
#include "bare/probes.c"
#undef main

// For SPARC, clang cannot realign a frame that uses alloca.
#if defined(__sparc__) && defined(__clang__)
#define run_realign() 0
#else
#define main run_realign
#include "bare/realign.c"
#undef main
#endif
// NOLINTEND(bugprone-suspicious-include)

int main(void)
{
    return run_exits() || run_registers() || run_probes() || run_realign();
}
