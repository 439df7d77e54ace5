#include "managed/code_table.h"

#include "support/endian.h"

enum {
    WORD_SIZE = 8,
    /* More than these can come only from damage. */
    SCOPE_LIMIT = 256,
    VARIABLE_LIMIT = 8192,
};

struct point {
    uint64_t start;
    uint64_t end;
    int64_t bci;
    struct managed_array scopes;
    struct managed_array reference_map;
};

struct scope {
    uint64_t method;
    int64_t bci;
    struct managed_array locations;
};

struct variable {
    uint64_t slot;
    uint64_t start;
    uint64_t length;
    struct managed_array name;
};

bool managed_read_words(struct truestack_walk *host, uint64_t address, void *record, size_t size)
{
    uint8_t *bytes = record;
    if (!host->read(host, address, record, size))
        return false;
    for (size_t i = 0; host->target->big_endian && i + WORD_SIZE <= size; i += WORD_SIZE)
        store_word(bytes + i, WORD_SIZE, false, load_word(bytes + i, WORD_SIZE, true));
    return true;
}

/** An element of less than a word is left as the guest has it. */
static bool read_element(struct truestack_walk *host, struct managed_array array, uint64_t index,
                         void *element, size_t size)
{
    return index < array.count &&
           managed_read_words(host, array.address + index * size, element, size);
}

static bool read_bytes(struct truestack_walk *host, struct managed_array array, char *bytes,
                       size_t limit)
{
    return array.count <= limit &&
           (array.count == 0 || host->read(host, array.address, bytes, array.count));
}

static bool read_name(struct truestack_walk *host, struct managed_array array,
                      char name[MANAGED_NAME_SIZE])
{
    if (!read_bytes(host, array, name, MANAGED_NAME_SIZE - 1))
        return false;
    name[array.count] = '\0';
    return true;
}

/** Reads the last element whose first word is at most `key` or, if there is none, the first. */
static bool search(struct truestack_walk *host, struct managed_array array, uint64_t key,
                   void *element, size_t size)
{
    uint64_t low = 0;
    for (uint64_t high = array.count; high - low > 1;) {
        uint64_t middle = low + (high - low) / 2;
        uint64_t first = 0;
        if (!host->read_word(host, array.address + middle * size, &first))
            return false;
        *(first <= key ? &low : &high) = middle;
    }
    return read_element(host, array, low, element, size);
}

bool managed_routine_at(struct truestack_walk *host, const struct truestack_span *table,
                        uint64_t pc, struct managed_routine *routine)
{
    struct managed_array array = {table->address, table->length / sizeof *routine};
    return search(host, array, pc, routine, sizeof *routine) &&
           pc - routine->code.address < routine->code.count;
}

bool managed_report_method(struct managed_visit *visit, uint64_t method, int32_t bci,
                           uint32_t flags)
{
    struct truestack_walk *host = visit->host;
    char name[MANAGED_NAME_SIZE];
    const struct truestack_logical_frame frame = {sizeof frame,    name, bci, visit->kind,
                                                  visit->compiler, flags};
    visit->bci = bci;
    visit->next_variable = 0;
    return managed_read_words(host, method, &visit->method, sizeof visit->method) &&
           read_name(host, visit->method.name, name) && host->report_logical(host, &frame) &&
           read_bytes(host, visit->method.types, visit->types, sizeof visit->types);
}

bool managed_is_in_scope(uint64_t bci, uint64_t start, uint64_t length)
{
    return bci - start < length;
}

bool managed_report_local(struct managed_visit *visit, struct truestack_local local)
{
    struct truestack_walk *host = visit->host;
    struct managed_array variables = visit->method.variables;
    char name[MANAGED_NAME_SIZE];
    for (; visit->next_variable < variables.count; visit->next_variable++) {
        struct variable variable;
        if (variables.count > VARIABLE_LIMIT ||
            !read_element(host, variables, visit->next_variable, &variable, sizeof variable))
            return false;
        if (variable.slot > local.slot)
            break;
        if (variable.slot < local.slot ||
            !visit->is_in_scope((uint64_t)visit->bci, variable.start, variable.length))
            continue;
        if (!read_name(host, variable.name, name))
            return false;
        local.name = name;
    }
    local.size = sizeof local;
    return host->report_local(host, &local);
}

static bool report_located(struct managed_visit *visit, const struct point *point, uint32_t slot,
                           uint32_t location)
{
    uint8_t bits = 0;
    struct truestack_local local = {.slot = slot, .type = visit->types[slot], .is_live = true};
    if (location / 8 < point->reference_map.count &&
        !read_element(visit->host, point->reference_map, location / 8, &bits, sizeof bits))
        return false;
    local.is_reference = bits >> location % 8 & 1;
    return visit->read_location(visit->context, location, &local.value) &&
           managed_report_local(visit, local);
}

static bool report_scope(struct managed_visit *visit, const struct point *point, uint64_t index)
{
    struct scope scope;
    if (!read_element(visit->host, point->scopes, index, &scope, sizeof scope) ||
        !managed_report_method(visit, scope.method, (int32_t)(index ? scope.bci : point->bci), 0))
        return false;
    for (uint32_t slot = 0; slot < visit->method.types.count; slot++) {
        uint8_t bytes[sizeof(int32_t)];
        if (!read_element(visit->host, scope.locations, slot, bytes, sizeof bytes))
            return false;
        uint64_t location = load_word(bytes, sizeof bytes, visit->host->target->big_endian);
        if (location <= INT32_MAX && !report_located(visit, point, slot, (uint32_t)location))
            return false;
    }
    return true;
}

bool managed_report_point(struct managed_visit *visit, const struct managed_routine *routine,
                          uint64_t offset, uint32_t flags)
{
    struct point point = {0};
    if (routine->points.count &&
        !search(visit->host, routine->points, offset, &point, sizeof point))
        return false;
    if (offset < point.start || offset >= point.end)
        return !routine->method ||
               managed_report_method(visit, routine->method, TRUESTACK_NO_BCI, flags);
    for (uint64_t i = 0; i < point.scopes.count; i++)
        if (i == SCOPE_LIMIT || !report_scope(visit, &point, i))
            return false;
    return true;
}
