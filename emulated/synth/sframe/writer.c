/* .sframe, in each of its versions and encodings. tables/sframe/README.md explains the words. */
#include "emulated/synth/sframe/corrupt.h"
#include "emulated/synth/sframe/rows.h"
#include "emulated/synth/table_writer.h"
#include "tables/sframe/constants.h"
#include "truestack.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum word {
    WORD_SFRAME,
    WORD_V3,
    WORD_V2,
    WORD_V2_EARLY,
    WORD_V1,
    WORD_SECTION_RELATIVE,
    WORD_UNSORTED,
    WORD_AUXILIARY_HEADER,
    WORD_FDE_OFFSET,
    WORD_ADDR2,
    WORD_ADDR4,
    WORD_DATA2,
    WORD_DATA4,
    WORD_FLEXIBLE,
    WORD_EMPTY_ROOT,
    WORD_REVERSED_FRES,
    WORD_ROWLESS_FDES,
    WORD_LATE_FRES,
    WORD_EMPTY_FUNCTIONS,
    WORD_REPEATED_FRES,
    WORD_EXPLICIT_RULES,
    WORD_COUNT,
};

#define WORD(name) (UINT64_C(1) << WORD_##name)
#define SECTION_WORDS                                                                              \
    (WORD(SECTION_RELATIVE) | WORD(UNSORTED) | WORD(AUXILIARY_HEADER) | WORD(FDE_OFFSET) |         \
     WORD(REVERSED_FRES) | WORD(ROWLESS_FDES) | WORD(LATE_FRES))

enum {
    /** Of an auxiliary header, and of the gap before the FDEs. It keeps them aligned. */
    FILLER_SIZE = 24,
    FILLER = 0xa5,
    /** The count of FREs, two info bytes and the size of a block. */
    ATTRIBUTES_SIZE = 5,
    DATA_WORD_LIMIT = 6,
};

struct fde {
    struct cfi_range function;
    /** Of its FREs, or in version 3 of the attributes before them. */
    size_t offset;
    uint32_t row_count;
    uint8_t info;
    uint8_t type;
    uint8_t block_size;
};

struct section_writer {
    const struct sframe_abi *abi;
    unsigned version;
    VECTOR(struct fde) fdes;
    struct bytes rows;
    uint64_t row_count;
};

/** Of several that a module's functions name, the oldest counts. */
static enum word version_word(const struct unit *unit)
{
    uint64_t words = table_words_of(&sframe_writer, unit->tables);
    enum word word = WORD_V1;
    while (word > WORD_V3 && !(words >> word & 1))
        word--;
    return word;
}

static unsigned version_of(const struct unit *unit)
{
    return version_word(unit) == WORD_V3 ? 3 : version_word(unit) == WORD_V1 ? 1 : 2;
}

/** A correction to version 2 let starts count from their own field. */
static bool may_be_pc_relative(const struct unit *unit)
{
    return version_word(unit) < WORD_V2_EARLY;
}

static bool suits(const struct arch *arch)
{
    return sframe_abi_find(arch->name);
}

static uint64_t describe(const struct unit *unit, const struct routine *routine, uint64_t asked)
{
    const struct sframe_abi *abi = sframe_abi_find(unit->code.arch->name);
    unsigned version = version_of(unit);
    struct sframe_entries entries;
    bool can = sframe_entries_init(&entries, unit, routine);
    bool is_root = false;
    for (size_t i = 0; i < entries.items->rows.count; i++) {
        const struct sframe_row *row = &entries.items->rows.items[i];
        is_root |= row->is_outermost;
        if (sframe_row_needs_flexible(abi, row)) {
            can &= version == 3;
            asked |= WORD(FLEXIBLE);
        }
    }
    sframe_entries_deinit(&entries);
    if (!can || (is_root && version < 3))
        return 0;
    uint64_t own = WORD(ADDR2) | WORD(ADDR4) | WORD(DATA2) | WORD(DATA4) | WORD(EMPTY_FUNCTIONS) |
                   WORD(REPEATED_FRES);
    if (version == 3)
        own |= is_root ? WORD(EMPTY_ROOT) : WORD(FLEXIBLE) | WORD(EXPLICIT_RULES);
    asked |= asked & WORD(EXPLICIT_RULES) ? WORD(FLEXIBLE) : 0;
    uint64_t shared = SECTION_WORDS & ~(may_be_pc_relative(unit) ? 0 : WORD(SECTION_RELATIVE));
    return WORD(SFRAME) | UINT64_C(1) << version_word(unit) | (asked & own) |
           (table_words_of(&sframe_writer, unit->tables) & shared);
}

/** Adds the control word and the offset of a rule. Returns how many words that is. */
static size_t put_pair(int32_t *words, struct sframe_rule rule)
{
    words[0] = (rule.is_stored ? SFRAME_DEREFERENCE : 0) |
               (rule.base == SFRAME_CFA
                    ? 0
                    : (int32_t)rule.base << SFRAME_REGISTER_SHIFT | SFRAME_FROM_REGISTER);
    words[1] = rule.offset;
    return 2;
}

static bool is_unsaved(struct sframe_rule rule, uint32_t column)
{
    return rule.base == column && !rule.is_stored;
}

/** The same rule, counted if it can be from the CFA's own register. */
static struct sframe_rule without_cfa(struct sframe_rule rule, struct sframe_rule cfa)
{
    if (rule.base != SFRAME_CFA || cfa.is_stored)
        return rule;
    return (struct sframe_rule){cfa.base, cfa.offset + rule.offset, rule.is_stored};
}

/** Returns how many there are. Bit i of `*controls` says that word i is unsigned. */
static size_t data_words(int32_t words[DATA_WORD_LIMIT], unsigned *controls,
                         const struct sframe_abi *abi, const struct sframe_row *row,
                         uint64_t encoding)
{
    bool is_flexible = encoding & WORD(FLEXIBLE);
    bool has_return = abi->fixed_return_offset
                          ? row->return_address.base != SFRAME_CFA ||
                                row->return_address.offset != abi->fixed_return_offset
                          : !is_unsaved(row->return_address, abi->return_column);
    const struct sframe_rule *rules[] = {&row->cfa, has_return ? &row->return_address : NULL,
                                         is_unsaved(row->fp, abi->fp_register) ? NULL : &row->fp};
    const struct sframe_rule stated[] = {without_cfa(row->return_address, row->cfa),
                                         without_cfa(row->fp, row->cfa)};
    for (size_t i = 0; encoding & WORD(EXPLICIT_RULES) && i < COUNT_OF(stated); i++)
        rules[1 + i] = &stated[i];
    size_t count = 0;
    for (size_t i = 0; !row->is_outermost && i < COUNT_OF(rules); i++) {
        *controls |= is_flexible ? 1U << count : 0;
        if (rules[i] && is_flexible)
            count += put_pair(words + count, *rules[i]);
        else if (rules[i])
            words[count++] = rules[i]->offset;
        else if (is_flexible && rules[2])
            words[count++] = 0;
    }
    return count;
}

static unsigned width_for(int64_t value, bool is_signed)
{
    if (is_signed)
        return value == (int8_t)value ? 0 : value == (int16_t)value ? 1 : 2;
    return value <= UINT8_MAX ? 0 : value <= UINT16_MAX ? 1 : 2;
}

static unsigned wider(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

static void add_row(struct section_writer *writer, const struct fde *fde,
                    const struct sframe_row *row, uint64_t words)
{
    int32_t data[DATA_WORD_LIMIT];
    unsigned controls = 0;
    size_t count = data_words(data, &controls, writer->abi, row, words);
    unsigned width = words & WORD(DATA4) ? 2 : words & WORD(DATA2) ? 1 : 0;
    for (size_t i = 0; i < count; i++)
        width = wider(width, width_for(data[i], !(controls >> i & 1)));
    bool is_from_sp = fde->type != SFRAME_FLEXIBLE && row->cfa.base == writer->abi->sp_register;
    bytes_add_word(&writer->rows, 1U << (fde->info & SFRAME_ADDRESS_WIDTH_MASK),
                   row->function.start - fde->function.start);
    bytes_add_word(&writer->rows, 1,
                   (is_from_sp ? SFRAME_CFA_FROM_SP : 0) | count << SFRAME_COUNT_SHIFT |
                       width << SFRAME_WORD_WIDTH_SHIFT |
                       (row->is_signed ? SFRAME_SIGNED_RETURN : 0));
    for (size_t i = 0; i < count; i++)
        bytes_add_word(&writer->rows, 1U << width, (uint64_t)data[i]);
}

/** Its FREs must follow. */
static void begin_fde(struct section_writer *writer, struct fde fde)
{
    fde.offset = writer->rows.size;
    *VECTOR_ADD(&writer->fdes) = fde;
    writer->row_count += fde.row_count;
    if (writer->version < 3)
        return;
    bytes_add_word(&writer->rows, sizeof(uint16_t), fde.row_count);
    bytes_add(&writer->rows, (uint8_t[]){fde.info, fde.type, fde.block_size}, 3);
}

static void add_entry(struct section_writer *writer, const struct routine *routine,
                      const struct sframe_entry *entry, uint64_t words)
{
    int64_t last = (int64_t)(entry->function.end - entry->function.start) - 1;
    unsigned width = wider(words & WORD(ADDR4)   ? 2
                           : words & WORD(ADDR2) ? 1
                                                 : 0,
                           entry->block_size ? 0 : width_for(last, false));
    bool has_key_b = routine->frame && routine->frame->function->sign == SIGN_KEY_B;
    struct fde fde = {
        entry->function,
        .row_count = words & WORD(EMPTY_ROOT) ? 0 : (uint32_t)entry->rows.count,
        .info = (uint8_t)(width | (entry->block_size ? SFRAME_PC_MASK : 0) |
                          (has_key_b ? SFRAME_KEY_B : 0) |
                          (routine->is_trampoline ? SFRAME_SIGNAL_FRAME : 0)),
        .type = words & WORD(FLEXIBLE) ? SFRAME_FLEXIBLE : 0,
        .block_size = entry->block_size,
    };
    begin_fde(writer, fde);
    for (size_t i = 0; i < fde.row_count; i++)
        add_row(writer, &fde, &entry->rows.items[i], words);
}

/** As for a function whose body is __builtin_unreachable(). */
static void add_empty_function(struct section_writer *writer, const struct routine *routine)
{
    const struct sframe_abi *abi = writer->abi;
    struct sframe_row row = {
        {routine->start, routine->start},
        .cfa = {abi->sp_register, -abi->fixed_return_offset, false},
        .return_address = sframe_saved_at(abi->return_column, abi->fixed_return_offset),
        .fp = sframe_saved_at(abi->fp_register, 0),
    };
    struct fde fde = {row.function, .row_count = 1};
    begin_fde(writer, fde);
    add_row(writer, &fde, &row, 0);
}

/** Version 3 would take a plain one for the root's. */
static void add_rowless_fde(struct section_writer *writer, const struct routine *routine)
{
    bool is_marked = writer->version == 3 && routine->is_trampoline;
    begin_fde(writer, (struct fde){{routine->start, routine->end},
                                   .info = is_marked ? SFRAME_SIGNAL_FRAME : 0,
                                   .type = is_marked ? 0 : SFRAME_FLEXIBLE});
}

/** The bytes are as version 3 has them: the attributes, and then the FREs. */
static void add_given_entry(struct section_writer *writer, const struct routine *routine)
{
    uint8_t head[ATTRIBUTES_SIZE] = {0};
    size_t size = routine->given_size < sizeof head ? routine->given_size : sizeof head;
    memcpy(head, routine->given_rules, size);
    begin_fde(writer, (struct fde){{routine->start, routine->end},
                                   .row_count = (uint32_t)(head[0] | head[1] << 8),
                                   .info = head[2],
                                   .type = head[3],
                                   .block_size = head[4]});
    bytes_add(&writer->rows, (const uint8_t *)routine->given_rules + size,
              routine->given_size - size);
}

static bool follows_bare_code(const struct unit *unit, const struct routine *routine)
{
    return routine > unit->routines.items && routine[-1].end == routine->start &&
           !table_words_of(&sframe_writer, routine[-1].tables) && !routine->is_trampoline;
}

static void add_routine(struct section_writer *writer, const struct unit *unit,
                        const struct routine *routine)
{
    uint64_t words = table_words_of(&sframe_writer, routine->tables);
    uint64_t shared = table_words_of(&sframe_writer, unit->tables);
    if (!words) {
        if (shared & WORD(ROWLESS_FDES))
            add_rowless_fde(writer, routine);
        return;
    }
    if (routine->given_rules && !routine->is_trampoline) {
        add_given_entry(writer, routine);
        return;
    }
    struct sframe_entries entries;
    sframe_entries_init(&entries, unit, routine);
    if (words & WORD(REPEATED_FRES))
        sframe_entry_repeat_rows(entries.items, unit->code.arch->frames->code_alignment);
    if (shared & WORD(LATE_FRES) && !(shared & WORD(ROWLESS_FDES)) &&
        follows_bare_code(unit, routine))
        entries.items->function.start = routine[-1].start;
    else if (words & WORD(EMPTY_FUNCTIONS))
        add_empty_function(writer, routine);
    for (size_t i = 0; i < COUNT_OF(entries.items) && entries.items[i].rows.count; i++)
        add_entry(writer, routine, &entries.items[i], words);
    sframe_entries_deinit(&entries);
}

static void add_header(struct bytes *file, const struct section_writer *writer, uint8_t flags,
                       uint64_t words)
{
    static const size_t fde_sizes[] = {[1] = 17, [2] = 20, [3] = 16};
    uint8_t auxiliary_size = words & WORD(AUXILIARY_HEADER) ? FILLER_SIZE : 0;
    size_t gap = words & WORD(FDE_OFFSET) ? FILLER_SIZE : 0;
    const uint8_t bytes[] = {(uint8_t)writer->version,
                             flags,
                             writer->abi->number,
                             0,
                             (uint8_t)writer->abi->fixed_return_offset,
                             auxiliary_size};
    const uint64_t numbers[] = {writer->fdes.count, writer->row_count, writer->rows.size, gap,
                                gap + writer->fdes.count * fde_sizes[writer->version]};
    bytes_add_word(file, sizeof(uint16_t), SFRAME_MAGIC_NUMBER);
    bytes_add(file, bytes, sizeof bytes);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        bytes_add_word(file, sizeof(uint32_t), numbers[i]);
    for (size_t i = 0; i < auxiliary_size + gap; i++)
        bytes_add_word(file, 1, FILLER);
}

static void add_to_index(struct bytes *file, unsigned version, const struct fde *fde,
                         uint64_t origin)
{
    bytes_add_word(file, version == 3 ? sizeof(int64_t) : sizeof(int32_t),
                   fde->function.start - origin);
    bytes_add_word(file, sizeof(uint32_t), fde->function.end - fde->function.start);
    bytes_add_word(file, sizeof(uint32_t), fde->offset);
    if (version == 3)
        return;
    bytes_add_word(file, sizeof(uint32_t), fde->row_count);
    bytes_add(file, (uint8_t[]){fde->info, fde->block_size, 0, 0}, version == 2 ? 4 : 1);
}

/** An empty function comes before the one that has its address. */
static int by_range(const void *left, const void *right)
{
    struct cfi_range a = ((const struct fde *)left)->function;
    struct cfi_range b = ((const struct fde *)right)->function;
    return a.start != b.start ? (a.start < b.start ? -1 : 1) : (a.end > b.end) - (a.end < b.end);
}

/** The odd places downwards and then the even ones upwards, which no mere reversal sorts. */
static size_t out_of_order(size_t place, size_t count)
{
    size_t odd_count = count / 2;
    return place < odd_count ? 2 * (odd_count - place) - 1 : 2 * (place - odd_count);
}

static bool write_section(struct unit *unit, struct error *error)
{
    // The type came with a correction to version 2.
    static const struct section_facts facts[] = {
        {".sframe", SHT_PROGBITS, SHF_ALLOC, 8, SFRAME_SEGMENT_TYPE},
        {".sframe", SFRAME_SECTION_TYPE, SHF_ALLOC, 8, SFRAME_SEGMENT_TYPE},
    };
    (void)error;
    uint64_t words = table_words_of(&sframe_writer, unit->tables);
    struct section_writer writer = {sframe_abi_find(unit->code.arch->name),
                                    .version = version_of(unit)};
    size_t count = unit->routines.count;
    for (size_t i = 0; i < count; i++)
        add_routine(&writer, unit,
                    &unit->routines.items[words & WORD(REVERSED_FRES) ? count - 1 - i : i]);
    if (writer.fdes.count)
        qsort(writer.fdes.items, writer.fdes.count, sizeof *writer.fdes.items, by_range);
    bool is_sorted = !(words & WORD(UNSORTED));
    bool is_pc_relative = may_be_pc_relative(unit) && !(words & WORD(SECTION_RELATIVE));

    struct bytes *file = &unit->code.text;
    elf_begin_table_section(&unit->elf, &facts[is_pc_relative || writer.version == 3]);
    uint64_t start = code_address(&unit->code);
    add_header(file, &writer,
               (is_sorted ? SFRAME_SORTED : 0) | (is_pc_relative ? SFRAME_START_IS_PC_RELATIVE : 0),
               words);
    for (size_t i = 0; i < writer.fdes.count; i++)
        add_to_index(file, writer.version,
                     &writer.fdes.items[is_sorted ? i : out_of_order(i, writer.fdes.count)],
                     is_pc_relative ? code_address(&unit->code) : start);
    bytes_add(file, writer.rows.data, writer.rows.size);
    elf_end_section(&unit->elf);
    free(writer.fdes.items);
    bytes_deinit(&writer.rows);
    return true;
}

const struct table_writer sframe_writer = {
    .words =
        (const char *const[WORD_COUNT + 1]){
            [WORD_SFRAME] = "sframe",
            [WORD_V3] = "sframe_v3",
            [WORD_V2] = "sframe_v2",
            [WORD_V2_EARLY] = "sframe_v2_early",
            [WORD_V1] = "sframe_v1",
            [WORD_SECTION_RELATIVE] = "section_relative",
            [WORD_UNSORTED] = "unsorted_fdes",
            [WORD_AUXILIARY_HEADER] = "auxiliary_header",
            [WORD_FDE_OFFSET] = "fde_offset",
            [WORD_ADDR2] = "fre_addr2",
            [WORD_ADDR4] = "fre_addr4",
            [WORD_DATA2] = "fre_data2",
            [WORD_DATA4] = "fre_data4",
            [WORD_FLEXIBLE] = "flexible_fde",
            [WORD_EMPTY_ROOT] = "empty_root",
            [WORD_REVERSED_FRES] = "reversed_fres",
            [WORD_ROWLESS_FDES] = "rowless_fdes",
            [WORD_LATE_FRES] = "late_fres",
            [WORD_EMPTY_FUNCTIONS] = "empty_functions",
            [WORD_REPEATED_FRES] = "repeated_fres",
            [WORD_EXPLICIT_RULES] = "explicit_rules",
        },
    .versions = WORD(V3) | WORD(V2) | WORD(V2_EARLY) | WORD(V1),
    .rare_words = WORD(UNSORTED) | WORD(AUXILIARY_HEADER) | WORD(FDE_OFFSET) | WORD(EMPTY_ROOT) |
                  WORD(ROWLESS_FDES) | WORD(LATE_FRES) | WORD(REPEATED_FRES) | WORD(EXPLICIT_RULES),
    .reads = TRUESTACK_READS_SFRAME,
    .only_tag = "only_sframe",
    .suits = suits,
    .describe = describe,
    .write = write_section,
    .corrupt = sframe_corrupt,
};
