/* Applies a library's dynamic relocations to a copy of its file. */
#include "emulated/library/binding.h"

#include "emulated/arch/linking.h"
#include "emulated/library/binder_protocol.h"
#include "emulated/synth/relocation.h"
#include "support/endian.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    TLS_SIZE_LIMIT = 4 << 20,
    /** On each side of the variables, for the C library's description of the thread. */
    THREAD_MARGIN = 64 << 10,
    RELOCATION_NONE = 0,
};

/** A relocation that waits for an IFUNC's resolver. */
struct pending {
    const struct linkage_relocation *relocation;
    int64_t addend;
};

struct relocator {
    struct library *library;
    const struct arch *arch;
    uint8_t *file;
    /** From the thread pointer to the first variable. */
    uint64_t tls_distance;
    /** From the start of the first module's block, as __tls_get_addr() has it, to the same. */
    uint64_t tls_offset;
    VECTOR(struct pending) pending;
    /** One for each that is pending. */
    VECTOR(uint64_t) resolvers;
    struct error *error;
};

/** The `size` bytes at an address in the file, or NULL if the file does not have them. */
static uint8_t *bytes_at(const struct relocator *relocator, uint64_t place, size_t size)
{
    const struct module *module = relocator->library->module;
    uint64_t offset = module_file_offset(module, place + module->load_bias, size);
    return offset == UINT64_MAX ? NULL : relocator->file + offset;
}

static bool refuse(const struct relocator *relocator, uint64_t place, const char *why)
{
    return FAIL_AT(relocator->error, (struct place){.file = relocator->library->path},
                   "cannot apply the relocation at 0x%lx: %s", place, why);
}

static const struct dynamic_relocation *dynamic_kind(const struct arch *arch, uint32_t type)
{
    const struct dynamic_relocation *kind = arch->linking->relocations;
    while (kind->value != DYNAMIC_UNKNOWN && kind->type != type)
        kind++;
    return kind;
}

static bool put_bytes(const struct relocator *relocator, uint64_t place, struct bytes *given)
{
    uint8_t *bytes = bytes_at(relocator, place, given->size);
    if (bytes)
        memcpy(bytes, given->data, given->size);
    bytes_deinit(given);
    return bytes || refuse(relocator, place, "it is outside the file's contents");
}

static bool put(const struct relocator *relocator, const struct linkage_relocation *relocation,
                uint64_t value)
{
    const struct arch *arch = relocator->arch;
    const struct dynamic_relocation *dynamic = dynamic_kind(arch, relocation->type);
    uint64_t place = relocation->place;
    if (dynamic->value != DYNAMIC_UNKNOWN) {
        struct bytes given = {.big_endian = arch->big_endian};
        if (dynamic->is_code)
            arch->linking->add_jump(&given, value);
        else
            // Which of a descriptor's two words is the function differs.
            for (int i = 0; i <= (dynamic->value == DYNAMIC_TLS_DESCRIPTOR); i++)
                bytes_add_word(&given, arch->word_size, value);
        return put_bytes(relocator, place, &given);
    }
    const struct relocation_kind *kind = relocation_kind(arch, relocation->type);
    if (!kind)
        return refuse(relocator, place,
                      arena_format(&relocator->library->arena,
                                   "libraries do not use its type, %u; is this a program?",
                                   relocation->type));
    uint8_t *bytes = bytes_at(relocator, place, kind->size);
    return (bytes && relocation_apply(kind, arch, bytes,
                                      place + relocator->library->module->load_bias, value)) ||
           refuse(relocator, place, "it is out of range");
}

static bool defer(struct relocator *relocator, const struct linkage_relocation *relocation,
                  uint64_t resolver, int64_t addend)
{
    *VECTOR_ADD(&relocator->pending) = (struct pending){relocation, addend};
    *VECTOR_ADD(&relocator->resolvers) = resolver + relocator->library->module->load_bias;
    return true;
}

/** False if the file does not have that word. */
static bool add_to_word(const struct relocator *relocator, uint64_t place, uint64_t amount)
{
    const struct arch *arch = relocator->arch;
    uint8_t *word = bytes_at(relocator, place, arch->word_size);
    if (word)
        store_word(word, arch->word_size, arch->big_endian,
                   load_word(word, arch->word_size, arch->big_endian) + amount);
    return word != NULL;
}

/** A slot of the PLT holds no addend, but the address of the code that binds it lazily. */
static uint64_t addend_of(const struct relocator *relocator,
                          const struct linkage_relocation *relocation)
{
    const struct arch *arch = relocator->arch;
    const uint8_t *word = bytes_at(relocator, relocation->place, arch->word_size);
    return relocation->lacks_addend && word &&
                   dynamic_kind(arch, relocation->type)->value != DYNAMIC_SYMBOL
               ? load_word(word, arch->word_size, arch->big_endian)
               : (uint64_t)relocation->addend;
}

/** All variables count as the first module's. The linker may have filled in the offset after it. */
static bool put_tls_module(const struct relocator *relocator,
                           const struct linkage_relocation *relocation)
{
    if (relocation->symbol == SIZE_MAX)
        add_to_word(relocator, relocation->place + relocator->arch->word_size,
                    relocator->tls_offset);
    return put(relocator, relocation, 1);
}

static bool apply(struct relocator *relocator, const struct linkage_relocation *relocation)
{
    static const struct linkage_symbol none = {.name = "", .is_absolute = true};
    struct library *library = relocator->library;
    const struct linkage_symbol *symbol = relocation->symbol == SIZE_MAX
                                              ? &none
                                              : &library->linkage.symbols.items[relocation->symbol];
    uint64_t addend = addend_of(relocator, relocation);
    uint64_t bias = library->module->load_bias;
    uint64_t value = symbol->value + (symbol->is_absolute ? 0 : bias);
    if (symbol->is_import && !bind_import(library, relocation->symbol, &value, relocator->error))
        return false;
    uint64_t from_thread_pointer =
        addend + (symbol->is_import ? value - library->image->thread_pointer
                                    : relocator->tls_distance + symbol->value);
    switch (dynamic_kind(relocator->arch, relocation->type)->value) {
    case DYNAMIC_RELATIVE:
        return put(relocator, relocation, bias + addend);
    case DYNAMIC_RESOLVED:
        return defer(relocator, relocation, addend, 0);
    case DYNAMIC_THREAD_OFFSET:
        return put(relocator, relocation, from_thread_pointer);
    case DYNAMIC_TLS_MODULE:
        return put_tls_module(relocator, relocation);
    case DYNAMIC_TLS_OFFSET:
        return put(relocator, relocation,
                   from_thread_pointer - relocator->tls_distance + relocator->tls_offset -
                       relocator->arch->linking->tls_offset_bias);
    case DYNAMIC_TLS_DESCRIPTOR:
        return bind_to_nothing(library, "_dl_tlsdesc_dynamic", &value, relocator->error) &&
               put(relocator, relocation, value);
    default:
        return symbol->is_indirect && !symbol->is_import
                   ? defer(relocator, relocation, symbol->value, (int64_t)addend)
                   : put(relocator, relocation, value + addend);
    }
}

static bool apply_all(struct relocator *relocator)
{
    const struct linkage *linkage = &relocator->library->linkage;
    for (size_t i = 0; i < linkage->relative_places.count; i++)
        if (!add_to_word(relocator, linkage->relative_places.items[i],
                         relocator->library->module->load_bias))
            return refuse(relocator, linkage->relative_places.items[i],
                          "it is outside the file's contents");
    for (size_t i = 0; i < linkage->relocations.count; i++)
        if (linkage->relocations.items[i].type != RELOCATION_NONE &&
            !apply(relocator, &linkage->relocations.items[i]))
            return false;
    return true;
}

static bool apply_pending(struct relocator *relocator)
{
    bool ok = run_resolvers(relocator->library, relocator->resolvers.items,
                            relocator->resolvers.count, relocator->error);
    for (size_t i = 0; ok && i < relocator->pending.count; i++)
        ok = put(relocator, relocator->pending.items[i].relocation,
                 relocator->resolvers.items[i] + (uint64_t)relocator->pending.items[i].addend);
    return ok;
}

/** With a real C library, the variables take the place of the binder's. */
static uint8_t *variables_in_real_thread(struct relocator *relocator)
{
    const struct arch_linking *linking = relocator->arch->linking;
    const struct image *image = relocator->library->image;
    relocator->tls_offset =
        relocator->tls_distance -
        (linking->has_variables_below ? -(uint64_t)BINDER_TLS_SIZE : linking->thread_header_size);
    uint64_t address = image->thread_pointer + relocator->tls_distance;
    for (const struct region *region = image->regions; region; region = region->next)
        if (address - region->start < region->size)
            return (uint8_t *)region->bytes + (address - region->start);
    return NULL;
}

/** The thread's memory begins with the stack protector's word. Gives the variables' bytes. */
static bool add_thread(struct relocator *relocator, uint8_t **variables)
{
    struct library *library = relocator->library;
    const struct arch *arch = relocator->arch;
    uint64_t size = library->linkage.tls.size;
    uint64_t alignment = library->linkage.tls.alignment ? library->linkage.tls.alignment : 1;
    if (size > TLS_SIZE_LIMIT || alignment > THREAD_MARGIN)
        return FAIL_AT(relocator->error, (struct place){.file = library->path},
                       "its thread-local variables pass the limit of %d MiB", TLS_SIZE_LIMIT >> 20);
    bool is_below = arch->linking->has_variables_below;
    uint64_t header = round_up(arch->linking->thread_header_size, alignment);
    uint64_t room = round_up(is_below ? round_up(size, alignment) : header + size, THREAD_MARGIN);
    uint64_t pointer_offset = THREAD_MARGIN + (is_below ? room : 0);
    relocator->tls_distance = is_below ? -round_up(size, alignment) : header;
    if (library->dependencies)
        return (*variables = variables_in_real_thread(relocator)) ||
               FAIL(relocator->error, "the C library has set up no thread");
    uint8_t *bytes = image_add_region(library->image, "[thread]", library->stack_guard,
                                      room + 2UL * THREAD_MARGIN, ACCESS_READ | ACCESS_WRITE);
    library->image->thread_pointer = library->stack_guard + pointer_offset;
    store_word(bytes, arch->word_size, arch->big_endian, mix_bits(1));
    // Where the variables lie below the thread pointer, the word at it holds its own address.
    if (is_below)
        store_word(bytes + pointer_offset, arch->word_size, arch->big_endian,
                   library->image->thread_pointer);
    *variables = bytes + (pointer_offset + relocator->tls_distance);
    return true;
}

bool relocate(struct library *library, struct error *error)
{
    struct module *module = library->module;
    struct relocator relocator = {
        .library = library,
        .arch = module->arch,
        .file = arena_copy(&library->image->arena, module->file, module->file_size),
        .error = error,
    };
    module->relocated = relocator.file;
    uint8_t *variables = NULL;
    bool ok =
        add_thread(&relocator, &variables) && apply_all(&relocator) && apply_pending(&relocator);
    if (ok)
        memcpy(variables, relocator.file + library->linkage.tls.offset,
               library->linkage.tls.file_size);
    free(relocator.pending.items);
    free(relocator.resolvers.items);
    return ok;
}
