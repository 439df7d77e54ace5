#include "cfi/generated_code.h"

#include "support/elf_class.h"
#include "support/endian.h"
#include "support/jit_interface.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** The list may be damaged, and go round. */
    OBJECT_LIMIT = 1 << 12,
    EH_FRAME_SIZE_LIMIT = 1 << 27,
};

/** Reads a member of the `type` that lies at `address` in the guest. 0 if it cannot be read. */
#define MEMBER_AT(host, address, type, member)                                                     \
    read_number(host, (address) + ELF_OFFSET((host)->target->word_size, type, member),             \
                ELF_MEMBER_SIZE((host)->target->word_size, type, member))
#define JIT_POINTER_AT(host, address, member)                                                      \
    read_number(host, (address) + jit_layout_of((host)->target->word_size).member,                 \
                (host)->target->word_size)

static uint64_t read_number(struct truestack_walk *host, uint64_t address, size_t size)
{
    uint8_t bytes[sizeof(uint64_t)];
    return host->read(host, address, bytes, size) ? load_word(bytes, size, host->target->big_endian)
                                                  : 0;
}

/** The address of its section header, or 0. */
static uint64_t find_eh_frame(struct truestack_walk *host, uint64_t file)
{
    static const char wanted[] = ".eh_frame";
    size_t header_size = ELF_SIZE(host->target->word_size, Shdr);
    uint64_t headers = file + MEMBER_AT(host, file, Ehdr, e_shoff);
    uint64_t end = headers + MEMBER_AT(host, file, Ehdr, e_shnum) * header_size;
    uint64_t of_names = headers + MEMBER_AT(host, file, Ehdr, e_shstrndx) * header_size;
    uint64_t names = file + MEMBER_AT(host, of_names, Shdr, sh_offset);
    for (uint64_t header = headers; header < end; header += header_size) {
        char name[sizeof wanted];
        if (host->read(host, names + MEMBER_AT(host, header, Shdr, sh_name), name, sizeof name) &&
            memcmp(name, wanted, sizeof name) == 0)
            return header;
    }
    return 0;
}

/** The section is read where it is loaded, since the file's copy may lack its relocations. */
static struct generated_object read_object(const struct unwind_abi *abi,
                                           struct truestack_walk *host, uint64_t entry)
{
    struct generated_object object = {.entry = entry};
    uint64_t header = find_eh_frame(host, JIT_POINTER_AT(host, entry, file));
    uint64_t size = header ? MEMBER_AT(host, header, Shdr, sh_size) : 0;
    if (size == 0 || size > EH_FRAME_SIZE_LIMIT)
        return object;
    uint64_t address = MEMBER_AT(host, header, Shdr, sh_addr);
    object.eh_frame = allocate(size, 1);
    if (host->read(host, address, object.eh_frame, size))
        object.table = cfi_table_create(
            abi, &(struct cfi_sections){.eh_frame = {object.eh_frame, size, address}});
    return object;
}

/** Returns whether there were any. */
static bool drop_objects_from(struct generated_code *code, size_t first)
{
    bool has_any = code->objects.count > first;
    while (code->objects.count > first) {
        struct generated_object *last = &code->objects.items[--code->objects.count];
        cfi_table_destroy(last->table);
        free(last->eh_frame);
    }
    return has_any;
}

void generated_code_deinit(struct generated_code *code)
{
    drop_objects_from(code, 0);
    free(code->objects.items);
    *code = (struct generated_code){0};
}

void generated_code_seek_list(struct generated_code *code, const struct truestack_module *module)
{
    struct truestack_span symbol;
    if (!code->owner && module->find_symbol(module, JIT_DESCRIPTOR_NAME, &symbol))
        *code = (struct generated_code){module, .descriptor = symbol.address};
}

bool generated_code_update(struct generated_code *code, const struct unwind_abi *abi,
                           struct truestack_walk *host)
{
    bool has_dropped = false;
    size_t count = 0;
    for (uint64_t entry = JIT_POINTER_AT(host, code->descriptor, first_entry);
         entry && count < OBJECT_LIMIT; entry = JIT_POINTER_AT(host, entry, next), count++) {
        if (count < code->objects.count && code->objects.items[count].entry == entry &&
            code->objects.items[count].table)
            continue;
        has_dropped |= drop_objects_from(code, count);
        *VECTOR_ADD(&code->objects) = read_object(abi, host, entry);
    }
    return drop_objects_from(code, count) || has_dropped;
}

enum cfi_lookup generated_code_row(const struct generated_code *code, uint64_t pc,
                                   const struct cfi_row **row)
{
    struct cfi_range range;
    for (size_t i = 0; i < code->objects.count; i++) {
        struct cfi_table *table = code->objects.items[i].table;
        if (table && cfi_table_function(table, pc, &range))
            return cfi_table_row(table, pc, row);
    }
    return CFI_NO_FDE;
}
