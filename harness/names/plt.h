/* The entries of an ELF module's PLT, which have no symbols. */
#pragma once

#include "emulated/image/module.h"
#include "support/printable.h"

#define PLT_SUFFIX "@plt"

struct plt_entry {
    uint64_t start;
    /** Such as "memcpy@plt". */
    struct name_text name;
};

/** False if `pc` is in no entry that leads to a named function, as the PLT's header is not. */
bool plt_entry_at(const struct module *module, uint64_t pc, struct plt_entry *entry);
