/* Small additions to Jansson, for those who write and read reports. */
#pragma once

#include "support/arena.h"

#include <jansson.h>
#include <stdint.h>

/** Paths, symbols and a plug-in's words may be any bytes, but JSON must be UTF-8. NULL is null. */
json_t *json_text(const char *text);

/** "" if the member is absent or is no string. */
const char *json_text_at(const json_t *object, const char *key);
/** 0 if the member is absent or is no integer. */
uint64_t json_count_at(const json_t *object, const char *key);

/** As text on one line. */
const char *json_compact(struct arena *arena, const json_t *value);
