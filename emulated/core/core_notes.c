#include "emulated/core/core_notes.h"

#include "emulated/arch/core_notes.h"
#include "support/endian.h"

#include <elf.h>

enum {
    /** NT_FILE has a count and a page size, then a start, an end and a page for each entry. */
    FILES_HEADER_WORDS = 2,
    FILE_ENTRY_WORDS = 3,
    /** The signing mask for data comes first. */
    CODE_MASK_WORD = 1,
};

static uint64_t word_of(const struct core_file *core, const uint8_t *bytes, size_t index)
{
    size_t size = core->arch->word_size;
    return load_word(bytes + size * index, size, core->arch->big_endian);
}

static size_t words_in(const struct core_file *core, const struct core_note *note)
{
    return note->size / core->arch->word_size;
}

static const char *take_thread(struct core_file *core, const struct core_note *note)
{
    const struct arch_core_notes *layout = core->arch->core_notes;
    struct prstatus_layout status = prstatus_layout_of(core->arch);
    if (note->size != status.size)
        return "registers";
    const uint8_t *words = note->bytes + status.registers;
    struct core_thread *thread = VECTOR_ADD(&core->threads);
    *thread = (struct core_thread){
        .id = (uint32_t)load_word(note->bytes + status.thread, 4, core->arch->big_endian),
        .pc = word_of(core, words, layout->pc_word),
    };
    for (size_t i = 0; i < layout->word_count; i++) {
        uint32_t number = layout->words[i];
        uint64_t value = word_of(core, words, i);
        if (number == CORE_NPC) {
            thread->npc = value;
        } else if (number == CORE_THREAD_POINTER) {
            thread->registers.thread_pointer = value;
        } else if (number == CORE_STATUS) {
            thread->mode = value & layout->status_of_mode ? core->arch->mode_mask : 0;
        } else if (number != NO_REGISTER) {
            thread->registers.value[number].low = value;
            thread->has_register[number] = true;
        }
    }
    return NULL;
}

/** A thread's other notes follow its NT_PRSTATUS. */
static struct core_thread *last_thread(struct core_file *core)
{
    return &core->threads.items[core->threads.count - 1];
}

static void take_linux_note(struct core_file *core, const struct core_note *note)
{
    const struct arch_core_notes *layout = core->arch->core_notes;
    struct core_thread *thread = last_thread(core);
    if (note->type == layout->thread_pointer_note && words_in(core, note) > 0)
        thread->registers.thread_pointer = word_of(core, note->bytes, 0);
    if (note->type == layout->signing_mask_note && words_in(core, note) > CODE_MASK_WORD) {
        uint64_t mask = word_of(core, note->bytes, CODE_MASK_WORD);
        thread->signing_mask = mask == core->arch->signing_mask ? 0 : mask;
    }
    if (note->type == layout->vector_length_note && note->size >= VECTOR_LENGTH_HEADER_SIZE) {
        thread->registers.value[layout->vector_length_register].low =
            load_word(note->bytes + VECTOR_LENGTH_OFFSET, 2, core->arch->big_endian) /
            sizeof(uint64_t);
        thread->has_register[layout->vector_length_register] = true;
    }
}

static void take_vectors(struct core_file *core, const struct core_note *note)
{
    const struct arch_core_notes *layout = core->arch->core_notes;
    struct core_thread *thread = last_thread(core);
    if (note->size < layout->vector_note_size)
        return;
    for (size_t i = 0; i < layout->vector_count; i++) {
        const uint8_t *vector = note->bytes + layout->vector_offset + i * layout->vector_size;
        thread->registers.value[layout->first_vector + i].low =
            load_word(vector, sizeof(uint64_t), core->arch->big_endian);
        thread->has_register[layout->first_vector + i] = true;
    }
}

static void take_auxiliary_vector(struct core_file *core, const struct core_note *note)
{
    for (size_t i = 0; i + 1 < words_in(core, note); i += 2) {
        uint64_t type = word_of(core, note->bytes, i);
        uint64_t *member = type == AT_ENTRY          ? &core->entry
                           : type == AT_PHDR         ? &core->headers_address
                           : type == AT_PHNUM        ? &core->header_count
                           : type == AT_SYSINFO_EHDR ? &core->vdso_address
                           : type == AT_RANDOM       ? &core->random_address
                                                     : NULL;
        if (member)
            *member = word_of(core, note->bytes, i + 1);
    }
}

static const char *take_files(struct core_file *core, const struct core_note *note)
{
    static const char part[] = "list of mapped files";
    size_t word_count = words_in(core, note);
    if (word_count < FILES_HEADER_WORDS ||
        word_of(core, note->bytes, 0) > (word_count - FILES_HEADER_WORDS) / FILE_ENTRY_WORDS)
        return part;
    size_t count = word_of(core, note->bytes, 0);
    uint64_t page_size = word_of(core, note->bytes, 1);
    const char *text = arena_copy(&core->arena, note->bytes, note->size);
    size_t name = core->arch->word_size * (FILES_HEADER_WORDS + FILE_ENTRY_WORDS * count);
    for (size_t i = 0; i < count; i++) {
        size_t first = FILES_HEADER_WORDS + FILE_ENTRY_WORDS * i;
        struct mapped_file file = {
            .start = word_of(core, note->bytes, first),
            .end = word_of(core, note->bytes, first + 1),
            .offset = word_of(core, note->bytes, first + 2) * page_size,
        };
        if (name >= note->size || file.start >= file.end)
            return part;
        file.path = text + name;
        name += strlen(file.path) + 1;
        *VECTOR_ADD(&core->files) = file;
    }
    return NULL;
}

const char *core_take_note(struct core_file *core, const struct core_note *note)
{
    bool is_core = strcmp(note->owner, "CORE") == 0;
    if (is_core && note->type == NT_PRSTATUS)
        return take_thread(core, note);
    if (is_core && note->type == NT_FILE)
        return take_files(core, note);
    uint32_t vector_note = core->arch->core_notes->vector_note;
    bool is_linux = note->type && strcmp(note->owner, "LINUX") == 0;
    bool has_vectors =
        vector_note ? is_linux && note->type == vector_note : is_core && note->type == NT_FPREGSET;
    if (is_core && note->type == NT_AUXV)
        take_auxiliary_vector(core, note);
    else if (core->threads.count > 0 && has_vectors)
        take_vectors(core, note);
    else if (core->threads.count > 0 && is_linux)
        take_linux_note(core, note);
    return NULL;
}
