#include "support/words.h"

#include <string.h>
#include <strings.h>

bool words_include(const char *words, const char *word)
{
    size_t length = 0;
    for (; *words; words += length + strspn(words + length, " ,")) {
        length = strcspn(words, " ,");
        if (length == strlen(word) && strncasecmp(words, word, length) == 0)
            return true;
    }
    return false;
}

void words_add(struct text *words, const char *word)
{
    if (!words_include(text_string(words), word))
        text_add(words, "%s%s", words->length ? " " : "", word);
}

void words_add_difference(struct text *result, const char *words, const char *others)
{
    for (size_t length = 0; words && *words; words += length + strspn(words + length, " ,")) {
        length = strcspn(words, " ,");
        struct text word = {0};
        text_add(&word, "%.*s", (int)length, words);
        if (length > 0 && !(others && words_include(others, text_string(&word))))
            words_add(result, text_string(&word));
        text_deinit(&word);
    }
}
