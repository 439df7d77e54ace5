#include "harness/scenario/writer_capture.h"

#include "harness/scenario/writer_program.h"

#include <stdio.h>

enum {
    BYTES_PER_LINE = 32,
    BYTES_PER_GROUP = 8,
};

/** Unlike emit_address_entry(), it writes a zero too. */
static void write_word(struct emitter *emitter, const char *key, uint64_t word)
{
    char text[sizeof "0x" + 2 * sizeof word];
    snprintf(text, sizeof text, "0x%lx", word);
    emit_entry(emitter, key, text);
}

static void write_thread(struct emitter *emitter, const struct arch *arch,
                         const struct core_thread *thread)
{
    emit_text(emitter, "registers");
    emit_mapping(emitter, STYLE_FLOW);
    write_word(emitter, "pc", thread->pc);
    emit_address_entry(emitter, "npc", thread->npc);
    emit_address_entry(emitter, "thread_pointer", thread->registers.thread_pointer);
    emit_address_entry(emitter, "signing_mask", thread->signing_mask);
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (thread->has_register[number])
            write_word(emitter, arch->registers[number].name, thread->registers.value[number].low);
    emit_mapping_end(emitter);
}

static void write_methods(struct emitter *emitter, const struct capture_frame *frame)
{
    emit_entry(emitter, "kind", frame_kind_name(frame->kind));
    emit_entry(emitter, "compiler", frame->compiler);
    emit_text(emitter, "methods");
    emit_list(emitter, STYLE_FLOW);
    for (size_t i = 0; i < frame->method_count; i++) {
        char bci[sizeof "-2147483648"];
        snprintf(bci, sizeof bci, "%d", frame->methods[i].bci);
        emit_mapping(emitter, STYLE_FLOW);
        emit_entry(emitter, "method", frame->methods[i].method);
        emit_entry(emitter, "bci", frame->methods[i].bci == NO_BCI ? NULL : bci);
        emit_mapping_end(emitter);
    }
    emit_list_end(emitter);
}

static void write_frame(struct emitter *emitter, const struct arch *arch,
                        const struct capture_frame *frame)
{
    emit_entry(emitter, "in", frame->function);
    write_word(emitter, "pc", frame->pc);
    emit_address_entry(emitter, "sp", frame->sp);
    emit_entry(emitter, "interrupted", frame->is_interrupted ? "true" : NULL);
    if (frame->found_by)
        emit_entry(emitter, "found_by", frame_evidence_names[frame->found_by - FOUND_BY_TABLES]);
    write_names(emitter, "agreed_by", frame->agreed_by, frame->agreed_count);
    emit_entry(emitter, "stated_by", frame->stated_by);
    if (frame->method_count)
        write_methods(emitter, frame);
    write_names(emitter, "methods_by", frame->methods_by, frame->methods_by_count);
    if (!frame->known)
        return;
    emit_text(emitter, "registers");
    emit_mapping(emitter, STYLE_FLOW);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (frame->known & (1U << i))
            write_word(emitter, arch->registers[arch->callee_saved[i]].name, frame->registers[i]);
    emit_mapping_end(emitter);
}

static void write_frames(struct emitter *emitter, const struct capture *capture)
{
    emit_text(emitter, "frames");
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < capture->frame_count; i++) {
        emit_mapping(emitter, STYLE_FLOW);
        write_frame(emitter, capture->arch, &capture->frames[i]);
        emit_mapping_end(emitter);
    }
    emit_list_end(emitter);
}

static void write_modules(struct emitter *emitter, const struct capture *capture)
{
    emit_text(emitter, "modules");
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < capture->module_count; i++) {
        const struct capture_module *module = &capture->modules[i];
        emit_mapping(emitter, STYLE_FLOW);
        emit_entry(emitter, "name", module->name);
        emit_entry(emitter, "file", module->path.text);
        emit_entry(emitter, "debug_file", module->debug_path.text);
        emit_address_entry(emitter, "bias", module->load_bias);
        emit_entry(emitter, "build_id", module->build_id);
        emit_mapping_end(emitter);
    }
    emit_list_end(emitter);
}

static void write_mappings(struct emitter *emitter, const struct capture *capture)
{
    emit_text(emitter, "mappings");
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < capture->mapping_count; i++) {
        emit_mapping(emitter, STYLE_FLOW);
        write_word(emitter, "start", capture->mappings[i].start);
        write_word(emitter, "end", capture->mappings[i].end);
        emit_entry(emitter, "access", access_names[capture->mappings[i].access]);
        emit_mapping_end(emitter);
    }
    emit_list_end(emitter);
}

static void write_run(struct emitter *emitter, const struct capture_run *run)
{
    for (uint64_t first = 0, size = run->end - run->start; first < size; first += BYTES_PER_LINE) {
        struct text hex = {0};
        for (uint64_t i = first; i < size && i < first + BYTES_PER_LINE; i++)
            text_add(&hex, "%s%02x", i > first && i % BYTES_PER_GROUP == 0 ? " " : "",
                     run->bytes ? run->bytes[i] : 0);
        emit_mapping(emitter, STYLE_FLOW);
        write_word(emitter, "at", run->start + first);
        emit_entry(emitter, "bytes", text_string(&hex));
        emit_mapping_end(emitter);
        text_deinit(&hex);
    }
}

void write_capture(struct emitter *emitter, const struct capture *capture)
{
    if (!capture)
        return;
    emit_text(emitter, "core");
    emit_mapping(emitter, STYLE_BLOCK);
    emit_number_entry(emitter, "version", CAPTURE_VERSION);
    emit_entry(emitter, "file", capture->core_path);
    emit_number_entry(emitter, "thread", capture->thread_number);
    write_thread(emitter, capture->arch, &capture->thread);
    write_names(emitter, "zeroed_for", capture->zeroed_for, capture->zeroed_for_count);
    write_frames(emitter, capture);
    emit_entry(emitter, "end", capture_end_names[capture->end]);
    write_modules(emitter, capture);
    write_mappings(emitter, capture);
    emit_number_entry(emitter, "stand_ins", capture->stand_in_count);
    emit_text(emitter, "memory");
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < capture->run_count; i++)
        write_run(emitter, &capture->runs[i]);
    emit_list_end(emitter);
    emit_mapping_end(emitter);
}
