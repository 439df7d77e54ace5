/* A new function in truestack.h needs a handler, and a row in `handlers`. */
#include "exec/calls.h"

#include "exec/handler.h"
#include "exec/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    READ_LIMIT = 1 << 20,
    WINDOW_SIZE = 16,
};

static bool take_number(struct call *call, uint64_t *number)
{
    return parse_number(next_word(&call->arguments), number);
}

static const char *take_name(struct call *call)
{
    return decode_word(next_word(&call->arguments));
}

static const struct truestack_module *take_module(struct call *call)
{
    uint64_t id = 0;
    bool is_known = take_number(call, &id) && id < call->scope->modules.count;
    return is_known ? call->scope->modules.items[id] : NULL;
}

static enum outcome give_numbers(struct call *call, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_number(call->results, ' ', numbers[i]);
    return OK;
}

static enum outcome give_bytes(struct call *call, const uint8_t *bytes, size_t size)
{
    text_add(call->results, " ");
    add_hex(call->results, bytes, size);
    return OK;
}

static enum outcome read_bytes(struct call *call)
{
    uint64_t address = 0;
    uint64_t length = 0;
    if (!take_number(call, &address) || !take_number(call, &length) || length > READ_LIMIT)
        return MALFORMED;
    previews_note(&call->scope->previews, PREVIEW_BYTES, address, length);
    uint8_t *bytes = allocate(length, 1);
    enum outcome outcome =
        call->walk->read(call->walk, address, bytes, length) ? give_bytes(call, bytes, length) : NO;
    free(bytes);
    return outcome;
}

static enum outcome read_word(struct call *call)
{
    uint64_t address = 0;
    uint64_t word = 0;
    if (!take_number(call, &address))
        return MALFORMED;
    previews_note(&call->scope->previews, PREVIEW_WORD, address, call->walk->target->word_size);
    return call->walk->read_word(call->walk, address, &word) ? give_numbers(call, &word, 1) : NO;
}

static enum outcome read_register(struct call *call)
{
    uint64_t number = 0;
    struct truestack_register value;
    if (!take_number(call, &number) || number > UINT32_MAX)
        return MALFORMED;
    previews_note(&call->scope->previews, PREVIEW_REGISTER, number, 0);
    if (!call->walk->read_register(call->walk, (uint32_t)number, &value))
        return NO;
    add_wide_number(call->results, ' ', value.low, value.high);
    return OK;
}

static enum outcome read_extra(struct call *call)
{
    const char *name = take_name(call);
    uint64_t value = 0;
    if (!name)
        return MALFORMED;
    return call->walk->read_extra(call->walk, name, &value) ? give_numbers(call, &value, 1) : NO;
}

static enum outcome read_window(struct call *call)
{
    uint64_t sp = 0;
    uint64_t window[WINDOW_SIZE];
    if (!take_number(call, &sp))
        return MALFORMED;
    return call->walk->read_window(call->walk, sp, window) ? give_numbers(call, window, WINDOW_SIZE)
                                                           : NO;
}

static enum outcome list_mappings(struct call *call)
{
    for (size_t i = 0; i < call->walk->mapping_count; i++) {
        const struct truestack_mapping *mapping = &call->walk->mappings[i];
        text_add(call->results, " 0x%lx,0x%lx,%c%c%c,", mapping->start, mapping->end,
                 mapping->access & TRUESTACK_READABLE ? 'r' : '-',
                 mapping->access & TRUESTACK_WRITABLE ? 'w' : '-',
                 mapping->access & TRUESTACK_EXECUTABLE ? 'x' : '-');
        add_word(call->results, mapping->name);
    }
    return OK;
}

static enum outcome list_function_tables(struct call *call)
{
    for (size_t i = 0; i < call->walk->function_table_count; i++) {
        const struct truestack_function_table *table = &call->walk->function_tables[i];
        text_add(call->results, " 0x%lx,0x%lx,0x%lx,%lu", table->start, table->end, table->address,
                 table->count);
    }
    return OK;
}

static enum outcome leave_out(struct call *call)
{
    uint64_t count = 0;
    if (!take_number(call, &count))
        return MALFORMED;
    call->walk->leave_out(call->walk, count);
    return OK;
}

static enum outcome find_span(struct call *call, bool is_symbol, struct truestack_span *span)
{
    const struct truestack_module *module = take_module(call);
    const char *name = take_name(call);
    if (!module || !name)
        return MALFORMED;
    return (is_symbol ? module->find_symbol : module->find_section)(module, name, span) ? OK : NO;
}

static enum outcome give_span(struct call *call, bool is_symbol)
{
    struct truestack_span span;
    enum outcome found = find_span(call, is_symbol, &span);
    return found == OK ? give_numbers(call, (uint64_t[]){span.address, span.length}, 2) : found;
}

static enum outcome find_section(struct call *call)
{
    return give_span(call, false);
}

static enum outcome find_symbol(struct call *call)
{
    return give_span(call, true);
}

static enum outcome read_section(struct call *call)
{
    struct truestack_span span;
    enum outcome found = find_span(call, false, &span);
    if (found != OK)
        return found;
    return span.bytes ? give_bytes(call, span.bytes, span.length) : NO;
}

static const struct handler {
    const char *verb;
    bool needs_walk;
    enum outcome (*handle)(struct call *call);
} handlers[] = {
    {"read_word", true, read_word},
    {"report", true, report_frame},
    {"report_logical", true, report_logical_frame},
    {"report_local", true, report_local},
    {"report_slot", true, report_slot},
    {"leave_out", true, leave_out},
    {"read", true, read_bytes},
    {"read_register", true, read_register},
    {"read_extra", true, read_extra},
    {"read_window", true, read_window},
    {"mappings", true, list_mappings},
    {"function_tables", true, list_function_tables},
    {"find_section", false, find_section},
    {"read_section", false, read_section},
    {"find_symbol", false, find_symbol},
};

// NOLINTNEXTLINE(readability-non-const-parameter): the handlers cut it into words.
bool call_answer(struct call_scope *scope, const char *verb, char *arguments, struct text *reply)
{
    bool is_silent = verb[0] == '&';
    verb += is_silent;
    const struct handler *handler = handlers;
    while (handler < handlers + COUNT_OF(handlers) && strcmp(verb, handler->verb) != 0)
        handler++;
    if (handler == handlers + COUNT_OF(handlers) || (handler->needs_walk && !scope->walk))
        return false;
    size_t start = reply->length;
    if (!is_silent)
        text_add(reply, "ok");
    struct call call = {scope, scope->walk, arguments, reply};
    enum outcome outcome = handler->handle(&call);
    if (is_silent || outcome != OK)
        reply->length = start;
    if (!is_silent)
        text_add(reply, outcome == OK ? "\n" : "no\n");
    return outcome != MALFORMED && !next_word(&call.arguments);
}
