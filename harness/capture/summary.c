#include "harness/capture/summary.h"

#include "harness/host/unwinder.h"
#include "harness/stored/stop.h"
#include "harness/tables/code_index.h"
#include "support/endian.h"

#include <ctype.h>

enum {
    FRAME_LIMIT = 40,
    NAME_COLUMN = 9,
    VOUCHER_COLUMN = 48,
    SIZE_COLUMN = 44,
    /** No address in user space has this many printable bytes. */
    SHORTEST_TEXT = 7,
    TEXT_LIMIT = 10,
    SHOWN_TEXT_LENGTH = 60,
};

static void point_out_lone_voucher(struct text *text, const struct capture *capture)
{
    for (size_t i = 1; i < capture->frame_count; i++) {
        const struct capture_frame *frame = &capture->frames[i];
        if (frame->agreed_count == 1 &&
            (!frame->found_by || frame->found_by == FOUND_BY_UNWINDER) &&
            strcmp(frame->agreed_by->text, REFERENCE_UNWINDER) != 0) {
            text_add(text,
                     "   From #%zu nothing confirms %s. Check those frames: it will pass on them, "
                     "right or wrong.\n",
                     i, frame->agreed_by->text);
            return;
        }
    }
}

void list_expected_frames(struct text *text, const struct capture *capture)
{
    for (size_t i = 0; i < capture->frame_count && i < FRAME_LIMIT; i++) {
        const struct capture_frame *frame = &capture->frames[i];
        text_add(text, "   #%zu", i);
        text_pad(text, NAME_COLUMN);
        if (frame->function)
            text_add(text, "%s", frame->function);
        else
            text_add(text, "0x%lx", frame->pc);
        for (size_t j = 0; j < frame->method_count; j++) {
            const char *method = frame->methods[j].method;
            text_add(text, "%s%s", j ? " in " : " ",
                     printable_name(method ? method : "(no name)").text);
        }
        if (frame->agreed_count || frame->stated_by || frame->found_by || frame->methods_by_count)
            text_pad(text, VOUCHER_COLUMN);
        add_voucher(text, frame);
        text_add(text, "\n");
    }
    if (capture->frame_count > FRAME_LIMIT)
        text_add(text, "   and %zu more\n", capture->frame_count - FRAME_LIMIT);
    point_out_lone_voucher(text, capture);
    if (capture->end != END_ROOT)
        text_add(text, "   The frames past #%zu are %s, and will not be judged.\n",
                 capture->frame_count - 1, capture_end_names[capture->end]);
}

static const char *owner_of(const struct capture *capture, const struct capture_mapping *mapping)
{
    for (size_t i = 0; i < capture->module_count; i++)
        if (module_spans(capture->modules[i].loaded, mapping->start))
            return capture->modules[i].name;
    for (size_t i = 0; i < capture->frame_count; i++)
        if (capture->frames[i].sp + capture->arch->stack_bias - mapping->start <
            mapping->end - mapping->start)
            return "the stack";
    return mapping->access & ACCESS_EXECUTE ? "other code" : "other memory";
}

static void add_range(struct text *text, uint64_t start, uint64_t end, uint64_t size,
                      const char *owner)
{
    text_add(text, "   0x%lx..0x%lx", start, end);
    text_pad(text, SIZE_COLUMN - 8);
    text_add(text, "%7lu bytes of %s\n", size, owner);
}

static void list_ranges(struct text *text, const struct capture *capture, bool lists_each)
{
    const struct capture_run *run = capture->runs;
    const struct capture_run *end = run + capture->run_count;
    for (size_t i = 0; i < capture->mapping_count; i++) {
        const struct capture_mapping *mapping = &capture->mappings[i];
        while (run < end && run->start < mapping->end) {
            const struct capture_run *first = run;
            uint64_t size = 0;
            for (; run < end && run->start < mapping->end && (run == first || !lists_each); run++)
                size += run->end - run->start;
            add_range(text, first->start, run[-1].end, size, owner_of(capture, mapping));
        }
    }
}

static void add_texts(struct text *text, size_t *count, const char *place, uint64_t address,
                      const uint8_t *bytes, size_t size)
{
    for (size_t first = 0, end = 0; first < size; first = end + 1) {
        for (end = first; end < size && isprint(bytes[end]);)
            end++;
        if (end - first < SHORTEST_TEXT || ++*count > TEXT_LIMIT)
            continue;
        if (place)
            text_add(text, "   in %s", place);
        else
            text_add(text, "   at 0x%lx", address + first);
        text_add(text, ": \"%.*s\"\n",
                 (int)(end - first < SHOWN_TEXT_LENGTH ? end - first : SHOWN_TEXT_LENGTH),
                 (const char *)bytes + first);
    }
}

static void list_texts(struct text *text, const struct capture *capture)
{
    struct text found = {0};
    size_t count = 0;
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        uint8_t bytes[sizeof(uint64_t)];
        store_word(bytes, sizeof bytes, capture->arch->big_endian,
                   capture->thread.registers.value[number].low);
        add_texts(&found, &count, capture->arch->registers[number].name, 0, bytes, sizeof bytes);
    }
    for (const struct capture_run *run = capture->runs; run < capture->runs + capture->run_count;
         run++)
        add_texts(&found, &count, NULL, run->start, run->bytes, run->end - run->start);
    if (count > 0)
        text_add(text, "Some of it reads as text. Look before you publish it:\n%s", found.bytes);
    if (count > TEXT_LIMIT)
        text_add(text, "   and in %zu more places\n", count - TEXT_LIMIT);
    text_deinit(&found);
}

void list_kept(struct text *text, const struct capture *capture, bool lists_each_range)
{
    uint64_t total = 0;
    for (size_t i = 0; i < capture->run_count; i++)
        total += capture->runs[i].end - capture->runs[i].start;
    text_add(text, "Kept %lu bytes of memory; the rest is dropped:\n", total);
    list_ranges(text, capture, lists_each_range);
    text_add(text, "Kept the registers pc%s",
             capture->thread.registers.thread_pointer ? " thread_pointer" : "");
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (capture->thread.has_register[number])
            text_add(text, " %s", capture->arch->registers[number].name);
    text_add(text, "\n");
    if (capture->stand_in_count)
        text_add(
            text,
            "Values that are not addresses, and that no walk needs, were replaced by stand-ins.\n");
    list_texts(text, capture);
}
