#include "emulated/truth/logical.h"

static const struct source_note *source_at(const struct image *image, const struct module *module,
                                           uint64_t address)
{
    const struct function_note *note = image_note_at(image, module, address);
    return note ? note->source : NULL;
}

struct frame_source frame_source(const struct snapshot *snapshot, const struct true_frame *frame)
{
    uint64_t address = frame->interrupted || !frame->call_pc ? frame->pc : frame->call_pc;
    const struct source_note *note =
        snapshot->image->has_source_notes
            ? source_at(snapshot->image, memory_module_at(snapshot->map, address), address)
            : NULL;
    if (frame->origin.source)
        note = frame->origin.source;
    if (snapshot->provenance)
        note = snapshot_stated(snapshot, frame)->source;
    return (struct frame_source){note, position_at(note, address), note ? note->kind : KIND_NATIVE,
                                 snapshot->provenance != NULL};
}

static bool read_word(const struct snapshot *snapshot, uint64_t address, uint64_t *word)
{
    uint8_t bytes[sizeof *word];
    if (!memory_read(snapshot->map, address, bytes, sizeof bytes))
        return false;
    *word = load_word(bytes, sizeof bytes, snapshot->arch->big_endian);
    return true;
}

uint64_t frame_word_address(const struct snapshot *snapshot, const struct true_frame *frame,
                            const struct value_location *where)
{
    uint64_t address = 0;
    if (where->base == AT_SP)
        address = frame->sp + snapshot->arch->stack_bias;
    else if (where->base == AT_CALLER_SP && frame->caller)
        address = frame->caller->sp + snapshot->arch->stack_bias;
    else if (where->base != AT_ADDRESS &&
             (where->base != AT_REGISTER ||
              !frame_register(snapshot->arch, frame, where->reg, &address)))
        return 0;
    address += (uint64_t)where->offset;
    if (!where->is_indirect)
        return address;
    uint64_t pointer = 0;
    if (!read_word(snapshot, address, &pointer))
        return 0;
    if (where->pointer_mask)
        pointer = (address & ~where->pointer_mask) | (pointer & where->pointer_mask);
    return pointer + (uint64_t)where->then;
}

const struct code_position *noted_position_at(const struct guest *guest, const struct site *site)
{
    return position_at(source_at(guest->image, site->module, site->pc), site->pc);
}

static bool holds_value(const struct snapshot *snapshot, const struct true_frame *frame,
                        const struct noted_local *local)
{
    uint64_t word = 0;
    if (!local->is_live || local->where.base == NOWHERE)
        return true;
    bool is_found =
        local->where.base == IN_REGISTER
            ? frame_register(snapshot->arch, frame, local->where.reg, &word)
            : read_word(snapshot, frame_word_address(snapshot, frame, &local->where), &word);
    if (local->where.is_first_half && snapshot->arch->big_endian)
        word >>= 32;
    return is_found && ((word ^ local->value) & local_type_mask(local->type)) == 0;
}

bool check_noted_locals(const struct guest *guest, const struct true_frame *caller,
                        struct error *error)
{
    const struct snapshot snapshot = {
        .arch = guest->arch, .image = guest->image, .map = guest->map};
    const struct true_frame frame = {
        .caller = (struct true_frame *)caller,
        .pc = guest->thread->site->pc,
        .sp = guest_register(guest, guest->arch->sp_register),
        .interrupted = &guest->thread->registers,
    };
    struct frame_source source = frame_source(&snapshot, &frame);
    for (size_t i = 0; source.note && i < source.position->frame_count; i++) {
        const struct logical_frame *logical = &source.position->frames[i];
        for (size_t j = 0; j < logical->local_count; j++) {
            if (holds_value(&snapshot, &frame, &logical->locals[j]))
                continue;
            error_set(error, source.note->may_be_wrecked ? ERROR_INPUT : ERROR_HARNESS,
                      (struct place){0}, "at %s, local %u of %s does not have its value, 0x%lx",
                      image_describe(guest->image, frame.pc).text, logical->locals[j].slot,
                      logical->method, logical->locals[j].value);
            return false;
        }
    }
    return true;
}
