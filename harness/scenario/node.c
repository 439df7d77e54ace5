#include "harness/scenario/node.h"

#include "harness/scenario/source.h"
#include "harness/scenario/syntax_error.h"
#include "support/alloc.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

enum {
    TEXT_BYTES_PER_VALUE = 16
};

struct anchor {
    const char *name;
    const struct node *node;
    /** How many values an alias to it stands for. */
    size_t weight;
};

/** A list or mapping whose end has not been reached. */
struct open_node {
    struct node *node;
    const char *anchor;
    size_t first_item;
    size_t values_before;
};

struct builder {
    struct arena *arena;
    struct error *error;
    /** What the file is meant to hold. */
    const char *kind;
    struct source_cursor source;
    /** Of the event in hand. */
    struct place place;
    struct open_node open[YAML_NESTING_LIMIT];
    size_t depth;
    /** The finished items of all open nodes, outermost first; in the end, the root. */
    VECTOR(const struct node *) items;
    /** A tsearch() tree of struct anchor. */
    void *anchors;
    size_t value_count;
};

bool node_is_null(const struct node *node)
{
    return node->is_plain &&
           (!*node->text || strcmp(node->text, "~") == 0 || strcasecmp(node->text, "null") == 0);
}

static int compare_anchors(const void *a, const void *b)
{
    return strcmp(((const struct anchor *)a)->name, ((const struct anchor *)b)->name);
}

static void leave_to_arena(void *anchor)
{
    (void)anchor;
}

static void define_anchor(struct builder *builder, struct anchor anchor)
{
    if (!anchor.name)
        return;
    struct anchor **slot = tsearch(arena_copy(builder->arena, &anchor, sizeof anchor),
                                   &builder->anchors, compare_anchors);
    if (!slot)
        abort();
    // YAML lets a later anchor take over a name.
    **slot = anchor;
}

static const char *anchor_name(struct builder *builder, const yaml_char_t *name)
{
    return name ? arena_string(builder->arena, (const char *)name) : NULL;
}

static bool count_values(struct builder *builder, size_t weight)
{
    builder->value_count += weight;
    if (builder->value_count > YAML_VALUE_LIMIT)
        return FAIL_AT(builder->error, builder->place,
                       "more than %d values, counting each alias as what it stands for",
                       YAML_VALUE_LIMIT);
    return true;
}

static bool add_item(struct builder *builder, const struct node *node)
{
    if (builder->depth && node->kind != NODE_SCALAR) {
        const struct open_node *parent = &builder->open[builder->depth - 1];
        bool is_key = (builder->items.count - parent->first_item) % 2 == 0;
        if (parent->node->kind == NODE_MAPPING && is_key)
            return FAIL_AT(builder->error, node->place, "a key cannot be a list or a mapping");
    }
    *VECTOR_ADD(&builder->items) = node;
    return true;
}

static bool check_tag(struct builder *builder, const char *tag)
{
    static const char *const harmless[] = {YAML_STR_TAG, YAML_INT_TAG, YAML_SEQ_TAG, YAML_MAP_TAG};
    if (!tag)
        return true;
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (strcmp(tag, harmless[i]) == 0)
            return true;
    return FAIL_AT(builder->error, builder->place,
                   "the tag '%.80s' means nothing here; quote text that begins with '!'", tag);
}

static struct node *new_node(struct builder *builder, enum node_kind kind)
{
    struct node *node = arena_allocate(builder->arena, 1, sizeof *node);
    *node = (struct node){.kind = kind, .place = builder->place, .text = ""};
    return node;
}

static bool add_scalar(struct builder *builder, const yaml_event_t *event)
{
    size_t length = event->data.scalar.length;
    size_t weight = 1 + length / TEXT_BYTES_PER_VALUE;
    if (memchr(event->data.scalar.value, 0, length))
        return FAIL_AT(builder->error, builder->place, "text cannot contain a NUL character");
    struct node *node = new_node(builder, NODE_SCALAR);
    node->text = arena_copy(builder->arena, event->data.scalar.value, length);
    node->is_plain = event->data.scalar.plain_implicit;
    node->is_literal = event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
    if (node->is_literal)
        node->indent = (unsigned)source_indent_from(&builder->source, event->start_mark.line + 1);
    if (node->is_plain)
        node->precedes_comment =
            source_has_comment_at(&builder->source, event->end_mark.line, event->end_mark.column);
    define_anchor(builder,
                  (struct anchor){anchor_name(builder, event->data.scalar.anchor), node, weight});
    return check_tag(builder, (const char *)event->data.scalar.tag) &&
           count_values(builder, weight) && add_item(builder, node);
}

static bool add_alias(struct builder *builder, const char *name)
{
    struct anchor **slot =
        tfind(&(struct anchor){.name = name}, &builder->anchors, compare_anchors);
    if (!slot)
        return FAIL_AT(builder->error, builder->place,
                       "no finished value above this alias has the anchor '&%.80s'", name);
    return count_values(builder, (*slot)->weight) && add_item(builder, (*slot)->node);
}

static bool open_node(struct builder *builder, enum node_kind kind, bool is_flow,
                      const yaml_char_t *anchor, const yaml_char_t *tag)
{
    // Refused as it is met, because libyaml takes quadratic time over deep [ and {.
    if (builder->depth == YAML_NESTING_LIMIT)
        return FAIL_AT(builder->error, builder->place, "nested more than %d levels deep",
                       YAML_NESTING_LIMIT);
    struct node *node = new_node(builder, kind);
    node->is_flow = is_flow;
    builder->open[builder->depth++] = (struct open_node){
        node, anchor_name(builder, anchor), builder->items.count, builder->value_count};
    return check_tag(builder, (const char *)tag) && count_values(builder, 1);
}

static bool close_node(struct builder *builder)
{
    const struct open_node *open = &builder->open[--builder->depth];
    struct node *node = open->node;
    node->count = builder->items.count - open->first_item;
    if (node->count)
        node->items = arena_copy(builder->arena, builder->items.items + open->first_item,
                                 node->count * sizeof(const struct node *));
    builder->items.count = open->first_item;
    define_anchor(builder,
                  (struct anchor){open->anchor, node, builder->value_count - open->values_before});
    return add_item(builder, node);
}

static bool take_event(struct builder *builder, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        return !builder->items.count ||
               FAIL_AT(builder->error, builder->place,
                       "a second document begins here; a file holds one %s", builder->kind);
    case YAML_SCALAR_EVENT:
        return add_scalar(builder, event);
    case YAML_ALIAS_EVENT:
        return add_alias(builder, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return open_node(builder, NODE_LIST,
                         event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE,
                         event->data.sequence_start.anchor, event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_node(builder, NODE_MAPPING,
                         event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE,
                         event->data.mapping_start.anchor, event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        // libyaml never ends what it has not begun.
        return !builder->depth || close_node(builder);
    default:
        return true;
    }
}

bool node_parse_optional(const struct node **root, struct arena *arena, const char *kind,
                         const char *path, const uint8_t *bytes, size_t size, struct error *error)
{
    struct place file = {.file = path};
    if (size > YAML_SIZE_LIMIT)
        return FAIL_AT(error, file, "the file has %zu bytes; the limit is %d MiB", size,
                       YAML_SIZE_LIMIT >> 20);
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        abort();
    yaml_parser_set_input_string(&parser, size ? bytes : (const uint8_t *)"", size);

    struct builder builder = {
        .arena = arena, .error = error, .kind = kind, .source = source_cursor(bytes, size)};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (yaml_parser_parse(&parser, &event)) {
            builder.place = place_of_mark(path, event.start_mark);
            ended = event.type == YAML_STREAM_END_EVENT;
            ok = take_event(&builder, &event);
            yaml_event_delete(&event);
        } else {
            ok = explain_bad_yaml(&parser, path, bytes, size, error);
        }
    }
    bool is_empty = !ok || !builder.items.count || node_is_null(builder.items.items[0]);
    *root = is_empty ? NULL : builder.items.items[0];
    tdestroy(builder.anchors, leave_to_arena);
    free(builder.items.items);
    yaml_parser_delete(&parser);
    return ok;
}

bool node_parse(const struct node **root, struct arena *arena, const char *path,
                const uint8_t *bytes, size_t size, struct error *error)
{
    return node_parse_optional(root, arena, "scenario", path, bytes, size, error) &&
           (*root || FAIL_AT(error, (struct place){.file = path}, "the file holds no scenario"));
}
