/* C++ and Rust symbols as their source spells them. */
#pragma once

#include "support/printable.h"

#include <stdbool.h>

/**
 * With no parameters and no hash, and if it is still long, with no template arguments. The suffix
 * of a compiler's copy stays, as in "ns::f.cold". A symbol that is not mangled stays as it is.
 */
struct name_text demangled(const char *symbol);

/** True if `symbol` is mangled, and `name` is what demangled() or c++filt makes of it. */
bool demangles_to(const char *symbol, const char *name);
