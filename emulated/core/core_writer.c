#include "emulated/core/core_writer.h"

#include "emulated/arch/core_notes.h"
#include "support/bytes.h"
#include "support/elf_class.h"
#include "support/endian.h"

#include <elf.h>
#include <signal.h>

enum {
    /** Of a vector register. */
    HALF_SIZE = sizeof(uint64_t),
    NOTE_ALIGNMENT = 4,
    NT_OPENBSD_REGISTERS = 20,

    /* Of struct elf_prpsinfo. Three words come before its ids, if users' ids have half a word. */
    PRPSINFO_WORDS = 3,
    PRPSINFO_IDS_SIZE = 16,
    PRPSINFO_NAME_SIZE = 16,
    PRPSINFO_ARGUMENTS_SIZE = 80,
};

/** Adds the note, and empties `value` for the next. */
static void add_note(struct bytes *notes, const char *owner, uint32_t type, struct bytes *value)
{
    bytes_add_word(notes, 4, strlen(owner) + 1);
    bytes_add_word(notes, 4, value->size);
    bytes_add_word(notes, 4, type);
    bytes_add(notes, owner, strlen(owner) + 1);
    bytes_pad_to(notes, round_up(notes->size, NOTE_ALIGNMENT));
    bytes_add(notes, value->data, value->size);
    bytes_pad_to(notes, round_up(notes->size, NOTE_ALIGNMENT));
    value->size = 0;
}

static void add_general_registers(struct bytes *value, const struct arch *arch,
                                  const struct core_thread *thread)
{
    const struct arch_core_notes *layout = arch->core_notes;
    uint64_t status = layout->status | (thread->mode ? layout->status_of_mode : 0);
    for (size_t i = 0; i < layout->word_count; i++) {
        uint32_t number = layout->words[i];
        bytes_add_word(value, arch->word_size,
                       i == layout->pc_word            ? thread->pc
                       : number == CORE_NPC            ? thread->npc
                       : number == CORE_THREAD_POINTER ? thread->registers.thread_pointer
                       : number == CORE_STATUS         ? status
                       : number == NO_REGISTER         ? 0
                                                       : thread->registers.value[number].low);
    }
}

static void add_status(struct bytes *value, const struct arch *arch,
                       const struct core_thread *thread)
{
    struct prstatus_layout status = prstatus_layout_of(arch);
    bytes_add_word(value, 4, SIGTRAP);
    bytes_pad_to(value, status.signal);
    bytes_add_word(value, 2, SIGTRAP);
    bytes_pad_to(value, status.thread);
    bytes_add_word(value, 4, thread->id);
    bytes_pad_to(value, status.registers);
    add_general_registers(value, arch, thread);
    bytes_add_word(value, 4, arch->core_notes->vector_note_size > 0);
    bytes_pad_to(value, status.size);
}

static void add_process(struct bytes *value, size_t word_size, uint32_t id, const char *program)
{
    size_t length = strnlen(program, PRPSINFO_NAME_SIZE - 1);
    size_t ids = PRPSINFO_WORDS * word_size;
    size_t arguments = ids + PRPSINFO_IDS_SIZE + PRPSINFO_NAME_SIZE;
    bytes_pad_to(value, ids);
    bytes_add_word(value, 4, id);
    bytes_pad_to(value, ids + PRPSINFO_IDS_SIZE);
    bytes_add(value, program, length);
    bytes_pad_to(value, arguments);
    bytes_add(value, program, length);
    bytes_pad_to(value, arguments + PRPSINFO_ARGUMENTS_SIZE);
}

static void add_auxiliary_vector(struct bytes *value, const struct core_file *core)
{
    size_t word = core->arch->word_size;
    const uint64_t entries[][2] = {
        {AT_PHDR, core->headers_address},
        {AT_PHENT, ELF_SIZE(word, Phdr)},
        {AT_PHNUM, core->header_count},
        {AT_ENTRY, core->entry},
        {AT_PAGESZ, core->arch->page_size},
        {AT_HWCAP, core->arch->core_notes->capabilities},
        {core->vdso_address ? AT_SYSINFO_EHDR : AT_NULL, core->vdso_address},
        {AT_NULL, 0},
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        bytes_add_word(value, word, entries[i][0]);
        bytes_add_word(value, word, entries[i][1]);
    }
}

static void add_files(struct bytes *value, const struct core_file *core)
{
    size_t word = core->arch->word_size;
    bytes_add_word(value, word, core->files.count);
    bytes_add_word(value, word, core->arch->page_size);
    for (size_t i = 0; i < core->files.count; i++) {
        bytes_add_word(value, word, core->files.items[i].start);
        bytes_add_word(value, word, core->files.items[i].end);
        bytes_add_word(value, word, core->files.items[i].offset / core->arch->page_size);
    }
    for (size_t i = 0; i < core->files.count; i++)
        bytes_add(value, core->files.items[i].path, strlen(core->files.items[i].path) + 1);
}

static void add_vectors(struct bytes *value, const struct arch_core_notes *layout,
                        const struct core_thread *thread)
{
    size_t start = value->size;
    bytes_pad_to(value, start + layout->vector_offset);
    for (size_t i = 0; i < layout->vector_count; i++) {
        bytes_add_word(value, HALF_SIZE, thread->registers.value[layout->first_vector + i].low);
        if (layout->vector_size > HALF_SIZE)
            bytes_add_word(value, HALF_SIZE,
                           thread->registers.value[layout->first_vector + i].high);
    }
    bytes_pad_to(value, start + layout->vector_note_size);
}

/** Each size and length is followed by its greatest value, which here is the same. */
static void add_vector_length(struct bytes *value, const struct arch_core_notes *layout,
                              const struct core_thread *thread)
{
    uint64_t size = VECTOR_LENGTH_HEADER_SIZE + layout->vector_note_size;
    uint64_t length = HALF_SIZE * thread->registers.value[layout->vector_length_register].low;
    bytes_add_word(value, 4, size);
    bytes_add_word(value, 4, size);
    bytes_add_word(value, 2, length);
    bytes_add_word(value, 2, length);
    bytes_pad_to(value, VECTOR_LENGTH_HEADER_SIZE);
    add_vectors(value, layout, thread);
}

static void add_notes(struct bytes *notes, const struct core_file *core, const char *program)
{
    const struct arch_core_notes *layout = core->arch->core_notes;
    const struct core_thread *thread = core->threads.items;
    struct bytes value = {.big_endian = notes->big_endian};
    add_status(&value, core->arch, thread);
    add_note(notes, "CORE", NT_PRSTATUS, &value);
    add_process(&value, core->arch->word_size, thread->id, program);
    add_note(notes, "CORE", NT_PRPSINFO, &value);
    add_auxiliary_vector(&value, core);
    add_note(notes, "CORE", NT_AUXV, &value);
    add_files(&value, core);
    add_note(notes, "CORE", NT_FILE, &value);
    if (layout->vector_note_size) {
        add_vectors(&value, layout, thread);
        add_note(notes, layout->vector_note ? "LINUX" : "CORE",
                 layout->vector_note ? layout->vector_note : NT_FPREGSET, &value);
    }
    if (layout->thread_pointer_note) {
        bytes_add_word(&value, core->arch->word_size, thread->registers.thread_pointer);
        add_note(notes, "LINUX", layout->thread_pointer_note, &value);
    }
    if (layout->vector_length_note && thread->has_register[layout->vector_length_register]) {
        add_vector_length(&value, layout, thread);
        add_note(notes, "LINUX", layout->vector_length_note, &value);
    }
    if (layout->signing_mask_note) {
        bytes_add_word(&value, core->arch->word_size, core->arch->signing_mask);
        bytes_add_word(&value, core->arch->word_size, core->arch->signing_mask);
        add_note(notes, "LINUX", layout->signing_mask_note, &value);
    }
    if (layout->needs_openbsd_note) {
        add_general_registers(&value, core->arch, thread);
        add_note(notes, "OpenBSD", NT_OPENBSD_REGISTERS, &value);
    }
    bytes_deinit(&value);
}

static void add_file_header(struct bytes *file, const struct arch *arch, size_t header_count)
{
    size_t word = arch->word_size;
    // lldb tells the operating system by the ABI byte.
    const uint8_t identity[EI_NIDENT] = {ELFMAG0,
                                         ELFMAG1,
                                         ELFMAG2,
                                         ELFMAG3,
                                         (uint8_t)by_elf_class(word, ELFCLASS32, ELFCLASS64),
                                         arch->big_endian ? ELFDATA2MSB : ELFDATA2LSB,
                                         EV_CURRENT,
                                         ELFOSABI_LINUX};
    bytes_add(file, identity, sizeof identity);
    bytes_add_word(file, 2, ET_CORE);
    bytes_add_word(file, 2, arch->elf_machine);
    bytes_add_word(file, 4, EV_CURRENT);
    bytes_pad_to(file, ELF_OFFSET(word, Ehdr, e_phoff));
    bytes_add_word(file, word, ELF_SIZE(word, Ehdr));
    bytes_pad_to(file, ELF_OFFSET(word, Ehdr, e_ehsize));
    bytes_add_word(file, 2, ELF_SIZE(word, Ehdr));
    bytes_add_word(file, 2, ELF_SIZE(word, Phdr));
    bytes_add_word(file, 2, header_count);
    bytes_pad_to(file, ELF_SIZE(word, Ehdr));
}

static void add_program_header(struct bytes *file, const struct arch *arch, uint32_t type,
                               uint64_t offset, const struct core_segment *segment)
{
    size_t word = arch->word_size;
    size_t start = file->size;
    bytes_add_word(file, 4, type);
    bytes_pad_to(file, start + ELF_OFFSET(word, Phdr, p_offset));
    const uint64_t words[] = {offset, segment->start, 0, segment->size,
                              segment->end - segment->start};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        bytes_add_word(file, word, words[i]);
    bytes_pad_to(file, start + ELF_OFFSET(word, Phdr, p_align));
    bytes_add_word(file, word, type == PT_NOTE ? NOTE_ALIGNMENT : arch->page_size);
    // The flags come second in one class, and last but one in the other.
    store_word(file->data + start + ELF_OFFSET(word, Phdr, p_flags), 4, arch->big_endian,
               (segment->access & ACCESS_READ ? PF_R : 0U) |
                   (segment->access & ACCESS_WRITE ? PF_W : 0U) |
                   (segment->access & ACCESS_EXECUTE ? PF_X : 0U));
}

/** The first offset from `end` on that lies in a page as the segment's address does. */
static uint64_t offset_for(const struct core_segment *segment, uint64_t end, uint64_t page_size)
{
    return segment->size ? end + (segment->start - end) % page_size : end;
}

void core_file_write(struct bytes *file, const struct core_file *core, const char *program)
{
    const struct arch *arch = core->arch;
    const struct core_segment *segments = core->segments.items;
    size_t count = core->segments.count;
    struct bytes notes = {.big_endian = arch->big_endian};
    add_notes(&notes, core, program);

    file->big_endian = arch->big_endian;
    add_file_header(file, arch, count + 1);
    uint64_t end = file->size + (count + 1) * ELF_SIZE(arch->word_size, Phdr);
    add_program_header(file, arch, PT_NOTE, end, &(struct core_segment){.size = notes.size});
    end += notes.size;
    for (size_t i = 0; i < count; i++) {
        end = offset_for(&segments[i], end, arch->page_size);
        add_program_header(file, arch, PT_LOAD, end, &segments[i]);
        end += segments[i].size;
    }
    bytes_add(file, notes.data, notes.size);
    for (size_t i = 0; i < count; i++) {
        bytes_pad_to(file, offset_for(&segments[i], file->size, arch->page_size));
        if (segments[i].size)
            bytes_add(file, segments[i].bytes, segments[i].size);
    }
    bytes_deinit(&notes);
}
