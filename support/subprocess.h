/* A command to exchange lines with. Nothing of it outlives this process, however that ends. */
#pragma once

#include "support/alloc.h"
#include "support/error.h"
#include "support/text.h"

#include <sys/types.h>

enum {
    SUBPROCESS_LINE_LIMIT = 1 << 20
};

/** Another descriptor to attend to while waiting for a line. */
struct side_channel {
    int descriptor;
    /** Called when it is readable, and may change it. NULL if there is no such channel. */
    void (*serve)(void *context);
    void *context;
};

struct subprocess {
    /** Add to it. It goes to the command's input while a line is awaited. */
    struct text to_send;
    struct side_channel side;
    /** Once it has ended: "exited with status 1", and the last line of its standard error. */
    char ending[256];

    /* Private. */
    pid_t keeper;
    int input[2];
    int output;
    int errors;
    size_t sent;
    VECTOR(char) received;
    size_t consumed;
    char last_error[160];
    bool error_line_is_over;
};

/** What the command writes to its standard error is copied to ours. */
void subprocess_start(struct subprocess *child, const char *const *argv);

/**
 * The next line, without its LF or CRLF, valid until the next call. A NUL in it reads as '?'.
 * NULL if the command has ended, or was ended for too long a line.
 */
char *subprocess_read_line(struct subprocess *child);

/** Closes its input, gives it that long to exit, kills what is left, and frees all but `ending`. */
void subprocess_stop(struct subprocess *child, int grace_milliseconds);
