#include "emulated/synth/table_writer.h"

#include "emulated/synth/asm_text.h"
#include "emulated/synth/unit.h"

const struct table_writer *const table_writers[] = {&dwarf_writer, &sframe_writer, &ehabi_writer,
                                                    NULL};

static size_t word_count(const struct table_writer *writer)
{
    size_t count = 0;
    while (writer->words[count])
        count++;
    return count;
}

static size_t first_bit(const struct table_writer *writer)
{
    size_t bit = 0;
    for (size_t i = 0; table_writers[i] && table_writers[i] != writer; i++)
        bit += word_count(table_writers[i]);
    return bit;
}

const char *table_word(size_t index)
{
    for (const struct table_writer *const *writer = table_writers; *writer; writer++) {
        if (index < word_count(*writer))
            return (*writer)->words[index];
        index -= word_count(*writer);
    }
    return NULL;
}

uint64_t table_words_of(const struct table_writer *writer, uint64_t set)
{
    return set >> first_bit(writer) & ((UINT64_C(1) << word_count(writer)) - 1);
}

uint64_t table_set_of(const struct table_writer *writer, uint64_t words)
{
    return words << first_bit(writer);
}

const struct table_writer *usual_table_writer(const struct arch *arch)
{
    const struct table_writer *const *writer = table_writers + 1;
    while (*writer && !((*writer)->is_usual && (*writer)->suits(arch)))
        writer++;
    return *writer;
}

/** The formats, DWARF among them, in which an assembler describes the text. */
static uint64_t assembled_formats(const struct variant *source)
{
    uint64_t set = asm_text_has_dwarf(source) ? DWARF_WORD : 0;
    for (const struct table_writer *const *writer = table_writers + 1; *writer; writer++)
        if ((*writer)->directive && asm_text_uses(source, (*writer)->directive))
            set |= table_set_of(*writer, 1);
    return set;
}

static uint64_t unless_with_dwarf(uint64_t set)
{
    return set & DWARF_WORD ? 0 : set;
}

const struct table_writer *table_writer_in_place_of_dwarf(const struct program *program,
                                                          const struct arch *arch)
{
    uint64_t set = 0;
    for (size_t i = 0; i < program->module_count; i++)
        set |= unless_with_dwarf(program->modules[i].tables);
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        set |= unless_with_dwarf(function->tables);
        for (size_t j = 0; j < function->assembly.count; j++)
            set |= unless_with_dwarf(assembled_formats(&function->assembly.items[j]));
    }
    const struct table_writer *const *writer = table_writers;
    while (*writer && !(table_words_of(*writer, set) && (*writer)->suits(arch)))
        writer++;
    return *writer;
}

bool unit_choose_tables(struct unit *unit, struct error *error)
{
    const struct program *program = unit->plan->program;
    const struct arch *arch = unit->plan->arch;
    const struct module_description *module = module_description(program, unit->index);
    uint64_t named_anywhere = 0;
    uint64_t named = module->tables;
    for (size_t i = 0; i < program->module_count; i++)
        named_anywhere |= program->modules[i].tables;
    for (size_t i = 0; i < program->function_count; i++) {
        named_anywhere |= program->functions[i].tables;
        named |= unit_holds(unit, i) ? program->functions[i].tables : 0;
    }
    uint64_t usual = DWARF_WORD;
    uint64_t versions = 0;
    for (const struct table_writer *const *next = table_writers + 1; *next; next++) {
        const struct table_writer *writer = *next;
        uint64_t wanted = table_words_of(writer, program->wanted_tables);
        bool is_named = table_words_of(writer, named_anywhere);
        if (is_named && !writer->suits(arch))
            return FAIL_UNSUPPORTED(error, (struct place){0}, "%s has no '%s' tables", arch->name,
                                    writer->words[0]);
        if (writer->suits(arch) && (writer->is_usual || wanted || is_named))
            usual |= table_set_of(writer, 1);
        if (!(table_words_of(writer, named) & writer->versions))
            versions |= table_set_of(writer, wanted & writer->versions);
    }
    // Nothing leads to other tables in generated code.
    bool takes_others = !module->is_anonymous && !(unit->plan->win64_modules >> unit->index & 1);
    unit->tables = takes_others ? usual | named | versions : DWARF_WORD;
    unit->default_tables = module->tables ? module->tables : usual;
    return true;
}

static uint64_t asked_for(const struct unit *unit, const struct function *function)
{
    uint64_t own = function ? function->tables : 0;
    uint64_t asked = own ? own : unit->default_tables;
    for (const struct table_writer *const *writer = table_writers; *writer; writer++)
        if (table_words_of(*writer, own))
            asked |= table_set_of(*writer, table_words_of(*writer, unit->default_tables));
    return asked & unit->tables;
}

void routine_choose_tables(const struct unit *unit, struct routine *routine)
{
    const struct function *function = routine->frame ? routine->frame->function : NULL;
    bool has_rules = routine->fde != FDE_NONE;
    bool is_assembled = function && function->assembly.count &&
                        function->unwind_info == UNWIND_INFO_FULL &&
                        module_has_tables(module_description(unit->plan->program, unit->index));
    uint64_t assembled =
        is_assembled ? assembled_formats(unit_object_of(unit, routine)->source) & unit->tables : 0;
    uint64_t asked = is_assembled ? assembled : asked_for(unit, function);
    bool is_given_as_dwarf = function && routine->given_rules && asked & DWARF_WORD;
    routine->tables = 0;
    for (const struct table_writer *const *writer = table_writers + 1; *writer; writer++) {
        uint64_t words = table_words_of(*writer, asked);
        bool is_c_librarys = routine->is_trampoline && (*writer)->is_usual &&
                             unit->plan->program->trampoline->has_usual_table;
        if (words && (has_rules || is_assembled || is_c_librarys) && !is_given_as_dwarf)
            routine->tables |= table_set_of(*writer, (*writer)->describe(unit, routine, words));
    }
    if (routine->tables && !(asked & DWARF_WORD))
        routine->fde = FDE_NONE;
    else if (has_rules || assembled & DWARF_WORD)
        routine->tables |= DWARF_WORD;
}

size_t unit_table_header_count(const struct unit *unit)
{
    size_t count = 0;
    for (const struct table_writer *const *writer = table_writers + 1; *writer; writer++)
        count += table_words_of(*writer, unit->tables) != 0;
    return count;
}

bool unit_write_tables(struct unit *unit, struct error *error)
{
    for (const struct table_writer *const *writer = table_writers; *writer; writer++)
        if (table_words_of(*writer, unit->tables) && !(*writer)->write(unit, error))
            return false;
    return true;
}
