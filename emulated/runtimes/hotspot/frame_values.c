#include "emulated/runtimes/hotspot/frame_values.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /** Where the text stands in a line. */
    TEXT_COLUMN = 40
};

void frame_values_deinit(struct frame_values *values)
{
    free(values->values.items);
    arena_deinit(&values->texts);
}

void frame_values_add(struct frame_values *values, int owner, uint64_t address, int priority,
                      const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    struct frame_value value = {address, owner, priority, values->values.count,
                                arena_string(&values->texts, text_string(&text))};
    *VECTOR_ADD(&values->values) = value;
    text_deinit(&text);
}

/** Highest first. HotSpot leaves ties to its sort; here they keep their order. */
static int compare(const void *first, const void *second)
{
    const struct frame_value *a = first;
    const struct frame_value *b = second;
    if (a->address != b->address)
        return a->address > b->address ? -1 : 1;
    if (a->priority != b->priority)
        return b->priority - a->priority;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void sort(struct frame_values *values)
{
    if (values->values.count)
        qsort(values->values.items, values->values.count, sizeof *values->values.items, compare);
}

/** `description` may be NULL. */
static void print_word(struct text *text, const struct snapshot *snapshot, uint64_t address,
                       const char *description)
{
    uint8_t bytes[sizeof(uint64_t)] = {0};
    memory_read(snapshot->map, address, bytes, sizeof bytes);
    text_add(text, " 0x%016" PRIx64 ": 0x%016" PRIx64 "%s%s\n", address,
             load_word(bytes, sizeof bytes, snapshot->arch->big_endian), description ? " " : "",
             description ? description : "");
}

void frame_values_print(struct frame_values *values, struct text *text,
                        const struct snapshot *snapshot, uint64_t low, uint64_t high)
{
    sort(values);
    uint64_t last = 0;
    for (size_t i = 0; i < values->values.count; i++) {
        const struct frame_value *value = &values->values.items[i];
        if (value->address < low || value->address >= high)
            continue;
        if (value->address == last) {
            text_add(text, "%*s%s\n", TEXT_COLUMN, "", value->text);
            continue;
        }
        while (last > value->address + sizeof(uint64_t))
            print_word(text, snapshot, last -= sizeof(uint64_t), NULL);
        print_word(text, snapshot, last = value->address, value->text);
    }
}

bool frame_values_validate(struct frame_values *values, struct text *text,
                           const struct snapshot *snapshot)
{
    sort(values);
    bool is_valid = true;
    const struct frame_value *first = NULL;
    for (size_t i = 0; i < values->values.count; i++) {
        const struct frame_value *value = &values->values.items[i];
        if (value->owner == NO_OWNER)
            continue;
        if (!first || first->address != value->address) {
            first = value;
        } else if (first->owner != value->owner) {
            text_add(text, "overlapping storage\n");
            print_word(text, snapshot, first->address, first->text);
            print_word(text, snapshot, value->address, value->text);
            is_valid = false;
        }
    }
    return is_valid;
}
