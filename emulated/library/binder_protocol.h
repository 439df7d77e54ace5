/* What the host shares with unwinders/guest/binder.c. */
#pragma once

/** Pointers to names, ending in 0. The binder replaces each by the symbol's address, or by 0. */
#define BINDER_NAMES 0x41000000UL
/** Nothing is mapped here. */
#define BINDER_EXIT 0x40800000UL

enum {
    BINDER_TLS_SIZE = 64 << 10,
    BINDER_TLS_ALIGNMENT = 16,
};
