/* One self-contained page. The files in page/ make it, and draw it from the JSON report. */
#pragma once

#include "support/text.h"

#include <jansson.h>

/** `problems` has a line for each error outside any case. */
void html_add_report(struct text *text, const json_t *cases, const char *problems);
