#include "harness/scenario/emitter.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNLIMITED_WIDTH = -1,
    NUMBER_TEXT_SIZE = 24,
};

static int take_output(void *context, unsigned char *bytes, size_t size)
{
    text_add(context, "%.*s", (int)size, (const char *)bytes);
    return 1;
}

/** `was_made` is what libyaml said when it filled in `event`. */
static void emit_event(struct emitter *emitter, int was_made, yaml_event_t *event)
{
    if (was_made && emitter->has_failed)
        yaml_event_delete(event);
    else if (!was_made || !yaml_emitter_emit(&emitter->yaml, event))
        emitter->has_failed = true;
}

void emitter_start(struct emitter *emitter)
{
    *emitter = (struct emitter){0};
    if (!yaml_emitter_initialize(&emitter->yaml))
        abort();
    yaml_emitter_set_output(&emitter->yaml, take_output, &emitter->output);
    yaml_emitter_set_width(&emitter->yaml, UNLIMITED_WIDTH);
    yaml_emitter_set_unicode(&emitter->yaml, true);
    yaml_event_t event;
    emit_event(emitter, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    emit_event(emitter, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true),
               &event);
}

bool emitter_finish(struct emitter *emitter, struct text *text, struct error *error)
{
    yaml_event_t event;
    emit_event(emitter, yaml_document_end_event_initialize(&event, true), &event);
    emit_event(emitter, yaml_stream_end_event_initialize(&event), &event);
    if (!emitter->has_failed)
        text_add(text, "%s", text_string(&emitter->output));
    yaml_emitter_delete(&emitter->yaml);
    text_deinit(&emitter->output);
    return !emitter->has_failed ||
           FAIL(error, "the scenario cannot be written as YAML: a name or a path is not UTF-8");
}

void emit_mapping(struct emitter *emitter, enum collection_style style)
{
    yaml_event_t event;
    yaml_mapping_style_t own =
        style == STYLE_FLOW ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    emit_event(emitter, yaml_mapping_start_event_initialize(&event, NULL, NULL, true, own), &event);
}

void emit_mapping_end(struct emitter *emitter)
{
    yaml_event_t event;
    emit_event(emitter, yaml_mapping_end_event_initialize(&event), &event);
}

void emit_list(struct emitter *emitter, enum collection_style style)
{
    yaml_event_t event;
    yaml_sequence_style_t own =
        style == STYLE_FLOW ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    emit_event(emitter, yaml_sequence_start_event_initialize(&event, NULL, NULL, true, own),
               &event);
}

void emit_list_end(struct emitter *emitter)
{
    yaml_event_t event;
    emit_event(emitter, yaml_sequence_end_event_initialize(&event), &event);
}

void emit_several(struct emitter *emitter, size_t count, enum collection_style style)
{
    if (count != 1)
        emit_list(emitter, style);
}

void emit_several_end(struct emitter *emitter, size_t count)
{
    if (count != 1)
        emit_list_end(emitter);
}

static void emit_scalar(struct emitter *emitter, const char *text, yaml_scalar_style_t style)
{
    yaml_event_t event;
    emit_event(emitter,
               yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text,
                                            (int)strlen(text), true, true, style),
               &event);
}

void emit_text(struct emitter *emitter, const char *text)
{
    // libyaml leaves it to its caller to know what would be read as no value.
    if (!*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0)
        emit_scalar(emitter, text, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    else
        emit_scalar(emitter, text,
                    strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

void emit_entry(struct emitter *emitter, const char *key, const char *value)
{
    if (!value)
        return;
    emit_text(emitter, key);
    emit_text(emitter, value);
}

void emit_decimal(struct emitter *emitter, const char *key, uint64_t value)
{
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, value);
    emit_entry(emitter, key, text);
}

void emit_hex(struct emitter *emitter, const char *key, uint64_t value)
{
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "0x%" PRIx64, value);
    emit_entry(emitter, key, text);
}

void emit_number_entry(struct emitter *emitter, const char *key, uint64_t value)
{
    if (value)
        emit_decimal(emitter, key, value);
}

void emit_address_entry(struct emitter *emitter, const char *key, uint64_t value)
{
    if (value)
        emit_hex(emitter, key, value);
}
