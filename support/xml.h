/* Writing text into XML so that it stays text. */
#pragma once

#include "support/text.h"

#include <stdbool.h>

/** `words` is UTF-8. In an attribute, a parser would turn a bare line break into a space. */
void xml_add_escaped(struct text *text, const char *words, bool is_attribute);
