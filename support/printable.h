/* Names from a guest or an unwinder, made fit to print. */
#pragma once

enum {
    NAME_SIZE = 256
};

struct name_text {
    char text[NAME_SIZE];
};

/** A name may be any bytes. This cuts it to size, and replaces control characters. */
struct name_text printable_name(const char *name);
