#include "emulated/synth/cfi_entries.h"

#include "emulated/synth/cfi_rows.h"
#include "emulated/synth/exception_data.h"
#include "tables/dwarf/cfi.h"
#include "tables/dwarf/constants.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** More than any CIE and the head of an FDE take. */
    HEADS_SIZE_LIMIT = 256,
};

#define CIE_WORDS                                                                                  \
    (DIALECT_RANGE(EXTENDED, NEGATIVE_OFFSET) | DIALECT(VAL_EXPRESSION) |                          \
     DIALECT_RANGE(CODE_FACTOR_1, LONG_LEB128) | DIALECT_RANGE(VERSION_3, SLEB128))

static struct cfi_writer writer_for(const struct cfi_entries *entries, uint64_t dialect)
{
    const struct unit *unit = entries->unit;
    return (struct cfi_writer){entries->out, unit->code.arch, dialect, unit->code.origin,
                               unit->elf.place.bias};
}

/** Of an entry's length, and of the field after it. */
static size_t field_size(const struct cfi_writer *writer)
{
    return writer->dialect & DIALECT(LENGTH_64) ? sizeof(uint64_t) : sizeof(uint32_t);
}

/** Returns the offset of what follows the length. */
static size_t begin_entry(const struct cfi_writer *writer)
{
    if (writer->dialect & DIALECT(LENGTH_64))
        bytes_add_word(writer->out, sizeof(uint32_t), UINT32_MAX);
    bytes_add_word(writer->out, field_size(writer), 0);
    return writer->out->size;
}

static void end_entry(const struct cfi_writer *writer, size_t body)
{
    struct bytes *out = writer->out;
    bytes_pad_to(out, round_up(out->size, writer->arch->word_size)); // Zero is DW_CFA_nop.
    bytes_set_word(out, body - field_size(writer), field_size(writer), out->size - body);
}

static bool is_augmented(const struct cfi_writer *writer)
{
    return !(writer->dialect & (DIALECT(DEBUG_FRAME) | DIALECT(NO_AUGMENTATION)));
}

/** And the personality's. */
static uint8_t lsda_encoding(const struct cfi_writer *writer)
{
    if (writer->dialect & DIALECT(WIDE_PERSONALITY))
        return DW_EH_PE_pcrel | DW_EH_PE_sdata8;
    // The routine itself may be too far away for two bytes.
    if (writer->dialect & DIALECT(DIRECT_PERSONALITY) && writer->dialect & DIALECT(SDATA2))
        return DW_EH_PE_pcrel | DW_EH_PE_sdata4;
    return cfi_address_encoding(writer);
}

/** Where augmentation data and its size are. */
struct data_place {
    size_t size_field;
    size_t start;
};

static struct data_place begin_data(const struct cfi_writer *writer)
{
    size_t size_field = writer->out->size;
    cfi_put_uleb(writer, 0);
    return (struct data_place){size_field, writer->out->size};
}

static void end_data(struct bytes *out, struct data_place place)
{
    out->data[place.size_field] |= (uint8_t)(out->size - place.start); // It fits the first digit.
}

/** The letters after the 'z' that have data. */
static const char *letters_of(const struct cfi_writer *writer)
{
    static const char *const letters[2][2][2] = {{{"R", "LR"}, {"PR", "PLR"}},
                                                 {{"R", "RL"}, {"RP", "RLP"}}};
    uint64_t dialect = writer->dialect;
    return letters[(dialect & DIALECT(REORDERED)) != 0][(dialect & PERSONALITIES) != 0]
                  [(dialect & DIALECT(LSDA)) != 0];
}

static void put_personality(const struct cfi_entries *entries, const struct cfi_writer *writer)
{
    if (writer->dialect & DIALECT(ALIGNED_PERSONALITY)) {
        cfi_put_byte(writer, DW_EH_PE_aligned);
        bytes_pad_to(writer->out, round_up(writer->out->size, writer->arch->word_size));
        cfi_put_pointer(writer, DW_EH_PE_absptr, personality_of(entries->unit));
        return;
    }
    bool is_direct = writer->dialect & DIALECT(DIRECT_PERSONALITY);
    uint8_t encoding = lsda_encoding(writer) | (is_direct ? 0 : DW_EH_PE_indirect);
    cfi_put_byte(writer, encoding);
    cfi_put_pointer(writer, encoding,
                    is_direct ? personality_of(entries->unit) : entries->exception_data);
}

static void put_augmentation_data(const struct cfi_entries *entries,
                                  const struct cfi_writer *writer)
{
    struct data_place place = begin_data(writer);
    for (const char *letters = letters_of(writer); *letters; letters++) {
        if (*letters == 'P')
            put_personality(entries, writer);
        else
            cfi_put_byte(writer,
                         *letters == 'L' ? lsda_encoding(writer) : cfi_address_encoding(writer));
    }
    end_data(writer->out, place);
}

static void put_cie(const struct cfi_entries *entries, const struct cfi_writer *writer,
                    enum fde_kind kind)
{
    uint64_t dialect = writer->dialect;
    uint8_t version = dialect & DIALECT(VERSION_4) ? 4 : dialect & DIALECT(VERSION_3) ? 3 : 1;
    uint32_t return_column = kind == FDE_SIGNAL
                                 ? entries->unit->plan->program->trampoline->return_column
                             : kind == FDE_SECOND_LINK ? writer->arch->second_link_register
                                                       : writer->arch->frames->return_column;
    size_t body = begin_entry(writer);
    bytes_add_word(writer->out, field_size(writer),
                   dialect & DIALECT(DEBUG_FRAME) ? UINT64_MAX : 0);
    cfi_put_byte(writer, version);
    if (is_augmented(writer)) {
        cfi_put_byte(writer, 'z');
        bytes_add(writer->out, letters_of(writer), strlen(letters_of(writer)));
        if (fde_needs_letter(kind))
            cfi_put_byte(writer, kind == FDE_SIGNAL ? 'S' : 'B');
    }
    cfi_put_byte(writer, '\0');
    if (version == 4) {
        cfi_put_byte(writer, writer->arch->word_size);
        cfi_put_byte(writer, 0); // The size of a segment selector.
    }
    cfi_put_uleb(writer, cfi_code_factor(writer));
    cfi_put_sleb(writer, cfi_data_factor(writer));
    if (version == 1)
        cfi_put_byte(writer, return_column);
    else
        cfi_put_uleb(writer, return_column);
    if (is_augmented(writer))
        put_augmentation_data(entries, writer);
    if (kind != FDE_SIGNAL && !(dialect & DIALECT(BARE_CIE)))
        cfi_put_entry_rules(writer);
    end_entry(writer, body);
}

size_t cfi_entries_add_cie(struct cfi_entries *entries, enum fde_kind kind, uint64_t dialect)
{
    struct cie cie = {kind, dialect & CIE_WORDS, entries->out->size};
    for (size_t i = 0; i < entries->cies.count; i++)
        if (entries->cies.items[i].kind == kind && entries->cies.items[i].dialect == cie.dialect)
            return entries->cies.items[i].offset;
    *VECTOR_ADD(&entries->cies) = cie;
    struct cfi_writer writer = writer_for(entries, cie.dialect | dialect_implied(cie.dialect));
    put_cie(entries, &writer, kind);
    return cie.offset;
}

/** Writes all that comes before the instructions, and returns what end_entry() takes. */
static size_t begin_fde(const struct cfi_writer *writer, size_t cie, struct cfi_range code,
                        uint64_t lsda)
{
    size_t body = begin_entry(writer);
    bytes_add_word(writer->out, field_size(writer),
                   writer->dialect & DIALECT(DEBUG_FRAME) ? cie : body - cie);
    cfi_put_pointer(writer, cfi_address_encoding(writer), code.start);
    cfi_put_encoded(writer, cfi_address_encoding(writer), code.end - code.start);
    if (is_augmented(writer)) {
        struct data_place place = begin_data(writer);
        if (writer->dialect & DIALECT(LSDA))
            cfi_put_pointer(writer, lsda_encoding(writer), lsda);
        end_data(writer->out, place);
    }
    return body;
}

/** As for a function with no code, which shares its address with the next. No index lists it. */
static void add_empty_fde(const struct cfi_writer *writer, const struct routine *routine,
                          size_t cie)
{
    uint64_t start = routine->start - routine->lead;
    if (writer->dialect & DIALECT(EMPTY_FDES))
        end_entry(writer, begin_fde(writer, cie, (struct cfi_range){start, start}, routine->lsda));
}

/** For a function that it drops, a linker leaves the length and writes 0 as the address. */
static void add_discarded_fde(const struct cfi_writer *writer, const struct routine *routine,
                              size_t cie)
{
    if (writer->dialect & DIALECT(DISCARDED_FDES))
        end_entry(writer,
                  begin_fde(writer, cie, (struct cfi_range){writer->bias, routine->end}, 0));
}

size_t cfi_entries_add_fde(struct cfi_entries *entries, const struct routine *routine)
{
    struct bytes *out = entries->out;
    struct cfi_writer writer = writer_for(entries, routine->dialect);
    uint64_t start = routine->start - routine->lead;
    if (writer.origin + out->size + HEADS_SIZE_LIMIT - start > INT16_MAX)
        writer.dialect &= ~DIALECT(SDATA2);
    if (writer.origin + out->size > UINT32_MAX)
        writer.dialect &= ~DIALECT(UDATA4);
    size_t cie = cfi_entries_add_cie(entries, routine->fde, writer.dialect);

    add_discarded_fde(&writer, routine, cie);
    add_empty_fde(&writer, routine, cie);
    size_t offset = out->size;
    size_t body = begin_fde(&writer, cie, (struct cfi_range){start, routine->end}, routine->lsda);
    size_t count = routine->rules_end - routine->rules_start;
    if (routine->given_rules)
        bytes_add(out, routine->given_rules, routine->given_size);
    else
        cfi_put_rows(&writer, start,
                     count ? &entries->unit->code.rules.items[routine->rules_start] : NULL, count);
    end_entry(&writer, body);
    add_empty_fde(&writer, routine, cie);
    return offset;
}

const struct routine *routine_in_fde_order(const struct unit *unit, size_t index)
{
    // Linkers sort only the index, so a reader with none must not count on the entries' order.
    size_t count = unit->routines.count;
    uint64_t dialect = module_description(unit->plan->program, unit->index)->dialect;
    if ((dialect | dialect_implied(dialect)) & (DIALECT_INDEXES | DIALECT(DEBUG_FRAME)))
        index = index < count / 2 ? 2 * index + 1 : 2 * (index - count / 2);
    return &unit->routines.items[index];
}

void debug_frame_write(struct unit *unit)
{
    struct bytes section = {.big_endian = unit->code.arch->big_endian};
    struct cfi_entries entries = {.unit = unit, .out = &section};
    for (size_t i = 0; i < unit->routines.count; i++)
        if (routine_in_fde_order(unit, i)->dialect & DIALECT(DEBUG_FRAME))
            cfi_entries_add_fde(&entries, routine_in_fde_order(unit, i));
    if (section.size) {
        elf_begin_section(&unit->elf, SECTION_DEBUG, ".debug_frame");
        bytes_add(&unit->code.text, section.data, section.size);
        elf_end_section(&unit->elf);
    }
    free(entries.cies.items);
    bytes_deinit(&section);
}
