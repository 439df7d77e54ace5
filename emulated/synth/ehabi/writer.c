/* .ARM.exidx and .ARM.extab, in each of their models. */
#include "emulated/synth/asm_text.h"
#include "emulated/synth/ehabi/entries.h"
#include "emulated/synth/ehabi/opcodes.h"
#include "emulated/synth/ehabi/words.h"
#include "emulated/synth/table_writer.h"
#include "support/endian.h"
#include "tables/dwarf/constants.h"
#include "tables/ehabi/constants.h"
#include "truestack.h"

#include <elf.h>
#include <stdlib.h>

#define MODELS WORD_RANGE(EXTAB_PR0, GENERIC_PERSONALITY)

enum {
    /** What routine 0 has room for. */
    SHORT_OPCODE_COUNT = 3
};

/** An entry of the index. Its second word is `value`, or else leads to that address. */
struct index_entry {
    uint64_t start;
    uint64_t value;
    bool is_address;
};

struct section_writer {
    struct unit *unit;
    struct ehabi_entries entries;
    VECTOR(struct index_entry) index;
    uint64_t personality;
    bool has_extab;
};

static bool suits(const struct arch *arch)
{
    return arch->elf_machine == EM_ARM;
}

static uint64_t describe(const struct unit *unit, const struct routine *routine, uint64_t asked)
{
    uint64_t words = (asked | WORD(EHABI)) & ~WORD(SPLIT_ENTRIES);
    if (routine->frame && routine->frame->function->code_shape.has_landing_pad)
        words |= WORD(GENERIC_PERSONALITY);
    while (__builtin_popcountll(words & MODELS) > 1)
        words ^= words & MODELS & -(words & MODELS);
    if (words & WORD(IMPLICIT_FINISH))
        words &= ~(WORD(EXPLICIT_FINISH) | WORD(PAST_FINISH));
    if (words & WORD(LONGEST_ENTRY))
        words &= ~WORD(EXTAB_PR0);
    words |= table_words_of(&ehabi_writer, unit->tables) & WORD(OPEN_ENDS);
    if (!unit->code.mode)
        words &= ~WORD(THUMB_BIT);
    struct ehabi_entries entries = {0};
    bool can = ehabi_entries_add(&entries, unit, routine, words);
    words |= entries.list.count > 1 ? WORD(SPLIT_ENTRIES) : 0;
    // No encoding matters to EXIDX_CANTUNWIND, and an assembler has chosen its own.
    if (can && (!entries.list.items->words || entries.list.items->form != EHABI_OPCODES))
        words = WORD(EHABI);
    ehabi_entries_deinit(&entries);
    return can ? words : 0;
}

static bool has_open_ends(const struct unit *unit)
{
    return table_words_of(&ehabi_writer, unit->tables) & WORD(OPEN_ENDS);
}

static void mark_as_bare(struct section_writer *writer, uint64_t start)
{
    *VECTOR_ADD(&writer->entries.list) = (struct ehabi_entry){.start = start};
}

/** As a linker does, it marks all code with no entry, and the end of the last. */
static void gather_entries(struct section_writer *writer)
{
    const struct unit *unit = writer->unit;
    for (size_t i = 0; i < unit->routines.count; i++) {
        const struct routine *routine = &unit->routines.items[i];
        uint64_t words = table_words_of(&ehabi_writer, routine->tables);
        if (!words || words & WORD(EMPTY_ENTRIES))
            mark_as_bare(writer, routine->start);
        if (words)
            ehabi_entries_add(&writer->entries, unit, routine, words);
        if (words && i + 1 == unit->routines.count && !has_open_ends(unit))
            mark_as_bare(writer, routine->end);
    }
}

/** Nothing is thrown, so any code will do. gdb and readelf know the routine by its name. */
static void add_personality(struct section_writer *writer)
{
    struct unit *unit = writer->unit;
    elf_begin_section(&unit->elf, SECTION_TEXT, ".text.personality");
    uint64_t start = routine_begin(&unit->code, NULL, UNWIND_INFO_NONE).start;
    emit_bare_return(&unit->code);
    elf_add_symbol(&unit->elf, "__gcc_personality_v0", start, code_address(&unit->code) - start);
    elf_add_symbol(&unit->elf, unit->code.arch->mode_symbols[0], start, 0);
    elf_end_section(&unit->elf);
    writer->personality = start;
}

static void add_prel31(struct code *code, uint64_t target)
{
    bytes_add_word(&code->text, EHABI_WORD_SIZE, (target - code_address(code)) & ~EHABI_COMPACT);
}

/** Opcodes fill each word from its top, and the `header_size` bytes of `header` come first. */
static uint32_t word_of(uint32_t header, size_t header_size, const struct bytes *opcodes,
                        size_t index)
{
    uint32_t word = header;
    for (size_t i = index * EHABI_WORD_SIZE; i < (index + 1) * EHABI_WORD_SIZE; i++)
        word = i < header_size ? word : word << 8 | opcodes->data[i - header_size];
    return word;
}

static uint32_t compact_header(uint32_t routine)
{
    return EHABI_COMPACT >> 24 | routine;
}

static void begin_in_extab(struct section_writer *writer, const struct ehabi_entry *entry)
{
    static const struct section_facts facts = {".ARM.extab", SHT_PROGBITS, SHF_ALLOC, 4, 0};
    struct code *code = &writer->unit->code;
    if (!writer->has_extab)
        elf_begin_table_section(&writer->unit->elf, &facts);
    writer->has_extab = true;
    *VECTOR_ADD(&writer->index) = (struct index_entry){entry->start, code_address(code), true};
    if (entry->words & WORD(GENERIC_PERSONALITY))
        add_prel31(code, writer->personality);
}

static void copy_to_extab(struct section_writer *writer, const struct ehabi_entry *entry)
{
    size_t replaced = entry->words & WORD(GENERIC_PERSONALITY) ? EHABI_WORD_SIZE : 0;
    begin_in_extab(writer, entry);
    bytes_add(&writer->unit->code.text, entry->opcodes.data + replaced,
              entry->opcodes.size - replaced);
}

/** `opcodes` are padded already. A header that is not routine 0's ends in a count of words. */
static void add_to_extab(struct section_writer *writer, const struct ehabi_entry *entry,
                         uint32_t routine, size_t header_size)
{
    // Pads count from the function's start; there are no types, and no call sites.
    static const uint8_t empty_lsda[] = {DW_EH_PE_omit, DW_EH_PE_omit, DW_EH_PE_uleb128, 0};
    struct code *code = &writer->unit->code;
    begin_in_extab(writer, entry);
    bool is_generic = entry->words & WORD(GENERIC_PERSONALITY);
    uint32_t further = (uint32_t)(header_size + entry->opcodes.size) / EHABI_WORD_SIZE - 1;
    uint32_t header = is_generic ? further
                      : routine  ? compact_header(routine) << 8 | further
                                 : compact_header(0);
    for (size_t i = 0; i <= further; i++)
        bytes_add_word(&code->text, EHABI_WORD_SIZE,
                       word_of(header, header_size, &entry->opcodes, i));
    if (is_generic)
        bytes_add(&code->text, empty_lsda, sizeof empty_lsda);
    else
        bytes_add_word(&code->text, EHABI_WORD_SIZE, 0); // It has no descriptors.
}

/** Returns false, and leaves the opcodes as they were, if routine 0 has no room for them. */
static bool end_as_short(struct ehabi_entry *entry)
{
    size_t size = entry->opcodes.size;
    ehabi_end_opcodes(&entry->opcodes, 1, entry->words);
    bool fits = entry->opcodes.size == SHORT_OPCODE_COUNT;
    entry->opcodes.size = fits ? SHORT_OPCODE_COUNT : size;
    return fits;
}

static void add_inline(struct section_writer *writer, const struct ehabi_entry *entry,
                       uint32_t word)
{
    const struct index_entry *last =
        writer->index.count ? &writer->index.items[writer->index.count - 1] : NULL;
    if (!last || last->is_address || last->value != word || !(entry->words & WORD(MERGED_ENTRIES)))
        *VECTOR_ADD(&writer->index) = (struct index_entry){entry->start, word, false};
}

static void add_entry(struct section_writer *writer, struct ehabi_entry *entry)
{
    uint64_t model = entry->words & MODELS;
    entry->start |= entry->words & WORD(THUMB_BIT) ? 1 : 0;
    if (!entry->words) {
        add_inline(writer, entry, EHABI_CANTUNWIND);
    } else if (entry->form == EHABI_ASSEMBLED_INLINE) {
        add_inline(writer, entry, (uint32_t)load_word(entry->opcodes.data, EHABI_WORD_SIZE, false));
    } else if (entry->form == EHABI_ASSEMBLED_IN_EXTAB) {
        copy_to_extab(writer, entry);
    } else if (model > WORD(EXTAB_PR0) || entry->words & WORD(LONGEST_ENTRY) ||
               !end_as_short(entry)) {
        size_t header_size = model == WORD(GENERIC_PERSONALITY) ? 1 : 2;
        ehabi_end_opcodes(&entry->opcodes, header_size, entry->words);
        add_to_extab(writer, entry, model == WORD(EXTAB_PR2) ? 2 : 1, header_size);
    } else if (model) {
        add_to_extab(writer, entry, 0, 1);
    } else {
        add_inline(writer, entry, word_of(compact_header(0), 1, &entry->opcodes, 0));
    }
}

static void add_index(const struct section_writer *writer)
{
    static const struct section_facts facts = {".ARM.exidx", SHT_ARM_EXIDX, SHF_ALLOC, 4,
                                               PT_ARM_EXIDX};
    struct unit *unit = writer->unit;
    elf_begin_table_section(&unit->elf, &facts);
    for (size_t i = 0; i < writer->index.count; i++) {
        const struct index_entry *entry = &writer->index.items[i];
        add_prel31(&unit->code, entry->start);
        if (entry->is_address)
            add_prel31(&unit->code, entry->value);
        else
            bytes_add_word(&unit->code.text, EHABI_WORD_SIZE, entry->value);
    }
    elf_end_section(&unit->elf);
}

static bool write_sections(struct unit *unit, struct error *error)
{
    (void)error;
    struct section_writer writer = {.unit = unit};
    gather_entries(&writer);
    for (size_t i = 0; i < writer.entries.list.count && !writer.personality; i++)
        if (writer.entries.list.items[i].words & WORD(GENERIC_PERSONALITY))
            add_personality(&writer);
    size_t first = 0;
    while (has_open_ends(unit) && first + 1 < writer.entries.list.count &&
           !writer.entries.list.items[first].words)
        first++;
    for (size_t i = first; i < writer.entries.list.count; i++)
        add_entry(&writer, &writer.entries.list.items[i]);
    if (writer.has_extab)
        elf_end_section(&unit->elf);
    add_index(&writer);
    ehabi_entries_deinit(&writer.entries);
    free(writer.index.items);
    return true;
}

const struct table_writer ehabi_writer = {
    .words =
        (const char *const[WORD_COUNT + 1]){
            [WORD_EHABI] = "ehabi",
            [WORD_EXTAB_PR0] = "extab_pr0",
            [WORD_EXTAB_PR1] = "extab_pr1",
            [WORD_EXTAB_PR2] = "extab_pr2",
            [WORD_GENERIC_PERSONALITY] = "generic_personality",
            [WORD_MERGED_ENTRIES] = "merged_entries",
            [WORD_SPLIT_ENTRIES] = "split_entries",
            [WORD_THUMB_BIT] = "thumb_bit",
            [WORD_REFUSING_ROOT] = "refusing_root",
            [WORD_OPEN_ENDS] = "open_ends",
            [WORD_EMPTY_ENTRIES] = "empty_entries",
            [WORD_EXPLICIT_FINISH] = "explicit_finish",
            [WORD_IMPLICIT_FINISH] = "implicit_finish",
            [WORD_LONG_POPS] = "long_pops",
            [WORD_SINGLE_POPS] = "single_pops",
            [WORD_POP_PC] = "pop_pc",
            [WORD_FSTMFDX] = "fstmfdx",
            [WORD_ULEB_VSP] = "uleb_vsp",
            [WORD_SCRATCH_POPS] = "scratch_pops",
            [WORD_WMMX_POPS] = "wmmx_pops",
            [WORD_PAC_POP] = "pac_pop",
            [WORD_REPEATED_POPS] = "repeated_pops",
            [WORD_POPPED_BASE] = "popped_base",
            [WORD_PAST_FINISH] = "past_finish",
            [WORD_LONGEST_ENTRY] = "longest_entry",
        },
    .rare_words = WORD_RANGE(SPLIT_ENTRIES, OPEN_ENDS) | WORD_RANGE(POP_PC, LONGEST_ENTRY),
    .reads = TRUESTACK_READS_EHABI,
    .only_tag = "only_ehabi",
    .directive = ASM_EHABI_DIRECTIVE,
    .suits = suits,
    .is_usual = true,
    .describe = describe,
    .write = write_sections,
    .corrupt = ehabi_corrupt,
};
