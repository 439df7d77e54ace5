/* The driver is built without the C library's headers, which a bare cross compiler lacks. */
#pragma once

#include "emulated/library/driver_protocol.h"

#include <stddef.h>

#define RTLD_NEXT ((void *)-1)
void *dlsym(void *handle, const char *name);

static struct driver_exchange *const exchange = (struct driver_exchange *)DRIVER_EXCHANGE;
