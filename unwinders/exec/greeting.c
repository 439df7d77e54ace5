/* A new member or flag of struct truestack_unwinder needs one row in a table here. */
#include "exec/greeting.h"

#include "exec/words.h"
#include "support/alloc.h"
#include "support/suggest.h"

#include <string.h>

#define MEMBER(name) #name, offsetof(struct truestack_unwinder, name)

static const struct {
    const char *key;
    size_t offset;
    /** The header has spaces where the protocol has commas. */
    bool is_list;
} strings[] = {
    {MEMBER(name), false},  {MEMBER(about), false},  {MEMBER(version), false},
    {MEMBER(arches), true}, {MEMBER(without), true}, {MEMBER(runtimes), true},
};

static const struct {
    const char *key;
    size_t offset;
    const char *word;
    uint32_t bits;
} flags[] = {
    {MEMBER(reads), "eh_frame", TRUESTACK_READS_EH_FRAME},
    {MEMBER(reads), "debug_frame", TRUESTACK_READS_DEBUG_FRAME},
    {MEMBER(reads), "windows_tables", TRUESTACK_READS_WINDOWS_TABLES},
    {MEMBER(reads), "debug_info", TRUESTACK_READS_DEBUG_INFO},
    {MEMBER(reads), "zstd", TRUESTACK_READS_ZSTD},
    {MEMBER(reads), "debug_files", TRUESTACK_READS_DEBUG_FILES},
    {MEMBER(reads), "registered_dwarf", TRUESTACK_READS_REGISTERED_DWARF},
    {MEMBER(reads), "sframe", TRUESTACK_READS_SFRAME},
    {MEMBER(reads), "ehabi", TRUESTACK_READS_EHABI},
    {MEMBER(reports), "sp", TRUESTACK_REPORTS_SP},
    {MEMBER(reports), "registers", TRUESTACK_REPORTS_REGISTERS},
    {MEMBER(reports), "logical_frames", TRUESTACK_REPORTS_LOGICAL_FRAMES},
    {MEMBER(reports), "locals", TRUESTACK_REPORTS_LOCALS},
    {MEMBER(reports), "identity", TRUESTACK_REPORTS_IDENTITY},
    {MEMBER(reports), "methods_alone", TRUESTACK_REPORTS_METHODS_ALONE},
    {MEMBER(reports), "bci", TRUESTACK_REPORTS_BCI},
    {MEMBER(reports), "slots", TRUESTACK_REPORTS_SLOTS},
    {MEMBER(pc_convention), "resume", TRUESTACK_PC_RESUME},
    {MEMBER(pc_convention), "call_site", TRUESTACK_PC_CALL_SITE},
    {MEMBER(pc_convention), "resume_minus_1", TRUESTACK_PC_RESUME_MINUS_1},
    {MEMBER(habits), "unbiased_sp", TRUESTACK_UNBIASED_SP},
    {MEMBER(habits), "hides_trampolines", TRUESTACK_HIDES_TRAMPOLINES},
    {MEMBER(habits), "unchecked_reads", TRUESTACK_UNCHECKED_READS},
    {MEMBER(habits), "loses_no_registers", TRUESTACK_LOSES_NO_REGISTERS},
    {MEMBER(hides), "native", TRUESTACK_NATIVE},
    {MEMBER(hides), "interpreted", TRUESTACK_INTERPRETED},
    {MEMBER(hides), "compiled", TRUESTACK_COMPILED},
    {MEMBER(hides), "native_method", TRUESTACK_NATIVE_METHOD},
    {MEMBER(hides), "stub", TRUESTACK_STUB},
    {MEMBER(hides), "invisible", TRUESTACK_INVISIBLE},
};

uint32_t kind_by_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(flags[i].key, "hides") == 0 && strcmp(flags[i].word, name) == 0)
            return flags[i].bits;
    return 0;
}

static bool set_flag(struct truestack_unwinder *unwinder, const char *key, const char *word,
                     struct error *error)
{
    struct suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(key, flags[i].key) != 0)
            continue;
        suggestion_offer(&suggestion, flags[i].word);
        if (strcmp(word, flags[i].word) == 0) {
            *(uint32_t *)((char *)unwinder + flags[i].offset) |= flags[i].bits;
            return true;
        }
    }
    return FAIL(error, "declares the unknown %s=%.60s%s", key, word, suggestion_text(&suggestion));
}

static bool set_flags(struct truestack_unwinder *unwinder, const char *key, char *list,
                      struct error *error)
{
    for (const char *word; (word = strsep(&list, ","));)
        if (*word && !set_flag(unwinder, key, word, error))
            return false;
    return true;
}

/** A misspelt key is refused: passed over, it would leave something unjudged. */
static bool set_member(struct truestack_unwinder *unwinder, const char *key, char *value,
                       struct error *error)
{
    struct suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        suggestion_offer(&suggestion, strings[i].key);
        if (strcmp(key, strings[i].key) != 0)
            continue;
        for (char *comma = value; strings[i].is_list && (comma = strchr(comma, ','));)
            *comma = ' ';
        *(const char **)((char *)unwinder + strings[i].offset) = value;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        suggestion_offer(&suggestion, flags[i].key);
        if (strcmp(key, flags[i].key) == 0)
            return set_flags(unwinder, key, value, error);
    }
    return FAIL(error, "declares the unknown key '%.60s'%s", key, suggestion_text(&suggestion));
}

bool greeting_parse(const char *line, struct arena *arena, struct truestack_unwinder *unwinder,
                    struct error *error)
{
    line = without_prefix(line, BYTE_ORDER_MARK);
    char *rest = arena_string(arena, line);
    const char *verb = next_word(&rest);
    uint64_t version = 0;
    if (!verb || strcmp(verb, "unwinder") != 0 || !parse_number(next_word(&rest), &version))
        return FAIL(error, "began with '%.80s', not with 'unwinder %d'", line, PROTOCOL_VERSION);
    if (version != PROTOCOL_VERSION)
        return FAIL(error, "speaks version %lu of the protocol, and this is version %d", version,
                    PROTOCOL_VERSION);
    const char *key = NULL;
    for (char *value; next_field(&rest, &key, &value);)
        if (!set_member(unwinder, key, value, error))
            return false;
    return true;
}
