#include "emulated/synth/debug_info.h"

#include <string.h>

// DWARF 4, sections 7.5 and 7.21.
enum {
    DW_TAG_compile_unit = 0x11,
    DW_TAG_inlined_subroutine = 0x1d,
    DW_TAG_subprogram = 0x2e,
    DW_AT_name = 0x03,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_language = 0x13,
    DW_AT_inline = 0x20,
    DW_AT_abstract_origin = 0x31,
    DW_AT_call_file = 0x58,
    DW_AT_call_line = 0x59,
    DW_FORM_addr = 0x01,
    DW_FORM_data4 = 0x06,
    DW_FORM_string = 0x08,
    DW_FORM_data1 = 0x0b,
    DW_FORM_ref4 = 0x13,
    DW_FORM_sec_offset = 0x17,
    DW_LANG_C99 = 0x0c,
    DW_INL_inlined = 1,
    DW_LNS_copy = 1,
    DW_LNS_advance_pc = 2,
    DW_LNS_advance_line = 3,
    DW_LNE_end_sequence = 1,
    DW_LNE_set_address = 2,

    DWARF_VERSION = 4,
    ARANGES_VERSION = 2,
    /** With its padding, for addresses of either size. */
    ARANGES_HEADER_SIZE = 16,
    /** Of a length or an offset. */
    FIELD_SIZE = 4,
    /** Each unit has one source file. */
    FILE_NUMBER = 1,
};

enum abbreviation {
    END_OF_CHILDREN,
    ABBREVIATION_UNIT,
    ABBREVIATION_ABSTRACT,
    ABBREVIATION_FUNCTION,
    ABBREVIATION_INLINED,
};

// clang-format off
static const uint8_t abbreviations[] = {
    ABBREVIATION_UNIT, DW_TAG_compile_unit, true,
        DW_AT_name, DW_FORM_string,
        DW_AT_language, DW_FORM_data1,
        DW_AT_low_pc, DW_FORM_addr,
        DW_AT_high_pc, DW_FORM_data4,
        DW_AT_stmt_list, DW_FORM_sec_offset,
        0, 0,
    ABBREVIATION_ABSTRACT, DW_TAG_subprogram, false,
        DW_AT_name, DW_FORM_string,
        DW_AT_inline, DW_FORM_data1,
        0, 0,
    ABBREVIATION_FUNCTION, DW_TAG_subprogram, true,
        DW_AT_name, DW_FORM_string,
        DW_AT_low_pc, DW_FORM_addr,
        DW_AT_high_pc, DW_FORM_data4,
        0, 0,
    ABBREVIATION_INLINED, DW_TAG_inlined_subroutine, true,
        DW_AT_abstract_origin, DW_FORM_ref4,
        DW_AT_low_pc, DW_FORM_addr,
        DW_AT_high_pc, DW_FORM_data4,
        DW_AT_call_file, DW_FORM_data1,
        DW_AT_call_line, DW_FORM_data4,
        0, 0,
    0,
};
// clang-format on

/** Each routine is a unit of its own, so that it is one range of addresses. */
struct sections {
    struct bytes info;
    struct bytes lines;
    struct bytes ranges;
    uint64_t bias;
    uint8_t word_size;
};

static void add_string(struct bytes *out, const char *text)
{
    bytes_add(out, text, strlen(text) + 1);
}

static void add_file_name(struct bytes *out, const struct routine *routine)
{
    bytes_add(out, routine->name, strlen(routine->name));
    add_string(out, ".c");
}

/** Returns the offset of a length, for end_length() to fill in. */
static size_t begin_length(struct bytes *out)
{
    bytes_add_word(out, FIELD_SIZE, 0);
    return out->size - FIELD_SIZE;
}

static void end_length(struct bytes *out, size_t start)
{
    bytes_set_word(out, start, FIELD_SIZE, out->size - start - FIELD_SIZE);
}

static void add_extent(struct sections *sections, uint64_t start, uint64_t end)
{
    bytes_add_word(&sections->info, sections->word_size, start - sections->bias);
    bytes_add_word(&sections->info, FIELD_SIZE, end - start);
}

static void add_entries(struct sections *sections, const struct routine *routine)
{
    const struct function *function = routine->frame->function;
    struct bytes *out = &sections->info;
    size_t unit = begin_length(out);
    bytes_add_word(out, 2, DWARF_VERSION);
    bytes_add_word(out, FIELD_SIZE, 0); // Where its abbreviations are.
    bytes_add_word(out, 1, sections->word_size);
    bytes_add_uleb(out, ABBREVIATION_UNIT);
    add_file_name(out, routine);
    bytes_add_word(out, 1, DW_LANG_C99);
    add_extent(sections, routine->start, routine->end);
    bytes_add_word(out, FIELD_SIZE, sections->lines.size);

    size_t origins[INLINED_LIMIT + 1];
    for (size_t i = 1; i < function->scope_count; i++) {
        origins[i] = out->size - unit;
        bytes_add_uleb(out, ABBREVIATION_ABSTRACT);
        add_string(out, function->scopes[i].method);
        bytes_add_word(out, 1, DW_INL_inlined);
    }
    bytes_add_uleb(out, ABBREVIATION_FUNCTION);
    add_string(out, function->scopes->method);
    add_extent(sections, routine->start, routine->end);
    for (size_t i = 1; i < function->scope_count; i++) {
        bytes_add_uleb(out, ABBREVIATION_INLINED);
        bytes_add_word(out, FIELD_SIZE, origins[i]);
        add_extent(sections, routine->body_start, routine->body_end);
        bytes_add_word(out, 1, FILE_NUMBER);
        bytes_add_word(out, FIELD_SIZE, function->scopes[i - 1].bci);
    }
    for (size_t i = 0; i <= function->scope_count; i++)
        bytes_add_uleb(out, END_OF_CHILDREN);
    end_length(out, unit);
}

static void add_line_header(struct bytes *out, const struct routine *routine)
{
    // The least instruction length, operations in each, is_stmt, line_base, line_range,
    // opcode_base, the operands of each standard opcode, and an empty list of folders.
    static const uint8_t parameters[] = {1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0};
    bytes_add_word(out, 2, DWARF_VERSION);
    size_t header = begin_length(out);
    bytes_add(out, parameters, sizeof parameters);
    add_file_name(out, routine);
    bytes_pad_to(out, out->size + 4); // Its folder, time and size, and the end of the list.
    end_length(out, header);
}

static void add_lines(struct sections *sections, const struct routine *routine)
{
    struct bytes *out = &sections->lines;
    size_t unit = begin_length(out);
    add_line_header(out, routine);
    bytes_add(out, (const uint8_t[]){0, (uint8_t)(1 + sections->word_size), DW_LNE_set_address}, 3);
    bytes_add_word(out, sections->word_size, routine->start - sections->bias);
    int64_t line = 1;
    const struct source_note *note = routine->source;
    for (size_t i = 0; i < note->position_count; i++) {
        const struct code_position *position = &note->positions[i];
        uint64_t end = i + 1 < note->position_count ? position[1].start : routine->end;
        bytes_add_word(out, 1, DW_LNS_advance_line);
        bytes_add_sleb(out, position->frames->bci - line);
        bytes_add_word(out, 1, DW_LNS_copy);
        bytes_add_word(out, 1, DW_LNS_advance_pc);
        bytes_add_uleb(out, end - position->start);
        line = position->frames->bci;
    }
    bytes_add(out, (const uint8_t[]){0, 1, DW_LNE_end_sequence}, 3);
    end_length(out, unit);
}

static void add_range(struct sections *sections, const struct routine *routine)
{
    struct bytes *out = &sections->ranges;
    size_t unit = begin_length(out);
    bytes_add_word(out, 2, ARANGES_VERSION);
    bytes_add_word(out, FIELD_SIZE, sections->info.size);
    bytes_add_word(out, 1, sections->word_size);
    bytes_pad_to(out, unit + ARANGES_HEADER_SIZE);
    bytes_add_word(out, sections->word_size, routine->start - sections->bias);
    bytes_add_word(out, sections->word_size, routine->end - routine->start);
    bytes_pad_to(out, out->size + 2UL * sections->word_size);
    end_length(out, unit);
}

/** The prologue and the epilogue, where there are any, are the function's own code. */
static const struct source_note *note_scopes(const struct routine *routine, struct arena *arena)
{
    const struct function *function = routine->frame->function;
    const uint64_t bounds[] = {routine->start, routine->body_start, routine->body_end,
                               routine->end};
    struct source_note *note = arena_allocate(arena, 1, sizeof *note);
    struct code_position *positions = arena_allocate(arena, COUNT_OF(bounds), sizeof *positions);
    *note = (struct source_note){.kind = KIND_NATIVE, .positions = positions};
    for (size_t i = 0; i + 1 < COUNT_OF(bounds); i++) {
        size_t depth = i == 1 ? function->scope_count : 1;
        if (bounds[i] < bounds[i + 1])
            positions[note->position_count++] = (struct code_position){
                .start = bounds[i],
                .frames = scopes_to_frames(function, depth,
                                           (int32_t)function->scopes[depth - 1].bci, false, arena),
                .frame_count = depth,
            };
    }
    return note;
}

static void add_section(struct unit *unit, const char *name, const void *bytes, size_t size)
{
    elf_begin_section(&unit->elf, SECTION_DEBUG, name);
    bytes_add(&unit->code.text, bytes, size);
    elf_end_section(&unit->elf);
}

void debug_info_write(struct unit *unit, struct arena *arena)
{
    const struct bytes empty = {.big_endian = unit->code.arch->big_endian};
    struct sections sections = {empty, empty, empty, unit->elf.place.bias,
                                unit->code.arch->word_size};
    for (size_t i = 0; i < unit->routines.count; i++) {
        struct routine *routine = &unit->routines.items[i];
        if (routine->source || !routine->frame || routine->frame->function->scope_count == 0)
            continue;
        routine->source = note_scopes(routine, arena);
        add_range(&sections, routine);
        add_entries(&sections, routine);
        add_lines(&sections, routine);
    }
    if (sections.info.size > 0) {
        add_section(unit, ".debug_abbrev", abbreviations, sizeof abbreviations);
        add_section(unit, ".debug_info", sections.info.data, sections.info.size);
        add_section(unit, ".debug_line", sections.lines.data, sections.lines.size);
        add_section(unit, ".debug_aranges", sections.ranges.data, sections.ranges.size);
    }
    bytes_deinit(&sections.info);
    bytes_deinit(&sections.lines);
    bytes_deinit(&sections.ranges);
}
