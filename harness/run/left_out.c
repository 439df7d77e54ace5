#include "harness/run/left_out.h"

#include "harness/tables/code_index.h"
#include "support/words.h"

bool tag_is_left_out(const struct settings *settings, const struct declaration *declares,
                     const char *tag, struct text *tags)
{
    bool is_left_out = declaration_leaves_out(declares, tag) ||
                       words_include(text_string(&settings->without), tag);
    if (is_left_out && tags)
        words_add(tags, tag);
    return is_left_out;
}

bool *notes_left_out(const struct settings *settings, const struct declaration *declares,
                     const struct image *image, struct text *tags)
{
    bool *left_out = NULL;
    for (size_t i = 0; i < image->note_count; i++) {
        for (const char *const *tag = image->notes[i].tags; *tag; tag++) {
            if (!tag_is_left_out(settings, declares, *tag, tags))
                continue;
            left_out = left_out ? left_out : allocate(image->note_count, sizeof *left_out);
            left_out[i] = true;
        }
    }
    return left_out;
}

bool stop_is_left_out(const bool *notes, const struct stop *stop)
{
    for (size_t i = 0; notes && i < stop->truth.frames.count; i++) {
        const struct function_note *note = snapshot_note_at(
            &stop->snapshot, frame_code_address(stop->truth.frames.items[i].frame));
        if (note && notes[note - stop->snapshot.image->notes])
            return true;
    }
    return false;
}
