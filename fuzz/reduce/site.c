#include "fuzz/reduce/site.h"

#include <stdio.h>
#include <string.h>

struct step_site site_of(const struct function_note *note, uint64_t pc, bool is_waiting)
{
    const char *part = is_waiting                      ? "call"
                       : note && pc < note->body_start ? "prologue"
                       : note && pc >= note->body_end  ? "epilogue"
                                                       : "body";
    struct step_site site;
    snprintf(site.word, sizeof site.word, SITE_PREFIX "%s_%s",
             note && *note->tags ? *note->tags : "other", part);
    return site;
}

static bool has_site(const char *word, const struct function_note *note, uint64_t first,
                     uint64_t last)
{
    bool meets_body = first < note->body_end && last >= note->body_start;
    return strcmp(word, site_of(note, first, false).word) == 0 ||
           strcmp(word, site_of(note, last, false).word) == 0 ||
           (meets_body && (strcmp(word, site_of(note, note->body_start, false).word) == 0 ||
                           strcmp(word, site_of(note, note->body_start, true).word) == 0));
}

bool site_is_within(const char *word, const struct image *image, const char *function,
                    uint64_t first, uint64_t last)
{
    for (const struct function_note *note = image->notes; note < image->notes + image->note_count;
         note++)
        if (strcmp(note->name, function) == 0)
            return has_site(word, note, note->start + first, note->start + last);
    return false;
}
