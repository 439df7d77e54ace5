#include "tables/sframe/row.h"

#include "support/alloc.h"
#include "tables/sframe/constants.h"

#include <string.h>

const struct sframe_abi *sframe_abi_find(const char *arch)
{
    static const struct sframe_abi abis[] = {
        {"x86_64", SFRAME_AMD64, .sp_register = 7, .fp_register = 6, .return_column = 16,
         .fixed_return_offset = -8},
        {"aarch64", SFRAME_AARCH64_LITTLE, .sp_register = 31, .fp_register = 29,
         .return_column = 30},
    };
    for (size_t i = 0; i < COUNT_OF(abis); i++)
        if (strcmp(abis[i].arch, arch) == 0)
            return &abis[i];
    return NULL;
}

static size_t word_size(uint8_t info)
{
    return 1U << (info >> SFRAME_WORD_WIDTH_SHIFT & SFRAME_WORD_WIDTH_MASK);
}

struct dwarf_cursor sframe_take_words(struct dwarf_cursor *cursor, uint8_t info)
{
    if (word_size(info) > sizeof(int32_t))
        dwarf_fail(cursor);
    return dwarf_take(cursor, (info >> SFRAME_COUNT_SHIFT & SFRAME_COUNT_MASK) * word_size(info));
}

/** Leaves `rule` alone if the words have run out. */
static void read_offset(struct sframe_rule *rule, struct dwarf_cursor *words, size_t size)
{
    if (dwarf_remaining(words))
        *rule = (struct sframe_rule){SFRAME_CFA, (int32_t)dwarf_signed(words, size), true};
}

/** The same, and if there is only a word of padding. */
static void read_pair(struct sframe_rule *rule, struct dwarf_cursor *words, size_t size)
{
    uint32_t control = dwarf_remaining(words) ? (uint32_t)dwarf_unsigned(words, size) : 0;
    if (control)
        *rule = (struct sframe_rule){
            control & SFRAME_FROM_REGISTER ? control >> SFRAME_REGISTER_SHIFT : SFRAME_CFA,
            (int32_t)dwarf_signed(words, size), control & SFRAME_DEREFERENCE};
}

bool sframe_decode_row(struct sframe_row *row, const struct sframe_context *context, uint8_t info,
                       struct dwarf_cursor words)
{
    const struct sframe_abi *abi = context->abi;
    size_t size = word_size(info);
    row->is_signed = info & SFRAME_SIGNED_RETURN;
    row->is_outermost = dwarf_remaining(&words) == 0;
    row->return_address = sframe_saved_at(abi->return_column, context->fixed_return_offset);
    row->fp = sframe_saved_at(abi->fp_register, context->fixed_fp_offset);
    row->cfa.base = SFRAME_CFA;
    if (row->is_outermost)
        return true;
    if (context->is_flexible) {
        read_pair(&row->cfa, &words, size);
        read_pair(&row->return_address, &words, size);
        read_pair(&row->fp, &words, size);
    } else {
        row->cfa = (struct sframe_rule){.base = info & SFRAME_CFA_FROM_SP ? abi->sp_register
                                                                          : abi->fp_register,
                                        .offset = (int32_t)dwarf_signed(&words, size)};
        if (!context->fixed_return_offset)
            read_offset(&row->return_address, &words, size);
        read_offset(&row->fp, &words, size);
    }
    return !words.failed && row->cfa.base != SFRAME_CFA;
}
