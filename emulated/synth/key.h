/*
 * A key of a scenario. Tables of these drive the reader, the writer, the tags, the reducer, the
 * JSON Schema and the manual. A table's order is only that in which keys are written and listed.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct emitter;
struct node;
struct reader;

enum {
    KEY_LIMIT = 64
};

/** What one value is, and the member that holds it. */
enum key_type {
    /** Only a mapping of `keys`. */
    KEY_MAPPING,
    /** `const char *`, exactly as written. */
    KEY_TEXT,
    /** `const char *`, trimmed, of at most `most` bytes. */
    KEY_SHORT_NAME,
    /** `struct name`. */
    KEY_NAME,
    /** An enum or a bool. */
    KEY_WORD,
    /** `uint64_t`, with a bit for each word of the list. */
    KEY_WORD_SET,
    /** An integer from `least` to `most`. */
    KEY_NUMBER,
    /** `uint64_t`, written in hex. */
    KEY_ADDRESS,
    /** Bytes in hex, in `struct variants`. */
    KEY_HEX,
    /** An array of `const struct arch *` that ends in NULL. */
    KEY_ARCH,
    /** `struct stop_spec`. */
    KEY_STOP,
    /** A name or a number, for a key with its own reader. */
    KEY_TERM,
};

/** How many values a key takes. */
enum key_form {
    FORM_ONE,
    /** One, which may stand in brackets. */
    FORM_SOLE,
    /** One or a list. */
    FORM_LIST,
    FORM_NONEMPTY_LIST,
    /** A mapping from names that the user chooses. */
    FORM_BY_NAME,
    /** One, or a mapping from architectures. */
    FORM_BY_ARCH,
};

/** How a function's key goes with hand-written code. */
enum key_role {
    ROLE_SYNTHESISED_ONLY,
    /** It gives all of the function's code. */
    ROLE_CODE,
    ROLE_ANY_CODE,
};

/** A word for a value other than the default. Either member may be NULL. */
struct key_label {
    const char *any;
    /** Has an item, or NULL, for each value. It comes before `any`. */
    const char *const *by_value;
    size_t value_count;
};

/** Where a value is kept. Without a `size`, only the key's own hooks know. */
struct key_field {
    size_t offset;
    size_t size;
    /** Of a list's `size_t` count, or 0. */
    size_t count_offset;
};

#define FIELD(type, member)                                                                        \
    {                                                                                              \
        offsetof(type, member), sizeof((type *)0)->member, 0                                       \
    }
#define LIST_FIELD(type, items, count)                                                             \
    {                                                                                              \
        offsetof(type, items), sizeof(void *), offsetof(type, count)                               \
    }
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define BY_VALUE(...)                                                                              \
    .by_value = WORDS(__VA_ARGS__), .value_count = sizeof WORDS(__VA_ARGS__) / sizeof(char *)

/** `target` is the struct that the table describes. */
typedef bool key_reader(struct reader *reader, const struct node *value, void *target);
/** Adds `key` and its value to the open mapping, or nothing for a default. */
typedef void key_writer(struct emitter *emitter, const char *key, const void *target);

/** A table ends in a key with no name, and has at most KEY_LIMIT others. */
struct key {
    const char *name;
    enum key_type type;
    struct key_field field;
    /** What it means, in Markdown. */
    const char *help;
    /** The default in words, where the manual cannot tell it from `initial`. */
    const char *fallback;
    /** What the field holds when the key is not given. */
    uint64_t initial;

    enum key_form form;
    /** The most items of a list or of a mapping by name, or 0. */
    uint32_t item_limit;
    /** The keys of a value that is a mapping. It may be that as well as of `type`. */
    const struct key *keys;
    /** End in NULL. A key of another type than KEY_WORD takes these besides. */
    const char *const *words;
    /** In place of `words`, where they are not in one array. NULL follows the last. */
    const char *(*word_at)(size_t index);
    /** What each word is stored as, if not as its index. */
    const unsigned *values;
    /** For the schema: the names of FORM_BY_NAME, or else other texts that it takes. */
    const char *pattern;
    uint64_t least;
    uint64_t most;
    /** A number is a multiple of this, unless it is 0. */
    uint32_t step;
    /** The number that is stored as 0. */
    uint32_t origin;
    /** The message for a number that breaks `least` or `step`, or for a missing required key. */
    const char *refusal;

    /** Another key that must be given with this one. */
    const char *needs;
    /** Another key that must not be, unless the key `unless` is too. */
    const char *excludes;
    const char *unless;
    /** The keys, parted by spaces, that must be read before this one. */
    const char *after;
    /** It must be given, and is always written. */
    bool is_required;
    /** Its text is joined to the folder of the file. */
    bool is_path;

    /* For a function's keys. */
    /** No runtime's frame takes it. */
    bool is_native_only;
    /** No function in a PE module does. */
    bool is_elf_only;
    enum key_role role;
    struct key_label tag;
    /** Names it among the causes of a finding. Where this has no word, the tag does. */
    struct key_label cause;

    /* For what `type` and `form` cannot say. */
    key_reader *read;
    key_writer *write;
};

/** The keys of `struct function`. */
extern const struct key function_keys[];
/** By enum frame_shape, ending in NULL. */
extern const char *const shape_names[];

/** NULL if `keys` has none of that exact name. */
const struct key *key_named(const struct key *keys, const char *name);
/** NULL for the index after the last. */
const char *key_word(const struct key *key, size_t index);
/** The word that is stored as `value`, or NULL. */
const char *key_word_for(const struct key *key, uint64_t value);

/** A number or a word as it is stored, the length of a list, or whether there is a text. */
uint64_t key_get(const struct key *key, const void *target);
/** For a number or a word. */
void key_set(const struct key *key, void *target, uint64_t value);
/** Whether it differs from its default. False if the key has no field. */
bool key_is_given(const struct key *key, const void *target);
/** Not for a list. */
void key_reset(const struct key *key, void *target);

/* The word for the value that `target` has, or NULL. */
const char *key_tag(const struct key *key, const void *target);
const char *key_cause(const struct key *key, const void *target);
