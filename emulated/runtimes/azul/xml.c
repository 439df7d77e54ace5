/* `show --format xml`: a stack, as Azul's monitoring agent prints a thread's. */
#include "support/xml.h"

#include "emulated/runtimes/azul/azul.h"
#include "emulated/runtimes/code_table.h"
#include "emulated/truth/logical.h"

#include <inttypes.h>
#include <string.h>

struct printer {
    struct text *text;
    /** Objects are numbered as they are printed. */
    size_t next_id;
    /** That of the frame in hand: one of the first four shapes. */
    uint32_t kind;
    /** The method in hand, as the scenario has it and as it stands now. */
    const struct scope *scope;
    const struct logical_frame *frame;
};

static void begin(const struct printer *printer, const char *tag)
{
    text_add(printer->text, "<%s>\n", tag);
}

static void end(const struct printer *printer, const char *tag)
{
    text_add(printer->text, "</%s>\n", tag);
}

__attribute__((format(printf, 3, 4))) static void leaf(const struct printer *printer,
                                                       const char *tag, const char *format, ...)
{
    struct text content = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&content, format, arguments);
    va_end(arguments);
    text_add(printer->text, "  <%s>", tag);
    xml_add_escaped(printer->text, text_string(&content), false);
    end(printer, tag);
    text_deinit(&content);
}

/** The value is printed as by glibc's %p. */
static void add_primitive(const struct printer *printer, const char *type, uint64_t word)
{
    leaf(printer, "type", "%s", type);
    if (word)
        leaf(printer, "value", "0x%" PRIx64, word);
    else
        leaf(printer, "value", "(nil)");
}

/** A string's text is the name of the local that refers to it. */
static void add_oop(struct printer *printer, uint64_t reference, const char *name)
{
    bool is_string = reference >> AZUL_CLASS_SHIFT == AZUL_STRING_CLASS;
    leaf(printer, "type", "oop");
    begin(printer, "object_ref");
    if (reference) {
        leaf(printer, "id", "%zu", printer->next_id++);
        leaf(printer, "name", "java.lang.%s", is_string ? "String" : "Object");
    } else {
        leaf(printer, "name", "null");
    }
    if (is_string)
        leaf(printer, "string_value", "%s", name ? name : "");
    end(printer, "object_ref");
}

/** The second slot of a long or a double has no entry in the table of variables. */
static void add_name(const struct printer *printer, const struct local *local, uint32_t slot)
{
    if (slot != local->slot || !local->name)
        leaf(printer, "name", "JL%-2u", slot);
    else if (local->is_out_of_scope || printer->frame->bci == NO_BCI)
        leaf(printer, "name", "{%s}", local->name);
    else
        leaf(printer, "name", "%s", local->name);
}

/** `live` is NULL if the slot has no value. Then it holds zero. */
static void add_tagged_slot(struct printer *printer, const struct local *local, uint32_t slot,
                            const struct noted_local *live)
{
    if (live && local_type_is_wide(live->type) && slot == local->slot)
        return;
    begin(printer, "java_element");
    add_name(printer, local, slot);
    if (live && local_type_is_wide(live->type))
        add_primitive(printer, "double_slot_primitive_type", live->value);
    else if (live && live->type == LOCAL_REFERENCE && live->value)
        add_oop(printer, live->value, local->name);
    else
        add_primitive(printer, "single_slot_primitive_type", live ? azul_word(live) : 0);
    end(printer, "java_element");
}

static void add_compiled_slot(struct printer *printer, const struct local *local, uint32_t slot,
                              const struct noted_local *live)
{
    begin(printer, "java_element");
    add_name(printer, local, slot);
    if (!live || slot != local->slot)
        add_primitive(printer, "invalid", 0);
    else if (live->type == LOCAL_REFERENCE)
        add_oop(printer, live->value, local->name);
    else
        add_primitive(printer, "normal", azul_word(live));
    end(printer, "java_element");
}

static void add_locals(struct printer *printer)
{
    const struct logical_frame *frame = printer->frame;
    bool is_interpreted = printer->kind == AZUL_INTERPRETED;
    // In its prologue, an interpreted frame has no slots yet.
    size_t count = is_interpreted ? frame->local_count : printer->scope->local_count;
    for (size_t i = 0; i < count; i++) {
        const struct local *local = &printer->scope->locals[i];
        const struct noted_local *live =
            i < frame->local_count && frame->locals[i].is_live ? &frame->locals[i] : NULL;
        for (uint32_t slot = local->slot; slot <= local->slot + local_type_is_wide(local->type);
             slot++)
            (is_interpreted ? add_tagged_slot : add_compiled_slot)(printer, local, slot, live);
    }
}

/** The file is named after the outermost class, and each bytecode has a line of its own. */
static void add_line(const struct printer *printer, size_t name_length)
{
    const char *method = printer->frame->method;
    const char *dot = memrchr(method, '.', name_length);
    if (!dot) {
        leaf(printer, "line_info", "unknown source:%d", printer->frame->bci + 1);
        return;
    }
    const char *start = dot;
    while (start > method && start[-1] != '.' && start[-1] != '/')
        start--;
    leaf(printer, "line_info", "%.*s.java:%d", (int)strcspn(start, "$."), start,
         printer->frame->bci + 1);
}

static void add_method_info(const struct printer *printer, size_t id)
{
    static const char *const types[] = {
        [AZUL_INTERPRETED] = "interpreter",
        [AZUL_C1] = "compiled",
        [AZUL_C2] = "compiled",
        [AZUL_NATIVE] = "native method",
    };
    const char *method = printer->frame->method;
    size_t name_length = strcspn(method, "(");
    bool is_native = printer->kind == AZUL_NATIVE;
    begin(printer, "method_info");
    begin(printer, "object_ref");
    leaf(printer, "mid", "%zu", id);
    leaf(printer, "name", "%.*s", (int)name_length, method);
    leaf(printer, "signature", "%s", method[name_length] ? &method[name_length] : "()V");
    end(printer, "object_ref");
    leaf(printer, "type", "%s", types[printer->kind]);
    if (!is_native)
        add_line(printer, name_length);
    leaf(printer, "bci", "%d", printer->frame->bci);
    leaf(printer, "invocation_counter", "0");
    leaf(printer, "backedge_counter", "0");
    end(printer, "method_info");
}

static void add_stack_frame(struct printer *printer, size_t id)
{
    static const char *const styles[] = {
        [AZUL_INTERPRETED] = "INTERPRETER",
        [AZUL_C1] = "COMPILER1",
        [AZUL_C2] = "COMPILER2",
        [AZUL_NATIVE] = "NATIVE",
    };
    begin(printer, "stack_frame");
    add_method_info(printer, id);
    leaf(printer, "frame_style", "%s", styles[printer->kind]);
    add_locals(printer);
    end(printer, "stack_frame");
}

static void add_frames(struct printer *printer, const struct code_record *record,
                       const struct code_position *position)
{
    printer->kind = record->kind;
    for (size_t i = 0; i < position->frame_count; i++) {
        size_t depth = position->frame_count - 1 - i;
        printer->frame = &position->frames[i];
        printer->scope = &record->function->scopes[depth];
        add_stack_frame(printer, record->first_method + depth);
    }
}

bool azul_print_xml(struct text *text, const struct snapshot *snapshot, const struct truth *truth,
                    struct error *error)
{
    (void)error;
    struct printer printer = {.text = text};
    begin(&printer, "stack_trace");
    for (size_t i = 0; i < truth->frames.count; i++) {
        struct frame_source source = frame_source(snapshot, truth->frames.items[i].frame);
        if (source.kind == KIND_NATIVE || source.kind == KIND_STUB)
            continue;
        add_frames(&printer, source.note->details, source.position);
    }
    end(&printer, "stack_trace");
    return true;
}

/** The method as a scenario would have it, if it had only the locals that were reported. */
static struct scope scope_of(const struct logical_frame *frame, struct arena *arena)
{
    struct local *locals = arena_allocate(arena, frame->local_count, sizeof *locals);
    for (size_t i = 0; i < frame->local_count; i++)
        locals[i] = (struct local){.name = frame->locals[i].name,
                                   .slot = frame->locals[i].slot,
                                   .type = frame->locals[i].type};
    return (struct scope){.locals = locals, .local_count = frame->local_count};
}

/** A method's `mid` is that of the code at its frame's pc, or 0 if that has none. */
void azul_list_xml(struct text *text, const struct frame_list *list)
{
    struct printer printer = {.text = text};
    struct arena arena = {0};
    begin(&printer, "stack_trace");
    for (const struct listed_frame *frame = list->frames; frame < list->frames + list->count;
         frame++) {
        if (frame->kind & (KIND_NATIVE | KIND_STUB))
            continue;
        const struct function_note *code = snapshot_note_at(list->snapshot, frame->code);
        const struct code_record *record = code && code->source ? code->source->details : NULL;
        bool is_c1 = frame->compiler && strcmp(frame->compiler, "c1") == 0;
        printer.kind = frame->kind == KIND_NATIVE_METHOD ? AZUL_NATIVE
                       : frame->kind != KIND_COMPILED    ? AZUL_INTERPRETED
                       : is_c1                           ? AZUL_C1
                                                         : AZUL_C2;
        for (size_t i = 0; i < frame->method_count; i++) {
            struct scope scope = scope_of(&frame->methods[i], &arena);
            printer.frame = &frame->methods[i];
            printer.scope = &scope;
            add_stack_frame(&printer,
                            record ? record->first_method + frame->method_count - 1 - i : 0);
        }
    }
    end(&printer, "stack_trace");
    arena_deinit(&arena);
}
