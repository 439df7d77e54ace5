#include "harness/explain/hs_err.h"

#include "emulated/runtimes/hotspot/view.h"

#include <inttypes.h>
#include <strings.h>

enum {
    /** The default of HotSpot's StackPrintLimit. */
    FRAME_LIMIT = 100
};

/** One frame of the list. */
struct line {
    uint64_t pc;
    /** An address in the instruction that it is at, or is waiting in. */
    uint64_t code;
    /** NULL outside any. */
    const struct module *module;
    /** Empty unless it is a true frame in HotSpot's code cache. */
    struct hotspot_view java;
    /** NULL unless it is a frame of a stored core, and was found to be no native one. */
    const struct source_note *stored;
};

static struct line line_at(const struct judge_input *input, size_t index)
{
    struct line line = {0};
    if (input->answer) {
        line.pc = input->answer->frames[index].pc;
        line.code = line.pc - (index > 0);
    } else {
        line.pc = true_frame_at(input, index)->pc;
        line.code = frame_code_address(true_frame_at(input, index));
    }
    line.module = memory_module_at(input->snapshot->map, line.code);
    if (index >= input->truth->frames.count || true_frame_at(input, index)->pc != line.pc)
        return line;
    line.java = hotspot_view_of(input->snapshot, true_frame_at(input, index));
    struct frame_source source = frame_source(input->snapshot, true_frame_at(input, index));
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
        add_stored_line(text, line->stored, line->pc);
    else
        hotspot_add_hs_err_line(text, &line->java, line->pc);
}

static bool is_generated(const struct line *line)
{
    return line->module && line->module->is_anonymous;
}

/** A C line or, in the VM's own library, a V line. */
static void add_native_line(struct text *text, const struct line *line)
{
    const struct module *module = line->module;
    if (!module || is_generated(line)) {
        text_add(text, "C  0x%016" PRIx64 "\n", line->pc);
        return;
    }
    const char *slash = strrchr(module->name, '/');
    struct name_text library = printable_name(slash ? slash + 1 : module->name);
    bool is_vm = strcasecmp(library.text, "jvm.dll") == 0 || strcmp(library.text, "libjvm.so") == 0;
    text_add(text, "%c  [%s+0x%" PRIx64 "]", is_vm ? 'V' : 'C', library.text,
             line->pc - module->start);
    const struct symbol *symbol = module_function_at(module, line->code);
    if (symbol) {
        struct function_id function = {.start = symbol->address, .symbol = symbol->name};
        text_add(text, "  %s", function_offset(&function, line->pc).text);
    }
    text_add(text, "\n");
}

/**
 * On Windows the list goes on only from a pc for which DbgHelp has an entry. So it ends in a leaf,
 * and in generated code, whose registered tables DbgHelp does not see.
 */
static bool ends_list(const struct judge_input *input, const struct line *line)
{
    const struct module *module = line->module;
    struct cfi_range range;
    if (!module || is_generated(line))
        return image_count_modules(input->snapshot->image, &pe_container) > 0;
    return module->container == &pe_container &&
           !code_index_table_range(input->code_index, module, line->pc, &range);
}

static void add_last_pc(struct text *text, const struct judge_input *input, const struct line *line)
{
    struct function_id function;
    if (line->java.routine)
        text_add(text, "The last pc belongs to %s (printed below).\n", line->java.blob_name);
    else if (is_generated(line) &&
             code_index_function_at(input->code_index, input->snapshot->map, line->code, &function))
        text_add(text, "The last pc belongs to %s (printed below).\n",
                 function_name(&function).text);
}

static size_t line_count(const struct judge_input *input)
{
    return input->answer ? input->answer->frame_count : input->truth->frames.count;
}

static void add_heading(struct text *text, const struct judge_input *input)
{
    bool is_leyden = false;
    for (size_t i = 0; i < line_count(input); i++) {
        struct line line = line_at(input, i);
        is_leyden |= hotspot_is_ahead_of_time(&line.java);
    }
    text_add(text,
             "Native frames: (J=compiled Java code, %sj=interpreted, Vv=VM code, C=native code)\n",
             is_leyden ? "A=AOT compiled, P=AOT preloaded, " : "");
}

/** StackWalk64 may begin by handing back the frame that it was given. A recursion is no echo. */
static bool is_echo(const struct judge_input *input, size_t index)
{
    const struct answer *answer = input->answer;
    return answer && index == 1 && answer->frames[1].pc == answer->frames[0].pc &&
           (input->truth->frames.count < 2 || true_frame_at(input, 1)->pc != answer->frames[1].pc);
}

static void add_native_frames(struct text *text, const struct judge_input *input)
{
    const struct answer *answer = input->answer;
    size_t count = line_count(input);
    add_heading(text, input);
    for (size_t i = 0; i < count && i < FRAME_LIMIT; i++) {
        struct line line = line_at(input, i);
        if (answer && answer->frames[i].is_hidden)
            continue;
        if (is_java(&line) && !ends_list(input, &line))
            add_java_line(text, &line);
        else if (line.pc && !is_echo(input, i))
            add_native_line(text, &line);
        if (ends_list(input, &line)) {
            text_add(text, "\n");
            add_last_pc(text, input, &line);
            return;
        }
    }
    text_add(text, "%s\n", count > FRAME_LIMIT ? "...<more frames>...\n" : "");
}

static void add_java_frames(struct text *text, const struct judge_input *input)
{
    bool is_first = true;
    for (size_t i = 0; i < line_count(input); i++) {
        struct line line = line_at(input, i);
        if (!is_java(&line))
            continue;
        if (is_first)
            text_add(text, "Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)\n");
        is_first = false;
        add_java_line(text, &line);
    }
}

void hs_err_add_frames(struct text *text, const struct judge_input *input)
{
    add_native_frames(text, input);
    add_java_frames(text, input);
}
