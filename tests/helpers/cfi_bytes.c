#include "helpers/cfi_bytes.h"

#include "helpers/test.h"
#include "support/endian.h"

#include <stdlib.h>

static void add_word(struct cfi_bytes *section, size_t size, uint64_t word)
{
    assert_true(section->size + size <= sizeof(section->bytes));
    store_word(section->bytes + section->size, size, section->big_endian, word);
    section->size += size;
}

void cfi_bytes_add(struct cfi_bytes *section, const char *hex)
{
    for (char *end; *(hex += strspn(hex, " ")); hex = end) {
        add_word(section, 1, strtoul(hex, &end, 16));
        assert_int_equal(end - hex, 2);
    }
}

static void end_entry(struct cfi_bytes *section, size_t offset)
{
    store_word(section->bytes + offset, 4, section->big_endian, section->size - offset - 4);
}

size_t cfi_bytes_entry(struct cfi_bytes *section, uint32_t id, const char *body)
{
    size_t offset = section->size;
    add_word(section, 4, 0);
    add_word(section, 4, id);
    cfi_bytes_add(section, body);
    end_entry(section, offset);
    return offset;
}

void cfi_bytes_fde(struct cfi_bytes *section, const char *cie, struct cfi_range function,
                   const char *instructions)
{
    size_t cie_offset = cfi_bytes_entry(section, UINT32_MAX, cie);
    size_t offset = cfi_bytes_entry(section, (uint32_t)cie_offset, "");
    size_t word_size = section->is_32_bit ? 4 : 8;
    add_word(section, word_size, function.start);
    add_word(section, word_size, function.end - function.start);
    cfi_bytes_add(section, instructions);
    end_entry(section, offset);
}

const char *cfi_bytes_usual_cie(const char *arch)
{
    // Version 1, no augmentation, alignments 1 and -8, the return column, the rules at entry.
    if (strcmp(arch, "x86_64") == 0)
        return "01 00 01 78 10  0c 07 08  90 01";
    if (strcmp(arch, "aarch64") == 0)
        return "01 00 01 78 1e  0c 1f 00";
    return "01 00 01 78 0f  0c 0e ff 0f";
}

struct cfi_table *cfi_bytes_function(const char *arch, const char *cie, const char *instructions)
{
    static struct cfi_bytes section;
    static struct cfi_table *table;
    const struct unwind_abi *abi = unwind_abi_find(arch);
    cfi_table_destroy(table);
    section = (struct cfi_bytes){.big_endian = abi->big_endian};
    cfi_bytes_fde(&section, cie ? cie : cfi_bytes_usual_cie(arch),
                  (struct cfi_range){FUNCTION_START, FUNCTION_END}, instructions);
    table = cfi_table_create(
        abi, &(struct cfi_sections){.debug_frame = {section.bytes, section.size, 0}});
    return table;
}
