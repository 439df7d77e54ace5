#include "harness/scenario/writer.h"

#include "harness/judge/diagnose.h"
#include "harness/scenario/writer_capture.h"
#include "harness/scenario/writer_program.h"

#include <inttypes.h>
#include <string.h>

enum {
    /** Numbers up to this far from zero are written in decimal. */
    DECIMAL_LIMIT = 4096
};

static void write_arches(struct emitter *emitter, const struct arch *const *list)
{
    struct name names[ARCH_LIMIT];
    size_t count = 0;
    for (; list[count]; count++)
        names[count].text = list[count]->name;
    write_names(emitter, "arch", names, count);
}

/** Always a list, in which spaces cannot be taken to part arguments. */
static void write_args(struct emitter *emitter, const struct name *args, size_t count)
{
    if (count == 0)
        return;
    emit_text(emitter, "args");
    emit_list(emitter, STYLE_FLOW);
    for (size_t i = 0; i < count; i++)
        emit_text(emitter, args[i].text);
    emit_list_end(emitter);
}

static void write_stops(struct emitter *emitter, const char *key, const struct stop_spec *stops,
                        size_t count)
{
    if (count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, count, STYLE_FLOW);
    for (size_t i = 0; i < count; i++)
        emit_text(emitter, stops[i].text);
    emit_several_end(emitter, count);
}

static void write_signals(struct emitter *emitter, const struct signal_specs *signals)
{
    static const char *const stacks[] = {
        [SIGNAL_STACK_ABOVE] = "above", [SIGNAL_STACK_BELOW] = "below"};
    if (signals->count == 0)
        return;
    emit_text(emitter, "signal");
    emit_several(emitter, signals->count, STYLE_BLOCK);
    for (size_t i = 0; i < signals->count; i++) {
        const struct signal_spec *spec = &signals->items[i];
        emit_mapping(emitter, STYLE_FLOW);
        write_stops(emitter, "at", spec->at, spec->at_count);
        emit_entry(emitter, "handler", spec->handler.text);
        emit_entry(emitter, "stack", stacks[spec->stack]);
        if (i == 0 && signals->trampoline != TRAMPOLINE_CFI)
            emit_entry(emitter, "trampoline", trampoline_table_names[signals->trampoline]);
        emit_entry(emitter, "walk_from", i == 0 && signals->walks_from_context ? "context" : NULL);
        emit_mapping_end(emitter);
    }
    emit_several_end(emitter, signals->count);
}

static void write_term(struct emitter *emitter, const char *key, const struct term *term)
{
    bool is_negative = term->offset && -term->offset <= DECIMAL_LIMIT;
    uint64_t size = is_negative ? -term->offset : term->offset;
    struct text text = {0};
    text_add(&text, "%s", term->name ? term->name : "");
    if (is_negative || (term->name && size))
        text_add(&text, "%c", is_negative ? '-' : '+');
    if (size || !term->name)
        text_add(&text, size <= DECIMAL_LIMIT ? "%" PRIu64 : "0x%" PRIx64, size);
    emit_entry(emitter, key, text_string(&text));
    text_deinit(&text);
}

static void write_edit(struct emitter *emitter, const struct edit *edit)
{
    emit_mapping(emitter, STYLE_FLOW);
    switch (edit->kind) {
    case EDIT_SET:
        write_term(emitter, "set", &edit->target);
        write_term(emitter, "to", &edit->value);
        break;
    case EDIT_UNREADABLE:
        write_term(emitter, "unreadable", &edit->target);
        emit_number_entry(emitter, "size", edit->size);
        break;
    case EDIT_FAIL_EACH_READ:
        emit_entry(emitter, "unreadable", "every");
        break;
    case EDIT_CUT:
        write_term(emitter, "cut", &(struct term){.offset = edit->size});
        break;
    case EDIT_CUT_EVERYWHERE:
        emit_entry(emitter, "cut", "every");
        break;
    case EDIT_WITHHOLD:
        write_names(emitter, "withhold", edit->registers, edit->register_count);
        break;
    case EDIT_NONE:
        break;
    }
    emit_mapping_end(emitter);
}

static void write_edits(struct emitter *emitter, const struct scenario *scenario)
{
    if (scenario->edit_count == 0)
        return;
    emit_text(emitter, "damage");
    emit_several(emitter, scenario->edit_count, STYLE_BLOCK);
    for (size_t i = 0; i < scenario->edit_count; i++)
        write_edit(emitter, &scenario->edits[i]);
    emit_several_end(emitter, scenario->edit_count);
}

static void write_expectation(struct emitter *emitter, const struct scenario *scenario)
{
    if (scenario->frame_count > 0) {
        emit_text(emitter, "expect");
        emit_mapping(emitter, STYLE_FLOW);
        write_names(emitter, "frames", scenario->frames, scenario->frame_count);
        emit_mapping_end(emitter);
    } else if (scenario->level != edits_default_level(scenario->edits, scenario->edit_count)) {
        emit_entry(emitter, "expect", level_names[scenario->level]);
    }
}

static void write_known_entry(struct emitter *emitter, const struct known *known)
{
    emit_mapping(emitter, known->why ? STYLE_BLOCK : STYLE_FLOW);
    emit_entry(emitter, "in", known->function);
    write_names(emitter, "unwinder", known->unwinders, known->unwinder_count);
    write_arches(emitter, known->arches);
    emit_entry(emitter, "verdict", verdict_names[known->verdict]);
    emit_entry(emitter, "diagnosis",
               known->distance ? diagnosis_text(known->diagnosis, known->distance).text
                               : diagnosis_names[known->diagnosis]);
    emit_entry(emitter, "blame", blame_names[known->blame]);
    emit_entry(emitter, "why", known->why);
    emit_mapping_end(emitter);
}

static void write_known(struct emitter *emitter, const struct scenario *scenario)
{
    if (scenario->known_count == 0)
        return;
    emit_text(emitter, "known");
    emit_several(emitter, scenario->known_count, STYLE_BLOCK);
    for (size_t i = 0; i < scenario->known_count; i++)
        write_known_entry(emitter, &scenario->known[i]);
    emit_several_end(emitter, scenario->known_count);
}

static void write_stack(struct emitter *emitter, uint64_t size)
{
    if (size == 0)
        return;
    emit_text(emitter, "stack");
    emit_mapping(emitter, STYLE_FLOW);
    emit_number_entry(emitter, "size", size);
    emit_mapping_end(emitter);
}

bool scenario_write(struct text *yaml, const struct scenario *scenario, struct error *error)
{
    struct emitter emitter;
    emitter_start(&emitter);
    emit_mapping(&emitter, STYLE_BLOCK);
    emit_entry(&emitter, "about", scenario->about);
    emit_entry(&emitter, "origin", scenario->origin);
    write_arches(&emitter, scenario->arches);
    emit_entry(&emitter, "program", scenario->program_path.text);
    write_args(&emitter, scenario->args, scenario->arg_count);
    emit_entry(&emitter, "call", scenario->call.function.text);
    write_args(&emitter, scenario->call.args, scenario->call.arg_count);
    write_stack(&emitter, scenario->program.stack_size);
    emit_entry(&emitter, "windows", scenario->windows_are_live ? "live" : NULL);
    write_program(&emitter, &scenario->program);
    write_signals(&emitter, &scenario->signals);
    write_edits(&emitter, scenario);
    write_stops(&emitter, "stop", scenario->stops, scenario->stop_count);
    write_expectation(&emitter, scenario);
    write_known(&emitter, scenario);
    write_capture(&emitter, scenario->core);
    emit_mapping_end(&emitter);
    return emitter_finish(&emitter, yaml, error);
}
