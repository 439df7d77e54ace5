/* libyaml's emitter, with calls the size of a scenario's keys. */
#pragma once

#include "support/error.h"
#include "support/text.h"

#include <stdint.h>
#include <yaml.h>

enum collection_style {
    /** An item a line. */
    STYLE_BLOCK,
    /** In [ ] or { }, on one line. */
    STYLE_FLOW,
};

/** After a failure, the calls do nothing until emitter_finish() reports it. */
struct emitter {
    yaml_emitter_t yaml;
    struct text output;
    bool has_failed;
};

/** `emitter` must not move until it is finished. */
void emitter_start(struct emitter *emitter);
/** Adds the document to `text`, and releases the emitter. */
bool emitter_finish(struct emitter *emitter, struct text *text, struct error *error);

void emit_mapping(struct emitter *emitter, enum collection_style style);
void emit_mapping_end(struct emitter *emitter);
void emit_list(struct emitter *emitter, enum collection_style style);
void emit_list_end(struct emitter *emitter);
/** For a key that takes one thing or a list. These do nothing if `count` is 1. */
void emit_several(struct emitter *emitter, size_t count, enum collection_style style);
void emit_several_end(struct emitter *emitter, size_t count);

/** Quoted where YAML needs that, and in a block if it has several lines. */
void emit_text(struct emitter *emitter, const char *text);

/* A key and its value, or nothing if the value is NULL or 0. */
void emit_entry(struct emitter *emitter, const char *key, const char *value);
void emit_number_entry(struct emitter *emitter, const char *key, uint64_t value);
void emit_address_entry(struct emitter *emitter, const char *key, uint64_t value);
/* These write a 0 too. */
void emit_decimal(struct emitter *emitter, const char *key, uint64_t value);
void emit_hex(struct emitter *emitter, const char *key, uint64_t value);
