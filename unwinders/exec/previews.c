#include "exec/previews.h"

#include "exec/words.h"
#include "support/endian.h"

#include <stdlib.h>

enum {
    /** Of each kind. A walker that loops must not make the next request endless. */
    READ_COUNT_LIMIT = 4096,
    READ_LENGTH_LIMIT = 96,
};

void previews_note(struct previews *previews, enum previewed_call call, uint64_t place,
                   size_t length)
{
    if (previews->are_wanted && length <= READ_LENGTH_LIMIT &&
        previews->reads[call].count < READ_COUNT_LIMIT)
        *VECTOR_ADD(&previews->reads[call]) = (struct noted_read){place, length};
}

static bool add_word_result(struct text *text, struct truestack_walk *walk, struct noted_read read)
{
    uint8_t bytes[sizeof(uint64_t)];
    if (!walk->peek(walk, read.place, bytes, read.length))
        return false;
    add_number(text, ',', load_word(bytes, read.length, walk->target->big_endian));
    return true;
}

static bool add_bytes_result(struct text *text, struct truestack_walk *walk, struct noted_read read)
{
    uint8_t bytes[READ_LENGTH_LIMIT];
    if (!walk->peek(walk, read.place, bytes, read.length))
        return false;
    add_number(text, ',', read.length);
    text_add(text, ",");
    add_hex(text, bytes, read.length);
    return true;
}

static bool add_register_result(struct text *text, struct truestack_walk *walk,
                                struct noted_read read)
{
    struct truestack_register value;
    if (!walk->peek_register(walk, (uint32_t)read.place, &value))
        return false;
    add_wide_number(text, ',', value.low, value.high);
    return true;
}

static const struct {
    const char *name;
    bool (*add_result)(struct text *text, struct truestack_walk *walk, struct noted_read read);
} calls[PREVIEWED_CALL_COUNT] = {
    [PREVIEW_WORD] = {"read_word", add_word_result},
    [PREVIEW_BYTES] = {"read", add_bytes_result},
    [PREVIEW_REGISTER] = {"read_register", add_register_result},
};

void previews_add(struct text *request, struct previews *previews, struct truestack_walk *walk)
{
    for (size_t call = 0; call < PREVIEWED_CALL_COUNT; call++) {
        bool is_first = true;
        for (size_t i = 0; i < previews->reads[call].count; i++) {
            struct noted_read read = previews->reads[call].items[i];
            size_t start = request->length;
            if (is_first)
                text_add(request, " %s", calls[call].name);
            add_number(request, is_first ? '=' : ',', read.place);
            if (calls[call].add_result(request, walk, read))
                is_first = false;
            else
                request->length = start;
        }
        previews->reads[call].count = 0;
    }
}

void previews_deinit(struct previews *previews)
{
    for (size_t call = 0; call < PREVIEWED_CALL_COUNT; call++)
        free(previews->reads[call].items);
    *previews = (struct previews){0};
}
