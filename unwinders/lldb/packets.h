/* What lldb-server answers beyond what gdb needs. */
#pragma once

#include "remote/stub.h"

/** For `struct dialect`. */
bool lldb_answer(const struct stub *stub, struct truestack_walk *walk, const char *packet,
                 struct text *reply);
