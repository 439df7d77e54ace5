/* libyaml's complaints, as places and in words that name the cause. */
#pragma once

#include "support/error.h"

#include <stdint.h>
#include <yaml.h>

struct place place_of_mark(const char *path, yaml_mark_t mark);

/** Fills `error` after `parser` has failed on `bytes`. Always false. */
bool explain_bad_yaml(const yaml_parser_t *parser, const char *path, const uint8_t *bytes,
                      size_t size, struct error *error);
