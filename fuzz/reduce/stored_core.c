#include "fuzz/reduce/stored_core.h"

#include "harness/capture/keep.h"
#include "harness/stored/memory.h"

static bool is_in_use(const struct capture *capture, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < capture->frame_count; i++)
        if (capture->frames[i].pc >= start && capture->frames[i].pc <= end)
            return true;
    for (size_t i = 0; i < capture->run_count; i++)
        if (capture->runs[i].start < end && start < capture->runs[i].end)
            return true;
    return false;
}

/** Their mappings stay, so that reading one is an error rather than a read that fails. */
static void drop_idle_modules(struct capture *capture, struct arena *arena)
{
    struct image image;
    struct error ignored;
    if (stored_image_load(&image, capture, &ignored)) {
        struct capture_module *kept = arena_allocate(arena, capture->module_count, sizeof *kept);
        size_t count = 0;
        for (size_t i = 0; i < capture->module_count; i++)
            if (i == 0 || is_in_use(capture, image.modules[i].start, image.modules[i].end))
                kept[count++] = capture->modules[i];
        capture->modules = kept;
        capture->module_count = count;
    }
    image_deinit(&image);
}

/** Where only other unwinders vouch for a frame, a corrected walk may need their bytes. */
static bool reference_finds_all(const struct capture *capture)
{
    static const char trusted[] = "(trusting " REFERENCE_UNWINDER ")";
    const struct capture_frame *last = &capture->frames[capture->frame_count - 1];
    return last->stated_by
               ? strstr(last->stated_by, trusted) != NULL
               : last->agreed_count == 0 || strcmp(last->agreed_by->text, REFERENCE_UNWINDER) == 0;
}

bool trim_core(struct candidate *candidate, const struct settings *settings)
{
    const struct capture *whole = candidate->scenario.core;
    if (!whole)
        return false;
    struct unwinder pair[] = {settings->unwinders.items[0], {0}};
    struct settings both = *settings;
    both.unwinders.items = pair;
    both.unwinders.count = COUNT_OF(pair);
    struct capture *kept = arena_allocate(candidate->arena, 1, sizeof *kept);
    struct error ignored;
    if (!unwinder_find(&pair[1], candidate->arena, REFERENCE_UNWINDER, &ignored) ||
        !unwinder_describe(&pair[1], &ignored) ||
        !capture_keep_reads(kept, candidate->arena, &candidate->scenario, &both,
                            reference_finds_all(whole) ? NULL : whole, &ignored))
        return false;
    drop_idle_modules(kept, candidate->arena);
    candidate->scenario.core = kept;
    return true;
}
