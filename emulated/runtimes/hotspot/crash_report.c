/* The "Native frames" and "Java frames" of an hs_err file. */
#include "emulated/runtimes/hotspot/view.h"
#include "support/printable.h"
#include "support/text.h"

#include <inttypes.h>
#include <strings.h>

enum {
    /** The default of HotSpot's StackPrintLimit. */
    FRAME_LIMIT = 100
};

/** One frame of the list. */
struct line {
    const struct listed_frame *frame;
    /** Empty unless it is a true frame in HotSpot's code cache. */
    struct hotspot_view java;
    /** NULL unless it is a frame of a stored core, and was found to be no native one. */
    const struct source_note *stored;
};

static struct line line_at(const struct frame_list *list, size_t index)
{
    struct line line = {.frame = &list->frames[index]};
    if (!line.frame->truth)
        return line;
    line.java = hotspot_view_of(list->snapshot, line.frame->truth);
    struct frame_source source = frame_source(list->snapshot, line.frame->truth);
    if (source.is_stated && source.kind != KIND_NATIVE)
        line.stored = source.note;
    return line;
}

/** A stored core has no signatures, compile ids or sizes, so its lines go without. */
static void add_stored_line(struct text *text, const struct source_note *note, uint64_t pc)
{
    const struct logical_frame *outermost =
        &note->positions->frames[note->positions->frame_count - 1];
    struct name_text name = printable_name(outermost->method ? outermost->method : "?");
    if (note->kind == KIND_INTERPRETED && outermost->bci == NO_BCI)
        text_add(text, "j  0x%016" PRIx64 "\n", pc);
    else if (note->kind == KIND_INTERPRETED)
        text_add(text, "j  %s+%d\n", name.text, outermost->bci);
    else if (note->kind & (KIND_COMPILED | KIND_NATIVE_METHOD))
        text_add(text, "J %s %s @ 0x%016" PRIx64 "\n",
                 note->compiler ? printable_name(note->compiler).text : "", name.text, pc);
    else
        text_add(text, "v  ~%s\n", name.text);
}

static bool is_java(const struct line *line)
{
    return line->java.routine || line->stored;
}

static void add_java_line(struct text *text, const struct line *line)
{
    if (line->stored)
        add_stored_line(text, line->stored, line->frame->pc);
    else
        hotspot_add_hs_err_line(text, &line->java, line->frame->pc);
}

static bool is_generated(const struct line *line)
{
    return line->frame->module && line->frame->module->is_anonymous;
}

/** A C line or, in the VM's own library, a V line. */
static void add_native_line(struct text *text, const struct line *line)
{
    const struct module *module = line->frame->module;
    if (!module || is_generated(line)) {
        text_add(text, "C  0x%016" PRIx64 "\n", line->frame->pc);
        return;
    }
    const char *slash = strrchr(module->name, '/');
    struct name_text library = printable_name(slash ? slash + 1 : module->name);
    bool is_vm = strcasecmp(library.text, "jvm.dll") == 0 || strcmp(library.text, "libjvm.so") == 0;
    text_add(text, "%c  [%s+0x%" PRIx64 "]", is_vm ? 'V' : 'C', library.text,
             line->frame->pc - module->start);
    const struct symbol *symbol = module_function_at(module, line->frame->code);
    if (symbol)
        text_add(text, "  %.230s+0x%" PRIx64, printable_name(symbol->name).text,
                 line->frame->pc - symbol->address);
    text_add(text, "\n");
}

/**
 * On Windows the list goes on only from a pc for which DbgHelp has an entry. So it ends in a leaf,
 * and in generated code, whose registered tables DbgHelp does not see.
 */
static bool ends_list(const struct frame_list *list, const struct line *line)
{
    const struct module *module = line->frame->module;
    if (!module || is_generated(line))
        return image_count_modules(list->snapshot->image, &pe_container) > 0;
    return module->container == &pe_container && !line->frame->has_table_entry;
}

static void add_last_pc(struct text *text, const struct line *line)
{
    const char *name = line->java.routine   ? line->java.blob_name
                       : is_generated(line) ? line->frame->function
                                            : NULL;
    if (name)
        text_add(text, "The last pc belongs to %s (printed below).\n", name);
}

static void add_heading(struct text *text, const struct frame_list *list)
{
    bool is_leyden = false;
    for (size_t i = 0; i < list->count; i++) {
        struct line line = line_at(list, i);
        is_leyden |= hotspot_is_ahead_of_time(&line.java);
    }
    text_add(text,
             "Native frames: (J=compiled Java code, %sj=interpreted, Vv=VM code, C=native code)\n",
             is_leyden ? "A=AOT compiled, P=AOT preloaded, " : "");
}

/** StackWalk64 may begin by handing back the frame that it was given. A recursion is no echo. */
static bool is_echo(const struct frame_list *list, size_t index)
{
    return index == 1 && list->frames[1].pc == list->frames[0].pc && !list->frames[1].truth;
}

static void add_native_frames(struct text *text, const struct frame_list *list)
{
    size_t count = list->count;
    add_heading(text, list);
    for (size_t i = 0; i < count && i < FRAME_LIMIT; i++) {
        struct line line = line_at(list, i);
        if (line.frame->is_hidden)
            continue;
        if (is_java(&line) && !ends_list(list, &line))
            add_java_line(text, &line);
        else if (line.frame->pc && !is_echo(list, i))
            add_native_line(text, &line);
        if (ends_list(list, &line)) {
            text_add(text, "\n");
            add_last_pc(text, &line);
            return;
        }
    }
    text_add(text, "%s\n", count > FRAME_LIMIT ? "...<more frames>...\n" : "");
}

static void add_java_frames(struct text *text, const struct frame_list *list)
{
    bool is_first = true;
    for (size_t i = 0; i < list->count; i++) {
        struct line line = line_at(list, i);
        if (!is_java(&line))
            continue;
        if (is_first)
            text_add(text, "Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)\n");
        is_first = false;
        add_java_line(text, &line);
    }
}

void hotspot_list_hs_err(struct text *text, const struct frame_list *list)
{
    add_native_frames(text, list);
    add_java_frames(text, list);
}
