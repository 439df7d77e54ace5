/* Any bytes as a core file. What is accepted must keep the promises of core_file.h. */
#include "target.h"
#include "touch.h"

#include "emulated/core/core_file.h"

#include <stdlib.h>

static void check_segments(const struct core_file *core)
{
    struct arena arena = {0};
    for (size_t i = 0; i < core->segments.count; i++) {
        const struct core_segment *segment = &core->segments.items[i];
        uint64_t word = 0;
        touch(segment->bytes, segment->size);
        if (core_segment_at(core, segment->start) != segment ||
            core_segment_at(core, segment->end - 1) != segment ||
            core_word_at(core, segment->start, &word) != (segment->size >= sizeof word))
            abort();
        const char *build_id = core_build_id_at(core, &arena, segment->start);
        if (build_id)
            touch_string(build_id);
    }
    arena_deinit(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct core_file core;
    struct error error;
    if (core_file_read(&core, "input", bytes, size, &error)) {
        check_segments(&core);
        for (size_t i = 0; i < core.files.count; i++)
            touch_string(core.files.items[i].path);
        if (core.threads.count == 0)
            abort();
    }
    core_file_deinit(&core);
    return 0;
}
