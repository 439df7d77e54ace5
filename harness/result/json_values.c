#include "harness/result/json_values.h"

#include "support/text.h"

#include <stdlib.h>

json_t *json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (!string && text) {
        struct text ascii = {0};
        for (; *text; text++)
            text_add(&ascii, "%c", (unsigned char)*text < 0x80 ? *text : '?');
        string = json_string(text_string(&ascii));
        text_deinit(&ascii);
    }
    return string;
}

const char *json_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

uint64_t json_count_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

const char *json_compact(struct arena *arena, const json_t *value)
{
    char *dump = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    if (!dump)
        abort();
    const char *copy = arena_string(arena, dump);
    free(dump);
    return copy;
}
