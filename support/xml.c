#include "support/xml.h"

#include <string.h>

/** XML 1.0 has no way at all to write U+FFFE, U+FFFF or most control characters. */
static size_t forbidden_length(const char *at)
{
    if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0)
        return 3;
    return (unsigned char)*at < ' ' && !strchr("\t\n\r", *at);
}

void xml_add_escaped(struct text *text, const char *words, bool is_attribute)
{
    while (*words) {
        size_t forbidden = forbidden_length(words);
        if (forbidden)
            text_add(text, "?");
        else if (*words == '<' || *words == '>' || *words == '&')
            text_add(text, "&%s;", *words == '<' ? "lt" : *words == '>' ? "gt" : "amp");
        else if (strchr(is_attribute ? "\"\r\n\t" : "\r", *words))
            text_add(text, "&#%d;", *words);
        else
            text_add(text, "%c", *words);
        words += forbidden ? forbidden : 1;
    }
}
